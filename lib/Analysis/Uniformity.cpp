//===- Uniformity.cpp - Who agrees on a value -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Analysis/Uniformity.h"
#include "Vyre/Analysis/Epochs.h"

#include "mlir/Analysis/DataFlow/SparseAnalysis.h"

using namespace mlir;
using namespace vyre;

StringRef vyre::stringifyExtent(Uniformity::Extent extent) {
  constexpr StringLiteral names[] = {"invocation", "subgroup", "workgroup",
                                     "grid"};
  return names[extent];
}

void Uniformity::print(raw_ostream &stream) const {
  stream << stringifyExtent(extent);
}

static Uniformity::Extent extentOf(Group group) {
  return group == Group::Grid ? Uniformity::Grid : Uniformity::Workgroup;
}

Uniformity::Extent vyre::getParticipants(Operation *op) {
  if (auto barrier = dyn_cast<BarrierOp>(op))
    return extentOf(barrier.getGroup());
  if (isa<TasksOp>(op))
    return Uniformity::Grid;
  if (isa<ParallelOpInterface, FixpointOp>(op))
    return extentOf(getGroup(op));
  return op->hasTrait<SubgroupWide>() ? Uniformity::Subgroup
                                      : Uniformity::Invocation;
}

/// The values that steer the regions of `op`: all that it and its terminators
/// use without merely handing them on.
static SmallVector<Value> getControlValues(RegionBranchOpInterface op) {
  RegionBranchSuccessorMapping forwarded;
  op.getSuccessorOperandInputMapping(forwarded);
  SmallVector<Value> values;
  auto addOperands = [&](Operation *user) {
    for (OpOperand &use : user->getOpOperands())
      if (!forwarded.contains(&use))
        values.push_back(use.get());
  };
  addOperands(op);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      addOperands(&block.back());
  return values;
}

static Uniformity ofItems(Operation *op) {
  return {isa<TasksOp>(op) ? Uniformity::Workgroup : Uniformity::Invocation,
          op};
}

namespace {

struct UniformityLattice : dataflow::Lattice<Uniformity> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(UniformityLattice)
  using Lattice::Lattice;
};

/// Upstream's sparse analysis follows only data. Here a value also depends on
/// the conditions that choose it.
class Propagation : public DataFlowAnalysis {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Propagation)
  using DataFlowAnalysis::DataFlowAnalysis;

  LogicalResult initialize(Operation *top) override {
    isSequential = cast<ProgramOp>(top).getLevel() == Level::Work;
    top->getRegion(0).walk<WalkOrder::PreOrder>(
        [&](Operation *op) { visitOp(op); });
    return success();
  }

  LogicalResult visit(ProgramPoint *point) override {
    visitOp(point->getPrevOp());
    return success();
  }

private:
  /// Joins `values`, and has `op` visited again when one of them changes.
  Uniformity read(Operation *op, ValueRange values) {
    Uniformity joined;
    for (Value value : values)
      joined = Uniformity::join(joined, getOrCreateFor<UniformityLattice>(
                                            getProgramPointAfter(op), value)
                                            ->getValue());
    return joined;
  }

  void narrow(ValueRange values, Uniformity uniformity) {
    for (Value value : values) {
      auto *lattice = getOrCreate<UniformityLattice>(value);
      propagateIfChanged(lattice, lattice->join(uniformity));
    }
  }

  void visitOp(Operation *op) {
    if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
      return visitBranch(branch);
    if (!isa<ParallelOpInterface>(op))
      return narrow(op->getResults(), ofResults(op));
    for (Region &region : op->getRegions())
      narrow(region.getArguments(), ofItems(op));
    narrow(op->getResults(), {extentOf(getGroup(op)), op});
  }

  void visitBranch(RegionBranchOpInterface op) {
    Uniformity control = read(op, getControlValues(op));
    narrow(op->getResults(), control);
    for (Region &region : op->getRegions())
      narrow(region.getArguments(), control);

    // In program order, so that the same cause is named on every run.
    for (RegionBranchPoint point : op.getAllRegionBranchPoints()) {
      SmallVector<RegionSuccessor> successors;
      op.getSuccessorRegions(point, successors);
      for (RegionSuccessor successor : successors)
        for (auto [from, to] :
             llvm::zip(op.getSuccessorOperands(point, successor),
                       successor.getSuccessorInputs()))
          narrow(to, read(op, from));
    }
  }

  Uniformity ofResults(Operation *op) {
    if (op->getNumResults() == 0)
      return {};
    if (isa<LocalIdOp, GlobalIdOp, LaneIdOp, IsLeaderOp, SubgroupScanOp>(op))
      return {Uniformity::Invocation, op};
    if (isa<SubgroupIdOp, SubgroupSizeOp, BallotOp, SubgroupReduceOp>(op))
      return {Uniformity::Subgroup, op};
    if (isa<WorkgroupIdOp>(op))
      return {Uniformity::Workgroup, op};
    if (auto shuffle = dyn_cast<ShuffleOp>(op)) {
      Uniformity value = read(op, Value(shuffle.getValue()));
      if (value.extent != Uniformity::Invocation ||
          shuffle.getKind() != Shuffle::Index)
        return value;
      return Uniformity::join({Uniformity::Subgroup, op},
                              read(op, Value(shuffle.getLane())));
    }
    Uniformity operands = read(op, op->getOperands());
    // Of an update, the cause is not who else may write.
    if (!isSequential &&
        isa<AtomicRmwOp, AtomicCasOp, BitsetInsertOp, ReserveOp>(op))
      return Uniformity::join(operands, {Uniformity::Invocation, op});
    forEachAccess(op, [&](Value buffer, bool writes) {
      operands = Uniformity::join(operands, ofMemory(op, buffer, writes));
    });
    return operands;
  }

  /// Who sees the same element, given that they agree on the address.
  Uniformity ofMemory(Operation *op, Value buffer, bool writes) {
    if (isSequential) {
      if (ParallelOpInterface parent = getItemParent(op))
        return ofItems(parent);
      return {extentOf(getGroup(op)), op};
    }
    if (writes)
      return {Uniformity::Invocation, op};

    Space space = cast<BufferType>(buffer.getType()).getSpace();
    auto scoped = dyn_cast<ScopedOpInterface>(op);
    if (space == Space::Private ||
        (scoped && scoped.getScope() == Scope::System))
      return {Uniformity::Invocation, op};
    Operation *write = gridEpochs.around(op).findWrite(buffer);
    if (!write)
      return {space == Space::Global ? Uniformity::Grid : Uniformity::Workgroup,
              op};
    // Other workgroups may write at any time what is read atomically.
    if (scoped && scoped.getScope() == Scope::Device && space == Space::Global)
      return {Uniformity::Invocation, op, write};
    if (Operation *near = workgroupEpochs.around(op).findWrite(buffer))
      return {Uniformity::Invocation, op, near};
    return {Uniformity::Workgroup, op,
            space == Space::Global ? write : nullptr};
  }

  bool isSequential = false;
  Epochs gridEpochs{Group::Grid};
  Epochs workgroupEpochs{Group::Workgroup};
};

} // namespace

UniformityAnalysis::UniformityAnalysis(Operation *program)
    : solver(std::make_unique<DataFlowSolver>()) {
  solver->load<Propagation>();
  // Nothing in `Propagation` fails.
  (void)solver->initializeAndRun(program);
}

UniformityAnalysis::~UniformityAnalysis() = default;

Uniformity UniformityAnalysis::ofValue(Value value) const {
  const auto *lattice = solver->lookupState<UniformityLattice>(value);
  return lattice ? lattice->getValue() : Uniformity();
}

Uniformity UniformityAnalysis::ofControl(Operation *op) const {
  if (isa<ParallelOpInterface>(op))
    return ofItems(op);
  Uniformity joined;
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
    for (Value value : getControlValues(branch))
      joined = Uniformity::join(joined, ofValue(value));
  return joined;
}

Uniformity UniformityAnalysis::ofExecution(Operation *op,
                                           Operation **branch) const {
  Uniformity joined;
  for (Operation *parent = op->getParentOp(); !isa<ProgramOp>(parent);
       parent = parent->getParentOp()) {
    Uniformity control = ofControl(parent);
    if (branch && control.extent < joined.extent)
      *branch = parent;
    joined = Uniformity::join(joined, control);
  }
  return joined;
}
