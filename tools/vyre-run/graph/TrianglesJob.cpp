//===- TrianglesJob.cpp - Counts a graph's triangles ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"

namespace vyre::run {
using namespace rt;

static Status runTriangles(GraphJob &job) {
  VYRE_LET(count, job.run(std::mem_fn(&DeviceGraph::countTriangles)));
  job.session.json["triangles"] = count;
  job.session.summary << "triangles " << count << '\n';
  return {};
}

void addTrianglesJob(CLI::App &app) {
  auto flags = std::make_shared<GraphFlags>();
  addGraphJob(app, "triangles",
              "Count triangles, without directions, duplicates and loops",
              *flags, [flags](GraphJob &job) { return runTriangles(job); });
}

} // namespace vyre::run
