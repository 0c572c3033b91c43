//===- Sums.cpp - Sequential loops that only sum --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/HostToLLVM/Extent.h"
#include "Conversion/LoopsToVyre/Steps.h"
#include "Transforms/Optimize/RaiseRows.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
struct Sum {
  /// Outer loops come first.
  SmallVector<scf::ForOp> nest;
  /// Where each running value meets its next term.
  SmallVector<OpOperand *> steps;
  /// For a sum that is kept in an element.
  memref::LoadOp load;
  memref::StoreOp store;
};
} // namespace

/// The only use of `before`, if that gives `after` in a way that allows any
/// order.
static OpOperand *findStep(Value before, Value after) {
  Operation *op = after.getDefiningOp();
  if (!before.hasOneUse() || !after.hasOneUse() || *before.user_begin() != op ||
      !getCombiner(op) || isa<arith::SubIOp, arith::SubFOp>(op) ||
      !after.getType().isIntOrIndexOrFloat())
    return nullptr;
  auto add = dyn_cast<arith::AddFOp>(op);
  return !add || bitEnumContainsAll(add.getFastmath(),
                                    arith::FastMathFlags::reassoc)
             ? &*before.use_begin()
             : nullptr;
}

/// Whether the two are known to differ, or else a launch would refuse them.
static bool areApart(Value first, Value second) {
  auto isPlain = [](Value whole) {
    Operation *op = whole.getDefiningOp();
    return op ? op->getNumRegions() == 0 && !isa<arith::SelectOp>(op)
              : isa<FunctionOpInterface>(whole.getParentBlock()->getParentOp());
  };
  auto one = getWhole(first).getDefiningOp<memref::GetGlobalOp>(),
       other = getWhole(second).getDefiningOp<memref::GetGlobalOp>();
  return isPlain(getWhole(first)) && isPlain(getWhole(second)) &&
         getWhole(first) != getWhole(second) &&
         !(one && other && one.getName() == other.getName());
}

static std::optional<Sum> findSum(scf::ForOp outer) {
  auto isFixed = [&](ValueRange values) {
    return llvm::all_of(
        values, [&](Value each) { return isDefinedOutside(each, outer); });
  };
  Sum sum;
  for (scf::ForOp loop = outer; loop;) {
    if (!loop.getStep().getType().isIndex() || loop.getUnsignedCmp() ||
        !isFixed(loop->getOperands()))
      return std::nullopt;
    sum.nest.push_back(loop);
    loop = outer.getNumResults() == 0 && llvm::hasNItems(*loop.getBody(), 2)
               ? dyn_cast<scf::ForOp>(loop.getBody()->front())
               : nullptr;
  }
  scf::ForOp inner = sum.nest.back();
  if (inner.getNumResults() != outer.getNumResults())
    return std::nullopt;
  SmallVector<memref::LoadOp> loads;
  for (Operation &op : *inner.getBody()) {
    if (auto load = dyn_cast<memref::LoadOp>(op))
      loads.push_back(load);
    else if (isa<memref::StoreOp>(op) && !sum.store &&
             inner.getNumResults() == 0)
      sum.store = cast<memref::StoreOp>(op);
    else if (!isMemoryEffectFree(&op))
      return std::nullopt;
  }
  for (auto [before, after] :
       llvm::zip(inner.getRegionIterArgs(), inner.getYieldedValues()))
    sum.steps.push_back(findStep(before, after));
  if (sum.store) {
    llvm::erase_if(loads, [&](memref::LoadOp load) {
      return areApart(load.getMemRef(), sum.store.getMemRef());
    });
    if (loads.size() != 1 || !isFixed(loads[0]->getOperands()) ||
        !llvm::equal(loads[0]->getOperands(),
                     sum.store->getOperands().drop_front()))
      return std::nullopt;
    sum.load = loads[0];
    sum.steps.push_back(findStep(sum.load, sum.store.getValue()));
  }
  if (sum.steps.empty() || llvm::is_contained(sum.steps, nullptr))
    return std::nullopt;
  return sum;
}

bool vyre::detail::isUnorderedSum(Operation *op) {
  std::optional<Sum> sum =
      isa<scf::ForOp>(op) ? findSum(cast<scf::ForOp>(op)) : std::nullopt;
  // Either is a sign that the loop was meant as a reduction: `linalg` keeps its
  // sums in elements.
  return sum && (sum->store || llvm::any_of(sum->steps, [](OpOperand *step) {
                   return isa<arith::AddFOp>(step->getOwner());
                 }));
}

static void parallelize(Sum sum) {
  scf::ForOp outer = sum.nest.front();
  ProgramBuilder b(outer);
  Values begins, ends, steps, starts(outer.getInitArgs());
  Bool runs = b.boolean(true);
  for (scf::ForOp loop : sum.nest) {
    begins.push_back(loop.getLowerBound());
    ends.push_back(loop.getUpperBound());
    steps.push_back(loop.getStep());
    runs = runs & Bool(b, b.make<arith::CmpIOp>(arith::CmpIPredicate::slt,
                                                begins.back(), ends.back()));
  }
  if (sum.store) {
    b.setInsertionPoint(
        b.make<scf::IfOp>(runs, /*withElseRegion=*/false).thenYield());
    sum.load->moveBefore(&*b.getInsertionPoint());
    starts.push_back(sum.load);
  }
  auto loop = b.make<scf::ParallelOp>(begins, ends, steps, starts);
  if (sum.store) {
    sum.store->moveAfter(loop);
    sum.store.getValueMutable().assign(loop.getResult(0));
  }

  Block *body = loop.getBody(), *round = sum.nest.back().getBody();
  round->back().erase();
  body->clear();
  body->getOperations().splice(body->end(), round->getOperations());
  for (auto [old, counter] : llvm::zip(sum.nest, loop.getInductionVars()))
    old.getInductionVar().replaceAllUsesWith(counter);
  b.setInsertionPointToEnd(body);
  auto reduce =
      b.make<scf::ReduceOp>(llvm::map_to_vector(sum.steps, [](OpOperand *step) {
        return step->getOwner()->getOperand(1 - step->getOperandNumber());
      }));
  for (auto [step, region] : llvm::zip(sum.steps, reduce.getReductions())) {
    Operation *op = step->getOwner();
    b.setInsertionPointToEnd(&region.front());
    op->moveBefore(b.make<scf::ReduceReturnOp>(op->getResult(0)));
    op->setOperands(region.getArguments());
  }
  replace(outer, loop.getResults().take_front(outer.getNumResults()));
}

void vyre::detail::parallelizeSums(ProgramOp program) {
  SmallVector<Sum> sums;
  program.walk<WalkOrder::PreOrder>([&](Operation *op) {
    std::optional<Sum> sum =
        isa<scf::ForOp>(op) ? findSum(cast<scf::ForOp>(op)) : std::nullopt;
    if (sum)
      sums.push_back(*sum);
    return sum || isa<scf::ParallelOp>(op) ? WalkResult::skip()
                                           : WalkResult::advance();
  });
  llvm::for_each(sums, parallelize);
}
