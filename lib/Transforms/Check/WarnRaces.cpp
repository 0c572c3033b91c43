//===- WarnRaces.cpp - Warns of likely races ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rewrite.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Analysis/Epochs.h"

#include "llvm/ADT/SetVector.h"

namespace vyre {
#define GEN_PASS_DEF_WARNRACESPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Whether `values` are computed from something that tells workgroups apart,
/// with no load on the way, which could give anything.
static bool dependOnWorkgroup(ValueRange values) {
  llvm::SmallSetVector<Value, 16> seen(llvm::from_range, values);
  for (size_t i = 0; i < seen.size(); ++i) {
    Value value = seen[i];
    Operation *op = value.getDefiningOp();
    if (!op)
      op = value.getParentBlock()->getParentOp();
    if (isa<WorkgroupIdOp, GlobalIdOp, TasksOp>(op) ||
        (isa<ScratchOp>(op) && getGroup(op) == Group::Workgroup))
      return true;
    seen.insert_range(getIncomingValues(value));
    if (!isa<AccessOpInterface>(op))
      seen.insert_range(op->getOperands());
  }
  return false;
}

static void checkScope(ScopedOpInterface op) {
  if (op.getScope() != Scope::Workgroup || isa<FenceOp>(op))
    return;
  // The atomic part of a queue op is its counter, the last operand.
  Values address{op->getOperands().back()};
  if (auto access = dyn_cast<AccessOpInterface>(*op))
    address = {access.getBuffer(), access.getIndex()};
  if (cast<BufferType>(address[0].getType()).getSpace() == Space::Global &&
      !dependOnWorkgroup(address))
    emitWarning(op.getLoc())
        << "workgroup scope is too narrow for " << describeBuffer(address[0])
        << ", where other workgroups may use the same element; use 'device'";
}

/// Whether the two may touch one element. To keep the warning worth reading,
/// buffers that only might be the same do not count.
static bool mayMeet(AccessOpInterface plain, Operation *other) {
  auto atomic = dyn_cast<AccessOpInterface>(other);
  if (!atomic)
    return other->getOperands().back() == plain.getBuffer();
  APInt first, second;
  return atomic.getBuffer() == plain.getBuffer() &&
         (isa<BitsetTestOp, BitsetInsertOp, BitsetSetOp>(other) ||
          !matchPattern(plain.getIndex(), m_ConstantInt(&first)) ||
          !matchPattern(atomic.getIndex(), m_ConstantInt(&second)) ||
          first == second);
}

static void checkMixing(AccessOpInterface plain, const AccessSet &epoch,
                        bool byLeader) {
  // Acquires, releases and fences order accesses in ways that only a run shows.
  if (epoch.ordersMemory())
    return;
  const EpochAccess *atomic =
      epoch.find(plain.getBuffer(), [&](const EpochAccess &other) {
        return other.atomic && (other.writes || isa<StoreOp>(plain)) &&
               !(byLeader && other.byLeader) && mayMeet(plain, other.op);
      });
  if (!atomic)
    return;
  InFlightDiagnostic warning =
      emitWarning(plain.getLoc())
      << "plain " << (isa<StoreOp>(plain) ? "store to " : "load from ")
      << describeBuffer(plain.getBuffer())
      << " may race with an atomic access; make it atomic, or "
      << (getItemParent(plain) ? "move it to another parallel op"
                               : "put a barrier between them");
  warning.attachNote(atomic->op->getLoc()) << "the atomic access is here";
}

namespace {
struct WarnRaces : vyre::impl::WarnRacesPassBase<WarnRaces> {
  void runOnOperation() override {
    ProgramOp program = getOperation();
    Epochs epochs(Group::Workgroup);
    DenseMap<Region *, AccessSet> byRegion;
    program.walk(checkScope);
    program.walk([&](AccessOpInterface access) {
      if (!isa<LoadOp, StoreOp>(access))
        return;
      // The regions of buckets take turns.
      Region *region = access->getParentRegion();
      while (!isa<ParallelOpInterface, ProgramOp>(region->getParentOp()))
        region = region->getParentRegion();
      if (isa<BucketsOp>(region->getParentOp())) {
        auto [found, isNew] = byRegion.try_emplace(region);
        if (isNew)
          for (Operation &op : region->front())
            found->second.insert(epochs.inside(&op));
        return checkMixing(access, found->second, /*byLeader=*/false);
      }
      if (program.getLevel() == Level::Core)
        checkMixing(access, epochs.around(access),
                    isByLeader(access, Group::Workgroup));
      else if (ParallelOpInterface parent = getItemParent(access))
        checkMixing(access, epochs.inside(parent), /*byLeader=*/false);
    });
    markAllAnalysesPreserved();
  }
};
} // namespace
