//===- Collectives.cpp - What a group does together -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

Bool vyre::detail::isLeader(ProgramBuilder &b, Group group) {
  return {b, b.make<IsLeaderOp>(group)};
}

void vyre::detail::clearTogether(Words count) {
  ProgramBuilder &b = count.builder();
  b.barrier(Group::Workgroup);
  b.when(isLeader(b, Group::Workgroup), [&] { count.store(0, 0); });
  b.barrier(Group::Workgroup);
}

U32 vyre::detail::ballot(Bool predicate) {
  ProgramBuilder &b = predicate.builder();
  return {b, b.make<BallotOp>(predicate)};
}

Value vyre::detail::shuffle(ProgramBuilder &b, Value value, Index lane) {
  return b.make<ShuffleOp>(Shuffle::Index, value, lane.get(b));
}

Values vyre::detail::shuffleAll(ProgramBuilder &b, ValueRange values,
                                Index lane) {
  return llvm::map_to_vector(
      values, [&](Value value) { return shuffle(b, value, lane); });
}

Value vyre::detail::combineLanes(ProgramBuilder &b, Combiner kind, Value value,
                                 uint32_t width) {
  for (uint32_t half = width / 2; half; half /= 2)
    value = combine(b, kind, value,
                    b.make<ShuffleOp>(Shuffle::Xor, value, b.u32(half)));
  return value;
}

Value vyre::detail::gatherFromSubgroups(ProgramBuilder &b, Pool &shared,
                                        Value value, Value otherwise) {
  uint32_t lanes = getTarget(b.getProgram()).getLanes();
  AnyBuffer cells = shared.take(b, "subgroup_values", value.getType(), lanes);
  U32 lane = b.id<LaneIdOp>();
  b.barrier(Group::Workgroup);
  b.when(lane == lanes - 1,
         [&] { cells.storeValue(b.id<SubgroupIdOp>(), value); });
  b.barrier(Group::Workgroup);
  return b.chooseValues(
      lane < b.id<WorkgroupSizeOp>() / lanes,
      [&] { return Values{cells.loadValue(lane)}; },
      [&] { return Values{otherwise}; })[0];
}

Value vyre::detail::reduceWorkgroup(ProgramBuilder &b, Pool &shared,
                                    Combiner kind, Value value,
                                    bool forLeader) {
  Value partial = b.make<SubgroupReduceOp>(kind, value);
  partial = gatherFromSubgroups(b, shared, partial,
                                neutralOf(b, kind, value.getType()));
  return b.chooseValues(
      forLeader ? b.id<SubgroupIdOp>() == 0 : b.boolean(true),
      [&] { return Values{b.make<SubgroupReduceOp>(kind, partial)}; },
      [&] { return Values{partial}; })[0];
}
