//===- UseIndex.h - From a class to the rows that use it --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_PRIMITIVES_EGRAPH_USEINDEX_H
#define VYRE_LIB_PRIMITIVES_EGRAPH_USEINDEX_H

#include "Primitives/EGraph/Support.h"

namespace vyre::detail {

/// The steps of a counting sort. The first turns `size` counts into the ends of
/// their ranges. The second takes a place from the back of a range, so that in
/// the end each element is its range's start.
inline void sumToEnds(ProgramBuilder &b, Words counts, U32 size) {
  b.scan(
      size, [&](U32 i) { return counts[i]; },
      [&](U32 i, U32 before, U32 own) { counts.store(i, before + own); });
}
inline U32 takePlace(Words ends, U32 range) {
  return ends.atomic(Combiner::Add, range, ~0u) - 1;
}

/// For each class, the rows that have it as a child, once for each time.
class UseIndex {
public:
  using Visitor = llvm::function_ref<void(U32 id, U32 row)>;

  /// `forEachUse` builds a parallel op over at most `uses` of them.
  UseIndex(const Scratch &scratch, U32 classBound, U32 uses,
           llvm::function_ref<void(Visitor)> forEachUse)
      : offsets(scratch.zeroed("use_offsets", classBound + 1)),
        users(scratch.uninitialized("users", uses)) {
    forEachUse([&](U32 id, U32) {
      offsets.prefetch(id);
      offsets.reduce(Combiner::Add, id, 1);
    });
    sumToEnds(scratch.b, offsets, offsets.size());
    forEachUse([&](U32 id, U32 row) {
      offsets.prefetch(id);
      U32 place = takePlace(offsets, id);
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
