//===- Cooperation.cu - Threads that work together ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>

namespace cg = cooperative_groups;

constexpr int blockSize = 128;
using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

/// Writes six rows of `blockSize` results.
extern "C" __global__ void __launch_bounds__(blockSize)
    collectives(const unsigned *in, unsigned *out) {
  using Raking = cub::BlockScan<unsigned, blockSize>;
  using ByWarps =
      cub::BlockScan<unsigned long long, blockSize, cub::BLOCK_SCAN_WARP_SCANS>;
  using Reduce = cub::BlockReduce<unsigned, blockSize>;
  using Sort = cub::BlockRadixSort<unsigned, blockSize, 1>;
  using WarpScan = cub::WarpScan<unsigned, 8>;
  using WarpReduce = cub::WarpReduce<unsigned>;
  __shared__ Raking::TempStorage raking;
  __shared__ ByWarps::TempStorage byWarps;
  __shared__ Reduce::TempStorage reduce;
  __shared__ Sort::TempStorage sort;
  __shared__ WarpScan::TempStorage warpScan[blockSize / 8];
  __shared__ WarpReduce::TempStorage warpReduce[blockSize / 32];

  unsigned thread = threadIdx.x, value = in[thread];
  out += thread;
  Raking(raking).ExclusiveSum(value, out[0]);
  unsigned long long wide;
  ByWarps(byWarps).InclusiveSum(value, wide);
  out[blockSize] = wide >> 8;
  unsigned total = Reduce(reduce).Sum(value);
  out[2 * blockSize] = thread == 0 ? total : 0;
  WarpScan(warpScan[thread / 8]).InclusiveSum(value, out[3 * blockSize]);
  total = WarpReduce(warpReduce[thread / 32]).Sum(value);
  out[4 * blockSize] = thread % 32 == 0 ? total : 0;
  unsigned keys[] = {value};
  Sort(sort).Sort(keys);
  out[5 * blockSize] = keys[0];
}

/// Each thread gets the sum of the values that equal its own modulo 3 in its
/// tile of 16.
extern "C" __global__ void partition(const unsigned *in, unsigned *out) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  unsigned value = in[threadIdx.x];
  auto group = cg::labeled_partition(tile, value % 3);
  out[threadIdx.x] = cg::reduce(group, value, cg::plus<unsigned>());
}

__constant__ unsigned weights[4] = {1, 10, 100, 1000};

extern "C" __global__ void histogram(const unsigned char *in, unsigned count,
                                     unsigned *bins) {
  extern __shared__ unsigned partial[];
  for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x)
    partial[bin] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += gridDim.x * blockDim.x)
    atomicAdd_block(&partial[in[i]], weights[i % 4]);
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x)
    atomicAdd(&bins[bin], partial[bin]);
}

/// Every thread adds its number to `state[1]` under the lock `state[0]`.
extern "C" __global__ void lockedSum(unsigned *state) {
  while (atomicCAS(state, 0, 1) != 0)
    ;
  __threadfence();
  state[1] += blockIdx.x * blockDim.x + threadIdx.x;
  __threadfence();
  atomicExch(state, 0);
}

/// `queues` holds two of `nodes` each, and `sizes` three counters in rotation.
extern "C" __global__ void bfs(const unsigned *__restrict__ offsets,
                               const unsigned *__restrict__ targets,
                               unsigned nodes, unsigned *depths,
                               unsigned *queues, unsigned *sizes) {
  cg::grid_group grid = cg::this_grid();
  for (unsigned level = 0; unsigned size = sizes[level % 3]; ++level) {
    unsigned *current = queues + level % 2 * nodes;
    unsigned *next = queues + (level + 1) % 2 * nodes;
    if (grid.thread_rank() == 0)
      sizes[(level + 2) % 3] = 0;
    for (unsigned i = grid.thread_rank(); i < size; i += grid.size()) {
      unsigned node = current[i];
      for (unsigned edge = offsets[node]; edge < offsets[node + 1]; ++edge) {
        unsigned target = targets[edge];
        if (DeviceWord(depths[target]).load(cuda::memory_order_relaxed) !=
                ~0U ||
            atomicCAS(&depths[target], ~0U, level + 1) != ~0U)
          continue;
        cg::coalesced_group winners = cg::coalesced_threads();
        unsigned slot = 0;
        if (winners.thread_rank() == 0)
          slot = atomicAdd(&sizes[(level + 1) % 3], winners.size());
        next[winners.shfl(slot, 0) + winners.thread_rank()] = target;
      }
    }
    grid.sync();
  }
}
