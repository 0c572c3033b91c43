//===- Traversal.h - One breadth-first search -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_KERNELS_TRAVERSAL_H
#define VYRE_LIBRARIES_GRAPH_KERNELS_TRAVERSAL_H

#include "Vyre/Primitives/Frontier.h"

namespace vyre::detail {

/// What a search tells of each node that it reaches. Either may be null, and
/// may be told `unreached` of a node before that.
struct Observer {
  /// Called once.
  llvm::function_ref<void(U32 node, U32 depth)> onDepth;
  /// Called at least once, and perhaps for several parents at one time.
  llvm::function_ref<void(U32 node, U32 parent)> onParent;

  void reportDepth(U32 node, U32 depth) const {
    if (onDepth)
      onDepth(node, depth);
  }
  void reportParent(U32 node, U32 parent) const {
    if (onParent)
      onParent(node, parent);
  }
};

/// Calls `body` for each edge of the nodes in some `slots` of `queue`.
void forEachEdgeFrom(ProgramBuilder &b, const Graph &graph, Queue queue,
                     Span slots,
                     llvm::function_ref<void(U32 node, U32 parent)> body);

/// A search in which the first `rows` nodes pull.
struct Pulling {
  const ReversedGraph &reversed;
  U32 rows;
  Bitset visited;
  Observer observer;
};

/// Adds to `fresh` each of the `candidates` that has a visited neighbour, and
/// reports it at `depth`. It may take those out of `candidates`.
void findParents(ProgramBuilder &b, const Pulling &pulling, Bitset candidates,
                 Bitset fresh, U32 depth);

/// A direction-optimising search (Beamer, Asanovic and Patterson, 2012). While
/// the frontier is small, its nodes push along their edges. While it is large,
/// most of those edges lead nowhere new, so each unvisited node pulls instead:
/// it looks for one visited neighbour, and stops at the first. In between,
/// on the CPU, where atomics and scattered stores cost most, the frontier only
/// marks its targets, and a sweep then visits those in order.
class Traversal {
public:
  Traversal(ProgramBuilder &b, const Search &search, Observer observer);
  /// `visited` has a bit for each node, and holds the sources.
  Traversal(ProgramBuilder &b, const Search &search, Bitset visited);

  /// Before `run`. A number that is no node is skipped.
  void addSource(U32 node);
  SearchResult run();

private:
  struct State {
    U32 steps;
    /// The frontier's slots in the queue, and the number of its edges.
    U32 head, tail, edges;
    U32 reached;
    U64 depthSum;

    auto fields() const {
      return std::tuple(steps, head, tail, edges, reached, depthSum);
    }
    static constexpr unsigned positionOfEdges = 3;
    U32 size() const { return tail - head; }
    /// After a step that found `size` nodes, which follow in the queue.
    State advance(U32 size, U32 newEdges) const;
  };

  void allocate();
  void enqueue(U32 node);
  void visit(U32 node, U32 parent, U32 depth);
  U32 countEdges();
  Bool goesOn(const State &state);
  Bool prefersPull(const State &state);
  Bool prefersSweep(const State &state);
  State push(const State &start);
  State sweep(const State &state);
  State pull(const State &start);

  ProgramBuilder &b;
  const Search &search;
  const Graph &graph;
  Bitset visited;
  Observer observer;
  Bool canSweep;
  /// Each node enters at most once, so a frontier is a span of its slots.
  Queue queue;
  /// The edges of all nodes in the queue. Absent if nothing needs them.
  Words queuedEdges;
};

/// `reach`, for a caller who has seen to the sizes.
SearchResult closeSet(ProgramBuilder &b, const Search &search, Bitset from,
                      Bitset to);

/// Requires the sizes of the graphs of `search`.
void requireSizes(const Search &search);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_GRAPH_KERNELS_TRAVERSAL_H
