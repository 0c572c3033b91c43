//===- Queries.cpp - What the analyses ask of any op ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Queries.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace vyre;

SmallVector<FunctionOpInterface> vyre::detail::getFunctions(Operation *module) {
  SmallVector<FunctionOpInterface> functions;
  module->walk<WalkOrder::PreOrder>(
      [&](FunctionOpInterface function) { functions.push_back(function); });
  return functions;
}

bool vyre::detail::isReturn(Operation *op) {
  if (!isa_and_nonnull<FunctionOpInterface>(op->getParentOp()) ||
      op != &op->getBlock()->back() || op->getNumSuccessors() != 0)
    return false;
  // Not all dialects give their returns the trait.
  return op->hasTrait<OpTrait::ReturnLike>() ||
         op->getName().getStringRef().ends_with("return");
}

void vyre::detail::forEachForwarded(Operation *op,
                                    function_ref<void(Value, Value)> visit) {
  if (auto branch = dyn_cast<BranchOpInterface>(op))
    for (auto [i, successor] : llvm::enumerate(op->getSuccessors())) {
      SuccessorOperands operands = branch.getSuccessorOperands(i);
      for (BlockArgument argument : successor->getArguments())
        if (Value from = operands[argument.getArgNumber()])
          visit(from, argument);
    }
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op)) {
    RegionBranchSuccessorMapping mapping;
    branch.getSuccessorOperandInputMapping(mapping);
    for (auto &[operand, inputs] : mapping)
      for (Value input : inputs)
        visit(operand->get(), input);
  }
}

SmallVector<Value> vyre::detail::getUnforwarded(Operation *op) {
  SmallVector<Value> values(op->getResults());
  if (op->getNumRegions() + op->getNumSuccessors() == 0)
    return values;
  for (Region &region : op->getRegions())
    llvm::append_range(values, region.getArguments());
  for (Block *successor : op->getSuccessors())
    llvm::append_range(values, successor->getArguments());
  DenseSet<Value> forwarded;
  forEachForwarded(op, [&](Value, Value to) { forwarded.insert(to); });
  llvm::erase_if(values,
                 [&](Value value) { return forwarded.contains(value); });
  return values;
}

SmallVector<Value> vyre::detail::getYielded(Operation *op) {
  SmallVector<Value> values;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.mightHaveTerminator() && block.hasNoSuccessors())
        block.back().walk([&](Operation *part) {
          llvm::append_range(values, part->getOperands());
        });
  return values;
}

SmallVector<SymbolRefAttr> vyre::detail::getNamedSymbols(Operation *op) {
  SmallVector<SymbolRefAttr> symbols;
  if (isa<CallOpInterface, SymbolOpInterface>(op))
    return symbols;
  op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr symbol) {
    symbols.push_back(symbol);
    return WalkResult::skip();
  });
  return symbols;
}

FileLineColLoc vyre::getSourceLine(Location location) {
  FileLineColLoc found;
  location->walk([&](Location part) {
    auto line = dyn_cast<FileLineColLoc>(part);
    if (!line || line.getLine() == 0)
      return WalkResult::advance();
    bool isOwn = !line.getFilename().strref().starts_with("/usr/");
    if (!found || isOwn)
      found = line;
    return isOwn ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}
