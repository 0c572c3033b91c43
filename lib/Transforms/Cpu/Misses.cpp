//===- Misses.cpp - Guesses which accesses miss the cache -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Cpu/ScheduleRows.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Transforms/FaultTable.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/CSE.h"

#include <map>

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The most ops that are copied to know an index early.
constexpr unsigned maxIndexOps = 24;

bool vyre::detail::followsLastRow(scf::ForOp loop, ForallOp forall) {
  llvm::SmallSetVector<Value, 16> seen;
  seen.insert(loop.getLowerBound());
  for (size_t i = 0; i < seen.size(); ++i) {
    Value each = seen[i];
    if (isDefinedOutside(each, forall))
      continue;
    if (auto load = each.getDefiningOp<AccessOpInterface>();
        load && comesFromMemory(load.getIndex(), forall))
      return false;
    if (Operation *source = each.getDefiningOp();
        source && !isa<scf::IfOp>(source))
      seen.insert_range(source->getOperands());
    seen.insert_range(getIncomingValues(each));
  }
  return true;
}

/// A thread's own memory does not count: a load from it belongs with the store
/// that follows, and no other item may run between them.
static bool isPlainRead(Operation *op) {
  if (auto load = dyn_cast<LoadOp>(op))
    return load.getBuffer().getType().getSpace() == Space::Global;
  auto atomic = dyn_cast<AtomicLoadOp>(op);
  return isa<BitsetTestOp>(op) ||
         (atomic && atomic.getOrdering() == Ordering::Relaxed);
}

namespace {
/// Computes, in front of an op, what values in it will be when they are first
/// reached.
class Foresight {
public:
  explicit Foresight(Operation *root) : root(root), b(root) {}

  /// The index of `access`, or 0 if it will not be reached. Null if that cannot
  /// be told.
  Value indexOf(AccessOpInterface access) {
    Value index = of(access.getIndex());
    for (Operation *op = access; index && op != root; op = op->getParentOp()) {
      bool isFirst = op->getParentRegion()->getRegionNumber() == 0;
      auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
      if (Value taken = branch ? of(branch.getCondition()) : Value())
        index = b.selectValue(Bool(b, taken), isFirst ? index : b.u32(0),
                              isFirst ? b.u32(0) : index);
      else if (!isa<scf::ForOp, scf::WhileOp>(op->getParentOp()) || !isFirst)
        return {};
    }
    return index;
  }

private:
  Value of(Value value) {
    if (isDefinedOutside(value, root))
      return value.getDefiningOp() == root ? Value() : value;
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Value early = known.size() < maxIndexOps ? compute(value) : Value();
    return known[value] = early;
  }

  /// Whether `op` is the load with which a walk along pointers starts, from a
  /// place that is in the cache.
  bool isFirstLoad(Operation *op) {
    auto loop = dyn_cast<scf::WhileOp>(root);
    if (!loop || op != &loop.getBeforeBody()->front() || !isPlainRead(op))
      return false;
    Value index = of(cast<AccessOpInterface>(op).getIndex());
    return index && !comesFromMemory(index, root->getParentOfType<ForallOp>());
  }

  Value compute(Value value) {
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      Operation *owner = argument.getOwner()->getParentOp();
      unsigned position = argument.getArgNumber();
      if (auto loop = dyn_cast<scf::ForOp>(owner))
        return of(position ? loop.getInitArgs()[position - 1]
                           : loop.getLowerBound());
      auto loop = dyn_cast<scf::WhileOp>(owner);
      return loop && argument.getOwner() == loop.getBeforeBody()
                 ? of(loop.getInits()[position])
                 : Value();
    }
    Operation *op = value.getDefiningOp();
    if ((op->getNumRegions() != 0 || !isPure(op) || canFault(op)) &&
        !isFirstLoad(op))
      return {};
    IRMapping mapping;
    for (Value operand : op->getOperands()) {
      Value early = of(operand);
      if (!early)
        return {};
      mapping.map(operand, early);
    }
    b.clone(*op, mapping);
    return mapping.lookup(value);
  }

  Operation *root;
  ProgramBuilder b;
  DenseMap<Value, Value> known;
};
} // namespace

/// `index` without what only chooses among neighbours, or turns it off.
static Value findLine(Value index) {
  for (;;) {
    Operation *op = index.getDefiningOp();
    if (isa_and_present<arith::AddIOp>(op) &&
        matchPattern(op->getOperand(1), m_Constant()))
      index = op->getOperand(0);
    else if (isa_and_present<arith::SelectOp>(op) &&
             matchPattern(op->getOperand(2), m_Zero()))
      index = op->getOperand(1);
    else if (isa_and_present<arith::SelectOp>(op) &&
             matchPattern(op->getOperand(1), m_Zero()))
      index = op->getOperand(2);
    else
      return index;
  }
}

/// Bitsets are small, and so is what has a fixed length.
static bool isLarge(TypedValue<BufferType> buffer) {
  auto scratch = buffer.getDefiningOp<ScratchOp>();
  return buffer.getType().getSpace() == Space::Global &&
         !buffer.getType().getLength() &&
         !(scratch && matchPattern(scratch.getLength(), m_Constant())) &&
         llvm::none_of(
             buffer.getUsers(),
             llvm::IsaPred<BitsetTestOp, BitsetInsertOp, BitsetSetOp>);
}

/// Whether the rows of `forall` go through `buffer` from one end to the other.
static bool isStreamed(Value buffer, ForallOp forall) {
  return llvm::any_of(findRows(forall), [&](scf::ForOp loop) {
    return followsLastRow(loop, forall) &&
           llvm::any_of(loop.getOps<LoadOp>(), [&](LoadOp load) {
             return load.getBuffer() == buffer &&
                    load.getIndex() == loop.getInductionVar();
           });
  });
}

static void prefetchIn(Block &block, ForallOp forall, bool hasAtomics) {
  scf::IfOp last = findFinalBranch(block);
  for (Operation *root : llvm::to_vector(llvm::make_pointer_range(block))) {
    if (root == last)
      return prefetchIn(*last.thenBlock(), forall, hasAtomics);
    Foresight foresight(root);
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto loop = dyn_cast<scf::ForOp>(op);
          loop && followsLastRow(loop, forall))
        return WalkResult::skip();
      auto access = dyn_cast<AccessOpInterface>(op);
      // A store holds up only the next atomic.
      if (!access || !isDefinedOutside(access.getBuffer(), forall) ||
          !isLarge(access.getBuffer()) ||
          (!hasAtomics && isa<StoreOp, AtomicStoreOp>(op)) ||
          !comesFromMemory(access.getIndex(), forall))
        return WalkResult::advance();
      if (Value index = foresight.indexOf(access)) {
        OpBuilder b(root);
        PrefetchOp::create(b, op->getLoc(), access.getBuffer(), index);
      }
      return WalkResult::advance();
    });
  }
}

/// Orders the ops of `block` by the misses that they have to wait for, so that
/// those that do not wait for one another share a stage. Only what is pure or
/// merely reads changes its place.
static void groupMisses(Block &block) {
  // A prefetch comes last among the ops of its level, at an odd rank.
  DenseMap<Operation *, unsigned> ranks;
  DenseMap<Value, unsigned> fetched, written;
  unsigned highest = 0, fenced = 0, faulting = 0;
  SmallVector<Operation *> ops(
      llvm::make_pointer_range(block.without_terminator()));
  for (Operation *op : ops) {
    unsigned rank = 0;
    op->walk([&](Operation *each) {
      for (Value operand : each->getOperands())
        rank = std::max(rank, ranks.lookup(operand.getDefiningOp()));
      forEachAccess(each, [&](Value buffer, bool) {
        rank = std::max({rank, fetched.lookup(buffer), fenced});
        for (Value root : getRoots(buffer))
          rank = std::max(rank, written.lookup(root));
      });
    });
    if (auto prefetch = dyn_cast<PrefetchOp>(op)) {
      rank |= 1;
      fetched[prefetch.getBuffer()] =
          std::max(fetched.lookup(prefetch.getBuffer()), rank + 1);
    } else if (isPlainRead(op) || (isPure(op) && op->getNumRegions() == 0)) {
      if (canFault(op))
        faulting = rank = std::max(rank, faulting);
    } else {
      faulting = rank = std::max(rank, highest + highest % 2);
      op->walk([&](Operation *each) {
        if (auto scoped = dyn_cast<ScopedOpInterface>(each);
            scoped && scoped.getOrdering() != Ordering::Relaxed)
          fenced = rank;
        forEachAccess(each, [&](Value buffer, bool writes) {
          for (Value root : writes ? getRoots(buffer) : Values())
            written[root] = rank;
        });
      });
    }
    ranks[op] = rank;
    if (!isa<PrefetchOp>(op))
      highest = std::max(highest, rank);
  }
  scf::IfOp last = findFinalBranch(block);
  if (last)
    ranks[last] = ~0u;
  std::multimap<unsigned, Operation *> order;
  for (Operation *op : ops)
    order.emplace(ranks[op], op);
  for (Operation *op : llvm::make_second_range(order))
    op->moveBefore(block.getTerminator());
  if (last)
    groupMisses(*last.thenBlock());
}

void vyre::detail::prefetchMisses(ForallOp forall) {
  bool hasAtomics = holds<AtomicRmwOp, AtomicCasOp, ReduceOp>(forall);
  // In straight code, the processor runs ahead by itself.
  if (holds<PrefetchOp, AllocOp>(forall) ||
      !(hasAtomics || holds<scf::ForOp, scf::WhileOp>(forall)))
    return;
  prefetchIn(forall.getItemBlock(), forall, hasAtomics);
  if (!holds<PrefetchOp>(forall))
    return;
  IRRewriter rewriter(forall);
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, forall);
  DenseSet<std::pair<Value, Value>> fetched;
  for (PrefetchOp op : collect<PrefetchOp>(forall))
    if (!comesFromMemory(op.getIndex(), forall) ||
        isStreamed(op.getBuffer(), forall) ||
        !fetched.insert({op.getBuffer(), findLine(op.getIndex())}).second)
      op.erase();
  // Unused copies would keep values from stage to stage.
  forall->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  });
  groupMisses(forall.getItemBlock());
}
