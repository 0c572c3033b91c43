//===- UseIndex.h - From a class to the rows that use it --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_USEINDEX_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_USEINDEX_H

#include "Vyre/Primitives/Sets.h"
#include "libraries/egraph/kernels/Support.h"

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
  using NumberedVisitor = llvm::function_ref<void(U32 id, U32 row, U32 use)>;

  /// `forEachUse` builds a parallel op over at most `uses` of them.
  UseIndex(const Scratch &scratch, U32 classBound, U32 uses,
           llvm::function_ref<void(Visitor)> forEachUse)
      : UseIndex(scratch, classBound, uses) {
    forEachUse([&](U32 id, U32) {
      offsets.prefetch(id);
      offsets.reduce(Combiner::Add, id, 1);
    });
    sumToEnds(scratch.b, offsets, offsets.size());
    forEachUse([&](U32 id, U32 row) {
      offsets.prefetch(id);
      put(takePlace(offsets, id), row);
    });
  }

  /// This takes half the atomics, where each use has a number of its own below
  /// `uses`. Counting then gives it its rank too.
  UseIndex(const Scratch &scratch, U32 classBound, U32 uses,
           llvm::function_ref<void(NumberedVisitor)> forEachUse)
      : UseIndex(scratch, classBound, uses) {
    Words ranks = scratch.uninitialized("use_ranks", uses);
    forEachUse([&](U32 id, U32, U32 use) {
      offsets.prefetch(id);
      ranks.store(use, offsets.atomic(Combiner::Add, id, 1));
    });
    exclusiveScan(scratch.b, offsets, offsets);
    forEachUse([&](U32 id, U32 row, U32 use) {
      offsets.prefetch(id);
      put(offsets[id] + ranks[use], row);
    });
  }

  Span usesOf(U32 id) const { return {offsets[id], offsets[id + 1]}; }
  U32 rowAt(U32 use) const { return users[use]; }

private:
  UseIndex(const Scratch &scratch, U32 classBound, U32 uses)
      : offsets(scratch.zeroed("use_offsets", classBound + 1)),
        users(scratch.uninitialized("users", uses)) {}

  void put(U32 place, U32 row) const {
    users.prefetch(place);
    users.store(place, row);
  }

  Words offsets, users;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_USEINDEX_H
