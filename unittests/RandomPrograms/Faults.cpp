//===- Faults.cpp - The one deliberate fault ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/Generator.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

bool Generator::makeFault(Context &context) {
  if (!wantsFault)
    return false;
  wantsFault = false;
  if (afford(context, 128) < 128 || random.percent(40)) {
    b.when(random.percent(50) ? b.boolean(true) : pickCondition(context),
           [&] { makeFaultOp(context); });
    return true;
  }
  // Only the fault ends this loop.
  b.doWhile(b.u32(0), [&](U32 round) {
    Context inner = nest(context, 128);
    makeStatements(inner, 2);
    if (inner.allowsParallelOps)
      makeParallelOp(inner);
    b.when(round == pickFaultyRound(), [&] { makeFaultOp(inner); });
    return Repeat(zero == 0, round + 1);
  });
  return true;
}

/// Loops look for faults after round 63, so then some invocations see it and
/// others do not yet.
uint32_t Generator::pickFaultyRound() { return random.oneOf({0, 63, 63}); }

/// Most of these miss by one a form that the compiler proves safe.
void Generator::makeFaultOp(Context &context) {
  constexpr uint32_t length = 4;
  Words target(b, addArray(b.getI32Type(), length).buffer);
  U32 size = target.size(), past = zero + length, value = pick(context) | 1;
  auto update = [&](U32 index) { target.atomic(Combiner::Add, index, value); };
  switch (random.below(13)) {
  case 0:
    return b.trap("deliberate");
  case 1:
    return (void)target.atomic(Combiner::Add, 0, value / zero);
  case 2:
    return b.when(past <= size, [&] { target.store(past, value); });
  case 3:
    return update(min(past + 3, size));
  case 4:
    return b.loop({b.u32(0), size}, [&](U32 i) { update(i + 1); });
  case 5:
    b.require(size >= length, "too short");
    return update(past % (length + 1));
  case 6:
    b.require(past <= size, "too short");
    return b.when(past > size, [] {}, [&] { update(past); });
  case 7: {
    U32 bits = zero + 32 * length;
    b.require(Bitset::wordsFor(bits) <= size, "too short");
    U32 bit = zero ^ (32 * length);
    return b.when(bit <= bits, [&] { Bitset{target}.set(bit); });
  }
  case 8:
    return update(Words(b, addArray(b.getI32Type(), 1).buffer)[past] & 3);
  case 9:
    return (void)target.slice(2, size).atomic(Combiner::Add, zero + 2, value);
  case 10:
    return b.when((past < size) | (zero == 0), [&] { update(past); });
  case 11:
    return b.loop({b.u32(0), size}, zero, update);
  default:
    return target.reduce(Combiner::Or, size, value);
  }
}
