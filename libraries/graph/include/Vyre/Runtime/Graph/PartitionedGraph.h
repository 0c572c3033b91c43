//===- PartitionedGraph.h - A graph among ranks -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   VYRE_LET(graph, PartitionedGraph::build(primitives, ranksOf(comm), share));
//   VYRE_LET(result, graph.prepareBfs());
//   VYRE_TRY(graph.bfs(sources, result));
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_GRAPH_PARTITIONEDGRAPH_H
#define VYRE_RUNTIME_GRAPH_PARTITIONEDGRAPH_H

#include "Vyre/Runtime/Graph/DeviceGraph.h"
#include "Vyre/Runtime/Graph/EdgeShare.h"
#include "Vyre/Runtime/Graph/Exchange.h"

namespace vyre::rt {

/// The parent of a node that was not reached.
constexpr uint64_t noNode = UINT64_MAX;

/// What one rank sent in a round of a job.
struct Round {
  /// Such as "push" or "pull".
  std::string_view name;
  Traffic traffic;
};

class PartitionedBfs {
public:
  /// Of the last search, on all ranks together. Sources count as reached.
  uint64_t reached = 0, maxDepth = 0, depthSum = 0;

  /// An element for each own node.
  const Words &depths() const { return ownDepths; }

private:
  friend class PartitionedGraph;
  friend class PartitionedSearch;
  bool isFinished = false;
  Words ownDepths, visited, fresh, frontier, found, counts;
  /// A parent is a slot, or else a node that another rank has sent.
  Words parents;
  Buffer<uint64_t> sentParents;
};

/// Each rank has the rows of a range of nodes on its device. The ranges have
/// about as many arcs. Functions are collective unless they only give a member,
/// and all ranks pass the same sources and options. It is a handle, which one
/// thread at a time may use.
class PartitionedGraph {
public:
  static Result<PartitionedGraph> build(const Primitives &primitives,
                                        const Ranks &ranks, EdgeShare share);

  uint64_t nodeCount() const { return partition().nodeCount(); }
  uint64_t arcCount() const { return arcs; }
  const Partition &partition() const { return links.partition(); }
  const Exchange &exchange() const { return links; }
  /// For programs of your own, which must not write them: valid graphs with a
  /// row for each slot, in which only own nodes have arcs.
  const DeviceCsr &forward() const { return forwardRows; }
  const DeviceCsr &reverse() const { return reverseRows; }

  Result<PartitionedBfs> prepareBfs(bool withParents = false) const;
  /// One search, in which all `sources` have depth 0.
  Status bfs(std::span<const uint64_t> sources, PartitionedBfs &result,
             const SearchLimits &limits = {}) const;
  /// For each own node, or `noNode`. A source is its own.
  Result<std::vector<uint64_t>> parents(const PartitionedBfs &result) const;
  /// A shortest path from a source to `node`, or nothing if it was not reached.
  Result<std::vector<uint64_t>> pathTo(const PartitionedBfs &result,
                                       uint64_t node) const;

  /// For each own node, the least node of its weak component.
  Result<Buffer<uint64_t>> components() const;
  /// As `DeviceGraph::pageRank`, with a score for each own node.
  Result<PageRanks> pageRank(const PageRankOptions &options = {}) const;

  /// Has `observer` told of each round of those three jobs.
  void observe(std::function<void(const Round &)> observer) {
    onRound = std::move(observer);
  }

private:
  friend class PartitionedSearch;
  explicit PartitionedGraph(Exchange links) : links(std::move(links)) {}
  Status checkNode(uint64_t node, std::string_view role) const;
  Status checkResult(const PartitionedBfs &result, bool needsParents) const;
  /// Reports what was sent since `start`, and makes that now.
  void endRound(std::string_view name, Traffic &start) const;
  /// Launches with the rows added to `arguments`.
  void start(CommandQueue &queue, std::string_view variant,
             std::vector<Argument> arguments) const;

  Exchange links;
  uint64_t arcs = 0;
  bool isSymmetric = false;
  DeviceCsr forwardRows, reverseRows;
  Words entered, likely;
  std::function<void(const Round &)> onRound;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_PARTITIONEDGRAPH_H
