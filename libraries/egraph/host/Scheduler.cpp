//===- Scheduler.cpp - Which rules an iteration applies -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/Scheduler.h"

#include "Vyre/Runtime/EGraph/Abi.h"

#include <algorithm>
#include <utility>

namespace vyre::rt::detail {
using namespace abi::saturation;
using namespace egraph;

static uint32_t doubled(uint32_t value, uint32_t times) {
  return std::min<uint64_t>(uint64_t{value} << std::min(times, 31u), 1u << 31);
}

Scheduler::Scheduler(std::span<const Rule> rules,
                     const SaturationOptions &options,
                     bool (*isIncremental)(const Rule &))
    : options(options), maySkipFolded(options.backoff && usesConstants(rules)) {
  auto isBare = [](const Rule::Pattern &pattern) {
    return pattern.term.nodes().back().isVariable();
  };
  // A condition may come to hold while the match stays as it was.
  for (const Rule &rule : rules)
    states.push_back({!rule.lefts().empty(),
                      isIncremental(rule) && rule.conditions().empty() &&
                          std::ranges::none_of(rule.lefts(), isBare)});
}

bool Scheduler::isLate() const {
  return options.limits.seconds &&
         std::chrono::steady_clock::now() - start >=
             std::chrono::duration<double>(*options.limits.seconds);
}

bool Scheduler::startIteration(SaturationReport &report, bool hasReachedGoals) {
  if (hasReachedGoals && !options.goals.empty())
    report.stop = StopReason::Goal;
  if (report.stop != StopReason::IterationLimit ||
      report.iterations >= options.limits.iterations)
    return false;
  if (isLate()) {
    report.stop = StopReason::TimeLimit;
    return false;
  }
  ++report.iterations;
  isThorough = std::exchange(wasIdle, false);
  if (isThorough)
    forgetMatches();
  for (State &state : states)
    state.wait -= state.wait != 0;
  return true;
}

uint32_t Scheduler::quotaOf(const State &state) const {
  return doubled(options.backoff.value_or(Backoff()).matches, state.bans);
}

Duties Scheduler::toCount() const {
  Duties duties;
  if (options.backoff)
    for (const State &state : states)
      duties.push_back(state.hasPatterns && state.wait == 0
                           ? CountMatches + quotaOf(state)
                           : SkipRule);
  return duties;
}

Duties Scheduler::toApply(std::span<const uint64_t> counts) {
  Duties duties;
  for (State &state : states) {
    if (options.backoff && counts[duties.size()] > quotaOf(state))
      state.wait =
          std::max(doubled(options.backoff->iterations, state.bans++), 1u);
    bool applies = state.hasPatterns && state.wait == 0;
    duties.push_back(!applies                                  ? SkipRule
                     : state.isIncremental && state.wasApplied ? ApplyFresh
                                                               : ApplyAll);
    state.wasApplied = applies;
  }
  return duties;
}

void Scheduler::noteIdle(SaturationReport &report) {
  uint32_t soonest = UINT32_MAX;
  for (const State &state : states)
    if (state.wait != 0)
      soonest = std::min(soonest, state.wait);
  for (State &state : states)
    if (state.wait != 0)
      state.wait -= soonest - 1;
  wasIdle = soonest == UINT32_MAX;
  if (wasIdle && !skipsFolded() && report.stop == StopReason::IterationLimit)
    report.stop = StopReason::Saturated;
}

bool usesConstants(std::span<const Rule> rules) {
  using enum Condition::Role;
  for (const Rule &rule : rules) {
    if (rule.fold() != FoldOp::None)
      return true;
    for (const Condition &condition : rule.conditions())
      for (Condition::Role role : condition.roles)
        if (role == IsConstant || role == IsSymbol || role == Comparison)
          return true;
  }
  return false;
}

} // namespace vyre::rt::detail
