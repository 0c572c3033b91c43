//===- SparseLoops.cpp - The sparsifier's false promises ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's sparsifier makes a loop parallel without asking whether its axis
// is a reduction. For a matrix that is stored by columns, all rounds then add
// to the same result.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LoopsToVyre/Steps.h"
#include "Vyre/Analysis/Aliasing.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
/// How a value tells the rounds of a loop apart.
enum class Ownership {
  None,
  /// It is a position in a row of the round's own.
  Row,
  /// It is the counter, or the coordinate there.
  Round
};
} // namespace

static bool isUniform(Value value, scf::ParallelOp loop, unsigned depth) {
  Operation *op = value.getDefiningOp();
  return isDefinedOutside(value, loop) ||
         (op && depth < 16 && op->getNumRegions() == 0 && isPure(op) &&
          llvm::all_of(
              op->getOperands(),
              [&](Value operand) {
                return isUniform(operand, loop, depth + 1);
              }));
}

/// Whether `scaled + offset` keeps apart what `scaled` does: it is a product,
/// and `offset` counts from 0 up to one of its factors.
static bool fitsBetween(Value scaled, Value offset) {
  auto product = scaled.getDefiningOp<arith::MulIOp>();
  auto counter = dyn_cast<BlockArgument>(offset);
  auto loop = dyn_cast_if_present<LoopLikeOpInterface>(
      counter ? counter.getOwner()->getParentOp() : nullptr);
  if (!product || !loop || loop.getSingleInductionVar() != offset)
    return false;
  return isZeroInteger(loop.getSingleLowerBound().value_or(offset)) &&
         llvm::any_of(product.getOperands(), [&](Value factor) {
           return isEqualConstantIntOrValue(
               factor, loop.getSingleUpperBound().value_or(offset));
         });
}

static Ownership findOwnership(Value value, scf::ParallelOp loop, bool isBound,
                               unsigned depth = 0) {
  using enum Ownership;
  if (isDefinedOutside(value, loop) || depth > 16)
    return None;
  auto best = [&](ValueRange values, bool areBounds) {
    Ownership found = None;
    for (Value each : values)
      found = std::max(found, findOwnership(each, loop, areBounds, depth + 1));
    return found;
  };
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (owner == loop)
      return Round;
    // In each kind of loop, the operand of that number is where the value
    // starts.
    unsigned number = argument.getArgNumber();
    bool starts = isa<scf::WhileOp>(owner) ? number < owner->getNumOperands()
                                           : number == 0;
    return starts ? std::min(best(owner->getOperand(number), true), Row) : None;
  }
  Operation *op = value.getDefiningOp();
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    // Other rows may have the same coordinates.
    Ownership found = best(load.getIndices(), isBound);
    return found == Round || isBound ? found : None;
  }
  if (isa<CastOpInterface>(op))
    return best(op->getOperands(), isBound);
  // With a second term that varies, as in `i + j`, rounds may meet.
  if (isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    for (unsigned side : {0, 1})
      if (Value own = op->getOperand(side), other = op->getOperand(1 - side);
          isUniform(other, loop, depth) ||
          (isa<arith::AddIOp>(op) && fitsBetween(own, other)))
        return best(own, isBound);
  return None;
}

/// The sparsifier computes an index anew for each access.
static bool isSameSum(Value one, Value other) {
  Operation *left = one.getDefiningOp(), *right = other.getDefiningOp();
  return one == other ||
         (isa_and_present<arith::AddIOp, arith::MulIOp>(left) && right &&
          left->getName() == right->getName() &&
          llvm::equal(left->getOperands(), right->getOperands(), isSameSum));
}

/// Makes one atomic of the load, the addition and `store`.
static bool makeAtomic(memref::StoreOp store) {
  Operation *add = store.getValue().getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(add) || !add->hasOneUse())
    return false;
  for (unsigned side : {0, 1}) {
    auto load = add->getOperand(side).getDefiningOp<memref::LoadOp>();
    if (!load || !load->hasOneUse() || load->getBlock() != store->getBlock() ||
        !llvm::equal(load->getOperands(), store->getOperands().drop_front(),
                     isSameSum))
      continue;
    OpBuilder b(store);
    memref::AtomicRMWOp::create(
        b, store.getLoc(),
        isa<arith::AddFOp>(add) ? arith::AtomicRMWKind::addf
                                : arith::AtomicRMWKind::addi,
        add->getOperand(1 - side), store.getMemRef(), store.getIndices());
    for (Operation *op : {store.getOperation(), add, load.getOperation()})
      op->erase();
    return true;
  }
  return false;
}

LogicalResult vyre::detail::mendSparseLoops(ProgramOp program) {
  for (scf::ParallelOp loop : collect<scf::ParallelOp>(program)) {
    if (!loop->hasAttr("Emitted from"))
      continue;
    auto shared = llvm::filter_to_vector(
        collect<memref::StoreOp>(loop), [&](memref::StoreOp store) {
          return isDefinedOutside(store.getMemRef(), loop) &&
                 llvm::all_of(store.getIndices(), [&](Value index) {
                   return findOwnership(index, loop, false) == Ownership::None;
                 });
        });
    if (!shared.empty() && loop->getParentOfType<scf::ParallelOp>()) {
      serialize(loop);
      continue;
    }
    for (memref::StoreOp store : shared)
      if (!makeAtomic(store))
        return store.emitOpError("may write one element in several rounds, "
                                 "though the sparsifier calls them parallel");
  }
  return success();
}
