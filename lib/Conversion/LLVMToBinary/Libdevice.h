//===- Libdevice.h - NVIDIA's maths library ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_LLVMTOBINARY_LIBDEVICE_H
#define VYRE_LIB_CONVERSION_LLVMTOBINARY_LIBDEVICE_H

#include "mlir/IR/Operation.h"

namespace llvm {
class Module;
} // namespace llvm

namespace vyre::detail {

/// If libdevice is not installed, reports the first op in `root` that needs it.
mlir::LogicalResult verifyLibdevice(mlir::Operation *root);

/// Adds the functions of libdevice that `module` calls, if there are any.
mlir::LogicalResult linkLibdevice(llvm::Module &module, mlir::Location loc);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_LLVMTOBINARY_LIBDEVICE_H
