//===- SplitGiantRows.cpp - The longest rows go to the grid ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"

namespace vyre {
#define GEN_PASS_DEF_SPLITGIANTROWSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// With more giant rows than this, they balance each other, and the rest stay
/// where they are.
constexpr uint32_t maxGiants = 1024;

static void split(ExpandOp op, uint32_t giantLength) {
  ProgramBuilder b(op);
  RangeOp range = op.getRange();
  Table giants(b, range->getOperandTypes(), "giant_rows", maxGiants);
  Words counter = [&] {
    AtTopLevel top(b);
    return b.scratch("giant_count", 1).unchecked();
  }();

  b.setInsertionPoint(range);
  Span row{{b, range.getBegin()}, {b, range.getEnd()}};
  Bool isSetAside = b.andThen(row.size() >= giantLength, [&] {
    U32 slot = Queue{{}, counter}.reserve(1);
    b.when(slot < maxGiants, [&] { giants.store(slot, range->getOperands()); });
    return slot < maxGiants;
  });
  range.getEndMutable().assign(b.select(isSetAside, row.begin, row.end));

  b.setInsertionPointAfter(op);
  U32 count = min(counter[0], maxGiants);
  b.when(count != 0, [&] {
    // Afterwards it would take a barrier in every round, giants or none.
    counter.store(0, 0);
    auto second = b.make<ExpandOp>(b.u32(0), count, Value(), Schedule::Group);
    IRMapping mapping;
    op.getBodyRegion().cloneInto(&second.getBodyRegion(), mapping);

    Block *block = b.createBlock(&second.getRangeRegion(), {}, b.getI32Type(),
                                 op.getLoc());
    b.make<RangeOp>(TypeRange(), giants.load(U32(b, block->getArgument(0))));
    b.setInsertionPointToEnd(second->getBlock());
  });
}

namespace {
struct SplitGiantRows : vyre::impl::SplitGiantRowsPassBase<SplitGiantRows> {
  using Base::Base;

  void runOnOperation() override {
    if (getOperation().getLevel() != Level::Work)
      return;
    for (ExpandOp op : collect<ExpandOp>(getOperation())) {
      if (op.getSchedule() != Schedule::Balanced || getGroup(op) != Group::Grid)
        continue;
      if (!op->getParentOfType<FixpointOp>()) {
        remarkDeclined(op, "split-giant-rows",
                       "outside a fixpoint, a grid barrier would limit the "
                       "size of the launch");
        continue;
      }
      remarkDone(op, "split-giant-rows",
                 "the grid shares rows of length " + Twine(length) +
                     " and more");
      split(op, length);
    }
  }
};
} // namespace
