//===- JoinSets.h - Disjoint sets of the nodes of all ranks -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_HOST_JOINSETS_H
#define VYRE_LIBRARIES_GRAPH_HOST_JOINSETS_H

#include "io/Dealing.h"
#include "io/PagedArray.h"

#include <functional>

namespace vyre::rt::detail {

/// Each rank has the parents of its own nodes. A root is the least of its set.
class SharedSets {
public:
  /// Each node is a set of its own.
  SharedSets(const Ranks &ranks, const Starts &starts)
      : ranks(ranks), starts(starts), first(starts[ranks.rank()]),
        drops(starts[ranks.rank() + 1] - first), isListed(drops.size()) {}

  /// Collective. Joins the sets of each two nodes of `pairs`, and calls
  /// `endRound` after each round of that.
  Status join(PagedArray<uint64_t> pairs,
              const std::function<void()> &endRound);

  /// The own slots that have been in a pair of any rank.
  const std::vector<uint32_t> &paired() const { return listed; }
  /// Those that are no roots.
  const std::vector<uint32_t> &joined() const { return hooked; }
  /// After `join`, this is the root.
  uint64_t parentOf(uint32_t slot) const { return first + slot - drops[slot]; }

private:
  bool owns(uint64_t node) const { return node - first < drops.size(); }
  void setParent(uint32_t slot, uint64_t parent) {
    drops[slot] = first + slot - parent;
  }
  uint64_t climb(uint64_t node);
  Status climbAll(std::span<uint64_t> nodes);
  Status flatten(std::span<const uint32_t> slots);
  Status joinOnce(PagedArray<uint64_t> &pairs);

  const Ranks &ranks;
  const Starts &starts;
  uint64_t first;
  /// How far each own node is above its parent, so that roots take no memory.
  PagedArray<uint64_t> drops;
  std::vector<bool> isListed;
  std::vector<uint32_t> listed, hooked;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_HOST_JOINSETS_H
