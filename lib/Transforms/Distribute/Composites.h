//===- Composites.h - Buckets, sorts and intersections ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_DISTRIBUTE_COMPOSITES_H
#define VYRE_LIB_TRANSFORMS_DISTRIBUTE_COMPOSITES_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// The digits of a radix sort's pass. The CPU's cursors fit its first cache.
constexpr uint32_t gpuDigitBits = 8, cpuDigitBits = 11;

/// Does what `--vyre-lower-composites` does. Without `counts`, all sorts are
/// radix sorts.
void lowerComposites(ProgramOp program, bool counts);
void lowerBuckets(BucketsOp op);
/// With `mayCount`, a pass may have a digit for each key.
void lowerSort(SortOp op, bool mayCount);

/// The operands of a `vyre.partition`.
struct Partition {
  Partition(ProgramBuilder &b, PartitionOp op);

  /// An item's key, and its further values.
  Values rowOf(U32 item) const;
  Bool keeps(mlir::ValueRange row) const;
  U32 digitOf(mlir::ValueRange row) const;
  /// Keys that change meanwhile could give a place past the last, for which the
  /// body does not run.
  void visit(U32 place, mlir::ValueRange row) const;

  ProgramBuilder &b;
  PartitionOp op;
  Span items;
  U32 digits;
};

/// Two rows of an intersection, and what the body is to get beside their
/// places.
struct RowPair {
  Span own, other;
  Values carried;
};

/// Makes an `expand` over the partners of `op`, in front of it. `visit` gets
/// each pair of rows, and the number of the item's partners.
ExpandOp
expandPartners(ProgramBuilder &b, IntersectOp op,
               llvm::function_ref<void(const RowPair &, U32 partners)> visit);
/// Runs the body of `op` for the common keys, by merging or searching.
void mergeRows(ProgramBuilder &b, IntersectOp op, const RowPair &pair);
/// Replaces `op` by an `expand` whose elements each merge a pair of rows.
void lowerIntersect(IntersectOp op);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_DISTRIBUTE_COMPOSITES_H
