//===- RemoveBarriers.cpp - Drops barriers that order nothing -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Rewrite.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Analysis/Epochs.h"

#include <map>

namespace vyre {
#define GEN_PASS_DEF_REMOVEBARRIERSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Why `barrier` must stay, or empty.
static std::string findPurpose(BarrierOp barrier, Epochs &epochs) {
  AccessSet before = epochs.before(barrier), after = epochs.after(barrier);
  // Such an op may publish, or wait for, what the barrier orders on its side.
  if (before.ordersMemory() || after.ordersMemory())
    return "it is next to a fence, an acquire or a release";
  for (const EpochAccess &first : before.accesses())
    if (after.find(first.root, [&](const EpochAccess &second) {
          return (first.writes || second.writes) &&
                 !(first.byLeader && second.byLeader);
        }))
      return "it orders accesses to " + describeBuffer(first.root);
  return {};
}

static unsigned getLoopDepth(Operation *op) {
  unsigned depth = 0;
  while ((op = op->getParentOp()))
    depth += isa<LoopLikeOpInterface, TasksOp>(op);
  return depth;
}

namespace {
struct RemoveBarriers : vyre::impl::RemoveBarriersPassBase<RemoveBarriers> {
  void runOnOperation() override {
    // Of two barriers that could each serve, the one that is tried last stays.
    std::multimap<std::pair<Group, unsigned>, BarrierOp, std::greater<>> order;
    getOperation().walk([&](BarrierOp barrier) {
      order.emplace(std::pair(barrier.getGroup(), getLoopDepth(barrier)),
                    barrier);
    });
    Epochs grid(Group::Grid), workgroup(Group::Workgroup);
    for (BarrierOp barrier : llvm::make_second_range(order)) {
      std::string purpose = findPurpose(
          barrier, barrier.getGroup() == Group::Grid ? grid : workgroup);
      if (!purpose.empty()) {
        remarkDeclined(barrier, "remove-barriers", purpose);
        continue;
      }
      remarkDone(barrier, "remove-barriers", "it orders nothing");
      barrier.erase();
    }
  }
};
} // namespace
