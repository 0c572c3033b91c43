//===- Rewrite.h - Replacing and copying ops --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_REWRITE_H
#define VYRE_LIB_TRANSFORMS_UTILS_REWRITE_H

#include "Dialect/Walks.h"
#include "Vyre/Builder/ProgramBuilder.h"
#include "Vyre/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

namespace vyre::detail {

using Values = ProgramBuilder::Values;

/// The target that a pass's `option` names if that is given, else the
/// program's.
inline TargetAttr chooseTarget(ProgramOp program, const auto &option) {
  return setTarget(program, option.hasValue() ? option.getValue()
                                              : getTarget(program).getKind());
}

/// The parallel ops other than `tasks`, if the program is distributed.
llvm::SmallVector<ParallelOpInterface> collectItemOps(ProgramOp program);

/// The new value takes over the name of the old one.
void replace(mlir::Operation *op, mlir::ValueRange values);
/// Replaces `op` by the ops of `block`, one of its own.
void inlineInPlace(mlir::RewriterBase &rewriter, mlir::Operation *op,
                   mlir::Block &block, mlir::ValueRange arguments = {});

/// Copies the ops of `region`, and gives its terminator's operands.
Values instantiate(ProgramBuilder &b, mlir::Region &region,
                   mlir::ValueRange arguments);

/// Moves the insertion point to the top level of the program, in front of the
/// op that holds it now, for as long as it lives.
struct AtTopLevel : mlir::OpBuilder::InsertionGuard {
  explicit AtTopLevel(ProgramBuilder &b);
};

//===----------------------------------------------------------------------===//

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_REWRITE_H
