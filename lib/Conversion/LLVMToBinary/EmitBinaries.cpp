//===- EmitBinaries.cpp - From gpu.module to gpu.binary -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/Ptx.h"
#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/GPU/IR/CompilationInterfaces.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

namespace vyre {
#define GEN_PASS_DEF_EMITBINARIESPASS
#include "Vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre::detail;

static LogicalResult emitKernels(gpu::GPUModuleOp kernels,
                                 gpu::CompilationTarget format) {
  ArrayAttr targets = kernels.getTargetsAttr();
  auto target = targets && targets.size() == 1
                    ? dyn_cast<NVVM::NVVMTargetAttr>(targets[0])
                    : nullptr;
  if (!target)
    return kernels.emitOpError("must come from --vyre-convert-to-nvvm");
  FailureOr<std::string> code = generatePtx(kernels);
  if (succeeded(code) && format == gpu::CompilationTarget::Binary)
    code = assemble(*code, target.getChip(), kernels.getContext());
  if (failed(code))
    return failure();
  IRRewriter b(kernels);
  Attribute object =
      gpu::ObjectAttr::get(target, format, b.getStringAttr(*code),
                           b.getDictionaryAttr(b.getNamedAttr(
                               "O", b.getI32IntegerAttr(target.getO()))));
  b.replaceOpWithNewOp<gpu::BinaryOp>(kernels, kernels.getName(),
                                      kernels.getOffloadingHandlerAttr(),
                                      ArrayRef(object));
  return success();
}

namespace {
struct EmitBinaries : vyre::impl::EmitBinariesPassBase<EmitBinaries> {
  using Base::Base;

  void runOnOperation() override {
    auto format = cubin ? gpu::CompilationTarget::Binary
                        : gpu::CompilationTarget::Assembly;
    for (auto module :
         llvm::to_vector(getOperation().getOps<gpu::GPUModuleOp>()))
      if (module->hasAttr(kernelsName) && failed(emitKernels(module, format)))
        return signalPassFailure();
    if (failed(gpu::transformGpuModulesToBinaries(
            getOperation(), nullptr,
            gpu::TargetOptions({}, {}, {}, {}, format))))
      signalPassFailure();
  }
};
} // namespace
