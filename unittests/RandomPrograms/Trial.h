//===- Trial.h - Compiles and runs the programs of some seeds ---*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_RANDOMPROGRAMS_TRIAL_H
#define VYRE_UNITTESTS_RANDOMPROGRAMS_TRIAL_H

#include "llvm/ADT/StringMap.h"

namespace vyre::test {

/// How often each optimisation did something.
using Tally = llvm::StringMap<uint64_t>;

/// Neighbouring seeds share a module and its options, since linking and loading
/// one takes as long as compiling a program.
constexpr uint64_t seedsInBatch = 8;

/// Fails the test for each program that is refused, or on which a device
/// disagrees with the interpreter. A seed means the same in any range.
void expectSameMeaning(uint64_t first, uint64_t count, Tally &fired);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_RANDOMPROGRAMS_TRIAL_H
