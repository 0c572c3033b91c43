//===- Warp.h - Running warps and blocks ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_WARP_H
#define VYRE_SIMULATOR_WARP_H

#include "simulator/Program.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vyre::rt::sim {

class Launch;
struct Block;

template <typename T>
using Row = std::array<T, warpSize>;

/// An operand of any width, in a form that is cheap to use lane by lane.
class Values {
public:
  Values(std::byte *row, Operand operand)
      : row(row), registerBytes(operand.registerBytes),
        isNegated(operand.isNegated),
        valueMask(operand.valueBytes ? lowBits(operand.valueBytes * 8) : 1),
        signBit(operand.isSigned ? valueMask / 2 + 1 : 0),
        registerMask(lowBits(operand.registerBytes * 8)) {}

  /// Extended as the operand's type says.
  uint64_t operator[](unsigned lane) const {
    return extended(registerBytes == 8 ? as<uint64_t>()[lane]
                    : registerBytes    ? as<uint32_t>()[lane]
                                       : (*as<Mask>() >> lane) ^ isNegated);
  }
  void set(unsigned lane, uint64_t value) const {
    value = extended(value);
    if (registerBytes == 8)
      as<uint64_t>()[lane] = value;
    else if (registerBytes)
      as<uint32_t>()[lane] = value & registerMask;
    else
      *as<Mask>() = (*as<Mask>() & ~(Mask(1) << lane)) | value << lane;
  }

private:
  template <typename T>
  T *as() const {
    return reinterpret_cast<T *>(row);
  }
  uint64_t extended(uint64_t value) const {
    return ((value & valueMask) ^ signBit) - signBit;
  }

  std::byte *row;
  uint8_t registerBytes;
  bool isNegated;
  uint64_t valueMask, signBit, registerMask;
};

struct Work {
  uint64_t instructions = 0, sectors = 0, atomics = 0;
};

/// Lanes that are at the same instruction.
struct Path {
  uint32_t pc;
  Mask lanes;
};

/// A value that a spinning loop saw.
struct Watch {
  const std::byte *location;
  uint64_t value;
  uint8_t bytes;
  uint32_t pc;

  bool hasChanged() const { return std::memcmp(location, &value, bytes) != 0; }
};

/// Lanes that are out of the running, so that they cost no time or starve no
/// others.
struct Sleeper {
  Path path;
  /// They wake when one of these changes.
  std::vector<Watch> watches;
  /// Unless 0, they also wake after this many of the warp's turns.
  uint32_t turns = 0;
};

/// How things stood when the current iteration of a loop began.
struct Iteration {
  Mask lanes = 0;
  uint32_t trips = 0, repeats = 0;
  uint64_t firstLaneHash = 0;
  /// Taken only once the first lane has stopped changing.
  std::optional<uint64_t> fullHash;
  uint64_t changes = 0, waits = 0, trace = 0, lastTraceStep = 0;
  Work work;
};

/// The lanes that wait in `shfl.sync` and its like, and what they brought.
struct Exchange {
  Mask lanes = 0;
  Mask votes = 0;
  Row<uint32_t> pc{}, members{};
  Row<uint64_t> value{};
};

/// Each live lane is in one place: `active`, `ready`, `sleepers`, `exchange` or
/// a barrier of its block.
struct Warp {
  static constexpr uint32_t never = UINT32_MAX;

  /// The registers, and the kernel's constants.
  std::array<std::byte *, 2> banks{};
  /// During a handler, that of the next instruction.
  uint32_t pc = 0;
  /// `active` must give way to `select` once `pc` reaches this.
  uint32_t joinPc = never;
  Mask active = 0, live = 0, launched = 0;
  Work work;
  /// Counts writes that changed memory.
  uint64_t changes = 0;
  /// Counts the times that lanes waited for others, or let them run.
  uint64_t waits = 0;
  /// A hash of the addresses that it has read.
  uint64_t trace = 0;
  /// The loop for which accesses are being added to `watches`.
  uint32_t watchedLoop = never;

  Launch *launch = nullptr;
  Block *block = nullptr;
  uint32_t index = 0;
  Path lastExit{};
  /// By falling `pc`.
  std::vector<Path> ready;
  std::vector<Sleeper> sleepers;
  std::vector<Watch> watches;
  std::vector<Iteration> iterations;
  Exchange exchange;
  Bytes registers, local;

  template <typename T>
  T *row(const Operand &operand) const {
    return reinterpret_cast<T *>(banks[operand.isConstant] + operand.offset);
  }
  Mask predicate(const Operand &operand) const {
    return *row<Mask>(operand) ^ -Mask(operand.isNegated);
  }
  void setPredicate(const Operand &operand, Mask value, Mask lanes) {
    Mask &bits = *row<Mask>(operand);
    bits = (bits & ~lanes) | (value & lanes);
  }

  Values values(const Operand &operand) const {
    return {row<std::byte>(operand), operand};
  }
  uint64_t read(const Operand &operand, unsigned lane) const {
    return values(operand)[lane];
  }
  void write(const Operand &operand, unsigned lane, uint64_t value) {
    values(operand).set(lane, value);
  }

  uint32_t threadOf(unsigned lane) const { return index * warpSize + lane; }

  /// Takes lanes out of `active`; the caller gives them another place.
  void suspend(Mask lanes) {
    active &= ~lanes;
    if (!active)
      joinPc = 0;
  }
  /// Lets suspended lanes go on.
  void resume(Path path);
  /// Sends active lanes to `target`.
  void jump(Mask lanes, uint32_t target) {
    if (lanes == active) {
      pc = target;
    } else {
      suspend(lanes);
      resume({target, lanes});
    }
  }
  /// Activates the lanes that are furthest behind. False if none can run.
  bool select();
  /// Wakes the sleepers that are due, and says whether any lane can run.
  bool wake();
  /// Runs up to `count` instructions.
  void run(const Instruction *code, uint32_t count);
};

constexpr unsigned barrierCount = 16;

struct Barrier {
  struct Waiter {
    Warp *warp;
    /// At the barrier's own instruction.
    Path path;
  };
  std::vector<Waiter> waiters;
  /// By warp.
  std::array<Mask, maxBlockThreads / warpSize> arrived{};
  /// Those all of whose live lanes have arrived.
  uint32_t completeWarps = 0;
  /// 0 for all that are live.
  uint32_t expectedWarps = 0;
  uint32_t threads = 0, trueThreads = 0;
};

struct Block {
  /// Its number in the grid, x fastest.
  uint64_t index = 0;
  /// Its place among the resident blocks.
  uint32_t slot = 0;
  uint32_t liveWarps = 0;
  std::vector<Warp> warps;
  std::vector<std::byte> shared;
  std::array<Barrier, barrierCount> barriers;
};

void runBranch(Warp &warp, const Instruction &in, Mask lanes);
void runExit(Warp &warp, const Instruction &in, Mask lanes);
void runLoopEnter(Warp &warp, const Instruction &in, Mask lanes);
void runLoopBack(Warp &warp, const Instruction &in, Mask lanes);

/// After lanes have exited, these release whoever was waiting only for them.
void completeExchanges(Warp &warp);
void completeBarriers(Block &block);

/// An instruction that is not in the PTX, and is not counted.
inline Instruction inserted(Handler run, Flow flow, uint32_t target = 0) {
  return {.run = run, .cost = 0, .flow = flow, .target = target};
}

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_WARP_H
