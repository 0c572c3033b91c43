//===- Misses.cpp - Guesses which accesses miss the cache -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Cpu/Lookahead.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Transforms/FaultTable.h"

#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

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
    if (auto load = each.getDefiningOp<AccessOpInterface>(); load && comesFromMemory(load.getIndex(), forall))
      return false;
    if (Operation *source = each.getDefiningOp(); source && !isa<scf::IfOp>(source))
      seen.insert_range(source->getOperands());
    seen.insert_range(getIncomingValues(each));
  }
  return true;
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
        index = b.selectValue(Bool(b, taken), isFirst ? index : b.u32(0), isFirst ? b.u32(0) : index);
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

  Value compute(Value value) {
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      Operation *owner = argument.getOwner()->getParentOp();
      unsigned position = argument.getArgNumber();
      if (auto loop = dyn_cast<scf::ForOp>(owner))
        return of(position ? loop.getInitArgs()[position - 1] : loop.getLowerBound());
      auto loop = dyn_cast<scf::WhileOp>(owner);
      return loop && argument.getOwner() == loop.getBeforeBody() ? of(loop.getInits()[position]) : Value();
    }
    Operation *op = value.getDefiningOp();
    if (op->getNumRegions() != 0 || !isPure(op) || canFault(op))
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

/// `index` without what only chooses among neighbours.
static Value findLine(Value index) {
  for (;;) {
    Operation *op = index.getDefiningOp();
    if (isa_and_present<arith::AddIOp>(op) && matchPattern(op->getOperand(1), m_Constant()))
      index = op->getOperand(0);
    else
      return index;
  }
}

static bool mayMiss(AccessOpInterface access, ForallOp forall) {
  BufferType type = access.getBuffer().getType();
  auto scratch = access.getBuffer().getDefiningOp<ScratchOp>();
  // Bitsets are small, and a store holds nothing up.
  return !isa<BitsetTestOp, BitsetInsertOp, BitsetSetOp, StoreOp, AtomicStoreOp>(access) &&
         type.getSpace() == Space::Global && !type.getLength() &&
         !(scratch && matchPattern(scratch.getLength(), m_Constant())) &&
         isDefinedOutside(access.getBuffer(), forall) && comesFromMemory(access.getIndex(), forall);
}

static void prefetchIn(Block &block, ForallOp forall) {
  scf::IfOp last = findFinalBranch(block);
  for (Operation *root : llvm::to_vector(llvm::make_pointer_range(block))) {
    if (root == last)
      return prefetchIn(*last.thenBlock(), forall);
    Foresight foresight(root);
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto loop = dyn_cast<scf::ForOp>(op); loop && followsLastRow(loop, forall))
        return WalkResult::skip();
      auto access = dyn_cast<AccessOpInterface>(op);
      if (Value index = access && mayMiss(access, forall) ? foresight.indexOf(access) : Value()) {
        OpBuilder b(root);
        PrefetchOp::create(b, op->getLoc(), access.getBuffer(), index);
      }
      return WalkResult::advance();
    });
  }
}

/// Moves `op` up to where its operands are known, and what computes them first,
/// so that misses that do not wait for one another share a stage.
static void moveUp(Operation *op) {
  Block *block = op->getBlock();
  Operation *latest = nullptr;
  for (Value operand : op->getOperands()) {
    Operation *source = operand.getDefiningOp();
    if (!source || source->getBlock() != block)
      continue;
    if (source->getNumRegions() == 0 && source->hasOneUse() && isPure(source) && !canFault(source))
      moveUp(source);
    if (!latest || latest->isBeforeInBlock(source))
      latest = source;
  }
  if (latest)
    op->moveAfter(latest);
  else
    op->moveBefore(&block->front());
}

void vyre::detail::prefetchMisses(ForallOp forall) {
  // In straight code, the processor runs ahead by itself.
  if (holds<PrefetchOp, AllocOp>(forall) || !holds<scf::ForOp, scf::WhileOp, AtomicRmwOp, AtomicCasOp, ReduceOp>(forall))
    return;
  prefetchIn(forall.getItemBlock(), forall);
  if (!holds<PrefetchOp>(forall))
    return;
  IRRewriter rewriter(forall);
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, forall);
  DenseSet<std::pair<Value, Value>> fetched;
  for (PrefetchOp op : collect<PrefetchOp>(forall)) {
    if (!comesFromMemory(op.getIndex(), forall) || !fetched.insert({op.getBuffer(), findLine(op.getIndex())}).second)
      op.erase();
    else
      moveUp(op);
  }
}
