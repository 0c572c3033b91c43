//===- Sets.cpp - Scans, bitset algebra, compaction -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Sets.h"

using namespace vyre;

void vyre::requireLength(AnyBuffer buffer, U32 length, llvm::StringRef name) {
  buffer.builder().require(
      length <= buffer.size(),
      ("expected {} elements for " + name + ", found {}; give a longer buffer")
          .str(),
      {length, buffer.size()});
}

void vyre::requireBits(Bitset bits, U32 size, llvm::StringRef name) {
  U32 words = Bitset::wordsFor(size);
  size.builder().require(words <= bits.words.size(),
                         ("expected {} words for the {} bits of " + name +
                          ", found {}; give a longer buffer")
                             .str(),
                         {words, size, bits.words.size()});
}

Words vyre::selectRead(Bool condition, Words ifTrue, Words ifFalse) {
  ProgramBuilder &b = condition.builder();
  auto readOnly = [&](Words words) -> mlir::Value {
    return b.make<SliceOp>(BufferType::get(b.getI32Type(), Access::Read), words,
                           b.u32(0), words.size());
  };
  mlir::Value first = readOnly(ifTrue);
  return {b, b.selectValue(condition, first, readOnly(ifFalse))};
}

U32 vyre::bitsBelow(U32 size, U32 word) {
  ProgramBuilder &b = size.builder();
  return b.select(word == size / 32, (1 << (size % 32)) - 1, b.u32(~0u));
}

U32 vyre::exclusiveScan(ProgramBuilder &b, Words values, Words sums) {
  return b.region("scan", [&] {
    requireLength(sums, values.size(), "the sums");
    return b.scan(
        values.size(), [&](U32 i) { return values[i]; },
        [&](U32 i, U32 before, U32) { sums.store(i, before); });
  });
}

/// Fills `result` with the words that `wordAt` computes from `operands`.
static void mapWords(ProgramBuilder &b, llvm::StringRef name,
                     llvm::ArrayRef<Bitset> operands, Bitset result, U32 size,
                     llvm::function_ref<U32(U32)> wordAt) {
  b.region(name, [&] {
    for (Bitset operand : operands)
      requireBits(operand, size, "an operand");
    requireBits(result, size, "the result");
    b.forall(Bitset::wordsFor(size), [&](U32 word) {
      result.words.store(word, wordAt(word) & bitsBelow(size, word));
    });
  });
}

void vyre::clearBits(ProgramBuilder &b, Bitset bits, U32 size) {
  mapWords(b, "bitset.clear", {}, bits, size, [&](U32) { return b.u32(0); });
}

void vyre::copyBits(ProgramBuilder &b, Bitset bits, Bitset result, U32 size) {
  mapWords(b, "bitset.copy", bits, result, size,
           [&](U32 word) { return bits.words[word]; });
}

void vyre::complementBits(ProgramBuilder &b, Bitset bits, Bitset result,
                          U32 size) {
  mapWords(b, "bitset.complement", bits, result, size,
           [&](U32 word) { return ~bits.words[word]; });
}

void vyre::combineBits(ProgramBuilder &b, SetOperation operation, Bitset lhs,
                       Bitset rhs, Bitset result, U32 size) {
  mapWords(b, "bitset.combine", {lhs, rhs}, result, size, [&](U32 word) {
    U32 left = lhs.words[word], right = rhs.words[word];
    switch (operation) {
    case SetOperation::Union:
      return left | right;
    case SetOperation::Intersection:
      return left & right;
    case SetOperation::Difference:
      return left & ~right;
    case SetOperation::SymmetricDifference:
      return left ^ right;
    }
    llvm_unreachable("every operation is handled");
  });
}

U32 vyre::countBits(ProgramBuilder &b, Bitset bits, U32 size) {
  return b.region("bitset.count", [&] {
    requireBits(bits, size, "the bitset");
    Words count = b.scratch("count", 1);
    b.forall(Bitset::wordsFor(size), [&](U32 word) {
      count.reduce(Combiner::Add, 0,
                   popCount(bits.words[word] & bitsBelow(size, word)));
    });
    return count[0];
  });
}

void vyre::bitsetToQueue(ProgramBuilder &b, Bitset bits, U32 size,
                         Queue queue) {
  b.region("bitset.to_queue", [&] {
    requireBits(bits, size, "the bitset");
    requireLength(queue.counter, b.u32(1), "the queue's length");
    auto membersOf = [&](U32 word) {
      return bits.words[word] & bitsBelow(size, word);
    };
    U32 total = b.scan(
        Bitset::wordsFor(size),
        [&](U32 word) { return popCount(membersOf(word)); },
        [&](U32 word, U32 first, U32 count) {
          Span slots{first, min(first + count, queue.capacity())};
          b.fold(slots, 1, membersOf(word), [&](U32 slot, U32 members) {
            queue.slots.store(slot, word * 32 + trailingZeros(members));
            return members & (members - 1);
          });
        });
    queue.counter.store(0, total);
  });
}

void vyre::queueToBitset(ProgramBuilder &b, Queue queue, Bitset bits,
                         U32 size) {
  b.region("queue.to_bitset", [&] {
    requireLength(queue.counter, b.u32(1), "the queue's length");
    clearBits(b, bits, size);
    b.forall(queue.size(), [&](U32 slot) {
      U32 value = queue[slot];
      b.when(value < size, [&] { bits.set(value); });
    });
  });
}
