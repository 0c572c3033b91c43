//===- IdTable.h - Numbering ids by first appearance ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_IDTABLE_H
#define VYRE_IO_IDTABLE_H

#include "io/PagedArray.h"

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace vyre::rt::detail {

/// Mixes every bit of `value` into every bit of the result, one to one.
inline uint64_t scramble(uint64_t value) {
  value = (value ^ value >> 32) * 0x9E3779B97F4A7C15;
  value = (value ^ value >> 29) * 0xBF58476D1CE4E5B9;
  return value ^ value >> 32;
}

/// Strings, end to end.
class StringList {
public:
  StringList() { starts.push(0); }

  size_t size() const { return starts.size() - 1; }
  std::string_view operator[](size_t index) const {
    return {bytes.begin() + starts[index], bytes.begin() + starts[index + 1]};
  }
  /// Where each string starts.
  const uint64_t *begin() const { return starts.begin(); }
  size_t byteCount() const { return bytes.size(); }
  void clear() {
    bytes.clear();
    starts.clear();
    starts.push(0);
  }
  void push(std::string_view text) {
    bytes.append(text.data(), text.size());
    starts.push(bytes.size());
  }

private:
  PagedArray<char> bytes;
  PagedArray<uint64_t> starts;
};

/// A hash set that numbers its keys, which are integers or strings. The keys
/// lie once in a list and a slot is one word, where a general map would take
/// several times the memory of a sparse graph's rows.
template <typename Key>
class IdTable {
  static constexpr bool isText = std::is_same_v<Key, std::string_view>;

public:
  using List = std::conditional_t<isText, StringList, PagedArray<uint64_t>>;
  static constexpr size_t maxBatch = 512;

  IdTable() { rebuild(4 * maxBatch); }

  const List &keys() const { return list; }
  /// Ends the table's life.
  List takeKeys() {
    slots = {};
    return std::move(list);
  }

  std::optional<uint32_t> find(Key key) const {
    uint32_t slot = slots[probe(key, hashOf(key))];
    return slot ? std::optional(numberIn(slot)) : std::nullopt;
  }

  /// Gives each key its number, a new one if it has none. A batch lets the
  /// cache misses of its keys overlap.
  void insert(std::span<const Key> batch, uint32_t *numbers) {
    if ((list.size() + batch.size()) * 5 > slots.size() * 4)
      rebuild(slots.size() + slots.size() / 2);
    // Each step of a key runs some keys after the one before. A loop of
    // prefetches alone would see most of them dropped.
    constexpr size_t lag = 16, lastStep = isText ? 3 : 2;
    uint64_t hashes[maxBatch];
    uint32_t likely[maxBatch];
    for (size_t i = 0; i < batch.size() + lastStep * lag; ++i) {
      if (i < batch.size()) {
        hashes[i] = hashOf(batch[i]);
        __builtin_prefetch(&slots[homeOf(hashes[i])]);
      }
      if (size_t at = i - lag; at < batch.size()) {
        likely[at] =
            slots[probeWith(hashes[at], [](uint32_t) { return true; })];
        if (likely[at])
          __builtin_prefetch(list.begin() + numberIn(likely[at]));
      }
      if constexpr (isText)
        if (size_t at = i - 2 * lag; at < batch.size() && likely[at])
          prefetchText(list[numberIn(likely[at])]);
      if (size_t at = i - lastStep * lag; at < batch.size())
        numbers[at] = insert(batch[at], hashes[at]);
    }
  }

  /// Inserts `keyOf(i)` for each `i` below `count`, and calls `take(i,
  /// number)`.
  void insertAll(size_t count, auto keyOf, auto take) {
    Key keys[maxBatch];
    uint32_t numbers[maxBatch];
    for (size_t first = 0; first < count; first += maxBatch) {
      size_t size = std::min(maxBatch, count - first);
      for (size_t i = 0; i < size; ++i)
        keys[i] = keyOf(first + i);
      insert({keys, size}, numbers);
      for (size_t i = 0; i < size; ++i)
        take(first + i, numbers[i]);
    }
  }

private:
  uint64_t hashOf(Key key) const {
    if constexpr (isText)
      return XXH3_64bits_withSeed(key.data(), key.size(), seed);
    else
      return scramble(key ^ seed);
  }
  size_t homeOf(uint64_t hash) const {
    return static_cast<__uint128_t>(hash) * slots.size() >> 64;
  }

  // A slot is 0 if empty. Else its low bits are a key's number plus one, and
  // the bits left over repeat the key's hash, which spares most comparisons.
  uint32_t slotFor(uint64_t hash, size_t number) const {
    return (static_cast<uint32_t>(hash) & ~numberMask) | (number + 1);
  }
  uint32_t numberIn(uint32_t slot) const { return (slot & numberMask) - 1; }

  /// The first slot for `hash` that is empty or whose key's number `fits`.
  template <typename Fits>
  size_t probeWith(uint64_t hash, Fits fits) const {
    for (size_t at = homeOf(hash);; at = at + 1 == slots.size() ? 0 : at + 1) {
      uint32_t slot = slots[at];
      if (!slot || ((slot ^ static_cast<uint32_t>(hash)) <= numberMask &&
                    fits(numberIn(slot))))
        return at;
    }
  }
  size_t probe(Key key, uint64_t hash) const {
    return probeWith(hash,
                     [&](uint32_t number) { return list[number] == key; });
  }

  uint32_t insert(Key key, uint64_t hash) {
    uint32_t &slot = slots[probe(key, hash)];
    if (!slot) {
      slot = slotFor(hash, list.size());
      list.push(key);
    }
    return numberIn(slot);
  }

  static void prefetchText(std::string_view text) {
    // memcmp loads whole vectors, which may reach the next cache line.
    __builtin_prefetch(text.data());
    __builtin_prefetch(text.data() + 31);
  }

  void rebuild(size_t size) {
    // The list has every key, so the old slots need not outlive this.
    slots = {};
    slots = PagedArray<uint32_t>(size);
    numberMask = std::min<uint64_t>(std::bit_ceil(size) - 1, UINT32_MAX);
    for (size_t number = 0; number < list.size(); ++number) {
      if (size_t coming = number + 16; coming < list.size())
        __builtin_prefetch(&slots[homeOf(hashOf(list[coming]))]);
      uint64_t hash = hashOf(list[number]);
      slots[probeWith(hash, [](uint32_t) { return false; })] =
          slotFor(hash, number);
    }
  }

  List list;
  PagedArray<uint32_t> slots;
  uint32_t numberMask = 0;
  /// Differs from run to run, so that no file collides by construction.
  uint64_t seed = scramble(reinterpret_cast<uintptr_t>(this));
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_IDTABLE_H
