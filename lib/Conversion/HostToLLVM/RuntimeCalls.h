//===- RuntimeCalls.h - Host ops as calls of the C API ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_HOSTTOLLVM_RUNTIMECALLS_H
#define VYRE_LIB_CONVERSION_HOSTTOLLVM_RUNTIMECALLS_H

#include "Vyre/Dialect/Vyre.h"
#include "Vyre/Runtime/Artifact.h"

namespace vyre::detail {

/// Replaces the host ops of `module`, and its handles. `artifact` holds the
/// programs that they launch.
mlir::LogicalResult lowerToRuntimeCalls(mlir::ModuleOp module,
                                        const rt::Artifact &artifact);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_HOSTTOLLVM_RUNTIMECALLS_H
