//===- BitOps.cpp - Logic, shifts and bit fields --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/instructions/Lanewise.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {
namespace {

constexpr uint64_t notFound = 0xffffffff;

template <typename T>
struct FastBits {
  static constexpr uint32_t bits = sizeof(T) * 8;
  static T both(T a, T b) { return a & b; }
  static T either(T a, T b) { return a | b; }
  static T differ(T a, T b) { return a ^ b; }
  static T left(T a, uint32_t count) { return count < bits ? a << count : 0; }
  static T right(T a, uint32_t count) {
    if constexpr (std::is_signed_v<T>)
      return a >> std::min(count, bits - 1);
    else
      return count < bits ? a >> count : 0;
  }
  static uint32_t count(T a) { return std::popcount(a); }
};
using BitsU32 = FastBits<uint32_t>;
using BitsU64 = FastBits<uint64_t>;
using BitsS32 = FastBits<int32_t>;
using BitsS64 = FastBits<int64_t>;

template <auto function>
void runOnPredicates(Warp &warp, const Instruction &in, Mask lanes) {
  warp.setPredicate(
      in.operands[0],
      function(warp.predicate(in.operands[1]), warp.predicate(in.operands[2])),
      lanes);
}

template <auto narrow, auto wide>
void decodeLogic(Decoder &decoder) {
  Type type = decoder.takeType("pred b16 b32 b64");
  decoder.operands(type, {type});
  if (decoder.is("not"))
    decoder.constant(type.bytes ? lowBits(type.bits()) : 1, type);
  else
    decoder.input(type);
  decoder.in.run = type.bytes == 0   ? runOnPredicates<narrow>
                   : type.bytes == 8 ? runLanewise<wide>
                                     : runLanewise<narrow>;
}

/// A shift by a constant below the width, which vectorises on every host.
template <typename T, bool isLeft>
void runUniformShift(Warp &warp, const Instruction &in, Mask lanes) {
  const T *values = warp.row<T>(in.operands[1]);
  unsigned count = in.variant;
  Row<T> results;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    results[lane] = isLeft ? values[lane] << count : values[lane] >> count;
  blend(warp.row<T>(in.operands[0]), results, lanes);
}

uint64_t shiftLeft(const Instruction &, const Inputs &x) {
  return BitsU64::left(x.a, x.b);
}
uint64_t shiftRight(const Instruction &in, const Inputs &x) {
  return in.type.isSigned() ? BitsS64::right(x.a, x.b)
                            : BitsU64::right(x.a, x.b);
}

template <typename Narrow, typename Wide, bool isLeft>
void chooseShift(Instruction &in, const Argument &count) {
  if (in.type.bytes == 2)
    return;
  if (count.kind == Argument::Constant && count.literal.bits < in.type.bits()) {
    in.variant = count.literal.bits;
    in.run = in.type.bytes == 4 ? runUniformShift<Narrow, isLeft>
                                : runUniformShift<Wide, isLeft>;
  } else if constexpr (isLeft) {
    vectorize<FastBits<Narrow>::left, FastBits<Wide>::left>(in);
  } else {
    vectorize<FastBits<Narrow>::right, FastBits<Wide>::right>(in);
  }
}

void decodeShift(Decoder &decoder) {
  Instruction &in = decoder.in;
  bool isLeft = decoder.is("shl");
  in.type = decoder.takeType(isLeft ? "b16 b32 b64"
                                    : "b16 b32 b64 u16 u32 u64 s16 s32 s64");
  const Argument &count = decoder.peek(2);
  decoder.perLane(isLeft ? shiftLeft : shiftRight, in.type, {in.type, u32Type});
  if (isLeft)
    chooseShift<uint32_t, uint64_t, true>(in, count);
  else if (in.type.isSigned())
    chooseShift<int32_t, int64_t, false>(in, count);
  else
    chooseShift<uint32_t, uint64_t, false>(in, count);
}

/// A count of bits under `.clamp`, kept in `saturates`, or `.wrap`.
unsigned limit(const Instruction &in, uint64_t count) {
  return in.saturates ? std::min<uint64_t>(count, 32) : count % 32;
}

/// `variant` is 1 for `.r`.
uint64_t funnelShift(const Instruction &in, const Inputs &x) {
  uint64_t both = x.b << 32 | x.a;
  return in.variant ? both >> limit(in, x.c) : both << limit(in, x.c) >> 32;
}

uint64_t makeMask(const Instruction &in, const Inputs &x) {
  return lowBits(limit(in, x.b)) << limit(in, x.a);
}

uint64_t extendField(const Instruction &in, const Inputs &x) {
  unsigned bits = limit(in, x.b);
  return bits ? extend(x.a, bits, in.type.isSigned()) : 0;
}

uint64_t isZero(const Instruction &, const Inputs &x) { return x.a == 0; }

uint64_t leadingZeros(const Instruction &in, const Inputs &x) {
  return in.type.bits() - std::bit_width(x.a);
}

uint64_t reverse(const Instruction &in, const Inputs &x) {
  uint64_t value = x.a;
  // The quotient is the mask of every other group of `width` bits.
  for (unsigned width = 1; width < 64; width *= 2) {
    uint64_t even = ~uint64_t(0) / ((uint64_t(1) << width) + 1);
    value = (value & even) << width | (value >> width & even);
  }
  return value >> (64 - in.type.bits());
}

/// `variant` is `.shiftamt`.
uint64_t findHighest(const Instruction &in, const Inputs &x) {
  unsigned width =
      std::bit_width(in.type.isSigned() && int64_t(x.a) < 0 ? ~x.a : x.a);
  return width == 0   ? notFound
         : in.variant ? in.type.bits() - width
                      : width - 1;
}

uint64_t findNth(const Instruction &, const Inputs &x) {
  int64_t offset = int32_t(x.c);
  if (offset == 0)
    return x.b < 32 && x.a >> x.b & 1 ? x.b : notFound;
  int64_t step = offset > 0 ? 1 : -1;
  for (uint64_t position = x.b; position < 32; position += step) {
    offset -= x.a >> position & 1 ? step : 0;
    if (offset == 0)
      return position;
  }
  return notFound;
}

uint64_t extractField(const Instruction &in, const Inputs &x) {
  unsigned length = std::min<unsigned>(x.c & 0xff, 64);
  return length ? extend(shiftRight(in, {x.a, x.b & 0xff}), length,
                         in.type.isSigned())
                : 0;
}

uint64_t insertField(const Instruction &, const Inputs &x) {
  uint64_t field = BitsU64::left(lowBits(x.d & 0xff), x.c & 0xff);
  return (x.b & ~field) | (BitsU64::left(x.a, x.c & 0xff) & field);
}

uint64_t lookUp(const Instruction &, const Inputs &x) {
  uint64_t result = 0;
  for (unsigned row = 0; row < 8; ++row)
    if (x.d >> row & 1)
      result |= (row & 4 ? x.a : ~x.a) & (row & 2 ? x.b : ~x.b) &
                (row & 1 ? x.c : ~x.c);
  return result;
}

/// `variant` is 0, or one more than the mode's row below.
uint64_t permute(const Instruction &in, const Inputs &x) {
  static constexpr uint16_t modes[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  uint64_t selectors = in.variant ? modes[in.variant - 1][x.c % 4] : x.c;
  uint64_t bytes = x.b << 32 | x.a, result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8, selectors >>= 4) {
    uint64_t byte = bytes >> (selectors % 8 * 8) & 0xff;
    result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << shift;
  }
  return result;
}

/// The instructions that exist only for 32 bits.
bool decodeWordOp(Decoder &decoder) {
  Instruction &in = decoder.in;
  if (decoder.is("shf")) {
    in.variant = decoder.expectOneOf({".l", ".r"});
    in.saturates = decoder.expectOneOf({".wrap", ".clamp"});
    decoder.perLane(funnelShift, u32Type, {u32Type, u32Type, u32Type});
  } else if (decoder.is("bmsk")) {
    in.saturates = decoder.expectOneOf({".wrap", ".clamp"});
    decoder.perLane(makeMask, u32Type, {u32Type, u32Type});
  } else if (decoder.is("fns")) {
    decoder.perLane(findNth, u32Type, {u32Type, u32Type, u32Type});
  } else if (decoder.is("lop3")) {
    decoder.perLane(lookUp, u32Type, {u32Type, u32Type, u32Type, u32Type});
  } else if (decoder.is("prmt")) {
    if (std::optional<unsigned> mode = decoder.takeOneOf(
            {".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"}))
      in.variant = *mode + 1;
    decoder.perLane(permute, u32Type, {u32Type, u32Type, u32Type});
  } else {
    return false;
  }
  decoder.takeType("b32");
  return true;
}

} // namespace

bool decodeBits(Decoder &decoder) {
  Instruction &in = decoder.in;
  if (decoder.is("and")) {
    decodeLogic<BitsU32::both, BitsU64::both>(decoder);
  } else if (decoder.is("or")) {
    decodeLogic<BitsU32::either, BitsU64::either>(decoder);
  } else if (decoder.is("xor") || decoder.is("not")) {
    decodeLogic<BitsU32::differ, BitsU64::differ>(decoder);
  } else if (decoder.is("shl") || decoder.is("shr")) {
    decodeShift(decoder);
  } else if (decoder.is("cnot")) {
    in.type = decoder.takeType("b16 b32 b64");
    decoder.perLane(isZero, in.type, {in.type});
  } else if (decoder.is("popc")) {
    in.type = decoder.takeType("b32 b64");
    decoder.operands(u32Type, {in.type});
    vectorize<BitsU32::count, BitsU64::count>(in);
  } else if (decoder.is("clz")) {
    in.type = decoder.takeType("b32 b64");
    decoder.perLane(leadingZeros, u32Type, {in.type});
  } else if (decoder.is("brev")) {
    in.type = decoder.takeType("b32 b64");
    decoder.perLane(reverse, in.type, {in.type});
  } else if (decoder.is("bfind")) {
    in.variant = decoder.take(".shiftamt");
    in.type = decoder.takeType("u32 u64 s32 s64");
    decoder.perLane(findHighest, u32Type, {in.type});
  } else if (decoder.is("bfe")) {
    in.type = decoder.takeType("u32 u64 s32 s64");
    decoder.perLane(extractField, in.type, {in.type, u32Type, u32Type});
  } else if (decoder.is("bfi")) {
    in.type = decoder.takeType("b32 b64");
    decoder.perLane(insertField, in.type, {in.type, in.type, u32Type, u32Type});
  } else if (decoder.is("szext")) {
    in.saturates = decoder.expectOneOf({".wrap", ".clamp"});
    in.type = decoder.takeType("u32 s32");
    decoder.perLane(extendField, in.type, {in.type, u32Type});
  } else {
    return decodeWordOp(decoder);
  }
  return true;
}

} // namespace vyre::rt::sim
