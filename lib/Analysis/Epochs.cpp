//===- Epochs.cpp - Accesses between barriers -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Analysis/Epochs.h"
#include "Vyre/Analysis/Aliasing.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace vyre;

void AccessSet::insert(const EpochAccess &access) {
  unsigned kind = access.writes + 2 * access.atomic + 4 * access.byLeader;
  byKind.insert({{access.root, kind}, access});
}

void AccessSet::insert(const AccessSet &other) {
  for (const auto &entry : other.byKind)
    byKind.insert(entry);
}

const EpochAccess *
AccessSet::find(Value buffer,
                function_ref<bool(const EpochAccess &)> matches) const {
  SmallVector<Value> roots = getRoots(buffer);
  for (const EpochAccess &access : accesses())
    if (llvm::is_contained(roots, access.root) && matches(access))
      return &access;
  return nullptr;
}

Operation *AccessSet::findWrite(Value buffer) const {
  const EpochAccess *write =
      find(buffer, [](const EpochAccess &access) { return access.writes; });
  return write ? write->op : nullptr;
}

bool AccessSet::ordersMemory() const {
  return llvm::any_of(accesses(),
                      [](const EpochAccess &access) { return !access.root; });
}

bool Epochs::isBarrier(Operation *op) const {
  auto barrier = dyn_cast<BarrierOp>(op);
  return barrier && barrier.getGroup() >= group;
}

bool Epochs::holdsBarrier(Operation *op) {
  if (op->getNumRegions() == 0)
    return isBarrier(op);
  auto [entry, isNew] = barrierHolders.try_emplace(op);
  if (isNew)
    entry->second = op->walk([&](BarrierOp barrier) {
                        return isBarrier(barrier) ? WalkResult::interrupt()
                                                  : WalkResult::advance();
                      }).wasInterrupted();
  return entry->second;
}

bool vyre::isByLeader(Operation *op, Group group) {
  for (Region *region = op->getParentRegion(); region;
       region = region->getParentRegion()) {
    auto branch = dyn_cast_if_present<scf::IfOp>(region->getParentOp());
    if (!branch || region != &branch.getThenRegion())
      continue;
    auto leader = branch.getCondition().getDefiningOp<IsLeaderOp>();
    if (leader && leader.getGroup() >= group)
      return true;
  }
  return false;
}

void Epochs::addAccesses(Operation *op, AccessSet &set) const {
  auto scoped = dyn_cast<ScopedOpInterface>(op);
  if (scoped && scoped.getOrdering() != Ordering::Relaxed)
    set.insert({op, Value(), true, true, isByLeader(op, group)});
  forEachAccess(op, [&](Value buffer, bool writes) {
    Space space = cast<BufferType>(buffer.getType()).getSpace();
    if (space == Space::Private)
      return;
    // Nobody outside the workgroup sees its memory.
    bool byLeader =
        isByLeader(op, space == Space::Workgroup ? Group::Workgroup : group);
    for (Value root : getRoots(buffer))
      set.insert({op, root, writes, op->hasTrait<Atomic>(), byLeader});
  });
}

const AccessSet &Epochs::inside(Operation *op) {
  std::unique_ptr<AccessSet> &set = nested[op];
  if (!set) {
    set = std::make_unique<AccessSet>();
    op->walk([&](Operation *each) { addAccesses(each, *set); });
  }
  return *set;
}

/// The regions of `op` that control may enter after leaving `from`, or, going
/// `backward`, may have left before entering it. Null is the outside of `op`.
static SmallVector<Region *> getNeighbours(Operation *op, Region *from,
                                           bool backward) {
  SmallVector<Region *> all{nullptr};
  for (Region &region : op->getRegions())
    if (!region.empty())
      all.push_back(&region);
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  if (!branch)
    return all;

  auto flows = [&](Region *source, Region *target) {
    SmallVector<RegionSuccessor> successors;
    if (source)
      branch.getSuccessorRegions(*source, successors);
    else
      branch.getSuccessorRegions(RegionBranchPoint::parent(), successors);
    return llvm::any_of(successors, [&](RegionSuccessor successor) {
      return successor.getSuccessor() == target;
    });
  };
  return llvm::filter_to_vector(all, [&](Region *other) {
    return backward ? flows(other, from) : flows(from, other);
  });
}

SmallVector<Operation *> Epochs::walk(Operation *start, bool backward,
                                      function_ref<void(Operation *)> onOp) {
  SmallVector<Operation *> worklist, bounds;
  DenseSet<Operation *> seen;
  DenseSet<Region *> left;
  auto visit = [&](Operation *op) {
    if (seen.insert(op).second)
      worklist.push_back(op);
  };

  // Follows control past `op`, and out of the regions that it ends.
  std::function<void(Operation *)> pass;
  auto follow = [&](Operation *op, Region *from) {
    for (Region *next : getNeighbours(op, from, backward)) {
      if (next)
        visit(backward ? &next->front().back() : &next->front().front());
      else
        pass(op);
    }
  };
  pass = [&](Operation *op) {
    if (Operation *next = backward ? op->getPrevNode() : op->getNextNode())
      return visit(next);
    Operation *parent = op->getParentOp();
    if (isa<ProgramOp>(parent))
      bounds.push_back(nullptr);
    else if (left.insert(op->getParentRegion()).second)
      follow(parent, op->getParentRegion());
  };

  pass(start);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (isBarrier(op)) {
      bounds.push_back(op);
    } else if (holdsBarrier(op)) {
      follow(op, nullptr);
    } else {
      if (onOp)
        onOp(op);
      pass(op);
    }
  }
  return bounds;
}

AccessSet Epochs::collect(Operation *start, bool backward) {
  AccessSet set;
  walk(start, backward, [&](Operation *op) {
    if (op->getNumRegions() == 0)
      addAccesses(op, set);
    else
      set.insert(inside(op));
  });
  return set;
}

const AccessSet &Epochs::around(Operation *op) {
  // Invocations may be in different branches of an op without barriers.
  while (!isa<ProgramOp>(op->getParentOp()) && !holdsBarrier(op->getParentOp()))
    op = op->getParentOp();
  if (auto known = epochs.find(op); known != epochs.end())
    return *known->second;

  auto set = std::make_shared<AccessSet>(before(op));
  set->insert(inside(op));
  set->insert(after(op));
  // Neighbours share the epoch, which keeps long blocks linear.
  for (Operation *next = op; next && !holdsBarrier(next);
       next = next->getNextNode())
    epochs.try_emplace(next, set);
  return *set;
}
