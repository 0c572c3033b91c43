//===- Launch.cpp - Scheduling blocks and warps ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Launch.h"
#include "simulator/check/Checker.h"

#include <cfenv>

namespace vyre::rt::sim {

/// A warp's turn is from 1 to this many instructions, short ones as likely as
/// long ones on a logarithmic scale.
constexpr uint32_t longestTurn = 1024;

Launch::Launch(const Entry &entry, const LaunchShape &shape,
               std::vector<std::byte> parameters, const Options &options,
               Memory &memory, Counters &counters)
    : entry(entry), shape(shape), options(options), memory(memory),
      counters(counters), parameters(std::move(parameters)),
      dynamicSharedOffset((entry.shared.bytes + 3) & ~3U),
      randomState(mix(mix(0, options.seed), counters.launches)) {
  if (options.check)
    checker = std::make_unique<Checker>(*this);
}

Launch::~Launch() {
  memory.free(shape.workspace);
  ++counters.launches;
  for (const Block &block : blocks) {
    for (const Warp &warp : block.warps) {
      counters.warpInstructions += warp.work.instructions;
      counters.memorySectors += warp.work.sectors;
      counters.atomics += warp.work.atomics;
    }
  }
}

/// SplitMix64. The standard's distributions differ between libraries, and a
/// seed must replay everywhere.
uint64_t Launch::random() {
  uint64_t value = randomState += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

const Frame::Variable *Launch::variableNear(uint64_t generic) const {
  Space space = spaceOf(generic);
  const Frame &frame = space == Space::Shared  ? entry.shared
                       : space == Space::Local ? entry.local
                                               : entry.parameters;
  uint64_t index = (generic - windowOf(space)) >> variableShift;
  return index < frame.variables.size() ? &frame.variables[index] : nullptr;
}

void Launch::createBlock() {
  Block &block = blocks.emplace_back();
  block.slot = blocks.size() - 1;
  uint32_t threads = volumeOf(shape.block);
  block.shared.resize(dynamicSharedOffset + shape.dynamicSharedBytes);
  block.warps.resize((threads + warpSize - 1) / warpSize);
  for (Warp &warp : block.warps) {
    warp.launch = this;
    warp.block = &block;
    warp.index = &warp - block.warps.data();
    warp.launched = lowBits(threads - warp.threadOf(0));
    warp.registers = allocateZeros(entry.registerBytes);
    warp.local = allocateZeros(uint64_t(entry.local.bytes) * warpSize);
    // No instruction has a constant as its output.
    warp.banks = {warp.registers.get(),
                  const_cast<std::byte *>(entry.constants.data())};
    warp.iterations.resize(entry.loops.size());
  }
}

void Launch::start(Block &block, uint64_t index) {
  block.index = index;
  block.liveWarps = block.warps.size();
  block.barriers = {};
  std::ranges::fill(block.shared, std::byte(poisonByte));
  for (const Frame::Variable &variable : entry.shared.variables)
    if (variable.isReserved)
      std::memset(&block.shared[variable.offset], 0, variable.bytes);
  if (checker)
    checker->startBlock(block);
  for (Warp &warp : block.warps) {
    warp.pc = 0;
    warp.joinPc = warp.watchedLoop = Warp::never;
    warp.active = warp.live = warp.launched;
    for (Iteration &iteration : warp.iterations)
      iteration.lanes = 0;
    for (const SpecialRegister &special : entry.specials)
      for (unsigned lane : Lanes{warp.launched})
        warp.row<uint32_t>(special.operand)[lane] =
            special.value(warp, lane, special.axis);
  }
}

namespace {
/// The host may round differently, flush subnormal numbers or trap.
class DefaultFloats {
public:
  DefaultFloats() {
    std::fegetenv(&before);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloats(const DefaultFloats &) = delete;
  ~DefaultFloats() { std::fesetenv(&before); }

private:
  std::fenv_t before;
};
} // namespace

bool Launch::run() {
  DefaultFloats floats;
  bool hasMoved = false;
  uint64_t total = volumeOf(shape.grid);
  while (blocks.size() < std::min<uint64_t>(total, shape.residentBlocks))
    createBlock();

  // Each round gives every warp that can run at least one instruction, so code
  // without a working loop is over well within this many.
  uint64_t patience = 2 * entry.code.size() + 1024;
  std::vector<Warp *> runnable;
  for (uint64_t quietRounds = 0; quietRounds < patience;) {
    hasEnded = true;
    runnable.clear();
    for (Block &block : blocks) {
      if (!block.liveWarps && startedBlocks < total)
        start(block, startedBlocks++);
      hasEnded &= block.liveWarps == 0;
      for (Warp &warp : block.warps)
        if (warp.sleepers.empty() ? warp.active || !warp.ready.empty()
                                  : warp.wake())
          runnable.push_back(&warp);
    }
    if (runnable.empty())
      break;

    for (size_t left = runnable.size(); left; --left) {
      uint64_t bits = random();
      Warp *warp = std::exchange(runnable[(bits >> 32) * left >> 32],
                                 runnable[left - 1]);
      warp->run(entry.code.data(),
                1 + (bits % longestTurn >> (bits >> 16 & 7)));
    }
    hasMoved |= hasProgressed;
    quietRounds = std::exchange(hasProgressed, false) ? 0 : quietRounds + 1;
  }
  return hasMoved;
}

} // namespace vyre::rt::sim
