//===- Reference.cpp - What each scalar op means --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Reference.h"

#include <algorithm>
#include <limits>

using namespace vyre::test;

namespace {

/// Holds every sum and quotient of 64-bit numbers, and each signed product.
using Wide = __int128_t;
using In = const Operands &;

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

Wide read(Sort sort, bool isSigned, uint64_t bits) {
  return isSigned ? Wide(sort.asSigned(bits)) : Wide(bits);
}

Answer add(In o) { return o.x + o.y; }
Answer subtract(In o) { return o.x - o.y; }
Answer multiply(In o) { return o.x * o.y; }
Answer bitAnd(In o) { return o.x & o.y; }
Answer bitOr(In o) { return o.x | o.y; }
Answer bitXor(In o) { return o.x ^ o.y; }
Answer keepBits(In o) { return o.x; }
Answer extendSign(In o) { return o.from.asSigned(o.x); }
Answer choose(In o) { return o.x ? o.y : o.z; }

Answer shiftLeft(In o) { return o.y < o.from.width ? o.x << o.y : 0; }
template <bool IsSigned>
Answer shiftRight(In o) {
  return read(o.from, IsSigned, o.x) >> std::min<uint64_t>(o.y, 64);
}

template <bool IsSigned>
Answer least(In o) {
  return std::min(read(o.from, IsSigned, o.x), read(o.from, IsSigned, o.y));
}
template <bool IsSigned>
Answer greatest(In o) {
  return std::max(read(o.from, IsSigned, o.x), read(o.from, IsSigned, o.y));
}

enum Part { Quotient, Ceiling, Floor, Remainder };
template <bool IsSigned, Part Wanted>
Answer divide(In o) {
  Wide x = read(o.from, IsSigned, o.x), y = read(o.from, IsSigned, o.y);
  if (y == 0)
    return Answer::DivisionByZero;
  if (Wanted == Remainder)
    return x % y;
  bool isInexact = x % y != 0, isNegative = (x < 0) != (y < 0);
  return x / y + (Wanted == Ceiling && isInexact && !isNegative) -
         (Wanted == Floor && isInexact && isNegative);
}

Answer addWithCarry(In o) {
  return (Wide(o.x) + o.y) >> (o.variant * o.from.width);
}
template <bool IsSigned>
Answer multiplyInFull(In o) {
  return __uint128_t(read(o.from, IsSigned, o.x)) *
             __uint128_t(read(o.from, IsSigned, o.y)) >>
         (o.variant * o.from.width);
}

Answer compareIntegers(In o) {
  int64_t x = o.from.asSigned(o.x), y = o.from.asSigned(o.y);
  // eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge
  const bool holds[] = {x == y,      x != y,    (x < y),     x <= y,
                        (x > y),     x >= y,    (o.x < o.y), o.x <= o.y,
                        (o.x > o.y), o.x >= o.y};
  return holds[o.variant];
}

Answer exponentiate(In o) {
  int64_t base = o.from.asSigned(o.x);
  if (o.from.asSigned(o.y) < 0)
    return base == 1 || base == -1 ? (o.y % 2 ? base : 1) : int64_t(0);
  uint64_t power = 1;
  for (int bit = 63; bit >= 0; --bit)
    power *= power * (o.y >> bit & 1 ? o.x : 1);
  return power;
}

Answer magnitude(In o) { return o.x & o.from.signBit() ? -o.x : o.x; }
Answer countOnes(In o) { return std::popcount(o.x); }
Answer countLeading(In o) { return o.from.width - std::bit_width(o.x); }
Answer countTrailing(In o) {
  return o.x ? std::countr_zero(o.x) : o.from.width;
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

/// Applies `Function` in the operands' own precision, or for halves in one
/// so much higher that rounding twice does no harm.
template <auto Function>
Answer real(In o) {
  auto apply = [&]<typename T>(T) {
    auto get = [&](uint64_t bits) { return T(o.from.asReal(bits)); };
    if constexpr (requires { Function(T()); })
      return o.to.fromNumber(Function(get(o.x)));
    else if constexpr (requires { Function(T(), T()); })
      return o.to.fromNumber(Function(get(o.x), get(o.y)));
    else
      return o.to.fromNumber(Function(get(o.x), get(o.y), get(o.z)));
  };
  return o.from.width == 32 ? apply(0.0f) : apply(0.0);
}

Answer fuse(In o) {
  if (!o.from.isHalf())
    return real<[](auto x, auto y, auto z) { return std::fma(x, y, z); }>(o);
  llvm::APFloat sum = o.from.asHalf(o.x);
  sum.fusedMultiplyAdd(o.from.asHalf(o.y), o.from.asHalf(o.z),
                       llvm::APFloat::rmNearestTiesToEven);
  return sum.bitcastToAPInt().getZExtValue();
}

template <int... Classes>
Answer classify(In o) {
  double x = o.from.asReal(o.x);
  int found =
      o.from.width == 32 ? std::fpclassify(float(x)) : std::fpclassify(x);
  if (o.from.isHalf() && o.from.asHalf(o.x).isDenormal())
    found = FP_SUBNORMAL;
  return ((found == Classes) || ...);
}

template <bool WantsLeast, bool IgnoresNan>
Answer extreme(In o) {
  if (o.from.isNan(o.x) || o.from.isNan(o.y))
    return o.from.isNan(o.x) == IgnoresNan ? o.y : o.x;
  double x = o.from.asReal(o.x), y = o.from.asReal(o.y);
  bool isBelow = x < y || (x == y && std::signbit(x));
  return isBelow == WantsLeast ? o.x : o.y;
}

Answer clampFloat(In o) {
  uint64_t capped = extreme<true, false>({o.x, o.z, 0, o.from}).bits;
  return extreme<false, false>({capped, o.y, 0, o.from});
}

Answer copySign(In o) {
  if (o.from.isNan(o.y))
    return Answer::Unspecified;
  return (o.x & ~o.from.signBit()) | (o.y & o.from.signBit());
}

Answer compareFloats(In o) {
  double x = o.from.asReal(o.x), y = o.from.asReal(o.y);
  // false, oeq, ogt, oge, olt, ole, one, ord, then the same but unordered,
  // with uno and true last.
  if (std::isunordered(x, y))
    return o.variant >= 8;
  const bool holds[] = {false,   x == y, (x > y), x >= y,
                        (x < y), x <= y, x != y,  true};
  return o.variant >= 14 ? o.variant == 15
                         : holds[o.variant >= 8 ? o.variant - 7 : o.variant];
}

template <bool IsSigned>
Answer toInteger(In o) {
  if (o.from.isNan(o.x))
    return uint64_t(0);
  Wide whole = Wide(std::clamp(o.from.asReal(o.x), -0x1p65, 0x1p65));
  Wide lowest = IsSigned ? -Wide(o.to.signBit()) : 0;
  return std::clamp<Wide>(whole, lowest, lowest + o.to.mask());
}

Answer fromSigned(In o) { return o.to.fromNumber(o.from.asSigned(o.x)); }
Answer fromUnsigned(In o) { return o.to.fromNumber(o.x); }
Answer resize(In o) { return o.to.fromNumber(o.from.asReal(o.x)); }
Answer reinterpret(In o) {
  return o.from.isNan(o.x) ? Answer(Answer::Unspecified) : Answer(o.x);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Answer runLoop(In o) {
  LoopVariant loop(o.variant);
  Answer rounds = countRounds(o.from, loop.isUnsigned, o.x, o.y, o.z);
  if (rounds.status != Answer::Known)
    return rounds;
  if (rounds.bits > o.maxRounds)
    return Answer::TooSlow;
  if (loop.result == LoopVariant::Rounds)
    return rounds;
  uint64_t state = 0;
  for (uint64_t round = 0; round < rounds.bits; ++round)
    state = (loop.result == LoopVariant::Checksum ? 3 * state : 0) + o.x +
            round * o.z;
  return state;
}

Answer findCase(In o) {
  return std::ranges::find(switchCases, o.from.asSigned(o.x)) - switchCases;
}

using enum Form;
using enum Domain;
using enum Promise;

constexpr Reference references[] = {
    {"arith.constant", Constant, Any, keepBits},
    {"arith.addi", Binary, IntegersOrIndex, add, Overflow},
    {"arith.subi", Binary, IntegersOrIndex, subtract, Overflow},
    {"arith.muli", Binary, IntegersOrIndex, multiply, Overflow},
    {"arith.andi", Binary, IntegersOrIndex, bitAnd},
    {"arith.ori", Binary, IntegersOrIndex, bitOr},
    {"arith.xori", Binary, IntegersOrIndex, bitXor},
    {"arith.shli", Binary, IntegersOrIndex, shiftLeft, Overflow},
    {"arith.shrui", Binary, IntegersOrIndex, shiftRight<false>, Exact},
    {"arith.shrsi", Binary, IntegersOrIndex, shiftRight<true>, Exact},
    {"arith.minui", Binary, IntegersOrIndex, least<false>},
    {"arith.minsi", Binary, IntegersOrIndex, least<true>},
    {"arith.maxui", Binary, IntegersOrIndex, greatest<false>},
    {"arith.maxsi", Binary, IntegersOrIndex, greatest<true>},
    {"arith.divui", Binary, IntegersOrIndex, divide<false, Quotient>, Exact},
    {"arith.divsi", Binary, IntegersOrIndex, divide<true, Quotient>, Exact},
    {"arith.remui", Binary, IntegersOrIndex, divide<false, Remainder>},
    {"arith.remsi", Binary, IntegersOrIndex, divide<true, Remainder>},
    {"arith.ceildivui", Binary, IntegersOrIndex, divide<false, Ceiling>},
    {"arith.ceildivsi", Binary, IntegersOrIndex, divide<true, Ceiling>},
    {"arith.floordivsi", Binary, IntegersOrIndex, divide<true, Floor>},
    {"arith.addui_extended", Carry, IntegersOrIndex, addWithCarry},
    {"arith.mului_extended", Halves, IntegersOrIndex, multiplyInFull<false>},
    {"arith.mulsi_extended", Halves, IntegersOrIndex, multiplyInFull<true>},
    {"arith.cmpi", Compare, IntegersOrIndex, compareIntegers},
    {"arith.select", Select, Any, choose},
    {"arith.extui", Widen, Integers, keepBits},
    {"arith.extsi", Widen, Integers, extendSign},
    {"arith.trunci", Narrow, Integers, keepBits, Overflow},
    {"arith.index_cast", IndexCast, IntegersOrIndex, extendSign},
    {"arith.index_castui", IndexCast, IntegersOrIndex, keepBits},
    {"math.absi", Unary, IntegersOrIndex, magnitude},
    {"math.ipowi", Binary, IntegersOrIndex, exponentiate},
    {"math.ctpop", Unary, IntegersOrIndex, countOnes},
    {"math.ctlz", Unary, IntegersOrIndex, countLeading},
    {"math.cttz", Unary, IntegersOrIndex, countTrailing},

    {"arith.negf", Unary, Floats, real<[](auto x) { return -x; }>},
    {"arith.addf", Binary, Floats, real<[](auto x, auto y) { return x + y; }>},
    {"arith.subf", Binary, Floats, real<[](auto x, auto y) { return x - y; }>},
    {"arith.mulf", Binary, Floats, real<[](auto x, auto y) { return x * y; }>},
    {"arith.divf", Binary, Floats, real<[](auto x, auto y) { return x / y; }>},
    {"arith.minimumf", Binary, Floats, extreme<true, false>},
    {"arith.maximumf", Binary, Floats, extreme<false, false>},
    {"arith.minnumf", Binary, Floats, extreme<true, true>},
    {"arith.maxnumf", Binary, Floats, extreme<false, true>},
    {"arith.cmpf", Compare, Floats, compareFloats},
    {"arith.extf", Widen, Floats, resize},
    {"arith.truncf", Narrow, Floats, resize},
    {"arith.fptoui", Convert, Floats, toInteger<false>},
    {"arith.fptosi", Convert, Floats, toInteger<true>},
    {"arith.uitofp", Convert, Integers, fromUnsigned},
    {"arith.sitofp", Convert, Integers, fromSigned},
    {"arith.bitcast", Bitcast, Any, reinterpret},
    {"math.absf", Unary, Floats, real<[](auto x) { return std::fabs(x); }>},
    {"math.ceil", Unary, Floats, real<[](auto x) { return std::ceil(x); }>},
    {"math.floor", Unary, Floats, real<[](auto x) { return std::floor(x); }>},
    {"math.round", Unary, Floats, real<[](auto x) { return std::round(x); }>},
    {"math.roundeven", Unary, Floats,
     real<[](auto x) { return std::nearbyint(x); }>},
    {"math.trunc", Unary, Floats, real<[](auto x) { return std::trunc(x); }>},
    {"math.sqrt", Unary, Floats, real<[](auto x) { return std::sqrt(x); }>},
    {"math.copysign", Binary, Floats, copySign},
    {"math.fma", Ternary, Floats, fuse},
    {"math.clampf", Ternary, Floats, clampFloat},
    {"math.isnan", Test, Floats, classify<FP_NAN>},
    {"math.isinf", Test, Floats, classify<FP_INFINITE>},
    {"math.isnormal", Test, Floats, classify<FP_NORMAL>},
    {"math.isfinite", Test, Floats, classify<FP_ZERO, FP_SUBNORMAL, FP_NORMAL>},

    {"index.constant", Constant, Index, keepBits},
    {"index.bool.constant", Constant, Boolean, keepBits},
    {"index.sizeof", Nullary, Index, [](In) { return Answer(64); }},
    {"index.add", Binary, Index, add},
    {"index.sub", Binary, Index, subtract},
    {"index.mul", Binary, Index, multiply},
    {"index.and", Binary, Index, bitAnd},
    {"index.or", Binary, Index, bitOr},
    {"index.xor", Binary, Index, bitXor},
    {"index.shl", Binary, Index, shiftLeft},
    {"index.shru", Binary, Index, shiftRight<false>},
    {"index.shrs", Binary, Index, shiftRight<true>},
    {"index.minu", Binary, Index, least<false>},
    {"index.mins", Binary, Index, least<true>},
    {"index.maxu", Binary, Index, greatest<false>},
    {"index.maxs", Binary, Index, greatest<true>},
    {"index.divu", Binary, Index, divide<false, Quotient>},
    {"index.divs", Binary, Index, divide<true, Quotient>},
    {"index.remu", Binary, Index, divide<false, Remainder>},
    {"index.rems", Binary, Index, divide<true, Remainder>},
    {"index.ceildivu", Binary, Index, divide<false, Ceiling>},
    {"index.ceildivs", Binary, Index, divide<true, Ceiling>},
    {"index.floordivs", Binary, Index, divide<true, Floor>},
    {"index.cmp", Compare, Index, compareIntegers},
    {"index.casts", IndexCast, IntegersOrIndex, extendSign},
    {"index.castu", IndexCast, IntegersOrIndex, keepBits},

    {"ub.poison", Nullary, Any, [](In) { return Answer(0); }},
    {"scf.if", Select, Any, choose},
    {"scf.for", Loop, IntegersOrIndex, runLoop},
    {"scf.index_switch", Switch, Index, findCase},
};

} // namespace

std::string_view Answer::fault() const {
  if (status == DivisionByZero)
    return "division by zero";
  return status == BadStep ? "step" : "";
}

bool Reference::divides() const {
  return form == Binary && domain != Floats &&
         compute({.from = sorts::i32}).status == Answer::DivisionByZero;
}

Answer Reference::operator()(const Operands &operands) const {
  Answer answer = compute(operands);
  answer.bits &= operands.to.mask();
  return answer;
}

std::span<const Reference> vyre::test::getReferences() { return references; }

const Reference *vyre::test::findReference(std::string_view name) {
  const auto *found = std::ranges::find(references, name, &Reference::name);
  return found == std::end(references) ? nullptr : found;
}

Answer vyre::test::countRounds(Sort sort, bool isUnsigned, uint64_t lower,
                               uint64_t upper, uint64_t step) {
  Wide distance =
      read(sort, !isUnsigned, upper) - read(sort, !isUnsigned, lower);
  Wide stride = read(sort, !isUnsigned, step);
  if ((stride < 0 && distance != 0) || (stride == 0 && distance > 0))
    return Answer::BadStep;
  return distance > 0 ? (distance + stride - 1) / stride : 0;
}
