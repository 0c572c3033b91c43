//===- ControlOps.cpp - Branches, exits and traps -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Launch.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {

void runBranch(Warp &warp, const Instruction &in, Mask lanes) {
  warp.jump(lanes, in.target);
}

static void runTable(Warp &warp, const Instruction &in, Mask lanes) {
  const std::vector<uint32_t> &table =
      warp.launch->entry.branchTables[in.target];
  warp.suspend(lanes);
  for (unsigned lane : Lanes{lanes}) {
    uint64_t index = warp.read(in.input(0), lane);
    if (index >= table.size())
      warp.launch->fail(Finding::Kind::OutOfBounds,
                        "branch to entry " + std::to_string(index) +
                            " of a table of " + std::to_string(table.size()),
                        {{"branch", warp, lane, in}});
    warp.resume({table[index], Mask(1) << lane});
  }
}

void runExit(Warp &warp, const Instruction &, Mask lanes) {
  warp.suspend(lanes);
  warp.live &= ~lanes;
  warp.lastExit = {warp.pc - 1, lanes};
  warp.block->liveWarps -= warp.live == 0;
  warp.launch->hasProgressed = true;
  completeExchanges(warp);
  completeBarriers(*warp.block);
}

static void runTrap(Warp &warp, const Instruction &in, Mask lanes) {
  warp.launch->fail(Finding::Kind::Trap, "the kernel trapped",
                    {{"trap", warp, *Lanes{lanes}, in}});
}

bool decodeControl(Decoder &decoder) {
  Instruction &in = decoder.in;
  if (decoder.is("bra")) {
    in.run = runBranch;
    in.flow = Flow::Branch;
  } else if (decoder.is("brx")) {
    decoder.expectOneOf({".idx"});
    decoder.input(u32Type);
    in.run = runTable;
    in.flow = Flow::Table;
  } else if (decoder.is("ret") || decoder.is("exit")) {
    in.run = runExit;
    in.flow = Flow::Exit;
  } else if (decoder.is("trap")) {
    in.run = runTrap;
    in.flow = Flow::Exit;
  } else if (decoder.is("nanosleep")) {
    // Any duration from zero is allowed.
    decoder.input(decoder.takeType("u32"));
    in.run = [](Warp &, const Instruction &, Mask) {};
    return true;
  } else {
    return false;
  }
  decoder.take(".uni");
  return true;
}

} // namespace vyre::rt::sim
