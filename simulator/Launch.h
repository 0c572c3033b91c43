//===- Launch.h - One run of a kernel ---------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_LAUNCH_H
#define VYRE_SIMULATOR_LAUNCH_H

#include "Vyre/Runtime/Sim/Simulator.h"
#include "simulator/Warp.h"

namespace vyre::rt::sim {

constexpr uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1;
  return hash ^ hash >> 29;
}

constexpr uint64_t volumeOf(Dim3 shape) {
  return uint64_t(shape.x) * shape.y * shape.z;
}

/// Where element `index` of `shape` is on an axis, x being fastest.
constexpr uint64_t coordinate(uint64_t index, Dim3 shape, unsigned axis) {
  if (index < shape.x)
    return axis == 0 ? index : 0;
  return axis == 0   ? index % shape.x
         : axis == 1 ? index / shape.x % shape.y
                     : index / shape.x / shape.y;
}

struct LaunchShape {
  Dim3 grid, block;
  uint32_t dynamicSharedBytes = 0;
  /// How many blocks the device holds at once.
  uint64_t residentBlocks = 0;
  /// Where `grid.sync()` of cooperative groups keeps its counter, or 0.
  uint64_t workspace = 0;
  /// Each block updates this address once in each grid barrier.
  uint64_t barrierWord = 0;
};

/// One thread at one instruction.
struct Actor {
  Actor(std::string what, uint64_t block, uint32_t thread,
        const Instruction &in)
      : what(std::move(what)), block(block), thread(thread), in(&in) {}
  Actor(std::string what, const Warp &warp, unsigned lane,
        const Instruction &in)
      : Actor(std::move(what), warp.block->index, warp.threadOf(lane), in) {}

  std::string what;
  uint64_t block;
  uint32_t thread;
  const Instruction *in;
};

class Checker;

class Launch {
public:
  /// `parameters` is laid out as the entry's frame says.
  Launch(const Entry &entry, const LaunchShape &shape,
         std::vector<std::byte> parameters, const Options &options,
         Memory &memory, Counters &counters);
  /// Counts the work, and frees the workspace.
  ~Launch();

  /// Runs the grid until no thread can go on, and says whether any did. Throws
  /// the first `Finding`.
  bool run();
  /// If not, only a change of memory can let `run` get further.
  bool isOver() const { return hasEnded; }
  [[noreturn]] void failStuck() const;

  /// Ends the launch, by throwing a `Finding`.
  [[noreturn]] void fail(Finding::Kind kind, std::string message,
                         const std::vector<Actor> &actors,
                         uint64_t address = 0) const;
  /// Such as "byte 8 of shared variable 'tile' of 64 bytes".
  std::string describe(uint64_t generic) const;

  /// The variable nearest to a generic address outside global memory, or null.
  const Frame::Variable *variableNear(uint64_t generic) const;
  uint32_t sizeOf(const Frame::Variable &variable) const {
    return variable.isDynamic ? shape.dynamicSharedBytes : variable.bytes;
  }
  /// Within its frame.
  uint32_t offsetOf(const Frame::Variable &variable) const {
    return variable.isDynamic ? dynamicSharedOffset : variable.offset;
  }

  const Entry &entry;
  const LaunchShape shape;
  const Options &options;
  Memory &memory;
  Counters &counters;
  std::vector<std::byte> parameters;
  /// Null without `Options::check`.
  std::unique_ptr<Checker> checker;
  /// As in `Simulator::allowEqualStores`.
  bool allowsEqualStores = false;
  /// Set by anything that a launch stuck for ever would not keep doing.
  bool hasProgressed = false;
  /// What `%clock` reads.
  uint64_t ticks = 0;

private:
  void createBlock();
  void start(Block &block, uint64_t index);
  uint64_t random();

  uint64_t startedBlocks = 0;
  bool hasEnded = false;
  uint32_t dynamicSharedOffset;
  uint64_t randomState;
  std::deque<Block> blocks;
};

/// Such as "store" or "block-scope atomic".
std::string describeAccess(const Instruction &in);
/// Such as "3,0,0".
std::string describeIndex(uint64_t index, Dim3 shape);
std::string describeGlobal(const Memory &memory, uint64_t address);
Finding::Party describeActor(const Actor &actor, const Entry &entry,
                             const LaunchShape &shape);
std::string hex(uint64_t value);

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_LAUNCH_H
