//===- CompareOps.cpp - Comparing and selecting ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/instructions/Floats.h"
#include "simulator/instructions/Lanewise.h"
#include "simulator/parse/Decoder.h"

#include <functional>

namespace vyre::rt::sim {
namespace {

/// A comparison is the set of outcomes for which it holds, kept in `variant`.
enum Outcome : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

/// How `setp` and `set` take in their third input, kept in `target`.
enum Combination : uint8_t { WithAnd, WithOr, WithXor };

template <typename T>
Outcome outcomeOf(T a, T b) {
  return a < b ? Less : a == b ? Equal : a > b ? Greater : Unordered;
}

Outcome outcomeOf(const Instruction &in, uint64_t a, uint64_t b) {
  Type type = in.sourceType;
  if (type.isFloat())
    return outcomeOf(toDouble(a, type.element(), in.flushes),
                     toDouble(b, type.element(), in.flushes));
  return type.isSigned() ? outcomeOf(int64_t(a), int64_t(b)) : outcomeOf(a, b);
}

Mask combine(const Instruction &in, Mask a, Mask b) {
  return in.target == WithAnd ? a & b : in.target == WithOr ? a | b : a ^ b;
}

/// Compares the elements that start at bit `shift`.
bool holdsAt(const Instruction &in, uint64_t a, uint64_t b, unsigned shift) {
  return in.variant & outcomeOf(in, a >> shift, b >> shift);
}

/// The second output is the opposite of the first, or for pairs the comparison
/// of the upper halves.
void runSetPredicates(Warp &warp, const Instruction &in, Mask lanes) {
  Mask first = 0, upper = 0, third = warp.predicate(in.input(2));
  bool isPair = in.sourceType.isPair;
  for (unsigned lane : Lanes{lanes}) {
    uint64_t a = warp.read(in.input(0), lane), b = warp.read(in.input(1), lane);
    first |= Mask(holdsAt(in, a, b, 0)) << lane;
    upper |= Mask(isPair && holdsAt(in, a, b, 16)) << lane;
  }
  warp.setPredicate(in.operands[0], combine(in, first, third), lanes);
  warp.setPredicate(in.operands[1], combine(in, isPair ? upper : ~first, third),
                    lanes);
}

template <typename T, typename Compare>
void runCompare(Warp &warp, const Instruction &in, Mask lanes) {
  const T *a = warp.row<T>(in.operands[1]), *b = warp.row<T>(in.operands[2]);
  Mask holds = 0;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    holds |= -Mask(Compare()(a[lane], b[lane])) & laneBits[lane];
  warp.setPredicate(in.operands[0], holds, lanes);
}

template <typename T>
Handler compareFor(unsigned outcomes) {
  static constexpr Handler handlers[] = {
      runCompare<T, std::less<>>,         runCompare<T, std::equal_to<>>,
      runCompare<T, std::less_equal<>>,   runCompare<T, std::greater<>>,
      runCompare<T, std::not_equal_to<>>, runCompare<T, std::greater_equal<>>};
  return handlers[outcomes - 1];
}

uint64_t setValue(const Instruction &in, const Inputs &x) {
  uint64_t truth = in.type.isHalf()    ? toHalf(1, in.type)
                   : in.type.isFloat() ? toBits(1.0F)
                                       : ~uint64_t(0);
  auto at = [&](unsigned shift) {
    return combine(in, holdsAt(in, x.a, x.b, shift), x.c) ? truth : 0;
  };
  return in.sourceType.isPair ? at(16) << 16 | (at(0) & 0xffff) : at(0);
}

uint64_t selectBySign(const Instruction &in, const Inputs &x) {
  return outcomeOf(in, x.c, 0) & (Equal | Greater) ? x.a : x.b;
}

template <typename T>
void runSelect(Warp &warp, const Instruction &in, Mask lanes) {
  Row<T> first, result;
  std::memcpy(first.data(), warp.row<T>(in.operands[1]), sizeof(first));
  std::memcpy(result.data(), warp.row<T>(in.operands[2]), sizeof(result));
  blend(result.data(), first, warp.predicate(in.operands[3]));
  blend(warp.row<T>(in.operands[0]), result, lanes);
}

uint8_t takeComparison(Decoder &decoder, Type type) {
  // In the order of their sets of outcomes, from 1.
  if (type.isFloat())
    return 1 + decoder.expectOneOf({".lt", ".eq", ".le", ".gt", ".ne", ".ge",
                                    ".num", ".nan", ".ltu", ".equ", ".leu",
                                    ".gtu", ".neu", ".geu"});
  if (!type.isSigned())
    if (std::optional<unsigned> position =
            decoder.takeOneOf({".lo", ".eq", ".ls", ".hi", ".ne", ".hs"}))
      return 1 + *position;
  return 1 + decoder.expectOneOf({".lt", ".eq", ".le", ".gt", ".ne", ".ge"});
}

void decodeComparison(Decoder &decoder) {
  Instruction &in = decoder.in;
  bool setsValue = decoder.is("set");
  if (setsValue)
    in.type = decoder.takeType("u16 s16 u32 s32 f16 f16x2 bf16 bf16x2 f32");
  Type type = in.sourceType = decoder.takeType(
      "b16 b32 b64 u16 u32 u64 s16 s32 s64 f16 f16x2 bf16 bf16x2 f32 f64");
  in.variant = takeComparison(decoder, type);
  in.flushes = type.isFloat() && decoder.take(".ftz");
  std::optional<unsigned> combination =
      decoder.takeOneOf({".and", ".or", ".xor"});
  in.target = combination.value_or(WithAnd);

  bool isSimple = !setsValue && !combination && !type.isFloat() &&
                  decoder.peek().kind != Argument::Pair &&
                  type != Type{Type::Signed, 2};
  if (isSimple) {
    decoder.operands(predicateType, {type, type});
    if (type.bytes == 8)
      in.run = type.isSigned() ? compareFor<int64_t>(in.variant)
                               : compareFor<uint64_t>(in.variant);
    else
      in.run = type.isSigned() ? compareFor<int32_t>(in.variant)
                               : compareFor<uint32_t>(in.variant);
    return;
  }

  if (setsValue) {
    decoder.perLane(setValue, in.type, {});
  } else {
    in.run = runSetPredicates;
    decoder.outputPair(predicateType);
  }
  decoder.input(type);
  decoder.input(type);
  if (combination)
    decoder.input(predicateType);
  else
    decoder.constant(1, predicateType);
}

} // namespace

bool decodeCompare(Decoder &decoder) {
  Instruction &in = decoder.in;
  if (decoder.is("setp") || decoder.is("set")) {
    decodeComparison(decoder);
  } else if (decoder.is("selp")) {
    Type type = decoder.takeType(registerTypes);
    decoder.operands(type, {type, type, predicateType});
    in.run = type.bytes == 8 ? runSelect<uint64_t> : runSelect<uint32_t>;
  } else if (decoder.is("slct")) {
    Type type = decoder.takeType(registerTypes);
    in.sourceType = decoder.takeType("s32 f32");
    in.flushes = decoder.take(".ftz");
    decoder.perLane(selectBySign, type, {type, type, in.sourceType});
  } else {
    return false;
  }
  return true;
}

} // namespace vyre::rt::sim
