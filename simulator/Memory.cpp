//===- Memory.cpp - The simulated address space ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Memory.h"

#include <algorithm>
#include <cstring>

namespace vyre::rt::sim {

constexpr uint64_t halfSlot = uint64_t(1) << (slotShift - 1);
constexpr uint64_t maxSlots = uint64_t(1) << (64 - slotShift);
/// Freed slots rest this long, so that a stale address faults.
constexpr size_t quarantinedSlots = 4096;
/// Poisoning commits memory, so it stops here.
constexpr uint64_t poisonedBytes = 1 << 20;

Bytes allocateZeros(uint64_t count) {
  void *bytes = std::calloc(std::max<uint64_t>(count, 1), 1);
  if (!bytes)
    throw std::bad_alloc();
  return Bytes(static_cast<std::byte *>(bytes));
}

Memory::Memory(uint64_t capacity, bool tracksWrites)
    : slots(size_t(Space::Global)), available(capacity),
      tracksWrites(tracksWrites) {}

Allocation &Memory::place(uint64_t bytes) {
  bool reuses = freeSlots.size() > quarantinedSlots;
  uint64_t slot = reuses ? freeSlots.front() : slots.size();
  if (bytes > halfSlot || slot == maxSlots)
    throw std::bad_alloc();

  Allocation allocation{(slot << slotShift) + halfSlot, bytes,
                        allocateZeros(bytes),
                        tracksWrites ? allocateZeros(bytes) : nullptr};
  std::memset(allocation.data.get(), poisonByte,
              std::min(bytes, poisonedBytes));
  if (reuses)
    freeSlots.pop_front();
  else
    slots.emplace_back();
  return slots[slot] = std::move(allocation);
}

uint64_t Memory::allocate(uint64_t bytes) {
  if (bytes > available)
    return 0;
  uint64_t address = place(bytes).base;
  available -= bytes;
  return address;
}

uint64_t Memory::allocateInternal(uint64_t bytes) {
  Allocation &allocation = place(bytes);
  allocation.isInternal = true;
  return allocation.base;
}

bool Memory::free(uint64_t address) {
  const Allocation *allocation = near(address);
  if (!allocation || allocation->base != address)
    return false;
  available += allocation->isInternal ? 0 : allocation->size;
  slots[address >> slotShift] = {};
  freeSlots.push_back(address >> slotShift);
  return true;
}

const Allocation *Memory::holding(uint64_t address, uint64_t bytes) const {
  const Allocation *allocation = near(address);
  bool holds = allocation && bytes <= allocation->size &&
               address - allocation->base <= allocation->size - bytes;
  return holds ? allocation : nullptr;
}

const std::byte *Memory::forReading(uint64_t address, uint64_t bytes) const {
  const Allocation *allocation = holding(address, bytes);
  return allocation ? allocation->data.get() + (address - allocation->base)
                    : nullptr;
}

std::byte *Memory::forWriting(uint64_t address, uint64_t bytes) {
  const Allocation *allocation = holding(address, bytes);
  if (!allocation)
    return nullptr;
  uint64_t offset = address - allocation->base;
  if (allocation->written)
    std::memset(allocation->written.get() + offset, 1, bytes);
  return allocation->data.get() + offset;
}

} // namespace vyre::rt::sim
