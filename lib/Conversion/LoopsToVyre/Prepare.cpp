//===- Prepare.cpp - One way to say each loop -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LoopsToVyre/Steps.h"

#include "Dialect/OpMethods.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

LogicalResult vyre::detail::lowerToParallel(Operation *root) {
  IRRewriter rewriter(root);
  for (scf::ForallOp loop : collect<scf::ForallOp>(root)) {
    if (!loop.getOutputs().empty())
      return loop.emitOpError("works on tensors; bufferize it first");
    if (failed(scf::forallToParallelLoop(rewriter, loop)))
      return failure();
  }
  RewritePatternSet patterns(root->getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  ConversionTarget target(*root->getContext());
  target.addIllegalDialect<affine::AffineDialect>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  return applyPartialConversion(
      root, target, std::move(patterns),
      {.foldingMode = DialectConversionFoldingMode::Never});
}

void vyre::detail::serialize(scf::ParallelOp loop) {
  IRRewriter b(loop);
  auto reduce = cast<scf::ReduceOp>(loop.getBody()->getTerminator());
  auto round = [&](OpBuilder &at, Location, ValueRange counters,
                   ValueRange before) {
    IRMapping mapping;
    mapping.map(loop.getInductionVars(), counters);
    for (Operation &op : loop.getBody()->without_terminator())
      at.clone(op, mapping);
    scf::ValueVector after;
    for (auto [region, sum, term] :
         llvm::zip(reduce.getReductions(), before, reduce.getOperands())) {
      mapping.map(region.getArgument(0), sum);
      mapping.map(region.getArgument(1), mapping.lookupOrDefault(term));
      for (Operation &op : region.front().without_terminator()) {
        // A reduction allows any order.
        auto add = dyn_cast<arith::AddFOp>(at.clone(op, mapping));
        if (add && llvm::hasSingleElement(region.front().without_terminator()))
          add.setFastmath(add.getFastmath() | arith::FastMathFlags::reassoc);
      }
      after.push_back(
          mapping.lookupOrDefault(region.front().back().getOperand(0)));
    }
    return after;
  };
  scf::LoopNest nest = scf::buildLoopNest(
      b, loop.getLoc(), loop.getLowerBound(), loop.getUpperBound(),
      loop.getStep(), loop.getInitVals(), round);
  if (Attribute mark = loop->getAttr(indexesName))
    nest.loops.back()->setAttr(indexesName, mark);
  b.replaceOp(loop, nest.results);
}

void vyre::detail::hoistFromLoops(Operation *root) {
  for (LoopLikeOpInterface loop : collect<LoopLikeOpInterface>(root))
    moveLoopInvariantCode(
        loop.getLoopRegions(),
        [&](Value value, Region *) { return isDefinedOutside(value, loop); },
        [](Operation *op, Region *) {
          return op->getNumRegions() == 0 && isPure(op) && !mayDivideByZero(op);
        },
        [&](Operation *op, Region *) { op->moveBefore(loop); });
}

static LogicalResult lowerCopy(memref::CopyOp op) {
  ProgramBuilder b(op);
  Value from = op.getSource(), to = op.getTarget();
  if (!isa<MemRefType>(from.getType()) || !isa<MemRefType>(to.getType()))
    return op.emitOpError("cannot run on a device without a rank");
  auto copy = [&](OpBuilder &at, Location loc, ValueRange indices) {
    memref::StoreOp::create(
        at, loc, memref::LoadOp::create(at, loc, from, indices), to, indices);
  };
  Values sizes;
  for (int64_t axis : llvm::seq(cast<MemRefType>(from.getType()).getRank()))
    sizes.push_back(b.createOrFold<memref::DimOp>(
        b.getLoc(), from, b.constant(b.getIndexAttr(axis))));
  if (sizes.empty())
    copy(b, b.getLoc(), {});
  else
    b.make<scf::ParallelOp>(
        Values(sizes.size(), b.constant(b.getIndexAttr(0))), sizes,
        Values(sizes.size(), b.constant(b.getIndexAttr(1))), copy);
  op.erase();
  return success();
}

/// Marks `loop` if each round takes its last counter for an index.
static void markIndexing(Operation *loop, Value counter) {
  for (OpOperand &use : counter.getUses())
    if (Operation *user = use.getOwner();
        user->getParentOp() == loop &&
        (isa<memref::LoadOp>(user) ||
         (isa<memref::StoreOp>(user) && use.getOperandNumber() != 0)))
      loop->setAttr(indexesName, UnitAttr::get(loop->getContext()));
}

LogicalResult vyre::detail::prepareLoops(ProgramOp program) {
  if (failed(lowerVectorAccesses(program)))
    return failure();
  for (memref::CopyOp op : collect<memref::CopyOp>(program))
    if (failed(lowerCopy(op)))
      return failure();
  for (auto scope : collect<memref::AllocaScopeOp>(program)) {
    IRRewriter rewriter(scope);
    inlineInPlace(rewriter, scope, *scope.getBody());
  }
  if (failed(mendSparseLoops(program)))
    return failure();
  parallelizeSums(program);
  program.walk(
      [](scf::ForOp loop) { markIndexing(loop, loop.getInductionVar()); });
  program.walk([](scf::ParallelOp loop) {
    markIndexing(loop, loop.getInductionVars().back());
  });
  return success();
}
