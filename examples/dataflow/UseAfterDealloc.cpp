//===- UseAfterDealloc.cpp - Finds uses of freed memrefs ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   use-after-dealloc FILE.mlir
//
// A fact about a value says that its memory has been freed.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Passes/Dataflow.h"
#include "Vyre/Passes/PointsTo.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace vyre::dataflow;

static bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

namespace {

class Freed : public Analysis {
public:
  explicit Freed(vyre::PointsToAnalysis pointsTo)
      : pointsTo(std::move(pointsTo)) {}

  void transfer(Operation *op, Flow &flow) override {
    if (auto dealloc = dyn_cast<memref::DeallocOp>(op))
      for (Value alias : aliasesAt(op, dealloc.getMemref()))
        flow.gen(alias);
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
      for (Value alias : aliasesAt(op, argument))
        flow.copy(parameter, alias);
  }

private:
  /// The buffers that exist at `op`, and may share memory with `buffer`.
  SmallVector<Value> aliasesAt(Operation *op, Value buffer) {
    SmallVector<Value> aliases;
    auto consider = [&](ValueRange values) {
      for (Value value : llvm::make_filter_range(values, isBuffer))
        if (dominance.properlyDominates(value, op) &&
            !pointsTo.alias(value, buffer).isNo())
          aliases.push_back(value);
    };
    if (isBuffer(buffer))
      op->getParentOfType<FunctionOpInterface>().walk([&](Block *block) {
        consider(block->getArguments());
        for (Operation &each : *block)
          consider(each.getResults());
      });
    return aliases;
  }

  vyre::PointsToAnalysis pointsTo;
  DominanceInfo dominance;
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
  auto pointsTo =
      vyre::PointsToAnalysis::run(*module, {.isWholeProgram = true});
  if (failed(pointsTo))
    return 1;
  Freed freed(*pointsTo);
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
