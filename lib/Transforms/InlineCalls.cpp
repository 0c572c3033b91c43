//===- InlineCalls.cpp - Programs take in their helpers -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Nesting.h"
#include "Transforms/Support.h"
#include "Transforms/SymbolUsers.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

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
  explicit Inliner(ModuleOp module) : module(module), symbols(module) {}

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
    if (!helper.getBody().hasOneBlock())
      return refuse("has several blocks; use the ops of scf");
    if (!active.insert(helper))
      return refuse("calls itself");
    if (active.size() > maxCallDepth)
      return refuse("is more than " + Twine(maxCallDepth) + " calls deep");

    OpBuilder b(call);
    IRMapping mapping;
    mapping.map(helper.getArguments(), call.getOperands());
    SmallVector<func::CallOp> calls;
    bool isTooDeep = false;
    for (Operation &op : helper.front().without_terminator())
      b.clone(op, mapping)->walk([&](Operation *copy) {
        ++size;
        isTooDeep |= isNestedTooDeeply(copy, module);
        copy->setLoc(CallSiteLoc::get(copy->getLoc(), call.getLoc()));
        if (auto inner = dyn_cast<func::CallOp>(copy))
          calls.push_back(inner);
      });
    if (isTooDeep)
      return refuse("nests the program's ops more than " + Twine(maxNesting) +
                    " deep");
    if (size > maxInlinedOps)
      return refuse("makes the program's calls more than " +
                    Twine(maxInlinedOps) + " ops");
    replace(call, llvm::map_to_vector(
                      helper.front().back().getOperands(),
                      [&](Value value) { return mapping.lookup(value); }));
    for (func::CallOp inner : calls)
      if (failed(inlineCall(inner)))
        return failure();
    active.pop_back();
    inlined.insert(helper);
    return success();
  }

  ModuleOp module;
  SymbolTable symbols;
  llvm::SetVector<func::FuncOp> active, inlined;
  size_t size = 0;
};

struct InlineCalls : vyre::impl::InlineCallsPassBase<InlineCalls> {
  void runOnOperation() override {
    Inliner inliner(getOperation());
    for (ProgramOp program : getOperation().getOps<ProgramOp>())
      if (failed(inliner.run(program)))
        return signalPassFailure();
    inliner.eraseHelpers();
  }
};

} // namespace
