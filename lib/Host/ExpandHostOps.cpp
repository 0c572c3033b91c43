//===- ExpandHostOps.cpp - Host ops that upstream leaves ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Host/ExpandHostOps.h"

#include "Transforms/Utils/Rewrite.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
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

/// LLVM loads and stores one row at a time.
template <typename Access>
static void splitIntoRows(Access op) {
  VectorType type = op.getVectorType();
  if (type.getRank() < 2 || type.isScalable() ||
      op.getMemRefType().getElementType() != type.getElementType())
    return;
  ProgramBuilder b(op);
  ArrayRef<int64_t> rows = type.getShape().drop_back();
  auto rowType = VectorType::get(type.getShape().back(), type.getElementType());
  Values loaded;
  if (op->getNumResults() != 0)
    loaded.push_back(b.make<ub::PoisonOp>(type));
  for (int64_t row : llvm::seq(computeProduct(rows))) {
    SmallVector<int64_t> position = delinearize(row, computeStrides(rows));
    Values indices(op.getIndices());
    for (auto [index, offset] : llvm::zip(
             MutableArrayRef(indices).take_back(type.getRank()), position))
      index =
          b.make<arith::AddIOp>(index, b.make<arith::ConstantIndexOp>(offset));
    if (loaded.empty())
      b.make<vector::StoreOp>(
          b.make<vector::ExtractOp>(op->getOperand(0), position), op.getBase(),
          indices);
    else
      loaded[0] = b.make<vector::InsertOp>(
          b.make<vector::LoadOp>(rowType, op.getBase(), indices), loaded[0],
          position);
  }
  replace(op, loaded);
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
    getOperation()->walk(splitIntoRows<vector::LoadOp>);
    getOperation()->walk(splitIntoRows<vector::StoreOp>);
    RewritePatternSet patterns(&getContext());
    math::populateExpansionPatterns(patterns, {"clampf"});
    vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
    vector::populateVectorMultiReductionLoweringPatterns(
        patterns, vector::VectorMultiReductionLowering::InnerReduction);
    vector::populateVectorScanLoweringPatterns(patterns);
    SmallVector<Operation *> ops;
    getOperation()->walk([&](Operation *op) {
      if (isa<math::ClampFOp, vector::MaskOp, vector::MultiDimReductionOp,
              vector::ScanOp>(op))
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
