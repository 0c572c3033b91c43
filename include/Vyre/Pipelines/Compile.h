//===- Compile.h - From programs to an artifact -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PIPELINES_COMPILE_H
#define VYRE_PIPELINES_COMPILE_H

#include "Vyre/Pipelines/Pipelines.h"
#include "Vyre/Runtime/Artifact.h"

namespace vyre {

struct CompileOptions : LoweringOptions {
  /// Each GPU from sm_75 on runs the cubin of one of these, or compiles its
  /// PTX. "none" alone gives only CPU code.
  std::vector<std::string> chips = {"sm_75", "sm_80", "sm_90"};
  /// Without them, the driver compiles the PTX when it loads the artifact.
  bool cubins = canMakeCubins();
  /// LLVM's name of a processor, "native", or "none" for no CPU code. Empty is
  /// x86-64-v3 on x86, and "generic" elsewhere.
  std::string cpu;
};

/// Compiles the programs of `module`, which stays as it is. Problems are MLIR
/// diagnostics. The same input gives the same artifact. It uses the context's
/// threads, if that has any.
mlir::FailureOr<rt::Artifact> compile(mlir::ModuleOp module,
                                      const CompileOptions &options = {});

} // namespace vyre

#endif // VYRE_PIPELINES_COMPILE_H
