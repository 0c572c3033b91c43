//===- Scheduler.h - Which rules an iteration applies -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_SCHEDULER_H
#define VYRE_LIBRARIES_EGRAPH_HOST_SCHEDULER_H

#include "Vyre/Runtime/EGraph/Rules.h"

#include <chrono>

namespace vyre::rt::detail {

/// An `abi::saturation::Duty` for each rule.
using Duties = std::vector<uint32_t>;

/// What saturation decides between its searches, on the host or a device.
class Scheduler {
public:
  /// `isIncremental` says whether an old match of a rule can give nothing new.
  Scheduler(std::span<const egraph::Rule> rules,
            const egraph::SaturationOptions &options,
            bool (*isIncremental)(const egraph::Rule &));

  /// Whether another iteration is due. It then counts as made.
  bool startIteration(egraph::SaturationReport &report, bool hasReachedGoals);
  /// The matches to count before the iteration; empty if there are none.
  Duties toCount() const;
  /// Takes those counts, which may stop at their quotas.
  Duties toApply(std::span<const uint64_t> counts);
  /// For an iteration that changed nothing. If rules were banned in it, this
  /// shortens their bans instead.
  void noteIdle(egraph::SaturationReport &report);
  /// Makes the next iteration apply old matches too.
  void forgetMatches() {
    for (State &state : states)
      state.wasApplied = false;
  }
  /// Whether this iteration matches only the leaves of a class with a constant.
  bool skipsFolded() const { return maySkipFolded && !isThorough; }
  bool hasTimeLimit() const { return options.limits.seconds.has_value(); }
  bool isLate() const;

private:
  struct State {
    bool hasPatterns, isIncremental;
    bool wasApplied = false;
    /// How often it was banned, and for how many more iterations.
    uint32_t bans = 0, wait = 0;
  };

  uint32_t quotaOf(const State &state) const;

  const egraph::SaturationOptions &options;
  std::vector<State> states;
  /// Rules on what is folded mostly make more constants, and use up the quotas.
  /// So backoff puts them off until an iteration has changed nothing.
  bool maySkipFolded, isThorough = false, wasIdle = false;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
};

/// Whether numbers and truth values are constants, or leaves like any other.
bool usesConstants(std::span<const egraph::Rule> rules);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_SCHEDULER_H
