//===- Schedule.h - What both schedules share -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_DISTRIBUTE_SCHEDULE_H
#define VYRE_LIB_TRANSFORMS_DISTRIBUTE_SCHEDULE_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// An item's range, and what it carries.
struct Row {
  /// From the operands of a `vyre.range`.
  Row(ProgramBuilder &b, mlir::ValueRange operands)
      : range{U32(b, operands[0]).named("row_begin"),
              U32(b, operands[1]).named("row_end")},
        carried(operands.drop_front(2)) {}

  Values flatten() const;

  Span range;
  Values carried;
};

/// The part of `range` for number `rank` of those who stride over it.
Span startingAt(Span range, U32 rank);
/// Part `rank` of `range`, cut into `parts` that are about equally long.
Span partOf(Span range, U32 rank, U32 parts);

/// Replaces one parallel op by loops, in front of it.
class Scheduler {
public:
  Scheduler(ParallelOpInterface op, bool ownBits);
  virtual ~Scheduler() = default;

  void run();

protected:
  virtual void schedule(ForallOp forall) = 0;
  virtual void schedule(ExpandOp expand) = 0;
  virtual void schedule(FindOp find) = 0;
  virtual void schedule(FoldOp fold) = 0;

  /// For a scan: who strides over a workgroup's part, the sum of `value` over
  /// the workgroup, and its sum over the lower invocations with that total.
  virtual std::pair<U32, U32> getLocalIdAndSize() = 0;
  virtual mlir::Value sumWorkgroup(mlir::Value value) = 0;
  virtual std::pair<mlir::Value, mlir::Value>
  scanWorkgroup(mlir::Value value) = 0;

  /// The words that hold the bits of all items, and the items in one of them.
  Span getWords();
  U32 getItemsIn(U32 word);

  /// The ops by which items set their own bit, in bitsets of which no other bit
  /// is touched.
  llvm::SmallVector<BitsetSetOp> findOwnBits();

  mlir::TypeRange getRowTypes();
  Row computeRow(U32 item);
  /// Copies `region`, the body or the predicate, for one element.
  Values visit(mlir::Region &region, U32 element, mlir::ValueRange carried);
  Bool matches(FindOp find, U32 element, mlir::ValueRange carried);
  /// Searches from the start, and gives the match or `range.end`.
  U32 search(Span range, llvm::function_ref<Bool(U32)> isMatch);

  ParallelOpInterface op;
  ProgramBuilder b;
  Group group;
  Items items;

private:
  void scheduleTasks();
  mlir::Value scheduleScan(ScanOp scan);

  bool ownBits;
};

/// The parallel ops of a distributed program, inner ones first. Their private
/// memory is moved out of them, so that it is not copied with their regions.
llvm::SmallVector<ParallelOpInterface> prepareToSchedule(ProgramOp program);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_DISTRIBUTE_SCHEDULE_H
