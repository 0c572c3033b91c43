//===- Halves.cpp - f16 and bf16, computed in f32 -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's back ends call a library for some ops on halves, round others twice,
// and flush subnormal bf16. So they get at most the conversions of f16, from
// which the optimiser finds the instructions that a device has.
//
// An f32 has twice the digits of a half and two more, so a sum, product,
// quotient or root may be rounded to it first. Whatever else is rounded twice
// goes to an odd f32 on the way.
//
//===----------------------------------------------------------------------===//

#include "Conversion/VyreToLLVM/Patterns.h"
#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {

/// Computes one op.
class HalfArithmetic {
public:
  HalfArithmetic(Operation *op, F16Support support)
      : op(op), b(op), support(support) {}

  void run() {
    Values operands;
    for (Value operand : op->getOperands())
      operands.push_back(isHalf(operand.getType()) ? Value(widen(operand))
                                                   : operand);
    Type type = op->getResult(0).getType();
    if (isa<arith::ExtFOp>(op))
      return replace(op, resize(operands[0], type));
    if (isa<arith::TruncFOp>(op) && isHalf(type))
      return replace(op, narrow(roundToOdd(operands[0]), type));
    if (isa<math::FmaOp>(op))
      return replace(op, narrow(fuse(operands, type), type));
    // An integer that an f32 cannot hold is past the range of f16.
    if (isa<arith::SIToFPOp, arith::UIToFPOp>(op) && type.isBF16() &&
        operands[0].getType().isInteger())
      return replace(op, narrow(fromInteger(operands[0]), type));

    Operation *copy = b.clone(*op);
    copy->setOperands(operands);
    Values results;
    for (Value result : copy->getResults()) {
      Type own = result.getType();
      if (isHalf(own))
        result.setType(b.getF32Type());
      results.push_back(isHalf(own) ? narrow(F32(b, result), own) : result);
    }
    replace(op, results);
  }

private:
  U32 bitsOf(Value value) { return {b, toBits(b, value, b.getI32Type())}; }
  F32 asFloat(U32 bits) { return {b, fromBits(b, bits, b.getF32Type())}; }
  Value resize(Value value, Type type) {
    return convert(b, value, Number::Float, type, Number::Float);
  }

  /// What the exponent of an f32 has more than that of the same f16.
  static constexpr uint32_t rebias = (127 - 15) << 23;

  F32 widen(Value half) {
    if (half.getType().isBF16())
      return asFloat(bitsOf(half) << 16);
    if (support != F16Support::None)
      return {b, resize(half, b.getF32Type())};
    U32 bits = bitsOf(half), size = bits & 0x7fff;
    U32 large = (size << 13) +
                b.select(size >= 0x7c00, b.u32(2 * rebias), b.u32(rebias));
    U32 small = bitsOf(size.to<int32_t>().to<float>() * 0x1p-24F);
    return asFloat(b.select(size < 0x400, small, large) | (bits ^ size) << 16);
  }

  /// Drops the low bits, rounding to nearest and to even.
  static U32 roundOff(U32 bits, uint32_t count) {
    U32 isOdd = bits >> count & 1;
    return (bits + ((1u << (count - 1)) - 1) + isOdd) >> count;
  }

  Value narrow(F32 value, Type type) {
    if (type.isF16() && support != F16Support::None)
      return resize(value, type);
    U32 bits = bitsOf(value), size = bits & 0x7fffffff, half;
    if (type.isBF16()) {
      half = roundOff(bits, 16);
    } else {
      // The last place of 0.5 is that of a subnormal f16.
      U32 small = bitsOf(asFloat(size) + 0.5F) - std::bit_cast<uint32_t>(0.5F);
      U32 large = min(roundOff(size - rebias, 13), 0x7c00);
      half = b.select(size < std::bit_cast<uint32_t>(0x1p-14F), small, large);
      half = half | (bits ^ size) >> 16;
    }
    return fromBits(b, b.select(size > 0x7f800000, b.u32(0x7fff), half), type);
  }

  /// Of the two f32 around `value` plus its tiny `error`, gives the odd one,
  /// which is never a tie between halves.
  F32 roundToOdd(Value value, Value error = {}) {
    Type type = value.getType();
    F32 nearest(b, resize(value, b.getF32Type()));
    if (type.isF32() && !error)
      return nearest;
    Value rest = error;
    if (!type.isF32()) {
      rest = b.make<arith::SubFOp>(value, resize(nearest, type));
      rest = error ? b.make<arith::AddFOp>(rest, error) : rest;
    }
    // An infinite value leaves a NaN, which is on neither side.
    Value zero = real(b, type, 0);
    Bool isAbove(b, compare(b, Comparison::Less, Number::Float, zero, rest));
    Bool isBelow(b, compare(b, Comparison::Less, Number::Float, rest, zero));
    U32 bits = bitsOf(nearest);
    U32 overshot = b.select((bits >> 31) != 0, isAbove, isBelow).to<uint32_t>();
    return asFloat((bits - overshot) | (isAbove | isBelow).to<uint32_t>());
  }

  /// The error of a sum is exact, by Knuth's two-sum.
  template <typename T>
  F32 addToOdd(Scalar<T> x, Scalar<T> y) {
    Scalar<T> sum = x + y, ofY = sum - x, lostOfX = x - (sum - ofY);
    return roundToOdd(sum, lostOfX + (y - ofY));
  }

  /// The product is exact, but that of two bf16 needs the range of an f64.
  F32 fuse(ValueRange operands, Type type) {
    F32 x(b, operands[0]), y(b, operands[1]), z(b, operands[2]);
    if (type.isF16())
      return addToOdd(x * y, z);
    F64 factor = x.to<double>(), product = factor * y.to<double>();
    return addToOdd(product, z.to<double>());
  }

  F32 fromInteger(Value value) {
    Number number =
        isa<arith::SIToFPOp>(op) ? Number::Signed : Number::Unsigned;
    auto toDouble = [&](Value whole) {
      return F64(b, convert(b, whole, number, b.getF64Type(), Number::Float));
    };
    if (!value.getType().isInteger(64))
      return roundToOdd(toDouble(value));
    U64 whole(b, value), low = whole & UINT32_MAX;
    F64 high = toDouble(whole ^ low);
    return addToOdd(high, toDouble(low));
  }

  Operation *op;
  ProgramBuilder b;
  F16Support support;
};

} // namespace

void vyre::detail::computeHalvesInF32(LLVM::LLVMFuncOp function,
                                      F16Support support) {
  function.walk([&](Operation *op) {
    if (!isa_and_present<arith::ArithDialect, math::MathDialect>(
            op->getDialect()) ||
        isa<arith::BitcastOp, arith::ConstantOp, arith::SelectOp>(op) ||
        (llvm::none_of(op->getOperandTypes(), isHalf) &&
         llvm::none_of(op->getResultTypes(), isHalf)))
      return;
    if (support != F16Support::Arithmetic || !isa<math::FmaOp>(op) ||
        !op->getResult(0).getType().isF16())
      HalfArithmetic(op, support).run();
  });
}

void vyre::detail::moveHalvesAsBits(LLVM::LLVMFuncOp function) {
  Type bits = IntegerType::get(function.getContext(), 16);
  auto onlyMoves = [](Operation *op) {
    return isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::SelectOp, LLVM::BitcastOp,
               BranchOpInterface>(op);
  };
  Values halves;
  for (Block &block : function.getBody()) {
    llvm::copy_if(block.getArguments(), std::back_inserter(halves),
                  [](Value each) { return isHalf(each.getType()); });
    for (Operation &op : block) {
      llvm::copy_if(op.getResults(), std::back_inserter(halves),
                    [](Value each) { return isHalf(each.getType()); });
      if (auto memory = dyn_cast<LLVM::AllocaOp>(op);
          memory && isHalf(memory.getElemType()))
        memory.setElemType(bits);
    }
  }
  OpBuilder b(function.getContext());
  for (Value value : halves) {
    Type half = value.getType();
    auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
    if (Operation *op = value.getDefiningOp(); op && !onlyMoves(op)) {
      b.setInsertionPointAfter(op);
      value = LLVM::BitcastOp::create(b, op->getLoc(), bits, value);
    }
    value.setType(bits);
    for (OpOperand *use : uses) {
      Operation *user = use->getOwner();
      b.setInsertionPoint(user);
      use->set(onlyMoves(user)
                   ? value
                   : LLVM::BitcastOp::create(b, user->getLoc(), half, value));
    }
  }
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      function.getFunctionType().getReturnType(),
      llvm::to_vector(function.front().getArgumentTypes())));
}
