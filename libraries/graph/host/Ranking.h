//===- Ranking.h - What both hosts of PageRank share ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_HOST_RANKING_H
#define VYRE_LIBRARIES_GRAPH_HOST_RANKING_H

#include "Vyre/Runtime/Graph/Analytics.h"
#include "Vyre/Runtime/Support.h"

namespace vyre::rt::detail {

inline Status checkRanking(const PageRankOptions &options) {
  if (!(options.damping >= 0 && options.damping <= 1))
    return fail(invalid, "expected a damping from 0 to 1, found ",
                options.damping);
  if (!(options.tolerance >= 0))
    return fail(invalid, "expected a tolerance of 0 or more, found ",
                options.tolerance);
  return {};
}

/// Scores that are made of `float` shares keep changing by about 1e-7.
inline bool needsFineShares(const PageRankOptions &options) {
  return options.tolerance > 0 && options.tolerance < 1e-6;
}

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_HOST_RANKING_H
