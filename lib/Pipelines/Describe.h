//===- Describe.h - What the runtime is told of a program -------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_PIPELINES_DESCRIBE_H
#define VYRE_LIB_PIPELINES_DESCRIBE_H

#include "Vyre/Dialect/Vyre.h"
#include "Vyre/Runtime/Signature.h"

namespace vyre::detail {

/// The signature of a checked program, without its kernels.
mlir::FailureOr<rt::Signature> describeProgram(ProgramOp program);

/// The kernel that a mapped program will be converted to.
mlir::FailureOr<rt::Kernel> describeKernel(ProgramOp program);
/// The places of a kernel for a GPU.
std::vector<rt::SourcePlace> describeRegions(ProgramOp program);

/// Adds what `--vyre-split-launches` did to `function`, if anything.
void describeResumption(mlir::Operation *function, rt::Kernel &kernel);

} // namespace vyre::detail

#endif // VYRE_LIB_PIPELINES_DESCRIBE_H
