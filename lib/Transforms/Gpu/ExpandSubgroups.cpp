//===- ExpandSubgroups.cpp - Subgroup ops that GPUs lack ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Scalars.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDSUBGROUPSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static Value scanByShuffles(ProgramBuilder &b, Combiner kind, Value value) {
  U32 lane = b.id<LaneIdOp>();
  for (uint32_t distance = 1; distance < getTarget(b.getProgram()).getLanes();
       distance *= 2) {
    Value below = b.make<ShuffleOp>(Shuffle::Up, value, b.u32(distance));
    value =
        b.selectValue(lane >= distance, combine(b, kind, below, value), value);
  }
  return value;
}

static Value shuffleByWords(ProgramBuilder &b, ShuffleOp op) {
  auto move = [&](Value word) {
    return U32(b, b.make<ShuffleOp>(op.getKind(), word, op.getLane()));
  };
  Value moved = move(toBits(b, op.getValue(), b.getI32Type()));
  if (op.getType().getIntOrFloatBitWidth() == 64) {
    U64 bits(b, toBits(b, op.getValue(), b.getI64Type()));
    U64 high = move((bits >> 32).to<uint32_t>()).to<uint64_t>() << 32;
    moved = high | U32(b, moved).to<uint64_t>();
  }
  return fromBits(b, moved, op.getType());
}

namespace {

struct ExpandSubgroups : vyre::impl::ExpandSubgroupsPassBase<ExpandSubgroups> {
  using Base::Base;

  void runOnOperation() override {
    uint32_t lanes = setTarget(getOperation(), TargetKind::Gpu).getLanes();
    for (SubgroupReduceOp op : collect<SubgroupReduceOp>(getOperation())) {
      if (redux && op.getType().isInteger(32))
        continue;
      ProgramBuilder b(op);
      // A butterfly needs all lanes.
      replace(op,
              getOperation().hasWholeSubgroups()
                  ? combineLanes(b, op.getKind(), op.getValue(), lanes)
                  : shuffle(b, scanByShuffles(b, op.getKind(), op.getValue()),
                            lanes - 1));
    }
    for (SubgroupScanOp op : collect<SubgroupScanOp>(getOperation())) {
      ProgramBuilder b(op);
      replace(op, scanByShuffles(b, op.getKind(), op.getValue()));
    }
    for (ShuffleOp op : collect<ShuffleOp>(getOperation())) {
      ProgramBuilder b(op);
      if (!op.getType().isInteger(32))
        replace(op, shuffleByWords(b, op));
    }
  }
};

} // namespace
