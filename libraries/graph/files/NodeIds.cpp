//===- NodeIds.cpp - The ids of a graph's nodes ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/NodeIds.h"
#include "io/Numbers.h"
#include "io/Text.h"

#include <atomic>
#include <numeric>

namespace vyre::rt::detail {
namespace {

class RangeIds final : public NodeIds {
public:
  RangeIds(uint32_t first, uint32_t count) : first(first), count(count) {}

  uint32_t size() const override { return count; }
  std::string idOf(uint32_t node) const override {
    return std::to_string(first + node);
  }
  std::optional<uint32_t> find(std::string_view id) const override {
    std::optional<uint64_t> value = parseCount(id);
    if (!value || *value - first >= count)
      return std::nullopt;
    return static_cast<uint32_t>(*value - first);
  }

private:
  uint32_t first;
  uint32_t count;
};

/// Integers in rising order, found by bisection.
class SortedIds : public NodeIds {
public:
  /// The node spelled as `id` is, else the only one of the same value.
  std::optional<uint32_t> find(std::string_view id) const final {
    std::optional<Numeral> numeral = parseNumeral(id);
    if (!numeral || numeral->rounded)
      return std::nullopt;
    auto compare = [&](uint32_t node) {
      return compareValues(idOf(node), numeral->text);
    };
    uint32_t first = 0;
    for (uint32_t last = size(); first < last;) {
      uint32_t middle = std::midpoint(first, last);
      if (compare(middle) < 0)
        first = middle + 1;
      else
        last = middle;
    }
    uint32_t node = first;
    for (; node < size() && compare(node) == 0; ++node)
      if (idOf(node) == numeral->text)
        return node;
    return node == first + 1 ? std::optional(first) : std::nullopt;
  }
};

class IntegerIds final : public SortedIds {
public:
  IntegerIds(PagedArray<uint64_t> values, bool areSigned)
      : values(std::move(values)), areSigned(areSigned) {}

  uint32_t size() const override { return values.size(); }
  std::string idOf(uint32_t node) const override {
    return Integer{values[node], areSigned && values[node] >> 63}.toString();
  }

private:
  PagedArray<uint64_t> values;
  bool areSigned;
};

class NumeralIds final : public SortedIds {
public:
  explicit NumeralIds(StringList numerals) : numerals(std::move(numerals)) {}

  uint32_t size() const override { return numerals.size(); }
  std::string idOf(uint32_t node) const override {
    return std::string(numerals[node]);
  }

private:
  StringList numerals;
};

class NameIds final : public NodeIds {
public:
  explicit NameIds(IdTable<std::string_view> names) : names(std::move(names)) {}

  uint32_t size() const override { return names.keys().size(); }
  std::string idOf(uint32_t node) const override {
    return std::string(names.keys()[node]);
  }
  std::optional<uint32_t> find(std::string_view id) const override {
    return names.find(id);
  }
  bool areIntegers() const override { return false; }

private:
  IdTable<std::string_view> names;
};

/// A 64-bit sort key and where it came from, in twelve bytes.
struct Keyed {
  uint32_t high;
  uint32_t low;
  uint32_t index;

  static Keyed of(uint64_t key, size_t index) {
    return {static_cast<uint32_t>(key >> 32), static_cast<uint32_t>(key),
            static_cast<uint32_t>(index)};
  }
  uint64_t key() const { return uint64_t{high} << 32 | low; }
};

} // namespace

SharedIds rangeIds(uint32_t first, uint32_t count) {
  return std::make_shared<RangeIds>(first, count);
}

SharedIds nameIds(IdTable<std::string_view> names) {
  return std::make_shared<NameIds>(std::move(names));
}

SharedIds sortedIds(PagedArray<uint64_t> values) {
  return std::make_shared<IntegerIds>(std::move(values), false);
}

SharedIds sortedIds(StringList numerals) {
  return std::make_shared<NumeralIds>(std::move(numerals));
}

bool precedesNumeral(std::string_view left, std::string_view right) {
  int sign = compareValues(left, right);
  return sign ? sign < 0 : left.size() < right.size();
}

std::optional<std::string> describeTwins(const NodeIds &ids) {
  std::string previous;
  for (uint32_t node = 0; node < ids.size(); ++node) {
    std::string id = ids.idOf(node);
    if (node > 0 && compareValues(previous, id) == 0)
      return "the ids " + quote(previous) + " and " + quote(id) +
             " are different nodes, since leading zeros count";
    previous = std::move(id);
  }
  return std::nullopt;
}

IdTable<uint64_t> tabulateIntegers(Edges &edges) {
  IdTable<uint64_t> table;
  auto endOf = [&](size_t i) -> uint32_t & {
    return i % 2 ? edges.list[i / 2].target : edges.list[i / 2].source;
  };
  table.insertAll(2 * edges.list.size(), endOf,
                  [&](size_t i, uint32_t number) { endOf(i) = number; });
  return table;
}

/// Numbers ids from `first` to `last` by their rank in a bitmap.
static SharedIds numberDenseIntegers(Edges &edges, uint32_t first,
                                     uint32_t last) {
  struct Word {
    uint32_t bits;
    uint32_t idsBefore;
  };
  PagedArray<Word> words(last / 32 - first / 32 + 1);
  auto wordOf = [&](uint32_t id) -> Word & {
    return words[id / 32 - first / 32];
  };
  for (Edge edge : edges.list)
    for (uint32_t id : {edge.source, edge.target})
      wordOf(id).bits |= 1U << id % 32;
  uint32_t count = 0;
  for (Word &word : words)
    word.idsBefore = std::exchange(count, count + std::popcount(word.bits));

  if (count - 1 == last - first) {
    if (first != 0)
      edges.renumber([&](uint32_t id) { return id - first; });
    return rangeIds(first, count);
  }
  edges.renumber([&](uint32_t id) -> uint32_t {
    Word word = wordOf(id);
    return word.idsBefore + std::popcount(word.bits & ((1U << id % 32) - 1));
  });
  PagedArray<uint64_t> values;
  for (size_t word = 0; word < words.size(); ++word)
    for (uint32_t bits = words[word].bits; bits; bits &= bits - 1)
      values.push((first / 32 + word) * 32 + std::countr_zero(bits));
  return sortedIds(std::move(values));
}

SharedIds numberSmallIntegers(Edges &edges) {
  if (edges.list.empty())
    return rangeIds(0, 0);
  uint32_t first = UINT32_MAX, last = 0;
  for (Edge edge : edges.list) {
    first = std::min(first, std::min(edge.source, edge.target));
    last = std::max(last, std::max(edge.source, edge.target));
  }
  // The bitmap may take two bytes per edge.
  if ((last - first) / 8 <= edges.list.size())
    return numberDenseIntegers(edges, first, last);
  PagedArray<uint64_t> values = tabulateIntegers(edges).takeKeys();
  return numberIntegers(edges, std::move(values), false);
}

/// Sorts `values` by their bits xor `bias`. They drain into buckets by range,
/// which saves half of the comparisons and lets two threads share the rest.
static PagedArray<Keyed> sortKeys(PagedArray<uint64_t> values, uint64_t bias) {
  constexpr unsigned bucketBits = 11;
  uint64_t least = UINT64_MAX, most = 0;
  for (uint64_t value : values) {
    least = std::min(least, value ^ bias);
    most = std::max(most, value ^ bias);
  }
  unsigned shift = std::bit_width((most - least) >> bucketBits);
  // The end of each bucket: first its length, then a cursor from its start.
  std::vector<uint32_t> bounds((1 << bucketBits) + 1);
  auto endOf = [&](uint64_t value) -> uint32_t & {
    return bounds[1 + (((value ^ bias) - least) >> shift)];
  };
  for (uint64_t value : values)
    ++endOf(value);
  std::exclusive_scan(bounds.begin(), bounds.end(), bounds.begin(), 0U);

  PagedArray<Keyed> sorted;
  sorted.extendTo(values.size());
  values.drain([&](size_t i) {
    sorted[endOf(values[i])++] = Keyed::of(values[i] ^ bias, i);
  });
  std::atomic<size_t> next = 1;
  auto sortBuckets = [&] {
    for (size_t i = next++; i < bounds.size(); i = next++)
      std::sort(
          sorted.begin() + bounds[i - 1], sorted.begin() + bounds[i],
          [](Keyed left, Keyed right) { return left.key() < right.key(); });
  };
  Worker worker;
  if (sorted.size() >= (1 << 16))
    worker.start(sortBuckets);
  sortBuckets();
  worker.wait();
  return sorted;
}

SharedIds numberIntegers(Edges &edges, PagedArray<uint64_t> values,
                         bool areSigned) {
  uint64_t bias = areSigned ? uint64_t{1} << 63 : 0;
  PagedArray<Keyed> sorted = sortKeys(std::move(values), bias);

  // Splitting `sorted` first keeps the peak below that of inverting it whole.
  PagedArray<uint64_t> distinct;
  PagedArray<uint32_t> order;
  std::vector<bool> isNew;
  sorted.drain([&](size_t i) {
    uint64_t value = sorted[i].key() ^ bias;
    isNew.push_back(distinct.empty() || distinct.end()[-1] != value);
    if (isNew.back())
      distinct.push(value);
    order.push(sorted[i].index);
  });
  PagedArray<uint32_t> nodes(order.size());
  uint32_t count = 0;
  order.drain([&](size_t i) { nodes[order[i]] = (count += isNew[i]) - 1; });
  edges.renumber([&](uint32_t index) { return nodes[index]; });
  return std::make_shared<IntegerIds>(std::move(distinct), areSigned);
}

SharedIds numberNumerals(Edges &edges, const StringList &numerals) {
  PagedArray<uint32_t> order(numerals.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](uint32_t left, uint32_t right) {
    return precedesNumeral(numerals[left], numerals[right]);
  });
  StringList distinct;
  PagedArray<uint32_t> nodes(order.size());
  for (uint32_t index : order) {
    if (distinct.size() == 0 ||
        distinct[distinct.size() - 1] != numerals[index])
      distinct.push(numerals[index]);
    nodes[index] = distinct.size() - 1;
  }
  edges.renumber([&](uint32_t index) { return nodes[index]; });
  return sortedIds(std::move(distinct));
}

} // namespace vyre::rt::detail
