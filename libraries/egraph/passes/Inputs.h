//===- Inputs.h - The patterns and costs of the pass ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_PASSES_INPUTS_H
#define VYRE_LIBRARIES_EGRAPH_PASSES_INPUTS_H

#include "Vyre/Passes/Saturate.h"
#include "libraries/egraph/passes/BlockGraph.h"

#include "mlir/IR/BuiltinOps.h"

namespace vyre::detail {

struct SaturateInputs {
  /// Loads the dialects that the patterns name. Gives null after an error.
  static std::shared_ptr<SaturateInputs> load(const SaturateOptions &options,
                                              mlir::MLIRContext *context);

  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
  mlir::PDLPatternModule natives;
  CostFunction costOf;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_PASSES_INPUTS_H
