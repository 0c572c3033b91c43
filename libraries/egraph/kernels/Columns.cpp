//===- Columns.cpp - Rows, their signatures and their pairs ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/EGraph.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

EGraph EGraph::checked() const {
  ProgramBuilder &b = children.builder();
  b.require(rows() <= 1u << 30, "expected at most 2^30 rows, found {}",
            {rows()});
  EGraph graph = *this;
  for (auto [column, name] : {std::pair(&graph.classes, "the classes"),
                              {&graph.ops, "the ops"},
                              {&graph.childOffsets, "the child offsets"},
                              {&graph.childCounts, "the child counts"}}) {
    if (column->exists())
      requireLength(*column, rows(), name);
    *column = column->unchecked(validated);
  }
  auto requireAllOrNone = [&](AnyBuffer column, U32 length, const char *name) {
    if (column.exists())
      requireLength(column, b.select(column.size() == 0, b.u32(0), length),
                    name);
  };
  requireAllOrNone(costs, rows(), "the nodes' costs");
  requireAllOrNone(subsumed.words, Bitset::wordsFor(rows()),
                   "the subsumed nodes");
  graph.children = children.unchecked(validated);
  graph.costs = costs.unchecked(validated);
  graph.subsumed = {subsumed.words.unchecked(validated)};
  return graph;
}

Span EGraph::childrenOf(U32 row) const {
  U32 begin = childOffsets[row], end = begin + childCounts[row];
  if (validated)
    return {begin, end};
  // One fault is enough, however long a bad range is.
  ProgramBuilder &b = row.builder();
  Bool isBad = (end < begin) | (end > children.size());
  b.when(isBad, [&] { b.trap("a row's range of children is out of bounds"); });
  return {begin, b.select(isBad, begin, end)};
}

U32 EGraph::signatureOf(U32 row) const {
  ProgramBuilder &b = row.builder();
  U32 head = combineHash(combineHash(b.u32(1), ops[row]), childCounts[row]);
  U32 hash = mixHash(b.fold(childrenOf(row), 1, head, [&](U32 i, U32 before) {
    return combineHash(before, children[i]);
  }));
  return mlir::Value(hashMask) ? hash & hashMask : hash;
}

Bool EGraph::areCongruent(U32 row, U32 other) const {
  ProgramBuilder &b = row.builder();
  // The loop leaves after a fault, so a bad range needs no check of its own.
  Span own{childOffsets[row], childOffsets[row] + childCounts[row]};
  U32 shift = childOffsets[other] - own.begin;
  return b.andThen((ops[row] == ops[other]) &
                       (own.end - own.begin == childCounts[other]),
                   [&] {
                     return b.doWhile(own.begin, [&](U32 i) {
                       Bool isEqual = b.andThen(i != own.end, [&] {
                         return children[i] == children[i + shift];
                       });
                       return Repeat(isEqual, i + isEqual.to<uint32_t>());
                     }) == own.end;
                   });
}

void vyre::computeSignatures(ProgramBuilder &b, const EGraph &input,
                             Words signatures) {
  b.region("egraph.signatures", [&] {
    EGraph graph = input.checked();
    requireLength(signatures, graph.rows(), "the signatures");
    b.forall(graph.rows(),
             [&](U32 row) { signatures.store(row, graph.signatureOf(row)); });
  });
}

/// The pair of that number among `count` things.
static std::pair<U32, U32> pairAt(ProgramBuilder &b, U64 number, U32 count) {
  auto pairsBefore = [&](U32 first) {
    U64 i = first.to<uint64_t>();
    return i * (count.to<uint64_t>() * 2 - i - 1) / 2;
  };
  // Finds the last first thing whose pairs start in time, bit by bit.
  U32 first = b.fold(
      {leadingZeros(count), b.u32(32)}, 1, b.u32(0), [&](U32 place, U32 known) {
        U32 guess = known | (0x80000000u >> place);
        Bool fits = (guess < count - 1) & (pairsBefore(guess) <= number);
        return b.select(fits, guess, known);
      });
  return {first, first + 1 + (number - pairsBefore(first)).to<uint32_t>()};
}

Bool vyre::findEquivalences(ProgramBuilder &b, const EGraph &input,
                            const Waves &waves,
                            const HashTable<uint64_t> &found) {
  return b.region("egraph.find_equivalences", [&] {
    EGraph graph = input.checked();
    found.requireSize();
    Words overflowed = b.scratch("overflowed", 1);
    auto record = [&](U32 one, U32 other) {
      U64 pair =
          min(one, other).to<uint64_t>() << 32 | max(one, other).to<uint64_t>();
      Bool isFull =
          found.insert(mixHash(pair), pair, [&](U64 e) { return e == pair; })
              .isFull;
      b.when(isFull, [&] { overflowed.atomicStore(0, 1); });
    };
    // A fixpoint has the whole grid share a giant wave.
    b.fixpointValues({}, [&](mlir::ValueRange) {
      b.expand(
          waves.pairCounts.size(),
          [&](U32 wave) {
            return Span{b.u32(0), waves.pairCounts[wave]}.carrying(wave);
          },
          [&](U32 pair, U32 wave) {
            b.when(overflowed.atomicLoad(0) == 0, [&] {
              auto [i, j] =
                  pairAt(b, waves.firstPairs[wave] + pair.to<uint64_t>(),
                         waves.rowCounts[wave]);
              U32 row = waves.bucketRows[waves.firstRows[wave] + i];
              U32 other = waves.bucketRows[waves.firstRows[wave] + j];
              U32 one = graph.classes[row], two = graph.classes[other];
              b.when(b.andThen(one != two,
                               [&] { return graph.areCongruent(row, other); }),
                     [&] { record(one, two); });
            });
          });
      return ProgramBuilder::Values{b.boolean(false)};
    });
    return overflowed[0] == 0;
  });
}
