//===- ConstantArrays.cpp - Refuses writes to constant globals ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Host/ConstantArrays.h"
#include "Analysis/SymbolUsers.h"
#include "Vyre/Dialect/Vyre.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace vyre;

namespace {

class Tracer {
public:
  explicit Tracer(ModuleOp module) : module(module), users(module) {}

  LogicalResult run() {
    module.walk([&](memref::GetGlobalOp source) {
      auto global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
          source, source.getNameAttr());
      if (global.getConstant() && global.getType().getNumElements() != 0)
        origins.insert({source, global});
    });
    bool isValid = true;
    for (size_t i = 0; i < origins.size(); ++i) {
      auto [array, global] = origins.begin()[i];
      for (OpOperand &use : array.getUses()) {
        for (Value next : follow(use))
          if (isa<BaseMemRefType>(next.getType()))
            origins.insert({next, global});
        std::string written = describeWrite(use);
        if (written.empty())
          continue;
        use.getOwner()
                ->emitOpError("may write " + written +
                              ", which is a constant global; pass a copy")
                .attachNote(global->getLoc())
            << "the global is here";
        isValid = false;
      }
    }
    return success(isValid);
  }

private:
  /// The values that `use` hands its memref, or a view of it, on to.
  SmallVector<Value> follow(OpOperand &use) {
    Operation *op = use.getOwner();
    if (auto branch = dyn_cast<BranchOpInterface>(op))
      if (auto next = branch.getSuccessorBlockArgument(use.getOperandNumber()))
        return {*next};
    if (auto call = dyn_cast<func::CallOp>(op)) {
      auto callee = cast<func::FuncOp>(call.resolveCallableInTable(&symbols));
      if (!callee.isExternal())
        return {callee.getArgument(use.getOperandNumber())};
    }
    SmallVector<Value> next;
    if (isa<func::ReturnOp>(op) && op->getParentOp()->getParentOp() == module)
      for (Operation *caller : users.of(op->getParentOp()))
        if (isa<func::CallOp>(caller))
          next.push_back(caller->getResult(use.getOperandNumber()));
    if (auto regions = dyn_cast<RegionBranchOpInterface>(
            op->hasTrait<OpTrait::IsTerminator>() ? op->getParentOp() : op)) {
      RegionBranchSuccessorMapping inputs;
      regions.getSuccessorOperandInputMapping(inputs);
      return inputs.lookup(&use);
    }
    // An op that allocates nothing can only give views of its operands.
    if (isMemoryEffectFree(op))
      llvm::append_range(next, op->getResults());
    return next;
  }

  /// What a host op calls `use` if it may write it, or empty.
  std::string describeWrite(OpOperand &use) {
    if (isa<DownloadOp>(use.getOwner()))
      return "its memref";
    auto launch = dyn_cast<LaunchOp>(use.getOwner());
    // The primitives of nested modules are not built, and are refused later.
    auto program = launch ? symbols.lookupNearestSymbolFrom<ProgramOp>(
                                launch, launch.getProgramAttr())
                          : nullptr;
    if (!program)
      return {};
    Attribute name =
        launch.getNames()[use.getOperandNumber() -
                          launch.getValues().getBeginOperandIndex()];
    for (auto [own, type] : llvm::zip(program.getArgNames(),
                                      program.getBody()->getArgumentTypes()))
      if (own == name && cast<BufferType>(type).isWritable())
        return ("argument '" + cast<StringAttr>(name).getValue() + "'").str();
    return {};
  }

  ModuleOp module;
  vyre::detail::SymbolUsers users;
  SymbolTableCollection symbols;
  /// Each memref that may be a constant global, and one such global.
  llvm::MapVector<Value, Operation *> origins;
};

} // namespace

LogicalResult vyre::detail::verifyConstantsUnwritten(ModuleOp module) {
  return Tracer(module).run();
}
