//===- Problems.h - The parameters of the suite's baselines -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All pointers are to the device.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BENCH_CUDA_PROBLEMS_H
#define VYRE_BENCH_CUDA_PROBLEMS_H

#include "Plan.h"

namespace vyre::bench {

/// A block sums a row of this length.
constexpr uint32_t giantRow = 2048;

struct alignas(16) RankTally {
  double change, dangling;
};

struct RankProblem {
  uint32_t nodes, giantCount, rounds;
  double damping, tolerance;
  const uint32_t *offsets, *targets;
  /// The nodes with giant rows, longest first.
  const uint32_t *giants;
  double *scores;
  /// Two, one after the other: a round reads one and writes the other.
  float *shares;
  /// Three in rotation, zero at first.
  RankTally *tallies;
};

/// A node and the distance at which it was queued.
struct alignas(8) Reached {
  uint32_t node, distance;
};

/// What one step added. The first two take one 64-bit atomic.
struct alignas(16) PathTally {
  uint32_t near, far, chunks;
};

struct PathProblem {
  uint32_t nodes, arcs, source, delta;
  const uint32_t *offsets, *targets, *weights;
  uint32_t *distances;
  /// Two of each. A step relaxes an arc at most once, and a node becomes far
  /// only once.
  Reached *near;
  uint32_t *far;
  Chunk *chunks;
  /// Three in rotation.
  PathTally *tallies;

  VYRE_HOST_DEVICE uint32_t maxChunks() const { return arcs / longRow + 1; }
};

constexpr uint32_t digitBits = 8, digits = 1 << digitBits,
                   sortPasses = 32 / digitBits;
/// The most that fit the registers and the shared memory.
VYRE_HOST_DEVICE constexpr uint32_t keysPerThread(uint32_t blockSize) {
  return blockSize > 256 ? 8 : 15;
}

/// It has fewer than 2^30 pairs.
struct SortPass {
  uint32_t size, shift;
  const uint32_t *keys, *values;
  uint32_t *sortedKeys, *sortedValues;
  /// These start as zero: the keys with each digit, the tiles that blocks have
  /// taken, and `digits` words of progress for each tile.
  uint32_t *counts, *taken, *progress;
};

} // namespace vyre::bench

#endif // VYRE_BENCH_CUDA_PROBLEMS_H
