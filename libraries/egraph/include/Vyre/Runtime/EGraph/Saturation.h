//===- Saturation.h - Equality saturation on a device -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   HostEGraph graph;
//   VYRE_LET(term, parseTerm("(- (+ a b) (+ b a))"));
//   VYRE_LET(root, graph.add(term));
//   VYRE_LET(rules, readRules("ring.rules"));
//   VYRE_LET(report, saturate(primitives, graph, rules, {.iterations = 5}));
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_SATURATION_H
#define VYRE_RUNTIME_EGRAPH_SATURATION_H

#include "Vyre/Runtime/EGraph/HostEGraph.h"
#include "Vyre/Runtime/Primitives.h"

#include <map>

namespace vyre::rt::egraph {

/// By the op's name, whatever its arity.
using OpCosts = std::map<std::string, double, std::less<>>;

/// Reads an op and its cost from each line, or a JSON object from a `.json`.
Result<OpCosts> readOpCosts(const std::filesystem::path &path);

struct SaturationOptions {
  Limits limits;
  /// Of new nodes; others cost 1.
  OpCosts costs = {};
  /// Called after each iteration, with the state so far.
  std::function<void(const SaturationReport &)> progress = {};
};

struct Saturated {
  SaturationReport report;
  /// Closed under congruence. A class of the input has the smallest id equal to
  /// it, and new classes have ids above all of those.
  Snapshot snapshot;
  /// The first rows of `snapshot` are these of the input, with the least cost
  /// of the input's rows that have become equal to them.
  std::vector<uint32_t> inputRows;
  /// Each class of the input, ascending, with its id in `snapshot`.
  std::vector<ClassPair> representatives;
};

/// `input` need not be closed. A match is applied in the first iteration that
/// has it, and again only if one of its classes has changed.
Result<Saturated> saturate(const Primitives &primitives, const Snapshot &input,
                           std::span<const Rule> rules,
                           const SaturationOptions &options = {});

} // namespace vyre::rt::egraph

namespace vyre::rt::detail {
/// The new rows, each after one for each of its children's classes.
std::vector<uint32_t> orderNewRows(const egraph::Saturated &result);
} // namespace vyre::rt::detail

namespace vyre::rt::egraph {

/// Gives `graph` what a device finds; its ids stay valid. With a limit of one
/// iteration, you can apply rules of your own between calls.
template <typename Node>
Result<SaturationReport>
saturate(const Primitives &primitives, HostEGraph<Node> &graph,
         std::span<const Rule> rules, const Limits &limits = {}) {
  VYRE_LET(result, saturate(primitives, graph.snapshot(), rules, {limits}));
  graph.applyEquivalences(result.representatives);
  const Snapshot &found = result.snapshot;
  std::vector<ClassId> ids(
      found.rowCount() ? std::ranges::max(found.classes) + 1 : 0, noId);
  for (ClassPair pair : result.representatives)
    ids[pair.right] = pair.right;

  std::vector<ClassId> children;
  for (uint32_t row : detail::orderNewRows(result)) {
    children.resize(found.childCounts[row]);
    std::ranges::transform(*found.childrenOf(row), children.begin(),
                           [&](ClassId child) { return ids[child]; });
    std::string_view op = *found.registry.nameOf(found.ops[row]);
    Result<ClassId> added = graph.add(op, children);
    if (!added) {
      graph.rebuild();
      return tl::make_unexpected(added.error());
    }
    ClassId &id = ids[found.classes[row]];
    if (id == noId)
      id = *added;
    graph.merge(id, *added);
  }
  graph.rebuild();
  return std::move(result.report);
}

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_SATURATION_H
