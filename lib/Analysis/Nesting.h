//===- Nesting.h - The limit on nested ops ----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_ANALYSIS_NESTING_H
#define VYRE_LIB_ANALYSIS_NESTING_H

#include "mlir/IR/Operation.h"

namespace vyre::detail {

/// LLVM's time grows with the cube of the depth of loops.
constexpr unsigned maxNesting = 100;

/// Whether more than `maxNesting` ops stand between `op` and `module`.
inline bool isNestedTooDeeply(mlir::Operation *op, mlir::Operation *module) {
  unsigned depth = 0;
  while ((op = op->getParentOp()) != module)
    ++depth;
  return depth > maxNesting;
}

/// Refuses the first op in `root` that is nested too deeply in `module`.
inline mlir::LogicalResult verifyNesting(mlir::Operation *root,
                                         mlir::Operation *module) {
  auto check = [&](mlir::Operation *op) -> mlir::WalkResult {
    if (op == module || !isNestedTooDeeply(op, module))
      return mlir::WalkResult::advance();
    return mlir::emitError(op->getLoc(), "expected ops nested at most ")
           << maxNesting << " deep";
  };
  return mlir::failure(
      root->walk<mlir::WalkOrder::PreOrder>(check).wasInterrupted());
}

} // namespace vyre::detail

#endif // VYRE_LIB_ANALYSIS_NESTING_H
