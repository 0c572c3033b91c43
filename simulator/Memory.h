//===- Memory.h - The simulated address space -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The top 24 bits of an address pick a slot. Each allocation sits in the middle
// of a slot of its own, so that finding it is one table look-up and no stray
// 32-bit index reaches a neighbour. The first slots are the windows of the
// other state spaces, whose variables are kept apart in the same way, and then
// the host's own addresses.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_SIMULATOR_MEMORY_H
#define VYRE_SIMULATOR_MEMORY_H

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <string>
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

/// Hosts give a process addresses of at most 48 bits.
constexpr uint64_t hostSlots = uint64_t(1) << (48 - slotShift);

constexpr bool isHostAddress(uint64_t generic) {
  return generic && generic >> slotShift < hostSlots &&
         spaceOf(generic) == Space::Global;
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
  enum Kind : uint8_t {
    Ordinary,
    /// Outside the capacity.
    Internal,
    /// From a kernel's `malloc`.
    Heap,
    // These have the host's addresses, and are outside the capacity too.
    Pinned,
    Managed,
    Registered,
  };
  Kind kind = Ordinary;
  uint64_t base = 0;
  /// 0 once freed.
  uint64_t size = 0;
  std::byte *data = nullptr;
  /// Null if the host owns `data`.
  Bytes storage;
  /// When tracked, a byte for each of `data`: 1 once that has been written.
  Bytes written;
  /// For messages; empty for "an allocation".
  std::string name;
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
  void setName(uint64_t address, std::string name);

  uint64_t allocateForKernel(uint64_t bytes);
  /// A launch may still watch the bytes, or remember accesses to them, so their
  /// slot stays taken until `reclaim`.
  bool freeForKernel(uint64_t address);
  void reclaim();

  /// Memory that both sides reach, `Pinned` or `Managed`.
  std::byte *allocateOnHost(uint64_t bytes, Allocation::Kind kind);
  /// Returns false if kernels already reach a part of the range.
  bool registerHost(std::byte *first, uint64_t bytes);
  /// Returns false unless `address` starts an allocation of this kind.
  bool freeOnHost(uint64_t address, Allocation::Kind kind);

  /// The live allocation nearest to `address`, which need not contain it.
  const Allocation *near(uint64_t address) const {
    uint64_t slot = address >> slotShift;
    if (slot < hostSlots)
      return nearOnHost(address);
    return slot < slots.size() && slots[slot].size ? &slots[slot] : nullptr;
  }

  /// For the host. These return null unless one allocation holds the range.
  const std::byte *forReading(uint64_t address, uint64_t bytes) const;
  std::byte *forWriting(uint64_t address, uint64_t bytes);

private:
  Allocation &place(uint64_t bytes);
  const Allocation *nearOnHost(uint64_t address) const;
  using HostRanges = std::map<uint64_t, Allocation>;
  /// The first that ends after `address`.
  HostRanges::const_iterator hostRangeFrom(uint64_t address) const;
  const Allocation *holding(uint64_t address, uint64_t bytes) const;

  std::vector<Allocation> slots;
  std::deque<uint64_t> freeSlots;
  std::vector<uint64_t> freedByKernels;
  /// By their bases. They do not overlap.
  HostRanges hostRanges;
  uint64_t available;
  bool tracksWrites;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_MEMORY_H
