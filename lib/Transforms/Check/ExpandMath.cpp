//===- ExpandMath.cpp - Ops of math that others can express ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Scalars.h"

#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDMATHPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

template <typename T>
static Scalar<T> extendSign(ProgramBuilder &b, Value value) {
  Type type = Scalar<T>::type(b);
  if (value.getType().isIndex())
    return {b, b.make<arith::IndexCastOp>(type, value)};
  return {b, convert(b, value, Number::Signed, type, Number::Signed)};
}

/// Squares and multiplies in a `T`, whose low bits are those of the result.
template <typename T>
static Value raiseInteger(ProgramBuilder &b, math::IPowIOp op) {
  using Word = Scalar<T>;
  constexpr uint32_t width = 8 * sizeof(T);
  Word base = extendSign<T>(b, op.getLhs()),
       power = extendSign<T>(b, op.getRhs());
  // Only 1 and -1 have a whole reciprocal, and are their own.
  base = b.select(((power >> (width - 1)) != 0) & (base + 1 > 2),
                  Word::constant(b, 0), base);
  U32 rounds = width - leadingZeros(power).template to<uint32_t>();
  Values last =
      b.foldValues({b.u32(0), rounds}, 1, Values{Word::constant(b, 1), base},
                   [&](U32 bit, ValueRange state) {
                     Word product(b, state[0]), square(b, state[1]);
                     Bool counts = (power >> bit.to<T>() & 1) != 0;
                     return Values{b.select(counts, product * square, product),
                                   square * square};
                   });
  return fromBits(b, last[0], op.getType());
}

/// Repeated products would lose a bit with each squaring.
static Value raiseFloat(ProgramBuilder &b, math::FPowIOp op) {
  Value base = op.getLhs();
  I64 power = extendSign<int64_t>(b, op.getRhs());
  if (APInt known;
      matchPattern(Value(power), m_ConstantInt(&known)) && known == 2)
    return b.make<arith::MulFOp>(base, base, op.getFastmath());
  F64 size = abs(
      F64(b, convert(b, base, Number::Float, b.getF64Type(), Number::Float)));
  auto raise = [&](I64 by) {
    return F64(b,
               b.make<math::PowFOp>(size, by.to<double>(), op.getFastmath()));
  };
  // An f64 holds any multiple of 2048 among the powers, and the rest.
  Type type = op.getRhs().getType();
  bool isWide = op.getType().isF64() &&
                (type.isIndex() || type.getIntOrFloatBitWidth() > 53);
  F64 exact =
      isWide ? raise(power - power % 2048) * raise(power % 2048) : raise(power);
  Value result = convert(b, exact, Number::Float, op.getType(), Number::Float);
  return b.selectValue((power & 1) != 0, b.make<math::CopySignOp>(result, base),
                       result);
}

/// Null unless `op` is expanded.
static Value expandScalar(ProgramBuilder &b, Operation *op) {
  using enum arith::CmpFPredicate;
  Value x = op->getOperand(0);
  auto compareSize = [&](arith::CmpFPredicate predicate,
                         APFloat (*limit)(const llvm::fltSemantics &, bool)) {
    APFloat value =
        limit(cast<FloatType>(x.getType()).getFloatSemantics(), false);
    return Bool(b, b.make<arith::CmpFOp>(
                       predicate, magnitude(b, x),
                       b.constant(FloatAttr::get(x.getType(), value))));
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](math::IsNaNOp) { return b.make<arith::CmpFOp>(UNO, x, x); })
      .Case([&](math::IsInfOp) { return compareSize(OEQ, APFloat::getInf); })
      .Case([&](math::IsFiniteOp) { return compareSize(OLT, APFloat::getInf); })
      .Case([&](math::IsNormalOp) {
        Bool isFinite = compareSize(OLT, APFloat::getInf);
        return isFinite & compareSize(OGE, APFloat::getSmallestNormalized);
      })
      .Case([&](math::ClampFOp clamp) {
        Value capped = combine(b, Combiner::MinF, x, clamp.getMax());
        return combine(b, Combiner::MaxF, capped, clamp.getMin());
      })
      .Case([&](math::RsqrtOp root) {
        // Two roundings to 16 bits would be too many.
        Type type = x.getType().isF64() ? x.getType() : b.getF32Type();
        Value wide = b.make<math::SqrtOp>(
            convert(b, x, Number::Float, type, Number::Float),
            root.getFastmath());
        wide =
            b.make<arith::DivFOp>(real(b, type, 1), wide, root.getFastmath());
        return convert(b, wide, Number::Float, x.getType(), Number::Float);
      })
      .Case([&](math::IPowIOp power) {
        return x.getType().isIndex() || x.getType().getIntOrFloatBitWidth() > 32
                   ? raiseInteger<uint64_t>(b, power)
                   : raiseInteger<uint32_t>(b, power);
      })
      .Case([&](math::FPowIOp power) { return raiseFloat(b, power); })
      .Default(Value());
}

namespace {
struct ExpandMath : vyre::impl::ExpandMathPassBase<ExpandMath> {
  void runOnOperation() override {
    auto isScalar = [](Type type) {
      return type.isIndex() || BufferType::isElementType(type) ||
             (type.isInteger() && type.getIntOrFloatBitWidth() <= 64);
    };
    getOperation().walk([&](Operation *op) {
      if (!isa_and_present<math::MathDialect>(op->getDialect()) ||
          !llvm::all_of(op->getOperandTypes(), isScalar))
        return;
      ProgramBuilder b(op);
      if (auto both = dyn_cast<math::SincosOp>(op))
        replace(op,
                {b.make<math::SinOp>(both.getOperand(), both.getFastmath()),
                 b.make<math::CosOp>(both.getOperand(), both.getFastmath())});
      else if (Value same = expandScalar(b, op))
        replace(op, same);
    });
  }
};
} // namespace
