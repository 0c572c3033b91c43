//===- PartitionCpu.cpp - A pass of a sort on the CPU ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each thread counts the digits of one part of the items, and a scan of all
// counts gives it a cursor for each digit. So no place takes an atomic.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Distribute/Composites.h"
#include "Transforms/Distribute/Schedule.h"
#include "Transforms/Utils/Recompute.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// With fewer items than this for each, fewer threads take part.
constexpr uint32_t fewestItems = 2048;
constexpr uint32_t listedItems = 512;

void vyre::detail::partitionOnCpu(PartitionOp op, Pool &pool, bool prefetch) {
  ProgramBuilder b(op);
  Partition pass(b, op);
  Group group = getGroup(op);
  U32 rank = b.u32(0), parts = b.u32(1), stride = pass.digits;
  Words counts;
  if (group == Group::Grid) {
    {
      AtTopLevel top(b);
      U32 room(b, recompute(b, op.getRoom()));
      counts =
          b.uninitializedScratch("digit_counts",
                                 max(room, b.id<GridSizeOp>() << cpuDigitBits))
              .unchecked();
    }
    rank = b.id<WorkgroupIdOp>();
    parts = max(min(min(b.id<GridSizeOp>(), counts.size() / max(stride, 1)),
                    pass.items.size() / fewestItems),
                1);
  } else {
    counts = pool.takeWords(b, "digit_counts", 1 << cpuDigitBits);
  }
  Words own = counts.slice(rank * stride, stride),
        offsets(b, op.getOffsets(), /*inBounds=*/true);
  // Items are listed without a branch, and each step then fetches ahead.
  Table rows(b, op.getItemBlock().back().getOperandTypes(), pool, "sorting",
             listedItems);
  Words places = pool.takeWords(b, "places", listedItems);
  auto forEachBatch = [&](function_ref<void(U32 size)> finish) {
    Span part = partOf(pass.items, rank, parts);
    b.loop(part, listedItems, [&](U32 first) {
      U32 size = b.fold({first, first + min(part.end - first, listedItems)}, 1,
                        b.u32(0), [&](U32 item, U32 slot) {
                          Values row = pass.rowOf(item);
                          rows.store(slot, row);
                          return slot + pass.keeps(row).to<uint32_t>();
                        });
      auto digitAt = [&](U32 slot) {
        return pass.digitOf({rows.column(0)[slot]});
      };
      loopWithLookahead(
          b, size, [&](U32 slot) { own.prefetch(digitAt(slot)); },
          [&](U32 slot) {
            U32 digit = digitAt(slot), place = own[digit];
            own.store(digit, place + 1);
            places.store(slot, place);
          });
      finish(size);
    });
  };
  SmallVector<AnyBuffer> targets;
  if (prefetch)
    targets = findBuffersAt(b, op.getBodyRegion().getArgument(0),
                            op.getBodyRegion(), op);
  auto visitBatch = [&](U32 size) {
    loopWithLookahead(
        b, size,
        [&](U32 slot) {
          // A sort of one pass has empty tables.
          for (const AnyBuffer &target : targets)
            target.prefetch(min(places[slot], target.size()));
        },
        [&](U32 slot) { pass.visit(places[slot], rows.load(slot)); });
  };
  auto writeOffset = [&](U32 digit, U32 place) {
    if (offsets.exists())
      b.when(digit < offsets.size(), [&] { offsets.store(digit, place); });
  };

  // The counts of this op's last run may still be in use.
  b.barrier(group);
  b.when(rank < parts, [&] {
    b.loop({b.u32(0), stride}, [&](U32 digit) { own.store(digit, 0); });
    forEachBatch([](U32) {});
  });
  b.barrier(group);
  auto sumParts = [&](U32 digit, U32 start, bool keepsSums) {
    return b.fold({b.u32(0), parts}, 1, start, [&](U32 part, U32 before) {
      U32 count = counts[part * stride + digit];
      if (keepsSums)
        counts.store(part * stride + digit, before);
      return before + count;
    });
  };
  U32 total = b.scan(
      pass.digits, [&](U32 digit) { return sumParts(digit, b.u32(0), false); },
      [&](U32 digit, U32 before, U32) {
        writeOffset(digit, before);
        sumParts(digit, before, true);
      });
  b.barrier(group);
  b.when(rank == 0, [&] { writeOffset(pass.digits, total); });
  b.when(rank < parts, [&] { forEachBatch(visitBatch); });
  replace(op, {total});
}
