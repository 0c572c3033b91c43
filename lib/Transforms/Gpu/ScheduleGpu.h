//===- ScheduleGpu.h - The schedules that have their own files --*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_GPU_SCHEDULEGPU_H
#define VYRE_LIB_TRANSFORMS_GPU_SCHEDULEGPU_H

#include "Transforms/Distribute/Schedule.h"
#include "Transforms/Utils/Memory.h"

namespace vyre::detail {

/// Rows that a workgroup visits together need its memory, for so many rows of
/// so many values.
constexpr uint32_t maxLongRows = 128;
constexpr size_t maxLongRowValues = 6;

/// Rows that are set aside for a whole workgroup.
class LongRows {
public:
  LongRows(ProgramBuilder &b, mlir::TypeRange types, Pool &shared);

  /// Whether `row` has at least `length` elements, and there was room for it.
  Bool setAside(const Row &row, uint32_t length) const;
  /// Waits for the workgroup, and gives the slots that are filled.
  Span finish() const;
  Row operator[](U32 slot) const { return {b, rows.load(slot)}; }

private:
  ProgramBuilder &b;
  Table rows;
  Words count;
};

/// Gives each lane of a subgroup a row, or an empty one if it has no item.
using ForEachRow = llvm::function_ref<void(
    llvm::function_ref<void(const Row &, Bool exists)>)>;

/// Builds the loops of `fold` where `b` inserts.
void foldOnGpu(ProgramBuilder &b, FoldOp fold, bool balance, Pool &shared,
               ForEachRow forEachRow);

/// Replaces `op` by code that holds a `vyre.scan`.
void partitionOnGpu(PartitionOp op, Pool &shared);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_GPU_SCHEDULEGPU_H
