//===- HashTable.h - A concurrent hash table --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Open addressing with linear probing. A slot changes once, from empty to its
// entry, so all who insert one key walk the same slots and meet in the same.
//
//   HashTable<uint64_t> seen{b.scratch<uint64_t>("seen", slots)};
//   auto result = seen.insert(mixHash(key), key,
//                             [&](U64 other) { return other == key; });
//   b.when(result.isFirst, [&] { ... });
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_HASHTABLE_H
#define VYRE_PRIMITIVES_HASHTABLE_H

#include "Vyre/Builder/ProgramBuilder.h"

namespace vyre {

/// A hash in which every bit depends on every bit of `key`.
inline U32 mixHash(U32 key) {
  key = (key ^ (key >> 16)) * 0x85EBCA6Bu;
  key = (key ^ (key >> 13)) * 0xC2B2AE35u;
  return key ^ (key >> 16);
}
inline U32 mixHash(U64 key) {
  key = (key ^ (key >> 32)) * 0x9E3779B97F4A7C15u;
  key = (key ^ (key >> 32)) * 0xD6E8FEB86659FD93u;
  return (key >> 32).to<uint32_t>();
}

/// Adds a word to the hash of those before it. Finish with `mixHash`.
inline U32 combineHash(U32 hash, U32 word) {
  hash = (hash ^ word) * 0x9E3779B1u;
  return hash ^ (hash >> 15);
}

/// A set of 32- or 64-bit entries, each a key or a reference to one. Items of a
/// parallel op may insert and look up at once. Nothing is ever removed.
template <typename T>
struct HashTable {
  using Entry = Scalar<T>;
  /// Whether an entry of the table has the key in question.
  using Matches = llvm::function_ref<Bool(Entry)>;

  struct Insertion {
    /// True for exactly one of those who insert a new key.
    Bool isFirst;
    /// The key is absent, and found no slot. The fields below mean nothing.
    Bool isFull;
    /// What the table now holds for the key, and where.
    Entry entry;
    U32 slot;

    auto fields() const { return std::tuple(isFirst, isFull, entry, slot); }
  };
  struct Lookup {
    Bool found;
    /// These mean something only if the key was found.
    Entry entry;
    U32 slot;

    auto fields() const { return std::tuple(found, entry, slot); }
  };

  /// Their number is a power of two.
  Buffer<T> slots;
  /// What a free slot holds. It is never an entry.
  T empty = 0;
  /// Set this if `Matches` reads memory that an entry's inserter wrote in the
  /// same parallel op. Inserting then releases, and finding acquires.
  bool publishes = false;
  /// The most slots that one call tries. A bound keeps a table that is nearly
  /// full from taking quadratic time to say so.
  uint32_t maxProbes = ~0u;

  void requireSize() const {
    U32 size = slots.size();
    slots.builder().require(
        (size != 0) & ((size & (size - 1)) == 0),
        "expected a power of two for the slots of a hash table, found {}",
        {size});
  }

  /// A parallel op.
  void clear() const {
    slots.builder().forall(slots.size(),
                           [&](U32 slot) { slots.store(slot, empty); });
  }

  /// The slot where the search for a key starts.
  U32 home(U32 hash) const { return hash & (slots.size() - 1); }
  void prefetch(U32 hash) const { slots.prefetch(home(hash)); }
  /// What that slot holds.
  Entry firstEntry(U32 hash) const { return load(home(hash)); }

  /// Adds `entry`, unless the table has one that matches.
  Insertion insert(U32 hash, Entry entry, Matches matches) const {
    ProgramBuilder &b = slots.builder();
    Sync sync{publishes ? Ordering::AcqRel : Ordering::Relaxed};
    Probe last = probe(hash, matches, [&](U32 slot) {
      Entry seen = load(slot);
      return b.choose(
          seen == empty,
          [&] { return slots.compareAndSwap(slot, empty, entry, sync); },
          [&] { return seen; });
    });
    Bool isFirst = last.entry == empty;
    return {isFirst, !(isFirst | last.matched),
            b.select(isFirst, entry, last.entry), last.slot};
  }

  /// A key that another item inserts meanwhile may be found or not.
  Lookup lookUp(U32 hash, Matches matches) const {
    Probe last = probe(hash, matches, [&](U32 slot) { return load(slot); });
    return {last.matched, last.entry, last.slot};
  }

private:
  struct Probe {
    Bool matched;
    Entry entry;
    U32 slot, step;

    auto fields() const { return std::tuple(matched, entry, slot, step); }
  };

  Entry load(U32 slot) const {
    return slots.atomicLoad(
        slot, {publishes ? Ordering::Acquire : Ordering::Relaxed});
  }

  /// Walks until `visit` gives an entry that matches or is empty.
  Probe probe(U32 hash, Matches matches,
              llvm::function_ref<Entry(U32)> visit) const {
    ProgramBuilder &b = slots.builder();
    U32 limit = min(slots.size(), maxProbes);
    Probe start{b.boolean(false), Entry::constant(b, empty), hash, b.u32(0)};
    return b.doWhile(start, [&](const Probe &before) {
      U32 slot = home(hash + before.step), step = before.step + 1;
      Entry entry = visit(slot);
      Bool isTaken = entry != empty;
      Bool matched = b.andThen(isTaken, [&] { return matches(entry); });
      return Repeat(isTaken & !matched & (step < limit),
                    Probe{matched, entry, slot, step});
    });
  }
};

} // namespace vyre

#endif // VYRE_PRIMITIVES_HASHTABLE_H
