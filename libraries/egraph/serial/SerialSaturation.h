//===- SerialSaturation.h - Applies matches on the host ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_SERIAL_SERIALSATURATION_H
#define VYRE_LIBRARIES_EGRAPH_SERIAL_SERIALSATURATION_H

#include "libraries/egraph/host/Scheduler.h"
#include "libraries/egraph/host/Spellings.h"
#include "libraries/egraph/serial/Matcher.h"

namespace vyre::rt::detail {

/// Finds the matches of left sides in place of the host.
class MatchFinder {
public:
  /// For each rule, the classes of the variables that it binds, match by match.
  using Lists = std::vector<std::vector<egraph::ClassId>>;

  virtual ~MatchFinder() = default;
  /// Takes the nodes that `matcher` sees, and for each whether it has changed.
  virtual Status load(const egraph::SerialEGraph &graph, const Matcher &matcher,
                      std::span<const Query> queries,
                      const std::vector<bool> &isFresh) = 0;
  virtual Result<std::vector<uint64_t>> count(const Duties &duties,
                                              const Scheduler &scheduler) = 0;
  /// In an order that depends on the e-graph alone. Gives nothing if they are
  /// too many to hold, or time is up.
  virtual Result<std::optional<Lists>> find(const Duties &duties,
                                            const Scheduler &scheduler) = 0;
};

/// Right sides are added as their matches come, and all unions wait for the end
/// of the iteration. So every rule sees one e-graph, as on a device.
class SerialSaturation : egraph::Matches {
public:
  SerialSaturation(egraph::SerialEGraph &graph,
                   std::span<const egraph::Rule> rules,
                   const egraph::SaturationOptions &options,
                   MatchFinder *finder = nullptr);

  Result<egraph::SaturationReport> run();

private:
  using ClassId = egraph::ClassId;
  using TermId = Proofs::TermId;
  struct Union {
    ClassId from, to;
    uint32_t rule;
  };

  // SerialSaturation.cpp
  uint32_t opOf(const egraph::Term::Node &node);
  Status iterate();
  void findFresh();
  Result<Duties> schedule(Matcher &matcher, bool usesFinder);
  bool take(const Matcher &matcher, const ClassId *match);
  Status flush();
  Result<bool> addRightSides(size_t match);
  TermId nameVariable(size_t match, uint32_t variable);
  egraph::ClassPair namePattern(size_t match, const egraph::Term &term);
  bool joinLater(ClassId from, ClassId to);
  void reject(size_t match) override { isRejected[match] = true; }
  void replace(size_t match, ClassId by) override;
  void unite(ClassId from, ClassId to) override;
  void connect(TermId from, TermId to);

  // Constants.cpp
  Status close();
  Status collectConstants();
  Status foldNodes();
  bool holds(const egraph::Condition &condition, std::span<const uint32_t> ops,
             const Matcher &matcher, const ClassId *match);
  egraph::Constant constantOf(ClassId root);
  tl::unexpected<Error> conflict(ClassId leaf, ClassId other);

  egraph::SerialEGraph &graph;
  std::span<const egraph::Rule> rules;
  const egraph::SaturationOptions &options;
  MatchFinder *finder;
  Scheduler scheduler;
  bool hasConstants;
  Spellings spellings;
  egraph::SaturationReport report;

  /// By rule. The ops are those of each node of its right sides, or conditions.
  std::vector<Query> queries;
  std::vector<std::vector<uint32_t>> rightOps, conditionOps;

  /// The rule whose matches the batch has, and the first error.
  uint32_t current = 0;
  std::vector<bool> isRejected;
  Status status;
  std::vector<ClassId> ids;
  /// The terms of one match's variables.
  std::vector<TermId> names;

  std::vector<Union> unions;
  /// A union-find, which knows those already.
  std::vector<ClassId> joined;

  /// The class of each node and of each child, in the last iteration.
  std::vector<ClassId> lastClasses, lastChildren;
  std::vector<bool> isFresh;

  /// By op, and then by root: the leaf of its constant, or `noId`.
  std::vector<egraph::FoldOp> folds;
  std::vector<ClassId> constants;
  std::vector<bool> hasSymbol, isFolded;
  /// For each node of a condition.
  std::vector<egraph::Constant> values;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_SERIAL_SERIALSATURATION_H
