//===- Compiler.h - Compiles and launches, for tests ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_COMPILER_H
#define VYRE_UNITTESTS_SEMANTICS_COMPILER_H

#include "Semantics/Sort.h"
#include "Vyre/Pipelines/Compile.h"
#include "Vyre/Runtime/Device.h"

#include "mlir/IR/Diagnostics.h"

namespace vyre::test {

/// A context with every dialect that a program may use. It keeps the errors.
class Compiler {
public:
  Compiler();

  mlir::MLIRContext &getContext() { return context; }
  mlir::OwningOpRef<mlir::ModuleOp> createModule();
  /// The errors since the last call.
  std::string takeErrors() { return std::exchange(errors, {}); }
  /// Empty after errors.
  std::optional<rt::Artifact> compile(mlir::ModuleOp module,
                                      const CompileOptions &options);

private:
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  std::string errors;
  mlir::ScopedDiagnosticHandler diagnostics;
};

/// For the CPU and one chip, without a cubin, which the simulator does not run.
CompileOptions getTestOptions(std::string chip = "sm_90");

/// An artifact on a device.
class Loaded {
public:
  /// Throws on an error.
  Loaded(const rt::Artifact &artifact, const rt::DeviceOptions &options);

  std::string_view getDeviceName() const { return nameOf(device.info().kind); }
  /// Gives the arguments after the launch.
  rt::Result<std::vector<Contents>>
  launch(std::string_view program, std::vector<Contents> arguments,
         const rt::LaunchOptions &options = {}) const;

private:
  rt::Device device;
  rt::Module module;
};

/// On the simulator, and on one thread of the CPU if it has code for that.
std::vector<Loaded> loadEverywhere(const rt::Artifact &artifact);

std::string print(mlir::Operation *op, bool withLocations = false);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_COMPILER_H
