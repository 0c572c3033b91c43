//===- ScheduleGpu.cpp - Items go to lanes --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The runtime launches a distributed program on one axis, in whole subgroups.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Gpu/ScheduleGpu.h"
#include "Transforms/Distribute/Composites.h"
#include "Transforms/Gpu/GridBarrier.h"
#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Hazards.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Epochs.h"

namespace vyre {
#define GEN_PASS_DEF_SCHEDULEGPUPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Rows of this length are set aside for the whole workgroup, if they fit.
constexpr uint32_t longRow = 256;

LongRows::LongRows(ProgramBuilder &b, TypeRange types, Pool &shared)
    : b(b), rows(b, types, shared, "long_rows", maxLongRows),
      count(shared.takeWords(b, "long_count", 1)) {
  clearTogether(count);
}

Bool LongRows::setAside(const Row &row, uint32_t length) const {
  return b.andThen(row.range.size() >= length, [&] {
    U32 slot = count.atomic(Combiner::Add, 0, 1,
                            {Ordering::Relaxed, Scope::Workgroup});
    b.when(slot < maxLongRows, [&] { rows.store(slot, row.flatten()); });
    return slot < maxLongRows;
  });
}

Span LongRows::finish() const {
  b.barrier(Group::Workgroup);
  return {b.u32(0), min(count[0], maxLongRows)};
}

namespace {

class GpuScheduler : public Scheduler {
public:
  GpuScheduler(ParallelOpInterface op, ScheduleGpuPassOptions options,
               Pool &shared, Pool &own)
      : Scheduler(op, options.ownBits), balance(options.balance),
        lanes(getTarget(op).getLanes()), shared(shared), own(own) {
    bool isGrid = group == Group::Grid;
    rank = isGrid ? b.id<GlobalIdOp>() : b.id<LocalIdOp>();
    size = isGrid ? b.id<GlobalSizeOp>() : b.id<WorkgroupSizeOp>();
    lane = b.id<LaneIdOp>();
    subgroup = (rank / lanes).named("subgroup");
    // Spelling out that this is not zero saves the checks of dividing by it.
    subgroups = max(size / lanes, 1).named("subgroups");
  }

private:
  using LaneBody = function_ref<void(U32 item, Bool exists)>;

  //===--------------------------------------------------------------------===//
  // Ways to visit the items
  //===--------------------------------------------------------------------===//

  /// Lanes may leave at different times.
  void forEachItem(function_ref<void(U32)> body) {
    if (!items.mask.words.exists() && findOwnBits().empty())
      return b.loop(startingAt(items.range, rank), size, body);
    forEachWord(
        [&](U32 item, Bool exists) { b.when(exists, [&] { body(item); }); });
  }

  /// The lanes of a subgroup stay together, with or without an item.
  void forEachLane(LaneBody body) {
    if (items.mask.words.exists() || !findOwnBits().empty())
      return forEachWord(body);
    // When there are few items, each subgroup takes fewer, and has lanes to
    // spare for their rows.
    U32 width = min(ceilDiv(items.range.size(), subgroups), lanes);
    b.loop(startingAt(items.range, subgroup * width), max(subgroups * width, 1),
           [&](U32 first) {
             body(first + lane, lane < min(width, items.range.end - first));
           });
  }

  /// Where an item notes that it set its own bit, and where a lane collects
  /// those of its word.
  struct OwnBit {
    Words flag, gathered, words;
  };

  SmallVector<OwnBit> takeOverOwnBits() {
    return llvm::map_to_vector(findOwnBits(), [&](BitsetSetOp set) {
      remarkDone(set, "own-bits", "a ballot gathers the items' own bits");
      OwnBit bit{own.takeWords(b, "own_bit", 1),
                 own.takeWords(b, "own_bits", 1),
                 Words(b, set.getBuffer(), set.getInBounds())};
      OpBuilder::InsertionGuard guard(b);
      b.setInsertionPoint(set);
      bit.flag.store(0, 1);
      set.erase();
      return bit;
    });
  }

  /// Each lane loads a word, and the subgroup takes the items of one word at a
  /// time, a lane each. That lane alone writes the word's own bits.
  void forEachWord(LaneBody body) {
    SmallVector<OwnBit> ownBits = takeOverOwnBits();
    Span part = partOf(getWords(), subgroup, subgroups);
    b.loop(part, lanes, [&](U32 first) {
      U32 word = (first + lane).named("word");
      U32 bits = b.choose(
          word < part.end, [&] { return getItemsIn(word); },
          [&] { return b.u32(0); });
      for (const OwnBit &bit : ownBits)
        bit.gathered.store(0, 0);
      forEachOwner(bits != 0, {}, [&](U32 owner, ValueRange) {
        for (const OwnBit &bit : ownBits)
          bit.flag.store(0, 0);
        U32 present = bits.with(shuffle(b, bits, owner));
        body((first + owner) * Bitset::wordBits + lane,
             ((present >> lane) & 1) != 0);
        for (const OwnBit &bit : ownBits)
          bit.gathered.store(0,
                             b.select(lane == owner, ballot(bit.flag[0] != 0),
                                      bit.gathered[0]));
        return Values();
      });
      for (const OwnBit &bit : ownBits)
        b.when(bit.gathered[0] != 0, [&] {
          bit.words.store(word, bit.words[word] | bit.gathered[0]);
        });
    });
  }

  /// Runs `turn` on the whole subgroup, once for each lane that `wantsTurn`.
  /// It gives the next `state`.
  Values forEachOwner(Bool wantsTurn, ValueRange state,
                      function_ref<Values(U32 owner, ValueRange)> turn) {
    Values initial{ballot(wantsTurn)};
    llvm::append_range(initial, state);
    auto round = [&](ValueRange carried) {
      U32 waiting(b, carried[0]);
      Values after =
          turn(trailingZeros(waiting.named("waiting")).named("owner"),
               carried.drop_front());
      waiting = waiting & (waiting - 1);
      Values next{waiting != 0, waiting};
      next.append(after);
      return next;
    };
    Values last = b.chooseValues(
        U32(b, initial[0]) != 0,
        [&] { return b.doWhileValues(initial, round); },
        [&] { return initial; });
    return Values(llvm::drop_begin(last));
  }

  Row computeRowIf(Bool exists, U32 item) {
    return {b, b.chooseValues(
                   exists, [&] { return computeRow(item).flatten(); },
                   [&] { return zerosOf(b, getRowTypes()); })};
  }

  /// Shuffles order no memory, but an item's regions run one after another,
  /// whichever lanes run them.
  void handOver() { b.make<SubgroupBarrierOp>(); }

  /// Hands the row of each lane that `wantsHelp` to the whole subgroup in turn.
  /// `help` gives the owner's new `state`.
  Values helpInTurn(Bool wantsHelp, const Row &row, ValueRange state,
                    function_ref<Values(const Row &)> help) {
    return forEachOwner(wantsHelp, state, [&](U32 owner, ValueRange before) {
      Values after = help(Row(b, shuffleAll(b, row.flatten(), owner)));
      for (auto [now, old] : llvm::zip(after, before))
        now = b.selectValue(lane == owner, now, old);
      return after;
    });
  }

  //===--------------------------------------------------------------------===//
  // Ways to visit rows
  //===--------------------------------------------------------------------===//

  void stride(const Row &row, U32 first, Index step) {
    b.loop(startingAt(row.range, first), step,
           [&](U32 element) { visit(op->getRegion(1), element, row.carried); });
  }

  /// `count` invocations stride over each row. Each row starts at the subgroup
  /// after the one that the last row ended on, so that none is always first.
  void strideInTurn(Span rows, U32 id, U32 count,
                    function_ref<Row(U32)> rowAt) {
    b.fold(rows, 1, id, [&](U32 i, U32 first) {
      Row row = rowAt(i);
      stride(row, first, count);
      U32 used = ceilDiv(row.range.size() % count, lanes) * lanes;
      return b.select(first >= used, first - used, first + (count - used));
    });
  }

  /// Lays the lanes' short rows end to end, and visits an element for each lane
  /// at a time.
  void merge(const Row &row, U32 length) {
    U32 end(b, b.make<SubgroupScanOp>(Combiner::Add, length));
    U32 total = end.with(shuffle(b, end, lanes - 1));
    U32 shift = row.range.begin - (end - length);
    b.loop({b.u32(0), total}, lanes, [&](U32 first) {
      U32 position = (first + lane).named("position");
      // The owner is the first lane whose row ends after the position.
      U32 owner = b.u32(0);
      for (uint32_t half = lanes / 2; half; half /= 2) {
        U32 probed = end.with(shuffle(b, end, owner + (half - 1)));
        owner = b.select(probed <= position, owner + half, owner);
      }
      U32 element = shift.with(shuffle(b, shift, owner)) + position;
      Values carried = shuffleAll(b, row.carried, owner);
      b.when(position < total,
             [&] { visit(op->getRegion(1), element, carried); });
    });
  }

  /// A subgroup's share of the rows that are not set aside.
  void balanceSubgroup(const Row &row) {
    handOver();
    Bool isShort = (row.range.size() < lanes).named("is_short");
    helpInTurn(!isShort, row, {}, [&](const Row &owned) {
      stride(owned, lane, lanes);
      return Values();
    });
    merge(row, b.select(isShort, row.range.size(), b.u32(0)));
  }

  void scheduleBalanced() {
    if (getRowTypes().size() > maxLongRowValues) {
      remarkDeclined(op, "balance",
                     "rows carry too many values to be shared by a workgroup");
      return forEachLane([&](U32 item, Bool exists) {
        balanceSubgroup(computeRowIf(exists, item));
      });
    }
    remarkDone(op, "balance",
               "a lane, a subgroup or a workgroup takes a row, by its length");
    LongRows longRows(b, getRowTypes(), shared);
    forEachLane([&](U32 item, Bool exists) {
      Row row = computeRowIf(exists, item);
      row.range.end = b.select(longRows.setAside(row, longRow), row.range.begin,
                               row.range.end);
      balanceSubgroup(row);
    });
    Span slots = longRows.finish();
    strideInTurn(slots, b.id<LocalIdOp>(), b.id<WorkgroupSizeOp>(),
                 [&](U32 slot) { return longRows[slot]; });
  }

  void scheduleTeam() {
    b.loop(startingAt(items.range, subgroup), subgroups, [&](U32 item) {
      b.when(items.includes(item), [&] {
        if (canRepeatRow(cast<ExpandOp>(*op)))
          return stride(computeRow(item), lane, lanes);
        Values first = computeRowIf(lane == 0, item).flatten();
        handOver();
        stride(Row(b, shuffleAll(b, first, 0)), lane, lanes);
      });
    });
  }

  //===--------------------------------------------------------------------===//
  // The ops
  //===--------------------------------------------------------------------===//

  void schedule(ForallOp forall) override {
    forEachItem(
        [&](U32 item) { instantiate(b, forall.getBodyRegion(), {item}); });
  }

  void schedule(ExpandOp expand) override {
    if (expand.getSchedule() == Schedule::Team)
      return scheduleTeam();
    if (expand.getSchedule() == Schedule::Group)
      return strideInTurn(items.range, rank, size, [&](U32 item) {
        return computeRowIf(items.includes(item), item);
      });
    if (expand.getSchedule() == Schedule::Balanced && balance)
      return scheduleBalanced();
    forEachItem([&](U32 item) { stride(computeRow(item), b.u32(0), 1); });
  }

  /// Gives a match in `row`, or its end.
  U32 searchTogether(FindOp find, const Row &row) {
    handOver();
    U32 match = b.doWhile(row.range.begin, [&](U32 first) {
      U32 left = row.range.end - first;
      U32 hits = ballot(b.andThen(lane < left, [&] {
        return matches(find, first + lane, row.carried);
      }));
      U32 next = first + min(trailingZeros(hits), left);
      return Repeat((hits == 0) & (next < row.range.end), next);
    });
    handOver();
    return match;
  }

  void schedule(FindOp find) override {
    forEachLane([&](U32 item, Bool exists) {
      // Most searches end early, so a lane starts alone.
      Row row = computeRowIf(exists, item);
      Span alone = row.range;
      if (balance)
        alone.end = alone.begin + min(alone.size(), lanes);
      U32 match = search(alone, [&](U32 element) {
        return matches(find, element, row.carried);
      });
      if (balance) {
        Row rest = row;
        rest.range.begin = alone.end;
        Bool needsHelp = (match == alone.end) & (match < row.range.end);
        match = match.with(
            helpInTurn(needsHelp, rest, {match}, [&](const Row &owned) {
              return Values{searchTogether(find, owned)};
            })[0]);
      }
      b.when(match < row.range.end,
             [&] { visit(find.getBodyRegion(), match, row.carried); });
    });
  }

  void schedule(FoldOp fold) override {
    foldOnGpu(b, fold, balance, shared, [&](auto visit) {
      forEachLane([&](U32 item, Bool exists) {
        visit(computeRowIf(exists, item), exists);
      });
    });
  }

  std::pair<U32, U32> getLocalIdAndSize() override {
    return {b.id<LocalIdOp>(), b.id<WorkgroupSizeOp>()};
  }

  Value sumWorkgroup(Value value) override {
    shared.reset();
    return reduceWorkgroup(b, shared, Combiner::Add, value);
  }

  std::pair<Value, Value> scanWorkgroup(Value value) override {
    shared.reset();
    auto exclude = [&](Value sum, Value part) -> Value {
      return b.make<arith::SubIOp>(sum, part);
    };
    Value upTo = b.make<SubgroupScanOp>(Combiner::Add, value);
    Value sum =
        gatherFromSubgroups(b, shared, upTo, zeroOf(b, value.getType()));
    Value sums = b.make<SubgroupScanOp>(Combiner::Add, sum);
    Value before = shuffle(b, exclude(sums, sum), b.id<SubgroupIdOp>());
    Value lower = combine(b, Combiner::Add, before, exclude(upTo, value));
    return {lower, shuffle(b, sums, lanes - 1)};
  }

  bool balance;
  uint32_t lanes;
  Pool &shared, &own;
  U32 rank, size, lane, subgroup, subgroups;
};

struct ScheduleGpu : vyre::impl::ScheduleGpuPassBase<ScheduleGpu> {
  using Base::Base;

  void runOnOperation() override {
    setTarget(getOperation(), TargetKind::Gpu);
    Epochs epochs(Group::Grid);
    for (TasksOp tasks : collect<TasksOp>(getOperation()))
      for (Operation *barrier : epochs.walk(tasks, /*backward=*/false))
        if (barrier)
          barrier->setAttr(longWaitName, UnitAttr::get(&getContext()));

    Pool shared(Space::Workgroup), own(Space::Private), tiles(Space::Workgroup);
    for (ParallelOpInterface op : prepareToSchedule(getOperation())) {
      tiles.reset();
      if (auto pass = dyn_cast<PartitionOp>(*op))
        partitionOnGpu(pass, tiles);
      else if (auto rows = dyn_cast<IntersectOp>(*op))
        lowerIntersect(rows);
    }
    for (ParallelOpInterface op : prepareToSchedule(getOperation())) {
      shared.reset();
      own.reset();
      GpuScheduler(op, {balance, ownBits}, shared, own).run();
    }
  }
};

} // namespace
