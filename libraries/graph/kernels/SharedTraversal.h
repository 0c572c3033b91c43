//===- SharedTraversal.h - 64 searches in step ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_KERNELS_SHAREDTRAVERSAL_H
#define VYRE_LIBRARIES_GRAPH_KERNELS_SHAREDTRAVERSAL_H

#include "Vyre/Primitives/Frontier.h"

namespace vyre::detail {

/// Up to 64 breadth-first searches that share their visits of edges (Then and
/// others, 2014). Each node has a word, with a bit for each search.
class SharedTraversal {
public:
  static constexpr uint32_t width = 64;

  /// The nodes that one step reached, or the sources.
  struct Layer {
    U32 depth, size;
    /// For each of them, the node, and the searches that reached it just now.
    Words nodes;
    Buffer<uint64_t> searches;
    /// The searches that reached any.
    U64 live;
  };

  SharedTraversal(ProgramBuilder &b, const Search &search);

  /// For an item of a parallel op, before `run`.
  void addSource(U32 node, U64 searches) { discover(node, searches); }
  /// Gives whether it gave up, which it may if the graph is so deep that the
  /// searches hardly meet.
  Bool run(Bool mayGiveUp, llvm::function_ref<void(const Layer &)> onLayer);
  /// After `run`, the searches that reached `node`.
  U64 reachedBy(U32 node) const { return seen[node]; }

private:
  void discover(U32 node, U64 searches);
  /// Marks the discovered nodes as seen. Gives their layer, and their edges.
  std::pair<Layer, U32> commit(U32 depth);
  void forEachEdge(U32 size,
                   llvm::function_ref<void(U32 node, U64 searches)> body);
  void pull(U64 live);
  /// Discovers the nodes that have fresh searches.
  void collect();
  void step(const Layer &layer, U32 edges);

  ProgramBuilder &b;
  const Search &search;
  const Graph &graph;
  Buffer<uint64_t> seen, fresh, layerSearches;
  Words layerNodes;
  Queue discovered;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_GRAPH_KERNELS_SHAREDTRAVERSAL_H
