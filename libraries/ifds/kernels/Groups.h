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
  Groups(ProgramBuilder &b, Bounded items, Bounded keys,
         llvm::function_ref<U32(U32 item)> keyOf);

  Span positionsOf(U32 key) const { return {starts[key], starts[key + 1]}; }
  U32 itemAt(U32 position) const { return lowOf(sorted[position]); }

private:
  Words starts;
  Buffer<uint64_t> sorted;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_KERNELS_GROUPS_H
