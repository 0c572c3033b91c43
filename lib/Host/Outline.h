//===- Outline.h - A host loop becomes a launch -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_HOST_OUTLINE_H
#define VYRE_LIB_HOST_OUTLINE_H

#include "Vyre/Dialect/Vyre.h"

#include "mlir/Pass/PassManager.h"

namespace vyre::detail {

/// Replaces loops of one module by programs and launches.
class Outliner {
public:
  explicit Outliner(mlir::ModuleOp module);

  /// If it fails, it has reported why, and changed nothing.
  mlir::LogicalResult run(mlir::Operation *loop);

  /// The function as it was before any loop was replaced, or null.
  mlir::Operation *findOriginal(mlir::StringAttr name) const {
    return helpers.lookup(name);
  }

private:
  struct Attempt;
  mlir::LogicalResult convert(Attempt &attempt);

  mlir::OwningOpRef<mlir::ModuleOp> original;
  mlir::SymbolTable symbols, helpers;
  mlir::PassManager normalize, clean, check;
};

/// Makes all parallel loops in `holder` sequential.
mlir::LogicalResult serializeLoopsIn(mlir::Operation *holder);

/// Puts a `vyre.device.sync` wherever the host may touch what a `vyre.offload`
/// has left on the device.
void insertSyncs(mlir::ModuleOp module);

/// Whether the regions of `op` run one after another, on the thread that runs
/// it.
bool isSequential(mlir::Operation *op);

} // namespace vyre::detail

#endif // VYRE_LIB_HOST_OUTLINE_H
