//===- FloatOps.cpp - Floating-point arithmetic ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Results are the host's, rounded as the instruction says. The approximate
// instructions give the nearest result, or the C library's.
//
//===----------------------------------------------------------------------===//

#include "simulator/instructions/Floats.h"
#include "simulator/instructions/Lanewise.h"
#include "simulator/parse/Decoder.h"

#include <cfenv>

namespace vyre::rt::sim {
namespace {

/// Runs `inner` under the instruction's rounding. The arithmetic is behind a
/// pointer, so the compiler cannot move it past the change of mode.
template <Handler inner>
void runRounded(Warp &warp, const Instruction &in, Mask lanes) {
  constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[int(in.rounding)]);
  inner(warp, in, lanes);
  std::fesetround(FE_TONEAREST);
}

template <typename T>
uint64_t finish(const Instruction &in, T value) {
  if (in.saturates)
    value = value > 0 ? std::min(value, T(1)) : 0;
  return toBits(value, in.flushes);
}

uint64_t finishHalf(const Instruction &in, double value, bool flushes) {
  if (in.saturates)
    value = value > 0 ? std::min(value, 1.0) : 0;
  if (in.rectifies && value <= 0)
    value = 0;
  if (in.staysFinite)
    value = std::clamp(value, -greatestHalf(in.type), greatestHalf(in.type));
  return toHalf(value, in.type, in.rounding, flushes);
}

enum Op : uint8_t {
  Add,
  Sub,
  Mul,
  Fma,
  Div,
  Rcp,
  Sqrt,
  Rsqrt,
  Sin,
  Cos,
  Lg2,
  Ex2,
  Tanh,
  Neg,
  Abs,
  CopySign,
  Min,
  Max,
  MinNaN,
  MaxNaN,
};

template <typename T>
T extreme(Op op, T a, T b) {
  if (std::isnan(a) || std::isnan(b))
    return op == MinNaN || op == MaxNaN ? a + b : std::isnan(a) ? b : a;
  bool isLess = a < b || (a == b && std::signbit(a));
  return isLess == (op == Min || op == MinNaN) ? a : b;
}

template <typename T>
T evaluate(const Instruction &in, T a, T b, T c) {
  switch (Op op = Op(in.variant)) {
  case Add:
    return a + b;
  case Sub:
    return a - b;
  case Mul:
    return a * b;
  case Fma:
    return std::fma(a, b, c);
  case Div:
    return a / b;
  case Rcp:
    return 1 / a;
  case Sqrt:
    return std::sqrt(a);
  case Rsqrt:
    return 1 / std::sqrt(double(a));
  case Sin:
    return std::sin(a);
  case Cos:
    return std::cos(a);
  case Lg2:
    return std::log2(a);
  case Ex2:
    return std::exp2(a);
  case Tanh:
    return std::tanh(a);
  case Neg:
    return -a;
  case Abs:
    return std::abs(a);
  default:
    if (in.xorsSigns)
      return std::copysign(extreme(op, std::abs(a), std::abs(b)),
                           T(std::signbit(a) != std::signbit(b) ? -1 : 1));
    a = extreme(op, a, b);
    return in.inputCount() == 3 ? extreme(op, a, c) : a;
  }
}

template <typename T>
uint64_t compute(const Instruction &in, const Inputs &x) {
  constexpr uint64_t sign = uint64_t(1) << (sizeof(T) * 8 - 1);
  if (in.variant == CopySign)
    return (x.a & sign) | (x.b & ~sign);
  auto read = [&](uint64_t bits) { return fromBits<T>(bits, in.flushes); };
  return finish(in, evaluate(in, read(x.a), read(x.b), read(x.c)));
}

/// A double has so many more digits that rounding twice does no harm, but for
/// `fma`.
uint64_t computeHalf(const Instruction &in, const Inputs &x) {
  auto read = [&](uint64_t bits) {
    return fromHalf(bits, in.type, in.flushes);
  };
  double a = read(x.a), b = read(x.b), c = read(x.c);
  return finishHalf(
      in, in.variant == Fma ? fuseHalves(a, b, c) : evaluate(in, a, b, c),
      in.flushes);
}

/// As in `add.f32.f16`, where all inputs but the last are halves.
uint64_t computeMixed(const Instruction &in, const Inputs &x) {
  auto widen = [&](uint64_t bits) {
    return toBits(float(fromHalf(bits, in.sourceType)));
  };
  return compute<float>(
      in, {widen(x.a), in.variant == Fma ? widen(x.b) : x.b, x.c});
}

/// `variant` is the position of the property in `decodeTest`.
template <typename T>
uint64_t test(const Instruction &in, const Inputs &x) {
  int kind = std::fpclassify(fromBits<T>(x.a));
  const bool answers[] = {kind != FP_INFINITE && kind != FP_NAN,
                          kind == FP_INFINITE,
                          kind != FP_NAN,
                          kind == FP_NAN,
                          kind == FP_NORMAL || kind == FP_ZERO,
                          kind == FP_SUBNORMAL};
  return answers[in.variant];
}

void decodeTest(Decoder &decoder) {
  decoder.in.variant =
      decoder.expectOneOf({".finite", ".infinite", ".number", ".notanumber",
                           ".normal", ".subnormal"});
  Type type = decoder.takeType("f32 f64");
  decoder.perLane(type.bytes == 4 ? test<float> : test<double>, predicateType,
                  {type});
}

std::optional<unsigned> takeRounding(Decoder &decoder) {
  return decoder.takeOneOf({".rn", ".rz", ".rm", ".rp"});
}

/// Takes what says how exact the result is.
void decodePrecision(Decoder &decoder, Op op) {
  if (op >= Rsqrt && op <= Tanh) {
    decoder.expectOneOf({".approx"});
  } else if (op <= Sqrt) {
    std::optional<unsigned> rounding = takeRounding(decoder);
    decoder.in.rounding = Rounding(rounding.value_or(0));
    bool isApproximate = !rounding && op >= Div &&
                         (decoder.take(".approx") || decoder.take(".full"));
    if (!rounding && !isApproximate && op >= Fma)
      decoder.fail("expected a rounding mode");
  }
}

std::string_view floatTypesOf(Op op) {
  if (op <= Fma)
    return "f16 f16x2 bf16 bf16x2 f32 f32x2 f64";
  if (op == Ex2 || op == Tanh)
    return "f16 f16x2 bf16 bf16x2 f32";
  if (op >= Neg && op != CopySign)
    return "f16 f16x2 bf16 bf16x2 f32 f64";
  return op >= Sin && op <= Lg2 ? "f32" : "f32 f64";
}

/// In a conversion, `.ftz` concerns only 32 bits.
double readDouble(const Instruction &in, uint64_t bits) {
  return toDouble(bits, in.sourceType, in.flushes && in.sourceType == f32Type);
}

/// `variant` says whether to round to an integer.
template <typename T>
uint64_t convertToFloat(const Instruction &in, const Inputs &x) {
  if (!in.sourceType.isFloat())
    return finish(in, in.sourceType.isSigned() ? T(int64_t(x.a)) : T(x.a));
  double value = readDouble(in, x.a);
  return finish(in, T(in.variant ? std::nearbyint(value) : value));
}

uint64_t convertToHalf(const Instruction &in, const Inputs &x) {
  if (in.sourceType.isFloat()) {
    double value = readDouble(in, x.a);
    return finishHalf(in, in.variant ? std::nearbyint(value) : value, false);
  }
  bool isNegative = in.sourceType.isSigned() && int64_t(x.a) < 0;
  uint64_t size = isNegative ? -x.a : x.a;
  // One bit stands for the digits that a double lacks.
  constexpr uint64_t lost = lowBits(11);
  if (size >> 53 && size & lost)
    size = (size & ~lost) | (lost + 1);
  return finishHalf(in, isNegative ? -double(size) : double(size), false);
}

uint64_t convertToPair(const Instruction &in, const Inputs &x) {
  return convertToHalf(in, {x.a}) << 16 | convertToHalf(in, {x.b});
}

uint64_t convertToInteger(const Instruction &in, const Inputs &x) {
  double value = std::nearbyint(readDouble(in, x.a));
  unsigned bits = in.type.bits();
  if (std::isnan(value))
    return in.sourceType.bytes == 8 || bits == 64 ? uint64_t(1) << (bits - 1)
                                                  : 0;
  bool isSigned = in.type.isSigned();
  double limit = std::ldexp(1, int(bits - isSigned));
  if (value >= limit)
    return lowBits(bits - isSigned);
  return isSigned ? int64_t(std::max(value, -limit))
                  : uint64_t(std::max(value, 0.0));
}

} // namespace

void decodeFloatConversion(Decoder &decoder) {
  Instruction &in = decoder.in;
  Type to = in.type, from = in.sourceType;
  in.type = to.element();
  if (to.isPair)
    decoder.input(from);
  in.flushes = decoder.take(".ftz");
  in.rectifies = to.isHalf() && decoder.take(".relu");
  in.staysFinite = to.isHalf() && decoder.take(".satfinite");
  std::optional<unsigned> rounding;
  if (!to.isFloat() || to == from) {
    rounding = decoder.takeOneOf({".rni", ".rzi", ".rmi", ".rpi"});
    in.variant = rounding.has_value();
  } else {
    rounding = takeRounding(decoder);
  }
  if (!rounding &&
      !(to.isFloat() && from.isFloat() && in.type.bytes >= from.bytes))
    decoder.fail("expected a rounding mode");
  in.rounding = Rounding(rounding.value_or(0));
  in.run =
      in.rounding == Rounding::Nearest ? runPerLane : runRounded<runPerLane>;
  in.function = !to.isFloat()   ? convertToInteger
                : to.isPair     ? convertToPair
                : to.isHalf()   ? convertToHalf
                : to.bytes == 4 ? convertToFloat<float>
                                : convertToFloat<double>;
}

bool decodeFloat(Decoder &decoder) {
  struct Form {
    std::string_view opcode;
    Op op;
    unsigned inputs;
  };
  static constexpr Form forms[] = {
      {"add", Add, 2},          {"sub", Sub, 2},   {"mul", Mul, 2},
      {"fma", Fma, 3},          {"mad", Fma, 3},   {"div", Div, 2},
      {"rcp", Rcp, 1},          {"sqrt", Sqrt, 1}, {"rsqrt", Rsqrt, 1},
      {"sin", Sin, 1},          {"cos", Cos, 1},   {"lg2", Lg2, 1},
      {"ex2", Ex2, 1},          {"tanh", Tanh, 1}, {"neg", Neg, 1},
      {"abs", Abs, 1},          {"min", Min, 2},   {"max", Max, 2},
      {"copysign", CopySign, 2}};
  if (!decoder.isFloat())
    return false;
  if (decoder.is("testp")) {
    decodeTest(decoder);
    return true;
  }
  const Form *form =
      std::ranges::find(forms, decoder.statement.opcode, &Form::opcode);
  if (form == std::end(forms))
    return false;

  Instruction &in = decoder.in;
  Op op = form->op;
  decodePrecision(decoder, op);
  bool isExtreme = op == Min || op == Max;
  in.variant = isExtreme && decoder.take(".NaN") ? op - Min + MinNaN : op;
  in.flushes = op != CopySign && decoder.take(".ftz");
  in.saturates = op <= Fma && decoder.take(".sat");
  in.xorsSigns = isExtreme && decoder.take(".xorsign") && decoder.take(".abs");
  Type type = decoder.takeType(floatTypesOf(op));
  in.type = type.element();
  in.rectifies = op == Fma && type.isHalf() && decoder.take(".relu");
  if (type.isHalf() && in.rounding != Rounding::Nearest)
    decoder.fail("expected the rounding mode .rn");
  bool isMixed = type == f32Type && op <= Fma && op != Mul && decoder.isFloat();
  in.sourceType = isMixed ? decoder.takeType("f16 bf16") : type;

  decoder.perLane(isMixed              ? computeMixed
                  : type.isHalf()      ? computeHalf
                  : in.type.bytes == 4 ? compute<float>
                                       : compute<double>,
                  type, {});
  for (unsigned i = 1; i < form->inputs; ++i)
    decoder.input(in.sourceType);
  decoder.input(type);
  if (isExtreme && decoder.argumentsLeft())
    decoder.input(type);
  if (type.isPair)
    in.run = runRounded<runPerHalf>;
  else if (in.rounding != Rounding::Nearest)
    in.run = runRounded<runPerLane>;
  return true;
}

} // namespace vyre::rt::sim
