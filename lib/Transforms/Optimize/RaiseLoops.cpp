//===- RaiseLoops.cpp - From a loop to a fold or an expand ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/Walks.h"
#include "Transforms/Optimize/RaiseRows.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The `i32` that `bound` extends by `Extension`, or null.
template <typename Extension>
static Value findNarrowBound(ProgramBuilder &b, Value bound) {
  if (APInt value; matchPattern(bound, m_ConstantInt(&value)))
    return value.isIntN(31) ? b.u32(value.getZExtValue()) : Value();
  auto wide = bound.getDefiningOp<Extension>();
  return wide && wide.getIn().getType().isInteger(32) ? wide.getIn() : Value();
}

/// Has `loop` count as ranges do, in unsigned `i32`, if its bounds fit those.
static bool countInWords(scf::ForOp loop) {
  ProgramBuilder b(loop);
  Value begin = loop.getLowerBound(), end = loop.getUpperBound();
  Type type = begin.getType();
  bool isSigned = !loop.getUnsignedCmp();
  if (!type.isInteger(32)) {
    begin = findNarrowBound<arith::ExtUIOp>(b, loop.getLowerBound());
    end = findNarrowBound<arith::ExtUIOp>(b, loop.getUpperBound());
    if (begin && end) {
      isSigned = false;
    } else if (isSigned) {
      begin = findNarrowBound<arith::ExtSIOp>(b, loop.getLowerBound());
      end = findNarrowBound<arith::ExtSIOp>(b, loop.getUpperBound());
    }
    if (!begin || !end)
      return false;
  }
  // A signed range that starts below zero is shifted, so that it does not wrap.
  U32 shift = isSigned ? U32(b, begin) & (1u << 31) : b.u32(0);
  if (isSigned)
    end = max(I32(b, begin), I32(b, end));
  loop.setLowerBound(U32(b, begin) + shift);
  loop.setUpperBound(U32(b, end) + shift);
  loop.setStep(b.u32(1));
  loop.setUnsignedCmp(true);

  Value counter = loop.getInductionVar();
  auto uses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
  counter.setType(b.getI32Type());
  b.setInsertionPointToStart(loop.getBody());
  Value word = U32(b, counter) + shift;
  Number number = isSigned ? Number::Signed : Number::Unsigned;
  for (OpOperand *use : uses) {
    // An index mostly goes straight back to 32 bits.
    auto back = dyn_cast<arith::TruncIOp>(use->getOwner());
    if (back && back.getType() == word.getType())
      replace(back, word);
    else
      use->set(convert(b, word, number, type, number));
  }
  return true;
}

/// Whether a range can carry what `op` gives, or `op` can be run again.
static bool canCarry(Operation *op) {
  return isa<SliceOp>(op) || llvm::all_of(op->getResultTypes(), [](Type type) {
           return type.isInteger(1) || BufferType::isElementType(type);
         });
}

static StringRef findObstacleToRaising(scf::ForOp loop, ForallOp forall,
                                       Combination &combination) {
  bool endsItem = true;
  for (Operation *op = loop; op != forall; op = op->getParentOp()) {
    if (op->getParentRegion()->getRegionNumber() != 0)
      return "it stands in an 'else'";
    for (Operation &earlier :
         llvm::make_range(op->getBlock()->begin(), op->getIterator()))
      if (!canCarry(&earlier))
        return "its item has a buffer or a value that a range cannot carry";
    endsItem &= op->getNextNode() == op->getBlock()->getTerminator() &&
                (op == loop || cast<scf::IfOp>(op).getElseRegion().empty());
  }
  if (loop.getNumResults() != 0)
    return canCarry(loop) ? findCombination(loop, combination)
                          : "it carries what is no scalar";
  if (!endsItem)
    return "its item goes on after it; move the rest to another 'vyre.forall'";
  return findOrderOfRounds(loop);
}

Values vyre::detail::yieldFromBranch(scf::IfOp &branch, ValueRange values,
                                     ValueRange otherwise) {
  ProgramBuilder b(branch);
  SmallVector<Type> types(branch.getResultTypes());
  llvm::append_range(types, values.getTypes());
  auto wider =
      b.make<scf::IfOp>(types, branch.getCondition(), /*addThenBlock=*/false,
                        /*addElseBlock=*/false);
  for (auto [from, to, added] :
       llvm::zip(branch->getRegions(), wider->getRegions(),
                 std::array{values, otherwise})) {
    to.takeBody(from);
    scf::IfOp::ensureTerminator(to, b, b.getLoc());
    cast<scf::YieldOp>(to.front().back()).getResultsMutable().append(added);
  }
  replace(branch, wider.getResults().drop_back(values.size()));
  branch = wider;
  return wider.getResults().take_back(values.size());
}

/// Moves to `after` what the item does after `loop`, under the same branches.
/// The blocks that it leaves have no terminators.
static void splitOffRest(scf::ForOp loop, Block &after) {
  for (Operation *op = loop;;) {
    Block *block = op->getBlock();
    after.getOperations().splice(after.end(), block->getOperations(),
                                 std::next(op->getIterator()), block->end());
    auto branch = dyn_cast<scf::IfOp>(op = op->getParentOp());
    if (!branch)
      return;
    OpBuilder b(branch.getContext());
    auto again = scf::IfOp::create(b, branch.getLoc(), branch.getResultTypes(),
                                   branch.getCondition(), /*addThenBlock=*/true,
                                   /*addElseBlock=*/false);
    again.thenBlock()->getOperations().splice(again.thenBlock()->end(),
                                              after.getOperations());
    again.getElseRegion().takeBody(branch.getElseRegion());
    branch->replaceAllUsesWith(again);
    after.push_back(again);
  }
}

/// Gives what `regions` take from the first region of `op`, and makes it their
/// further arguments. Slices are made anew.
static Values carryInto(Operation *op, ArrayRef<Region *> regions) {
  llvm::SetVector<Value> carried;
  for (Region *region : regions) {
    llvm::SetVector<Value> used;
    region->walk([&](Operation *user) {
      for (Value operand : user->getOperands())
        if (op->getRegion(0).isAncestor(operand.getParentRegion()))
          used.insert(operand);
    });
    for (size_t i = 0; i < used.size(); ++i) {
      Value value = used[i];
      if (isDefinedOutside(value, op))
        continue;
      if (!value.getDefiningOp<SliceOp>())
        carried.insert(value);
      else
        used.insert_range(value.getDefiningOp()->getOperands());
    }
  }
  for (Region *region : regions) {
    OpBuilder b(*region);
    IRMapping mapping;
    for (Value value : carried)
      mapping.map(value, region->addArgument(value.getType(), value.getLoc()));
    std::function<Value(Value)> find = [&](Value value) {
      auto slice = value.getDefiningOp<SliceOp>();
      if (slice && !mapping.contains(value) &&
          op->getRegion(0).isAncestor(value.getParentRegion())) {
        find(slice.getSource());
        b.clone(*slice, mapping);
      }
      return mapping.lookupOrDefault(value);
    };
    region->walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands())
        use.set(find(use.get()));
    });
  }
  return carried.takeVector();
}

/// Ends `block` with a range of `operands`, which is empty for an item that
/// does not get there.
static void endWithRange(ProgramBuilder &b, Block *block, Values operands) {
  while (auto branch = dyn_cast<scf::IfOp>(block->getParentOp())) {
    auto positions =
        llvm::filter_to_vector(llvm::seq(operands.size()), [&](size_t i) {
          return i < 2 || !isDefinedOutside(operands[i], branch);
        });
    Values inner =
        llvm::map_to_vector(positions, [&](size_t i) { return operands[i]; });
    // Its results have gone to the body.
    b.setInsertionPoint(branch);
    auto bare =
        b.make<scf::IfOp>(TypeRange(), branch.getCondition(),
                          /*addThenBlock=*/false, /*addElseBlock=*/false);
    bare.getThenRegion().takeBody(branch.getThenRegion());
    branch.erase();
    Values outer =
        yieldFromBranch(bare, inner, zerosOf(b, ValueRange(inner).getTypes()));
    for (auto [i, value] : llvm::zip(positions, outer))
      operands[i] = value;
    block = bare->getBlock();
  }
  b.setInsertionPointToEnd(block);
  b.make<RangeOp>(TypeRange(), operands);
}

static void raise(scf::ForOp loop, ForallOp forall,
                  const Combination &combination) {
  ProgramBuilder b(forall);
  bool isFold = !combination.kinds.empty();
  Operation *op = isFold ? b.make<FoldOp>(forall.getBegin(), forall.getEnd(),
                                          forall.getMask(),
                                          b.getArrayAttr(combination.kinds),
                                          combination.isOrdered)
                               .getOperation()
                         : b.make<ExpandOp>(forall.getBegin(), forall.getEnd(),
                                            forall.getMask())
                               .getOperation();
  op->getRegion(0).takeBody(forall.getBodyRegion());
  forall.erase();

  auto after = std::make_unique<Block>();
  for (Value result : loop.getResults())
    result.replaceAllUsesWith(
        after->addArgument(result.getType(), result.getLoc()));
  splitOffRest(loop, *after);

  // What a round makes of a neutral value is its element's value.
  Block *round = loop.getBody();
  for (auto [i, carried] : llvm::enumerate(loop.getRegionIterArgs()))
    carried.replaceAllUsesWith(
        neutralOf(b, cast<FoldOp>(op).getKind(i), carried.getType()));
  round->eraseArguments(1, loop.getNumResults());
  b.setInsertionPointToEnd(round);
  Operation *yield = round->getTerminator();
  b.make<YieldOp>(yield->getOperands());
  yield->erase();
  op->getRegion(1).takeBody(loop.getRegion());

  SmallVector<Region *> later{&op->getRegion(1)};
  if (isFold) {
    later.push_back(&cast<FoldOp>(op).getBodyRegion());
    later.back()->push_back(after.release());
  }
  after.reset();
  Values operands{loop.getLowerBound(), loop.getUpperBound()};
  llvm::append_range(operands, loop.getInitArgs());
  operands.append(carryInto(op, later));
  Block *block = loop->getBlock();
  loop.erase();
  endWithRange(b, block, operands);
}

/// Whether `loop` adds 1 to a value that it carries, and starts where memory
/// says.
static bool walksRow(scf::WhileOp loop, ForallOp forall) {
  return llvm::any_of(
             loop.getInits(),
             [&](Value first) { return comesFromMemory(first, forall); }) &&
         llvm::any_of(collect<arith::AddIOp>(loop), [&](arith::AddIOp add) {
           return isa<BlockArgument>(add.getLhs()) &&
                  !isDefinedOutside(add.getLhs(), loop) &&
                  matchPattern(add.getRhs(), m_One());
         });
}

/// Whether `loop` folds consecutive elements, which a GPU's lanes had better
/// read together. A sum in order would keep them waiting, so that pays only for
/// a lone item.
static bool isDenseRow(scf::ForOp loop, ForallOp forall) {
  Combination found;
  if (loop.getNumResults() == 0 ||
      getRange(loop.getUpperBound()).umax().ule(getTarget(loop).getLanes()))
    return false;
  if (!findCombination(loop, found).empty() ||
      (found.isOrdered && !matchPattern(forall.getEnd(), m_One())))
    return false;
  DenseSet<Value> moving = findDependents(loop.getInductionVar());
  auto accesses = llvm::filter_to_vector(
      collect<AccessOpInterface>(loop), [&](AccessOpInterface access) {
        return moving.contains(access.getIndex());
      });
  return !accesses.empty() &&
         llvm::all_of(accesses, [&](AccessOpInterface access) {
           Value index = access.getIndex();
           while (auto sum = index.getDefiningOp<arith::AddIOp>()) {
             if (moving.contains(sum.getLhs()) && moving.contains(sum.getRhs()))
               return false;
             index = sum->getOperand(moving.contains(sum.getRhs()));
           }
           return index == loop.getInductionVar();
         });
}

void vyre::detail::raiseLoop(ForallOp forall) {
  for (scf::WhileOp loop : collect<scf::WhileOp>(forall))
    if (walksRow(loop, forall))
      remarkDeclined(loop, "raise-rows",
                     "the row stays serial: it is an 'scf.while'; use "
                     "'scf.for', 'vyre.find', or 'vyre.fold' with 'until'");
  scf::ForOp chosen;
  Combination combination;
  SmallVector<scf::ForOp> rows = findRows(forall);
  if (rows.empty() && !getTarget(forall).isCpu())
    rows = llvm::filter_to_vector(findOuterLoops(forall), [&](scf::ForOp loop) {
      return isDenseRow(loop, forall);
    });
  for (scf::ForOp loop : rows) {
    Combination found;
    spellAsCombiners(loop);
    StringRef obstacle = !countInWords(loop) ? "its bounds may not fit 32 bits"
                         : chosen ? "only one row of an item is shared out"
                                  : findObstacleToRaising(loop, forall, found);
    // The CPU's expand gains by fetching ahead what elements point to.
    if (obstacle.empty() && found.kinds.empty() && getTarget(loop).isCpu() &&
        !hasIndirectAccess(loop) && !holds<ReduceOp>(loop))
      obstacle = "a thread streams through it";
    if (!obstacle.empty()) {
      remarkDeclined(loop, "raise-rows", "the row stays serial: " + obstacle);
      continue;
    }
    remarkDone(loop, "raise-rows",
               found.kinds.empty() ? "the row is an expand"
               : found.isOrdered   ? "the row is a fold that adds floats in "
                                     "order; 'reassoc' would allow any"
                                   : "the row is a fold");
    chosen = loop;
    combination = found;
  }
  if (chosen)
    raise(chosen, forall, combination);
}
