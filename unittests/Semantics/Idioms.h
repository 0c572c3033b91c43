//===- Idioms.h - Terms that compilers recognise ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_IDIOMS_H
#define VYRE_UNITTESTS_SEMANTICS_IDIOMS_H

#include "Semantics/TermMaker.h"

namespace vyre::test {

/// Adds each idiom once, with constants, flags and predicates by chance.
void addIdioms(TermMaker &maker, Random &random, Sort sort,
               std::vector<Term> &terms);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_IDIOMS_H
