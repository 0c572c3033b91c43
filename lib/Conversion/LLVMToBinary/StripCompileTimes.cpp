//===- StripCompileTimes.cpp - Makes binaries reproducible ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace vyre {
#define GEN_PASS_DEF_STRIPCOMPILETIMESPASS
#include "Vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;

namespace {
struct StripCompileTimes
    : vyre::impl::StripCompileTimesPassBase<StripCompileTimes> {
  void runOnOperation() override {
    for (gpu::BinaryOp binary : getOperation().getOps<gpu::BinaryOp>()) {
      SmallVector<Attribute> objects;
      for (auto object : binary.getObjects().getAsRange<gpu::ObjectAttr>()) {
        NamedAttrList properties(object.getProperties());
        properties.erase("LLVMIRToISATimeInMs");
        properties.erase("ISAToBinaryTimeInMs");
        objects.push_back(gpu::ObjectAttr::get(
            object.getTarget(), object.getFormat(), object.getObject(),
            properties.getDictionary(&getContext()), object.getKernels()));
      }
      binary.setObjectsAttr(ArrayAttr::get(&getContext(), objects));
    }
  }
};
} // namespace
