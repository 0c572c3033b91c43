//===- MoveOps.cpp - Moves and conversions --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Launch.h"
#include "simulator/instructions/Lanewise.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {
namespace {

template <typename To, typename From>
To convert(From value) {
  return value;
}
uint32_t lowHalf(uint32_t value) { return value & 0xffff; }
uint64_t offset(uint64_t address, uint64_t window) { return address + window; }

void runMovePredicate(Warp &warp, const Instruction &in, Mask lanes) {
  warp.setPredicate(in.operands[0], warp.predicate(in.operands[1]), lanes);
}

void runClock(Warp &warp, const Instruction &in, Mask lanes) {
  // A loop that waits for the clock is not spinning in vain.
  ++warp.changes;
  uint64_t now = warp.launch->ticks += 32;
  for (unsigned lane : Lanes{lanes})
    warp.write(in.operands[0], lane, now);
}

void runUnpack(Warp &warp, const Instruction &in, Mask lanes) {
  for (unsigned lane : Lanes{lanes}) {
    uint64_t value = warp.read(in.input(0), lane);
    for (unsigned i = 0; i < in.outputCount; ++i)
      warp.write(in.operands[i], lane, value >> i * in.sourceType.bits());
  }
}

uint64_t pack(const Instruction &in, const Inputs &x) {
  unsigned bits = in.sourceType.bits();
  uint64_t low = x.a | x.b << bits;
  return in.inputCount() == 2 ? low : low | (x.c | x.d << bits) << 2 * bits;
}

void decodePacking(Decoder &decoder, Type type) {
  Instruction &in = decoder.in;
  const Argument &to = decoder.next(), &from = decoder.next();
  bool unpacks = to.kind == Argument::Vector;
  const std::vector<Argument> &parts = unpacks ? to.parts : from.parts;
  if ((parts.size() != 2 && parts.size() != 4) || parts.size() > type.bytes)
    decoder.fail("expected a vector of 2 or 4 parts");
  in.sourceType = {Type::Bits, uint8_t(type.bytes / parts.size())};
  if (unpacks) {
    for (const Argument &part : parts)
      decoder.output(part, in.sourceType);
    decoder.input(from, type);
    in.run = runUnpack;
  } else {
    decoder.output(to, type);
    for (const Argument &part : parts)
      decoder.input(part, in.sourceType);
    in.run = runPerLane;
    in.function = pack;
  }
}

void decodeMov(Decoder &decoder) {
  Instruction &in = decoder.in;
  Type type =
      decoder.takeType("pred b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64");
  if (decoder.peek(0).kind == Argument::Vector ||
      decoder.peek(1).kind == Argument::Vector)
    return decodePacking(decoder, type);
  decoder.output(type);
  if (decoder.peek().kind == Argument::Clock) {
    decoder.next();
    in.run = runClock;
    return;
  }
  decoder.input(type);
  in.run = type.bytes == 0   ? runMovePredicate
           : type.bytes == 8 ? runLanewise<convert<uint64_t, uint64_t>>
                             : runLanewise<convert<uint32_t, uint32_t>>;
}

uint64_t convertInteger(const Instruction &in, const Inputs &x) {
  if (!in.saturates)
    return x.a;
  uint64_t highest = lowBits(in.type.bits() - in.type.isSigned());
  if (in.sourceType.isSigned() && int64_t(x.a) < 0)
    return in.type.isSigned() ? std::max<int64_t>(x.a, ~highest) : 0;
  return std::min(x.a, highest);
}

/// The handler for a plain conversion between registers of its own widths.
Handler integerConversion(Type to, Type from) {
  if (to.bytes == 8 && from.bytes == 4)
    return from.isSigned() ? runLanewise<convert<uint64_t, int32_t>>
                           : runLanewise<convert<uint64_t, uint32_t>>;
  if (to.bytes == 4 && from.bytes == 8)
    return runLanewise<convert<uint32_t, uint64_t>>;
  if (to.bytes == 4 && from == Type{Type::Unsigned, 2})
    return runLanewise<convert<uint32_t, uint32_t>>;
  if (to.bytes == 2 && from.bytes == 4)
    return runLanewise<lowHalf>;
  return runPerLane;
}

void decodeConversion(Decoder &decoder) {
  Instruction &in = decoder.in;
  constexpr std::string_view types =
      "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64 f16x2 bf16x2";
  in.type = decoder.takeType(types);
  in.sourceType = decoder.takeType(
      in.type.isPair ? "f32" : types.substr(0, types.find(" f16x2")));
  in.saturates = decoder.take(".sat");
  decoder.output(in.type, Decoder::MayBeWider);
  decoder.input(in.sourceType, Decoder::MayBeWider);
  if (in.type.isFloat() || in.sourceType.isFloat())
    return decodeFloatConversion(decoder);
  bool isPlain = !in.saturates &&
                 in.operands[0].registerBytes == in.type.bytes &&
                 in.operands[1].registerBytes == in.sourceType.bytes;
  in.function = convertInteger;
  in.run = isPlain ? integerConversion(in.type, in.sourceType) : runPerLane;
}

Space expectSpace(Decoder &decoder) {
  if (decoder.take(".shared::cta"))
    return Space::Shared;
  return Space(1 + decoder.expectOneOf(
                       {".shared", ".local", ".param", ".global", ".const"}));
}

uint64_t isInSpace(const Instruction &in, const Inputs &x) {
  return spaceOf(x.a) == in.space;
}

} // namespace

bool decodeMove(Decoder &decoder) {
  if (decoder.is("mov")) {
    decodeMov(decoder);
  } else if (decoder.is("cvt")) {
    decodeConversion(decoder);
  } else if (decoder.is("cvta")) {
    bool leavesGeneric = decoder.take(".to");
    uint64_t window = windowOf(expectSpace(decoder));
    decoder.operands(decoder.takeType("u64"), {u64Type});
    decoder.constant(leavesGeneric ? -window : window, u64Type);
    decoder.in.run = runLanewise<offset>;
  } else if (decoder.is("isspacep")) {
    decoder.in.space = expectSpace(decoder);
    decoder.perLane(isInSpace, predicateType, {u64Type});
  } else {
    return false;
  }
  return true;
}

} // namespace vyre::rt::sim
