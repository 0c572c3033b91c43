//===- Applying.cpp - Adds right sides ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Worker.h"

using namespace vyre;
using namespace vyre::detail;

/// Gives the class of the key, which is `id` unless another was faster.
U32 Worker::add(U32 row, const Key &key, U32 hash, U32 id) {
  rows.write(row, key, id);
  b.make<FenceOp>(Ordering::Release, Scope::Device);
  auto found = table.table.insert(hash, table.entryOf(row, hash), [&](U32 e) {
    return b.andThen(table.mayMatch(e, hash), [&] {
      b.make<FenceOp>(Ordering::Acquire, Scope::Device);
      return key.equals(rows.keyOf(table.rowOf(e)));
    });
  });
  b.when(!found.isFirst, [&] { rows.set(row, RowOp, holeOp); });
  status.reduce(Combiner::Add, MatchHiddenRows,
                ((!found.isFirst) | (key.op == tupleOp)).to<uint32_t>());
  return rows.classOf(table.rowOf(found.entry));
}

Bool Worker::build(U32 number, U32 count) {
  U32 place = ruleWord(RuleBuilds) + number * BuildWords;
  U32 op = program[place + BuildOp], target = program[place + BuildClass];
  U32 column = FirstColumn + ruleWord(RuleBindingCount) + number;
  // Where there is no child, its column is the first, and is masked.
  auto operand = [&](BuildWord word, uint32_t position) {
    U32 given = program[place + word];
    U32 mask = 0 - ((op & 3) > position).to<uint32_t>();
    return [=, this](U32 i) {
      return (memory[cell(given & mask, i)] & mask) | (given & ~mask);
    };
  };
  auto leftOf = operand(BuildLeft, 0), rightOf = operand(BuildRight, 1);
  auto keyOf = [&](U32 i) { return Key{op, leftOf(i), rightOf(i)}; };
  auto hashOf = [&](U32 i) { return memory[cell(HashColumn, i)]; };
  auto resultOf = [&](U32 i) { return memory[cell(column, i)]; };
  auto setResult = [&](U32 i, U32 value) {
    memory.store(cell(column, i), value);
  };
  U32 empty = b.u32(table.table.empty);

  // Each cache miss stands in a loop without branches, which runs far ahead.
  b.loop(inBatch(count), [&](U32 i) {
    U32 hash = keyOf(i).hash();
    memory.store(cell(HashColumn, i), hash);
    setResult(i, table.table.firstEntry(hash));
  });
  U32 newest = b.fold(inBatch(count), 1, b.u32(0), [&](U32 i, U32 before) {
    auto mayMatch = [&](U32 e) { return table.mayMatch(e, hashOf(i)); };
    b.when((resultOf(i) != empty) & !mayMatch(resultOf(i)), [&] {
      auto likely = table.table.lookUp(hashOf(i), mayMatch);
      setResult(i, b.select(likely.found, likely.entry, empty));
    });
    return max(before, resultOf(i) & table.rowMask());
  });
  b.when(newest > graph.oldRows,
         [&] { b.make<FenceOp>(Ordering::Acquire, Scope::Device); });
  // A row with the key's hash mostly has the key. If not, adding finds it.
  U32 missing = b.fold(inBatch(count), 1, b.u32(0), [&](U32 i, U32 before) {
    Bool isLikely = resultOf(i) != empty;
    U32 row = b.select(isLikely, table.rowOf(resultOf(i)), b.u32(0));
    setResult(i, rows.classOf(row));
    memory.store(cell(MissColumn, before), i);
    return before +
           (!(isLikely & keyOf(i).equals(rows.keyOf(row)))).to<uint32_t>();
  });

  auto addMissing = [&] {
    U32 first = status.atomic(Combiner::Add, MatchRows, missing);
    U32 fitting = min(missing, saturatingSub(rows.count, first));
    b.loop(inBatch(fitting), [&](U32 k) {
      U32 i = memory[cell(MissColumn, k)], row = first + k;
      U32 id = graph.ranks.size() + row - graph.oldRows;
      sets.parents.atomicStore(id, id);
      // A new root joins the matched class at once, which spares a union.
      setResult(i, add(row, keyOf(i), hashOf(i),
                       b.select(target != 0, memory[cell(target, i)], id)));
    });
    return fitting == missing;
  };
  return b.choose(missing != 0, addMissing, [&] { return b.boolean(true); });
}

Bool Worker::apply(U32 count) {
  Bool isBuilt =
      b.fold(upTo(ruleWord(RuleBuildCount)), 1, b.boolean(true),
             [&](U32 number, Bool soFar) {
               return b.andThen(soFar, [&] { return build(number, count); });
             });
  U32 unions = b.select(isBuilt, ruleWord(RuleUnionCount), b.u32(0));
  b.loop(upTo(unions), [&](U32 k) {
    U32 place = ruleWord(RuleUnions) + 2 * k;
    U32 from = program[place], to = program[place + 1];
    b.loop(inBatch(count), [&](U32 i) {
      U32 one = memory[cell(from, i)], other = memory[cell(to, i)];
      b.when(one != other, [&] { sets.unite(one, other); });
    });
  });
  return isBuilt;
}
