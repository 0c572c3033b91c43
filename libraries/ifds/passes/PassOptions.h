//===- PassOptions.h - The options that both passes have --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_PASSOPTIONS_H
#define VYRE_LIBRARIES_IFDS_PASSES_PASSOPTIONS_H

#include "Vyre/Runtime/Device.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace vyre::detail {

template <typename Derived>
class PointerPass
    : public mlir::PassWrapper<Derived, mlir::OperationPass<mlir::ModuleOp>> {
public:
  PointerPass() = default;
  PointerPass(const PointerPass &other) : PointerPass::PassWrapper(other) {}

protected:
  mlir::Pass::ListOption<std::string> libraries{
      *this, "library", llvm::cl::desc("Files with models of functions")};
  mlir::Pass::Option<rt::DeviceKind> device{
      *this, "device", llvm::cl::desc("Where the solvers run"),
      llvm::cl::init(rt::DeviceKind::Auto),
      llvm::cl::values(
          clEnumValN(rt::DeviceKind::Auto, "auto", "a GPU if there is one"),
          clEnumValN(rt::DeviceKind::Cuda, "cuda", "a GPU"),
          clEnumValN(rt::DeviceKind::Cpu, "cpu", "the CPU"),
          clEnumValN(rt::DeviceKind::Sim, "sim", "the simulator"))};
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_PASSOPTIONS_H
