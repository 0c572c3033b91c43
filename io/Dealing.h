//===- Dealing.h - Moving the host's data among ranks -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All of these are collective, and belong inside `Ranks::together`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_IO_DEALING_H
#define VYRE_IO_DEALING_H

#include "Vyre/Runtime/Ranks.h"
#include "io/Packing.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace vyre::rt::detail {

/// The first number of each rank, and then the count of all.
using Starts = std::vector<uint64_t>;

inline unsigned ownerOf(const Starts &starts, uint64_t number) {
  return std::ranges::upper_bound(starts, number) - starts.begin() - 1;
}

/// Sends each rank its part of `bytes`. Gives what each rank sent, or a default
/// value if that was nothing.
template <typename T>
Result<std::vector<T>> swapPacked(const Ranks &ranks, const std::string &bytes,
                                  std::span<const Transport::Part> sent) {
  VYRE_LET(notices, ranks.announce(sent));
  std::vector<Transport::Part> received;
  uint64_t total = 0;
  for (const Ranks::Notice &notice : notices) {
    received.push_back({total, notice.size});
    total += notice.size;
  }
  auto inbox = std::make_unique_for_overwrite<char[]>(total);
  // A rank may have had no room for it.
  VYRE_TRY(ranks.announce());
  ranks.move(bytes.data(), sent, inbox.get(), received);
  std::vector<T> values(ranks.count());
  for (unsigned from = 0; from < ranks.count(); ++from)
    if (Unpacker unpacker{inbox.get() + received[from].offset};
        received[from].size)
      transfer(unpacker, values[from]);
  return values;
}

/// Sends `lists[r]` to rank `r`, and gives the list from each.
template <typename T>
Result<std::vector<std::vector<T>>> deal(const Ranks &ranks,
                                         std::vector<std::vector<T>> lists) {
  Packer packer;
  std::vector<Transport::Part> sent;
  for (std::vector<T> &list : lists) {
    size_t start = packer.bytes.size();
    if (!list.empty())
      transfer(packer, list);
    sent.push_back({start, packer.bytes.size() - start});
    list = std::vector<T>();
  }
  return swapPacked<std::vector<T>>(ranks, packer.bytes, sent);
}

/// Each rank's `value`, or a default one for a rank that is not `heard`.
template <typename T>
Result<std::vector<T>> gather(const Ranks &ranks, T value, bool heard = true) {
  Packer packer;
  if (heard)
    transfer(packer, value);
  return swapPacked<T>(
      ranks, packer.bytes,
      std::vector(ranks.count(), Transport::Part{0, packer.bytes.size()}));
}

/// The lists of all ranks, one after another.
template <typename T>
Result<std::vector<T>> join(const Ranks &ranks, std::vector<T> list) {
  bool heard = !list.empty();
  VYRE_LET(lists, gather(ranks, std::move(list), heard));
  std::vector<T> all;
  for (std::vector<T> &each : lists)
    std::ranges::move(each, std::back_inserter(all));
  return all;
}

/// The `value` of the rank `from`.
template <typename T>
Result<T> broadcast(const Ranks &ranks, T value, unsigned from = 0) {
  VYRE_LET(values, gather(ranks, std::move(value), ranks.rank() == from));
  return std::move(values[from]);
}

/// Where each rank's numbers start, if it has `count` of them.
inline Result<Starts> startsOf(const Ranks &ranks, uint64_t count) {
  VYRE_LET(notices, ranks.announce({}, {count}));
  Starts starts = {0};
  for (const Ranks::Notice &notice : notices)
    starts.push_back(starts.back() + notice.tally[0]);
  return starts;
}

/// Calls `step(first, end)` on the numbers below `count`, as often on each
/// rank, so that what is on its way takes little memory.
Status inBatches(const Ranks &ranks, uint64_t count, auto step) {
  constexpr uint64_t size = 1 << 14;
  VYRE_LET(notices, ranks.announce({}, {count}));
  uint64_t most = 0;
  for (const Ranks::Notice &notice : notices)
    most = std::max(most, notice.tally[0]);
  for (uint64_t first = 0; first < most; first += size)
    VYRE_TRY(step(std::min(first, count), std::min(first + size, count)));
  return {};
}

/// Calls `make(i, send)` for each `i` below `count`. What that passes to
/// `send(rank, item)` comes to that rank's `take(items)`.
template <typename T>
Status scatter(const Ranks &ranks, uint64_t count, auto make, auto take) {
  return inBatches(ranks, count, [&](uint64_t i, uint64_t end) -> Status {
    std::vector<std::vector<T>> lists(ranks.count());
    for (; i < end; ++i)
      make(i,
           [&](unsigned to, T item) { lists[to].push_back(std::move(item)); });
    VYRE_LET(received, deal(ranks, std::move(lists)));
    for (std::vector<T> &items : received)
      take(items);
    return {};
  });
}

/// For each `i` below `count`, has the rank `whoKnows(question)` work out the
/// `answer` to `questionOf(i)`, and calls `take(i, answer)`.
Status ask(const Ranks &ranks, uint64_t count, auto questionOf, auto whoKnows,
           auto answer, auto take) {
  using Question = std::decay_t<decltype(questionOf(0))>;
  using Answer = std::decay_t<decltype(answer(Question()))>;
  return inBatches(ranks, count, [&](uint64_t first, uint64_t end) -> Status {
    std::vector<std::vector<Question>> questions(ranks.count());
    std::vector<std::pair<unsigned, uint32_t>> places;
    for (uint64_t i = first; i < end; ++i) {
      Question question = questionOf(i);
      unsigned to = whoKnows(question);
      places.emplace_back(to, questions[to].size());
      questions[to].push_back(std::move(question));
    }
    VYRE_LET(asked, deal(ranks, std::move(questions)));
    std::vector<std::vector<Answer>> answers(ranks.count());
    for (unsigned from = 0; from < ranks.count(); ++from)
      for (const Question &question : asked[from])
        answers[from].push_back(answer(question));
    VYRE_LET(given, deal(ranks, std::move(answers)));
    for (auto [from, place] : places)
      take(first++, std::move(given[from][place]));
    return {};
  });
}

/// The `wanted` elements of an array of which each rank has its `own` part.
template <typename T>
Result<std::vector<T>> lookUp(const Ranks &ranks, const Starts &starts,
                              const std::vector<T> &own,
                              std::span<const uint64_t> wanted) {
  std::vector<T> found(wanted.size());
  VYRE_TRY(ask(
      ranks, wanted.size(), [&](size_t i) { return wanted[i]; },
      [&](uint64_t number) { return ownerOf(starts, number); },
      [&](uint64_t number) { return own[number - starts[ranks.rank()]]; },
      [&](size_t i, T value) { found[i] = std::move(value); }));
  return found;
}

/// Runs `lead(call)` on rank 0 alone. Whenever that does `call(request)`, all
/// ranks run the collective `serve(request)`.
template <typename Request>
Status follow(const Ranks &ranks, auto lead, auto serve) {
  using Order = std::optional<Request>;
  if (ranks.rank() == 0) {
    VYRE_TRY(lead([&](Request request) -> decltype(serve(request)) {
      VYRE_TRY(broadcast(ranks, Order(request)));
      return serve(request);
    }));
    VYRE_TRY(broadcast(ranks, Order()));
    return {};
  }
  while (true) {
    VYRE_LET(request, broadcast(ranks, Order()));
    if (!request)
      return {};
    VYRE_TRY(serve(*request));
  }
}

/// A rank's part of the distinct keys of all ranks, in order.
template <typename Key>
struct SortedKeys {
  std::vector<Key> own;
  Starts starts;
};

/// Numbers the distinct keys of all ranks in the order of `less`, by a sample
/// sort. `take(i, number)` gets that of `keyOf(i)`, which it may overwrite.
/// Keys between which the `coarser` order does not tell come to one rank.
template <typename Key, typename Less = std::less<>, typename Coarser = Less>
Result<SortedKeys<Key>> numberKeys(const Ranks &ranks, uint64_t count,
                                   auto keyOf, auto take, Less less = {},
                                   Coarser coarser = {}) {
  constexpr uint64_t samplesOfRank = 64;
  VYRE_LET(total, ranks.sum({count}));
  std::vector<Key> sample, splitters;
  uint64_t stride = total[0] / (samplesOfRank * ranks.count()) + 1;
  for (uint64_t i = 0; i < count; i += stride)
    sample.emplace_back(keyOf(i));
  VYRE_LET(samples, join(ranks, std::move(sample)));
  std::ranges::sort(samples, less);
  for (size_t i = 1; i < ranks.count() && !samples.empty(); ++i)
    splitters.push_back(samples[i * samples.size() / ranks.count()]);
  auto homeOf = [&](const Key &key) -> unsigned {
    return std::ranges::upper_bound(splitters, key, coarser) -
           splitters.begin();
  };

  std::vector<Key> own, arrived;
  auto absorb = [&] {
    std::ranges::sort(arrived, less);
    arrived.erase(std::unique(arrived.begin(), arrived.end()), arrived.end());
    std::vector<Key> all;
    all.reserve(own.size() + arrived.size());
    std::set_union(std::move_iterator(own.begin()),
                   std::move_iterator(own.end()), arrived.begin(),
                   arrived.end(), std::back_inserter(all), less);
    own = std::move(all);
    arrived.clear();
  };
  VYRE_TRY(scatter<Key>(
      ranks, count,
      [&](size_t i, auto send) {
        Key key(keyOf(i));
        unsigned home = homeOf(key);
        send(home, std::move(key));
      },
      [&](std::vector<Key> &keys) {
        std::ranges::move(keys, std::back_inserter(arrived));
        if (arrived.size() > own.size() / 2)
          absorb();
      }));
  absorb();
  arrived.shrink_to_fit();

  VYRE_LET(starts, startsOf(ranks, own.size()));
  VYRE_TRY(ask(
      ranks, count, [&](size_t i) { return Key(keyOf(i)); }, homeOf,
      [&](const Key &key) -> uint64_t {
        // Without a branch, the cache misses of several searches overlap.
        size_t place = 0;
        for (size_t left = own.size(); left > 1; left -= left / 2)
          place += less(key, own[place + left / 2]) ? 0 : left / 2;
        return starts[ranks.rank()] + place;
      },
      take));
  return SortedKeys<Key>{std::move(own), std::move(starts)};
}

} // namespace vyre::rt::detail

#endif // VYRE_IO_DEALING_H
