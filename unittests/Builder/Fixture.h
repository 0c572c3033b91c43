//===- Fixture.h - Builds, compiles and loads a program ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_BUILDER_FIXTURE_H
#define VYRE_UNITTESTS_BUILDER_FIXTURE_H

#include "Support/Testing.h"
#include "Vyre/Builder/ProgramBuilder.h"
#include "Vyre/Pipelines/Compile.h"
#include "Vyre/Runtime/Device.h"

namespace vyre::test {

class CompilerTest : public testing::Test {
protected:
  /// Finishes `b` and compiles the module; a problem fails the test.
  rt::Artifact compileProgram(ProgramBuilder &b) {
    CompileOptions options;
    options.cubins = false;
    if (mlir::failed(b.finish()))
      throw std::runtime_error(diagnostics);
    mlir::FailureOr<rt::Artifact> artifact = compile(*module, options);
    if (mlir::failed(artifact))
      throw std::runtime_error(diagnostics);
    return std::move(*artifact);
  }

  /// The CPU with three threads, or the simulator with its checker.
  static rt::Device open(rt::DeviceKind kind) {
    rt::DeviceOptions options;
    options.kind = kind;
    options.threads = 3;
    options.sim.check = true;
    options.sim.threadsPerMultiprocessor = 512;
    return unwrap(rt::Device::open(options));
  }

  template <typename Op>
  unsigned count() {
    unsigned found = 0;
    module->walk([&](Op) { ++found; });
    return found;
  }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
  /// A line for each, as "location: message".
  std::string diagnostics;

private:
  mlir::ScopedDiagnosticHandler handler{
      &context, [this](mlir::Diagnostic &diagnostic) {
        llvm::raw_string_ostream(diagnostics)
            << diagnostic.getLocation() << ": " << diagnostic << '\n';
      }};
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_BUILDER_FIXTURE_H
