//===- ScheduleRows.h - The parts of scheduling rows ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_CPU_SCHEDULEROWS_H
#define VYRE_LIB_TRANSFORMS_CPU_SCHEDULEROWS_H

#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Rows.h"

namespace vyre::detail {

/// Does what `--vyre-schedule-rows` does.
void scheduleRows(ProgramOp program, const ScheduleRowsPassOptions &options);

/// If `index` is `counter` plus something that does not change in `op`, builds
/// that.
std::optional<U32> findOffset(ProgramBuilder &b, mlir::Value index,
                              mlir::Value counter, mlir::Operation *op);

/// The checked accesses in `op` at an offset from `counter`, and whether they
/// all fit their buffers while that is in `range`.
std::pair<llvm::SmallVector<AccessOpInterface>, Bool>
hoistChecks(ProgramBuilder &b, mlir::Operation *op, mlir::Value counter,
            Span range);

/// Whether the rows of `loop` follow one another in memory, as far as can be
/// told: their bounds are loaded where the item alone says.
bool followsLastRow(mlir::scf::ForOp loop, ForallOp forall);

/// Adds a prefetch for each access of `forall` that will probably miss the
/// cache.
void prefetchMisses(ForallOp forall);

/// A loop with this attribute may end once the last value that it carries is
/// true.
constexpr llvm::StringLiteral mayStopName = "vyre.may_stop";

/// Replaces `loop` by faster code.
void scheduleRow(mlir::scf::ForOp loop, const ScheduleRowsPassOptions &options,
                 Pool &pool);

void partitionOnCpu(PartitionOp op, Pool &pool, bool prefetch);
void intersectOnCpu(IntersectOp op, Pool &pool);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_CPU_SCHEDULEROWS_H
