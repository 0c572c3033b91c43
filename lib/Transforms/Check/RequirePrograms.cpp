//===- RequirePrograms.cpp - A pipeline needs something to lower ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rewrite.h"

namespace vyre {
#define GEN_PASS_DEF_REQUIREPROGRAMSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
struct RequirePrograms : vyre::impl::RequireProgramsPassBase<RequirePrograms> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    markAllAnalysesPreserved();
    if (!module.getOps<ProgramOp>().empty())
      return;
    InFlightDiagnostic error =
        emitError(module.getLoc(), "found no 'vyre.program' to lower");
    for (PrimitiveOp op : collect<PrimitiveOp>(module))
      error.attachNote(op.getLoc())
          << "--vyre-build-primitives turns this into one";
    for (ProgramOp op : collect<ProgramOp>(module))
      error.attachNote(op.getLoc())
          << "this one is in a nested module; run the pipeline on that";
    signalPassFailure();
  }
};
} // namespace
