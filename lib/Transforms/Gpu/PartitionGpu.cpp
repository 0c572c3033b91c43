//===- PartitionGpu.cpp - A pass of a radix sort on a GPU -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each workgroup counts the digits of its part of the items. A scan of all
// counts gives it a cursor for each digit, and it then goes through its part in
// tiles.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Distribute/Composites.h"
#include "Transforms/Gpu/ScheduleGpu.h"
#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

constexpr uint32_t gpuDigits = 1 << gpuDigitBits;
/// So many subgroups rank the items of a tile, each with counters of its own.
constexpr uint32_t rankers = 8;
/// With such tiles, four workgroups fit the memory of a multiprocessor.
constexpr uint32_t tileItems = 1280, tileWords = 2 * tileItems;
constexpr uint16_t leftOut = 0xFFFF;

namespace {
class GpuPartition : Partition {
public:
  GpuPartition(ProgramBuilder &b, PartitionOp op, Pool &shared)
      : Partition(b, op), types(op.getItemBlock().back().getOperandTypes()),
        lanes(getTarget(op).getLanes()), id(b.id<LocalIdOp>()),
        size(b.id<WorkgroupSizeOp>()),
        cursors(shared.takeWords(b, "cursors", gpuDigits)),
        shifts(shared.takeWords(b, "shifts", gpuDigits + 1)),
        counts(halves(shared, "digit_counts", rankers * gpuDigits)),
        ranks(halves(shared, "ranks", tileItems)),
        order(halves(shared, "order", tileItems)) {
    uint32_t rowWords = 0;
    for (Type type : types)
      rowWords += isWide(type) ? 2 : 1;
    uint32_t length = std::max(tileWords, rowWords * rankers * lanes);
    words = shared.takeWords(b, "tile", length);
    share = std::min(tileItems, length / rowWords) / rankers / lanes * lanes;
  }

  U32 run() {
    bool isGrid = getGroup(op) == Group::Grid;
    U32 part = isGrid ? b.id<WorkgroupIdOp>() : b.u32(0),
        parts = isGrid ? b.id<GridSizeOp>() : b.u32(1);
    active = max(min(size / lanes, rankers), 1);
    U32 tile = active * share;
    // Parts are whole tiles, which keeps small sorts from touching much.
    Span tiles = partOf({b.u32(0), ceilDiv(items.size(), tile)}, part, parts);
    auto itemAt = [&](U32 number) {
      return items.begin + min(number.to<uint64_t>() * tile.to<uint64_t>(),
                               items.size().to<uint64_t>())
                               .to<uint32_t>();
    };
    Span own{itemAt(tiles.begin), itemAt(tiles.end)};
    parts = min(parts, ceilDiv(items.size(), tile));
    countDigits(own);
    U32 total = isGrid ? placeInGrid(part, parts)
                       : scanInPlace(cursors, b.u32(gpuDigits));
    b.loop(own, tile, [&](U32 first) {
      scatter({first, first + min(own.end - first, tile)});
    });
    return total;
  }

private:
  static bool isWide(Type type) {
    return type.isIndex() || type.getIntOrFloatBitWidth() > 32;
  }

  Buffer<uint16_t> halves(Pool &shared, StringRef name, uint32_t length) {
    return {b, shared.take(b, name, b.getI16Type(), length), /*inBounds=*/true};
  }

  void together(Index count, function_ref<void(U32)> body) {
    b.loop({id, count.get(b)}, size, body);
  }
  void wait() { b.barrier(Group::Workgroup); }

  void countDigits(Span own) {
    wait();
    together(gpuDigits, [&](U32 digit) { cursors.store(digit, 0); });
    wait();
    b.loop(startingAt(own, id), size, [&](U32 item) {
      Values row = rowOf(item);
      b.when(keeps(row), [&] {
        cursors.atomic(Combiner::Add, digitOf(row), 1,
                       {Ordering::Relaxed, Scope::Workgroup});
      });
    });
    wait();
  }

  U32 scanInPlace(Words values, U32 count) {
    return b.scan(
        count, [&](U32 i) { return values[i]; },
        [&](U32 i, U32 before, U32) { values.store(i, before); });
  }

  /// Turns each workgroup's counts into its first places.
  U32 placeInGrid(U32 part, U32 parts) {
    Words table = [&] {
      AtTopLevel top(b);
      return b
          .uninitializedScratch("digit_counts", b.id<GridSizeOp>() * gpuDigits)
          .unchecked();
    }();
    U32 own = b.select(part < parts, b.u32(gpuDigits), b.u32(0));
    together(own, [&](U32 digit) {
      table.store(digit * parts + part, cursors[digit]);
    });
    b.barrier(Group::Grid);
    U32 total = scanInPlace(table, parts * gpuDigits);
    b.barrier(Group::Grid);
    together(own, [&](U32 digit) {
      cursors.store(digit, table[digit * parts + part]);
    });
    return total;
  }

  void storeRow(U32 slot, ValueRange row) {
    uint32_t column = 0;
    for (Value value : row) {
      U64 bits(b, toBits(b, value, b.getI64Type()));
      for (int half = 0; half <= isWide(value.getType()); ++half)
        words.store(column++ * rankers * share + slot,
                    (bits >> 32 * half).to<uint32_t>());
    }
  }

  Values loadRow(U32 slot) {
    uint32_t column = 0;
    auto next = [&] {
      return words[column++ * rankers * share + slot].to<uint64_t>();
    };
    return llvm::map_to_vector(types, [&](Type type) {
      U64 bits = next();
      return fromBits(b, isWide(type) ? bits | (next() << 32) : bits, type);
    });
  }

  /// A subgroup loads its share of `tile`, and ranks each item among those of
  /// its digit there.
  void rank(Span tile) {
    U32 lane = b.id<LaneIdOp>(), subgroup = b.id<SubgroupIdOp>();
    U32 begin = subgroup * share;
    b.loop({begin, min(begin + share, tile.size())}, lanes, [&](U32 first) {
      U32 slot = first + lane;
      // A lane past the end takes the last item, and is left out.
      Values row = rowOf(tile.begin + min(slot, tile.size() - 1));
      Bool isKept = (slot < tile.size()) & keeps(row);
      U32 digit = digitOf(row), peers = ballot(isKept);
      for (uint32_t bit = 1; bit < gpuDigits; bit *= 2) {
        Bool isSet = (digit & bit) != 0;
        U32 set = ballot(isSet);
        peers = peers & b.select(isSet, set, ~set);
      }
      U32 counter = subgroup * gpuDigits + digit;
      U16 before = counts[counter],
          lower = popCount(peers & ((1 << lane) - 1)).to<uint16_t>();
      b.make<SubgroupBarrierOp>();
      b.when(isKept & (lower == 0), [&] {
        counts.store(counter, before + popCount(peers).to<uint16_t>());
      });
      b.make<SubgroupBarrierOp>();
      ranks.store(slot,
                  b.select(isKept, before + lower, U16::constant(b, leftOut)));
      storeRow(slot, row);
    });
  }

  /// One subgroup turns the counts into positions in the sorted tile, and notes
  /// how far those lie from their places.
  void sumCounts() {
    U32 total = b.fold(
        {id, b.u32(gpuDigits)}, lanes, b.u32(0), [&](U32 digit, U32 before) {
          Span column{digit, active * gpuDigits};
          U32 own = b.fold(column, gpuDigits, b.u32(0), [&](U32 i, U32 sum) {
            return sum + counts[i].to<uint32_t>();
          });
          U32 end = before + U32(b, b.make<SubgroupScanOp>(Combiner::Add, own)),
              start = end - own;
          b.fold(column, gpuDigits, start.to<uint16_t>(),
                 [&](U32 i, U16 position) {
                   U16 count = counts[i];
                   counts.store(i, position);
                   return position + count;
                 });
          shifts.store(digit, cursors[digit] - start);
          cursors.store(digit, cursors[digit] + own);
          return U32(b, shuffle(b, end, lanes - 1));
        });
    b.when(id == 0, [&] { shifts.store(gpuDigits, total); });
  }

  /// The tile is sorted in workgroup memory first, so that neighbouring lanes
  /// write neighbouring places.
  void scatter(Span tile) {
    together(active * gpuDigits, [&](U32 i) { counts.store(i, 0); });
    wait();
    rank(tile);
    wait();
    b.when(id < lanes, [&] { sumCounts(); });
    wait();
    together(tile.size(), [&](U32 slot) {
      U16 rank = ranks[slot];
      b.when(rank != leftOut, [&] {
        U16 start = counts[slot / share * gpuDigits + digitOf({words[slot]})];
        order.store((start + rank).to<uint32_t>(), slot.to<uint16_t>());
      });
    });
    wait();
    together(shifts[gpuDigits], [&](U32 position) {
      Values row = loadRow(order[position].to<uint32_t>());
      visit(shifts[digitOf(row)] + position, row);
    });
  }

  TypeRange types;
  uint32_t lanes, share;
  U32 id, size, active;
  Words cursors, shifts, words;
  Buffer<uint16_t> counts, ranks, order;
};
} // namespace

void vyre::detail::partitionOnGpu(PartitionOp op, Pool &shared) {
  ProgramBuilder b(op);
  // The counts of this op's last run may still be in use.
  b.barrier(getGroup(op));
  U32 total = GpuPartition(b, op, shared).run();
  replace(op, {total});
}
