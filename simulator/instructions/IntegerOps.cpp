//===- IntegerOps.cpp - Integer arithmetic --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/instructions/Lanewise.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {
namespace {

__extension__ using Wide = unsigned __int128;

template <typename T>
struct Fast {
  static T add(T a, T b) { return a + b; }
  static T sub(T a, T b) { return a - b; }
  static T neg(T a) { return -a; }
  static T mul(T a, T b) { return a * b; }
  static T mad(T a, T b, T c) { return a * b + c; }
  static T min(T a, T b) { return a < b ? a : b; }
  static T max(T a, T b) { return a < b ? b : a; }
  static uint64_t mulWide(T a, T b) { return uint64_t(a) * uint64_t(b); }
  static uint32_t mulHigh(T a, T b) { return mulWide(a, b) >> 32; }
  static uint32_t addShort(T a, T b) { return (a + b) & 0xffff; }

  static uint64_t madWide(T a, T b, uint64_t c) { return mulWide(a, b) + c; }
};
using U32 = Fast<uint32_t>;
using U64 = Fast<uint64_t>;
using S32 = Fast<int32_t>;
using S64 = Fast<int64_t>;

enum Part : uint8_t { Low, High, Whole };

bool isLess(const Instruction &in, uint64_t a, uint64_t b) {
  return in.type.isSigned() ? int64_t(a) < int64_t(b) : a < b;
}

uint64_t saturate(const Instruction &in, uint64_t value) {
  return in.saturates ? std::clamp<int64_t>(value, INT32_MIN, INT32_MAX)
                      : value;
}

uint64_t product(const Instruction &in, const Inputs &x) {
  auto widen = [&](uint64_t value) {
    return in.type.isSigned() ? Wide(int64_t(value)) : Wide(value);
  };
  return widen(x.a) * widen(x.b) >> (in.variant == High ? in.type.bits() : 0);
}

uint64_t add(const Instruction &in, const Inputs &x) {
  return saturate(in, x.a + x.b);
}
uint64_t subtract(const Instruction &in, const Inputs &x) {
  return saturate(in, x.a - x.b);
}
uint64_t multiplyAdd(const Instruction &in, const Inputs &x) {
  return saturate(in, product(in, x) + x.c);
}
uint64_t multiplyAdd24(const Instruction &in, const Inputs &x) {
  bool isSigned = in.type.isSigned();
  uint64_t whole = extend(x.a, 24, isSigned) * extend(x.b, 24, isSigned);
  return (whole >> (in.variant == High ? 16 : 0)) + x.c;
}

/// The result of dividing by zero is unspecified.
uint64_t divide(const Instruction &in, const Inputs &x) {
  if (x.b == 0)
    return ~uint64_t(0);
  if (!in.type.isSigned())
    return x.a / x.b;
  return int64_t(x.b) == -1 ? -x.a : int64_t(x.a) / int64_t(x.b);
}
uint64_t modulo(const Instruction &in, const Inputs &x) {
  return x.b == 0 ? ~uint64_t(0) : x.a - divide(in, x) * x.b;
}

uint64_t negate(const Instruction &, const Inputs &x) { return -x.a; }
uint64_t absolute(const Instruction &, const Inputs &x) {
  return int64_t(x.a) < 0 ? -x.a : x.a;
}
uint64_t addDistance(const Instruction &in, const Inputs &x) {
  return x.c + (isLess(in, x.a, x.b) ? x.b - x.a : x.a - x.b);
}

/// `variant` is 1 for `max`; `saturates` is `.relu`.
uint64_t extreme(const Instruction &in, const Inputs &x) {
  uint64_t result = isLess(in, x.a, x.b) != bool(in.variant) ? x.a : x.b;
  return in.saturates && isLess(in, result, 0) ? 0 : result;
}

uint64_t dotProduct(const Instruction &in, const Inputs &x) {
  uint64_t sum = x.c;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += extend(x.a >> shift, 8, in.type.isSigned()) *
           extend(x.b >> shift, 8, in.sourceType.isSigned());
  return sum;
}

/// `variant` is 1 for `.hi`.
uint64_t dotProductOfTwo(const Instruction &in, const Inputs &x) {
  uint64_t sum = x.c;
  for (unsigned i = 0; i < 2; ++i)
    sum += extend(x.a >> 16 * i, 16, in.type.isSigned()) *
           extend(x.b >> 8 * (i + 2 * in.variant), 8, in.sourceType.isSigned());
  return sum;
}

/// `variant` is `.add`, which sums the four distances in place of packing them.
uint64_t byteDistances(const Instruction &in, const Inputs &x) {
  uint64_t result = in.variant ? x.c : 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    uint64_t a = extend(x.a >> shift, 8, in.type.isSigned());
    uint64_t b = extend(x.b >> shift, 8, in.sourceType.isSigned());
    result += (absolute(in, {a - b}) & (in.variant ? ~0U : 0xff))
              << (in.variant ? 0 : shift);
  }
  return result;
}

/// Outputs are the result and the carry; inputs are the carry and two terms, or
/// two factors and a term.
template <bool subtracts>
void runWithCarry(Warp &warp, const Instruction &in, Mask lanes) {
  uint64_t all = lowBits(in.type.bits());
  unsigned count = in.inputCount();
  for (unsigned lane : Lanes{lanes}) {
    auto input = [&](unsigned index) {
      return warp.read(in.input(index), lane);
    };
    Wide left =
        all & (count == 4 ? product(in, {input(1), input(2)}) : input(1));
    Wide right = Wide(input(count - 1) & all) + input(0);
    Wide result = subtracts ? left - right : left + right;
    warp.write(in.operands[0], lane, result);
    warp.write(in.operands[1], lane, result > all);
  }
}

bool decodeWithCarry(Decoder &decoder) {
  bool carriesIn =
      decoder.is("addc") || decoder.is("subc") || decoder.is("madc");
  if (!carriesIn && !decoder.is("add") && !decoder.is("sub") &&
      !decoder.is("mad"))
    return false;
  bool carriesOut = decoder.take(".cc");
  if (!carriesIn && !carriesOut)
    return false;

  Instruction &in = decoder.in;
  bool multiplies = decoder.statement.opcode.starts_with("mad");
  if (multiplies)
    in.variant = decoder.expectOneOf({".lo", ".hi"});
  in.type = decoder.takeType("u32 s32 u64 s64");
  in.run = decoder.statement.opcode.starts_with("sub") ? runWithCarry<true>
                                                       : runWithCarry<false>;
  Argument carry{Argument::Register, Entry::carryRegister};
  decoder.output(in.type);
  decoder.output(carriesOut ? carry : Argument{Argument::Sink}, predicateType);
  decoder.input(carriesIn ? carry : Argument{}, predicateType);
  for (int count = multiplies ? 3 : 2; count; --count)
    decoder.input(in.type);
  return true;
}

/// Decodes the `.u16x2` or `.s16x2` form of a binary instruction, if it is one.
bool decodeHalves(Decoder &decoder, LaneFunction function) {
  std::optional<unsigned> isSigned = decoder.takeOneOf({".u16x2", ".s16x2"});
  if (!isSigned)
    return false;
  decoder.in.type = {*isSigned ? Type::Signed : Type::Unsigned, 2};
  decoder.perLane(function, u32Type, {u32Type, u32Type});
  decoder.in.run = runPerHalf;
  return true;
}

void decodeSum(Decoder &decoder) {
  Instruction &in = decoder.in;
  bool adds = decoder.is("add");
  if (adds && decodeHalves(decoder, add))
    return;
  in.saturates = decoder.take(".sat");
  in.type = decoder.takeType(in.saturates ? "s32" : arithmeticTypes);
  decoder.perLane(adds ? add : subtract, in.type, {in.type, in.type});
  if (in.saturates)
    return;
  if (adds && in.type.bytes == 2)
    in.run = runLanewise<U32::addShort>;
  else if (adds)
    vectorize<U32::add, U64::add>(in);
  else
    vectorize<U32::sub, U64::sub>(in);
}

void decodeProduct(Decoder &decoder) {
  Instruction &in = decoder.in;
  bool adds = decoder.statement.opcode.starts_with("mad");
  bool is24 = decoder.statement.opcode.ends_with("24");
  in.variant = is24 ? decoder.expectOneOf({".lo", ".hi"})
                    : decoder.expectOneOf({".lo", ".hi", ".wide"});
  in.saturates = adds && !is24 && in.variant == High && decoder.take(".sat");
  in.type = decoder.takeType(in.saturates          ? "s32"
                             : is24                ? "u32 s32"
                             : in.variant == Whole ? "u16 u32 s16 s32"
                                                   : arithmeticTypes);
  Type result = in.type;
  result.bytes *= in.variant == Whole ? 2 : 1;
  decoder.perLane(is24 ? multiplyAdd24 : multiplyAdd, result,
                  {in.type, in.type});
  if (adds)
    decoder.input(result);

  if (is24 || (in.variant == High && (adds || in.type.bytes != 4)))
    return;
  if (in.variant == High)
    in.run = in.type.isSigned() ? runLanewise<S32::mulHigh>
                                : runLanewise<U32::mulHigh>;
  else if (in.variant == Whole && in.type == Type{Type::Unsigned, 2})
    in.run = adds ? runLanewise<U32::mad> : runLanewise<U32::mul>;
  else if (in.variant == Low && adds)
    vectorize<U32::mad, U64::mad>(in);
  else if (in.variant == Low)
    vectorize<U32::mul, U64::mul>(in);
  else if (in.type == u32Type)
    in.run = adds ? runLanewise<U32::madWide> : runLanewise<U32::mulWide>;
  else if (in.type.bytes == 4)
    in.run = adds ? runLanewise<S32::madWide> : runLanewise<S32::mulWide>;
}

void decodeExtreme(Decoder &decoder) {
  Instruction &in = decoder.in;
  in.variant = decoder.is("max");
  in.saturates = decoder.take(".relu");
  if (decodeHalves(decoder, extreme))
    return;
  in.type = decoder.takeType(in.saturates ? "s32" : arithmeticTypes);
  decoder.perLane(extreme, in.type, {in.type, in.type});
  if (in.saturates)
    return;
  if (in.type.isSigned())
    in.variant ? vectorize<S32::max, S64::max>(in)
               : vectorize<S32::min, S64::min>(in);
  else
    in.variant ? vectorize<U32::max, U64::max>(in)
               : vectorize<U32::min, U64::min>(in);
}

} // namespace

bool decodeInteger(Decoder &decoder) {
  Instruction &in = decoder.in;
  if (decodeWithCarry(decoder))
    return true;
  if (decoder.is("add") || decoder.is("sub")) {
    decodeSum(decoder);
  } else if (decoder.is("mul") || decoder.is("mad") || decoder.is("mul24") ||
             decoder.is("mad24")) {
    decodeProduct(decoder);
  } else if (decoder.is("min") || decoder.is("max")) {
    decodeExtreme(decoder);
  } else if (decoder.is("div") || decoder.is("rem")) {
    in.type = decoder.takeType(arithmeticTypes);
    decoder.perLane(decoder.is("div") ? divide : modulo, in.type,
                    {in.type, in.type});
  } else if (decoder.is("neg")) {
    in.type = decoder.takeType("s16 s32 s64");
    decoder.perLane(negate, in.type, {in.type});
    vectorize<U32::neg, U64::neg>(in);
  } else if (decoder.is("abs")) {
    in.type = decoder.takeType("s16 s32 s64");
    decoder.perLane(absolute, in.type, {in.type});
  } else if (decoder.is("sad")) {
    in.type = decoder.takeType(arithmeticTypes);
    decoder.perLane(addDistance, in.type, {in.type, in.type, in.type});
  } else if (decoder.is("vabsdiff4")) {
    in.variant = decoder.take(".add");
    decoder.takeType("u32 s32");
    in.type = decoder.takeType("u32 s32");
    in.sourceType = decoder.takeType("u32 s32");
    decoder.perLane(byteDistances, u32Type, {u32Type, u32Type, u32Type});
  } else if (decoder.is("dp4a") || decoder.is("dp2a")) {
    bool hasFour = decoder.is("dp4a");
    in.variant = hasFour ? 0 : decoder.expectOneOf({".lo", ".hi"});
    in.type = decoder.takeType("u32 s32");
    in.sourceType = decoder.takeType("u32 s32");
    decoder.perLane(hasFour ? dotProduct : dotProductOfTwo, u32Type,
                    {u32Type, u32Type, u32Type});
  } else {
    return false;
  }
  return true;
}

} // namespace vyre::rt::sim
