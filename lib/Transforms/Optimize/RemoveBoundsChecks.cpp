//===- RemoveBoundsChecks.cpp - Proves accesses safe ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Rewrite.h"
#include "Vyre/Analysis/LaunchExpression.h"

#include "llvm/Support/SaveAndRestore.h"

namespace vyre {
#define GEN_PASS_DEF_REMOVEBOUNDSCHECKSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static std::optional<uint64_t> constantOf(Value value) {
  APInt bits;
  if (!matchPattern(value, m_ConstantInt(&bits)))
    return std::nullopt;
  return bits.getZExtValue();
}

namespace {

/// `low < high` or `low <= high`, as unsigned numbers.
struct Fact {
  Value low, high;
  bool strict;
};

void addFacts(Value condition, bool holds, SmallVectorImpl<Fact> &facts,
              unsigned depth = 0) {
  Operation *op = condition.getDefiningOp();
  if (!op || depth > 8)
    return;
  if (holds ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op))
    for (Value operand : op->getOperands())
      addFacts(operand, holds, facts, depth + 1);
  auto compare = dyn_cast<arith::CmpIOp>(op);
  if (!compare)
    return;
  using enum arith::CmpIPredicate;
  arith::CmpIPredicate predicate =
      holds ? compare.getPredicate()
            : arith::invertPredicate(compare.getPredicate());
  Value lhs = compare.getLhs(), rhs = compare.getRhs();
  if (predicate == ult || predicate == ule || predicate == eq)
    facts.push_back({lhs, rhs, predicate == ult});
  if (predicate == ugt || predicate == uge || predicate == eq ||
      (predicate == ne && constantOf(rhs) == 0))
    facts.push_back({rhs, lhs, predicate == ugt || predicate == ne});
}

/// Proves that values fit one buffer, where one access stands.
class Prover {
public:
  Prover(AccessOpInterface access, ArrayRef<Fact> required)
      : buffer(access.getBuffer()), facts(required) {
    for (Region *region = access->getParentRegion();
         !isa<ProgramOp>(region->getParentOp());
         region = region->getParentRegion())
      addFactsOf(*region);
  }

  /// Whether `value < length`, or `value <= length` unless `strict`.
  bool fits(Value value, bool strict) {
    // The search is exponential, and real proofs are short. Each step may
    // look at every fact.
    if (depth > 6 || steps > 20000)
      return false;
    steps += 20 + facts.size();
    llvm::SaveAndRestore deeper(depth, depth + 1);
    if (fitsByDefinition(value, strict))
      return true;
    std::optional<uint64_t> number = constantOf(value);
    return llvm::any_of(facts, [&](Fact fact) {
      std::optional<uint64_t> low = constantOf(fact.low);
      if (number && low && *number <= *low)
        return fits(fact.high, strict && !fact.strict && *number == *low);
      return fact.low == value && fits(fact.high, strict && !fact.strict);
    });
  }

  /// Whether `bit < 32 * length`.
  bool fitsAsBit(Value bit) {
    return anyAbove(bit, [&](Value bits) {
      if (std::optional<uint64_t> number = constantOf(bits))
        return fitsStatically(llvm::divideCeil(*number, Bitset::wordBits),
                              false);
      return llvm::any_of(bits.getUsers(), [&](Operation *user) {
        auto words = dyn_cast<arith::CeilDivUIOp>(user);
        return words && words.getLhs() == bits &&
               constantOf(words.getRhs()) == Bitset::wordBits &&
               fits(words, false);
      });
    });
  }

private:
  void addFactsOf(Region &region) {
    Operation *op = region.getParentOp();
    if (auto branch = dyn_cast<scf::IfOp>(op))
      return addFacts(branch.getCondition(), &region == &branch.getThenRegion(),
                      facts);
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      // A signed counter with another step might fall, or wrap, below zero.
      if (loop.getUnsignedCmp() || (constantOf(loop.getLowerBound()) == 0 &&
                                    constantOf(loop.getStep()) == 1))
        facts.push_back({loop.getInductionVar(), loop.getUpperBound(), true});
      return;
    }
    if (!isa<ParallelOpInterface>(op))
      return;
    for (Value argument : region.getArguments()) {
      Value carried = getCarriedTo(argument);
      if (auto bounds = getBounds(carried ? carried : argument))
        facts.push_back({argument, bounds->second, true});
    }
  }

  /// Whether `test` holds for a value that is known to be above `value`.
  bool anyAbove(Value value, function_ref<bool(Value)> test) {
    return llvm::any_of(facts, [&](Fact fact) {
      return fact.strict && fact.low == value && test(fact.high);
    });
  }

  bool fitsStatically(uint64_t number, bool strict) const {
    std::optional<uint64_t> length = buffer.getType().getLength();
    if (auto scratch = buffer.getDefiningOp<ScratchOp>())
      length = constantOf(scratch.getLength());
    return strict ? number < length.value_or(0) : number <= length.value_or(0);
  }

  bool fitsByDefinition(Value value, bool strict) {
    if (std::optional<uint64_t> number = constantOf(value))
      return fitsStatically(*number, strict);
    auto scratch = buffer.getDefiningOp<ScratchOp>();
    if (scratch && scratch.getLength() == value && !strict)
      return true;
    Operation *op = value.getDefiningOp();
    if (!op)
      return false;
    auto operandFits = [&](Value operand) { return fits(operand, strict); };
    if (isa<LengthOp>(op))
      return !strict && op->getOperand(0) == buffer;
    if (isa<arith::MinUIOp, arith::AndIOp>(op))
      return llvm::any_of(op->getOperands(), operandFits);
    if (isa<arith::SelectOp>(op))
      return llvm::all_of(op->getOperands().drop_front(), operandFits);
    if (op->hasTrait<CoreOnly>())
      return fitsStatically(getRange(value).umax().getLimitedValue(), strict);

    // A shift that is too far, or a divisor of zero, bounds nothing.
    if (op->getNumOperands() != 2)
      return false;
    Value lhs = op->getOperand(0);
    std::optional<uint64_t> rhs = constantOf(op->getOperand(1));
    if (isa<arith::AddIOp>(op) && rhs == 1)
      return anyAbove(lhs, operandFits);
    if (isa<arith::ShRUIOp>(op) && rhs && *rhs < 32)
      return operandFits(lhs);
    if (isa<arith::DivUIOp>(op) && rhs > 0)
      return operandFits(lhs);
    return isa<arith::RemUIOp>(op) && rhs > 0 &&
           fitsStatically(*rhs - 1, strict);
  }

  TypedValue<BufferType> buffer;
  SmallVector<Fact> facts;
  unsigned depth = 0, steps = 0;
};

struct RemoveBoundsChecks
    : vyre::impl::RemoveBoundsChecksPassBase<RemoveBoundsChecks> {
  void runOnOperation() override {
    // Execution goes on after a trap, so only what the host checks is known.
    SmallVector<Fact> required;
    for (RequireOp op : getOperation().getOps<RequireOp>())
      if (isCheckedByHost(op))
        addFacts(op.getCondition(), true, required);

    getOperation().walk([&](AccessOpInterface access) {
      if (access.getInBounds())
        return;
      Prover prover(access, required);
      bool isBit = isa<BitsetTestOp, BitsetInsertOp, BitsetSetOp>(access);
      if (isBit ? !prover.fitsAsBit(access.getIndex())
                : !prover.fits(access.getIndex(), /*strict=*/true))
        return remarkDeclined(access, "remove-bounds-checks",
                              "nothing bounds the index by the length");
      access.setInBounds(true);
      remarkDone(access, "remove-bounds-checks", "the index is in bounds");
    });
  }
};

} // namespace
