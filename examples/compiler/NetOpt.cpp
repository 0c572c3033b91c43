//===- NetOpt.cpp - A compiler that lowers its op to Vyre -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   net-opt near.mlir --net-to-vyre --vyre-lower-to-llvm |
//     mlir-runner --entry-point-result=i32 --shared-libs=libVyreRuntimeC.so
//
//===----------------------------------------------------------------------===//

#include "Vyre/Conversion/KernelTypeConverter.h"
#include "Vyre/Host/Passes.h"
#include "Vyre/Primitives/Frontier.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/DialectConversion.h"

#include "NetDialect.h.inc"

#include "NetDialect.cpp.inc"
#define GET_OP_CLASSES
#include "NetOps.h.inc"
#define GET_OP_CLASSES
#include "NetOps.cpp.inc"

using namespace mlir;
using namespace vyre;

// An op that stands in a program needs a pattern, and no pass.

namespace {
struct ReverseOnCpu : OpConversionPattern<net::ReverseBitsOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(net::ReverseBitsOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::BitReverseOp>(op, adaptor.getWord());
    return success();
  }
};

/// The pattern above would do for a GPU too. This shows how to write PTX.
struct ReverseOnGpu : OpConversionPattern<net::ReverseBitsOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(net::ReverseBitsOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::InlineAsmOp>(
        op, op.getType(), adaptor.getOperands(), "brev.b32 $0, $1;", "=r,r",
        /*has_side_effects=*/false, /*is_align_stack=*/false,
        LLVM::TailCallKind::None, LLVM::AsmDialectAttr(), ArrayAttr());
    return success();
  }
};

struct NetInKernels : KernelDialectInterface {
  explicit NetInKernels(Dialect *dialect) : KernelDialectInterface(dialect) {}

  bool canRun(Operation *op) const override {
    return isa<net::ReverseBitsOp>(op);
  }
  void populatePatterns(KernelTypeConverter &types,
                        RewritePatternSet &patterns) const override {
    if (types.getTarget().isCpu())
      patterns.add<ReverseOnCpu>(types, getContext());
    else
      patterns.add<ReverseOnGpu>(types, getContext());
  }
};
} // namespace

void net::NetDialect::initialize() {
  addOperations<CountNearOp, ReverseBitsOp>();
  addInterfaces<NetInKernels>();
}

// An op of the host becomes a program, and a launch of it.

/// A search that is specialised for the op's number of hops.
static FailureOr<ProgramOp> buildProgram(ModuleOp module, net::CountNearOp op,
                                         StringRef name) {
  ProgramBuilder b(module, name, Level::Work, op.getLoc());
  Words offsets = b.buffer("offsets", Access::Read);
  Graph graph{offsets.size() - 1, offsets, b.buffer("targets", Access::Read)};
  Words sources = b.buffer("sources", Access::Read);
  Words count = b.buffer("count", Access::Write);
  SearchResult result = bfs(b, Search{graph, b.u32(op.getHops())}, sources,
                            b.uninitializedScratch("depths", graph.nodes));
  count.store(0, result.reached);
  return b.finish();
}

static void replaceByLaunch(net::CountNearOp op, StringRef program) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value first = arith::ConstantIndexOp::create(b, 0);
  Value count = memref::AllocaOp::create(b, MemRefType::get(1, b.getI32Type()));
  memref::StoreOp::create(b, arith::ConstantIntOp::create(b, 0, 32), count,
                          first);
  LaunchOp::create(b, program,
                   {{"offsets", op.getOffsets()},
                    {"targets", op.getTargets()},
                    {"sources", op.getSources()},
                    {"count", count}});
  op.replaceAllUsesWith(memref::LoadOp::create(b, count, first).getResult());
  op.erase();
}

namespace {
struct NetToVyre : PassWrapper<NetToVyre, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NetToVyre)

  StringRef getArgument() const override { return "net-to-vyre"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<VyreDialect, arith::ArithDialect, math::MathDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    SmallVector<net::CountNearOp> ops;
    getOperation().walk([&](net::CountNearOp op) { ops.push_back(op); });
    for (auto [number, op] : llvm::enumerate(ops)) {
      std::string name = "net.count_near." + std::to_string(number);
      if (failed(buildProgram(getOperation(), op, name)))
        return signalPassFailure();
      replaceByLaunch(op, name);
    }
  }
};
} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerEverything(registry);
  registry.insert<net::NetDialect>();
  PassRegistration<NetToVyre>();
  return asMainReturnCode(MlirOptMain(argc, argv, "net-opt", registry));
}
