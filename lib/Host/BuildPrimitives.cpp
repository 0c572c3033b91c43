//===- BuildPrimitives.cpp - Stock primitives become programs -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Host/BuildPrimitives.h"
#include "Vyre/Host/Passes.h"
#include "Vyre/Primitives/Stock.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringExtras.h"

namespace vyre {
#define GEN_PASS_DEF_BUILDPRIMITIVESPASS
#include "Vyre/Host/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

static Settings settingsOf(PrimitiveOp op) {
  Settings settings;
  if (!op.getSettings())
    return settings;
  for (NamedAttribute setting : op.getSettingsAttr()) {
    auto number = dyn_cast<IntegerAttr>(setting.getValue());
    settings[setting.getName().str()] =
        number ? llvm::toString(number.getValue(), 10,
                                /*Signed=*/!isa<BoolAttr>(number))
               : cast<StringAttr>(setting.getValue()).str();
  }
  return settings;
}

LogicalResult vyre::buildPrimitives(ModuleOp module) {
  for (PrimitiveOp op : llvm::to_vector(module.getOps<PrimitiveOp>())) {
    // Mistakes in the name and the settings are reported at this location.
    OwningOpRef<ModuleOp> apart = ModuleOp::create(op.getLoc());
    FailureOr<ProgramOp> program = buildStockPrimitive(
        *apart, op.getPrimitive().value_or(op.getSymName()), settingsOf(op));
    if (failed(program))
      return failure();
    program->setSymName(op.getSymName());
    (*program)->setLoc(op.getLoc());
    (*program)->moveBefore(op);
    op.erase();
  }
  return success();
}

FailureOr<rt::Artifact>
vyre::detail::compileWithPrimitives(ModuleOp module,
                                    const CompileOptions &options) {
  OwningOpRef<ModuleOp> copy = module.clone();
  if (failed(buildPrimitives(*copy)))
    return failure();
  return compile(*copy, options);
}

namespace {
struct BuildPrimitives : vyre::impl::BuildPrimitivesPassBase<BuildPrimitives> {
  void runOnOperation() override {
    if (failed(buildPrimitives(getOperation())))
      signalPassFailure();
  }
};
} // namespace
