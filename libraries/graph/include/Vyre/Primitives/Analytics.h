//===- Analytics.h - Paths, components and ranks ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each function adds ops to a work-level program, wherever a parallel op may
// stand. Its graphs have no kinds. docs/reference/primitives.md specifies them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_ANALYTICS_H
#define VYRE_PRIMITIVES_ANALYTICS_H

#include "Vyre/Primitives/Frontier.h"
#include "Vyre/Primitives/StrongComponents.h"

namespace vyre {

/// Writes each node's distance from `source`, or the greatest integer or
/// infinity. `delta`, above 0, is the width of a bucket. Gives whether some
/// distance was too large for its type, and so reads as not reached.
///
/// The types are `uint32_t`, `uint64_t` or `double`, both the same, or
/// `uint32_t` with `uint64_t`. No weight is negative or NaN.
template <typename Weight, typename Distance>
Bool findDistances(ProgramBuilder &b, const Graph &graph,
                   Buffer<Weight> weights, U32 source, Scalar<Distance> delta,
                   Buffer<Distance> distances);

/// These write, for each node, the least node of its component.
void findComponents(ProgramBuilder &b, const TwoWayGraph &graph, Words labels);
inline void findStrongComponents(ProgramBuilder &b, const TwoWayGraph &graph,
                                 Words labels) {
  findStrongComponents(b, graph.forward, graph.reversed, labels);
}

struct RankSettings {
  F64 damping;
  U32 maxIterations;
  /// The last round is the first that changes the scores by less in all.
  F64 tolerance;
  /// Further nodes without edges, which take no memory.
  U32 extraNodes;
};

struct RankResult {
  U32 iterations;
  /// What the last round changed the scores by, and that of each extra node.
  F64 change, extraScore;

  auto fields() const { return std::tuple(iterations, change, extraScore); }
};

/// PageRank, as LDBC Graphalytics defines it. What a node passes along an edge
/// is a `Share`, `float` or `double`; sums are `double` in any case.
template <typename Share>
RankResult rankPages(ProgramBuilder &b, const TwoWayGraph &graph,
                     const RankSettings &settings, Buffer<double> scores);

/// Of the graph without directions, duplicates and loops.
U64 countTriangles(ProgramBuilder &b, const TwoWayGraph &graph);

/// Writes, for each node, the sum of Brandes's dependencies of `sources` on it.
/// `search` must have a reversed graph.
void findBetweenness(ProgramBuilder &b, const Search &search, Words sources,
                     Buffer<double> scores);

} // namespace vyre

#endif // VYRE_PRIMITIVES_ANALYTICS_H
