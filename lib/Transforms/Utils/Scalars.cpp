//===- Scalars.cpp - Arithmetic on values of any type ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

bool vyre::detail::isNonZero(Value value, unsigned depth) {
  Operation *op = value.getDefiningOp();
  if (!op || depth > 4)
    return false;
  if (isa<GridSizeOp, WorkgroupSizeOp, GlobalSizeOp, SubgroupSizeOp>(op) ||
      matchPattern(value, m_NonZero()))
    return true;
  return isa<arith::MaxUIOp>(op) &&
         llvm::any_of(op->getOperands(),
                      [&](Value each) { return isNonZero(each, depth + 1); });
}

Value vyre::detail::zeroOf(ProgramBuilder &b, Type type) {
  // The conversion makes zeros of what has no constant.
  return type.isIntOrIndexOrFloat() ? b.constant(b.getZeroAttr(type))
                                    : b.make<ub::PoisonOp>(type);
}

Values vyre::detail::zerosOf(ProgramBuilder &b, TypeRange types) {
  return llvm::map_to_vector(types, [&](Type type) { return zeroOf(b, type); });
}

static arith::AtomicRMWKind toArith(Combiner kind, Type type) {
  using enum arith::AtomicRMWKind;
  // In the order of `Combiner`.
  constexpr arith::AtomicRMWKind kinds[] = {addi,   andi,     ori,     xori,
                                            minu,   maxu,     mins,    maxs,
                                            assign, minimumf, maximumf};
  return kind == Combiner::Add && isa<FloatType>(type)
             ? addf
             : kinds[static_cast<size_t>(kind)];
}

Value vyre::detail::combine(ProgramBuilder &b, Combiner kind, Value lhs,
                            Value rhs) {
  if (kind == Combiner::Exchange)
    return rhs;
  return arith::getReductionOp(toArith(kind, lhs.getType()), b, b.getLoc(), lhs,
                               rhs);
}

Value vyre::detail::neutralOf(ProgramBuilder &b, Combiner kind, Type type) {
  // Adding +0 would change -0.
  if (kind == Combiner::Add && isa<FloatType>(type))
    return b.constant(b.getFloatAttr(type, -0.0));
  return b.constant(
      arith::getIdentityValueAttr(toArith(kind, type), type, b, b.getLoc()));
}

Bool vyre::detail::differ(ProgramBuilder &b, Value lhs, Value rhs) {
  if (isa<FloatType>(lhs.getType())) {
    Type bits = b.getIntegerType(lhs.getType().getIntOrFloatBitWidth());
    lhs = toBits(b, lhs, bits);
    rhs = toBits(b, rhs, bits);
  }
  return {b, compare(b, Comparison::NotEqual, Number::Unsigned, lhs, rhs)};
}

Value vyre::detail::toBits(ProgramBuilder &b, Value value, Type type) {
  if (value.getType().isIndex())
    return b.make<arith::IndexCastUIOp>(type, value);
  if (isa<FloatType>(value.getType()))
    value = b.make<arith::BitcastOp>(
        b.getIntegerType(value.getType().getIntOrFloatBitWidth()), value);
  return convert(b, value, Number::Unsigned, type, Number::Unsigned);
}

Value vyre::detail::fromBits(ProgramBuilder &b, Value bits, Type type) {
  if (type.isIndex())
    return b.make<arith::IndexCastUIOp>(type, bits);
  Value sized = toBits(b, bits, b.getIntegerType(type.getIntOrFloatBitWidth()));
  return isa<FloatType>(type) ? b.make<arith::BitcastOp>(type, sized) : sized;
}

//===----------------------------------------------------------------------===//
