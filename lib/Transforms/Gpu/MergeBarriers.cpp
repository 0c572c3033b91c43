//===- MergeBarriers.cpp - One grid barrier where counters took two -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   update the counter                 update the counter
//   barrier grid                 =>    barrier grid, which copies the counter
//   load the counter                   load the copy
//   barrier grid                       barrier workgroup
//   update the counter                 update the counter
//
// The second barrier only keeps the fast from changing what the slow have yet
// to read. The last workgroup to arrive at the first one makes the copy, when
// all have finished with the copy before. If the counter is reset next, that
// workgroup does so too, which spares the barrier after the reset.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Gpu/GridBarrier.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Analysis/Epochs.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/IR/Dominance.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace vyre {
#define GEN_PASS_DEF_MERGEBARRIERSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The copies share the cache line that the waiting workgroups poll.
constexpr uint32_t firstCopyWord = rt::abi::GridBarrierWord + 2;

namespace {

/// An element of a buffer, at a constant index.
using Cell = std::pair<Value, uint32_t>;

std::optional<Cell> getCell(Operation *op) {
  auto load = dyn_cast<LoadOp>(op);
  APInt index;
  if (!load || !matchPattern(load.getIndex(), m_ConstantInt(&index)))
    return std::nullopt;
  return Cell(load.getBuffer(), index.getZExtValue());
}

uint32_t countWords(Cell cell) {
  return llvm::divideCeil(
      cast<BufferType>(cell.first.getType()).getElementBytes(), 4);
}

/// Whether a copy at `start` reads nothing unwritten that the program would not
/// read, which the simulator would report. `after` follows the spared barrier.
bool isWrittenAt(Operation *start, LoadOp load, const AccessSet &after) {
  auto scratch = load.getBuffer().getDefiningOp<ScratchOp>();
  if ((scratch && !scratch.getUninitialized()) ||
      after.find(load.getBuffer(), [](const EpochAccess &access) {
        return isa<AtomicRmwOp>(access.op);
      }))
    return true;
  // A load that is checked stands alone in a branch.
  Operation *access = load;
  if (!load->getPrevNode() && isa<scf::IfOp>(load->getParentOp()) &&
      holds<StatusOp>(load->getParentOp()))
    access = load->getParentOp();
  Operation *beside = access->getBlock()->findAncestorOpInBlock(*start);
  return beside && beside->isBeforeInBlock(access);
}

class Merger {
public:
  explicit Merger(ProgramOp program) : program(program) {}

  void run() {
    for (BarrierOp barrier : collect<BarrierOp>(program))
      if (barrier.getGroup() == Group::Grid && !copies.contains(barrier) &&
          barrier->getParentOfType<LoopLikeOpInterface>())
        tryToSpare(barrier);
    for (auto &[barrier, cells] : copies)
      expandGridBarrier(barrier, [&](ProgramBuilder &b) {
        copy(b, cells.getArrayRef());
        for (StoreOp reset : resets.lookup(barrier)) {
          IRMapping mapping;
          for (Value constant :
               {Value(reset.getValue()), Value(reset.getIndex())})
            b.clone(*constant.getDefiningOp(), mapping);
          b.clone(*reset, mapping);
          reset.erase();
        }
      });
  }

private:
  void tryToSpare(BarrierOp barrier) {
    Epochs epochs(Group::Grid);
    AccessSet after = epochs.after(barrier);
    std::optional<llvm::SetVector<Operation *>> loads =
        findEarlyLoads(barrier, after, epochs);
    if (!loads || loads->empty())
      return;

    SmallVector<std::pair<BarrierOp, Cell>> needed;
    uint32_t end = nextWord;
    for (Operation *load : *loads) {
      std::optional<Cell> cell = getCell(load);
      if (!cell || epochs.around(load).findWrite(cell->first))
        return remarkDeclined(barrier, "merge-barriers",
                              "it follows a load of no fixed element");
      end += countWords(*cell);
      for (Operation *start : epochs.walk(load, /*backward=*/true)) {
        if (!start || start == barrier ||
            resets.contains(cast<BarrierOp>(start)) ||
            !dominance.properlyDominates(cell->first, start) ||
            !isWrittenAt(start, cast<LoadOp>(load), after))
          return remarkDeclined(barrier, "merge-barriers",
                                "no earlier barrier can copy " +
                                    describeBuffer(cell->first));
        needed.emplace_back(cast<BarrierOp>(start), *cell);
      }
    }
    if (end > rt::abi::StatusWords)
      return remarkDeclined(barrier, "merge-barriers",
                            "there is no room for more copies");

    remarkDone(barrier, "merge-barriers",
               "the barrier before it copies the counters");
    for (auto [start, cell] : needed)
      copies[start].insert(cell);
    for (Operation *load : *loads)
      readCopy(load);
    // Workgroup memory may rely on it.
    barrier.setGroup(Group::Workgroup);
    if (llvm::all_equal(llvm::make_first_range(needed)))
      moveResets(needed.front().first, barrier);
  }

  /// Leaves to `start` the stores to its counters that follow `spared`, if that
  /// is all that the next barrier is there for.
  void moveResets(BarrierOp start, BarrierOp spared) {
    Operation *branch = spared->getNextNode();
    while (branch && isa<IsLeaderOp>(branch))
      branch = branch->getNextNode();
    auto next = isa_and_present<scf::IfOp>(branch)
                    ? dyn_cast<BarrierOp>(branch->getNextNode())
                    : nullptr;
    if (!next || next.getGroup() != Group::Grid || copies.contains(next) ||
        start->getBlock() != spared->getBlock() ||
        !start->isBeforeInBlock(spared) || branch->getNumResults() != 0 ||
        cast<scf::IfOp>(branch).elseBlock())
      return;
    auto leader =
        cast<scf::IfOp>(branch).getCondition().getDefiningOp<IsLeaderOp>();
    auto stores = cast<scf::IfOp>(branch).thenBlock()->without_terminator();
    Epochs epochs(Group::Grid);
    AccessSet between;
    for (Operation *op = start->getNextNode(); op != spared;
         op = op->getNextNode()) {
      if (isa<BarrierOp>(op) ? cast<BarrierOp>(op).getGroup() == Group::Grid
                             : holds<BarrierOp>(op))
        return;
      between.insert(epochs.inside(op));
    }
    auto isReset = [&](Operation &op) {
      auto store = dyn_cast<StoreOp>(op);
      APInt index;
      return store && store.getInBounds() &&
             matchPattern(store.getValue(), m_Constant()) &&
             matchPattern(store.getIndex(), m_ConstantInt(&index)) &&
             copies[start].contains({store.getBuffer(), index.getZExtValue()});
    };
    if (!leader || leader.getGroup() != Group::Grid ||
        !llvm::all_of(stores, isReset) ||
        llvm::any_of(between.accesses(), [](const EpochAccess &access) {
          return !access.root || !access.root.getDefiningOp<StatusOp>() ||
                 access.writes;
        }))
      return;
    remarkDone(next, "merge-barriers",
               "the barrier that copies the counters resets them");
    for (Operation &op : stores)
      resets[start].push_back(cast<StoreOp>(op.clone()));
    branch->erase();
    next.setGroup(Group::Workgroup);
  }

  /// The reads that `barrier` orders before writes, if it orders nothing else
  /// in global memory.
  static std::optional<llvm::SetVector<Operation *>>
  findEarlyLoads(BarrierOp barrier, const AccessSet &after, Epochs &epochs) {
    if (after.ordersMemory() || epochs.before(barrier).ordersMemory())
      return std::nullopt;
    llvm::SetVector<Operation *> loads;
    bool ordersWrites = false;
    auto check = [&](Operation *op) {
      forEachAccess(op, [&](Value buffer, bool writes) {
        if (cast<BufferType>(buffer.getType()).getSpace() != Space::Global ||
            buffer.getDefiningOp<StatusOp>() ||
            !after.find(buffer, [&](const EpochAccess &later) {
              return (writes || later.writes) &&
                     !(later.byLeader && isByLeader(op, Group::Grid));
            }))
          return;
        ordersWrites |= writes;
        loads.insert(op);
      });
    };
    epochs.walk(barrier, /*backward=*/true,
                [&](Operation *op) { op->walk(check); });
    return ordersWrites ? std::nullopt : std::optional(std::move(loads));
  }

  void readCopy(Operation *load) {
    Cell cell = *getCell(load);
    auto [entry, isNew] = words.try_emplace(cell, nextWord);
    nextWord += isNew ? countWords(cell) : 0;
    ProgramBuilder b(load);
    Words status = getStatus(b);
    U64 bits = b.u64(0);
    for (uint32_t i = 0; i < countWords(cell); ++i)
      bits = bits | (status[entry->second + i].to<uint64_t>() << (32 * i));
    replace(load, fromBits(b, bits, load->getResult(0).getType()));
  }

  void copy(ProgramBuilder &b, ArrayRef<Cell> cells) {
    // The loads come first, so that they overlap.
    Values values;
    for (auto [source, index] : cells) {
      AnyBuffer buffer(b, source, /*inBounds=*/true);
      values.append(b.chooseValues(
          buffer.size() > index,
          [&] { return Values{buffer.loadValue(index)}; },
          [&] { return Values{zeroOf(b, buffer.type().getElementType())}; }));
    }
    Words status = getStatus(b);
    for (auto [cell, value] : llvm::zip(cells, values)) {
      U64 bits(b, toBits(b, value, b.getI64Type()));
      for (uint32_t i = 0; i < countWords(cell); ++i)
        status.store(words[cell] + i, (bits >> (32 * i)).to<uint32_t>());
    }
  }

  ProgramOp program;
  DominanceInfo dominance;
  llvm::MapVector<BarrierOp, llvm::SetVector<Cell>> copies;
  /// Stores that are in no block until their barrier is expanded.
  DenseMap<BarrierOp, SmallVector<StoreOp>> resets;
  /// Where in the status block each cell's copy is.
  DenseMap<Cell, uint32_t> words;
  uint32_t nextWord = firstCopyWord;
};

struct MergeBarriers : vyre::impl::MergeBarriersPassBase<MergeBarriers> {
  void runOnOperation() override {
    setTarget(getOperation(), TargetKind::Gpu);
    if (getOperation().getLevel() == Level::Distributed)
      Merger(getOperation()).run();
  }
};

} // namespace
