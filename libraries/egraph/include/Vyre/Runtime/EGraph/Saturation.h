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

namespace vyre::rt::egraph {

/// Reads an op and its cost from each line, or a JSON object from a `.json`.
Result<OpCosts> readOpCosts(const std::filesystem::path &path);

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

/// `input` need not be closed, and the rules have no callbacks. A match without
/// conditions is applied in the first iteration that has it, and again only if
/// one of its classes has changed.
Result<Saturated> saturate(const Primitives &primitives, const Snapshot &input,
                           std::span<const Rule> rules,
                           const SaturationOptions &options = {});
/// The same, and makes `explainer` an e-graph that can `explain` the result.
Result<Saturated> saturate(const Primitives &primitives, const Snapshot &input,
                           std::span<const Rule> rules,
                           const SaturationOptions &options,
                           SerialEGraph &explainer);

/// Gives `graph` what a device finds; its ids stay valid. For callbacks, an
/// analysis or explanations, the device finds matches and the host applies
/// them.
Result<SaturationReport> saturate(const Primitives &primitives,
                                  SerialEGraph &graph,
                                  std::span<const Rule> rules,
                                  const Limits &limits = {});
Result<SaturationReport> saturateWith(const Primitives &primitives,
                                      SerialEGraph &graph,
                                      std::span<const Rule> rules,
                                      const SaturationOptions &options);

struct Simplified {
  SaturationReport report;
  double cost;
  /// As `formatTerm` gives it.
  std::string term;
};

/// Saturates each term in an e-graph of its own, and extracts it. A host thread
/// for each device takes the terms one by one, so for small ones give a CPU
/// device of one thread for each core. There are no goals, and no progress.
Result<std::vector<Simplified>>
simplifyEach(std::span<const Primitives> devices, std::span<const Term> terms,
             std::span<const Rule> rules,
             const SaturationOptions &options = {});

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_SATURATION_H
