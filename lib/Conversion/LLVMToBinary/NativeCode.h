//===- NativeCode.h - Machine code for the CPU ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_LLVMTOBINARY_NATIVECODE_H
#define VYRE_LIB_CONVERSION_LLVMTOBINARY_NATIVECODE_H

#include "Vyre/Runtime/Artifact.h"

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace vyre::detail {

/// A processor of the host's architecture. Any thread may use it.
class NativeMachine {
public:
  /// `cpu` is as in `CompileOptions`. A name that is unknown is an error.
  static std::optional<NativeMachine> find(llvm::StringRef cpu,
                                           mlir::MLIRContext *context);

  /// Whether it has instructions between f16 and f32.
  bool convertsF16() const;
  /// From a module of the LLVM dialect to an object file.
  mlir::FailureOr<std::string> compile(mlir::ModuleOp module,
                                       bool optimizes) const;
  std::optional<rt::CpuImage>
  link(llvm::ArrayRef<llvm::StringRef> objects) const;

private:
  NativeMachine(std::string cpu, std::string features, mlir::Location loc)
      : cpu(std::move(cpu)), features(std::move(features)), loc(loc) {}
  std::unique_ptr<llvm::TargetMachine>
  createTargetMachine(bool optimizes) const;

  std::string cpu, features;
  mlir::Location loc;
};

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_LLVMTOBINARY_NATIVECODE_H
