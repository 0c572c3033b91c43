//===- ExpandHostOps.cpp - Host ops that upstream leaves ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Host/ExpandHostOps.h"

#include "Transforms/Utils/Rewrite.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static Value pointerTo(ProgramBuilder &b, Value array, ValueRange indices,
                       unsigned bytes) {
  auto layout = b.make<memref::ExtractStridedMetadataOp>(array);
  Value offset = layout.getOffset();
  for (auto [index, stride] : llvm::zip(indices, layout.getStrides()))
    offset =
        b.make<arith::AddIOp>(offset, b.make<arith::MulIOp>(index, stride));
  Value address = b.make<arith::AddIOp>(
      b.make<memref::ExtractAlignedPointerAsIndexOp>(array),
      b.make<arith::MulIOp>(offset, b.make<arith::ConstantIndexOp>(bytes)));
  return b.make<LLVM::IntToPtrOp>(
      b.getType<LLVM::LLVMPointerType>(),
      b.make<arith::IndexCastOp>(b.getI64Type(), address).getResult());
}

/// LLVM has no atomic product, and swaps only integers.
static void swapUntilDone(Operation *op) {
  auto named = dyn_cast<memref::AtomicRMWOp>(op);
  auto generic = dyn_cast<memref::GenericAtomicRMWOp>(op);
  if (named ? named.getKind() != arith::AtomicRMWKind::mulf &&
                  named.getKind() != arith::AtomicRMWKind::muli
            : !generic)
    return;
  ProgramBuilder b(op);
  Type type = op->getResult(0).getType();
  unsigned bytes =
      llvm::PowerOf2Ceil(llvm::divideCeil(type.getIntOrFloatBitWidth(), 8));
  IntegerType bits = b.getIntegerType(type.getIntOrFloatBitWidth());
  IntegerType word = b.getIntegerType(8 * bytes);
  ValueRange place = op->getOperands().drop_front(named ? 1 : 0);
  Value pointer = pointerTo(b, place.front(), place.drop_front(), bytes);
  auto toValue = [&](Value old) -> Value {
    old = bits == word ? old : b.make<arith::TruncIOp>(bits, old);
    return b.make<arith::BitcastOp>(type, old);
  };
  auto attempt = [&](OpBuilder &inner, Location, ValueRange state) {
    OpBuilder::InsertionGuard guard(b);
    b.restoreInsertionPoint(inner.saveInsertionPoint());
    Value old = toValue(state[0]);
    Value next = b.make<arith::BitcastOp>(
        bits, named ? arith::getReductionOp(named.getKind(), b, b.getLoc(), old,
                                            named.getValue())
                    : instantiate(b, generic.getRegion(), old)[0]);
    next = bits == word ? next : b.make<arith::ExtUIOp>(word, next);
    Value swap = b.make<LLVM::AtomicCmpXchgOp>(pointer, state[0], next,
                                               LLVM::AtomicOrdering::acq_rel,
                                               LLVM::AtomicOrdering::monotonic);
    Value seen = b.make<LLVM::ExtractValueOp>(swap, ArrayRef<int64_t>{0});
    b.make<scf::ConditionOp>(
        b.make<arith::CmpIOp>(arith::CmpIPredicate::ne, seen, state[0]), seen);
  };
  auto loop = b.make<scf::WhileOp>(
      word, b.make<LLVM::LoadOp>(word, pointer).getResult(), attempt,
      [](OpBuilder &inner, Location loc, ValueRange state) {
        scf::YieldOp::create(inner, loc, state);
      });
  replace(op, toValue(loop.getResult(0)));
}

/// One row at a time.
static std::optional<SmallVector<int64_t>> getRowShape(Operation *op) {
  if (!isa<vector::LoadOp, vector::StoreOp>(op))
    return std::nullopt;
  auto shape = cast<VectorUnrollOpInterface>(op).getShapeForUnroll();
  if (shape && !shape->empty())
    std::fill(shape->begin(), shape->end() - 1, 1);
  return shape;
}

namespace {
struct ExpandHostOps : PassWrapper<ExpandHostOps, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpandHostOps)

  StringRef getArgument() const override { return "vyre-expand-host-ops"; }
  StringRef getDescription() const override {
    return "Rewrite host ops that upstream's conversions to LLVM leave";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, LLVM::LLVMDialect, scf::SCFDialect,
                    ub::UBDialect>();
  }

  void runOnOperation() override {
    getOperation()->walk(swapUntilDone);
    RewritePatternSet patterns(&getContext());
    math::populateExpansionPatterns(patterns, {"clampf"});
    vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
    vector::populateVectorMultiReductionLoweringPatterns(
        patterns, vector::VectorMultiReductionLowering::InnerReduction);
    vector::populateVectorScanLoweringPatterns(patterns);
    vector::populateVectorUnrollPatterns(
        patterns, vector::UnrollVectorOptions().setNativeShapeFn(getRowShape));
    SmallVector<Operation *> ops;
    getOperation()->walk([&](Operation *op) {
      if (isa<math::ClampFOp, vector::MaskOp, vector::MultiDimReductionOp,
              vector::ScanOp, vector::LoadOp, vector::StoreOp>(op))
        ops.push_back(op);
    });
    (void)applyOpPatternsGreedily(
        ops, std::move(patterns),
        GreedyRewriteConfig().setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps));
  }
};
} // namespace

std::unique_ptr<Pass> vyre::detail::createExpandHostOpsPass() {
  return std::make_unique<ExpandHostOps>();
}
