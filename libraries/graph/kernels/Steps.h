//===- Steps.h - Steps of components and PageRank ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One device runs these in one launch. Ranks run one at a time on their own
// nodes, with an exchange in between.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_GRAPH_KERNELS_STEPS_H
#define VYRE_LIBRARIES_GRAPH_KERNELS_STEPS_H

#include "Vyre/Primitives/Analytics.h"
#include "Vyre/Primitives/UnionFind.h"

namespace vyre::detail {

/// Unites each of the first `rows` nodes with a few of its targets.
void uniteFirstEdges(ProgramBuilder &b, const Graph &graph, U32 rows,
                     const UnionFind &sets);
/// Unites along their other edges, but for those of a node that `isSkipped`.
void uniteOtherEdges(ProgramBuilder &b, const TwoWayGraph &both, U32 rows,
                     const UnionFind &sets,
                     llvm::function_ref<Bool(U32)> isSkipped);

/// The rounds of PageRank for the first `rows` nodes.
template <typename Share>
class RankRounds {
public:
  using Shares = Buffer<Share>;

  RankRounds(ProgramBuilder &b, const TwoWayGraph &both, U32 rows,
             Buffer<double> scores);

  /// Gives each node the score `even`, and writes what it passes along an edge.
  void start(F64 even, Shares shares) const;
  /// Gives each node `base`, and `damping` times the `shares` that lead to it.
  void advance(F64 base, F64 damping, Shares shares, Shares next) const;
  /// Since the last call: the scores of the nodes without edges, and how much
  /// all scores have changed.
  std::pair<F64, F64> takeSums() const;

private:
  void setScore(U32 node, F64 score, Shares shares) const;

  ProgramBuilder &b;
  const TwoWayGraph &both;
  U32 rows;
  Buffer<double> scores, dangling, change;
};

extern template class RankRounds<float>;
extern template class RankRounds<double>;

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_GRAPH_KERNELS_STEPS_H
