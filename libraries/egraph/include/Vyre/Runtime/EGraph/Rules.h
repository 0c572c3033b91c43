//===- Rules.h - Terms, rewrite rules and limits ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   commute: (+ ?a ?b) => (+ ?b ?a)
//   associate: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)
//
// docs/reference/egraphs.md has the syntax in full.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_RULES_H
#define VYRE_RUNTIME_EGRAPH_RULES_H

#include "Vyre/Runtime/EGraph/Snapshot.h"

#include <filesystem>

namespace vyre::rt::detail {
class RuleParser;
} // namespace vyre::rt::detail

namespace vyre::rt::egraph {

/// The most brackets that may be open at once.
constexpr size_t maxNesting = 1000;
/// The most ops and variables on one side of a rule.
constexpr size_t maxPatternSize = 4096;

/// A tree of ops, and in a rule also of variables.
class Term {
public:
  struct Node {
    /// Of the op or the variable.
    std::string name;
    /// `noId` for an op. A rule numbers its variables from 0.
    uint32_t variable = noId;
    /// Positions in `nodes()`.
    std::vector<uint32_t> children;

    bool isVariable() const { return variable != noId; }
  };

  /// Each comes after its children, and the root is the last.
  std::span<const Node> nodes() const { return all; }

private:
  friend class detail::RuleParser;
  Term() = default;
  std::vector<Node> all;
};

/// The left side is no bare variable, and binds all that the right one uses.
class Rule {
public:
  const std::string &name() const { return label; }
  const Term &left() const { return from; }
  const Term &right() const { return to; }
  uint32_t variableCount() const { return variables; }

private:
  friend class detail::RuleParser;
  Rule(std::string label, Term from, Term to, uint32_t variables)
      : label(std::move(label)), from(std::move(from)), to(std::move(to)),
        variables(variables) {}
  std::string label;
  Term from, to;
  uint32_t variables;
};

// Messages start with `source:line:column: `. `<=>` gives two rules, of which
// the second has `-rev` after its name.

Result<Term> parseTerm(std::string_view text, std::string_view source = "term");
Result<std::vector<Rule>> parseRules(std::string_view text,
                                     std::string_view source = "rules");
Result<std::vector<Rule>> readRules(const std::filesystem::path &path);

struct Limits {
  uint32_t iterations = 30;
  /// Nodes that a rebuild would merge count until the end of their iteration.
  size_t nodes = 10'000'000;
  std::optional<double> seconds;
};

enum class StopReason { Saturated, IterationLimit, NodeLimit, TimeLimit };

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

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_RULES_H
