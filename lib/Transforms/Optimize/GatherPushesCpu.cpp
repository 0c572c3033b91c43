//===- GatherPushesCpu.cpp - A thread gathers its pushes ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Optimize/GatherPushes.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Whether the whole grid runs `op` in a loop, and then waits.
static bool repeatsOnGrid(Operation *op) {
  Operation *next = op->getNextNode();
  while (next && !isa<BarrierOp, ParallelOpInterface>(next))
    next = next->getNextNode();
  auto barrier = dyn_cast_if_present<BarrierOp>(next);
  return barrier && barrier.getGroup() == Group::Grid &&
         op->getParentOfType<scf::WhileOp>();
}

/// A thread flushes whenever its own buffer is full.
void Staging::gatherOnCpu(Operation *parent, ArrayRef<PushOp> pushes) {
  bool keepsOrder = isa<ExpandOp>(parent) && scope == Scope::Device &&
                    repeatsOnGrid(parent) && ownCounter(pushes, parent);
  auto flush = [&] {
    copyOut(reserve(count[0]), count[0], b.u32(0), b.u32(1));
    count.store(0, 0);
  };
  count.store(0, 0);
  for (PushOp push : pushes) {
    b.setInsertionPoint(push);
    U32 slot = increment(count);
    values.storeValue(slot, push.getValue());
    b.when(slot == capacity - 1, flush);
    push.erase();
  }
  b.setInsertionPointAfter(parent);
  if (keepsOrder)
    return flushInOrder();
  b.when(count[0] != 0, flush);
}

/// For the price of a barrier, the threads' last values follow one another in
/// their order, so that each thread finds its own in the next round.
void Staging::flushInOrder() {
  constexpr uint32_t lineWords = 16;
  U32 rank = b.id<WorkgroupIdOp>(), threads = b.id<GridSizeOp>();
  Words notes = [&] {
    AtTopLevel top(b);
    return b.uninitializedScratch("push_counts", b.id<GridSizeOp>() * lineWords)
        .unchecked();
  }();
  Words length(b, counter);
  notes.store(rank * lineWords, count[0]);
  // The greatest of these follows every earlier flush.
  notes.store(rank * lineWords + 1,
              b.choose(
                  length.size() != 0,
                  [&] { return length.atomicLoad(0, {.scope = scope}); },
                  [&] { return b.u32(0); }));
  b.barrier(Group::Grid);
  U32 zero = b.u32(0);
  auto [first, before, total] =
      b.fold({zero, threads}, 1, std::tuple(zero, zero, zero),
             [&](U32 i, U32 latest, U32 lower, U32 all) {
               U32 size = notes[i * lineWords];
               return std::tuple(max(latest, notes[i * lineWords + 1]),
                                 b.select(i == rank, all, lower), all + size);
             });
  copyOut(first + before, count[0], zero, b.u32(1));
  b.when((rank == 0) & (total != 0),
         [&, end = first + total] { length.store(0, end); });
}
