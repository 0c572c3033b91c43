//===- FlattenControlFlow.cpp - Loops and branches become blocks ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/VyreToLLVM/Patterns.h"

#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {

/// Ends the block in front of `op`, without a terminator. Gives a new block
/// that takes the results of `op` and goes on with the rest.
Block *splitWithResults(Operation *op, PatternRewriter &rewriter) {
  Block *after = rewriter.splitBlock(op->getBlock(), op->getIterator());
  Block *exit = rewriter.createBlock(
      after, op->getResultTypes(),
      SmallVector<Location>(op->getNumResults(), op->getLoc()));
  cf::BranchOp::create(rewriter, op->getLoc(), after);
  return exit;
}

/// `end - step`, or the least number if that is less.
Value subtractSaturating(OpBuilder &b, Value end, Value step, bool isUnsigned) {
  using namespace arith;
  Location loc = end.getLoc();
  if (isUnsigned)
    return SubIOp::create(b, loc, MaxUIOp::create(b, loc, end, step), step);
  Type type = end.getType();
  APInt bits = APInt::getSignedMinValue(
      type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
  Value least = ConstantOp::create(b, loc, b.getIntegerAttr(type, bits));
  Value floor = AddIOp::create(b, loc, least, step);
  return SubIOp::create(b, loc, MaxSIOp::create(b, loc, end, floor), step);
}

/// Upstream's lowering adds the step and then compares, so a loop that ends
/// near the greatest number would wrap and go on for ever.
struct LowerFor : OpRewritePattern<scf::ForOp> {
  explicit LowerFor(MLIRContext *context)
      : OpRewritePattern(context, /*benefit=*/2) {}

  LogicalResult matchAndRewrite(scf::ForOp op,
                                PatternRewriter &rewriter) const override {
    using enum arith::CmpIPredicate;
    using enum arith::IntegerOverflowFlags;
    bool isUnsigned = op.getUnsignedCmp();
    Location loc = op.getLoc();
    Block *before = op->getBlock();
    Block *exit = splitWithResults(op, rewriter);
    Block *first = &op.getRegion().front(), *last = &op.getRegion().back();
    rewriter.inlineRegionBefore(op.getRegion(), exit);

    auto branch = [&](Value counter, Value bound, Value next,
                      ValueRange state) {
      SmallVector<Value> arguments{next};
      llvm::append_range(arguments, state);
      Value goesOn = arith::CmpIOp::create(
          rewriter, loc, isUnsigned ? ult : slt, counter, bound);
      return cf::CondBranchOp::create(rewriter, loc, goesOn, first, arguments,
                                      exit, state);
    };
    rewriter.setInsertionPointToEnd(before);
    Value step = op.getStep(), end = op.getUpperBound();
    Value lastStart = subtractSaturating(rewriter, end, step, isUnsigned);
    branch(op.getLowerBound(), end, op.getLowerBound(), op.getInitArgs());

    Operation *yield = last->getTerminator();
    rewriter.setInsertionPointToEnd(last);
    Value counter = first->getArgument(0);
    // A step of 1 cannot wrap, and this is the form that LLVM vectorises. With
    // that promise a strided loop would get a 64-bit counter for each buffer.
    bool isDense = matchPattern(step, m_One());
    Value next = arith::AddIOp::create(rewriter, loc, counter, step,
                                       !isDense     ? none
                                       : isUnsigned ? nuw
                                                    : nsw);
    Operation *back =
        isDense ? branch(next, end, next, yield->getOperands())
                : branch(counter, lastStart, next, yield->getOperands());
    if (Attribute hints = op->getAttr(loopHintsName))
      back->setAttr(loopHintsName, hints);
    rewriter.eraseOp(yield);
    rewriter.replaceOp(op, exit->getArguments());
    return success();
  }
};

/// Upstream's lowering compares only the low 32 bits.
struct LowerIndexSwitch : OpRewritePattern<scf::IndexSwitchOp> {
  explicit LowerIndexSwitch(MLIRContext *context)
      : OpRewritePattern(context, /*benefit=*/2) {}

  LogicalResult matchAndRewrite(scf::IndexSwitchOp op,
                                PatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Block *before = op->getBlock();
    Block *exit = splitWithResults(op, rewriter);
    auto inlineCase = [&](Region &region) {
      Block *first = &region.front();
      Operation *yield = region.back().getTerminator();
      rewriter.setInsertionPoint(yield);
      rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, exit,
                                                yield->getOperands());
      rewriter.inlineRegionBefore(region, exit);
      return first;
    };
    auto cases = llvm::map_to_vector(op.getCaseRegions(), inlineCase);
    Block *otherwise = inlineCase(op.getDefaultRegion());
    auto values = llvm::map_to_vector(
        op.getCases(), [](int64_t value) { return APInt(64, value); });

    rewriter.setInsertionPointToEnd(before);
    Value flag = arith::IndexCastOp::create(rewriter, loc,
                                            rewriter.getI64Type(), op.getArg());
    cf::SwitchOp::create(rewriter, loc, flag, otherwise, ValueRange(), values,
                         cases, SmallVector<ValueRange>(cases.size()));
    rewriter.replaceOp(op, exit->getArguments());
    return success();
  }
};

} // namespace

/// Each pattern moves what follows its op into a new block. The conversion
/// driver would start with the first op, and take quadratic time and memory.
LogicalResult vyre::detail::flattenControlFlow(LLVM::LLVMFuncOp function) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  populateSCFToControlFlowConversionPatterns(patterns);
  patterns.add<LowerIndexSwitch, LowerFor>(context);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();

  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    if (op->getNumRegions() != 0 &&
        isa_and_present<scf::SCFDialect>(op->getDialect()))
      ops.push_back(op);
  });
  PatternRewriter rewriter(context);
  for (Operation *op : ops) {
    if (!isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp>(op) ||
        failed(applicator.matchAndRewrite(op, rewriter)))
      return op->emitOpError("cannot run on a device");
  }
  return success();
}
