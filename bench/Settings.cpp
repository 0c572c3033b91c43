//===- Settings.cpp - Devices and workloads that sections share -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Graphs.h"
#include "Sections.h"

#include <algorithm>
#include <fmt/format.h>

namespace vyre::bench {

void tell(std::string_view message) {
  std::string line(message);
  std::ranges::replace_if(
      line, [](uint8_t c) { return std::iscntrl(c) && c != '\n'; }, '?');
  fmt::print(stderr, "vyre-bench: {}\n", line);
}

bool Settings::wants(std::string_view job) const {
  return std::ranges::count(jobs, job) > 0;
}

rt::DeviceOptions Settings::cpuDevice() const {
  return {.kind = rt::DeviceKind::Cpu, .threads = threads};
}

rt::DeviceOptions Settings::simDevice() const {
  return {.kind = rt::DeviceKind::Sim,
          .sim = {.seed = seed,
                  .check = check,
                  .multiprocessors = simThreads / 1024,
                  .threadsPerMultiprocessor = 1024}};
}

rt::DeviceOptions Settings::chosenDevice() const {
  if (device == rt::DeviceKind::Sim || rehearse)
    return simDevice();
  return {.kind = device, .threads = threads};
}

static rt::Result<Workload> generate(std::string_view family, unsigned scale,
                                     uint64_t seed, size_t singles,
                                     size_t sources) {
  auto make = [&](const char *name, Family kind, rt::Csr graph) {
    return Workload::make(fmt::format("{} 2^{}", name, scale), kind,
                          std::move(graph), seed, singles, sources);
  };
  if (family == "kronecker")
    return make("Kronecker", Family::Kronecker, makeKronecker(scale, seed));
  if (family == "uniform")
    return make("uniform", Family::Uniform, makeUniform(1u << scale, seed));
  return make("road-like", Family::Roads, makeRoads(1u << scale, seed));
}

rt::Status Settings::forEachWorkload(unsigned graphScale, size_t sources,
                                     const Use &use) const {
  auto run = [&](const Workload &workload) -> rt::Status {
    tell("measuring " + workload.name);
    return about(use(workload), workload.name);
  };
  for (const std::string &family : families) {
    VYRE_LET(workload, generate(family, graphScale, seed, rounds, sources));
    VYRE_TRY(run(workload));
  }
  for (const std::filesystem::path &path : files) {
    VYRE_LET(graph, readUndirected(path));
    VYRE_LET(workload, Workload::make(path.filename(), Family::File,
                                      std::move(graph), seed, rounds, sources));
    VYRE_TRY(run(workload));
  }
  return {};
}

rt::Result<std::vector<Workload>> Settings::makeSimWorkloads() const {
  // Counts do not drift as times do, but they depend on the source.
  size_t searches = std::min(rounds, 4u);
  std::vector<Workload> workloads;
  for (const char *family : {"kronecker", "roads"}) {
    VYRE_LET(workload, generate(family, simScale, seed, searches, searches));
    workloads.push_back(std::move(workload));
  }
  return workloads;
}

} // namespace vyre::bench
