//===- LowerSort.cpp - A sort as passes over its digits -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Distribute/Composites.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Recompute.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The most keys that get a counter each, and the fewest threads that then have
/// room for counters of their own.
constexpr uint64_t maxCountedKeys = 1 << 28, countingThreads = 4;

Partition::Partition(ProgramBuilder &b, PartitionOp op)
    : b(b), op(op), items{{b, op.getBegin()}, {b, op.getEnd()}},
      digits(b, op.getDigits()) {}

Values Partition::rowOf(U32 item) const {
  return instantiate(b, op->getRegion(0), {item});
}

Bool Partition::keeps(ValueRange row) const {
  return U32(b, row[0]) <= U32(b, PartitionOp(op).getLast());
}

U32 Partition::digitOf(ValueRange row) const {
  PartitionOp pass = op;
  return (U32(b, row[0]) >> (U32(b, pass.getShift()) & 31)) &
         U32(b, pass.getDigitMask());
}

void Partition::visit(U32 place, ValueRange row) const {
  Values arguments{place};
  llvm::append_range(arguments, row);
  b.when(place < items.size(),
         [&] { instantiate(b, op->getRegion(1), arguments); });
}

/// Writes the offsets from the `count` sorted keys: a place starts the groups
/// after that of the key before it.
static void findGroups(ProgramBuilder &b, Words keys, U32 count, U32 bound,
                       Words offsets) {
  auto groupAfter = [&](U32 places) {
    return b.choose(
        places != 0, [&] { return min(keys[places - 1], bound - 1) + 1; },
        [&] { return places; });
  };
  b.expand(
      count,
      [&](U32 place) {
        return Span{groupAfter(place), groupAfter(place + 1)}.carrying(place);
      },
      [&](U32 key, U32 place) { offsets.store(key, place); });
  b.forall(Span{groupAfter(count), bound + 1},
           [&](U32 key) { offsets.store(key, count); });
}

void vyre::detail::lowerSort(SortOp op, bool mayCount) {
  ProgramBuilder b(op);
  Span items{{b, op.getBegin()}, {b, op.getEnd()}};
  U32 bound(b, op.getBound()), capacity(b, op.getCapacity());
  Words offsets(b, op.getOffsets(), /*inBounds=*/true);
  Bool isValid = b.boolean(true);
  auto expect = [&](Bool holds, StringRef message) {
    b.when(!holds, [&] { b.make<TrapOp>(message); });
    isValid = isValid & holds;
  };
  if (op.getCapacity())
    expect(items.size() <= capacity,
           "the sort has more items than its capacity");
  else
    capacity = isSafeBeforeLaunch(items.begin) ? items.size() : items.end;
  if (offsets.exists())
    expect(bound < offsets.size(),
           "the sort needs one offset more than its bound");
  U32 last = op.getBound() ? bound - 1 : b.u32(~0u);
  U32 count = b.select(op.getBound() ? isValid & (bound != 0) : isValid,
                       items.size(), b.u32(0));

  uint32_t digitBits = getTarget(op).isCpu() ? cpuDigitBits : gpuDigitBits;
  Bool counts = b.boolean(false);
  U32 room = b.u32(0), spare = capacity;
  if (mayCount && op.getBound()) {
    U64 most = capacity.to<uint64_t>();
    if (offsets.exists() && isSafeBeforeLaunch(offsets))
      most = most + offsets.size().to<uint64_t>();
    most = min(most, maxCountedKeys);
    counts = bound.to<uint64_t>() <= most;
    room = (most * countingThreads).to<uint32_t>();
    if (isSafeBeforeLaunch(bound))
      spare = b.select(counts, b.u32(0), capacity);
  }
  U32 passes = b.select(counts, b.u32(1),
                        max(ceilDiv(32 - leadingZeros(last), digitBits), 1));

  // Passes take turns in two tables.
  TypeRange types = op.getItemBlock().back().getOperandTypes();
  Values even, odd;
  for (Values *columns : {&even, &odd})
    Table(b, types, [&](Type element) {
      return columns->emplace_back(
          b.scratchValue("sorted", element, spare, /*uninitialized=*/true));
    });
  auto writtenBy = [&](U32 pass) {
    size_t column = 0;
    return Table(b, types, [&](Type) {
      ++column;
      return b.selectValue((pass & 1) == 0, even[column - 1], odd[column - 1]);
    });
  };

  auto runPass = [&](U32 pass, U32 size) {
    Table from = writtenBy(pass + 1), to = writtenBy(pass);
    Bool isFirst = pass == 0, isLast = pass + 1 == passes;
    uint32_t digits = 1 << digitBits;
    Value groups;
    if (mayCount && offsets.exists())
      groups =
          offsets.slice(0, b.select(counts & isValid, bound + 1, b.u32(0)));
    auto partition = b.make<PartitionOp>(
        b.getI32Type(), b.u32(0), size, pass * digitBits,
        b.select(counts, b.u32(~0u), b.u32(digits - 1)),
        op.getBound() ? b.select(counts, bound, b.u32(digits)) : b.u32(digits),
        last, room, groups);
    OpBuilder::InsertionGuard guard(b);
    U32 item(b, b.createBlock(&partition.getKeyRegion(), {}, b.getI32Type(),
                              b.getLoc())
                    ->getArgument(0));
    b.make<YieldOp>(b.chooseValues(
        isFirst,
        [&] { return instantiate(b, op.getKeyRegion(), {items.begin + item}); },
        [&] { return from.load(item); }));
    Block *body = b.createBlock(&partition.getBodyRegion());
    for (Value argument : op.getBodyRegion().getArguments())
      body->addArgument(argument.getType(), argument.getLoc());
    U32 place(b, body->getArgument(0));
    b.when(
        isLast,
        [&] {
          instantiate(b, op.getBodyRegion(), body->getArguments());
          if (offsets.exists())
            b.when(!counts, [&] {
              to.column(0).storeValue(place, body->getArgument(1));
            });
        },
        [&] { to.store(place, body->getArguments().drop_front()); });
    b.make<YieldOp>();
    return U32(b, partition.getCount());
  };
  count = b.fold({b.u32(0), passes}, 1, count, runPass);
  if (offsets.exists())
    b.when(isValid & !counts, [&] {
      findGroups(b, writtenBy(passes - 1).column(0), count, bound, offsets);
    });
  replace(op, {count});
}
