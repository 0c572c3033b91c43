//===- Timing.cpp - Interleaved runs --------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Timing.h"

#include <algorithm>
#include <cmath>

namespace vyre::bench {

rt::Result<double> timeLast(unsigned count,
                            const std::function<rt::Status()> &run) {
  for (unsigned i = 1; i < count; ++i)
    VYRE_TRY(run());
  Stopwatch watch;
  VYRE_TRY(run());
  return watch.seconds();
}

rt::Status interleave(std::vector<Contender> &contenders, size_t rounds) {
  for (size_t round = 0; round < rounds; ++round)
    for (size_t turn = 0; turn < contenders.size(); ++turn) {
      Contender &contender = contenders[(round + turn) % contenders.size()];
      VYRE_LET(seconds, about(contender.run(round), contender.name));
      contender.seconds.push_back(seconds);
    }
  return {};
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  double position = share * double(values.size() - 1);
  double below = std::floor(position);
  return std::lerp(values[size_t(below)], values[size_t(std::ceil(position))],
                   position - below);
}

double speedup(const Contender &fast, const Contender &slow) {
  std::vector<double> ratios(fast.seconds.size());
  std::ranges::transform(slow.seconds, fast.seconds, ratios.begin(),
                         std::divides());
  return median(ratios);
}

} // namespace vyre::bench
