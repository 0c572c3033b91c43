//===- ClassSet.h - The class ids of a snapshot -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_CLASSSET_H
#define VYRE_LIBRARIES_EGRAPH_HOST_CLASSSET_H

#include "Vyre/Runtime/EGraph/Snapshot.h"

namespace vyre::rt::detail {

/// Devices index arrays by a class's number. That is its id, unless the gaps
/// between ids would waste too much; then it is its position among them.
class ClassSet {
public:
  explicit ClassSet(std::span<const egraph::ClassId> column);

  /// Ascending.
  std::vector<egraph::ClassId> ids() const;
  size_t size() const { return count; }
  bool isSparse() const { return !sorted.empty(); }
  /// All numbers are below this.
  uint32_t bound() const { return isSparse() ? count : members.size(); }

  /// `noId` if `id` is no class.
  uint32_t numberOf(egraph::ClassId id) const {
    if (isSparse())
      return search(id);
    return id < members.size() && members[id] ? id : egraph::noId;
  }
  egraph::ClassId idOf(uint32_t number) const {
    return isSparse() ? sorted[number] : number;
  }

private:
  uint32_t search(egraph::ClassId id) const;

  /// One of these two is used.
  std::vector<bool> members;
  std::vector<egraph::ClassId> sorted;
  size_t count = 0;
};

/// `validate`, which has no other use for the set that it gives.
Result<ClassSet> checkAndCollect(const egraph::Snapshot &snapshot);

/// The rows from `first` on, each after a row of each of its children's
/// classes. Those that can come after none are left out.
std::vector<uint32_t> orderRows(const egraph::Snapshot &snapshot,
                                const ClassSet &ids, uint32_t first);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_CLASSSET_H
