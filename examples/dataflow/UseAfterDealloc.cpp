//===- UseAfterDealloc.cpp - Finds uses of freed memrefs ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   use-after-dealloc FILE.mlir
//
// A fact about a value says that its memory has been freed.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Passes/Dataflow.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace vyre::dataflow;

static bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

/// The buffer that `buffer` is a view of, and all views of that.
static SmallVector<Value> viewsOf(Value buffer) {
  while (auto view = buffer.getDefiningOp<ViewLikeOpInterface>())
    buffer = view.getViewSource();
  SmallVector<Value> views{buffer};
  for (size_t i = 0; i < views.size(); ++i)
    for (Operation *user : views[i].getUsers())
      if (auto view = dyn_cast<ViewLikeOpInterface>(user);
          view && view.getViewSource() == views[i])
        views.push_back(view.getViewDest());
  return views;
}

namespace {

class Freed : public Analysis {
public:
  void transfer(Operation *op, Flow &flow) override {
    if (auto dealloc = dyn_cast<memref::DeallocOp>(op))
      for (Value view : viewsOf(dealloc.getMemref()))
        flow.gen(view);
    // A view of freed memory is freed, and so may be a choice among buffers.
    if (isa<ViewLikeOpInterface, SelectLikeOpInterface>(op))
      for (Value operand : llvm::make_filter_range(op->getOperands(), isBuffer))
        flow.copy(operand, op->getResult(0));
  }

  /// What a callee does to its parameter, it does to this call's argument.
  void leave(Operation *op, FunctionOpInterface callee, Flow &flow) override {
    Analysis::leave(op, callee, flow);
    auto call = dyn_cast<CallOpInterface>(op);
    if (!call)
      return;
    for (auto [argument, parameter] :
         llvm::zip(call.getArgOperands(), callee.getArguments()))
      for (Value view : viewsOf(argument))
        flow.copy(parameter, view);
  }
};

} // namespace

int main(int argc, char **argv) {
  MLIRContext context;
  context
      .loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                   func::FuncDialect, memref::MemRefDialect, scf::SCFDialect>();
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  auto module =
      parseSourceFile<ModuleOp>(argc > 1 ? argv[1] : "-", sources, &context);
  if (!module)
    return 1;
  Freed freed;
  FailureOr<Solution> solution = solve(freed, *module);
  if (failed(solution))
    return 1;

  module->walk([&](MemoryEffectOpInterface op) {
    for (Value operand : op->getOperands())
      if (op.getEffectOnValue<MemoryEffects::Read>(operand) ||
          op.getEffectOnValue<MemoryEffects::Write>(operand) ||
          op.getEffectOnValue<MemoryEffects::Free>(operand))
        if (solution->holdsBefore(op, operand)) {
          InFlightDiagnostic warning =
              emitWarning(op.getLoc(), "use after dealloc");
          solution->explain(warning, solution->getWitnessBefore(op, operand));
        }
  });
}
