//===- Causality.cpp - The happens-before order of PTX --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/check/Causality.h"

namespace vyre::rt::sim {

void Causality::startBlock(const Block &block) {
  blocks.resize(std::max<size_t>(blocks.size(), block.slot + 1));
  blocks[block.slot] = {};
  blocks[block.slot].threads.resize(warpsPerBlock * warpSize);
}

bool Causality::isOrdered(const Epoch &earlier, const Warp &warp,
                          unsigned lane) const {
  auto covers = [&](const Clock &clock) {
    return earlier.time <=
               clock.at(barrierRow(earlier.block), earlier.block % warpSize) ||
           earlier.time <=
               clock.at(warpRow(earlier.block, earlier.thread / warpSize),
                        earlier.thread % warpSize);
  };
  const ResidentBlock &block = blocks[warp.block->slot];
  return isPlainlyOrdered(earlier, warp, lane) || covers(block.known) ||
         covers(block.threads[warp.threadOf(lane)].known);
}

void Causality::contribute(Clock &clock, const Warp &warp, Mask lanes) {
  for (unsigned lane : Lanes{lanes})
    clock.join(threadAt(warp, lane).known);
  clock.raise(warpRow(warp.block->index, warp.index), lanes, time++);
}

Clock Causality::snapshot(const Warp &warp, unsigned lane) {
  ResidentBlock &block = blocks[warp.block->slot];
  uint64_t index = warp.block->index;
  block.known.raise(barrierRow(index), Mask(1) << index % warpSize,
                    block.barrierTime);
  Clock clock = block.known;
  contribute(clock, warp, Mask(1) << lane);
  return clock;
}

void Causality::read(const Warp &warp, unsigned lane, const Instruction &in,
                     const Releases &location) {
  Thread &thread = threadAt(warp, lane);
  (in.acquires && isWide(in) ? thread.known : thread.observed.device)
      .join(location.device);
  auto own = location.blocks.find(warp.block->index);
  if (own != location.blocks.end())
    (in.acquires ? thread.known : thread.observed.block).join(own->second);
}

bool Causality::writeReleases(const Warp &warp, unsigned lane,
                              const Instruction &in) const {
  return in.releases || !blocks[warp.block->slot]
                             .threads[warp.threadOf(lane)]
                             .fenced.block.isEmpty();
}

void Causality::write(const Warp &warp, unsigned lane, const Instruction &in,
                      Releases &location) {
  // A store ends the sequence of releases, unless it follows one of its own
  // thread. One narrower than a word shares `location` with its neighbours.
  Epoch last = std::exchange(location.writer, now(warp, lane));
  if (!in.reads && in.type.bytes >= 4 &&
      (last.block != warp.block->index || last.thread != warp.threadOf(lane))) {
    location.device = {};
    location.blocks.clear();
  }
  Scoped released = threadAt(warp, lane).fenced;
  if (in.releases)
    released.block = snapshot(warp, lane);
  if (in.releases && isWide(in))
    released.device = released.block;
  location.device.join(released.device);
  if (!released.block.isEmpty())
    location.blocks[warp.block->index].join(released.block);
}

void Causality::fence(const Warp &warp, unsigned lane, const Instruction &in) {
  ResidentBlock &block = blocks[warp.block->slot];
  Thread &thread = threadAt(warp, lane);
  if (in.acquires) {
    thread.known.join(std::exchange(thread.observed.block, {}));
    if (isWide(in))
      thread.known.join(std::exchange(thread.observed.device, {}));
  }
  // Each `fence.sc` synchronises with those that ran before it in its scope.
  bool isSequential = in.variant;
  if (isSequential)
    thread.known.join(block.fenceOrder);
  if (isSequential && isWide(in))
    thread.known.join(fenceOrder);
  if (!in.releases)
    return;

  Clock clock = snapshot(warp, lane);
  thread.fenced.block = clock;
  if (isWide(in))
    thread.fenced.device = clock;
  if (isSequential)
    block.fenceOrder = clock;
  if (isSequential && isWide(in))
    fenceOrder = clock;
}

void Causality::synchronizeBlock(const Block &block) {
  ResidentBlock &resident = blocks[block.slot];
  for (Thread &thread : resident.threads)
    if (!thread.known.isEmpty())
      resident.known.join(std::exchange(thread.known, {}));
  resident.barrierTime = time++;
}

void Causality::synchronizeLanes(const Warp &warp, Mask lanes) {
  Clock clock;
  contribute(clock, warp, lanes);
  for (unsigned lane : Lanes{lanes})
    threadAt(warp, lane).known = clock;
}

void Causality::arrive(const Warp &warp, Mask lanes, unsigned barrier) {
  contribute(blocks[warp.block->slot].arrivals[barrier], warp, lanes);
}

void Causality::depart(const Warp &warp, Mask lanes, unsigned barrier) {
  for (unsigned lane : Lanes{lanes})
    threadAt(warp, lane).known.join(blocks[warp.block->slot].arrivals[barrier]);
}

void Causality::resetBarrier(const Block &block, unsigned barrier) {
  blocks[block.slot].arrivals[barrier] = {};
}

} // namespace vyre::rt::sim
