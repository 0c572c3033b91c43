//===- NodeTable.cpp - Nodes, found by content ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/NodeTable.h"

#include <utility>

namespace vyre::rt::detail {
using egraph::noId;

uint32_t NodeTable::add(uint32_t op, Ids ids) {
  uint32_t hash = hashOf(op, ids), node = size();
  Slot &slot = slots[search(op, ids, hash)];
  if (slot.node != noId)
    return slot.node;
  ops.push_back(op);
  children.insert(children.end(), ids.begin(), ids.end());
  offsets.push_back(children.size());
  slot = {node, hash};
  if (2 * ops.size() > slots.size())
    grow();
  return node;
}

uint32_t NodeTable::change(uint32_t node, Ids ids) {
  uint32_t op = ops[node], hash = hashOf(op, ids);
  erase(search(op, childrenOf(node), hashOf(op, childrenOf(node))));
  std::ranges::copy(ids, children.begin() + offsets[node]);
  Slot &slot = slots[search(op, ids, hash)];
  if (slot.node == noId)
    slot = {node, hash};
  return slot.node;
}

/// Moves up each later entry whose search would otherwise end at the hole.
void NodeTable::erase(size_t hole) {
  size_t mask = slots.size() - 1;
  for (size_t at = (hole + 1) & mask; slots[at].node != noId;
       at = (at + 1) & mask)
    if (((at - slots[at].hash) & mask) >= ((at - hole) & mask))
      slots[std::exchange(hole, at)] = slots[at];
  slots[hole] = {};
}

void NodeTable::grow() {
  for (Slot slot : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
    if (slot.node == noId)
      continue;
    size_t at = slot.hash;
    while (slots[at &= slots.size() - 1].node != noId)
      ++at;
    slots[at] = slot;
  }
}

} // namespace vyre::rt::detail
