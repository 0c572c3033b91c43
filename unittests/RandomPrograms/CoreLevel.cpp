//===- CoreLevel.cpp - Phases between barriers ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A context's values are uniform in its group. Each invocation also has one
// word of its own, which lives across barriers.
//
//===----------------------------------------------------------------------===//

#include "RandomPrograms/Generator.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

/// Launches stay within these.
constexpr uint32_t maxWorkgroups = 6, maxInvocations = 128;

template <typename Op>
U32 Generator::pickId() {
  return random.percent(50)
             ? b.id<Op>()
             : b.id<Op>(random.oneOf<Axis>({Axis::X, Axis::Y, Axis::Z}));
}

void Generator::makeCore(Context &context) {
  needsGpu = random.percent(60);
  if (needsGpu && random.percent(30))
    b.getProgram().setWorkgroupSize(
        ArrayRef<int32_t>{random.oneOf<int32_t>({20, 32, 48, 64})});
  context.values.push_back(pickId<GridSizeOp>());
  context.values.push_back(pickId<WorkgroupSizeOp>());
  context.values.push_back(pickId<GlobalSizeOp>());
  U32 own = b.id<GlobalIdOp>();
  if (random.percent(30))
    makeWorkgroupPart(context, own);
  else
    makePhases(context, Group::Grid, own, 4);
  context.values.push_back(own);
  makeObservation(context);
}

/// Every phase ends with a barrier.
void Generator::makePhases(Context &context, Group group, U32 &own,
                           unsigned most) {
  for (unsigned left = pickLength(most); left; --left) {
    bool nests = nestingLeft > 0 && context.depth < 3;
    unsigned choice = random.below(nests ? 12 : 7);
    nestingLeft -= choice >= 7;
    auto descend = [&](U32 round, U32 state, uint32_t rounds) {
      Context inner = nest(context, rounds);
      inner.values.push_back(round);
      makePhases(inner, group, state, 2);
      return state;
    };

    if (choice < 4) {
      makePhase(context, group, own);
    } else if (choice < 5) {
      b.when(Bool(b, b.make<IsLeaderOp>(group)), [&] {
        Context inner = nest(context);
        makeBody(inner, 3);
      });
    } else if (choice < 7) {
      // Nothing writes in this phase, so its loads are uniform.
      std::optional<Array> array = pickArray(context, [](const Array &array) {
        return array.right == Right::Free || array.right == Right::Read;
      });
      if (array)
        withElement(context, *array,
                    [&](U32 index) { return array->buffer.loadValue(index); });
    } else if (choice < 8) {
      bool isFirst = true;
      own = own.with(branch(context, b.getI32Type(), [&] {
        return Values{std::exchange(isFirst, false) ? descend(small, own, 1)
                                                    : own + random.below(9)};
      })[0]);
    } else if (choice < 9 || (choice < 11 && random.percent(50))) {
      Count rounds = pickCount(context, 3);
      // The arrays change places, but each invocation's word is not uniform.
      Carried carried = pickCarried(context);
      Values state = send(context, carried, getArrays(context, carried));
      state.push_back(own);
      state = repeat(context, rounds, state, [&](U32 round, ValueRange now) {
        Context inner = nest(context, rounds.limit + 1);
        inner.values.push_back(round);
        receive(inner, carried, now.drop_back());
        U32 word(b, now.back());
        makePhases(inner, group, word, 2);
        Values next = send(inner, carried,
                           now.drop_back().take_back(carried.arrays.size()));
        next.push_back(word);
        return next;
      });
      own = own.with(state.pop_back_val());
      receive(context, carried, state);
    } else if (choice < 10 || group == Group::Workgroup) {
      Count rounds = pickCount(context, 3);
      bool isEndless = wantsFault && context.depth <= 1;
      wantsFault &= !isEndless;
      own = std::get<1>(
          b.doWhile(std::tuple(b.u32(0), own), [&](U32 round, U32 state) {
            Bool again = isEndless ? zero == 0 : round + 1 < rounds.value;
            state = descend(round, state, isEndless ? 128 : rounds.limit);
            Bool isLeader(b, b.make<IsLeaderOp>(group));
            if (isEndless)
              b.when((round == pickFaultyRound()) & isLeader,
                     [&] { makeFaultOp(context); });
            return Repeat(again, round + 1, state);
          }));
    } else {
      makeWorkgroupPart(context, own);
    }
    b.barrier(group);
  }
}

void Generator::makePhase(const Context &context, Group group, U32 &own) {
  bool isGrid = group == Group::Grid;
  Context inner =
      enterItems(context, maxInvocations * (isGrid ? maxWorkgroups : 1));
  inner.key = isGrid ? b.id<GlobalIdOp>() : b.id<LocalIdOp>();
  inner.values.push_back(pickId<LocalIdOp>());
  inner.values.push_back(pickId<GlobalIdOp>());
  inner.values.push_back(own);
  for (unsigned left = 1 + random.below(2); left; --left) {
    makeStatements(inner, 3);
    if (needsGpu && random.percent(60))
      makeSubgroupOp(inner);
  }
  own = own * 31 + inner.values.back();
}

void Generator::makeWorkgroupPart(const Context &context, U32 &own) {
  Context inner = enterGroup(context, b.id<WorkgroupIdOp>(), maxWorkgroups);
  inner.values.push_back(pickId<WorkgroupIdOp>());
  for (unsigned left = needsGpu ? random.below(3) : 0; left; --left) {
    uint32_t length = random.oneOf({1, 20, 64, 128});
    Type element = pickElementType();
    AnyBuffer tile(b, b.allocValue(Space::Workgroup, element, length));
    b.loop({b.id<LocalIdOp>(), b.u32(length)}, b.id<WorkgroupSizeOp>(),
           [&](U32 i) {
             Context filling = nest(inner);
             filling.values.push_back(i * own);
             tile.storeValue(i, pickValue(filling, element));
           });
    b.barrier(Group::Workgroup);
    inner.arrays[random.below(inner.arrays.size())] = {tile, Right::Free,
                                                       Combiner::Add, length};
  }
  makePhases(inner, Group::Workgroup, own, 4);
}

void Generator::makeSubgroupOp(Context &context) {
  Type type = random.percent(10) ? b.getI1Type() : pickElementType();
  Value value = pickValue(context, type);
  switch (random.below(6)) {
  case 0:
    return remember(context, Value(b.make<BallotOp>(pickCondition(context))));
  case 1:
    return remember(context,
                    Value(b.make<SubgroupReduceOp>(pickCombiner(type), value)));
  case 2:
    return remember(context,
                    Value(b.make<SubgroupScanOp>(pickCombiner(type), value)));
  case 3:
    return context.values.push_back(b.id<LaneIdOp>() +
                                    32 * b.id<SubgroupSizeOp>() +
                                    2048 * b.id<SubgroupIdOp>());
  default:
    using enum Shuffle;
    auto kind = random.oneOf<Shuffle>({Index, Up, Down, Xor});
    U32 lane = random.percent(50) ? pick(context) : b.u32(random.below(40));
    return remember(context, Value(b.make<ShuffleOp>(kind, value, lane)));
  }
}
