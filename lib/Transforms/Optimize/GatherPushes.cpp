//===- GatherPushes.cpp - One atomic for many pushes ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Optimize/GatherPushes.h"
#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"
#include "Vyre/Analysis/Aliasing.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace vyre {
#define GEN_PASS_DEF_GATHERPUSHESPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

constexpr size_t maxStagedQueues = 2;
constexpr uint32_t fewestStagingBytes = 256;

/// The queues together take a third of the memory at most.
static uint32_t getStagingBytes(TargetAttr target) {
  uint32_t limit =
      target.isCpu() ? target.getPrivateBytes() : target.getWorkgroupBytes();
  return std::min<uint32_t>(8192, llvm::bit_floor(limit / 3 / maxStagedQueues));
}

U32 vyre::detail::increment(Words count) {
  if (count.type().getSpace() == Space::Workgroup)
    return count.atomic(Combiner::Add, 0, 1,
                        {Ordering::Relaxed, Scope::Workgroup});
  U32 old = count[0];
  count.store(0, old + 1);
  return old;
}

bool vyre::detail::ownCounter(ArrayRef<PushOp> pushes, Operation *parent) {
  Value counter = PushOp(pushes.front()).getCounter();
  size_t accesses = 0;
  parent->walk([&](Operation *op) {
    bool touches = false;
    forEachAccess(
        op, [&](Value buffer, bool) { touches |= mayAlias(buffer, counter); });
    accesses += touches;
  });
  return accesses == pushes.size();
}

Staging::Staging(ProgramBuilder &b, PushOp like, Pool &pool)
    : b(b), queue(b, like.getQueue(), /*inBounds=*/true),
      counter(like.getCounter()), scope(like.getScope()),
      capacity(getStagingBytes(getTarget(like)) /
               queue.type().getElementBytes()),
      count(pool.takeWords(b, getValueName(queue) + "_count", 1)),
      values(pool.take(b, getValueName(queue) + "_private",
                       queue.type().getElementType(), capacity)),
      pool(pool) {}

U32 Staging::reserve(U32 size) {
  return {b, b.make<ReserveOp>(size, counter, scope)};
}

void Staging::copyOut(U32 first, U32 size, U32 start, U32 step) {
  U32 fitting = min(size, saturatingSub(queue.size(), first));
  b.loop({start, fitting}, step,
         [&](U32 i) { queue.storeValue(first + i, values.loadValue(i)); });
}

/// A task needs no staging, since nobody else takes slots: it counts in its own
/// memory, and no push waits for the queue's counter.
static void countInTask(ProgramBuilder &b, Operation *parent,
                        ArrayRef<PushOp> pushes, Pool &pool) {
  PushOp like = pushes.front();
  AnyBuffer queue(b, like.getQueue(), /*inBounds=*/true);
  Words counter(b, like.getCounter(), /*inBounds=*/true),
      count = pool.takeWords(b, getValueName(queue) + "_count", 1);
  Bool hasCounter = counter.size() != 0;
  U32 first = b.choose(
      hasCounter, [&] { return counter[0]; }, [&] { return b.u32(0); });
  clearTogether(count);
  for (PushOp push : pushes) {
    b.setInsertionPoint(push);
    U32 slot = first + increment(count);
    b.when(slot < queue.size(),
           [&] { queue.storeValue(slot, push.getValue()); });
    push.erase();
  }
  b.setInsertionPointAfter(parent);
  b.barrier(Group::Workgroup);
  b.when(isLeader(b, Group::Workgroup), [&] {
    b.when(count[0] != 0,
           [&] { counter.unchecked(false).store(0, first + count[0]); });
  });
}

namespace {

struct GatherPushes : vyre::impl::GatherPushesPassBase<GatherPushes> {
  using Base::Base;
  using Queues = llvm::MapVector<std::pair<Value, Value>, SmallVector<PushOp>>;

  void runOnOperation() override {
    bool isCpu = chooseTarget(getOperation(), target).isCpu();
    Pool pool(isCpu ? Space::Private : Space::Workgroup);
    // Each element type needs staging buffers of its own.
    llvm::SmallSetVector<std::pair<Type, unsigned>, maxStagedQueues> staged;
    for (ParallelOpInterface parent : collectItemOps(getOperation())) {
      pool.reset();
      DenseMap<Type, unsigned> used;
      for (auto &[queue, pushes] : findQueues(parent)) {
        PushOp first = pushes.front();
        ProgramBuilder b(OpBuilder(parent), first.getLoc());
        if (first.getScope() == Scope::Workgroup) {
          if (getGroup(parent) == Group::Grid || !ownCounter(pushes, parent)) {
            remarkDeclined(first, "gather-pushes",
                           "other ops may use the counter meanwhile");
            continue;
          }
          remarkDone(first, "gather-pushes",
                     "a task counts its pushes in its own memory");
          countInTask(b, parent, pushes, pool);
          continue;
        }
        if (getStagingBytes(getTarget(first)) < fewestStagingBytes) {
          remarkDeclined(first, "gather-pushes",
                         "the target has too little memory");
          continue;
        }
        Type element = first.getValue().getType();
        std::pair slot(element, used[element]++);
        if (!staged.contains(slot) && staged.size() == maxStagedQueues) {
          remarkDeclined(first, "gather-pushes",
                         "other queues have taken the memory for gathering");
          continue;
        }
        staged.insert(slot);
        remarkDone(first, "gather-pushes",
                   "a workgroup takes its slots with one atomic");
        Staging staging(b, first, pool);
        if (!isCpu)
          staging.gatherOnGpu(parent, pushes);
        else
          staging.gatherOnCpu(parent, pushes);
      }
    }
  }

  static Queues findQueues(Operation *parent) {
    Queues queues;
    parent->walk([&](PushOp op) {
      if (!isDefinedOutside(op.getQueue(), parent) ||
          !isDefinedOutside(op.getCounter(), parent))
        remarkDeclined(op, "gather-pushes", "the queue depends on the item");
      else
        queues[{op.getQueue(), op.getCounter()}].push_back(op);
    });
    return queues;
  }
};

} // namespace
