//===- TermMaker.h - Terms from a seed --------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_TERMMAKER_H
#define VYRE_UNITTESTS_SEMANTICS_TERMMAKER_H

#include "Semantics/Random.h"
#include "Semantics/Term.h"

#include <map>

namespace vyre::test {

class TermMaker {
public:
  /// The sorts must include i1 and i32.
  TermMaker(Random &random, std::vector<Sort> sorts);

  const std::vector<Sort> &getSorts() const { return sorts; }
  /// Of all ops but constants and loops.
  const std::vector<Instance> &getInstances() const { return instances; }

  /// Of any op that makes constants.
  Term makeConstant(Sort sort, uint64_t bits);
  /// With flags by chance.
  Term makeOp(const Instance &instance, std::vector<Term> inputs);
  /// A constant, one of `earlier`, or a new variable, which joins `earlier`.
  Term makeLeaf(Sort sort, std::vector<Term> &earlier, unsigned constantChance);
  /// About `size` ops, which share operands.
  Term makeTree(Sort sort, unsigned size);
  /// The same, but whatever its variables hold, it neither faults nor observes
  /// the bits of a NaN.
  Term makeTotalTree(Sort sort, unsigned size);

private:
  Term grow(Sort sort, unsigned size, bool isTotal, std::vector<Term> &earlier);
  void guard(const Instance &instance, std::vector<Term> &inputs);

  Random &random;
  std::vector<Sort> sorts;
  std::vector<Instance> instances;
  /// By result, and then by op, so that casts do not crowd out the others.
  std::map<Sort, std::vector<std::vector<Instance>>> producers;
};

/// The widths that devices have, those next to them, and `index` and floats.
std::vector<Sort> getUsualSorts();

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_TERMMAKER_H
