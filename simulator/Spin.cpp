//===- Spin.cpp - Loops that wait for memory to change --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An iteration is idle if it changes no memory and leaves the loop's registers
// as it found them. Its work moves to the counters of spinning. The next
// iteration then records what it accesses, and if that one is idle too, its
// lanes sleep until one of those values changes.
//
//===----------------------------------------------------------------------===//

#include "simulator/Launch.h"

namespace vyre::rt::sim {

/// A wait that counts its attempts is never idle. So lanes also let the rest of
/// their warp run after this many iterations that read the same addresses and
/// change no memory, and after this many of any kind.
constexpr uint32_t repeatsBeforeYield = 32;
constexpr uint32_t tripsBeforeYield = 1 << 20;
constexpr uint32_t turnsOfYield = 8;

static uint64_t hashRegisters(const Warp &warp, const Loop &loop, Mask lanes) {
  uint64_t hash = 0;
  for (const Operand &operand : loop.carried) {
    Values values = warp.values(operand);
    for (unsigned lane : Lanes{lanes})
      hash = mix(hash, values[lane]);
  }
  return hash;
}

static void begin(Iteration &iteration, const Warp &warp, Mask lanes) {
  iteration.lanes = lanes;
  iteration.changes = warp.changes;
  iteration.waits = warp.waits;
  iteration.trace = warp.trace;
  iteration.work = warp.work;
}

void runLoopEnter(Warp &warp, const Instruction &in, Mask lanes) {
  const Loop &loop = warp.launch->entry.loops[in.target];
  Iteration &iteration = warp.iterations[in.target];
  begin(iteration, warp, lanes);
  iteration.trips = iteration.repeats = 0;
  iteration.firstLaneHash = hashRegisters(warp, loop, lanes & -lanes);
  iteration.fullHash.reset();
  if (std::has_single_bit(lanes) || loop.carried.empty())
    iteration.fullHash = iteration.firstLaneHash;
  if (warp.watchedLoop == in.target)
    warp.watchedLoop = Warp::never;
}

/// Whether the iteration that ends now was idle. Updates the hashes.
static bool wasIdle(Iteration &iteration, const Warp &warp, const Loop &loop,
                    Mask lanes) {
  uint64_t hash = hashRegisters(warp, loop, lanes & -lanes);
  bool mayBeIdle = std::exchange(iteration.firstLaneHash, hash) == hash &&
                   iteration.lanes == lanes &&
                   iteration.changes == warp.changes;
  if (!mayBeIdle) {
    iteration.fullHash.reset();
    return false;
  }
  hash = hashRegisters(warp, loop, lanes);
  return std::exchange(iteration.fullHash, hash) == hash;
}

static bool shouldYield(Iteration &iteration, const Warp &warp) {
  uint64_t step = warp.trace - iteration.trace;
  bool repeats = std::exchange(iteration.lastTraceStep, step) == step &&
                 step != 0 && iteration.changes == warp.changes;
  iteration.repeats = repeats ? iteration.repeats + 1 : 0;
  return ++iteration.trips >= tripsBeforeYield ||
         iteration.repeats >= repeatsBeforeYield;
}

static void putToSleep(Warp &warp, Sleeper sleeper) {
  warp.suspend(sleeper.path.lanes);
  warp.sleepers.push_back(std::move(sleeper));
  warp.watchedLoop = Warp::never;
  ++warp.waits;
}

void runLoopBack(Warp &warp, const Instruction &in, Mask lanes) {
  Launch &launch = *warp.launch;
  const Loop &loop = launch.entry.loops[in.target];
  Iteration &iteration = warp.iterations[in.target];
  warp.pc = loop.enter + 1;

  bool isIdle = wasIdle(iteration, warp, loop, lanes);
  if (isIdle) {
    Counters &counters = launch.counters;
    Work spent = std::exchange(warp.work, iteration.work);
    counters.spinInstructions += spent.instructions - warp.work.instructions;
    counters.spinSectors += spent.sectors - warp.work.sectors;
    counters.spinAtomics += spent.atomics - warp.work.atomics;
  } else {
    launch.hasProgressed = true;
  }

  // Lanes that others wait for, as at a barrier in the loop, must stay awake.
  if (isIdle && iteration.waits == warp.waits) {
    if (warp.watchedLoop == in.target)
      return putToSleep(warp, {{loop.enter, lanes}, std::move(warp.watches)});
    warp.watchedLoop = in.target;
    warp.watches.clear();
  } else if (warp.watchedLoop == in.target) {
    warp.watchedLoop = Warp::never;
  }

  if (!warp.ready.empty() && shouldYield(iteration, warp))
    return putToSleep(warp, {{loop.enter, lanes}, {}, turnsOfYield});
  begin(iteration, warp, lanes);
}

} // namespace vyre::rt::sim
