//===- ComponentsJob.cpp - Weak and strong components ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SharedJob.h"

namespace vyre::run {
using namespace rt;
namespace {

struct ComponentsFlags : GraphFlags {
  bool strong = false;
};

Status runComponents(GraphJob &job, bool strong) {
  VYRE_LET(buffer, job.run([&](const DeviceGraph &graph) {
    return strong ? graph.strongComponents() : graph.components();
  }));
  VYRE_LET(leaders, buffer.download());
  uint32_t count = job.omittedNodes(), largest = count > 0;
  std::vector<uint32_t> sizes(leaders.size());
  for (uint32_t leader : leaders) {
    count += sizes[leader] == 0;
    largest = std::max(largest, ++sizes[leader]);
  }
  reportComponents(job.session, count, largest);
  return job.finish([&](const std::string &id, std::optional<uint32_t> row) {
    return row ? job.file.idOf(leaders[*row]) : id;
  });
}

} // namespace

void addComponentsJob(CLI::App &app) {
  auto flags = std::make_shared<ComponentsFlags>();
  CLI::App &job = addGraphJob(
      app, "components", "Find a graph's weak or strong components", *flags,
      [flags](GraphJob &job) { return runComponents(job, flags->strong); });
  job.add_flag("--strong", flags->strong,
               "Join only nodes that reach each other along the arcs")
      ->excludes(addRankFlags(job, *flags, runSharedComponents));
  addValuesFlag(job, *flags, "the first node of its component");
}

} // namespace vyre::run
