//===- Saturation.cpp - The ways to saturate ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/DeviceEGraph.h"
#include "Vyre/Runtime/Support.h"
#include "libraries/egraph/host/DeviceFinder.h"
#include "libraries/egraph/host/Saturator.h"

#include <atomic>
#include <future>

namespace vyre::rt::egraph {
using namespace detail;

static Status refuseCallbacks(std::span<const Rule> rules) {
  auto found = std::ranges::find_if(rules, &Rule::hasCallbacks);
  if (found == rules.end())
    return {};
  return fail(ErrorKind::InvalidArgument, "the rule '", found->name(),
              "' has callbacks, which need a host e-graph to work on");
}

Result<Saturated> saturate(const Primitives &primitives, const Snapshot &input,
                           std::span<const Rule> rules,
                           const SaturationOptions &options) {
  VYRE_TRY(refuseCallbacks(rules));
  return catchOutOfMemory([&] {
    return Saturator(primitives, rules).run(input, options, /*isLast=*/true);
  });
}

Result<Saturated> saturate(const Primitives &primitives, const Snapshot &input,
                           std::span<const Rule> rules,
                           const SaturationOptions &options,
                           SerialEGraph &explainer) {
  return catchOutOfMemory([&]() -> Result<Saturated> {
    explainer = {};
    explainer.enableExplanations();
    VYRE_LET(added, explainer.add(input));
    SaturationOptions own = options;
    for (ClassPair &goal : own.goals)
      for (ClassId *id : {&goal.left, &goal.right}) {
        auto at = std::ranges::lower_bound(added, *id, {}, &ClassPair::left);
        *id = at != added.end() && at->left == *id ? at->right : noId;
      }
    VYRE_LET(report, saturateWith(primitives, explainer, rules, own));

    // By way of rows, the result gets the form that a device would give it.
    Saturated result{report, {explainer.registry}};
    RowCodec codec(result.snapshot.registry, usesConstants(rules));
    Snapshot found = explainer.toSnapshot();
    std::vector<ClassId> roots = ClassSet(found.classes).ids();
    ClosedRows closed{toRows(found, ClassSet(found.classes), codec)};
    closed.classCount = closed.words.size() / abi::saturation::RowWords;
    for (ClassPair pair : added)
      closed.tracked.push_back(
          std::ranges::lower_bound(roots, explainer.find(pair.right)) -
          roots.begin());
    VYRE_TRY(fromRows(closed, codec, input, ClassSet(input.classes),
                      options.costs, result));
    return result;
  });
}

/// Adds the rows that are new in `result`, which came from `graph`.
static Status addNewRows(SerialEGraph &graph, const Saturated &result) {
  graph.applyEquivalences(result.representatives);
  const Snapshot &found = result.snapshot;
  ClassSet set(found.classes);
  std::vector<ClassId> ids(set.bound(), noId), children;
  auto idOf = [&](ClassId id) -> ClassId & { return ids[set.numberOf(id)]; };
  for (ClassPair pair : result.representatives)
    idOf(pair.right) = pair.right;
  for (uint32_t row : orderRows(found, set, result.inputRows.size())) {
    children.resize(found.childCounts[row]);
    std::ranges::transform(*found.childrenOf(row), children.begin(), idOf);
    VYRE_LET(added,
             graph.add(*found.registry.nameOf(found.ops[row]), children));
    ClassId &id = idOf(found.classes[row]);
    graph.merge(id = id == noId ? added : id, added);
  }
  return {};
}

Result<SaturationReport> saturateWith(const Primitives &primitives,
                                      SerialEGraph &graph,
                                      std::span<const Rule> rules,
                                      const SaturationOptions &options) {
  return catchOutOfMemory([&]() -> Result<SaturationReport> {
    if (graph.followsUnions() || !refuseCallbacks(rules)) {
      DeviceFinder finder(primitives, rules);
      return SerialSaturation(graph, rules, options, &finder).run();
    }
    SaturationOptions own = options;
    for (ClassPair &goal : own.goals)
      for (ClassId *id : {&goal.left, &goal.right})
        *id = *id < graph.idCount() ? graph.find(*id) : *id;
    VYRE_LET(result, saturate(primitives, graph.toSnapshot(), rules, own));
    Status added = addNewRows(graph, result);
    graph.rebuild();
    return added.map([&] { return std::move(result.report); });
  });
}

Result<SaturationReport> saturate(const Primitives &primitives,
                                  SerialEGraph &graph,
                                  std::span<const Rule> rules,
                                  const Limits &limits) {
  return saturateWith(primitives, graph, rules, {limits});
}

static Result<Simplified> simplify(const Primitives &primitives,
                                   Saturator &saturator, const Term &term,
                                   const SaturationOptions &options) {
  SerialEGraph start;
  VYRE_LET(id, start.add(term));
  std::function<double(ClassId)> price = [&](ClassId node) {
    return costOf(options.costs, *start.registry.nameOf(start.opOf(node)));
  };
  VYRE_LET(result, saturator.run(start.toSnapshot(
                                     options.costs.empty() ? nullptr : price),
                                 options, /*isLast=*/false));
  ClassId root = result.representatives[id].right;
  VYRE_LET(graph, DeviceEGraph::upload(primitives, result.snapshot));
  VYRE_LET(best, graph.extract({&root, 1}));
  return Simplified{std::move(result.report), best.total,
                    formatTerm(result.snapshot, best, root)};
}

Result<std::vector<Simplified>>
simplifyEach(std::span<const Primitives> devices, std::span<const Term> terms,
             std::span<const Rule> rules, const SaturationOptions &options) {
  VYRE_TRY(refuseCallbacks(rules));
  if (devices.empty())
    return fail(ErrorKind::InvalidArgument, "expected at least one device");
  return catchOutOfMemory([&]() -> Result<std::vector<Simplified>> {
    SaturationOptions own = options;
    own.goals.clear();
    own.progress = {};
    std::vector<Result<Simplified>> results(terms.size());
    // Terms are taken in order, so the first error is the same on every run.
    std::atomic<size_t> next = 0;
    auto work = [&](const Primitives &primitives) {
      Saturator saturator(primitives, rules);
      for (size_t i = next++; i < terms.size(); i = next++) {
        results[i] = simplify(primitives, saturator, terms[i], own);
        if (!results[i])
          next = terms.size();
      }
    };
    std::vector<std::future<void>> others;
    for (const Primitives &primitives : devices.subspan(1))
      others.push_back(std::async(work, primitives));
    work(devices[0]);
    for (std::future<void> &other : others)
      other.get();

    std::vector<Simplified> all;
    for (Result<Simplified> &result : results) {
      VYRE_LET(each, about(std::move(result), "term ", all.size() + 1));
      all.push_back(std::move(each));
    }
    return all;
  });
}

} // namespace vyre::rt::egraph
