//===- HashSet.cpp - A concurrent set of numbers --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/HashSet.h"

using namespace vyre;

/// Runs this long first appear in a table that is about half full, so no count
/// of the slots has to be kept.
constexpr uint32_t maxProbes = 64;

/// The high half of one product depends on all bits of a group.
static U32 hashOf(U64 group) {
  return (((group ^ (group >> 32)) * 0x9E3779B97F4A7C15) >> 32).to<uint32_t>();
}

HashSet::HashSet(Buffer<uint64_t> slots, U32 keyBits)
    : table{.slots = slots.unchecked(), .maxProbes = maxProbes} {
  ProgramBuilder &b = slots.builder();
  table.requireSize();
  b.require(keyBits < 64, "expected keys of at most 63 bits, found {}",
            {keyBits});
  shift = b.u64(1);
  for (uint32_t bits = 2; bits <= 5; ++bits)
    shift = b.select(keyBits <= 64 + bits - (1 << bits), b.u64(bits), shift);
  width = 1 << shift;
}

U64 HashSet::bitOf(U64 key) const { return 1 << (key & (width - 1)); }

HashSet::Insertion HashSet::insertGroup(U64 group, U64 members) const {
  ProgramBuilder &b = group.builder();
  auto found =
      table.insert(hashOf(group), (group << width) | members,
                   [&](U64 entry) { return (entry >> width) == group; });
  Bool isNew = b.choose(((~found.entry & members) != 0) & !found.isFull,
                        [&] {
                          U64 before = table.slots.atomic(Combiner::Or,
                                                          found.slot, members);
                          return (~before & members) != 0;
                        },
                        [&] { return found.isFirst; });
  return {isNew, found.isFull};
}

HashSet::Insertion HashSet::insert(U64 key) const {
  return insertGroup(key >> shift, bitOf(key));
}

Bool HashSet::contains(U64 key) const {
  U64 group = key >> shift;
  auto result = table.lookUp(
      hashOf(group), [&](U64 entry) { return (entry >> width) == group; });
  return result.found & ((result.entry & bitOf(key)) != 0);
}

Bool HashSet::surelyContains(U64 key) const {
  U64 group = key >> shift, bit = bitOf(key);
  U64 entry = table.slots.atomicLoad(table.home(hashOf(group)));
  return (entry & ((~uint64_t(0) << width) | bit)) == ((group << width) | bit);
}

void HashSet::forEachGroup(
    llvm::function_ref<void(U64 first, U32 members)> body) const {
  ProgramBuilder &b = width.builder();
  b.forall(table.slots.size(), [&](U32 slot) {
    U64 entry = table.slots[slot];
    b.when(entry != 0, [&] {
      body(entry >> width << shift,
           (entry & ((1 << width) - 1)).to<uint32_t>());
    });
  });
}

Bool HashSet::addAll(const HashSet &other) const {
  ProgramBuilder &b = width.builder();
  return b.region("hash_set.add_all", [&] {
    Words isFull = b.scratch("is_full", 1);
    other.forEachGroup([&](U64 first, U32 members) {
      Insertion result = insertGroup(first >> shift, members.to<uint64_t>());
      isFull.reduce(Combiner::Or, 0, result.isFull.to<uint32_t>());
    });
    return isFull[0] == 0;
  });
}
