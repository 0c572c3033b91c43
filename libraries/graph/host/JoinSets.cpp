//===- JoinSets.cpp - Components of a graph of labels ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each root hooks onto its least neighbour, and pointer jumping flattens the
// trees (Shiloach and Vishkin, 1982). So the rounds grow with the logarithm of
// the number of labels, and not with the length of paths. A label's parent may
// be on any rank, which is why this does without ghosts.
//
//===----------------------------------------------------------------------===//

#include "libraries/graph/host/JoinSets.h"
#include "io/Dealing.h"
#include "io/IdTable.h"

namespace vyre::rt::detail {

/// Replaces each of `numbers` with its element of a shared array. It asks for
/// each once, since most lead to the same few roots.
static Status replace(const Ranks &ranks, const Starts &starts,
                      const std::vector<uint64_t> &own,
                      std::vector<uint64_t> &numbers) {
  IdTable<uint64_t> distinct;
  distinct.insertAll(
      numbers.size(), [&](size_t i) { return numbers[i]; },
      [&](size_t i, uint32_t place) { numbers[i] = place; });
  VYRE_LET(found, lookUp(ranks, starts, own, distinct.keys()));
  for (uint64_t &number : numbers)
    number = found[number];
  return {};
}

/// Makes each parent a root.
static Status flatten(const Ranks &ranks, const Starts &starts,
                      std::vector<uint64_t> &parents) {
  std::vector<size_t> moving;
  for (size_t i = 0; i < parents.size(); ++i)
    if (parents[i] != starts[ranks.rank()] + i)
      moving.push_back(i);
  while (true) {
    VYRE_LET(left, ranks.sum({moving.size()}));
    if (left[0] == 0)
      return {};
    std::vector<uint64_t> above(moving.size());
    std::ranges::transform(moving, above.begin(),
                           [&](size_t i) { return parents[i]; });
    VYRE_TRY(replace(ranks, starts, parents, above));
    size_t kept = 0;
    for (size_t i = 0; i < moving.size(); ++i)
      if (std::exchange(parents[moving[i]], above[i]) != above[i])
        moving[kept++] = moving[i];
    moving.resize(kept);
  }
}

Result<std::vector<Relabelling>> joinSets(const Ranks &ranks,
                                          std::vector<uint64_t> pairs) {
  IdTable<uint64_t> table;
  table.insertAll(
      pairs.size(), [&](size_t i) { return pairs[i]; },
      [&](size_t i, uint32_t place) { pairs[i] = place; });
  PagedArray<uint64_t> known = table.takeKeys();
  VYRE_LET(labels, numberKeys<uint64_t>(
                       ranks, known.size(), [&](size_t i) { return known[i]; },
                       [&](size_t i, uint64_t number) { known[i] = number; }));
  for (uint64_t &end : pairs)
    end = known[end];
  uint64_t first = labels.starts[ranks.rank()];
  std::vector<uint64_t> parents(labels.own.size());
  std::iota(parents.begin(), parents.end(), first);

  while (true) {
    VYRE_LET(left, ranks.sum({pairs.size()}));
    if (left[0] == 0)
      break;
    VYRE_TRY(scatter<Relabelling>(
        ranks, pairs.size() / 2,
        [&](size_t i, auto send) {
          auto [low, high] = std::minmax(pairs[2 * i], pairs[2 * i + 1]);
          send(ownerOf(labels.starts, high), {high, low});
        },
        [&](std::span<const Relabelling> hooks) {
          for (auto [root, least] : hooks)
            parents[root - first] = std::min(parents[root - first], least);
        }));
    VYRE_TRY(flatten(ranks, labels.starts, parents));
    VYRE_TRY(replace(ranks, labels.starts, parents, pairs));
    size_t kept = 0;
    for (size_t i = 0; i < pairs.size(); i += 2)
      if (pairs[i] != pairs[i + 1]) {
        pairs[kept++] = pairs[i];
        pairs[kept++] = pairs[i + 1];
      }
    pairs.resize(kept);
  }

  VYRE_TRY(replace(ranks, labels.starts, labels.own, parents));
  std::vector<Relabelling> changes;
  for (size_t i = 0; i < parents.size(); ++i)
    if (parents[i] != labels.own[i])
      changes.push_back({labels.own[i], parents[i]});
  return changes;
}

} // namespace vyre::rt::detail
