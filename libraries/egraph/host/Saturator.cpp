//===- Saturator.cpp - Saturation that stays on a device ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/Saturator.h"

namespace vyre::rt::detail {
using namespace abi::saturation;
using namespace egraph;

Saturator::Saturator(const Primitives &primitives, std::span<const Rule> rules)
    : primitives(primitives), rules(rules),
      ruleCodec(names, usesConstants(rules)),
      program(RuleProgram::compile(rules, names, ruleCodec)),
      engine(primitives, program) {}

Result<SaturationReport> Saturator::iterate(const SaturationOptions &options) {
  Scheduler scheduler(rules, options, [](const Rule &) { return true; });
  SaturationReport report;
  auto close = [&]() -> Status {
    VYRE_LET(keepsMarks, engine.close());
    if (!keepsMarks)
      scheduler.forgetMatches();
    else if (report.iterations != 0 && !engine.hasChanged())
      scheduler.noteIdle(report);
    report.nodes = engine.closed[CloseRows] - engine.closed[CloseTuples];
    report.classes = engine.closed[CloseClasses] - engine.closed[CloseTuples];
    report.matches = engine.matchCounts;
    return {};
  };
  auto hasReachedGoals = [&] {
    for (size_t i = 0; i < engine.watched.size(); i += 2)
      if (engine.watched[i].right != engine.watched[i + 1].right)
        return false;
    return true;
  };
  VYRE_TRY(close());
  while (!engine.closed[CloseIsConflict] &&
         scheduler.startIteration(report, hasReachedGoals())) {
    size_t room =
        options.limits.nodes - std::min(options.limits.nodes, report.nodes);
    VYRE_TRY(engine.index(room));
    VYRE_LET(counts, engine.count(scheduler.toCount(), scheduler));
    VYRE_LET(stop, engine.apply(scheduler.toApply(counts), room, scheduler));
    report.stop = stop;
    VYRE_TRY(close());
    if (options.progress)
      options.progress(report);
  }
  return report;
}

/// A device keeps no reasons, so the host goes the same way again to find them.
Error Saturator::blame(const Snapshot &input, SaturationOptions options,
                       uint32_t iterations) const {
  options.limits = {iterations,
                    4 * std::min<size_t>(options.limits.nodes, maxRows)};
  options.goals.clear();
  options.progress = {};
  SerialEGraph explainer;
  Result<Saturated> again =
      saturate(primitives, input, rules, options, explainer);
  if (!again && again.error().kind == ErrorKind::BadInput)
    return again.error();
  return {ErrorKind::BadInput,
          "in iteration " + std::to_string(iterations) +
              ", the rules make different constants equal"};
}

Result<Saturated> Saturator::run(const Snapshot &input,
                                 const SaturationOptions &options,
                                 bool isLast) {
  VYRE_LET(ids, checkAndCollect(input));
  Saturated result{.snapshot = {input.registry}};
  OpRegistry &registry = result.snapshot.registry;
  std::vector<uint32_t> ops(names.size());
  for (uint32_t op = 0; op < names.size(); ++op)
    ops[op] = registry.intern(*names.nameOf(op));
  RowCodec codec(registry, !program.folds.empty());
  for (RowCodec::Kind kind : ruleCodec.kinds().subspan(1))
    codec.keyOf(ops[kind.op], kind.arity);

  engine.watched.clear();
  std::vector<ClassId> all =
      options.goals.empty() ? std::vector<ClassId>() : ids.ids();
  for (ClassPair goal : options.goals)
    for (ClassId id : {goal.left, goal.right}) {
      if (ids.numberOf(id) == noId)
        return fail(ErrorKind::InvalidArgument, "a goal has the id ", id,
                    ", which names no class");
      engine.watched.push_back(
          {ClassId(std::ranges::lower_bound(all, id) - all.begin())});
    }

  std::vector<uint32_t> words = toRows(input, ids, codec);
  if (words.size() / RowWords > maxRows)
    return fail(ErrorKind::InvalidArgument, "expected at most ", maxRows,
                " nodes and children past the second, found ",
                words.size() / RowWords);
  VYRE_TRY(engine.upload(words, ids.size()));
  VYRE_LET(report, iterate(options));
  VYRE_LET(closed, engine.download(isLast));
  if (engine.closed[CloseIsConflict])
    return tl::unexpected(blame(input, options, report.iterations));
  result.report = std::move(report);
  VYRE_TRY(fromRows(closed, codec, input, ids, options.costs, result));
  return result;
}

} // namespace vyre::rt::detail
