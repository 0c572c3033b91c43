//===- RuleProgram.h - Rules as data for the device -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_RULEPROGRAM_H
#define VYRE_LIBRARIES_EGRAPH_HOST_RULEPROGRAM_H

#include "Vyre/Runtime/EGraph/Rules.h"

namespace vyre::rt::detail {

/// Numbers the pairs of an op and an arity in the order of their first use.
class Kinds {
public:
  struct Kind {
    uint32_t op, arity;
  };

  /// The word of a row with that op of the snapshot's registry.
  uint32_t opWordOf(uint32_t op, uint32_t arity);
  /// For the word of a row that is no tuple.
  Kind kindOf(uint32_t opWord) const { return all[opWord >> 2]; }
  uint32_t size() const { return all.size(); }

private:
  /// The first stands for tuples.
  std::vector<Kind> all{{egraph::noId, 2}};
  std::unordered_map<uint64_t, uint32_t> numbers;
};

struct RuleProgram {
  /// Adds the rules' ops to `registry` and to `kinds`, which must be new.
  static RuleProgram compile(std::span<const egraph::Rule> rules,
                             egraph::OpRegistry &registry, Kinds &kinds);

  std::vector<uint32_t> words;
  /// No left side has a kind from this one on.
  uint32_t matchedKinds = 0;
  /// The most that a rule needs.
  uint32_t frames = 1, columns = 0;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_RULEPROGRAM_H
