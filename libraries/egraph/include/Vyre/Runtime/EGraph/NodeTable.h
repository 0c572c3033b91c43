//===- NodeTable.h - Nodes, found by content --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_NODETABLE_H
#define VYRE_RUNTIME_EGRAPH_NODETABLE_H

#include "Vyre/Runtime/EGraph/Snapshot.h"

#include <algorithm>

namespace vyre::rt::detail {

/// Numbers nodes from 0, and finds those that are entered by op and children.
class NodeTable {
public:
  using Ids = std::span<const uint32_t>;

  uint32_t size() const { return ops.size(); }
  uint32_t opOf(uint32_t node) const { return ops[node]; }
  /// Lasts until the next `add`.
  Ids childrenOf(uint32_t node) const {
    return {children.data() + offsets[node], offsets[node + 1] - offsets[node]};
  }
  /// The position of its first child among those of all nodes.
  uint32_t firstChildOf(uint32_t node) const { return offsets[node]; }

  /// `noId` if there is none.
  uint32_t find(uint32_t op, Ids ids) const {
    return slots[search(op, ids, hashOf(op, ids))].node;
  }
  /// Gives the node, which is new if it equals the size before. `ids` must not
  /// lie in this table.
  uint32_t add(uint32_t op, Ids ids);
  /// Gives an entered node other children. If it then equals another, gives
  /// that, and is not entered any more. Otherwise gives `node`.
  uint32_t change(uint32_t node, Ids ids);

private:
  struct Slot {
    uint32_t node = egraph::noId, hash = 0;
  };

  static uint32_t hashOf(uint32_t op, Ids ids) {
    uint64_t hash = (op + uint64_t{1}) * 0xC2B2AE3D27D4EB4F;
    for (uint32_t id : ids)
      hash = (hash ^ (hash >> 29) ^ id) * 0x9E3779B97F4A7C15;
    return hash >> 32;
  }
  /// The slot that has the node, or else the free one where it belongs.
  size_t search(uint32_t op, Ids ids, uint32_t hash) const {
    for (size_t at = hash;; ++at) {
      const Slot &slot = slots[at &= slots.size() - 1];
      if (slot.node == egraph::noId ||
          (slot.hash == hash && ops[slot.node] == op &&
           std::ranges::equal(childrenOf(slot.node), ids)))
        return at;
    }
  }
  void erase(size_t hole);
  void grow();

  std::vector<uint32_t> ops, offsets{0}, children;
  std::vector<Slot> slots = std::vector<Slot>(64);
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_EGRAPH_NODETABLE_H
