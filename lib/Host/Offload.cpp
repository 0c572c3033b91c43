//===- Offload.cpp - Chooses the loops that become programs ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LoopsToVyre/Steps.h"
#include "Host/Outline.h"
#include "Vyre/Host/Passes.h"
#include "Vyre/Pipelines/Pipelines.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Remarks.h"
#include "llvm/Support/Threading.h"

namespace vyre {
#define GEN_PASS_DEF_OFFLOADPASS
#include "Vyre/Host/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static bool isParallel(Operation *op) {
  return isa<scf::ParallelOp, scf::ForallOp, affine::AffineParallelOp>(op);
}

bool vyre::detail::isSequential(Operation *op) {
  return isa<scf::ExecuteRegionOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
             scf::WhileOp, affine::AffineForOp, affine::AffineIfOp,
             memref::AllocaScopeOp>(op);
}

namespace {
/// Keeps the first error that this thread reports, and drops what else it does.
class FirstError : ScopedDiagnosticHandler {
public:
  explicit FirstError(MLIRContext *context)
      : ScopedDiagnosticHandler(context), loc(UnknownLoc::get(context)) {
    setHandler([this, thread = llvm::get_threadid()](Diagnostic &diagnostic) {
      if (llvm::get_threadid() != thread)
        return failure();
      if (message.empty() &&
          diagnostic.getSeverity() == DiagnosticSeverity::Error) {
        message = diagnostic.str();
        loc = diagnostic.getLocation();
      }
      return success();
    });
  }

  std::string message;
  Location loc;
};

class Chooser {
public:
  explicit Chooser(ModuleOp module) : outliner(module) {}

  bool hasFailed = false;

  /// Gives whether any loop in `parent` was replaced.
  bool visit(Operation *parent) {
    SmallVector<Operation *> ops;
    for (Region &region : parent->getRegions())
      llvm::append_range(ops, llvm::make_pointer_range(region.getOps()));
    bool hasLaunch = false;
    for (Operation *op : ops) {
      if (isParallel(op) || isUnorderedSum(op) ||
          (isSequential(op) && isa<LoopLikeOpInterface>(op) &&
           reachesParallel(op)))
        hasLaunch |= offload(op) || visitDeclined(op);
      else if (isSequential(op) ||
               (isa<FunctionOpInterface>(op) && isa<ModuleOp>(parent)))
        hasLaunch |= visit(op);
      else
        reportEnclosed(op);
    }
    return hasLaunch;
  }

private:
  bool reachesParallel(Operation *root) {
    return root
        ->walk([&](Operation *op) {
          auto call = dyn_cast<func::CallOp>(op);
          Operation *callee =
              call ? outliner.findOriginal(call.getCalleeAttr().getAttr())
                   : nullptr;
          if (callee && reaches.try_emplace(callee).second) {
            bool found = reachesParallel(callee);
            reaches[callee] = found;
          }
          return isParallel(op) || reaches.lookup(callee)
                     ? WalkResult::interrupt()
                     : WalkResult::advance();
        })
        .wasInterrupted();
  }

  bool offload(Operation *loop) {
    Location loc = withoutName(loop->getLoc());
    auto options =
        remark::RemarkOpts::name(loop->getName().getStringRef())
            .category("offload")
            .function(loop->getParentOfType<FunctionOpInterface>().getName());
    std::optional<FirstError> error(loop->getContext());
    bool isDone = succeeded(outliner.run(loop));
    auto [why, place] = std::pair(error->message, error->loc);
    error.reset();
    if (isDone)
      remark::passed(loc, options) << "the loop is one launch";
    else if (!isParallel(loop))
      remark::missed(loc, options)
          << StringRef("the loop is not one launch: " + why);
    else if (InFlightDiagnostic said =
                 emitRemark(loc, "the loop stays on the host: " + why);
             withoutName(place) != loc)
      said.attachNote(place) << "that is here";
    return isDone;
  }

  bool visitDeclined(Operation *loop) {
    // The sparsifier's inner loops are rows, which are too short for a launch.
    if (loop->hasAttr("Emitted from") && isParallel(loop))
      return false;
    auto forall = dyn_cast<scf::ForallOp>(loop);
    if ((forall && !forall.getOutputs().empty()) || !visit(loop))
      return false;
    if (!isParallel(loop))
      return true;
    // Threads that launch at once would overwrite each other's results with
    // their copies.
    IRRewriter b(loop);
    auto holder =
        scf::ExecuteRegionOp::create(b, loop->getLoc(), loop->getResultTypes());
    loop->replaceAllUsesWith(holder);
    Block *block = b.createBlock(&holder.getRegion());
    loop->moveBefore(
        scf::YieldOp::create(b, loop->getLoc(), loop->getResults()));
    hasFailed |= failed(serializeLoopsIn(holder));
    inlineInPlace(b, holder, *block);
    return true;
  }

  static void reportEnclosed(Operation *holder) {
    holder->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!isParallel(op))
        return WalkResult::advance();
      emitRemark(op->getLoc(), "the loop stays as it is: it stands in '")
          << holder->getName() << "'";
      return WalkResult::skip();
    });
  }

  Outliner outliner;
  DenseMap<Operation *, bool> reaches;
};

struct Offload : vyre::impl::OffloadPassBase<Offload> {
  /// It runs passes of its own, which may not load dialects meanwhile.
  void getDependentDialects(DialectRegistry &registry) const override {
    registerDialects(registry);
    registry.insert<affine::AffineDialect, memref::MemRefDialect,
                    vector::VectorDialect>();
  }

  void runOnOperation() override {
    Chooser chooser(getOperation());
    if (chooser.visit(getOperation()))
      insertSyncs(getOperation());
    if (chooser.hasFailed)
      signalPassFailure();
  }
};
} // namespace
