//===- EdgeShare.h - One rank's edges of a graph ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_GRAPH_EDGESHARE_H
#define VYRE_RUNTIME_GRAPH_EDGESHARE_H

#include <cstdint>
#include <span>
#include <vector>

namespace vyre::rt {

/// Any edges of a graph, as one rank has read or made them. Each edge is in the
/// share of one rank.
struct EdgeShare {
  /// Places in `nodes`.
  struct Edge {
    uint32_t source, target;
  };

  /// For edges between the numbers of nodes, of which at most 2^32 - 2 occur.
  static EdgeShare of(uint64_t nodeCount,
                      std::span<const std::pair<uint64_t, uint64_t>> edges);

  /// Of the whole graph, and so the same on all ranks.
  uint64_t nodeCount = 0;
  /// The same on all ranks: an edge is an arc each way, and a self-loop one.
  bool undirected = false;
  /// The numbers of the nodes that `edges` touch.
  std::vector<uint64_t> nodes;
  std::vector<Edge> edges;
  /// A bit mask for each edge, or empty on all ranks.
  std::vector<uint32_t> kinds;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_EDGESHARE_H
