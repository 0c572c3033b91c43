//===- Rows.cpp - Loops over rows -----------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rows.h"
#include "Dialect/Walks.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

bool vyre::detail::comesFromMemory(Value value, Operation *op) {
  llvm::SmallSetVector<Value, 16> seen;
  seen.insert(value);
  for (size_t i = 0; i < seen.size(); ++i) {
    Value each = seen[i];
    if (isDefinedOutside(each, op))
      continue;
    Operation *source = each.getDefiningOp();
    if (isa_and_present<AccessOpInterface>(source))
      return true;
    if (source)
      seen.insert_range(source->getOperands());
    seen.insert_range(getIncomingValues(each));
  }
  return false;
}

SmallVector<scf::ForOp> vyre::detail::findOuterLoops(ForallOp forall) {
  SmallVector<scf::ForOp> loops;
  forall.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op);
        loop && matchPattern(loop.getStep(), m_One()))
      loops.push_back(loop);
    return isa<ForallOp, scf::IfOp>(op) ? WalkResult::advance()
                                        : WalkResult::skip();
  });
  return loops;
}

SmallVector<scf::ForOp> vyre::detail::findRows(ForallOp forall) {
  return llvm::filter_to_vector(findOuterLoops(forall), [&](scf::ForOp loop) {
    return comesFromMemory(loop.getLowerBound(), forall) ||
           comesFromMemory(loop.getUpperBound(), forall);
  });
}

DenseSet<Value> vyre::detail::findDependents(ValueRange roots) {
  llvm::SetVector<Value> found(llvm::from_range, roots);
  for (size_t i = 0; i < found.size(); ++i)
    for (OpOperand &use : found[i].getUses()) {
      Operation *user = use.getOwner();
      if (user->hasTrait<OpTrait::IsTerminator>()) {
        user = user->getParentOp();
        if (user == roots.front().getParentBlock()->getParentOp())
          continue;
        if (isa<scf::IfOp>(user)) {
          found.insert(user->getResult(use.getOperandNumber()));
          continue;
        }
      }
      found.insert_range(user->getResults());
      for (Region &region : user->getRegions())
        found.insert_range(region.getArguments());
    }
  return {found.begin(), found.end()};
}

bool vyre::detail::hasIndirectAccess(Operation *op) {
  return llvm::any_of(collect<AccessOpInterface>(op),
                      [&](AccessOpInterface access) {
                        return comesFromMemory(access.getIndex(), op);
                      });
}

Values vyre::detail::foldElement(ProgramBuilder &b, FoldOp fold, U32 element,
                                 ValueRange results, ValueRange others) {
  Values values =
      visitResults(b, fold.getValueRegion(), Value(element), others);
  for (auto [i, value] : llvm::enumerate(values))
    value = combine(b, fold.getKind(i), results[i], value);
  return values;
}

Values vyre::detail::visitResults(ProgramBuilder &b, Region &region,
                                  ValueRange results, ValueRange others) {
  return instantiate(b, region,
                     llvm::to_vector(llvm::concat<Value>(results, others)));
}
