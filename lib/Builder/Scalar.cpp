//===- Scalar.cpp - Arithmetic on typed values ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Builder/ProgramBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace vyre;
using vyre::detail::Binary;
using vyre::detail::Number;

template <typename Op, typename... Arguments>
static Value fold(ProgramBuilder &b, Arguments... arguments) {
  Operation *op = b.make<Op>(arguments...);
  SmallVector<Value> folded;
  if (!canFold(op) || failed(b.tryFold(op, folded)) || folded.empty())
    return op->getResult(0);
  IRRewriter(b).eraseOp(op);
  return folded.front();
}

/// Builds whichever of three ops suits `number`.
template <typename Unsigned, typename Signed, typename Float>
static Value byNumber(ProgramBuilder &b, Number number, Value lhs, Value rhs) {
  if (number == Number::Float)
    return fold<Float>(b, lhs, rhs);
  return number == Number::Signed ? fold<Signed>(b, lhs, rhs)
                                  : fold<Unsigned>(b, lhs, rhs);
}

Type vyre::detail::typeOf(ProgramBuilder &b, Number number, unsigned bits) {
  if (number != Number::Float)
    return b.getIntegerType(bits);
  return bits == 32 ? b.getF32Type() : b.getF64Type();
}

Value vyre::detail::integer(ProgramBuilder &b, Type type, uint64_t value) {
  APInt bits = APInt(64, value).trunc(type.getIntOrFloatBitWidth());
  return b.constant(b.getIntegerAttr(type, bits));
}

Value vyre::detail::real(ProgramBuilder &b, Type type, double value) {
  return b.constant(b.getFloatAttr(type, value));
}

Value vyre::detail::apply(ProgramBuilder &b, Binary op, Number number,
                          Value lhs, Value rhs) {
  using namespace arith;
  switch (op) {
  case Binary::Add:
    return byNumber<AddIOp, AddIOp, AddFOp>(b, number, lhs, rhs);
  case Binary::Sub:
    return byNumber<SubIOp, SubIOp, SubFOp>(b, number, lhs, rhs);
  case Binary::Mul:
    return byNumber<MulIOp, MulIOp, MulFOp>(b, number, lhs, rhs);
  case Binary::Div:
    return byNumber<DivUIOp, DivSIOp, DivFOp>(b, number, lhs, rhs);
  case Binary::CeilDiv:
    return fold<CeilDivUIOp>(b, lhs, rhs);
  case Binary::Rem:
    return byNumber<RemUIOp, RemSIOp, RemFOp>(b, number, lhs, rhs);
  case Binary::Min:
    return byNumber<MinUIOp, MinSIOp, MinNumFOp>(b, number, lhs, rhs);
  case Binary::Max:
    return byNumber<MaxUIOp, MaxSIOp, MaxNumFOp>(b, number, lhs, rhs);
  case Binary::And:
    return fold<AndIOp>(b, lhs, rhs);
  case Binary::Or:
    return fold<OrIOp>(b, lhs, rhs);
  case Binary::Xor:
    return fold<XOrIOp>(b, lhs, rhs);
  case Binary::Shl:
    return fold<ShLIOp>(b, lhs, rhs);
  case Binary::Shr:
    return number == Number::Signed ? fold<ShRSIOp>(b, lhs, rhs)
                                    : fold<ShRUIOp>(b, lhs, rhs);
  }
  llvm_unreachable("every operator is handled");
}

Value vyre::detail::compare(ProgramBuilder &b, Comparison op, Number number,
                            Value lhs, Value rhs) {
  using I = arith::CmpIPredicate;
  using F = arith::CmpFPredicate;
  // In the order of `Comparison`.
  constexpr I unsignedOps[] = {I::eq, I::ne, I::ult, I::ule};
  constexpr I signedOps[] = {I::eq, I::ne, I::slt, I::sle};
  constexpr F floatOps[] = {F::OEQ, F::UNE, F::OLT, F::OLE};
  auto position = static_cast<size_t>(op);
  if (number == Number::Float)
    return fold<arith::CmpFOp>(b, floatOps[position], lhs, rhs);
  return fold<arith::CmpIOp>(
      b, (number == Number::Signed ? signedOps : unsignedOps)[position], lhs,
      rhs);
}

Value vyre::detail::magnitude(ProgramBuilder &b, Value value) {
  return b.make<math::AbsFOp>(value);
}

Value vyre::detail::countBits(ProgramBuilder &b, BitCount op, Value value) {
  if (op == BitCount::Ones)
    return fold<math::CtPopOp>(b, value);
  return op == BitCount::LeadingZeros
             ? fold<math::CountLeadingZerosOp>(b, value)
             : fold<math::CountTrailingZerosOp>(b, value);
}

Value vyre::detail::convert(ProgramBuilder &b, Value value, Number from,
                            Type type, Number to) {
  using namespace arith;
  if (value.getType() == type)
    return value;
  bool widens =
      type.getIntOrFloatBitWidth() > value.getType().getIntOrFloatBitWidth();
  if (from == Number::Float && to == Number::Float)
    return widens ? fold<ExtFOp>(b, type, value)
                  : fold<TruncFOp>(b, type, value);
  if (from == Number::Float)
    return to == Number::Signed ? fold<FPToSIOp>(b, type, value)
                                : fold<FPToUIOp>(b, type, value);
  if (to == Number::Float)
    return from == Number::Signed ? fold<SIToFPOp>(b, type, value)
                                  : fold<UIToFPOp>(b, type, value);
  if (!widens)
    return fold<TruncIOp>(b, type, value);
  return from == Number::Signed ? fold<ExtSIOp>(b, type, value)
                                : fold<ExtUIOp>(b, type, value);
}
