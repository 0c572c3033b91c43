//===- Rewrite.cpp - Replacing and copying ops ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rewrite.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

SmallVector<ParallelOpInterface>
vyre::detail::collectItemOps(ProgramOp program) {
  if (program.getLevel() != Level::Distributed)
    return {};
  return llvm::filter_to_vector(
      collect<ParallelOpInterface>(program),
      [](Operation *op) { return !isa<TasksOp>(op); });
}

void vyre::detail::replace(Operation *op, ValueRange values) {
  if (values.size() == 1)
    suggestName(values[0], getValueName(op->getResult(0)));
  op->replaceAllUsesWith(values);
  op->erase();
}

void vyre::detail::inlineInPlace(RewriterBase &rewriter, Operation *op,
                                 Block &block, ValueRange arguments) {
  Operation *yield = block.getTerminator();
  rewriter.inlineBlockBefore(&block, op, arguments);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

Values vyre::detail::instantiate(ProgramBuilder &b, Region &region,
                                 ValueRange arguments) {
  IRMapping mapping;
  mapping.map(region.getArguments(), arguments);
  for (auto [old, now] : llvm::zip(region.getArguments(), arguments))
    suggestName(now, getValueName(old));
  for (Operation &op : region.front().without_terminator())
    b.clone(op, mapping);
  return llvm::map_to_vector(
      region.front().back().getOperands(),
      [&](Value value) { return mapping.lookupOrDefault(value); });
}

AtTopLevel::AtTopLevel(ProgramBuilder &b) : InsertionGuard(b) {
  Block *top = b.getProgram().getBody();
  if (b.getBlock() != top)
    b.setInsertionPoint(
        top->findAncestorOpInBlock(*b.getBlock()->getParentOp()));
}

//===----------------------------------------------------------------------===//
