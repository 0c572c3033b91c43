//===- Groups.cpp - Groups items by key, in their order -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Atomic cursors would lose the order, and sorting each group afterwards is not
// linear when one is large. So this is a radix sort, which is stable because
// one item of a parallel op takes a whole tile.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/kernels/Groups.h"

using namespace vyre;
using namespace vyre::detail;
using Pairs = Buffer<uint64_t>;

/// Small tiles keep a GPU busy, and each needs a cursor for every digit.
constexpr uint32_t tileSize = 128, digitBits = 6, digits = 1 << digitBits;

/// Copies `from` to `to`, sorted by the digit of the high half at `shift`.
static void sortByDigit(ProgramBuilder &b, U32 count, Pairs from, Pairs to,
                        U32 shift, Words cursors) {
  U32 tiles = ceilDiv(count, tileSize);
  auto advanceCursors = [&](U32 tile, auto visit) {
    U32 first = tile * tileSize;
    b.loop({first, first + min(count - first, tileSize)}, [&](U32 i) {
      U64 pair = from[i];
      U32 cursor = (highOf(pair) >> shift) % digits * tiles + tile;
      U32 position = cursors[cursor];
      cursors.store(cursor, position + 1);
      visit(pair, position);
    });
  };
  b.forall(tiles * digits, [&](U32 cursor) { cursors.store(cursor, 0); });
  b.forall(tiles, [&](U32 tile) { advanceCursors(tile, [](U64, U32) {}); });
  b.scan(
      tiles * digits, [&](U32 cursor) { return cursors[cursor]; },
      [&](U32 cursor, U32 before, U32) { cursors.store(cursor, before); });
  b.forall(tiles, [&](U32 tile) {
    advanceCursors(tile,
                   [&](U64 pair, U32 position) { to.store(position, pair); });
  });
}

Groups::Groups(ProgramBuilder &b, Bounded items, Bounded keys,
               llvm::function_ref<U32(U32)> keyOf) {
  // The halves of one buffer take turns.
  Pairs both = ownScratch<uint64_t>(b, "sorted", items.capacity * 2);
  auto half = [&](U32 pass) {
    return both.slice(pass % 2 * items.capacity, items.capacity);
  };
  Words cursors =
      ownScratch(b, "cursors", ceilDiv(items.capacity, tileSize) * digits);
  starts = ownScratch(b, "starts", keys.capacity + 1);

  Pairs unsorted = half(b.u32(0));
  b.forall(items.count,
           [&](U32 item) { unsorted.store(item, pack(keyOf(item), item)); });
  U32 passes = ceilDiv(32 - leadingZeros(keys.count), digitBits);
  b.loop({b.u32(0), passes}, [&](U32 pass) {
    sortByDigit(b, items.count, half(pass), half(pass + 1), pass * digitBits,
                cursors);
  });
  sorted = half(passes);

  // A position starts the groups after that of the item before it.
  b.expand(
      items.count + 1,
      [&](U32 position) {
        auto keyAfter = [&](Bool exists, U32 at, U32 otherwise) {
          return b.choose(
              exists, [&] { return highOf(sorted[at]) + 1; },
              [&] { return otherwise; });
        };
        return Span{keyAfter(position != 0, position - 1, b.u32(0)),
                    keyAfter(position != items.count, position, keys.count + 1)}
            .carrying(position);
      },
      [&](U32 key, U32 position) { starts.store(key, position); });
}
