//===- Graph.h - Graphs in builders -----------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PRIMITIVES_GRAPH_H
#define VYRE_PRIMITIVES_GRAPH_H

#include "Vyre/Primitives/Csr.h"
#include "Vyre/Runtime/Graph/Abi.h"

namespace vyre {

/// What pulling needs. A symmetric graph is its own reverse.
struct ReversedGraph {
  Graph graph;
  /// The nodes that have edges in `graph`; see `findNonEmptyRows`.
  Bitset nonEmpty;
  /// What `findLikelyParents` made, unless this is left out or empty.
  Words likely = {};
};

/// A graph and its reverse.
struct TwoWayGraph {
  Graph forward, reversed;
  /// Whether the two are the same, which saves work.
  Bool isSymmetric;
};

/// The graph with each edge in both directions, in scratch memory unless it is
/// symmetric.
Graph joinDirections(ProgramBuilder &b, const TwoWayGraph &both);

/// What `findSources` writes for an edge that is in no row.
constexpr uint32_t noSource = ~0u;

/// Writes, for each edge, the node that it leaves.
void findSources(ProgramBuilder &b, const Graph &graph, Words sources);

/// Writes the reverse of `graph`, with each row in ascending order. Kinds
/// are copied if there are any; the mask is ignored.
void transpose(ProgramBuilder &b, const Graph &graph, Words offsets,
               Words targets, Words kinds = {});

using rt::abi::likelyParents;

/// Writes, for each node, `likelyParents` of its neighbours in `reversed`, or
/// the node itself where there are fewer. It prefers those with many
/// neighbours, which searches reach early. Kinds are ignored. Choice `i` of
/// `node` is element `i * nodes + node`.
void findLikelyParents(ProgramBuilder &b, const Graph &reversed, Words likely);

/// Makes `nonEmpty` the set of nodes that have edges.
void findNonEmptyRows(ProgramBuilder &b, U32 nodes, Words offsets,
                      Bitset nonEmpty);

} // namespace vyre

#endif // VYRE_PRIMITIVES_GRAPH_H
