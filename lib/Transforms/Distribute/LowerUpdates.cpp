//===- LowerUpdates.cpp - Bitsets and queues become atomics ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rewrite.h"
#include "Vyre/Analysis/Epochs.h"

#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_LOWERUPDATESPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// With `isQuiet`, nothing writes the bitset while `op` reads it.
static Values lowerBitset(AccessOpInterface op, Sync sync, bool isQuiet) {
  ProgramBuilder b(op);
  Words words(b, op.getBuffer(), op.getInBounds());
  U32 index(b, op.getIndex());
  U32 word = index >> 5, bit = 1 << (index & 31);
  if (isa<BitsetTestOp>(op))
    return {((isQuiet ? words[word] : words.atomicLoad(word, sync)) & bit) !=
            0};
  U32 old = words.atomic(Combiner::Or, word, bit, sync);
  return isa<BitsetSetOp>(op) ? Values() : Values{(old & bit) == 0};
}

static Values lower(ScopedOpInterface op, bool isQuiet) {
  ProgramBuilder b(op);
  Sync sync{Ordering::Relaxed, op.getScope()};
  return TypeSwitch<Operation *, Values>(op)
      .Case([&](ReduceOp reduce) {
        AnyBuffer(b, reduce.getBuffer(), reduce.getInBounds())
            .atomicValue(reduce.getKind(), U32(b, reduce.getIndex()),
                         reduce.getValue(), sync);
        return Values();
      })
      .Case([&](ReserveOp reserve) {
        return Values{
            Words(b, reserve.getCounter())
                .atomic(Combiner::Add, 0, U32(b, reserve.getCount()), sync)};
      })
      .Case([&](PushOp push) {
        U32 slot =
            Words(b, push.getCounter()).atomic(Combiner::Add, 0, 1, sync);
        AnyBuffer queue(b, push.getQueue(), /*inBounds=*/true);
        b.when(slot < queue.size(),
               [&] { queue.storeValue(slot, push.getValue()); });
        return Values();
      })
      .Default([&](Operation *bitset) {
        return lowerBitset(cast<AccessOpInterface>(bitset), sync, isQuiet);
      });
}

namespace {
struct LowerUpdates : vyre::impl::LowerUpdatesPassBase<LowerUpdates> {
  void runOnOperation() override {
    Epochs grid(Group::Grid), workgroup(Group::Workgroup);
    SmallVector<std::pair<ScopedOpInterface, bool>> updates;
    getOperation().walk([&](ScopedOpInterface op) {
      if (auto test = dyn_cast<BitsetTestOp>(*op)) {
        Epochs &epochs = op.getScope() == Scope::Workgroup ? workgroup : grid;
        updates.emplace_back(
            op, op.getScope() != Scope::System &&
                    !epochs.around(op).findWrite(test.getBuffer()));
      } else if (isa<BitsetInsertOp, BitsetSetOp, PushOp, ReserveOp, ReduceOp>(
                     op)) {
        updates.emplace_back(op, false);
      }
    });
    for (auto [op, isQuiet] : updates)
      replace(op, lower(op, isQuiet));
  }
};
} // namespace
