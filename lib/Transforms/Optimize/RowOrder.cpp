//===- RowOrder.cpp - Whether the order of a row matters ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/Walks.h"
#include "Transforms/Optimize/RaiseRows.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

std::optional<Combiner> vyre::detail::getCombiner(Operation *op) {
  using namespace arith;
  using enum Combiner;
  return TypeSwitch<Operation *, std::optional<Combiner>>(op)
      .Case<AddIOp, AddFOp, SubIOp, SubFOp>([](auto) { return Add; })
      .Case([](AndIOp) { return And; })
      .Case([](OrIOp) { return Or; })
      .Case([](XOrIOp) { return Xor; })
      .Case([](MinUIOp) { return MinU; })
      .Case([](MaxUIOp) { return MaxU; })
      .Case([](MinSIOp) { return MinS; })
      .Case([](MaxSIOp) { return MaxS; })
      .Case([](MinimumFOp) { return MinF; })
      .Case([](MaximumFOp) { return MaxF; })
      .Default(std::nullopt);
}

/// The minimum or maximum that `op` takes by comparing its two choices.
static std::optional<Combiner> findExtreme(arith::SelectOp op) {
  using enum arith::CmpIPredicate;
  auto test = op.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test || op.getType().isInteger(1))
    return std::nullopt;
  bool isStraight =
      test.getLhs() == op.getTrueValue() && test.getRhs() == op.getFalseValue();
  if ((!isStraight && (test.getRhs() != op.getTrueValue() ||
                       test.getLhs() != op.getFalseValue())) ||
      llvm::is_contained({eq, ne}, test.getPredicate()))
    return std::nullopt;
  bool isLeast = llvm::is_contained({ult, ule, slt, sle},
                                    test.getPredicate()) == isStraight;
  if (llvm::is_contained({slt, sle, sgt, sge}, test.getPredicate()))
    return isLeast ? Combiner::MinS : Combiner::MaxS;
  return isLeast ? Combiner::MinU : Combiner::MaxU;
}

/// The same result from combiners, or null. `start` is what `carried` is at
/// first.
static Value respell(Operation *op, Value carried, Value start) {
  ProgramBuilder b(op);
  if (auto select = dyn_cast<arith::SelectOp>(op);
      select && select.getType().isInteger()) {
    std::optional<Combiner> kind = findExtreme(select);
    return kind ? combine(b, *kind, select.getTrueValue(),
                          select.getFalseValue())
                : Value();
  }
  if (auto fma = dyn_cast<math::FmaOp>(op);
      fma && fma.getC() == carried &&
      bitEnumContainsAll(fma.getFastmath(), arith::FastMathFlags::reassoc))
    return b.make<arith::AddFOp>(
        carried,
        b.make<arith::MulFOp>(fma.getA(), fma.getB(), fma.getFastmath()),
        fma.getFastmath());
  // These ignore a NaN, so a value that starts as a number stays one.
  APFloat first(0.0);
  if (!isa<arith::MinNumFOp, arith::MaxNumFOp>(op) ||
      !matchPattern(start, m_ConstantFloat(&first)) || first.isNaN())
    return {};
  Combiner kind = isa<arith::MinNumFOp>(op) ? Combiner::MinF : Combiner::MaxF;
  Value other = op->getOperand(op->getOperand(0) == carried);
  Bool isNumber(b,
                b.make<arith::CmpFOp>(arith::CmpFPredicate::ORD, other, other));
  return combine(
      b, kind, carried,
      b.selectValue(isNumber, other, neutralOf(b, kind, other.getType())));
}

void vyre::detail::spellAsCombiners(scf::ForOp loop) {
  for (auto [carried, start, next] :
       llvm::zip(loop.getRegionIterArgs(), loop.getInitArgs(),
                 loop.getYieldedValues())) {
    Operation *op = next.getDefiningOp();
    Value same = op && llvm::is_contained(op->getOperands(), carried)
                     ? respell(op, carried, start)
                     : Value();
    if (!same)
      continue;
    Operation *test =
        isa<arith::SelectOp>(op) ? op->getOperand(0).getDefiningOp() : nullptr;
    replace(op, same);
    if (test && test->use_empty())
      test->erase();
  }
}

namespace {
/// Follows one carried value back from the end of a round to its start.
struct Chain {
  Chain(Value start, const DenseSet<Value> &dependents)
      : start(start), dependents(dependents) {}

  /// The most combinations on a way to `value`, if all ways are of one kind.
  std::optional<unsigned> lengthTo(Value value) {
    if (value == start)
      return 0;
    if (auto found = known.find(value); found != known.end())
      return found->second;
    std::optional<unsigned> length = follow(dyn_cast<OpResult>(value));
    return known[value] = length;
  }

  std::optional<unsigned> either(Value first, Value second) {
    std::optional<unsigned> one = lengthTo(first), other = lengthTo(second);
    return one && other ? std::max(one, other) : std::nullopt;
  }

  std::optional<unsigned> follow(OpResult result) {
    if (!result || !dependents.contains(result))
      return std::nullopt;
    Operation *op = result.getOwner();
    if (auto select = dyn_cast<arith::SelectOp>(op))
      return either(select.getTrueValue(), select.getFalseValue());
    if (auto branch = dyn_cast<scf::IfOp>(op))
      return either(branch.thenYield().getOperand(result.getResultNumber()),
                    branch.elseYield().getOperand(result.getResultNumber()));
    std::optional<Combiner> own = getCombiner(op);
    if (!own || kind.value_or(*own) != own)
      return std::nullopt;
    kind = own;
    bool isRight = dependents.contains(op->getOperand(1));
    if (isRight && (dependents.contains(op->getOperand(0)) ||
                    isa<arith::SubIOp, arith::SubFOp>(op)))
      return std::nullopt;
    if (isa<arith::AddFOp, arith::SubFOp>(op))
      isOrdered |= !bitEnumContainsAll(cast<arith::ArithFastMathInterface>(op)
                                           .getFastMathFlagsAttr()
                                           .getValue(),
                                       arith::FastMathFlags::reassoc);
    std::optional<unsigned> length = lengthTo(op->getOperand(isRight));
    return length ? std::optional(*length + 1) : std::nullopt;
  }

  Value start;
  const DenseSet<Value> &dependents;
  std::optional<Combiner> kind;
  bool isOrdered = false;
  DenseMap<Value, std::optional<unsigned>> known;
};
} // namespace

StringRef vyre::detail::findCombination(scf::ForOp loop, Combination &found) {
  if (findWrite(loop.getRegion()))
    return "it both carries a value and writes";
  DenseSet<Value> dependents = findDependents(loop.getRegionIterArgs());
  for (Value value : dependents)
    for (OpOperand &use : value.getUses())
      if (Operation *user = use.getOwner();
          !getCombiner(user) && !isa<scf::YieldOp>(user) &&
          (!isa<arith::SelectOp>(user) || use.getOperandNumber() == 0))
        return "it does more with a carried value than to pass it to arith's "
               "add, sub, and, or, xor, min, max, minimumf and maximumf";
  for (auto [start, end] :
       llvm::zip(loop.getRegionIterArgs(), loop.getYieldedValues())) {
    Chain chain{start, dependents};
    std::optional<unsigned> length = chain.lengthTo(end);
    if (!length || !chain.kind)
      return "it does not combine each carried value with new ones in one way";
    if (chain.isOrdered && length > 1)
      return "it adds twice to a float, and the additions lack 'reassoc'";
    found.kinds.push_back(CombinerAttr::get(loop.getContext(), *chain.kind));
    found.isOrdered |= chain.isOrdered;
  }
  return {};
}

/// Whether each op in `loop` that may touch the buffer of `op` is `allowed` to.
static bool isTouchedOnlyBy(AccessOpInterface op, scf::ForOp loop,
                            function_ref<bool(Operation *)> allowed) {
  return llvm::all_of(collect<Operation *>(loop), [&](Operation *other) {
    bool touches = false;
    forEachAccess(other, [&](Value buffer, bool) {
      touches |= mayAlias(buffer, op.getBuffer());
    });
    return !touches || other == op || allowed(other);
  });
}

/// The branch that only the one round takes in which `op` claims its element.
static scf::IfOp findWinner(Operation *op) {
  if (!isa<BitsetInsertOp, AtomicCasOp>(op) || !op->hasOneUse())
    return nullptr;
  Operation *user = *op->user_begin();
  if (auto cas = dyn_cast<AtomicCasOp>(op)) {
    auto test = dyn_cast<arith::CmpIOp>(user);
    if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
        !test->hasOneUse() ||
        !llvm::is_contained(test->getOperands(), cas.getExpected()))
      return nullptr;
    user = *test->user_begin();
  }
  return dyn_cast<scf::IfOp>(user);
}

/// Whether `loop` claims one element for each target that it loads, and writes
/// only for the winner. Rounds with one target are then all alike, and others
/// never meet.
static bool onlyClaims(scf::ForOp loop, ArrayRef<Operation *> writes) {
  scf::IfOp winner = findWinner(writes.front());
  if (!winner || !loop.getInductionVar().hasOneUse())
    return false;
  auto claim = cast<AccessOpInterface>(writes.front());
  Operation *target = *loop.getInductionVar().user_begin();
  if (claim.getIndex().getDefiningOp() != target ||
      !isDefinedOutside(claim.getBuffer(), loop))
    return false;
  auto isTest = [&](Operation *op) {
    auto access = dyn_cast<AccessOpInterface>(op);
    return isa<BitsetTestOp, AtomicLoadOp>(op) &&
           isa<BitsetTestOp>(op) == isa<BitsetInsertOp>(claim) &&
           access.getBuffer() == claim.getBuffer() &&
           access.getIndex() == claim.getIndex();
  };
  return isTouchedOnlyBy(claim, loop, isTest) &&
         llvm::all_of(writes.drop_front(), [&](Operation *op) {
           auto store = dyn_cast<StoreOp>(op);
           return winner.getThenRegion().isAncestor(op->getParentRegion()) &&
                  (isa<ReduceOp, BitsetSetOp, PushOp>(op) ||
                   (store && store.getIndex() == claim.getIndex() &&
                    isDefinedOutside(store.getBuffer(), loop) &&
                    isTouchedOnlyBy(store, loop,
                                    [](Operation *) { return false; })));
         });
}

StringRef vyre::detail::findOrderOfRounds(scf::ForOp loop) {
  if (llvm::any_of(collect<ScopedOpInterface>(loop), [](ScopedOpInterface op) {
        return op.getOrdering() != Ordering::Relaxed;
      }))
    return "it has a fence, an acquire or a release";
  auto writes =
      llvm::filter_to_vector(collect<Operation *>(loop), writesBuffer);
  auto isUnordered = [&](Operation *op) {
    if (auto store = dyn_cast<StoreOp>(op))
      return store.getIndex() == loop.getInductionVar() &&
             isDefinedOutside(store.getBuffer(), loop) &&
             isTouchedOnlyBy(store, loop, [&](Operation *other) {
               return isa<LoadOp, StoreOp>(other) &&
                      cast<AccessOpInterface>(other).getBuffer() ==
                          store.getBuffer() &&
                      cast<AccessOpInterface>(other).getIndex() ==
                          store.getIndex();
             });
    if (auto rmw = dyn_cast<AtomicRmwOp>(op))
      return rmw->use_empty() && rmw.getType().isInteger() &&
             rmw.getKind() != Combiner::Exchange &&
             isTouchedOnlyBy(rmw, loop, [](Operation *) { return false; });
    return isa<ReduceOp, BitsetSetOp, PushOp>(op);
  };
  if (llvm::all_of(writes, isUnordered) || onlyClaims(loop, writes))
    return {};
  return "a round may see what another writes; 'vyre.expand' says that their "
         "order does not matter";
}
