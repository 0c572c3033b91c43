//===- Term.h - Terms and patterns ------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_TERM_H
#define VYRE_RUNTIME_EGRAPH_TERM_H

#include "Vyre/Runtime/EGraph/Snapshot.h"

#include <filesystem>

namespace vyre::rt::egraph {

/// The most brackets that may be open at once.
constexpr size_t maxNesting = 1000;

/// A tree of ops, and in a rule also of variables.
class Term {
public:
  struct Node {
    /// Of the op or the variable.
    std::string name;
    /// `noId` for an op. A rule numbers its variables from 0.
    uint32_t variable = noId;
    /// Positions in `nodes()`.
    std::vector<uint32_t> children = {};

    bool isVariable() const { return variable != noId; }
  };

  /// Takes at least one node, in the order of `nodes()`.
  explicit Term(std::vector<Node> nodes) : all(std::move(nodes)) {}

  /// Each comes after its children, and the root is the last.
  std::span<const Node> nodes() const { return all; }

private:
  std::vector<Node> all;
};

/// Messages start with `source:line:column: `.
Result<Term> parseTerm(std::string_view text, std::string_view source = "term");
/// Each term starts a line.
Result<std::vector<Term>> readTerms(const std::filesystem::path &path);

/// As `parseTerm` reads it.
std::string formatTerm(const Term &term);

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_TERM_H
