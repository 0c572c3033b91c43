//===- Passes.h - Passes over host code -------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_HOST_PASSES_H
#define VYRE_HOST_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Vyre/Host/Passes.h.inc"

/// What `--vyre-build-primitives` does.
mlir::LogicalResult buildPrimitives(mlir::ModuleOp module);

/// Embeds the programs, and takes host code of the dialects func, arith, math,
/// index, memref, vector, affine, scf and cf to the LLVM dialect.
void addLowerToLLVMPasses(mlir::OpPassManager &pm,
                          const EmbedProgramsPassOptions &options = {});

/// Registers in `registry` every dialect and interface that Vyre needs, and on
/// the first call all its passes and pipelines.
void registerEverything(mlir::DialectRegistry &registry);

} // namespace vyre

#endif // VYRE_HOST_PASSES_H
