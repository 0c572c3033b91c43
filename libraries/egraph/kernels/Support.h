//===- Support.h - What the e-graph primitives share ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_SUPPORT_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_SUPPORT_H

#include "Vyre/Primitives/RankedSet.h"

namespace vyre::detail {

/// Makes scratch buffers that are indexed by what an e-graph holds, and so need
/// no checks if that is validated.
struct Scratch {
  ProgramBuilder &b;
  bool validated;

  template <typename T = uint32_t>
  Buffer<T> zeroed(llvm::StringRef name, U32 length) const {
    return b.scratch<T>(name, length).unchecked(validated);
  }
  template <typename T = uint32_t>
  Buffer<T> uninitialized(llvm::StringRef name, U32 length) const {
    return b.uninitializedScratch<T>(name, length).unchecked(validated);
  }
  Bitset emptySet(llvm::StringRef name, U32 bits) const {
    return {zeroed(name, Bitset::wordsFor(bits))};
  }
  Queue emptyQueue(llvm::StringRef name, U32 capacity) const;
};

/// Makes `bits` all the numbers below `size`.
void fillBits(ProgramBuilder &b, Bitset bits, U32 size);
void clearBit(Bitset bits, U32 bit);

/// Integers that are ordered as the numbers are, for atomic minima.
U64 toOrdered(F64 number);
F64 fromOrdered(U64 key);
/// The same in 32 bits, in which close numbers are equal.
U32 toPriority(F64 number);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_SUPPORT_H
