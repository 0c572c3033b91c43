//===- Support.h - What the e-graph primitives share ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_PRIMITIVES_EGRAPH_SUPPORT_H
#define VYRE_LIB_PRIMITIVES_EGRAPH_SUPPORT_H

#include "Vyre/Builder/ProgramBuilder.h"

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

/// A bitset that numbers its members. Each word of bits stands beside the
/// number of members before it.
struct RankedSet {
  Words words;

  void set(U32 word, U32 bit) const {
    words.reduce(Combiner::Or, 2 * word, 1 << bit);
  }
  /// Call this after the last `set`. Gives the number of members.
  U32 count() const {
    return words.builder().scan(
        words.size() / 2, [&](U32 word) { return popCount(words[2 * word]); },
        [&](U32 word, U32 before, U32) { words.store(2 * word + 1, before); });
  }
  /// In place of `set` and `count`.
  U32 assign(Bitset bits) const {
    words.builder().forall(words.size() / 2, [&](U32 word) {
      words.store(2 * word, bits.words[word]);
    });
    return count();
  }
  Bool contains(U32 word, U32 bit) const {
    return (words[2 * word] >> bit & 1) != 0;
  }
  U32 rankOf(U32 word, U32 bit) const {
    return words[2 * word + 1] + popCount(words[2 * word] & ((1 << bit) - 1));
  }
};

/// Makes `bits` all the numbers below `size`.
void fillBits(ProgramBuilder &b, Bitset bits, U32 size);
void clearBit(Bitset bits, U32 bit);

/// Integers that are ordered as the numbers are, for atomic minima.
U64 toOrdered(F64 number);
F64 fromOrdered(U64 key);

} // namespace vyre::detail

#endif // VYRE_LIB_PRIMITIVES_EGRAPH_SUPPORT_H
