//===- DeviceGraph.h - A graph that stays on a device -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   VYRE_LET(graph, DeviceGraph::upload(Primitives(device), csr));
//   VYRE_LET(result, graph.prepareBfs(/*withParents=*/true));
//   VYRE_TRY(graph.bfs(source, result));
//   VYRE_LET(path, result.pathTo(target));
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_GRAPH_DEVICEGRAPH_H
#define VYRE_RUNTIME_GRAPH_DEVICEGRAPH_H

#include "Vyre/Runtime/CommandQueue.h"
#include "Vyre/Runtime/Csr.h"
#include "Vyre/Runtime/Graph/Analytics.h"
#include "Vyre/Runtime/Graph/Search.h"

namespace vyre::rt {

/// The arrays of a `Csr`, on a device.
struct DeviceCsr {
  Words offsets, targets, kinds;
};

/// A validated graph and its reverse. It is a handle, which any thread may use.
///
/// A `prepare` function allocates a result and loads its program, so that a
/// search only uploads its sources, launches and waits once.
class DeviceGraph {
public:
  static Result<DeviceGraph> upload(const Primitives &primitives,
                                    const Csr &graph);
  /// The same buffers, searched by other programs of the same device.
  DeviceGraph with(const Primitives &others) const;

  uint32_t nodeCount() const { return nodes; }
  /// For programs of your own, which must not write them: the primitives do not
  /// check a validated graph again. The order within a reversed row varies.
  const DeviceCsr &forward() const { return forwardRows; }
  const DeviceCsr &reverse() const { return reverseRows; }
  /// A bitset of the nodes that an arc enters.
  const Words &reverseNonEmpty() const { return entered; }

  Result<BfsResult> prepareBfs(bool withParents = false) const;
  /// One search, in which all `sources` have depth 0. The result grows if it
  /// has never had so many.
  Status bfs(std::span<const uint32_t> sources, BfsResult &result,
             const SearchLimits &limits = {}) const;
  Status bfs(uint32_t source, BfsResult &result,
             const SearchLimits &limits = {}) const {
    return bfs(std::span(&source, 1), result, limits);
  }

  /// For up to `queries` sources.
  Result<BfsBatchResult> prepareBfsBatch(uint32_t queries,
                                         bool withDepths = false) const;
  /// A search from each of `sources` on its own.
  Status bfsBatch(std::span<const uint32_t> sources, BfsBatchResult &result,
                  const SearchLimits &limits = {},
                  const BatchOptions &options = {}) const;

  /// For exactly `queries` sets.
  Result<ReachResult> prepareReach(uint32_t queries = 1) const;
  /// The nodes within `maxSteps` hops of the bitset `from`.
  Status reach(const Words &from, ReachResult &result,
               const SearchLimits &limits = {}) const;
  /// The same for the bitsets that follow one another in `from`.
  Status reachBatch(const Words &from, ReachResult &result,
                    const SearchLimits &limits = {},
                    const BatchOptions &options = {}) const;

  /// Adds to `next` and to the bitset `visited` each unvisited target of the
  /// nodes in `active`.
  Status expandQueue(const DeviceQueue &active, const Words &visited,
                     const DeviceQueue &next, uint32_t allowMask = UINT32_MAX,
                     Schedule schedule = Schedule::Balanced) const;

  /// Those of the arcs of `forward()`, or empty.
  const Lengths &weights() const { return arcWeights; }

  // The jobs below follow all arcs, whatever their kinds.

  /// Fails if a distance does not fit 64 bits, or a finite `double`.
  Result<Distances> shortestPaths(uint32_t source,
                                  const PathOptions &options = {}) const;
  /// For each node, the least node of its weak component.
  Result<Words> components() const;
  /// For each node, the least node of its strong component.
  Result<Words> strongComponents() const;
  /// As LDBC Graphalytics defines it: a node without arcs shares its rank with
  /// all nodes. Each duplicate and each loop counts as an arc.
  Result<PageRanks> pageRank(const PageRankOptions &options = {}) const;
  /// Of the graph without directions, duplicates and loops.
  Result<uint64_t> countTriangles() const;
  /// For each node, the sum of Brandes's dependencies of `sources` on it, not
  /// scaled. Weights are ignored, and duplicate arcs make distinct paths.
  Result<Buffer<double>> betweenness(std::span<const uint32_t> sources) const;

private:
  explicit DeviceGraph(Primitives primitives)
      : primitives(std::move(primitives)) {}
  Status buildReverse(CommandQueue &queue, bool symmetric);
  Status checkSources(std::span<const uint32_t> sources) const;
  Status uploadWeights(CommandQueue &queue, const Csr &graph);
  /// Launches with both directions of the graph added to `arguments`, and
  /// waits.
  Status analyze(std::string_view variant,
                 std::vector<Argument> arguments) const;
  Result<Words> label(std::string_view variant) const;
  /// Launches with the graph and `limits` added to `arguments`.
  void search(CommandQueue &queue, std::string_view variant,
              const SearchLimits &limits,
              std::vector<Argument> arguments) const;

  Primitives primitives;
  uint32_t nodes = 0;
  DeviceCsr forwardRows, reverseRows;
  Words entered, likely;
  Lengths arcWeights;
  bool isSymmetric = false;
  /// The middle one among a sample of the weights that are not 0.
  double typicalWeight = 1;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_DEVICEGRAPH_H
