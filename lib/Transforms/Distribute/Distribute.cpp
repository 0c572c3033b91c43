//===- Distribute.cpp - One sequential thread becomes many ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Distribute/Sequential.h"
#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Hazards.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Recompute.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Analysis/Epochs.h"
#include "Vyre/Dialect/KernelInterface.h"

namespace vyre {
#define GEN_PASS_DEF_DISTRIBUTEPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

//===----------------------------------------------------------------------===//
// Scopes and scratch buffers
//===----------------------------------------------------------------------===//

/// An atomic needs only its workgroup's scope if no other task can reach it.
static void narrowScopes(TasksOp tasks) {
  APInt begin, end;
  bool isAlone = matchPattern(tasks.getBegin(), m_ConstantInt(&begin)) &&
                 matchPattern(tasks.getEnd(), m_ConstantInt(&end)) &&
                 end - begin == 1;
  tasks.walk([&](ScopedOpInterface op) {
    bool isOwn = !isa<FenceOp>(op);
    forEachAccess(op, [&](Value buffer, bool) {
      for (Value root : getRoots(buffer))
        isOwn &= !isDefinedOutside(root, tasks);
    });
    if (op.getScope() == Scope::Device && (isAlone || isOwn))
      op.setScope(Scope::Workgroup);
  });
}

/// Gives each task that runs at one time a slice of a pool for each of its
/// scratch buffers. The runtime shortens the pools if memory is short, and
/// fewer tasks then run at once.
static void poolScratch(TasksOp tasks) {
  SmallVector<ScratchOp> scratches = collect<ScratchOp>(tasks);
  if (scratches.empty())
    return;

  ProgramBuilder b(tasks);
  Span items{{b, tasks.getBegin()}, {b, tasks.getEnd()}};
  U32 count = items.size(), workers = count;
  SmallVector<std::tuple<Words, U32, U32>> pools;
  {
    AtTopLevel top(b);
    U32 most = b.id<GridSizeOp>();
    if (isSafeBeforeLaunch(count))
      most = max(min(most, count.with(recompute(b, count))), 1);
    for (ScratchOp op : scratches) {
      U64 length(b, toBits(b, recompute(b, op.getLength()), b.getI64Type()));
      // Slices share no cache line. A length past 32 bits stays past them.
      U64 stride =
          max((min(length, uint64_t(1) << 32) + 31) & ~uint64_t(31), 32);
      Value pool = b.scratchValue(op.getName(), op.getType().getElementType(),
                                  stride * most.to<uint64_t>(),
                                  /*uninitialized=*/true);
      pool.getDefiningOp()->setAttr(poolName, b.getUnitAttr());
      pools.emplace_back(Words(b, pool), length.to<uint32_t>(),
                         stride.to<uint32_t>());
    }
  }
  for (auto [pool, length, stride] : pools)
    workers = min(workers, pool.size() / max(stride, 1));

  b.tasks(workers, [&](U32 worker) {
    for (auto [op, pool] : llvm::zip(scratches, pools)) {
      auto [buffer, length, stride] = pool;
      replaceScratch(op, buffer.sliceValue(worker * stride, length));
    }
    b.loop({items.begin + worker, items.end}, workers,
           [&](U32 task) { instantiate(b, tasks.getBodyRegion(), {task}); });
  });
  tasks.erase();
}

/// The `group` schedule has every invocation compute every row.
static void checkSchedule(ExpandOp op) {
  if (op.getSchedule() != Schedule::Group || canRepeatRow(op))
    return;
  remarkDeclined(op, "balance",
                 "the schedule is 'balanced', not 'group', since what the "
                 "first region reads may be written meanwhile");
  op.setSchedule(Schedule::Balanced);
}

//===----------------------------------------------------------------------===//
// Sequential code
//===----------------------------------------------------------------------===//

/// Whether running `op` on every invocation would differ from running it once.
static bool mustRunOnce(Operation *op, Epochs &epochs) {
  return op
      ->walk([&](Operation *each) {
        bool changes = isa<AtomicLoadOp>(each);
        // While another task sets a bit, invocations could disagree on it.
        if (auto test = dyn_cast<BitsetTestOp>(each))
          changes = test.getScope() != Scope::Workgroup &&
                    mayChangeDuring(test, test, epochs);
        return changes || writesBuffer(each) ? WalkResult::interrupt()
                                             : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether the leader could run `op` alone, and share its results.
static bool canRunOnLeader(Operation *op) {
  return !op->hasTrait<OpTrait::IsTerminator>() &&
         !holds<ParallelOpInterface>(op) &&
         llvm::all_of(op->getResultTypes(),
                      std::mem_fn(&Type::isIntOrIndexOrFloat));
}

namespace {

class Distributor {
public:
  void distribute(Block &block, Group group) {
    // What only the leader's ops use is left to the leader too, which saves the
    // barrier between a load and the store that follows it.
    DenseSet<Operation *> byLeader;
    auto isForLeader = [&](Operation *user) {
      return byLeader.contains(block.findAncestorOpInBlock(*user));
    };
    for (Operation &op : llvm::reverse(block))
      if (canRunOnLeader(&op) &&
          (mustRunOnce(&op, epochs) ||
           (!op.use_empty() && op.getNumOperands() != 0 &&
            llvm::all_of(op.getUsers(), isForLeader))))
        byLeader.insert(&op);

    DenseSet<Value> shared;
    for (Operation *op : byLeader)
      for (Value result : op->getResults())
        if (!llvm::all_of(result.getUsers(), isForLeader))
          shared.insert(result);

    SmallVector<Operation *> run;
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
      if (byLeader.contains(op)) {
        run.push_back(op);
        continue;
      }
      runOnLeader(std::exchange(run, {}), shared, group);
      if (isa<ParallelOpInterface>(op))
        fence(op, group);
      if (isa<TasksOp>(op))
        distribute(op->getRegion(0).front(), Group::Workgroup);
      else if (!isa<ParallelOpInterface>(op))
        for (Region &region : op->getRegions())
          for (Block &inner : region)
            distribute(inner, group);
    }
  }

private:
  /// Puts barriers around `op`, and gives the second.
  static Operation *fence(Operation *op, Group group) {
    ProgramBuilder b(op);
    if (!isa_and_present<BarrierOp>(op->getPrevNode()))
      b.barrier(group);
    b.setInsertionPointAfter(op);
    return b.make<BarrierOp>(group);
  }

  void runOnLeader(ArrayRef<Operation *> run, const DenseSet<Value> &shared,
                   Group group) {
    if (run.empty())
      return;
    Values broadcast, kept;
    DenseSet<Operation *> inRun(llvm::from_range, run);
    Block *block = run.front()->getBlock();
    auto leavesRun = [&](Operation *user) {
      return !inRun.contains(block->findAncestorOpInBlock(*user));
    };
    for (Operation *op : run)
      for (Value result : op->getResults())
        if (llvm::any_of(result.getUsers(), leavesRun))
          (shared.contains(result) ? broadcast : kept).push_back(result);

    ProgramBuilder b(run.back());
    b.setInsertionPointAfter(run.back());
    TypeRange types = ValueRange(broadcast).getTypes();
    workgroupCells.reset();
    Table cells = group == Group::Grid
                      ? Table(b, types, "broadcast", 1)
                      : Table(b, types, workgroupCells, "broadcast", 1);
    auto branch = b.make<scf::IfOp>(ValueRange(kept).getTypes(),
                                    isLeader(b, group), !kept.empty());
    for (Region &region : branch->getRegions())
      if (!region.empty())
        region.front().clear();
    for (Operation *op : run)
      op->moveBefore(branch.thenBlock(), branch.thenBlock()->end());

    b.setInsertionPointAfter(fence(branch, group));
    Values received = cells.load(0);
    llvm::append_range(received, branch.getResults());
    for (auto [old, now] :
         llvm::zip(llvm::concat<Value>(broadcast, kept), received))
      old.replaceUsesWithIf(now, [&](OpOperand &use) {
        return !branch->isAncestor(use.getOwner());
      });

    b.setInsertionPointToEnd(branch.thenBlock());
    cells.store(0, broadcast);
    b.make<scf::YieldOp>(kept);
    if (!kept.empty()) {
      b.setInsertionPointToEnd(branch.elseBlock());
      b.make<scf::YieldOp>(zerosOf(b, branch.getResultTypes()));
    }
  }

  Epochs epochs{Group::Grid};
  Pool workgroupCells{Space::Workgroup};
};

/// Erases the barriers among `ops` up to the first one that touches memory. The
/// start and the end of a launch order everything, and with no grid barrier a
/// launch may have any size.
template <typename Ops>
void trimBarriers(Ops &&ops) {
  for (Operation &op : llvm::make_early_inc_range(ops)) {
    if (isa<BarrierOp>(op))
      op.erase();
    else if (op.getNumRegions() != 0 || isa<AccessOpInterface>(op) ||
             (bringsPatterns(&op) && !isMemoryEffectFree(&op)))
      return;
  }
}

struct Distribute : vyre::impl::DistributePassBase<Distribute> {
  void runOnOperation() override {
    ProgramOp program = getOperation();
    if (program.getLevel() != Level::Work)
      return;
    if (failed(leaveWorkLevel(program)))
      return signalPassFailure();
    for (TasksOp tasks : collect<TasksOp>(program)) {
      narrowScopes(tasks);
      poolScratch(tasks);
    }
    llvm::for_each(collect<ScratchOp>(program), hoistScratch);
    llvm::for_each(collect<ExpandOp>(program), checkSchedule);
    llvm::for_each(collect<FixpointOp>(program), lowerFixpoint);
    Distributor().distribute(*program.getBody(), Group::Grid);
    trimBarriers(*program.getBody());
    trimBarriers(llvm::reverse(*program.getBody()));
  }
};

} // namespace
