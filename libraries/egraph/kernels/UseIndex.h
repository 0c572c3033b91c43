//===- UseIndex.h - From a class to the rows that use it --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_USEINDEX_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_USEINDEX_H

#include "Vyre/Primitives/Sets.h"
#include "libraries/egraph/kernels/Support.h"

namespace vyre::detail {

/// For each class, the rows that have it as a child, once for each time.
class UseIndex {
public:
  /// For at most `capacity` uses.
  UseIndex(const Scratch &scratch, U32 classBound, U32 capacity)
      : classBound(classBound), capacity(capacity),
        offsets(scratch.uninitialized("use_offsets", classBound + 1)),
        users(scratch.uninitialized("users", capacity)) {}

  /// `useAt(i)` gives the class and the row of each of `count` uses. A class
  /// that is not below the bound is no use.
  void fill(U32 count,
            llvm::function_ref<std::tuple<U32, U32>(U32)> useAt) const {
    count.builder().sort(
        count, {classBound, offsets, capacity}, useAt,
        [&](U32 place, U32, U32 row) { users.store(place, row); });
  }

  Span usesOf(U32 id) const { return {offsets[id], offsets[id + 1]}; }
  U32 rowAt(U32 use) const { return users[use]; }

private:
  U32 classBound, capacity;
  Words offsets, users;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_USEINDEX_H
