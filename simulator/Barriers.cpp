//===- Barriers.cpp - The barriers of a block -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// As on hardware, a barrier counts warps: one has arrived once all its live
// lanes have, together or not, and one that has exited is not waited for.
//
//===----------------------------------------------------------------------===//

#include "simulator/check/Checker.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {
namespace {

/// Kept in `variant`. The inputs are the barrier's number, its count of threads
/// or 0, and a predicate.
enum BarrierOp : uint8_t { Sync, Arrive, Count, All, Any };

/// Whether all threads of the block must be at this very instruction.
bool isAligned(const Instruction &in) { return in.target; }

/// For a barrier of the whole block.
void checkUniform(const Block &block, const Barrier &barrier) {
  const Barrier::Waiter &first = barrier.waiters.front();
  const Launch &launch = *first.warp->launch;
  const std::vector<Instruction> &code = launch.entry.code;
  auto actor = [&](const Barrier::Waiter &waiter) {
    return Actor("barrier", *waiter.warp, *Lanes{waiter.path.lanes},
                 code[waiter.path.pc]);
  };
  for (const Barrier::Waiter &waiter : barrier.waiters)
    if (waiter.path.pc != first.path.pc &&
        (isAligned(code[waiter.path.pc]) || isAligned(code[first.path.pc])))
      launch.fail(Finding::Kind::DivergentBarrier,
                  "threads of one block wait at different barriers",
                  {actor(first), actor(waiter)});
  if (!isAligned(code[first.path.pc]))
    return;
  for (const Warp &warp : block.warps)
    if (warp.live != warp.launched)
      launch.fail(Finding::Kind::DivergentBarrier,
                  "some threads of a block exit without reaching a barrier",
                  {actor(first),
                   {"exit", warp, *Lanes{warp.lastExit.lanes},
                    code[warp.lastExit.pc]}});
}

bool isComplete(const Barrier &barrier, const Warp &warp) {
  return warp.live && barrier.arrived[warp.index] == warp.live;
}

void checkRelease(Checker &checker, const Block &block,
                  const Barrier &barrier) {
  if (!barrier.expectedWarps) {
    checkUniform(block, barrier);
    return checker.notify(&Causality::synchronizeBlock, block);
  }
  unsigned number = &barrier - block.barriers.data();
  bool isEmptied = true;
  for (const Barrier::Waiter &waiter : barrier.waiters) {
    if (isComplete(barrier, *waiter.warp))
      checker.notify(&Causality::depart, *waiter.warp, waiter.path.lanes,
                     number);
    else
      isEmptied = false;
  }
  if (isEmptied)
    checker.notify(&Causality::resetBarrier, block, number);
}

void releaseIfComplete(Block &block, Barrier &barrier) {
  uint32_t expected =
      barrier.expectedWarps ? barrier.expectedWarps : block.liveWarps;
  if (!barrier.completeWarps || barrier.completeWarps < expected)
    return;
  Launch &launch = *block.warps.front().launch;
  ++launch.counters.barriers;
  if (launch.checker)
    checkRelease(*launch.checker, block, barrier);

  // With a count, a warp that has only partly arrived stays for the next use.
  std::erase_if(barrier.waiters, [&](const Barrier::Waiter &waiter) {
    Warp &warp = *waiter.warp;
    if (!isComplete(barrier, warp))
      return false;
    const Instruction &in = launch.entry.code[waiter.path.pc];
    if (in.outputCount)
      for (unsigned lane : Lanes{waiter.path.lanes})
        warp.write(in.operands[0], lane,
                   in.variant == Count ? barrier.trueThreads
                   : in.variant == All ? barrier.trueThreads == barrier.threads
                                       : barrier.trueThreads != 0);
    warp.resume({waiter.path.pc + 1, waiter.path.lanes});
    return true;
  });
  for (const Warp &warp : block.warps)
    if (isComplete(barrier, warp))
      barrier.arrived[warp.index] = 0;
  barrier.completeWarps = barrier.threads = barrier.trueThreads = 0;
}

void runBarrier(Warp &warp, const Instruction &in, Mask lanes) {
  Block &block = *warp.block;
  unsigned lane = *Lanes{lanes};
  uint64_t number = warp.read(in.input(0), lane);
  uint64_t threads = warp.read(in.input(1), lane);
  if (number >= barrierCount || threads % warpSize ||
      (in.variant == Arrive && !threads))
    warp.launch->fail(Finding::Kind::Trap,
                      "expected a barrier from 0 to 15 for whole warps, found "
                      "barrier " +
                          std::to_string(number) + " for " +
                          std::to_string(threads) + " threads",
                      {{"barrier", warp, lane, in}});

  Barrier &barrier = block.barriers[number];
  barrier.expectedWarps = threads / warpSize;
  if (threads && warp.launch->checker)
    warp.launch->checker->notify(&Causality::arrive, warp, lanes, number);
  if (in.outputCount) {
    barrier.threads += std::popcount(lanes);
    barrier.trueThreads += std::popcount(lanes & warp.predicate(in.input(2)));
  }
  bool wasComplete = isComplete(barrier, warp);
  barrier.arrived[warp.index] |= lanes;
  barrier.completeWarps += !wasComplete && isComplete(barrier, warp);
  ++warp.waits;
  if (in.variant != Arrive) {
    barrier.waiters.push_back({&warp, {warp.pc - 1, lanes}});
    warp.suspend(lanes);
  }
  releaseIfComplete(block, barrier);
}

} // namespace

void completeBarriers(Block &block) {
  for (Barrier &barrier : block.barriers) {
    if (barrier.waiters.empty() || barrier.expectedWarps)
      continue;
    barrier.completeWarps =
        std::ranges::count_if(block.warps, [&](const Warp &warp) {
          return isComplete(barrier, warp);
        });
    releaseIfComplete(block, barrier);
  }
}

bool decodeBarrier(Decoder &decoder) {
  if (!decoder.is("bar") && !decoder.is("barrier"))
    return false;
  Instruction &in = decoder.in;
  decoder.take(".cta");
  in.target = decoder.is("bar") || decoder.take(".aligned");
  in.variant = decoder.expectOneOf({".sync", ".arrive", ".red"});
  bool reduces = in.variant == Count;
  if (reduces) {
    in.variant += decoder.expectOneOf({".popc", ".and", ".or"});
    decoder.output(decoder.takeType(in.variant == Count ? "u32" : "pred"));
  }
  decoder.input(u32Type);
  if (decoder.argumentsLeft() > size_t(reduces))
    decoder.input(u32Type);
  else
    decoder.constant(0, u32Type);
  if (reduces)
    decoder.input(predicateType);
  in.run = runBarrier;
  return true;
}

} // namespace vyre::rt::sim
