//===- ClassSet.cpp - The class ids of a snapshot -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/ClassSet.h"

#include <algorithm>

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

} // namespace vyre::rt::detail
