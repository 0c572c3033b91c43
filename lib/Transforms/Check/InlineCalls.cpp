//===- InlineCalls.cpp - Programs take in their helpers -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Check/InlineCalls.h"
#include "Analysis/Nesting.h"
#include "Analysis/SymbolUsers.h"
#include "Transforms/Utils/Rewrite.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SetVector.h"

namespace vyre {
#define GEN_PASS_DEF_INLINECALLSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Calls can double a program at each level.
constexpr size_t maxInlinedOps = 1 << 18;
constexpr size_t maxCallDepth = 100;

namespace {

class Inliner {
public:
  Inliner(Operation *module, const SymbolTable &symbols)
      : module(cast<ModuleOp>(module)), symbols(symbols) {}

  LogicalResult run(ProgramOp program) {
    size = 0;
    for (func::CallOp call : collect<func::CallOp>(program))
      if (failed(inlineCall(call)))
        return failure();
    return success();
  }

  /// Erases the private helpers that nothing else calls.
  void eraseHelpers() {
    if (inlined.empty())
      return;
    SymbolUsers users(module);
    DenseSet<Operation *> erased;
    auto isGone = [&](Operation *user) {
      return erased.contains(module.getBody()->findAncestorOpInBlock(*user));
    };
    // A helper is listed after those that it calls.
    for (func::FuncOp helper : llvm::reverse(inlined))
      if (helper.isPrivate() && llvm::all_of(users.of(helper), isGone))
        erased.insert(helper);
    for (Operation *helper : erased)
      helper->erase();
  }

private:
  LogicalResult inlineCall(func::CallOp call) {
    auto helper = symbols.lookup<func::FuncOp>(call.getCallee());
    auto refuse = [&](const Twine &why) {
      return call.emitOpError("cannot run on a device, since @")
             << call.getCallee() << " " << why;
    };
    if (!helper || helper.isExternal())
      return refuse("has no body");
    if (!active.insert(helper))
      return refuse("calls itself");
    if (active.size() > maxCallDepth)
      return refuse("is more than " + Twine(maxCallDepth) + " calls deep");

    IRRewriter b(call);
    IRMapping mapping;
    mapping.map(helper.getArguments(), call.getOperands());
    auto body =
        scf::ExecuteRegionOp::create(b, call.getLoc(), call.getResultTypes());
    helper.getBody().cloneInto(&body.getRegion(), mapping);
    for (Block &block : body.getRegion()) {
      if (auto exit = dyn_cast<func::ReturnOp>(block.back())) {
        b.setInsertionPoint(exit);
        b.replaceOpWithNewOp<scf::YieldOp>(exit, exit.getOperands());
      }
    }
    SmallVector<Operation *> copies;
    body.getRegion().walk([&](Operation *copy) {
      copy->setLoc(
          CallSiteLoc::get(copy->getLoc(), withoutName(call.getLoc())));
      if (copy->getParentOp() != body || !isa<scf::YieldOp>(copy))
        copies.push_back(copy);
    });
    call.replaceAllUsesWith(body.getResults());
    if (body.getRegion().hasOneBlock() &&
        isa<scf::YieldOp>(body.getRegion().front().back()))
      inlineInPlace(b, body, body.getRegion().front());
    size += copies.size();
    bool isTooDeep = llvm::any_of(copies, [&](Operation *copy) {
      return isNestedTooDeeply(copy, module);
    });
    if (isTooDeep)
      return refuse("nests the program's ops more than " + Twine(maxNesting) +
                    " deep");
    if (size > maxInlinedOps)
      return refuse("makes the program's calls more than " +
                    Twine(maxInlinedOps) + " ops");
    call.erase();
    llvm::erase_if(copies, std::not_fn(llvm::IsaPred<func::CallOp>));
    for (Operation *inner : copies)
      if (failed(inlineCall(cast<func::CallOp>(inner))))
        return failure();
    active.pop_back();
    inlined.insert(helper);
    return success();
  }

  ModuleOp module;
  const SymbolTable &symbols;
  llvm::SetVector<func::FuncOp> active, inlined;
  size_t size = 0;
};

struct InlineCalls : vyre::impl::InlineCallsPassBase<InlineCalls> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    Inliner inliner(getOperation(), symbols);
    for (ProgramOp program : getOperation().getOps<ProgramOp>())
      if (failed(inliner.run(program)))
        return signalPassFailure();
    inliner.eraseHelpers();
  }
};

} // namespace

LogicalResult vyre::detail::inlineCalls(ProgramOp program,
                                        const SymbolTable &helpers) {
  return Inliner(program->getParentOp(), helpers).run(program);
}
