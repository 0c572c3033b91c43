//===- BuildPrimitives.h - Stock primitives become programs -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_HOST_BUILDPRIMITIVES_H
#define VYRE_LIB_HOST_BUILDPRIMITIVES_H

#include "Vyre/Pipelines/Compile.h"

namespace vyre::detail {

/// `compile` for a module that may hold primitives too, and stays as it is.
mlir::FailureOr<rt::Artifact>
compileWithPrimitives(mlir::ModuleOp module, const CompileOptions &options);

} // namespace vyre::detail

#endif // VYRE_LIB_HOST_BUILDPRIMITIVES_H
