//===- Normalize.cpp - One way to say each thing --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Analysis/Nesting.h"
#include "Transforms/Utils/Scalars.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_NORMALIZEPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
/// A cycle of blocks without an exit becomes a loop that never ends.
struct Structuring : ControlFlowToSCFTransformation {
  FailureOr<Operation *> createUnreachableTerminator(Location loc,
                                                     OpBuilder &builder,
                                                     Region &region) override {
    Values none = llvm::map_to_vector(
        region.getParentOp()->getResultTypes(),
        [&](Type type) { return getUndefValue(loc, builder, type); });
    return scf::YieldOp::create(builder, loc, none).getOperation();
  }
};
} // namespace

static LogicalResult dissolve(scf::ExecuteRegionOp op) {
  IRRewriter rewriter(op);
  Region &region = op.getRegion();
  std::ignore = eraseUnreachableBlocks(rewriter, region);
  Structuring structuring;
  for (auto end : llvm::to_vector(region.getOps<ub::UnreachableOp>())) {
    ProgramBuilder b(end);
    b.trap("'ub.unreachable' was reached");
    std::ignore =
        structuring.createUnreachableTerminator(end.getLoc(), b, region);
    end.erase();
  }
  DominanceInfo dominance;
  if (failed(transformCFGToSCF(region, structuring, dominance)))
    return failure();
  if (!region.hasOneBlock() || !isa<scf::YieldOp>(region.front().back()))
    return op.emitOpError("cannot run on a device unless each of its blocks "
                          "ends in a branch or an 'scf.yield'");
  inlineInPlace(rewriter, op, region.front());
  return success();
}

/// The op of `arith` that means what `op`, of `index`, does on 64 bits.
static Value translateIndex(ProgramBuilder &b, Operation *op) {
  using namespace arith;
  auto as = [&]<typename Op>(Op) {
    return [&](Operation *) -> Value {
      return b.make<Op>(op->getResultTypes(), op->getOperands());
    };
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case<index::AddOp>(as(AddIOp()))
      .Case<index::SubOp>(as(SubIOp()))
      .Case<index::MulOp>(as(MulIOp()))
      .Case<index::DivSOp>(as(DivSIOp()))
      .Case<index::DivUOp>(as(DivUIOp()))
      .Case<index::CeilDivSOp>(as(CeilDivSIOp()))
      .Case<index::CeilDivUOp>(as(CeilDivUIOp()))
      .Case<index::FloorDivSOp>(as(FloorDivSIOp()))
      .Case<index::RemSOp>(as(RemSIOp()))
      .Case<index::RemUOp>(as(RemUIOp()))
      .Case<index::MaxSOp>(as(MaxSIOp()))
      .Case<index::MaxUOp>(as(MaxUIOp()))
      .Case<index::MinSOp>(as(MinSIOp()))
      .Case<index::MinUOp>(as(MinUIOp()))
      .Case<index::ShlOp>(as(ShLIOp()))
      .Case<index::ShrSOp>(as(ShRSIOp()))
      .Case<index::ShrUOp>(as(ShRUIOp()))
      .Case<index::AndOp>(as(AndIOp()))
      .Case<index::OrOp>(as(OrIOp()))
      .Case<index::XOrOp>(as(XOrIOp()))
      .Case<index::CastSOp>(as(IndexCastOp()))
      .Case<index::CastUOp>(as(IndexCastUIOp()))
      .Case([&](index::CmpOp compare) {
        return b.make<CmpIOp>(
            *symbolizeCmpIPredicate(stringifyEnum(compare.getPred())),
            compare.getLhs(), compare.getRhs());
      })
      .Case([&](index::SizeOfOp) { return b.constant(b.getIndexAttr(64)); })
      .Case<index::ConstantOp, index::BoolConstantOp>([&](auto constant) {
        return b.constant(cast<IntegerAttr>(constant.getValueAttr()));
      })
      .Default(Value());
}

/// Upstream's loop transformations leave these ops behind.
static Value translateAffine(ProgramBuilder &b, Operation *op) {
  if (!isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(op))
    return {};
  auto map = cast<AffineMapAttr>(*op->getInherentAttr("map"));
  auto terms = affine::expandAffineMap(b, op->getLoc(), map.getValue(),
                                       op->getOperands());
  if (!terms)
    return {};
  Combiner kind =
      isa<affine::AffineMinOp>(op) ? Combiner::MinS : Combiner::MaxS;
  Value result = terms->front();
  for (Value term : llvm::drop_begin(*terms))
    result = combine(b, kind, result, term);
  return result;
}

static void translate(Operation *op) {
  ProgramBuilder b(op);
  if (auto check = dyn_cast<cf::AssertOp>(op)) {
    b.when(!Bool(b, check.getArg()), [&] { b.trap(check.getMsg()); });
    return op->erase();
  }
  Value same;
  if (isa_and_present<index::IndexDialect>(op->getDialect()))
    same = translateIndex(b, op);
  else if (auto poison = dyn_cast<ub::PoisonOp>(op))
    same = poison.getType().isSignlessIntOrIndexOrFloat()
               ? zeroOf(b, poison.getType())
               : Value();
  else
    same = translateAffine(b, op);
  if (same)
    replace(op, same);
}

namespace {
struct Normalize : vyre::impl::NormalizePassBase<Normalize> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<cf::ControlFlowDialect, ub::UBDialect>();
  }

  void runOnOperation() override {
    ProgramOp program = getOperation();
    for (auto op : collect<scf::ExecuteRegionOp>(program))
      if (failed(dissolve(op)))
        return signalPassFailure();
    // Each branch has become a level of nesting.
    if (failed(verifyNesting(program, program->getParentOp())))
      return signalPassFailure();
    program.getBody()->walk(translate);
  }
};
} // namespace
