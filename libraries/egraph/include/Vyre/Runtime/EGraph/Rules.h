//===- Rules.h - Rewrite rules ----------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   fold + - * /
//   associate: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)
//   cancel: (/ ?a ?a) => 1 if (not (= ?a 0))
//
// docs/reference/rules.md has the syntax in full.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_RULES_H
#define VYRE_RUNTIME_EGRAPH_RULES_H

#include "Vyre/Runtime/EGraph/Constant.h"
#include "Vyre/Runtime/EGraph/Term.h"

#include <functional>
#include <map>

namespace vyre::rt::detail {
class RuleParser;
} // namespace vyre::rt::detail

namespace vyre::rt::egraph {

/// The most ops and variables on one side of a rule, and in its conditions.
constexpr size_t maxPatternSize = 4096;

/// A batch of one rule's matches, for its callbacks. They may add nodes to the
/// e-graph, but must not rebuild it.
class Matches {
public:
  virtual ~Matches() = default;

  size_t size() const { return count; }
  /// The class of each variable, by its number.
  std::span<const ClassId> operator[](size_t match) const {
    return {bindings.data() + match * width, width};
  }
  /// The class that the rule's first pattern matched.
  ClassId root(size_t match) const { return (*this)[match][rootVariable]; }

  /// For a condition: drops the match.
  virtual void reject(size_t match) = 0;
  /// For a right side. These unions take effect when the iteration ends.
  virtual void replace(size_t match, ClassId by) = 0;
  virtual void unite(ClassId from, ClassId to) = 0;

protected:
  std::vector<ClassId> bindings;
  size_t count = 0, width = 0, rootVariable = 0;
};

/// What follows an `if`.
struct Condition {
  enum class Role {
    /// A node of a term whose class is wanted, or whose value.
    Class,
    Value,
    Not,
    And,
    Or,
    IsConstant,
    IsSymbol,
    Same,
    Different,
    Comparison
  };

  Term term;
  /// For each of its nodes.
  std::vector<Role> roles;
};

/// Patterns to find, conditions, and patterns to add. An op that a `fold` line
/// names is a rule too, without any of those.
class Rule {
public:
  /// `root` is the variable of its class. Each pattern has one, named or not.
  struct Pattern {
    Term term;
    uint32_t root;
  };
  using Callback = std::function<Status(Matches &)>;

  const std::string &name() const { return label; }
  std::span<const Pattern> lefts() const { return from; }
  std::span<const Pattern> rights() const { return to; }
  /// The first of each, which must exist.
  const Term &left() const { return from.front().term; }
  const Term &right() const { return to.front().term; }
  std::span<const Condition> conditions() const { return tests; }
  /// For a rule of a `fold` line, what the op of its name computes.
  FoldOp fold() const { return computes; }

  /// The left side binds the first `boundCount`, and the right side the others.
  uint32_t variableCount() const { return variables.size(); }
  uint32_t boundCount() const { return bound; }
  /// The number of a variable such as "?a", or `noId`.
  uint32_t variable(std::string_view name) const;

  /// Adds a condition, which runs after those of the text.
  Rule &when(Callback condition) {
    filters.push_back(std::move(condition));
    return *this;
  }
  /// Adds a right side, which runs after that of the text.
  Rule &then(Callback right) {
    appliers.push_back(std::move(right));
    return *this;
  }
  /// Promises that the callbacks depend on the match alone. They then get it
  /// again only if one of its nodes has changed.
  Rule &once() {
    isOnce = true;
    return *this;
  }
  std::span<const Callback> conditionCallbacks() const { return filters; }
  std::span<const Callback> rightCallbacks() const { return appliers; }
  bool hasCallbacks() const { return !filters.empty() || !appliers.empty(); }
  bool wantsOnlyNewMatches() const { return isOnce; }

private:
  friend class detail::RuleParser;
  explicit Rule(std::string label) : label(std::move(label)) {}

  std::string label;
  std::vector<Pattern> from, to;
  std::vector<Condition> tests;
  std::vector<std::string> variables;
  uint32_t bound = 0;
  FoldOp computes = FoldOp::None;
  std::vector<Callback> filters, appliers;
  bool isOnce = false;
};

// Messages start with `source:line:column: `. `<=>` gives two rules, of which
// the second has `-rev` after its name.

Result<std::vector<Rule>> parseRules(std::string_view text,
                                     std::string_view source = "rules");
Result<std::vector<Rule>> readRules(const std::filesystem::path &path);
/// A rule of only a left side and perhaps conditions, for `Rule::then`.
Result<Rule> parseLeftSide(std::string name, std::string_view text);

struct Limits {
  uint32_t iterations = 30;
  /// Nodes that a rebuild would merge count until the end of their iteration.
  size_t nodes = 10'000'000;
  std::optional<double> seconds;
};

/// A rule with more than `matches` in an iteration is not applied in that or
/// the next, `iterations` in all. Each such ban doubles both for that rule.
struct Backoff {
  uint32_t matches = 1000, iterations = 5;
};

/// By the op's name, whatever its arity.
using OpCosts = std::map<std::string, double, std::less<>>;

inline double costOf(const OpCosts &costs, std::string_view op) {
  auto found = costs.find(op);
  return found == costs.end() ? 1 : found->second;
}

enum class StopReason { Saturated, IterationLimit, NodeLimit, TimeLimit, Goal };

/// Such as "iteration_limit".
std::string_view nameOf(StopReason reason);

struct SaturationReport {
  StopReason stop = StopReason::IterationLimit;
  /// With a last one that changed nothing, or that a limit cut short.
  uint32_t iterations = 0;
  size_t nodes = 0, classes = 0;
  /// For each rule, how many matches were applied.
  std::vector<uint64_t> matches;
};

struct SaturationOptions {
  Limits limits;
  /// Of the new nodes of a snapshot; others cost 1.
  OpCosts costs = {};
  /// Called after each iteration, with the state so far.
  std::function<void(const SaturationReport &)> progress = {};
  /// Saturation stops once each of these is a pair of equal classes.
  std::vector<ClassPair> goals = {};
  /// Without it, every rule is applied in every iteration.
  std::optional<Backoff> backoff = {};
  /// Where the host applies the matches, it also finds them while the e-graph
  /// has fewer nodes than this.
  size_t deviceNodes = size_t{1} << 14;
};

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_RULES_H
