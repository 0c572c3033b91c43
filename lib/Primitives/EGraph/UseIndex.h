//===- UseIndex.h - From a class to the rows that use it --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_PRIMITIVES_EGRAPH_USEINDEX_H
#define VYRE_LIB_PRIMITIVES_EGRAPH_USEINDEX_H

#include "Primitives/EGraph/Support.h"

namespace vyre::detail {

/// For each class, the rows that have it as a child, once for each time.
class UseIndex {
public:
  using Visitor = llvm::function_ref<void(U32 id, U32 row, U32 use)>;

  /// `forEachUse` builds a parallel op. Each use has a number below `uses`.
  UseIndex(const Scratch &scratch, U32 classBound, U32 uses,
           llvm::function_ref<void(Visitor)> forEachUse)
      : offsets(scratch.zeroed("use_offsets", classBound + 1)),
        users(scratch.uninitialized("users", uses)) {
    // Counting gives each use its rank too, which spares a second atomic.
    Words ranks = scratch.uninitialized("use_ranks", uses);
    forEachUse([&](U32 id, U32, U32 use) {
      offsets.prefetch(id);
      ranks.store(use, offsets.atomic(Combiner::Add, id, 1));
    });
    scratch.b.scan(
        offsets.size(), [&](U32 id) { return offsets[id]; },
        [&](U32 id, U32 before, U32) { offsets.store(id, before); });
    forEachUse([&](U32 id, U32 row, U32 use) {
      offsets.prefetch(id);
      U32 place = offsets[id] + ranks[use];
      users.prefetch(place);
      users.store(place, row);
    });
  }

  Span usesOf(U32 id) const { return {offsets[id], offsets[id + 1]}; }
  U32 rowAt(U32 use) const { return users[use]; }

private:
  Words offsets, users;
};

} // namespace vyre::detail

#endif // VYRE_LIB_PRIMITIVES_EGRAPH_USEINDEX_H
