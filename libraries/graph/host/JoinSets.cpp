//===- JoinSets.cpp - Disjoint sets of the nodes of all ranks -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// In a round, each rank unites its own pairs, each root hooks onto the least
// root that any rank has found for it, and pointer jumping flattens the trees
// (Shiloach and Vishkin, 1982). The next round has only the pairs whose roots
// still differ. Two rounds at least halve the roots that are in a pair.
//
// A parent is below its child, so a path never returns to a rank that it has
// left. Each rank skips its own part of a path, so the jumps grow with the
// logarithm of the number of ranks, however long the path is.
//
//===----------------------------------------------------------------------===//

#include "libraries/graph/host/JoinSets.h"
#include "io/IdTable.h"

#include <bit>

namespace vyre::rt::detail {

/// Gives the distinct `nodes`, which are below `end`, and leaves the place of
/// each among those.
static PagedArray<uint64_t> takeDistinct(std::span<uint64_t> nodes,
                                         uint64_t end) {
  if (nodes.size() < end / 64) {
    IdTable<uint64_t> table;
    table.insertAll(
        nodes.size(), [&](size_t i) { return nodes[i]; },
        [&](size_t i, uint32_t place) { nodes[i] = place; });
    return table.takeKeys();
  }
  // A bitset is then no larger than the list, and faster than hashing.
  struct Word {
    uint64_t bits = 0, before = 0;
  };
  std::vector<Word> words(end / 64 + 1);
  for (uint64_t node : nodes)
    words[node / 64].bits |= uint64_t{1} << node % 64;
  PagedArray<uint64_t> distinct;
  distinct.reserve(nodes.size());
  for (uint64_t i = 0; i < words.size(); ++i) {
    words[i].before = distinct.size();
    for (uint64_t bits = words[i].bits; bits; bits &= bits - 1)
      distinct.push(64 * i + std::countr_zero(bits));
  }
  for (uint64_t &node : nodes) {
    auto [bits, before] = words[node / 64];
    node = before + std::popcount(bits & ((uint64_t{1} << node % 64) - 1));
  }
  return distinct;
}

/// For each of `nodes`, the place of the least one that `pairs` of places
/// connect it with.
static std::vector<uint32_t> findLeast(std::span<const uint64_t> nodes,
                                       std::span<const uint64_t> pairs) {
  std::vector<uint32_t> least(nodes.size());
  std::iota(least.begin(), least.end(), 0);
  auto find = [&](uint32_t place) {
    while (least[place] != place)
      place = least[place] = least[least[place]];
    return place;
  };
  for (size_t i = 0; i < pairs.size(); i += 2) {
    uint32_t one = find(pairs[i]), other = find(pairs[i + 1]);
    least[one] = least[other] = nodes[one] < nodes[other] ? one : other;
  }
  for (uint32_t place = 0; place < least.size(); ++place)
    least[place] = find(place);
  return least;
}

/// The root of `node`, or else its first ancestor on another rank.
uint64_t SharedSets::climb(uint64_t node) {
  while (owns(node) && drops[node - first]) {
    uint32_t slot = node - first;
    node = parentOf(slot);
    if (owns(node))
      setParent(slot, node = parentOf(node - first));
  }
  return node;
}

/// Has the owner of each of `nodes` climb from it, and list it as paired.
Status SharedSets::climbAll(std::span<uint64_t> nodes) {
  return ask(
      ranks, nodes.size(), [&](size_t i) { return nodes[i]; },
      [&](uint64_t node) { return ownerOf(starts, node); },
      [&](uint64_t node) {
        if (!isListed[node - first]) {
          isListed[node - first] = true;
          listed.push_back(node - first);
        }
        return climb(node);
      },
      [&](size_t i, uint64_t above) { nodes[i] = above; });
}

/// Makes the parent of each of `slots` a root.
Status SharedSets::flatten(std::span<const uint32_t> slots) {
  std::vector<uint32_t> moving;
  for (uint32_t slot : slots) {
    setParent(slot, climb(first + slot));
    if (!owns(parentOf(slot)))
      moving.push_back(slot);
  }
  while (true) {
    VYRE_LET(left, ranks.sum({moving.size()}));
    if (left[0] == 0)
      return {};
    std::vector<uint64_t> places(moving.size());
    std::ranges::transform(moving, places.begin(),
                           [&](uint32_t slot) { return parentOf(slot); });
    // Most lead to the same few roots.
    PagedArray<uint64_t> above = takeDistinct(places, starts.back());
    VYRE_TRY(climbAll(above));
    size_t kept = 0;
    for (size_t i = 0; i < moving.size(); ++i) {
      uint32_t slot = moving[i];
      // A rank that answers with a node of its own has found the root.
      if (above[places[i]] < starts[ownerOf(starts, parentOf(slot))])
        moving[kept++] = slot;
      setParent(slot, above[places[i]]);
    }
    moving.resize(kept);
  }
}

/// For `pairs` of roots. Leaves the pairs of new roots that differ.
Status SharedSets::joinOnce(PagedArray<uint64_t> &pairs) {
  PagedArray<uint64_t> roots = takeDistinct(pairs, starts.back());
  std::vector<uint32_t> least = findLeast(roots, pairs);
  struct Hook {
    uint64_t root, onto;
  };
  size_t before = hooked.size();
  VYRE_TRY(scatter<Hook>(
      ranks, roots.size(),
      [&](size_t i, auto send) {
        if (least[i] != i)
          send(ownerOf(starts, roots[i]), {roots[i], roots[least[i]]});
      },
      [&](std::span<const Hook> hooks) {
        for (auto [root, onto] : hooks) {
          uint64_t &drop = drops[root - first];
          if (drop == 0)
            hooked.push_back(root - first);
          drop = std::max(drop, root - onto);
        }
      }));
  VYRE_TRY(flatten(std::span(hooked).subspan(before)));
  VYRE_TRY(climbAll(roots));
  pairs.clear();
  for (size_t i = 0; i < roots.size(); ++i)
    if (roots[i] != roots[least[i]]) {
      pairs.push(roots[i]);
      pairs.push(roots[least[i]]);
    }
  return {};
}

Status SharedSets::join(PagedArray<uint64_t> pairs,
                        const std::function<void()> &endRound) {
  VYRE_LET(counts, ranks.sum({pairs.size(), hooked.size()}));
  if (counts[0] == 0)
    return {};
  // Whether an earlier round has left parents that the next may hook.
  bool isNested = counts[1] != 0;
  if (isNested) {
    PagedArray<uint64_t> roots = takeDistinct(pairs, starts.back());
    VYRE_TRY(climbAll(roots));
    for (uint64_t &place : pairs)
      place = roots[place];
  }
  for (;; isNested = true) {
    VYRE_TRY(joinOnce(pairs));
    VYRE_LET(left, ranks.sum({pairs.size()}));
    if (left[0] == 0)
      break;
    endRound();
  }
  if (isNested)
    VYRE_TRY(flatten(hooked));
  endRound();
  return {};
}

} // namespace vyre::rt::detail
