//===- Frontier.h - Searches of a graph -------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each function adds ops to a work-level program, wherever a parallel op may
// stand. docs/reference/primitives.md specifies them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_FRONTIER_H
#define VYRE_PRIMITIVES_FRONTIER_H

#include "Vyre/Primitives/Graph.h"

namespace vyre {

/// The depth and the parent of a node that was not reached.
constexpr uint32_t unreached = ~0u;

/// Adds to `next` and `visited` each unvisited target of the nodes in `active`.
void expandQueue(ProgramBuilder &b, const Graph &graph, Queue active,
                 Bitset visited, Queue next,
                 Schedule schedule = Schedule::Balanced);

/// Where, and how far, a search goes.
struct Search {
  Graph graph;
  U32 maxSteps;
  /// With it, a search pulls while its frontier is large.
  std::optional<ReversedGraph> reversed = std::nullopt;
};

struct SearchResult {
  /// The steps that ran, a last one that added nothing included.
  U32 steps;
  /// Whether a step ran and added nothing.
  Bool converged;
  /// The nodes that were reached, sources included, and the sum of their
  /// depths.
  U32 reached;
  U64 depthSum;

  auto fields() const {
    return std::tuple(steps, converged, reached, depthSum);
  }
  U32 maxDepth() const { return steps - converged.to<uint32_t>(); }
  Bool changed() const { return maxDepth() != 0; }
};

/// Makes `to` the nodes within `maxSteps` hops of those in `from`.
SearchResult reach(ProgramBuilder &b, const Search &search, Bitset from,
                   Bitset to);

/// Writes each node's depth from the nearest of `sources`, and a parent on a
/// shortest path. Parents are skipped if their buffer is left out or empty.
/// A source that is no node is skipped.
SearchResult bfs(ProgramBuilder &b, const Search &search, Words sources,
                 Words depths, Words parents = {});

/// How a batch of queries is run.
enum class BatchStrategy : uint32_t {
  /// Shared, until the graph turns out to be deep.
  Automatic,
  /// 64 queries share a traversal, with a bit each in one word for each node.
  Shared,
  /// Each query is a task.
  Tasks,
};

/// An element for each query.
struct ReachOutputs {
  Words changed, converged, steps;
};

/// `reach` for `queries` sets, stored one after another in `from` and `to`.
/// `strategy` is a `BatchStrategy`.
void reachBatch(ProgramBuilder &b, const Search &search, U32 queries,
                Words from, Words to, const ReachOutputs &outputs,
                U32 strategy);

struct BfsOutputs {
  /// An element for each source.
  Words reached, maxDepth;
  Buffer<uint64_t> depthSum;
  /// The depths of all nodes for one source after another, unless this is left
  /// out or empty.
  Words depths = {};
};

/// A search from each of `sources` on its own.
void bfsBatch(ProgramBuilder &b, const Search &search, Words sources,
              const BfsOutputs &outputs, U32 strategy);

} // namespace vyre

#endif // VYRE_PRIMITIVES_FRONTIER_H
