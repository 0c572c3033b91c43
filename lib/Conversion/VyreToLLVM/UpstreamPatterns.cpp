//===- UpstreamPatterns.cpp - Upstream's ops in a kernel ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/VyreToLLVM/Patterns.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
/// Such a buffer is empty, so that each access to it faults. A value of an
/// embedder's type is what its op gives after a fault.
struct LowerPoisonToZero : OpConversionPattern<ub::PoisonOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(ub::PoisonOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Type type = getTypeConverter()->convertType(op.getType());
    if (!type || op.getType().isIntOrIndexOrFloat())
      return failure();
    rewriter.replaceOpWithNewOp<LLVM::ZeroOp>(op, type);
    return success();
  }
};
} // namespace

void vyre::detail::populateUpstreamPatterns(const KernelTypeConverter &types,
                                            RewritePatternSet &patterns) {
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  // These give LLVM's intrinsics. The patterns for NVVM would call libdevice.
  populateMathToLLVMConversionPatterns(types, patterns);
  patterns.add<LowerPoisonToZero>(types, patterns.getContext(), /*benefit=*/2);

  // Upstream would give poison for a float that does not fit, and leave the
  // choice of a zero open.
  auto call = [](StringRef intrinsic) {
    return [=](ProgramBuilder &b, auto op, auto adaptor) {
      return b
          .make<LLVM::CallIntrinsicOp>(op.getType(), b.getStringAttr(intrinsic),
                                       adaptor.getOperands())
          .getResult(0);
    };
  };
  KernelPatterns exact{types, patterns};
  exact.add<arith::FPToSIOp>(call("llvm.fptosi.sat"));
  exact.add<arith::FPToUIOp>(call("llvm.fptoui.sat"));
  exact.add<arith::MinNumFOp>(call("llvm.minimumnum"));
  exact.add<arith::MaxNumFOp>(call("llvm.maximumnum"));
}
