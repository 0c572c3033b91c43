//===- RaiseRows.cpp - Finds the folds in plainer ops ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Optimize/RaiseRows.h"
#include "Dialect/Walks.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Transforms/Passes.h"

namespace vyre {
#define GEN_PASS_DEF_RAISEROWSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Whether all elements of an item name one element in `reduce`, and the op can
/// tell the value that each gives.
static bool reducesForItem(ReduceOp reduce, ExpandOp expand) {
  Operation *parent = reduce;
  while (isa<scf::IfOp>(parent->getParentOp()) &&
         parent->getParentRegion()->getRegionNumber() == 0)
    parent = parent->getParentOp();
  Value index = reduce.getIndex();
  return parent->getParentOp() == expand &&
         isDefinedOutside(reduce.getBuffer(), expand) &&
         (isDefinedOutside(index, expand) || getCarriedTo(index));
}

/// Whether the item has the element of `reduce` to itself.
static bool isItemsOwn(ReduceOp reduce, ExpandOp expand) {
  Scope scope =
      getGroup(expand) == Group::Grid ? Scope::Device : Scope::Workgroup;
  bool isOwn = getCarriedTo(reduce.getIndex()) == expand.getItem() &&
               reduce.getScope() <= scope;
  expand.walk([&](Operation *other) {
    forEachAccess(other, [&](Value buffer, bool) {
      isOwn &= other == reduce || !mayAlias(buffer, reduce.getBuffer());
    });
  });
  return isOwn;
}

static void raiseReductions(ExpandOp expand) {
  Region &body = expand.getBodyRegion();
  SmallVector<ReduceOp> reduces;
  bool writesMore = false;
  body.walk([&](Operation *op) {
    if (auto reduce = dyn_cast<ReduceOp>(op);
        reduce && reducesForItem(reduce, expand))
      reduces.push_back(reduce);
    else
      writesMore |= writesBuffer(op);
  });
  // Reductions into a fixed element are better made once for an invocation.
  if (llvm::none_of(reduces, [](ReduceOp reduce) {
        return !!getCarriedTo(reduce.getIndex());
      }))
    return;
  if (writesMore || expand.getSchedule() != Schedule::Balanced)
    return remarkDeclined(expand, "raise-rows",
                          writesMore ? "each element updates its item's sum, "
                                       "since the body writes more than that"
                                     : "each element updates its item's sum, "
                                       "since the op names a schedule");
  remarkDone(expand, "raise-rows", "the reductions are a fold");

  ProgramBuilder b(expand);
  SmallVector<Attribute> kinds;
  Values starts;
  for (ReduceOp reduce : reduces) {
    kinds.push_back(reduce.getKindAttr());
    starts.push_back(
        neutralOf(b, reduce.getKind(), reduce.getValue().getType()));
  }
  auto fold = b.make<FoldOp>(expand.getBegin(), expand.getEnd(),
                             expand.getMask(), b.getArrayAttr(kinds));
  Block *after = b.createBlock(&fold.getBodyRegion());
  for (Value start : starts)
    after->addArgument(start.getType(), b.getLoc());
  IRMapping mapping;
  for (Value carried : body.getArguments().drop_front())
    mapping.map(carried,
                after->addArgument(carried.getType(), carried.getLoc()));

  for (auto [reduce, start, result] :
       llvm::zip(reduces, starts, after->getArguments())) {
    ProgramBuilder at(b, reduce.getLoc());
    AnyBuffer buffer(at, reduce.getBuffer(), reduce.getInBounds());
    U32 index(at, mapping.lookupOrDefault(Value(reduce.getIndex())));
    // An item without elements must not fault.
    at.when(differ(at, result, start), [&] {
      if (isItemsOwn(reduce, expand))
        buffer.storeValue(index, combine(at, reduce.getKind(),
                                         buffer.loadValue(index), result));
      else
        buffer.reduceValue(reduce.getKind(), index, result, reduce.getScope());
    });
  }
  b.make<YieldOp>();
  for (auto [reduce, start] : llvm::zip(reduces, starts)) {
    Value value = reduce.getValue();
    for (auto branch = dyn_cast<scf::IfOp>(reduce->getParentOp()); branch;
         branch = dyn_cast<scf::IfOp>(branch->getParentOp()))
      value = yieldFromBranch(branch, value, start)[0];
    cast<YieldOp>(body.front().back()).getValuesMutable().append(value);
    reduce.erase();
  }
  expand.getRange()->insertOperands(2, starts);
  fold.getRangeRegion().takeBody(expand.getRangeRegion());
  fold.getValueRegion().takeBody(body);
  expand.erase();
}

namespace {
struct RaiseRows : vyre::impl::RaiseRowsPassBase<RaiseRows> {
  void runOnOperation() override {
    if (getOperation().getLevel() != Level::Work)
      return;
    for (ForallOp forall : collect<ForallOp>(getOperation())) {
      if (!getTarget(forall).isCpu() && spreadColumns(forall))
        continue;
      llvm::for_each(collect<StoreOp>(forall), carryAccumulator);
      raiseLoop(forall);
    }
    llvm::for_each(collect<ExpandOp>(getOperation()), raiseReductions);
  }
};
} // namespace
