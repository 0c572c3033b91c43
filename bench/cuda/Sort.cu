//===- Sort.cu - A hand-written stable sort of pairs ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Radix sort from the lowest digit, in one sweep a digit, as CUB's is. One
// kernel counts all digits. Then a block ranks a tile in shared memory, and
// finds where each digit's keys go by looking back at the tiles before it.
//
//===----------------------------------------------------------------------===//

#include "Problems.h"
#include "Warp.cuh"

#include <cub/block/block_radix_rank.cuh>

namespace {

constexpr uint32_t tileItems = keysPerThread(blockSize),
                   tileSize = tileItems * blockSize;
/// A word of progress counts a digit in its tile, or in all up to its tile.
constexpr uint32_t countsOwn = 1u << 30, countsAll = 1u << 31,
                   countMask = countsOwn - 1;

using Rank = cub::BlockRadixRankMatchEarlyCounts<blockSize, digitBits, false>;
union TileStorage {
  Rank::TempStorage ranking;
  uint32_t items[tileSize];
};

struct DigitOf {
  uint32_t shift;
  __device__ uint32_t Digit(uint32_t key) const {
    return key >> shift & (digits - 1);
  }
};

/// The keys with this thread's digit in the tiles before `tile`.
__device__ uint32_t lookBack(volatile uint32_t *progress, uint32_t tile) {
  uint32_t before = 0;
  for (uint32_t word = 0; tile-- && !(word & countsAll);
       before += word & countMask)
    do
      word = progress[tile * digits];
    while (word == 0);
  return before;
}

template <bool isFull>
__device__ void sortTile(const SortPass &pass, uint32_t tile,
                         TileStorage &storage, uint32_t *shifts) {
  uint32_t size = pass.size - tile * tileSize;
  uint32_t first = (threadIdx.x - lane()) * tileItems + lane();
  auto load = [&](const uint32_t *from, uint32_t (&items)[tileItems]) {
    from += tile * tileSize + first;
    // The padding sorts last.
#pragma unroll
    for (uint32_t i = 0; i < tileItems; ++i)
      items[i] = isFull || first + i * 32 < size ? __ldg(from + i * 32) : ~0u;
  };

  DigitOf digitOf{pass.shift};
  volatile uint32_t *progress = pass.progress + threadIdx.x;
  uint32_t items[tileItems], own;
  int ranks[tileItems], start[1];
  load(pass.keys, items);
  Rank(storage.ranking)
      .RankKeys(items, ranks, digitOf, start, [&](int (&counts)[1]) {
        own = counts[0];
        if (threadIdx.x < digits)
          progress[tile * digits] = own | countsOwn;
      });
  auto exchange = [&] {
    __syncthreads();
#pragma unroll
    for (uint32_t i = 0; i < tileItems; ++i)
      storage.items[ranks[i]] = items[i];
  };
  exchange();
  if (threadIdx.x < digits) {
    uint32_t before = lookBack(progress, tile);
    progress[tile * digits] = (before + own) | countsAll;
    shifts[threadIdx.x] = pass.counts[threadIdx.x] + before - start[0];
  }
  __syncthreads();

  uint32_t places[tileItems];
#pragma unroll
  for (uint32_t i = 0; i < tileItems; ++i) {
    uint32_t rank = i * blockSize + threadIdx.x, key = storage.items[rank];
    places[i] = shifts[digitOf.Digit(key)] + rank;
    if (isFull || rank < size)
      pass.sortedKeys[places[i]] = key;
  }
  load(pass.values, items);
  exchange();
  __syncthreads();
#pragma unroll
  for (uint32_t i = 0; i < tileItems; ++i)
    if (uint32_t rank = i * blockSize + threadIdx.x; isFull || rank < size)
      pass.sortedValues[places[i]] = storage.items[rank];
}

} // namespace

/// It takes the first pass, after whose counts those of the others follow.
KERNEL countDigits(const SortPass pass) {
  __shared__ uint32_t counts[sortPasses * digits];
  for (uint32_t i = threadIdx.x; i < sortPasses * digits; i += blockSize)
    counts[i] = 0;
  __syncthreads();
#pragma unroll 4
  for (uint32_t i = threadRank(); i < pass.size; i += threadCount()) {
    uint32_t key = __ldg(pass.keys + i);
#pragma unroll
    for (uint32_t place = 0; place < sortPasses; ++place)
      atomicAdd(counts + place * digits + DigitOf{place * digitBits}.Digit(key),
                1);
  }
  __syncthreads();
  for (uint32_t i = threadIdx.x; i < sortPasses * digits; i += blockSize)
    if (counts[i])
      atomicAdd(pass.counts + i, counts[i]);
}

/// A block for each pass turns its counts into the places of its digits.
KERNEL placeDigits(const SortPass pass) {
  using Scan = cub::BlockScan<uint32_t, blockSize, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  uint32_t *counts = pass.counts + blockIdx.x * digits, place;
  Scan(storage).ExclusiveSum(threadIdx.x < digits ? counts[threadIdx.x] : 0,
                             place);
  if (threadIdx.x < digits)
    counts[threadIdx.x] = place;
}

/// A block for each tile.
KERNEL sweepDigit(const SortPass pass) {
  __shared__ TileStorage storage;
  __shared__ uint32_t shifts[digits], taken;
  // Taking tiles in order means that those it waits for are running.
  if (threadIdx.x == 0)
    taken = atomicAdd(pass.taken, 1);
  __syncthreads();
  if (pass.size - taken * tileSize >= tileSize)
    sortTile<true>(pass, taken, storage, shifts);
  else
    sortTile<false>(pass, taken, storage, shifts);
}
