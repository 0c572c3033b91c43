//===- Ptx.h - Machine code for GPUs ----------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_LLVMTOBINARY_PTX_H
#define VYRE_LIB_CONVERSION_LLVMTOBINARY_PTX_H

#include "mlir/IR/Operation.h"

namespace vyre::detail {

/// Marks the `gpu.module` that holds Vyre's kernels.
constexpr llvm::StringLiteral kernelsName = "vyre.kernels";

/// `kernels` is such a module.
mlir::FailureOr<std::string> generatePtx(mlir::Operation *kernels);
/// Runs `ptxas`.
mlir::FailureOr<std::string> assemble(llvm::StringRef ptx, llvm::StringRef chip,
                                      mlir::MLIRContext *context);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_LLVMTOBINARY_PTX_H
