//===- DeferBranches.cpp - Appends in place of branches -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Elements never wait for one another, so the end of one may run at any time
// before the op ends.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"
#include "Vyre/Analysis/Aliasing.h"

#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

namespace vyre {
#define GEN_PASS_DEF_DEFERBRANCHESPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

constexpr uint32_t listLength = 1024;
constexpr size_t maxCaptures = 8;

static bool dependsOnBit(Value condition, unsigned depth = 0) {
  Operation *op = condition.getDefiningOp();
  if (isa_and_present<BitsetTestOp, BitsetInsertOp>(op))
    return true;
  if (depth > 4 || !op)
    return false;
  auto recurse = [&](Value value) { return dependsOnBit(value, depth + 1); };
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return llvm::any_of(getIncomingValues(condition), recurse);
  return isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::CmpIOp>(op) &&
         llvm::any_of(op->getOperands(), recurse);
}

/// The outermost branch on a bit after which `block` does nothing.
static scf::IfOp findBranchOnBit(Block &block) {
  scf::IfOp branch = findFinalBranch(block);
  if (!branch)
    return nullptr;
  return dependsOnBit(branch.getCondition())
             ? branch
             : findBranchOnBit(*branch.thenBlock());
}

/// An atomic insertion branches itself, on the test before it. Makes that test
/// the final branch, so that the atomic is put off too.
static scf::IfOp testFirst(scf::IfOp branch) {
  auto insert = branch.getCondition().getDefiningOp<BitsetInsertOp>();
  if (!insert || insert.getScope() == Scope::Workgroup ||
      insert->getNextNode() != branch || !insert->hasOneUse())
    return branch;
  ProgramBuilder b(insert);
  Bool isSet(b, b.make<BitsetTestOp>(insert.getBuffer(), insert.getIndex(),
                                     insert.getInBounds(), insert.getScope()));
  b.when(!isSet, [&] {
    insert->moveBefore(b.getBlock(), b.getBlock()->end());
    branch->moveAfter(insert);
  });
  return cast<scf::IfOp>(branch->getParentOp());
}

/// The values that `branch` takes from its element.
static Values findCaptures(scf::IfOp branch, ExpandOp parent) {
  llvm::SetVector<Value> used;
  getUsedValuesDefinedAbove(branch.getThenRegion(), used);
  return llvm::filter_to_vector(
      used, [&](Value value) { return !isDefinedOutside(value, parent); });
}

namespace {
struct DeferBranches : vyre::impl::DeferBranchesPassBase<DeferBranches> {
  using Base::Base;

  void runOnOperation() override {
    setTarget(getOperation(), TargetKind::Cpu);
    Pool pool(Space::Private);
    for (ParallelOpInterface parent : collectItemOps(getOperation())) {
      auto op = dyn_cast<ExpandOp>(*parent);
      scf::IfOp branch =
          op ? findBranchOnBit(op.getBodyRegion().front()) : nullptr;
      if (!branch)
        continue;
      pool.reset();
      hoistInvariants(op.getBodyRegion());
      // An atomic waits for all earlier stores, so those get a list of their
      // own.
      scf::IfOp test = testFirst(branch);
      bool isTwofold = test != branch;
      defer(branch, op, pool);
      if (isTwofold)
        defer(test, op, pool);
    }
  }

  void defer(scf::IfOp branch, ExpandOp parent, Pool &pool) {
    Values captures = findCaptures(branch, parent);
    TypeRange types = ValueRange(captures).getTypes();
    if (types.size() > maxCaptures ||
        !llvm::all_of(types, std::mem_fn(&Type::isIntOrIndexOrFloat)))
      return remarkDeclined(
          branch, "defer-branches",
          "it takes a buffer, or too many values, from its element");
    remarkDone(branch, "defer-branches",
               "the elements that take it are listed without a branch");

    ProgramBuilder b(OpBuilder(parent), branch.getLoc());
    Table list(b, types, pool, "deferred", listLength);
    Words count = pool.takeWords(b, "deferred_count", 1);
    count.store(0, 0);
    SmallVector<std::pair<unsigned, AnyBuffer>> prefetched;
    if (prefetch)
      for (auto [column, value] : llvm::enumerate(captures))
        for (AnyBuffer buffer :
             findBuffersAt(b, value, branch.getThenRegion(), parent))
          prefetched.emplace_back(column, buffer);

    auto drain = [&] {
      loopWithLookahead(
          b, count[0],
          [&](U32 row) {
            for (auto &[column, buffer] : prefetched)
              buffer.prefetch(list.column(column)[row]);
          },
          [&](U32 row) {
            IRMapping mapping;
            mapping.map(captures, list.load(row));
            for (Operation &op : branch.thenBlock()->without_terminator())
              b.clone(op, mapping);
          });
      count.store(0, 0);
    };
    b.setInsertionPoint(branch);
    U32 row = count[0];
    list.store(row, captures);
    U32 next = row + Bool(b, branch.getCondition()).to<uint32_t>();
    count.store(0, next);
    b.when(next == listLength, drain);
    b.setInsertionPointAfter(parent);
    drain();
    branch.erase();
  }
};
} // namespace
