//===- Accumulators.cpp - An element that a loop updates ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Optimize/RaiseRows.h"
#include "Transforms/Utils/Remarks.h"
#include "Vyre/Analysis/Aliasing.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The load in front of `store` that reads its element, if nothing else in
/// `loop` may touch that or order memory.
static LoadOp findPartner(StoreOp store, scf::ForOp loop) {
  SmallVector<Operation *> others;
  loop.walk([&](Operation *op) {
    auto scoped = dyn_cast<ScopedOpInterface>(op);
    bool matters = scoped && scoped.getOrdering() != Ordering::Relaxed;
    forEachAccess(op, [&](Value buffer, bool) {
      matters |= op != store && mayAlias(buffer, store.getBuffer());
    });
    if (matters)
      others.push_back(op);
  });
  auto load = others.size() == 1 ? dyn_cast<LoadOp>(others[0]) : nullptr;
  return load && load->getBlock() == store->getBlock() &&
                 load->isBeforeInBlock(store) &&
                 load.getBuffer() == store.getBuffer() &&
                 load.getIndex() == store.getIndex()
             ? load
             : nullptr;
}

void vyre::detail::carryAccumulator(StoreOp store) {
  // Inner loops come first.
  SmallVector<scf::ForOp> nest;
  Values fixed{store.getBuffer(), store.getIndex()};
  LoadOp load;
  for (auto loop = dyn_cast<scf::ForOp>(store->getParentOp());
       loop && loop.getNumResults() == 0 &&
       llvm::all_of(fixed,
                    [&](Value each) { return isDefinedOutside(each, loop); }) &&
       findPartner(store, loop);
       loop = dyn_cast<scf::ForOp>(loop->getParentOp())) {
    load = findPartner(store, loop);
    nest.push_back(loop);
    fixed.append({loop.getLowerBound(), loop.getUpperBound()});
  }
  if (!load || store.getBuffer().getType().getSpace() != Space::Global)
    return;
  remarkDone(store, "raise-rows",
             "the loop carries the element, and stores it once");

  // Without a round, the element may be out of bounds, or another item's.
  ProgramBuilder b(nest.back());
  Bool runs = b.boolean(true);
  for (scf::ForOp loop : nest)
    runs = runs & Bool(b, compare(b, Comparison::Less,
                                  loop.getUnsignedCmp() ? Number::Unsigned
                                                        : Number::Signed,
                                  loop.getLowerBound(), loop.getUpperBound()));
  Operation *end =
      b.make<scf::IfOp>(runs, /*withElseRegion=*/false).thenYield();
  for (Operation *op :
       {load.getOperation(), nest.back().getOperation(), store.getOperation()})
    op->moveBefore(end);
  IRRewriter rewriter(b);
  for (scf::ForOp loop : nest) {
    auto last = [&](OpBuilder &, Location, ArrayRef<BlockArgument>) {
      return Values{store.getValue()};
    };
    store.getValueMutable().assign(
        (*loop.replaceWithAdditionalYields(
             rewriter, load.getResult(), /*replaceInitOperandUsesInLoop=*/true,
             last))
            ->getResult(0));
  }
}
