//===- Support.h - What the passes share ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_SUPPORT_H
#define VYRE_LIB_TRANSFORMS_SUPPORT_H

#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Analysis/Epochs.h"
#include "Vyre/Builder/ProgramBuilder.h"
#include "Vyre/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace vyre::detail {

using Values = ProgramBuilder::Values;

/// The ops of a kind in `root`, inner ones first, as a list that stays valid
/// while each is replaced in turn.
template <typename Op>
llvm::SmallVector<Op> collect(mlir::Operation *root) {
  llvm::SmallVector<Op> ops;
  root->walk([&](Op op) { ops.push_back(op); });
  return ops;
}

/// Whether `root` is or holds an op of one of the kinds.
template <typename... Ops>
bool holds(mlir::Operation *root) {
  return root
      ->walk([](mlir::Operation *op) {
        return llvm::isa<Ops...>(op) ? mlir::WalkResult::interrupt()
                                     : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

/// The parallel ops other than `tasks`, if the program is distributed.
llvm::SmallVector<ParallelOpInterface> collectItemOps(ProgramOp program);

bool isDefinedOutside(mlir::Value value, mlir::Operation *op);

/// Whether what `reader` reads may be written during `op`, which holds it. What
/// it reads atomically, other tasks and the host may write too.
bool mayChangeDuring(mlir::Operation *reader, mlir::Operation *op,
                     Epochs &epochs);

/// Whether all who run the first region of `op` for one item get the same row,
/// even when some have started on its elements.
bool canRepeatRow(ExpandOp op);

/// Whether `value` is a size of the launch, or otherwise plainly not zero.
bool isNonZero(mlir::Value value, unsigned depth = 0);

void replace(mlir::Operation *op, mlir::ValueRange values);
/// Replaces `op` by the ops of `block`, one of its own.
void inlineInPlace(mlir::RewriterBase &rewriter, mlir::Operation *op,
                   mlir::Block &block, mlir::ValueRange arguments = {});

/// Copies the ops of `region`, and gives its terminator's operands.
Values instantiate(ProgramBuilder &b, mlir::Region &region,
                   mlir::ValueRange arguments);

/// Whether the runtime can compute `value` even if the program would not reach
/// it: a branch may be what keeps a divisor from being zero.
bool isSafeBeforeLaunch(mlir::Value value);

/// Copies what computes `value`, a launch expression, to where `b` inserts. A
/// buffer stands for its length, since a copy of it would take memory.
mlir::Value recompute(ProgramBuilder &b, mlir::Value value);

/// Moves the insertion point to the top level of the program, in front of the
/// op that holds it now, for as long as it lives.
struct AtTopLevel : mlir::OpBuilder::InsertionGuard {
  explicit AtTopLevel(ProgramBuilder &b);
};

//===----------------------------------------------------------------------===//
// Values of any type
//===----------------------------------------------------------------------===//

mlir::Value zeroOf(ProgramBuilder &b, mlir::Type type);
Values zerosOf(ProgramBuilder &b, mlir::TypeRange types);
mlir::Value combine(ProgramBuilder &b, Combiner kind, mlir::Value lhs,
                    mlir::Value rhs);
mlir::Value neutralOf(ProgramBuilder &b, Combiner kind, mlir::Type type);
Bool differ(ProgramBuilder &b, mlir::Value lhs, mlir::Value rhs);

/// The bits of a scalar, zero-extended or truncated to the integer `type`.
mlir::Value toBits(ProgramBuilder &b, mlir::Value value, mlir::Type type);
mlir::Value fromBits(ProgramBuilder &b, mlir::Value bits, mlir::Type type);

//===----------------------------------------------------------------------===//
// Memory of the compiler's own, which is never checked
//===----------------------------------------------------------------------===//

Words getStatus(ProgramBuilder &b);

/// Hands out workgroup or private memory, and hands it out again for the next
/// op, so that a program's needs do not grow with its length.
class Pool {
public:
  explicit Pool(Space space) : space(space) {}

  AnyBuffer take(ProgramBuilder &b, mlir::Type element, uint32_t length);
  Words takeWords(ProgramBuilder &b, uint32_t length);
  /// Whatever was taken may be handed out again.
  void reset() { taken.clear(); }

private:
  Space space;
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::Value>> buffers;
  llvm::DenseMap<mlir::Type, unsigned> taken;
};

/// Rows of scalars, stored as one buffer for each column.
class Table {
public:
  Table(ProgramBuilder &b, mlir::TypeRange types,
        llvm::function_ref<mlir::Value(mlir::Type element)> allocate);
  Table(ProgramBuilder &b, mlir::TypeRange types, Pool &pool, uint32_t rows);
  /// In scratch buffers at the top level of the program.
  Table(ProgramBuilder &b, mlir::TypeRange types, llvm::StringRef name,
        uint32_t rows);

  void store(Index row, mlir::ValueRange values) const;
  Values load(Index row) const;
  /// For a column of `i32`.
  Words column(unsigned i) const;

private:
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<AnyBuffer> columns;
};

//===----------------------------------------------------------------------===//
// Collectives in a distributed program on a GPU
//===----------------------------------------------------------------------===//

Bool isLeader(ProgramBuilder &b, Group group);
/// The leader clears a count in workgroup memory, between two barriers.
void clearTogether(Words count);
U32 ballot(Bool predicate);
mlir::Value shuffle(ProgramBuilder &b, mlir::Value value, Index lane);
Values shuffleAll(ProgramBuilder &b, mlir::ValueRange values, Index lane);

/// Lane `i` gets the `value` of the last lane of subgroup `i`, or `otherwise`.
mlir::Value gatherFromSubgroups(ProgramBuilder &b, Pool &shared,
                                mlir::Value value, mlir::Value otherwise);
mlir::Value reduceWorkgroup(ProgramBuilder &b, Pool &shared, Combiner kind,
                            mlir::Value value);

//===----------------------------------------------------------------------===//
// Remarks, whose category is the optimisation's name
//===----------------------------------------------------------------------===//

void remarkDone(mlir::Operation *op, llvm::StringRef optimization,
                const llvm::Twine &what);
void remarkDeclined(mlir::Operation *op, llvm::StringRef optimization,
                    const llvm::Twine &why);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_SUPPORT_H
