//===- Combiners.h - What Vyre's updates and shuffles mean ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_COMBINERS_H
#define VYRE_UNITTESTS_SEMANTICS_COMBINERS_H

#include "Semantics/Reference.h"
#include "Vyre/Dialect/Vyre.h"

namespace vyre::test {

inline uint64_t combine(Combiner kind, Sort sort, uint64_t old,
                        uint64_t value) {
  if (kind == Combiner::Exchange)
    return value;
  // In the order of `Combiner`, with the sum of floats in the place of
  // `exchange`.
  static const Reference *const ops[] = {
      findReference("arith.addi"),    findReference("arith.andi"),
      findReference("arith.ori"),     findReference("arith.xori"),
      findReference("arith.minui"),   findReference("arith.maxui"),
      findReference("arith.minsi"),   findReference("arith.maxsi"),
      findReference("arith.addf"),    findReference("arith.minimumf"),
      findReference("arith.maximumf")};
  const Reference &op =
      *ops[sort.isFloat() && kind == Combiner::Add ? 8
                                                   : static_cast<size_t>(kind)];
  return op({old, value, 0, sort, sort}).bits;
}

/// The lane whose value `lane` gets, in a subgroup of `lanes`.
inline uint32_t findSource(Shuffle kind, uint32_t lane, uint32_t amount,
                           uint32_t lanes) {
  uint32_t n = amount % 32;
  // In the order of `Shuffle`.
  uint32_t sources[] = {std::min(n, lanes - 1), lane - n, lane + n, lane ^ n};
  uint32_t source = sources[static_cast<size_t>(kind)];
  return source < lanes ? source : lane;
}

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_COMBINERS_H
