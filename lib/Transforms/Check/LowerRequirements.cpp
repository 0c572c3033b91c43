//===- LowerRequirements.cpp - Decides who checks what --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Recompute.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/LaunchExpression.h"

namespace vyre {
#define GEN_PASS_DEF_LOWERREQUIREMENTSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// With any other step than a positive one, `loop` faults and has no rounds,
/// unless its bounds leave it nothing to count either way.
static LogicalResult requirePositiveStep(scf::ForOp loop) {
  Value begin = loop.getLowerBound(), end = loop.getUpperBound(),
        step = loop.getStep();
  bool isUnsigned = loop.getUnsignedCmp();
  if (APInt known; matchPattern(step, m_ConstantInt(&known))) {
    if (begin == end ||
        (isUnsigned ? !known.isZero() : known.isStrictlyPositive()))
      return success();
    return loop.emitOpError("expected a positive step, found ")
           << known.getSExtValue() << "; to count down, subtract the counter "
           << "from the last value";
  }
  if (isUnsigned && isNonZero(step))
    return success();

  ProgramBuilder b(loop);
  auto less = [&](Value lhs, Value rhs) {
    Number kind = isUnsigned ? Number::Unsigned : Number::Signed;
    return Bool(b, compare(b, Comparison::Less, kind, lhs, rhs));
  };
  Value zero = zeroOf(b, step.getType());
  Bool isBad = (!less(zero, step)) & less(begin, end);
  if (!isUnsigned)
    isBad = isBad | (less(step, zero) & less(end, begin));
  b.when(isBad, [&] { b.trap("the step of 'scf.for' is not positive"); });
  loop.setLowerBound(b.selectValue(isBad, end, begin));
  return success();
}

namespace {
struct LowerRequirements
    : vyre::impl::LowerRequirementsPassBase<LowerRequirements> {
  void runOnOperation() override {
    // They keep their order, so that the first one that fails is reported.
    OpBuilder start = OpBuilder::atBlockBegin(getOperation().getBody());
    Operation *anchor = TrapOp::create(start, getOperation().getLoc(), "");
    for (RequireOp op : collect<RequireOp>(getOperation())) {
      ProgramBuilder b(op);
      Bool holds(b, op.getCondition());
      if (matchPattern(holds, m_Zero()) &&
          op->getParentOp() == getOperation()) {
        emitError(op.getLoc(), op.formatMessage());
        signalPassFailure();
      } else if (isCheckedByHost(op) && !matchPattern(holds, m_Zero())) {
        b.setInsertionPoint(anchor);
        for (OpOperand &operand : op->getOpOperands())
          operand.set(recompute(b, operand.get()));
        op->moveBefore(anchor);
      } else {
        b.when(!holds, [&] { b.trap(op.formatMessage()); });
        op.erase();
      }
    }
    anchor->erase();
    for (scf::ForOp loop : collect<scf::ForOp>(getOperation()))
      if (failed(requirePositiveStep(loop)))
        signalPassFailure();
  }
};
} // namespace
