//===- Warp.cuh - What the baselines share --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_CUDA_WARP_CUH
#define VYRE_BENCH_CUDA_WARP_CUH

#include "Plan.h"

#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>

// Without the second bound, `ptxas` spills registers to fit more blocks.
#define KERNEL                                                                 \
  extern "C" __global__ void __launch_bounds__(blockSize, 1024 / blockSize)

using namespace vyre::bench;

namespace {

using Pair = unsigned long long;
constexpr uint32_t allLanes = ~0u, unreached = ~0u;
constexpr uint32_t blockSize = VYRE_BLOCK_SIZE, blockWarps = blockSize / 32;

__device__ uint32_t lane() { return threadIdx.x % 32; }
__device__ uint32_t threadRank() {
  return blockIdx.x * blockSize + threadIdx.x;
}
__device__ uint32_t threadCount() { return gridDim.x * blockSize; }
__device__ Pair pairOf(uint32_t low, uint32_t high) {
  return Pair(high) << 32 | low;
}
/// Adds to a counter and the one after it, and gives their old values.
__device__ Pair addPair(uint32_t &first, Pair amounts) {
  return atomicAdd(reinterpret_cast<Pair *>(&first), amounts);
}
/// The same for all threads of a block, with one atomic.
__device__ Pair reservePair(uint32_t &first, Pair amounts) {
  using Scan = cub::BlockScan<Pair, blockSize, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  auto reserve = [&](Pair total) -> Pair {
    return threadIdx.x == 0 && total ? addPair(first, total) : 0;
  };
  Pair slots;
  Scan(storage).ExclusiveSum(amounts, slots, reserve);
  return slots;
}

/// Items that a warp takes at once: fewer when there are few, to use all warps.
__device__ uint32_t tileWidth(uint32_t items, uint32_t least) {
  uint32_t warps = threadCount() / 32;
  if (items <= least * warps)
    return least;
  return min((items + warps - 1) / warps, 32u);
}

__device__ void writeChunks(Chunk *to, uint32_t node, uint32_t begin,
                            uint32_t end) {
  for (; begin < end; begin += chunkArcs)
    *to++ = {node, begin};
}

/// Holds a warp's additions to a list back, to reserve room for many at once.
/// All its lanes call together. The length is the half of a pair at `shift`,
/// since atomics of two widths on one word would race.
template <typename T, uint32_t capacity, uint32_t shift = 0>
class Staged {
public:
  __device__ Staged(T *list, uint32_t &pair) : list(list), pair(pair) {
    __shared__ T stages[blockWarps][capacity];
    stage = stages[threadIdx.x / 32];
  }

  __device__ void add(bool isNew, T value) {
    uint32_t adders = __ballot_sync(allLanes, isNew);
    if (isNew)
      stage[held + __popc(adders & ((1u << lane()) - 1))] = value;
    held += __popc(adders);
    if (held > capacity - 32)
      flush(lane() == 0 ? addPair(pair, Pair(held) << shift) : 0);
  }

  /// This thread's amount for `reservePair`.
  __device__ Pair request() const {
    return Pair(lane() == 0 ? held : 0) << shift;
  }

  /// Lane 0 gives what it has reserved.
  __device__ void flush(Pair slots) {
    uint32_t slot = __shfl_sync(allLanes, uint32_t(slots >> shift), 0);
    __syncwarp();
#pragma unroll 1
    for (uint32_t i = lane(); i < held; i += 32)
      list[slot + i] = stage[i];
    __syncwarp();
    held = 0;
  }

private:
  T *list, *stage;
  uint32_t &pair;
  uint32_t held = 0;
};

/// Calls `visit(exists, arc, carried)` in all lanes of a warp, which takes 32
/// arcs in every `step`.
template <typename Visit>
__device__ void strideArcs(uint32_t carried, uint32_t begin, uint32_t end,
                           uint32_t step, Visit visit) {
  for (; begin < end; begin += step)
    visit(begin + lane() < end, begin + lane(), carried);
}

/// The same for one row of each lane. The warp takes a medium row together, and
/// lays the short ones end to end.
template <typename Visit>
__device__ void shareArcs(uint32_t carried, uint32_t begin, uint32_t length,
                          Visit visit) {
  for (uint32_t owners = __ballot_sync(allLanes, length >= 32); owners;
       owners &= owners - 1) {
    int owner = __ffs(owners) - 1;
    strideArcs(__shfl_sync(allLanes, carried, owner),
               __shfl_sync(allLanes, begin, owner),
               __shfl_sync(allLanes, begin + length, owner), 32, visit);
  }

  using Scan = cub::WarpScan<uint32_t>;
  __shared__ Scan::TempStorage storage[blockWarps];
  length = length < 32 ? length : 0;
  uint32_t end, total;
  Scan(storage[threadIdx.x / 32]).InclusiveSum(length, end, total);
  uint32_t shift = begin - (end - length);
  for (uint32_t done = 0; done < total; done += 32) {
    uint32_t position = done + lane(), owner = 0;
#pragma unroll
    for (uint32_t half = 16; half; half /= 2)
      if (__shfl_sync(allLanes, end, owner + half - 1) <= position)
        owner += half;
    visit(position < total, __shfl_sync(allLanes, shift, owner) + position,
          __shfl_sync(allLanes, carried, owner));
  }
}

} // namespace

#endif // VYRE_BENCH_CUDA_WARP_CUH
