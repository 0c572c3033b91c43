//===- EgglogText.h - Rules and terms for egglog ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_EGRAPH_EGGLOGTEXT_H
#define VYRE_BENCH_EGRAPH_EGGLOGTEXT_H

#include "Vyre/Runtime/EGraph/Rules.h"

namespace vyre::bench {

/// An op of one arity is a constructor. If the rules fold, a leaf is a `Num` of
/// 64 bits or a `Sym`.
class EgglogText {
public:
  static rt::Result<EgglogText> of(std::span<const rt::egraph::Rule> rules);

  std::string term(const rt::egraph::Term &term);
  /// As many iterations as Vyre's, each with all the folding that follows.
  std::string run(uint32_t iterations) const;

  // Call these after the last `term`.

  /// The sort and the rules.
  std::string setup() const;
  /// Prints the nodes of each constructor, and last the classes.
  std::string counts() const;

private:
  std::string constructor(const std::string &name, size_t arity);
  rt::Result<std::string> facts(const rt::egraph::Condition &condition);
  rt::Status addFold(const rt::egraph::Rule &rule);

  bool folds = false;
  std::string rules;
  /// Each constructor's name and sorts.
  std::map<std::pair<std::string, size_t>,
           std::pair<std::string, std::vector<std::string>>>
      ops;
};

} // namespace vyre::bench

#endif // VYRE_BENCH_EGRAPH_EGGLOGTEXT_H
