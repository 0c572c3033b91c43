//===- VerifyUniformity.cpp - Proves that collectives are safe ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Uniformity.h"

namespace vyre {
#define GEN_PASS_DEF_VERIFYUNIFORMITYPASS
#define GEN_PASS_DEF_PRINTUNIFORMITYPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

static void explain(Operation *op, Uniformity reached, Operation *branch) {
  InFlightDiagnostic error = op->emitOpError("must be reached by the whole ")
                             << stringifyExtent(getParticipants(op))
                             << " together";
  std::string within = (stringifyExtent(reached.extent) + "s").str();
  if (isa<ParallelOpInterface>(branch)) {
    error.attachNote(branch->getLoc())
        << "it stands in an item of this op, which different " << within
        << " run; use 'scf.for', 'vyre.expand', or 'vyre.tasks' on the outside";
    return;
  }
  error.attachNote(branch->getLoc())
      << within << " may take different paths here";
  error.attachNote(reached.cause->getLoc())
      << "that depends on this '" << reached.cause->getName()
      << "', which may differ between " << within;
  if (reached.write)
    error.attachNote(reached.write->getLoc())
        << "this may write the buffer meanwhile; put a barrier between them";
}

namespace {

struct VerifyUniformity
    : vyre::impl::VerifyUniformityPassBase<VerifyUniformity> {
  void runOnOperation() override {
    const auto &analysis = getAnalysis<UniformityAnalysis>();
    getOperation().getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      Uniformity::Extent needed = getParticipants(op);
      if (needed == Uniformity::Invocation)
        return WalkResult::advance();
      Operation *branch = nullptr;
      Uniformity reached = analysis.ofExecution(op, &branch);
      if (reached.extent >= needed)
        return WalkResult::advance();
      explain(op, reached, branch);
      signalPassFailure();
      return WalkResult::skip();
    });
    markAllAnalysesPreserved();
  }
};

struct PrintUniformity : vyre::impl::PrintUniformityPassBase<PrintUniformity> {
  void runOnOperation() override {
    const auto &analysis = getAnalysis<UniformityAnalysis>();
    getOperation().walk([&](Operation *op) {
      auto extents = llvm::map_to_vector(op->getResults(), [&](Value result) {
        return stringifyExtent(analysis.ofValue(result).extent);
      });
      if (!extents.empty())
        op->setDiscardableAttr(
            "vyre.uniform",
            StringAttr::get(&getContext(), llvm::join(extents, ", ")));
    });
  }
};

} // namespace
