//===- PrivatizeReductions.cpp - Private accumulators ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"

namespace vyre {
#define GEN_PASS_DEF_PRIVATIZEREDUCTIONSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
struct PrivatizeReductions
    : vyre::impl::PrivatizeReductionsPassBase<PrivatizeReductions> {
  using Base::Base;

  void runOnOperation() override {
    chooseTarget(getOperation(), target);
    Pool own(Space::Private), shared(Space::Workgroup);
    for (ParallelOpInterface parent : collectItemOps(getOperation())) {
      own.reset();
      for (ReduceOp op : collect<ReduceOp>(parent)) {
        if (!isDefinedOutside(op.getBuffer(), parent) ||
            !isDefinedOutside(op.getIndex(), parent)) {
          remarkDeclined(op, "privatize-reductions",
                         "the element depends on the item");
          continue;
        }
        remarkDone(op, "privatize-reductions",
                   "each invocation accumulates on its own");
        shared.reset();
        privatize(op, parent, own, shared);
      }
    }
  }

  void privatize(ReduceOp op, Operation *parent, Pool &own, Pool &shared) {
    ProgramBuilder b(OpBuilder(parent), op.getLoc());
    Combiner kind = op.getKind();
    Value neutral = neutralOf(b, kind, op.getValue().getType());
    AnyBuffer cell = own.take(b, getValueName(op.getBuffer()) + "_private",
                              neutral.getType(), 1);
    cell.storeValue(0, neutral);

    b.setInsertionPoint(op);
    Value sum = combine(b, kind, cell.loadValue(0), op.getValue());
    // The op allows any order, and vector code needs another.
    if (auto add = sum.getDefiningOp<arith::AddFOp>())
      add.setFastmath(arith::FastMathFlags::reassoc);
    cell.storeValue(0, sum);

    b.setInsertionPointAfter(parent);
    Value total = cell.loadValue(0);
    Bool reports = b.boolean(true);
    if (!getTarget(parent).isCpu()) {
      total = reduceWorkgroup(b, shared, kind, total, /*forLeader=*/true);
      reports = isLeader(b, Group::Workgroup);
    }
    b.when(reports & differ(b, total, neutral), [&] {
      op.getValueMutable().assign(total);
      op->moveBefore(b.getBlock(), b.getInsertionPoint());
    });
  }
};
} // namespace
