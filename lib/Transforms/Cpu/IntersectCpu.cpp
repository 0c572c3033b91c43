//===- IntersectCpu.cpp - Intersections by marking ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Distribute/Composites.h"
#include "Transforms/Utils/Recompute.h"
#include "Transforms/Utils/Remarks.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

constexpr uint32_t listedPairs = 512;
/// The most marks of all threads together.
constexpr uint64_t maxMarks = 1 << 28;
/// The keys in a cache line, and how many pairs ahead a long row is fetched.
constexpr uint32_t lineKeys = 16, pairsAhead = 3;
/// The keys between two branches, and the most of a short row.
constexpr uint32_t groupKeys = 4, shortKeys = 3;
/// Marking pays for an item with so many partners, and for a partner whose row
/// is at most so many times as long.
constexpr uint32_t fewestPartners = 3, markedRatio = 32;

/// A byte for each key below the bound, and one that stays clear. None if
/// memory is short. All are clear between the runs of the op.
static Buffer<uint8_t> takeMarks(ProgramBuilder &b, IntersectOp op) {
  AtTopLevel top(b);
  U64 stride =
      (U32(b, recompute(b, op.getBound())).to<uint64_t>() + 64) & ~uint64_t(63);
  U64 all = stride * b.id<GridSizeOp>().to<uint64_t>();
  U32 length = b.select(all <= maxMarks, stride, b.u64(0)).to<uint32_t>();
  return b.scratch<uint8_t>("marks", length * b.id<GridSizeOp>())
      .unchecked()
      .slice(length * b.id<WorkgroupIdOp>(), length);
}

void vyre::detail::intersectOnCpu(IntersectOp op, Pool &pool) {
  TypeRange carried = op.getPartnerRegion()
                          .front()
                          .back()
                          .getOperands()
                          .drop_front(2)
                          .getTypes();
  StringRef obstacle;
  if (!op.getBound() || !isSafeBeforeLaunch(op.getBound()))
    obstacle = "no bound of the keys is known before the launch";
  else if (!op.getBodyRegion().getArgument(0).use_empty())
    obstacle = "the body needs the place in the item's own row";
  if (!obstacle.empty()) {
    remarkDeclined(op, "batch", "rows are not marked, since " + obstacle);
    return lowerIntersect(op);
  }
  remarkDone(op, "batch", "a thread marks an item's row for all its partners");

  ProgramBuilder b(op);
  Buffer<uint8_t> marks = takeMarks(b, op);
  U32 bound(b, op.getBound());
  Words ownKeys(b, op.getOwnKeys(), /*inBounds=*/true),
      otherKeys(b, op.getOtherKeys(), /*inBounds=*/true);
  SmallVector<Type> types(5, b.getI32Type());
  llvm::append_range(types, carried);
  Table pairs(b, types, pool, "pairs", listedPairs);
  Words count = pool.takeWords(b, "pair_count", 1),
        marked = pool.takeWords(b, "marked_row", 2);
  auto mark = [&](Span row) {
    auto fill = [&](uint8_t value) {
      b.loop({marked[0], marked[1]}, [&](U32 place) {
        marks.store(min(ownKeys[place], bound), value);
      });
    };
    fill(0);
    marked.store(0, row.begin);
    marked.store(1, row.end);
    fill(1);
  };
  auto probeAll = [&](const RowPair &pair, Span later) {
    auto probe = [&](U32 place) {
      b.when((marks[min(otherKeys[place], bound)] & 1) != 0, [&] {
        Values arguments{place, place};
        arguments.append(pair.carried);
        instantiate(b, op.getBodyRegion(), arguments);
      });
    };
    b.when(later.size() > 2 * lineKeys, [&] {
      b.loop({later.begin, later.begin + min(later.size(), 64 * lineKeys)},
             lineKeys, [&](U32 place) { otherKeys.prefetch(place); });
    });
    U32 rest = pair.other.end - pair.other.size() % groupKeys;
    b.loop({pair.other.begin, rest}, groupKeys, [&](U32 first) {
      // This also keeps the loop from becoming slow vector code.
      otherKeys.prefetch(first + 2 * lineKeys);
      for (uint32_t i = 0; i < groupKeys; ++i)
        probe(U32(b, b.make<arith::AddIOp>(first, b.u32(i),
                                           arith::IntegerOverflowFlags::nuw)));
    });
    b.loop({rest, pair.other.end}, probe);
  };
  // Short rows seldom meet, and comparing all their keys takes no branch.
  auto mayMeet = [&](const RowPair &pair) {
    auto keyAt = [&](Words keys, Span row, uint32_t i) {
      return keys[row.begin + min(row.size() - 1, i)];
    };
    Bool meets = b.boolean(false);
    for (uint32_t i = 0; i < shortKeys; ++i)
      for (uint32_t j = 0; j < shortKeys; ++j)
        meets = meets | (keyAt(ownKeys, pair.own, i) ==
                         keyAt(otherKeys, pair.other, j));
    return meets | (max(pair.own.size(), pair.other.size()) > shortKeys);
  };
  auto visit = [&](U32 slot) {
    Values values = pairs.load(slot);
    RowPair pair{{{b, values[0]}, {b, values[1]}},
                 {{b, values[2]}, {b, values[3]}},
                 Values(llvm::drop_begin(values, 5))};
    Span own = pair.own, other = pair.other;
    Bool pays = (U32(b, values[4]) >= fewestPartners) &
                (own.size() + other.size() > 2 * shortKeys) &
                (other.size() / markedRatio <= own.size()) &
                (marks.size() != 0);
    b.when(
        b.andThen(pays, [&] { return ownKeys[own.end - 1] < bound; }),
        [&] {
          b.when((marked[0] != own.begin) | (marked[1] != own.end),
                 [&] { mark(own); });
          U32 later = min(slot + pairsAhead, count[0] - 1);
          probeAll(pair, {pairs.column(2)[later], pairs.column(3)[later]});
        },
        [&] { b.when(mayMeet(pair), [&] { mergeRows(b, op, pair); }); });
  };
  // Partners' rows lie anywhere, so pairs are listed and fetched ahead of time.
  auto drain = [&] {
    loopWithLookahead(
        b, count[0],
        [&](U32 slot) {
          otherKeys.prefetch(pairs.column(2)[slot]);
          otherKeys.prefetch(pairs.column(3)[slot] - 1);
        },
        visit);
    count.store(0, 0);
  };

  for (auto [words, i] : {std::pair(count, 0u), {marked, 0u}, {marked, 1u}})
    words.store(i, 0);
  expandPartners(b, op, [&](const RowPair &pair, U32 partners) {
    Values values{pair.own.begin, pair.own.end, pair.other.begin,
                  pair.other.end, partners};
    values.append(pair.carried);
    pairs.store(count[0], values);
    Bool haveKeys =
        (pair.own.begin < pair.own.end) & (pair.other.begin < pair.other.end);
    count.store(0, count[0] + haveKeys.to<uint32_t>());
    b.when(count[0] == listedPairs, drain);
  });
  drain();
  mark({b.u32(0), b.u32(0)});
  op.erase();
}
