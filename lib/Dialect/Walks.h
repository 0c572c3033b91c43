//===- Walks.h - Finding ops in ops -----------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_DIALECT_WALKS_H
#define VYRE_LIB_DIALECT_WALKS_H

#include "mlir/IR/Operation.h"

namespace vyre::detail {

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

inline bool isDefinedOutside(mlir::Value value, mlir::Operation *op) {
  return !op->isAncestor(value.getParentBlock()->getParentOp());
}

} // namespace vyre::detail

#endif // VYRE_LIB_DIALECT_WALKS_H
