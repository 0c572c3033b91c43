//===- Groups.h - Groups items by key, in their order -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_KERNELS_GROUPS_H
#define VYRE_LIBRARIES_IFDS_KERNELS_GROUPS_H

#include "libraries/ifds/kernels/Support.h"

namespace vyre::detail {

/// For each key, the items that have it, in ascending order.
class Groups {
public:
  Groups() = default;
  /// An item whose key is past the last is in no group.
  Groups(ProgramBuilder &b, Bounded items, Bounded keys,
         llvm::function_ref<U32(U32 item)> keyOf)
      : starts(ownScratch(b, "starts", keys.capacity + 1)),
        sorted(ownScratch(b, "grouped", items.capacity)) {
    b.sort(
        items.count, {keys.count, starts, items.capacity},
        [&](U32 item) { return std::tuple(keyOf(item), item); },
        [&](U32 position, U32, U32 item) { sorted.store(position, item); });
  }

  Span positionsOf(U32 key) const { return {starts[key], starts[key + 1]}; }
  U32 itemAt(U32 position) const { return sorted[position]; }

private:
  Words starts, sorted;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_KERNELS_GROUPS_H
