//===- Simplify.cpp - The rewrites that keep Vyre's semantics -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's canonicaliser miscounts the rounds of loops, drops casts and
// roundings, and breaks some `scf.while`. So the pipeline runs this short list
// in its place. It has what later passes need to see; LLVM does the rest.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/Rewrite.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_SIMPLIFYPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// A false promise would make poison, and both upstream and LLVM turn true ones
/// into false ones when they merge ops.
static void dropPromises(Operation *op) {
  using namespace arith;
  MLIRContext *context = op->getContext();
  if (auto integer = dyn_cast<ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(
        integer.getIntegerOverflowAttrName(),
        IntegerOverflowFlagsAttr::get(context, IntegerOverflowFlags::none));
  TypeSwitch<Operation *>(op).Case<DivSIOp, DivUIOp, ShRSIOp, ShRUIOp>(
      [](auto inexact) { inexact.setIsExact(false); });
  if (auto real = dyn_cast<ArithFastMathInterface>(op))
    if (FastMathFlagsAttr flags = real.getFastMathFlagsAttr())
      op->setAttr(real.getFastMathAttrName(),
                  FastMathFlagsAttr::get(
                      context,
                      bitEnumClear(flags.getValue(),
                                   FastMathFlags::nnan | FastMathFlags::ninf)));
  if (auto truncate = dyn_cast<TruncFOp>(op);
      truncate && truncate.getRoundingmode() == RoundingMode::to_nearest_even)
    truncate.removeRoundingmodeAttr();
}

namespace {
struct Fold : RewritePattern {
  explicit Fold(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/2, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Values folded;
    if (!canFold(op) || failed(rewriter.tryFold(op, folded)))
      return failure();
    if (folded.empty())
      rewriter.modifyOpInPlace(op, [] {});
    else
      rewriter.replaceOp(op, folded);
    return success();
  }
};
} // namespace

/// `x == false` is `x ^ true`.
static LogicalResult negate(arith::CmpIOp op, PatternRewriter &rewriter) {
  if (op.getPredicate() != arith::CmpIPredicate::eq ||
      !op.getLhs().getType().isInteger(1) ||
      !matchPattern(op.getRhs(), m_Zero()))
    return failure();
  Value yes = arith::ConstantIntOp::create(rewriter, op.getLoc(), 1, 1);
  rewriter.replaceOpWithNewOp<arith::XOrIOp>(op, op.getLhs(), yes);
  return success();
}

/// The proofs of bounds read comparisons, and not their negations.
static LogicalResult invertComparison(arith::XOrIOp op,
                                      PatternRewriter &rewriter) {
  auto compare = op.getLhs().getDefiningOp<arith::CmpIOp>();
  if (!compare || !matchPattern(op.getRhs(), m_One()))
    return failure();
  rewriter.replaceOpWithNewOp<arith::CmpIOp>(
      op, arith::invertPredicate(compare.getPredicate()), compare.getLhs(),
      compare.getRhs());
  return success();
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

static LogicalResult takeBranch(scf::IfOp op, PatternRewriter &rewriter) {
  APInt holds;
  if (!matchPattern(op.getCondition(), m_ConstantInt(&holds)))
    return failure();
  if (Block *taken = holds.isZero() ? op.elseBlock() : op.thenBlock())
    inlineInPlace(rewriter, op, *taken);
  else
    rewriter.eraseOp(op);
  return success();
}

static LogicalResult takeCase(scf::IndexSwitchOp op,
                              PatternRewriter &rewriter) {
  APInt value;
  if (!matchPattern(op.getArg(), m_ConstantInt(&value)))
    return failure();
  unsigned position =
      llvm::find(op.getCases(), value.getSExtValue()) - op.getCases().begin();
  inlineInPlace(rewriter, op,
                position < op.getNumCases() ? op.getCaseBlock(position)
                                            : op.getDefaultBlock());
  return success();
}

/// Inside a branch, its condition is a constant.
static LogicalResult propagateCondition(scf::IfOp op,
                                        PatternRewriter &rewriter) {
  Value condition = op.getCondition();
  if (condition.hasOneUse() || matchPattern(condition, m_Constant()))
    return failure();
  bool changed = false;
  for (OpOperand &use : llvm::make_early_inc_range(condition.getUses())) {
    Operation *user = use.getOwner();
    if (!op->isProperAncestor(user))
      continue;
    bool holds = op.getThenRegion().isAncestor(user->getParentRegion());
    Value known = arith::ConstantIntOp::create(rewriter, op.getLoc(), holds, 1);
    rewriter.modifyOpInPlace(user, [&] { use.set(known); });
    changed = true;
  }
  return success(changed);
}

/// A result that neither branch computes is a choice between two values.
static LogicalResult selectResults(scf::IfOp op, PatternRewriter &rewriter) {
  bool changed = false;
  for (OpResult result : op.getResults()) {
    Value first = op.thenYield().getOperand(result.getResultNumber()),
          second = op.elseYield().getOperand(result.getResultNumber());
    if (result.use_empty() || !isDefinedOutside(first, op) ||
        !isDefinedOutside(second, op))
      continue;
    rewriter.replaceAllUsesWith(
        result, arith::SelectOp::create(rewriter, op.getLoc(),
                                        op.getCondition(), first, second));
    changed = true;
  }
  return success(changed);
}

static LogicalResult eraseEmptyElse(scf::IfOp op, PatternRewriter &rewriter) {
  Block *otherwise = op.elseBlock();
  if (!otherwise || op.getNumResults() != 0 ||
      !llvm::hasSingleElement(*otherwise))
    return failure();
  rewriter.modifyOpInPlace(op, [&] { rewriter.eraseBlock(otherwise); });
  return success();
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Dissolves a loop of no round or of one.
static LogicalResult dissolveLoop(scf::ForOp op, PatternRewriter &rewriter) {
  APInt begin, end, step;
  bool isUnsigned = op.getUnsignedCmp();
  // A step that is not positive has yet to be reported.
  if (!matchPattern(op.getStep(), m_ConstantInt(&step)) || step.isZero() ||
      (!isUnsigned && step.isNegative()))
    return failure();
  bool isKnown = matchPattern(op.getLowerBound(), m_ConstantInt(&begin)) &&
                 matchPattern(op.getUpperBound(), m_ConstantInt(&end));
  if (op.getLowerBound() == op.getUpperBound() ||
      (isKnown && (isUnsigned ? end.ule(begin) : end.sle(begin)))) {
    rewriter.replaceOp(op, op.getInitArgs());
    return success();
  }
  // The distance between the bounds fits their width only as unsigned.
  if (!isKnown || (end - begin).ugt(step))
    return failure();
  Values first{op.getLowerBound()};
  llvm::append_range(first, op.getInitArgs());
  inlineInPlace(rewriter, op, *op.getBody(), first);
  return success();
}

namespace {
struct Simplify : vyre::impl::SimplifyPassBase<Simplify> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    set.add<Fold>(context);
    set.add(negate).add(invertComparison);
    set.add(takeBranch).add(takeCase).add(propagateCondition);
    set.add(selectResults).add(eraseEmptyElse).add(dissolveLoop);
    // These drop results and carried values that are unused or never change.
    for (StringRef name :
         {scf::IfOp::getOperationName(), scf::IndexSwitchOp::getOperationName(),
          scf::ForOp::getOperationName(), scf::WhileOp::getOperationName()})
      populateRegionBranchOpInterfaceCanonicalizationPatterns(set, name);
    // `getRegisteredOperationsByDialect` misses ops beside some other dialects.
    for (RegisteredOperationName name : context->getRegisteredOperations())
      if (isa<VyreDialect>(name.getDialect()))
        name.getCanonicalizationPatterns(set, context);
    patterns = std::move(set);
    return success();
  }

  void runOnOperation() override {
    // By then, only the passes' own promises are left.
    if (getOperation().getLevel() != Level::Distributed)
      getOperation().getBody()->walk(dropPromises);
    // It is no failure to stop before nothing changes any more.
    std::ignore = applyPatternsGreedily(
        getOperation(), patterns,
        GreedyRewriteConfig()
            .setUseTopDownTraversal()
            .enableFolding(false)
            .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled));
  }

  FrozenRewritePatternSet patterns;
};
} // namespace
