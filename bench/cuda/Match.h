//===- Match.h - Vyre and the baselines on one job --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_CUDA_MATCH_H
#define VYRE_BENCH_CUDA_MATCH_H

#include "Sections.h"
#include "cuda/Baselines.h"

namespace vyre::bench {

/// A job and its input, which each side can be readied for.
struct Match {
  std::string input, job;
  /// Rounds past these would repeat one.
  size_t distinctRounds = 1;
  /// What a contender's time is divided by.
  unsigned divisor = 1;
  /// A turn of ours is `runs` calls.
  std::function<rt::Result<Contender>(const rt::Primitives &, unsigned runs)>
      enterOurs;
  /// Call it after a round of ours, whose bucket width the baselines take.
  std::function<rt::Result<Baselines>(const std::shared_ptr<Gpu> &)> load;
};
using UseMatch = std::function<rt::Status(const Match &)>;

/// The chosen jobs that have baselines and take a graph. With `triesDeltas`,
/// shortest paths have baselines for other bucket widths too.
rt::Status forEachMatch(const Settings &settings, const Workload &workload,
                        bool triesDeltas, const UseMatch &use);
/// If sorting is chosen: about four pairs for each of 2^`scale` nodes.
rt::Status useSortMatch(const Settings &settings, unsigned scale,
                        const UseMatch &use);

} // namespace vyre::bench

#endif // VYRE_BENCH_CUDA_MATCH_H
