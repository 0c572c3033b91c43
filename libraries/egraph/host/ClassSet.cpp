//===- ClassSet.cpp - The class ids of a snapshot -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/ClassSet.h"

#include <algorithm>
#include <utility>

namespace vyre::rt::detail {
using namespace egraph;

ClassSet::ClassSet(std::span<const ClassId> column) {
  size_t end = column.empty() ? 0 : size_t{std::ranges::max(column)} + 1;
  if (end > 4 * column.size() + 1024) {
    sorted.assign(column.begin(), column.end());
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    count = sorted.size();
    return;
  }
  members.resize(end);
  for (ClassId id : column) {
    count += !members[id];
    members[id] = true;
  }
}

std::vector<ClassId> ClassSet::ids() const {
  std::vector<ClassId> all = sorted;
  all.reserve(count);
  for (ClassId id = 0; id < members.size(); ++id)
    if (members[id])
      all.push_back(id);
  return all;
}

uint32_t ClassSet::search(ClassId id) const {
  auto found = std::ranges::lower_bound(sorted, id);
  return found != sorted.end() && *found == id ? found - sorted.begin() : noId;
}

std::vector<uint32_t> orderRows(const Snapshot &snapshot, const ClassSet &ids,
                                uint32_t first) {
  std::vector<bool> isKnown(ids.bound());
  for (uint32_t row = 0; row < first; ++row)
    isKnown[ids.numberOf(snapshot.classes[row])] = true;

  // A row waits in a list of its first child that is not known yet.
  std::vector<uint32_t> heads(ids.bound(), noId), links(snapshot.rowCount());
  std::vector<uint32_t> passed(snapshot.rowCount()), order, awake;
  for (uint32_t row = snapshot.rowCount(); row > first;)
    awake.push_back(--row);
  while (!awake.empty()) {
    uint32_t row = awake.back(), &next = passed[row];
    awake.pop_back();
    std::span<const ClassId> children = *snapshot.childrenOf(row);
    while (next < children.size() && isKnown[ids.numberOf(children[next])])
      ++next;
    if (next < children.size()) {
      links[row] = std::exchange(heads[ids.numberOf(children[next])], row);
      continue;
    }
    order.push_back(row);
    uint32_t number = ids.numberOf(snapshot.classes[row]);
    isKnown[number] = true;
    for (uint32_t waiting = std::exchange(heads[number], noId); waiting != noId;
         waiting = links[waiting])
      awake.push_back(waiting);
  }
  return order;
}

} // namespace vyre::rt::detail
