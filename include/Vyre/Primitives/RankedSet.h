//===- RankedSet.h - A bitset that numbers its members ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PRIMITIVES_RANKEDSET_H
#define VYRE_PRIMITIVES_RANKEDSET_H

#include "Vyre/Builder/ProgramBuilder.h"

namespace vyre::detail {

/// Each word of bits stands beside the number of members before it.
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

} // namespace vyre::detail

#endif // VYRE_PRIMITIVES_RANKEDSET_H
