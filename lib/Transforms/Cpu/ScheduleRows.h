//===- ScheduleRows.h - The parts of scheduling rows ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_CPU_SCHEDULEROWS_H
#define VYRE_LIB_TRANSFORMS_CPU_SCHEDULEROWS_H

#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Rows.h"

namespace vyre::detail {

/// Does what `--vyre-schedule-rows` does.
void scheduleRows(ProgramOp program, const ScheduleRowsPassOptions &options);

/// `scale * counter + offset`.
struct Line {
  U32 scale, offset;
};

/// If `index` is a line in `counter` whose factors do not change in `op`,
/// builds those.
std::optional<Line> findProgression(ProgramBuilder &b, mlir::Value index,
                                    mlir::Value counter, mlir::Operation *op,
                                    unsigned depth = 0);

/// The checked accesses in `op` whose indexes are lines in `counter`.
class HoistedChecks {
public:
  HoistedChecks(ProgramBuilder &b, mlir::Operation *op, mlir::Value counter,
                Span range, bool hoists = true);

  bool empty() const { return accesses.empty(); }
  /// For once `op` runs only where `fits` holds.
  void dropChecks() const;

  /// Whether all stay in their buffers while the counter is in its range.
  Bool fits;

private:
  mlir::Value counter, begin;
  llvm::SmallVector<std::pair<AccessOpInterface, Line>> accesses;
};

/// If the items of `forall` are divided into rows and columns, replaces it by
/// one over tiles, with loops in place of the divisions.
ForallOp splitItems(ForallOp forall);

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
