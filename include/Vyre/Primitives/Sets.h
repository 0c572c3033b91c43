//===- Sets.h - Scans, bitset algebra, compaction ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A bitset of `size` bits has `ceil(size / 32)` words. Bits past the last one
// are ignored on input and zero on output.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_SETS_H
#define VYRE_PRIMITIVES_SETS_H

#include "Vyre/Builder/ProgramBuilder.h"

namespace vyre {

/// Requires `length` elements, or `size` bits; `name` is for the message.
void requireLength(AnyBuffer buffer, U32 length, llvm::StringRef name);
void requireBits(Bitset bits, U32 size, llvm::StringRef name);

/// One of two buffers, whose accesses may differ, for reading.
Words selectRead(Bool condition, Words ifTrue, Words ifFalse);

/// The bits of `word` that lie below `size`, for a word of such a bitset.
U32 bitsBelow(U32 size, U32 word);

/// Writes to `sums` the sum of the `values` before each, and gives the total.
/// The two may be one buffer.
U32 exclusiveScan(ProgramBuilder &b, Words values, Words sums);

enum class SetOperation {
  Union,
  Intersection,
  Difference,
  SymmetricDifference
};

void clearBits(ProgramBuilder &b, Bitset bits, U32 size);
/// In these, `result` may be one of the operands.
void copyBits(ProgramBuilder &b, Bitset bits, Bitset result, U32 size);
void complementBits(ProgramBuilder &b, Bitset bits, Bitset result, U32 size);
void combineBits(ProgramBuilder &b, SetOperation operation, Bitset lhs,
                 Bitset rhs, Bitset result, U32 size);
U32 countBits(ProgramBuilder &b, Bitset bits, U32 size);

/// Makes `queue` the members of `bits` in ascending order. If they do not all
/// fit, it holds the lowest, and its counter says how many there are.
void bitsetToQueue(ProgramBuilder &b, Bitset bits, U32 size, Queue queue);
/// Makes `bits` the set of those values in `queue` that are below `size`.
void queueToBitset(ProgramBuilder &b, Queue queue, Bitset bits, U32 size);

} // namespace vyre

#endif // VYRE_PRIMITIVES_SETS_H
