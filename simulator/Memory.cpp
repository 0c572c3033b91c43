//===- Memory.cpp - The simulated address space ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vyre::rt::sim {

constexpr uint64_t halfSlot = uint64_t(1) << (slotShift - 1);
constexpr uint64_t maxSlots = uint64_t(1) << (64 - slotShift);
/// Freed slots rest this long, so that a stale address faults.
constexpr size_t quarantinedSlots = 4096;
/// Poisoning commits memory, so it stops here.
constexpr uint64_t poisonedBytes = 1 << 20;
/// What the driver promises of every allocation.
constexpr uint64_t hostAlignment = 256;
/// An address further than this past host memory is not told relative to it.
constexpr uint64_t hostVicinity = 256;

Bytes allocateZeros(uint64_t count) {
  void *bytes = std::calloc(std::max<uint64_t>(count, 1), 1);
  if (!bytes)
    throw std::bad_alloc();
  return Bytes(static_cast<std::byte *>(bytes));
}

Memory::Memory(uint64_t capacity, bool tracksWrites)
    : slots(hostSlots), available(capacity), tracksWrites(tracksWrites) {}

Allocation &Memory::place(uint64_t bytes) {
  bool reuses = freeSlots.size() > quarantinedSlots;
  uint64_t slot = reuses ? freeSlots.front() : slots.size();
  if (bytes > halfSlot || slot == maxSlots)
    throw std::bad_alloc();

  Allocation allocation{.base = (slot << slotShift) + halfSlot,
                        .size = bytes,
                        .storage = allocateZeros(bytes),
                        .written =
                            tracksWrites ? allocateZeros(bytes) : nullptr};
  allocation.data = allocation.storage.get();
  std::memset(allocation.data, poisonByte, std::min(bytes, poisonedBytes));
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
  allocation.kind = Allocation::Internal;
  return allocation.base;
}

bool Memory::free(uint64_t address) {
  const Allocation *allocation = near(address);
  if (!allocation || allocation->base != address ||
      allocation->kind > Allocation::Internal)
    return false;
  available += allocation->kind == Allocation::Internal ? 0 : allocation->size;
  slots[address >> slotShift] = {};
  freeSlots.push_back(address >> slotShift);
  return true;
}

void Memory::setName(uint64_t address, std::string name) {
  if (near(address) && !isHostAddress(address))
    slots[address >> slotShift].name = std::move(name);
}

uint64_t Memory::allocateForKernel(uint64_t bytes) {
  uint64_t address = allocate(bytes);
  if (address)
    slots[address >> slotShift].kind = Allocation::Heap;
  return address;
}

bool Memory::freeForKernel(uint64_t address) {
  const Allocation *allocation = near(address);
  if (!allocation || allocation->base != address ||
      allocation->kind != Allocation::Heap)
    return false;
  freedByKernels.push_back(address >> slotShift);
  available += std::exchange(slots[address >> slotShift].size, 0);
  return true;
}

void Memory::reclaim() {
  for (; !freedByKernels.empty(); freedByKernels.pop_back()) {
    freeSlots.push_back(freedByKernels.back());
    slots[freedByKernels.back()] = {};
  }
}

Memory::HostRanges::const_iterator
Memory::hostRangeFrom(uint64_t address) const {
  auto after = hostRanges.upper_bound(address);
  if (after == hostRanges.begin())
    return after;
  auto before = std::prev(after);
  return address - before->first < before->second.size ? before : after;
}

const Allocation *Memory::nearOnHost(uint64_t address) const {
  auto range = hostRangeFrom(address);
  if (range == hostRanges.end() || range->first > address)
    range = hostRangeFrom(address - std::min(address, hostVicinity));
  return range != hostRanges.end() && range->first <= address ? &range->second
                                                              : nullptr;
}

std::byte *Memory::allocateOnHost(uint64_t bytes, Allocation::Kind kind) {
  if (bytes > halfSlot)
    throw std::bad_alloc();
  // The room at the end keeps a host's slip from spoiling the simulator's heap.
  Bytes storage = allocateZeros(bytes + 2 * hostAlignment);
  std::byte *data = storage.get() +
                    -reinterpret_cast<uintptr_t>(storage.get()) % hostAlignment;
  auto base = reinterpret_cast<uintptr_t>(data);
  // The host has freed these without unregistering them.
  for (auto stale = hostRangeFrom(base);
       stale != hostRanges.end() && stale->first < base + bytes;)
    stale = hostRanges.erase(stale);
  hostRanges[base] = {kind, base, bytes, data, std::move(storage)};
  return data;
}

bool Memory::registerHost(std::byte *first, uint64_t bytes) {
  auto base = reinterpret_cast<uintptr_t>(first);
  auto other = hostRangeFrom(base);
  if (other != hostRanges.end() && other->first < base + bytes)
    return false;
  hostRanges[base] = {Allocation::Registered, base, bytes, first};
  hostRanges[base].name = "a registered host buffer";
  return true;
}

bool Memory::freeOnHost(uint64_t address, Allocation::Kind kind) {
  auto range = hostRanges.find(address);
  if (range == hostRanges.end() || range->second.kind != kind)
    return false;
  hostRanges.erase(range);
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
  return allocation ? allocation->data + (address - allocation->base) : nullptr;
}

std::byte *Memory::forWriting(uint64_t address, uint64_t bytes) {
  const Allocation *allocation = holding(address, bytes);
  if (!allocation)
    return nullptr;
  uint64_t offset = address - allocation->base;
  if (allocation->written)
    std::memset(allocation->written.get() + offset, 1, bytes);
  return allocation->data + offset;
}

} // namespace vyre::rt::sim
