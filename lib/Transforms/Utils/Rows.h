//===- Rows.h - Loops over rows ---------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_ROWS_H
#define VYRE_LIB_TRANSFORMS_UTILS_ROWS_H

#include "Transforms/Utils/Rewrite.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace vyre::detail {

/// Whether `value` is computed from something that is loaded in `op`.
bool comesFromMemory(mlir::Value value, mlir::Operation *op);

/// The loops with a step of 1 that stand in `forall` under no other loop.
llvm::SmallVector<mlir::scf::ForOp> findOuterLoops(ForallOp forall);

/// Those of them whose bounds come from memory.
llvm::SmallVector<mlir::scf::ForOp> findRows(ForallOp forall);

/// `roots`, and what is computed from them or chosen by them.
llvm::DenseSet<mlir::Value> findDependents(mlir::ValueRange roots);

/// Whether an access in `op` has an index that comes from memory.
bool hasIndirectAccess(mlir::Operation *op);

/// The values of `fold` for `element`, combined into `results`.
Values foldElement(ProgramBuilder &b, FoldOp fold, U32 element,
                   mlir::ValueRange results, mlir::ValueRange others);
/// Copies the `until` or the body of a fold.
Values visitResults(ProgramBuilder &b, mlir::Region &region,
                    mlir::ValueRange results, mlir::ValueRange others);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_ROWS_H
