//===- Causality.h - The happens-before order of PTX ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every access is stamped with one counter, which each release and barrier
// advances. A clock says, for a thread or for a whole block, up to which time
// its accesses come before. What a block learns at a barrier is kept once for
// the block, so only threads that acquire something have a clock of their own.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_SIMULATOR_CHECK_CAUSALITY_H
#define VYRE_SIMULATOR_CHECK_CAUSALITY_H

#include "simulator/check/Clock.h"

namespace vyre::rt::sim {

struct Epoch {
  uint64_t time;
  uint64_t block;
  uint32_t thread;
};

/// What the writes that a location's value stems from have released.
struct Releases {
  /// For any thread that acquires at the device's scope.
  Clock device;
  /// For threads of the releasing block, at any scope.
  std::map<uint64_t, Clock> blocks;
  /// The last to write.
  Epoch writer{};
};

class Causality {
public:
  /// With `widensScopes`, every scope counts as the device's.
  Causality(uint32_t warpsPerBlock, bool widensScopes)
      : warpsPerBlock(warpsPerBlock), widensScopes(widensScopes) {}

  void startBlock(const Block &block);

  Epoch now(const Warp &warp, unsigned lane) const {
    return {time, warp.block->index, warp.threadOf(lane)};
  }
  /// Whether `earlier` happens before what the lane does now, by program order
  /// or its block's barrier alone. This is cheap.
  bool isPlainlyOrdered(const Epoch &earlier, const Warp &warp,
                        unsigned lane) const {
    return earlier.block == warp.block->index &&
           (earlier.thread == warp.threadOf(lane) ||
            earlier.time <= blocks[warp.block->slot].barrierTime);
  }
  bool isOrdered(const Epoch &earlier, const Warp &warp, unsigned lane) const;

  /// The two halves of a strong access. `writeReleases` says whether `write`
  /// would add anything.
  void read(const Warp &warp, unsigned lane, const Instruction &in,
            const Releases &location);
  bool writeReleases(const Warp &warp, unsigned lane,
                     const Instruction &in) const;
  void write(const Warp &warp, unsigned lane, const Instruction &in,
             Releases &location);
  void fence(const Warp &warp, unsigned lane, const Instruction &in);

  void synchronizeBlock(const Block &block);
  void synchronizeLanes(const Warp &warp, Mask lanes);
  /// For a barrier with a count of threads.
  void arrive(const Warp &warp, Mask lanes, unsigned barrier);
  void depart(const Warp &warp, Mask lanes, unsigned barrier);
  void resetBarrier(const Block &block, unsigned barrier);

private:
  /// One clock for a block's scope, and one for the device's.
  struct Scoped {
    Clock block, device;
  };
  struct Thread {
    /// Beyond what its block knows.
    Clock known;
    /// As of its last release fences; each later strong write passes it on.
    Scoped fenced;
    /// From its strong reads, for an acquire fence to take.
    Scoped observed;
  };
  struct ResidentBlock {
    uint64_t barrierTime = 0;
    Clock known;
    std::vector<Thread> threads;
    std::array<Clock, barrierCount> arrivals;
    /// Of all its `fence.sc` so far.
    Clock fenceOrder;
  };

  bool isWide(const Instruction &in) const {
    return widensScopes || in.scope == Scope::Device;
  }
  Thread &threadAt(const Warp &warp, unsigned lane) {
    return blocks[warp.block->slot].threads[warp.threadOf(lane)];
  }
  /// Each 32 blocks have a row for their barriers, then one for each warp.
  uint64_t barrierRow(uint64_t block) const {
    return block / warpSize * (1 + warpSize * warpsPerBlock);
  }
  uint64_t warpRow(uint64_t block, uint32_t warp) const {
    return barrierRow(block) + 1 + block % warpSize * warpsPerBlock + warp;
  }
  /// Adds what `lanes` have done and know, leaving out what their block knows.
  void contribute(Clock &clock, const Warp &warp, Mask lanes);
  /// Everything that happens before what the lane does next.
  Clock snapshot(const Warp &warp, unsigned lane);

  uint32_t warpsPerBlock;
  bool widensScopes;
  uint64_t time = 1;
  /// By slot.
  std::vector<ResidentBlock> blocks;
  /// Of all `fence.sc` at the device's scope so far.
  Clock fenceOrder;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_CHECK_CAUSALITY_H
