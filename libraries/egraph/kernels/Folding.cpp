//===- Folding.cpp - Constants on a device --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Folding.h"

#include "Vyre/Runtime/EGraph/Arithmetic.h"
#include "libraries/egraph/kernels/UseIndex.h"

using namespace vyre;
using namespace vyre::detail;

namespace {
struct DeviceMachine {
  using U32 = vyre::U32;
  using U64 = vyre::U64;
  using Bool = vyre::Bool;

  U32 u32(uint32_t value) const { return b.u32(value); }
  U64 u64(uint64_t value) const { return b.u64(value); }
  static U64 widen(U32 value) { return value.to<uint64_t>(); }
  static U32 narrow(U64 value) { return value.to<uint32_t>(); }
  template <typename T>
  T select(Bool condition, T ifTrue, T ifFalse) const {
    return b.select(condition, ifTrue, ifFalse);
  }
  auto choose(Bool condition, auto then, auto otherwise) const {
    return b.choose(condition, then, otherwise);
  }
  auto repeat(auto start, auto goesOn, auto step) const {
    auto round = [&](auto... state) {
      auto next = step(state...);
      return std::apply(
          [&](auto... each) { return Repeat(goesOn(each...), each...); }, next);
    };
    return b.choose(
        std::apply(goesOn, start), [&] { return b.doWhile(start, round); },
        [&] { return start; });
  }

  ProgramBuilder &b;
};
} // namespace

Key vyre::detail::foldKeys(U32 op, const Key &left, const Key &right) {
  using Numbers = rt::egraph::Arithmetic<DeviceMachine>;
  auto valueOf = [](const Key &key) {
    return Numbers::Value{(key.op & ~constantBit) >> 2,
                          key.right.to<uint64_t>() << 32 |
                              key.left.to<uint64_t>()};
  };
  auto [tag, bits] =
      Numbers({op.builder()}).fold(op, valueOf(left), valueOf(right));
  return {tag << 2 | (tag != 0).to<uint32_t>() * constantBit,
          bits.to<uint32_t>(), (bits >> 32).to<uint32_t>()};
}

Folding::Folding(const Scratch &scratch, const BinaryRows &rows, UnionFind sets,
                 Bitset live, Words folds, U32 rowCount, Words status)
    : b(scratch.b), scratch(scratch), rows(rows), sets(sets), live(live),
      folds(folds), status(status), rowCount(rowCount),
      hasConstant(scratch.emptySet("has_constant", rows.classBound)),
      constants(scratch.uninitialized("constants", rows.classBound)),
      isTried(scratch.emptySet("is_tried", rows.count)),
      ready(scratch.emptyQueue("foldable", rows.count)) {
  status.store(CloseFolded, 0);
  status.store(CloseIsConflict, 0);
}

U32 Folding::foldOf(U32 row) const {
  U32 kind = rows.get(row, RowOp) >> 2;
  return b.choose(
      kind < folds.size(), [&] { return folds[kind]; },
      [&] { return b.u32(0); });
}

U32 Folding::added() const {
  return min(status[CloseFolded], rows.count - rowCount);
}

static U32 lastChildOf(const BinaryRows &rows, U32 row) {
  return row.builder().select(rows.hasChild(row, RowRight),
                              rows.get(row, RowRight), rows.get(row, RowLeft));
}

void Folding::consider(U32 row) const {
  Bool isReady = b.andThen(foldOf(row) != 0, [&] {
    return hasConstant.contains(rows.get(row, RowLeft)) &
           hasConstant.contains(lastChildOf(rows, row));
  });
  b.when(b.andThen(isReady, [&] { return isTried.insert(row); }),
         [&] { ready.push(row); });
}

/// A leaf that exists already meets its equal when it is added.
void Folding::foldRow(U32 row) const {
  auto keyOf = [&](U32 root) { return rows.keyOf(constants[root]); };
  Key value = foldKeys(foldOf(row), keyOf(rows.get(row, RowLeft)),
                       keyOf(lastChildOf(rows, row)));
  U32 root = sets.find(rows.classOf(row));
  Bool isKnown = b.andThen(hasConstant.contains(root),
                           [&] { return value.equals(keyOf(root)); });
  b.when(isConstant(value.op) & !isKnown, [&] {
    U32 number = status.atomic(Combiner::Add, CloseFolded, 1);
    b.when(number < rows.count - rowCount,
           [&] { rows.write(rowCount + number, value, root); });
  });
}

Bool Folding::run(const Closure &closure) const {
  // Most constants are found in a few sweeps. An index keeps a long chain of
  // them linear.
  constexpr uint32_t sweeps = 4;
  auto enter = [&](U32 row) {
    U32 root = sets.find(rows.classOf(row));
    Bool isFirst = hasConstant.insert(root);
    b.when(isFirst, [&] { constants.store(root, row); });
    return isFirst;
  };
  b.forall(hasConstant.words.size(),
           [&](U32 word) { hasConstant.words.store(word, 0); });
  b.forall(Items(rows.used, live), [&](U32 row) {
    b.when(isConstant(rows.get(row, RowOp)), [&] {
      b.when(!enter(row), [&] { status.atomicStore(CloseIsConflict, 1); });
    });
  });

  UseIndex index(scratch, rows.classBound, 2 * rows.count);
  auto round = [&](U32, U32 number, U32 head, U32 tail) {
    b.when(number == sweeps, [&] {
      index.fill(2 * rowCount, [&](U32 use) { return rows.useAt(use, live); });
    });
    b.when(
        number < sweeps,
        [&] {
          b.forall(Items(rowCount, live), [&](U32 row) { consider(row); });
        },
        [&] {
          b.expand(
              Span{head, tail},
              [&](U32 i) { return index.usesOf(rows.classOf(rowCount + i)); },
              [&](U32 use) { consider(index.rowAt(use)); });
        });
    b.forall(ready.counter[0], [&](U32 i) { foldRow(ready[i]); });
    U32 end = added();
    ready.clear();
    b.forall(Span{tail, end}, [&](U32 i) {
      enter(rowCount + i);
      closure.add(rowCount + i);
    });
    U32 work = b.select(number < sweeps, rowCount, end - tail);
    return Repeat(end != tail, work, number + 1, tail, end);
  };
  U32 before = added();
  return b.andThen(status[CloseIsConflict] == 0, [&] {
    auto start = std::tuple(rowCount, b.u32(0), before, before);
    return std::get<3>(b.fixpoint(start, round, /*work=*/0)) != before;
  });
}
