//===- SerialAnalytics.h - Serial versions of the graph suite ---*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_GRAPH_SERIALANALYTICS_H
#define VYRE_UNITTESTS_LIBRARIES_GRAPH_SERIALANALYTICS_H

#include "Libraries/Graph/Cases.h"

/// Each does what the method of `DeviceGraph` with its name does.
namespace vyre::test::reference {

/// Float weights are added as doubles, and integers exactly.
Reals shortestPaths(const rt::Csr &graph, uint32_t source);
Numbers components(const rt::Csr &graph);
Numbers strongComponents(const rt::Csr &graph);

struct Ranks {
  Reals scores;
  uint32_t iterations = 0;
  bool converged = false;
};
Ranks pageRank(const rt::Csr &graph, const rt::PageRankOptions &options);

uint64_t countTriangles(const rt::Csr &graph);
Reals betweenness(const rt::Csr &graph, const Numbers &sources);

} // namespace vyre::test::reference

#endif // VYRE_UNITTESTS_LIBRARIES_GRAPH_SERIALANALYTICS_H
