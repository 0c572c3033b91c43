//===- Memory.h - The simulated address space -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The top 24 bits of an address pick a slot. Each allocation sits in the middle
// of a slot of its own, so that finding it is one table look-up and no stray
// 32-bit index reaches a neighbour. The first slots are the windows of the
// other state spaces, whose variables are kept apart in the same way.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_SIMULATOR_MEMORY_H
#define VYRE_SIMULATOR_MEMORY_H

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <memory>
#include <vector>

namespace vyre::rt::sim {

/// Constant memory is global memory that no instruction writes.
enum class Space : uint8_t { Generic, Shared, Local, Param, Global, Const };

constexpr unsigned slotShift = 40;
constexpr unsigned variableShift = 21;

/// What turns an address in `space` into a generic one.
constexpr uint64_t windowOf(Space space) {
  return space < Space::Global ? uint64_t(space) << slotShift : 0;
}

constexpr Space spaceOf(uint64_t generic) {
  uint64_t slot = generic >> slotShift;
  return slot == 0 || slot >= uint64_t(Space::Global) ? Space::Global
                                                      : Space(slot);
}

/// The address of a shared, local or parameter variable within its space.
constexpr uint64_t variableAddress(uint64_t index) {
  return (2 * index + 1) << (variableShift - 1);
}

/// What fresh memory holds, so that nothing comes to rely on zeros.
constexpr int poisonByte = 0xcd;

struct FreeBytes {
  void operator()(std::byte *bytes) const { std::free(bytes); }
};
using Bytes = std::unique_ptr<std::byte, FreeBytes>;

/// Zeros, which the host commits as they are touched. Throws `bad_alloc`.
Bytes allocateZeros(uint64_t count);

struct Allocation {
  uint64_t base = 0;
  /// 0 once freed.
  uint64_t size = 0;
  Bytes data;
  /// When tracked, a byte for each of `data`: 1 once that has been written.
  Bytes written;
  bool isInternal = false;
};

/// Global memory.
class Memory {
public:
  Memory(uint64_t capacity, bool tracksWrites);

  /// Returns 0 when there is no room.
  uint64_t allocate(uint64_t bytes);
  /// For what a real driver sets aside, outside the capacity. Never returns 0.
  uint64_t allocateInternal(uint64_t bytes);
  /// Returns false unless `address` starts a live allocation.
  bool free(uint64_t address);
  uint64_t availableBytes() const { return available; }

  /// The live allocation nearest to `address`, which need not contain it.
  const Allocation *near(uint64_t address) const {
    uint64_t slot = address >> slotShift;
    return slot < slots.size() && slots[slot].size ? &slots[slot] : nullptr;
  }

  /// For the host. These return null unless one allocation holds the range.
  const std::byte *forReading(uint64_t address, uint64_t bytes) const;
  std::byte *forWriting(uint64_t address, uint64_t bytes);

private:
  Allocation &place(uint64_t bytes);
  const Allocation *holding(uint64_t address, uint64_t bytes) const;

  std::vector<Allocation> slots;
  std::deque<uint64_t> freeSlots;
  uint64_t available;
  bool tracksWrites;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_MEMORY_H
