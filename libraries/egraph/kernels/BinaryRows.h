//===- BinaryRows.h - Rows of one shape, and their table --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Closure and saturation work on rows of an op, two children and a class. Such
// a row takes one cache miss and no loop, however wide its node is.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_BINARYROWS_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_BINARYROWS_H

#include "Vyre/Primitives/HashTable.h"
#include "Vyre/Runtime/EGraph/Abi.h"
#include "libraries/egraph/kernels/Support.h"

namespace vyre::detail {
using namespace rt::abi::saturation;

/// What a row is, apart from its class.
struct Key {
  U32 op, left, right;

  U32 hash() const {
    return mixHash((left.to<uint64_t>() << 32 | right.to<uint64_t>()) +
                   op.to<uint64_t>() * 0xC2B2AE3D27D4EB4Fu);
  }
  Bool equals(const Key &other) const {
    return ((op ^ other.op) | (left ^ other.left) | (right ^ other.right)) == 0;
  }
  auto fields() const { return std::tuple(op, left, right); }
};

/// A hash table of rows, at most half as many as it has slots. The bits of an
/// entry that a row does not need repeat its hash, which spares most
/// comparisons.
struct RowTable {
  HashTable<uint32_t> table;

  /// What a row leaves behind. It matches nothing, and keeps the slot taken.
  static constexpr uint32_t tombstone = ~0u;

  static U32 slotsFor(U32 rows) {
    // The runtime computes this, and cannot count leading zeros.
    U32 mask = max(rows, 2) * 2 - 1;
    for (uint32_t shift : {1, 2, 4, 8, 16})
      mask = mask | mask >> shift;
    return mask + 1;
  }

  U32 rowMask() const { return table.slots.size() - 1; }
  U32 entryOf(U32 row, U32 hash) const {
    return (hash & ~rowMask()) | (row + 1);
  }
  U32 rowOf(U32 entry) const { return (entry & rowMask()) - 1; }
  Bool mayMatch(U32 entry, U32 hash) const {
    return ((entry ^ hash) <= rowMask()) & (entry != tombstone);
  }
};

/// As saturation keeps them, unless a subclass says otherwise.
class BinaryRows {
public:
  BinaryRows(Words words, U32 count, U32 classBound, bool validated)
      : count(count), classBound(classBound), used(count),
        words(words.slice(0, count * RowWords).unchecked(validated)) {}
  virtual ~BinaryRows() = default;

  U32 get(U32 row, RowWord word) const { return words[row * RowWords + word]; }
  void set(U32 row, RowWord word, Index value) const {
    words.store(row * RowWords + word, value);
  }
  Key keyOf(U32 row) const {
    return {get(row, RowOp), get(row, RowLeft), get(row, RowRight)};
  }
  U32 classOf(U32 row) const { return get(row, RowClass) & ~freshBit; }
  void write(U32 row, const Key &key, U32 classWord) const {
    set(row, RowOp, key.op);
    set(row, RowLeft, key.left);
    set(row, RowRight, key.right);
    set(row, RowClass, classWord);
  }
  Bool isNode(U32 row) const { return get(row, RowOp) != holeOp; }

  virtual Bool hasChild(U32 row, RowWord side) const {
    return (get(row, RowOp) & 3) > side - RowLeft;
  }
  /// Whether the word may be treated as a child.
  virtual Bool holdsClass(U32 row, RowWord side) const {
    return hasChild(row, side);
  }
  virtual U32 hashOf(U32 row) const { return keyOf(row).hash(); }
  virtual Bool areCongruent(U32 row, U32 other) const {
    return keyOf(row).equals(keyOf(other));
  }

  /// Whether a child is in `classes`. It takes no branch.
  Bool usesAny(U32 row, Bitset classes) const {
    auto uses = [&](RowWord side) {
      Bool isChild = holdsClass(row, side);
      return isChild &
             classes.contains(get(row, side) * isChild.to<uint32_t>());
    };
    Bool left = uses(RowLeft);
    return left | uses(RowRight);
  }
  /// For a `UseIndex` of the rows in `among`, with two uses for each row.
  std::tuple<U32, U32> useAt(U32 use, Bitset among) const {
    ProgramBuilder &b = use.builder();
    U32 row = use / 2;
    auto childOf = [&](RowWord side) {
      return b.select(among.contains(row) & hasChild(row, side), get(row, side),
                      b.u32(~0u));
    };
    return {b.select(use % 2 == 0, childOf(RowLeft), childOf(RowRight)), row};
  }
  void mapChildren(U32 row, llvm::function_ref<U32(U32)> map) const {
    ProgramBuilder &b = row.builder();
    for (RowWord word : {RowLeft, RowRight})
      b.when(holdsClass(row, word),
             [&] { set(row, word, map(get(row, word))); });
  }

  /// Whether `entry` of `table` is a row with this key, whose hash is `hash`.
  Bool holds(const RowTable &table, U32 entry, const Key &key, U32 hash) const {
    return entry.builder().andThen(table.mayMatch(entry, hash), [&] {
      return key.equals(keyOf(table.rowOf(entry)));
    });
  }

  /// These two are known before the launch.
  const U32 count, classBound;
  /// No row from this one on is live.
  U32 used;

private:
  Words words;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_BINARYROWS_H
