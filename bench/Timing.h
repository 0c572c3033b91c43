//===- Timing.h - Interleaved runs ------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_TIMING_H
#define VYRE_BENCH_TIMING_H

#include "Vyre/Runtime/Support.h"

#include <chrono>
#include <functional>
#include <vector>

namespace vyre::bench {

using rt::detail::about;

/// A single search runs this often in a row and the last run counts, so that
/// no contender is timed on fresh memory or with sleeping threads.
constexpr unsigned trials = 3;

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

/// The seconds of the last of `count` calls.
rt::Result<double> timeLast(unsigned count,
                            const std::function<rt::Status()> &run);

/// Does the job of a round, checks the answer and gives the job's seconds.
using Round = std::function<rt::Result<double>(size_t round)>;

struct Contender {
  std::string name;
  Round run;
  /// What it took to get the graph ready, or 0 if that is not known.
  double prepareSeconds = 0;
  /// One for each round.
  std::vector<double> seconds;
};

/// Gives each contender a turn in each round, starting with another each time.
rt::Status interleave(std::vector<Contender> &contenders, size_t rounds);

double quantile(std::vector<double> values, double share);
inline double median(const std::vector<double> &values) {
  return quantile(values, 0.5);
}
/// The median over the rounds of `slow` over `fast`. Within a round the source
/// is the same, and the machine's speed nearly so.
double speedup(const Contender &fast, const Contender &slow);

} // namespace vyre::bench

#endif // VYRE_BENCH_TIMING_H
