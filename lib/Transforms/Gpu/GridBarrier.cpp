//===- GridBarrier.cpp - A grid barrier from atomics ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All arrivals together add 2^31 to a counter, so its top bit flips once for
// each barrier, and it needs no reset.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Gpu/GridBarrier.h"
#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Memory.h"
#include "Vyre/Runtime/Abi.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDGRIDBARRIERSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using rt::abi::GridBarrierWord;

constexpr uint32_t flip = 1u << 31;
/// The pauses of a long wait, in nanoseconds. They grow fourfold.
constexpr uint32_t firstPause = 128, longestPause = 2048;

/// Hundreds of workgroups that poll one word would slow down the few that work:
/// each poll is a trip to the shared cache, and empties that of its processor.
static void waitForFlip(Words status, U32 arrived, bool backsOff) {
  ProgramBuilder &b = status.builder();
  auto isClosed = [&] {
    U32 now = status.atomicLoad(GridBarrierWord, {Ordering::Acquire});
    return ((now ^ arrived) & flip) == 0;
  };
  if (!backsOff) {
    b.doWhileValues({}, [&](ValueRange) { return Values{isClosed()}; });
    return;
  }
  b.doWhile(b.u32(firstPause), [&](U32 pause) {
    Bool waits = isClosed();
    b.when(waits, [&] { b.make<PauseOp>(pause); });
    return Repeat(waits, min(pause * 4, longestPause));
  });
}

void vyre::detail::expandGridBarrier(
    BarrierOp op, function_ref<void(ProgramBuilder &)> complete) {
  ProgramBuilder b(op);
  b.barrier(Group::Workgroup);
  b.when(isLeader(b, Group::Workgroup), [&] {
    Words status = getStatus(b);
    // With something to complete, the last 1 is added only after that.
    uint32_t total = complete ? flip - 1 : flip;
    U32 share = b.select(b.id<WorkgroupIdOp>() == 0,
                         total - (b.id<GridSizeOp>() - 1), b.u32(1));
    U32 arrived =
        status.atomic(Combiner::Add, GridBarrierWord, share,
                      {complete ? Ordering::AcqRel : Ordering::Release});
    arrived.named("arrived");
    b.when(
        complete ? (arrived + share) % flip == total : b.boolean(false),
        [&] {
          complete(b);
          status.atomicStore(GridBarrierWord, arrived + share + 1,
                             {Ordering::Release});
        },
        [&] { waitForFlip(status, arrived, op->hasAttr(longWaitName)); });
  });
  b.barrier(Group::Workgroup);
  op.erase();
}

namespace {
struct ExpandGridBarriers
    : vyre::impl::ExpandGridBarriersPassBase<ExpandGridBarriers> {
  void runOnOperation() override {
    for (BarrierOp op : collect<BarrierOp>(getOperation()))
      if (op.getGroup() == Group::Grid)
        expandGridBarrier(op);
  }
};
} // namespace
