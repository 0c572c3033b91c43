//===- RuleProgram.h - Rules as the words of a machine ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_RULEPROGRAM_H
#define VYRE_LIBRARIES_EGRAPH_HOST_RULEPROGRAM_H

#include "libraries/egraph/host/Query.h"
#include "libraries/egraph/host/RowCodec.h"

namespace vyre::rt::detail {

struct RuleProgram {
  /// Adds the rules' ops to `registry`, and their kinds to `codec`, which must
  /// be new.
  static RuleProgram compile(std::span<const egraph::Rule> rules,
                             egraph::OpRegistry &registry, RowCodec &codec);
  /// A program that adds each match as a list of its variables' classes. A list
  /// starts with a row of the kind `linkKind + 1 + rule`, and goes on through
  /// right children. The last is a class. Rows have no kind from `linkKind` on.
  static RuleProgram record(std::span<const egraph::Rule> rules,
                            std::span<const Query> queries, RowCodec &codec);
  static constexpr uint32_t linkKind = egraph::maxRows + (1u << 24);

  std::vector<uint32_t> words;
  uint32_t rules = 0;
  /// No left side has a kind from this one on.
  uint32_t matchedKinds = 0;
  /// The most that a rule needs.
  uint32_t atoms = 1, frames = 1, columns = 0;
  /// As `MatchIndex` and `closeRows` take them.
  std::vector<uint32_t> joins, folds;
  uint32_t joinShift = 0;
  bool hasConditions = false, needsFacts = false;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_RULEPROGRAM_H
