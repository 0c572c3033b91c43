//===- Collectives.cpp - Instructions that a warp runs together -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lanes leave their value in the warp's `Exchange` and wait. Once all that a
// mask names have arrived with that mask, at this instruction or at another of
// the same kind, each takes its result and goes on.
//
//===----------------------------------------------------------------------===//

#include "simulator/check/Checker.h"
#include "simulator/instructions/Lanewise.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {
namespace {

/// Kept in `variant`.
enum Collective : uint8_t {
  ShuffleUp,
  ShuffleDown,
  ShuffleButterfly,
  ShuffleIndex,
  VoteAll,
  VoteAny,
  VoteUniform,
  VoteBallot,
  MatchAny,
  MatchAll,
  ReduceAdd,
  ReduceMin,
  ReduceMax,
  ReduceAnd,
  ReduceOr,
  ReduceXor,
  Elect,
  Synchronize,
};

/// What a shuffle reads from a lane that takes no part.
constexpr uint32_t undefinedValue = 0x01010101U * poisonByte;

Mask lanesHolding(const Row<uint64_t> &values, Mask group, uint64_t value) {
  Mask result = 0;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    result |= -Mask(values[lane] == value) & laneBits[lane];
  return result & group;
}

Mask lanesHolding(const uint32_t *values, uint32_t value) {
  Mask result = 0;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    result |= -Mask(values[lane] == value) & laneBits[lane];
  return result;
}

void shuffle(Warp &warp, const Instruction &in, Mask group, Mask lanes) {
  const uint32_t *offsets = warp.row<uint32_t>(in.input(1));
  const uint32_t *controls = warp.row<uint32_t>(in.input(2));
  auto *results = warp.row<uint32_t>(in.operands[0]);
  auto mode = Collective(in.variant);
  Mask inRange = 0;
  for (unsigned lane : Lanes{lanes}) {
    int offset = offsets[lane] % 32, segment = controls[lane] >> 8 & 31;
    int self = lane, first = self & segment;
    int bound = first | (controls[lane] & 31 & ~segment);
    int source = mode == ShuffleUp          ? self - offset
                 : mode == ShuffleDown      ? self + offset
                 : mode == ShuffleButterfly ? self ^ offset
                                            : first | (offset & ~segment);
    bool isInRange = mode == ShuffleUp ? source >= bound : source <= bound;
    source = isInRange ? source : self;
    inRange |= Mask(isInRange) << lane;
    results[lane] =
        group >> source & 1 ? warp.exchange.value[source] : undefinedValue;
  }
  warp.setPredicate(in.operands[1], inRange, lanes);
}

uint64_t reduce(const Instruction &in, const Row<uint64_t> &values,
                Mask group) {
  // The values are 32 bits wide, so they compare rightly as signed 64.
  auto result = int64_t(values[*Lanes{group}]);
  for (unsigned lane : Lanes{group & (group - 1)}) {
    auto value = int64_t(values[lane]);
    result = in.variant == ReduceAdd   ? result + value
             : in.variant == ReduceMin ? std::min(result, value)
             : in.variant == ReduceMax ? std::max(result, value)
             : in.variant == ReduceAnd ? result & value
             : in.variant == ReduceOr  ? result | value
                                       : result ^ value;
  }
  return result;
}

/// Gives their results to those `lanes` of `group` that are at `in`.
void deliver(Warp &warp, const Instruction &in, Mask group, Mask lanes) {
  const Row<uint64_t> &values = warp.exchange.value;
  auto give = [&](uint32_t value) {
    broadcast(warp.row<uint32_t>(in.operands[0]), value, lanes);
  };
  auto decide = [&](unsigned output, bool holds) {
    warp.setPredicate(in.operands[output], -Mask(holds), lanes);
  };
  auto agree = [&] {
    return lanesHolding(values, group, values[*Lanes{group}]) == group;
  };
  switch (in.variant) {
  case ShuffleUp:
  case ShuffleDown:
  case ShuffleButterfly:
  case ShuffleIndex:
    return shuffle(warp, in, group, lanes);
  case VoteAll:
    return decide(0, (warp.exchange.votes & group) == group);
  case VoteAny:
    return decide(0, warp.exchange.votes & group);
  case VoteUniform:
    return decide(0, !(warp.exchange.votes & group) ||
                         !(~warp.exchange.votes & group));
  case VoteBallot:
    return give(warp.exchange.votes & group);
  case MatchAny:
    for (unsigned lane : Lanes{lanes})
      warp.write(in.operands[0], lane,
                 lanesHolding(values, group, values[lane]));
    return;
  case MatchAll:
    give(agree() ? group : 0);
    return decide(1, agree());
  case Elect:
    give(*Lanes{group});
    return warp.setPredicate(in.operands[1], group & -group, lanes);
  case Synchronize:
    return;
  default:
    return give(reduce(in, values, group));
  }
}

/// Leaves the first input of each lane in the exchange.
void deposit(Warp &warp, const Instruction &in, Mask lanes) {
  Exchange &exchange = warp.exchange;
  Operand input = in.input(0);
  if (input.registerBytes == 0)
    exchange.votes =
        (exchange.votes & ~lanes) | (warp.predicate(input) & lanes);
  else if (Values values = warp.values(input); in.variant < Elect)
    for (unsigned lane : Lanes{lanes})
      exchange.value[lane] = values[lane];
}

/// For a whole group, before its lanes take their results.
void check(Warp &warp, const Instruction &in, Mask members, Mask group) {
  Checker *checker = warp.launch->checker.get();
  if (!checker)
    return;
  if (in.variant == Synchronize)
    checker->notify(&Causality::synchronizeLanes, warp, group);
  if (Mask exited = members & warp.launched & ~warp.live)
    warp.launch->fail(Finding::Kind::WrongLaneMask,
                      "the lane mask " + hex(members) + " names lanes " +
                          hex(exited) + ", which exit without arriving",
                      {{"warp instruction", warp, *Lanes{group}, in}});
}

/// The last input is the mask.
void runCollective(Warp &warp, const Instruction &in, Mask lanes) {
  const uint32_t *masks = warp.row<uint32_t>(in.operands[in.operandCount - 1]);
  Mask members = masks[*Lanes{lanes}];
  deposit(warp, in, lanes);
  if ((members & warp.live) == lanes &&
      !(lanes & ~lanesHolding(masks, members))) {
    check(warp, in, members, lanes);
    return deliver(warp, in, lanes, lanes);
  }

  Exchange &exchange = warp.exchange;
  for (unsigned lane : Lanes{lanes}) {
    if (!(masks[lane] >> lane & 1))
      warp.launch->fail(Finding::Kind::WrongLaneMask,
                        "lane " + std::to_string(lane) +
                            " is not in its own lane mask " + hex(masks[lane]),
                        {{"warp instruction", warp, lane, in}});
    exchange.pc[lane] = warp.pc - 1;
    exchange.members[lane] = masks[lane];
  }
  exchange.lanes |= lanes;
  warp.suspend(lanes);
  ++warp.waits;
  completeExchanges(warp);
}

void decodeVote(Decoder &decoder) {
  Instruction &in = decoder.in;
  in.variant =
      VoteAll + decoder.expectOneOf({".all", ".any", ".uni", ".ballot"});
  decoder.operands(decoder.takeType(in.variant == VoteBallot ? "b32" : "pred"),
                   {predicateType});
}

void decodeMatch(Decoder &decoder) {
  Instruction &in = decoder.in;
  in.variant = MatchAny + decoder.expectOneOf({".any", ".all"});
  in.type = decoder.takeType("b32 b64");
  if (in.variant == MatchAll)
    decoder.outputPair(u32Type);
  else
    decoder.output(u32Type);
  decoder.input(in.type);
}

} // namespace

void completeExchanges(Warp &warp) {
  Exchange &exchange = warp.exchange;
  const std::vector<Instruction> &code = warp.launch->entry.code;
  for (Mask rest = exchange.lanes; rest;) {
    unsigned leader = *Lanes{rest};
    const Instruction &first = code[exchange.pc[leader]];
    Mask members = exchange.members[leader];
    Mask group = rest & lanesHolding(exchange.members.data(), members);
    rest &= ~group;
    if (group != (members & warp.live))
      continue;

    for (unsigned lane : Lanes{group}) {
      const Instruction &in = code[exchange.pc[lane]];
      if (in.variant != first.variant || in.type != first.type)
        warp.launch->fail(Finding::Kind::WrongLaneMask,
                          "the lanes of mask " + hex(members) +
                              " wait at different kinds of instruction",
                          {{"warp instruction", warp, leader, first},
                           {"warp instruction", warp, lane, in}});
    }
    check(warp, first, members, group);
    exchange.lanes &= ~group;
    for (Mask waiting = group; waiting;) {
      uint32_t pc = exchange.pc[*Lanes{waiting}];
      Mask lanes = waiting & lanesHolding(exchange.pc.data(), pc);
      waiting &= ~lanes;
      deliver(warp, code[pc], group, lanes);
      warp.resume({pc + 1, lanes});
    }
  }
}

bool decodeCollective(Decoder &decoder) {
  Instruction &in = decoder.in;
  if (decoder.is("activemask")) {
    decoder.output(decoder.takeType("b32"));
    in.run = [](Warp &warp, const Instruction &in, Mask lanes) {
      for (unsigned lane : Lanes{lanes})
        warp.write(in.operands[0], lane, lanes);
    };
    return true;
  }
  if (decoder.is("shfl")) {
    in.variant = decoder.expectOneOf({".up", ".down", ".bfly", ".idx"});
    in.type = decoder.takeType("b32");
    decoder.outputPair(in.type);
    for (int i = 0; i < 3; ++i)
      decoder.input(in.type);
  } else if (decoder.is("vote")) {
    decodeVote(decoder);
  } else if (decoder.is("match")) {
    decodeMatch(decoder);
  } else if (decoder.is("redux")) {
    decoder.requireChip(80);
    in.variant = ReduceAdd + decoder.expectOneOf({".add", ".min", ".max",
                                                  ".and", ".or", ".xor"});
    in.type = decoder.takeType(in.variant < ReduceAnd ? "u32 s32" : "b32");
    decoder.operands(in.type, {in.type});
  } else if (decoder.is("elect")) {
    decoder.requireChip(90);
    in.variant = Elect;
    decoder.outputPair(u32Type);
  } else if (decoder.is("bar") && decoder.take(".warp")) {
    in.variant = Synchronize;
  } else {
    return false;
  }
  decoder.expectOneOf({".sync"});
  decoder.input(u32Type);
  in.run = runCollective;
  return true;
}

} // namespace vyre::rt::sim
