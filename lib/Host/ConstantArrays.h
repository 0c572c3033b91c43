//===- ConstantArrays.h - Refuses writes to constant globals ----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_HOST_CONSTANTARRAYS_H
#define VYRE_LIB_HOST_CONSTANTARRAYS_H

#include "mlir/IR/BuiltinOps.h"

namespace vyre::detail {

/// Refuses a host op that may write a constant global, through whatever views,
/// branches and calls of `module`. It lies in read-only memory, so the process
/// would crash.
mlir::LogicalResult verifyConstantsUnwritten(mlir::ModuleOp module);

} // namespace vyre::detail

#endif // VYRE_LIB_HOST_CONSTANTARRAYS_H
