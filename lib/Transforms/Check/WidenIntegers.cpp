//===- WidenIntegers.cpp - Only widths that processors have ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's back ends miscompile some idioms on widths that they must legalise
// first, such as a comparison of two rotations of i24. So they get none: a
// value of such a width lives zero-extended in an i32 or an i64.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/Scalars.h"
#include "Vyre/Dialect/KernelInterface.h"

#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_WIDENINTEGERSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using namespace mlir::arith;

/// 0 unless `type` is an integer that a program may have.
static unsigned widthOf(Type type) {
  if (type.isIndex())
    return 64;
  return type.isSignlessInteger() && type.getIntOrFloatBitWidth() <= 64
             ? type.getIntOrFloatBitWidth()
             : 0;
}

/// The type in which values of `type` are computed.
static Type getWorkingType(Type type) {
  return IntegerType::get(type.getContext(), widthOf(type) <= 32 ? 32 : 64);
}

/// The type in which they are kept.
static Type getStorageType(Type type) {
  bool stays =
      !type.isIndex() && llvm::is_contained({0u, 1u, 8u, 16u}, widthOf(type));
  return stays ? type : getWorkingType(type);
}

/// Whether there are no instructions for arithmetic on `type`.
static bool isIrregular(Type type) {
  return type.isInteger(1) || getStorageType(type) != type;
}

namespace {

/// Mends one op, whose operands and results already have their storage types.
class Widening {
public:
  /// `in` and `out` were the types of its first operand and result.
  Widening(Operation *op, Type in, Type out)
      : op(op), b(op), in(in), out(out) {}

  void run() {
    using namespace math;
    TypeSwitch<Operation *>(op)
        .Case([&](ConstantOp constant) {
          give(number(constant.getType(), cast<IntegerAttr>(constant.getValue())
                                              .getValue()
                                              .getZExtValue()));
        })
        .Case<ExtUIOp, ExtSIOp, TruncIOp, IndexCastOp, IndexCastUIOp>(
            [&](auto) { widenCast(); })
        .Case<SIToFPOp, UIToFPOp>([&](auto) { readAll(isa<SIToFPOp>(op)); })
        .Case<FPToSIOp, FPToUIOp>([&](auto) { widenFromFloat(); })
        .Case([&](CmpIOp compare) {
          using enum CmpIPredicate;
          readAll(
              llvm::is_contained({slt, sle, sgt, sge}, compare.getPredicate()));
        })
        .Case<AddIOp, SubIOp, MulIOp, DivUIOp, CeilDivUIOp, RemUIOp, MinUIOp,
              MaxUIOp, ShLIOp, ShRUIOp, CtPopOp>(
            [&](auto) { give(compute(/*isSigned=*/false)->getResult(0)); })
        .Case<DivSIOp, CeilDivSIOp, FloorDivSIOp, RemSIOp, MinSIOp, MaxSIOp,
              AbsIOp>(
            [&](auto) { give(compute(/*isSigned=*/true)->getResult(0)); })
        .Case([&](ShRSIOp) {
          give(b.make<ShRSIOp>(read(0, true), read(1, false)));
        })
        .Case([&](CountLeadingZerosOp) {
          Value zeros = compute(false)->getResult(0);
          give(b.make<SubIOp>(zeros, number(zeros.getType(), getSpareBits())));
        })
        .Case([&](CountTrailingZerosOp) {
          Value zeros = compute(false)->getResult(0);
          give(b.make<MinUIOp>(zeros, number(zeros.getType(), widthOf(in))));
        })
        .Case<AddUIExtendedOp, MulUIExtendedOp, MulSIExtendedOp>(
            [&](auto) { widenExtended(); })
        .Case([&](scf::ForOp loop) { widenLoop(loop); })
        .Case([&](scf::IndexSwitchOp) {
          op->setOperand(0, b.make<IndexCastUIOp>(in, op->getOperand(0)));
        });
  }

private:
  Value number(Type type, uint64_t value) { return integer(b, type, value); }
  unsigned getSpareBits() { return widthOf(getWorkingType(in)) - widthOf(in); }

  /// An operand, extended to its working type. The sign is extended by ops that
  /// the runtime can compute too.
  Value read(unsigned position, bool isSigned) {
    Value value = op->getOperand(position);
    Type type = getWorkingType(in);
    if (value.getType() != type)
      return resize(value, type, isSigned);
    if (!isSigned || getSpareBits() == 0)
      return value;
    Value sign = number(type, uint64_t(1) << (widthOf(in) - 1));
    return b.make<SubIOp>(b.make<XOrIOp>(value, sign), sign);
  }

  Value resize(Value value, Type type, bool isSigned) {
    Number kind = isSigned ? Number::Signed : Number::Unsigned;
    return convert(b, value, kind, type, kind);
  }

  /// The low bits of `value`, kept as a value of `type` is.
  Value store(Value value, Type type) {
    Type storage = getStorageType(type);
    value = resize(value, storage, false);
    if (widthOf(storage) == widthOf(type))
      return value;
    return b.make<AndIOp>(value,
                          number(storage, llvm::maxUIntN(widthOf(type))));
  }

  void give(Value value) { replace(op, store(value, out)); }

  void readAll(bool isSigned) {
    for (unsigned i = 0; i < op->getNumOperands(); ++i)
      op->setOperand(i, read(i, isSigned));
  }

  /// A copy of the op in the working type.
  Operation *compute(bool isSigned) {
    readAll(isSigned);
    // Without attributes, since a promise would not hold for another width.
    Operation *copy = b.create(op->getLoc(), op->getName().getIdentifier(),
                               op->getOperands(), op->getResultTypes());
    for (Value result : copy->getResults())
      result.setType(getWorkingType(in));
    return copy;
  }

  void widenCast() {
    bool isSigned = isa<ExtSIOp, IndexCastOp>(op);
    Value value = op->getOperand(0);
    if (widthOf(value.getType()) != widthOf(in))
      value = read(0, isSigned);
    give(resize(value, getStorageType(out), isSigned));
  }

  /// The conversion saturates at the limits of the narrow type.
  void widenFromFloat() {
    Type type = getWorkingType(out);
    unsigned bits = widthOf(out);
    Value value = b.clone(*op)->getResult(0);
    value.setType(type);
    if (isa<FPToUIOp>(op))
      return give(b.make<MinUIOp>(value, number(type, llvm::maxUIntN(bits))));
    value = b.make<MaxSIOp>(value, number(type, llvm::minIntN(bits)));
    give(b.make<MinSIOp>(value, number(type, llvm::maxIntN(bits))));
  }

  void widenExtended() {
    if (getSpareBits() == 0)
      return;
    Value width = number(getWorkingType(in), widthOf(in));
    if (isa<AddUIExtendedOp>(op)) {
      Value sum = b.make<AddIOp>(read(0, false), read(1, false));
      return replace(op, {store(sum, out),
                          store(b.make<ShRUIOp>(sum, width), b.getI1Type())});
    }
    ValueRange halves = compute(isa<MulSIExtendedOp>(op))->getResults();
    Value high = b.make<OrIOp>(
        b.make<ShLIOp>(halves[1], number(width.getType(), getSpareBits())),
        b.make<ShRUIOp>(halves[0], width));
    replace(op, {store(halves[0], out), store(high, out)});
  }

  void widenLoop(scf::ForOp loop) {
    for (unsigned i = 0; i < loop.getNumControlOperands(); ++i)
      loop->setOperand(i, read(i, !loop.getUnsignedCmp()));
    Value counter = loop.getInductionVar();
    auto uses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
    counter.setType(getWorkingType(in));
    b.setInsertionPointToStart(loop.getBody());
    Value narrow = store(counter, in);
    for (OpOperand *use : uses)
      use->set(narrow);
  }

  Operation *op;
  ProgramBuilder b;
  Type in, out;
};

bool needsWidening(Operation *op, Type in, Type out) {
  if (isa<FPToSIOp, FPToUIOp>(op))
    return widthOf(out) != 0 && getWorkingType(out) != out;
  if (isa<SIToFPOp, UIToFPOp>(op))
    return widthOf(in) != 0 && getWorkingType(in) != in;
  // An i1 may be tested, be a constant, and be extended or truncated, as it is.
  if (auto compare = dyn_cast<CmpIOp>(op);
      compare && llvm::is_contained({CmpIPredicate::eq, CmpIPredicate::ne},
                                    compare.getPredicate()))
    return false;
  if (isa<ConstantOp, ExtUIOp, ExtSIOp, TruncIOp, IndexCastOp, IndexCastUIOp>(
          op))
    return getStorageType(out) != out || (in && getStorageType(in) != in);
  return in && isIrregular(in);
}

/// An op that brings its own patterns keeps its types, between casts.
void restoreTypes(Operation *op, TypeRange operands, TypeRange results) {
  ProgramBuilder b(op);
  for (auto [operand, type] : llvm::zip(op->getOpOperands(), operands))
    if (operand.get().getType() != type)
      operand.set(fromBits(b, operand.get(), type));
  b.setInsertionPointAfter(op);
  for (auto [result, type] : llvm::zip(op->getResults(), results)) {
    Type storage = result.getType();
    if (storage == type)
      continue;
    result.setType(type);
    Value stored = toBits(b, result, storage);
    result.replaceAllUsesExcept(stored, stored.getDefiningOp());
  }
}

struct WidenIntegers : vyre::impl::WidenIntegersPassBase<WidenIntegers> {
  void runOnOperation() override {
    SmallVector<std::tuple<Operation *, Type, Type>> ops;
    using Types = SmallVector<Type>;
    SmallVector<std::tuple<Operation *, Types, Types>> foreign;
    SmallVector<Value> values;
    // Definitions come before their uses, so the builder folds only mended ops.
    getOperation().getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      Type in = op->getNumOperands() ? op->getOperand(0).getType() : Type();
      Type out = op->getNumResults() ? op->getResult(0).getType() : Type();
      if (bringsPatterns(op))
        foreign.emplace_back(op, op->getOperandTypes(), op->getResultTypes());
      else if (needsWidening(op, in, out))
        ops.emplace_back(op, in, out);
      llvm::append_range(values, op->getResults());
      for (Region &region : op->getRegions())
        for (Block &block : region)
          llvm::append_range(values, block.getArguments());
    });
    for (Value value : values)
      value.setType(getStorageType(value.getType()));
    for (auto [op, in, out] : ops)
      Widening(op, in, out).run();
    for (auto &[op, operands, results] : foreign)
      restoreTypes(op, operands, results);
  }
};

} // namespace
