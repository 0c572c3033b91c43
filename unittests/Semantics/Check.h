//===- Check.h - Terms on devices, against the reference --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_CHECK_H
#define VYRE_UNITTESTS_SEMANTICS_CHECK_H

#include "Semantics/Random.h"
#include "Semantics/Term.h"

namespace vyre::test {

struct Layout {
  /// Tuples of operands for each term. They begin with all tuples of edges, if
  /// those fit.
  unsigned rows;
  unsigned termsInProgram = 32;
  /// Otherwise an invocation takes a row, which compiles several times faster.
  bool isForall = false;
};

/// Fails the test unless each term has its reference's value on cpu and sim.
/// Operands on which it has none are left out.
void expectAgreement(std::span<const Term> terms, Layout layout,
                     Random &random);

/// Fails the test unless each term faults, on operands on which its reference
/// does. Terms that have no such operands are left out.
void expectFaults(std::span<const Term> terms, Random &random);

/// The compiler's errors for a program with this term, or empty.
std::string findErrors(const Term &term);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_CHECK_H
