//===- RowGroups.h - The rows of an op and a class --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_ROWGROUPS_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_ROWGROUPS_H

#include "Vyre/Primitives/EGraphSaturation.h"
#include "libraries/egraph/kernels/BinaryRows.h"

namespace vyre::detail {

/// Rows are sorted by bucket, then by class, and then with the fresh ones last.
/// A group is the rows of one bucket and class.
class RowGroups {
public:
  RowGroups(const GrowingEGraph &graph, const MatchIndex &index)
      : present{index.groups.unchecked(graph.validated)},
        offsets(index.offsets.unchecked(graph.validated)),
        facts(index.facts.unchecked(graph.validated)),
        joinOffsets(index.joinOffsets.unchecked(graph.validated)),
        joinShift(index.joinShift), classes(graph.ranks.size()),
        buckets(index.buckets),
        wordsPerBucket(Bitset::wordsFor(graph.ranks.size())) {}

  /// In `present`, for the class 0.
  U32 firstWordOf(U32 op) const {
    return min(op >> 2, buckets - 1) * wordsPerBucket;
  }
  /// In `offsets`, for a group that has rows.
  U32 placeOf(U32 op, U32 id) const {
    return 2 * present.rankOf(firstWordOf(op) + id / 32, id % 32);
  }

  /// These may hold rows of other ops too.
  Span rowsOf(U32 op) const {
    auto startOf = [&](U32 word) {
      return offsets[2 * present.words[2 * word + 1]];
    };
    return {startOf(firstWordOf(op)),
            startOf(firstWordOf(op) + wordsPerBucket)};
  }
  Span rowsOf(U32 op, U32 id, Bool onlyFresh) const {
    ProgramBuilder &b = op.builder();
    return b.choose(
        present.contains(firstWordOf(op) + id / 32, id % 32),
        [&] {
          U32 place = placeOf(op, id);
          return Span{offsets[place + onlyFresh.to<uint32_t>()],
                      offsets[place + 2]};
        },
        [&] { return Span{b.u32(0), b.u32(0)}; });
  }

  /// In `joinOffsets`, for a row with this key and class, as far as `known`
  /// knows them. The ways of one row never share a place.
  U32 joinPlaceOf(const Key &key, U32 id, U32 known, U32 way) const {
    ProgramBuilder &b = id.builder();
    Key part{key.op, b.select((known & KnowsLeft) != 0, key.left, key.right),
             b.select((known & KnowsClass) != 0, id, b.u32(0))};
    return (part.hash() << joinShift | way) & (joinOffsets.size() - 2);
  }

  /// These need the facts. A row has `constantBit` if it is a constant.
  U32 rowOf(U32 id) const { return facts[id]; }
  Bitset symbols() const {
    return {facts.slice(classes, Bitset::wordsFor(classes))};
  }

  const RankedSet present;
  const Words offsets, facts, joinOffsets;

private:
  U32 joinShift, classes, buckets, wordsPerBucket;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_ROWGROUPS_H
