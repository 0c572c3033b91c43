//===- Ranges.cpp - The ranges of items, ids and lengths ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/OpMethods.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

static ConstantIntRanges between(uint64_t least, uint64_t most) {
  return ConstantIntRanges::fromUnsigned(
      APInt(32, least), APInt(32, std::min<uint64_t>(most, UINT32_MAX)));
}

/// The size of the workgroup on an axis, or on all.
static ConstantIntRanges getWorkgroupSize(Operation *op,
                                          std::optional<Axis> axis) {
  auto program = op->getParentOfType<ProgramOp>();
  if (!program || !program.getWorkgroupSize())
    return between(1, maxWorkgroupInvocations);
  SmallVector<int32_t> sizes(*program.getWorkgroupSize());
  sizes.resize(3, 1);
  uint32_t size =
      axis ? sizes[static_cast<size_t>(*axis)] : *program.getFixedInvocations();
  // The CPU ignores the size that a work-level program asks for.
  return between(program.getLevel() == Level::Core ? size : 1, size);
}

namespace {
/// Upstream's solver does not come back to a region's arguments when the range
/// of a bound grows. So this looks at the ops that compute a value, and not at
/// what the solver believes so far.
class RangeFinder {
public:
  ConstantIntRanges of(Value value) {
    auto unknown = ConstantIntRanges::maxRange(
        ConstantIntRanges::getStorageBitwidth(value.getType()));
    if (steps++ > maxSteps)
      return unknown;
    if (auto argument = dyn_cast<BlockArgument>(value))
      return ofArgument(argument).value_or(unknown);
    return ofResult(cast<OpResult>(value)).value_or(unknown);
  }

private:
  using Range = std::optional<ConstantIntRanges>;
  static constexpr unsigned maxSteps = 64;

  uint64_t most(Value value) { return of(value).umax().getLimitedValue(); }

  Range upTo(Value begin, Value end) {
    uint64_t least = of(begin).umin().getZExtValue(), bound = most(end);
    return least < bound ? Range(between(least, bound - 1)) : std::nullopt;
  }

  Range ofArgument(BlockArgument argument) {
    if (auto bounds = getBounds(argument))
      return upTo(bounds->first, bounds->second);
    Value carried = getCarriedTo(argument);
    return carried ? Range(of(carried)) : std::nullopt;
  }

  Range ofLength(Value buffer) {
    if (std::optional<uint32_t> length =
            cast<BufferType>(buffer.getType()).getLength())
      return between(*length, *length);
    if (auto slice = buffer.getDefiningOp<SliceOp>())
      return between(0, most(slice.getLength()));
    auto scratch = buffer.getDefiningOp<ScratchOp>();
    if (!scratch)
      return std::nullopt;
    ConstantIntRanges length = of(scratch.getLength());
    return between(length.umin().getLimitedValue(UINT32_MAX),
                   length.umax().getLimitedValue());
  }

  Range ofUpstream(OpResult result) {
    auto op = dyn_cast<InferIntRangeInterface>(result.getOwner());
    auto isInteger = [](Type type) { return type.isIntOrIndex(); };
    // Upstream calls poison what Vyre defines, such as a shift by the width.
    if (!op || !llvm::all_of(op->getOperandTypes(), isInteger) ||
        !isa<arith::ConstantOp, arith::AddIOp, arith::SubIOp, arith::MulIOp,
             arith::AndIOp, arith::MinUIOp, arith::MaxUIOp, arith::SelectOp,
             arith::ExtUIOp, arith::TruncIOp, arith::RemUIOp>(op))
      return std::nullopt;
    // Integers wrap whatever a flag promises.
    if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(*op);
        flags && (flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap()))
      return std::nullopt;
    Range found;
    op.inferResultRanges(
        llvm::map_to_vector(op->getOperands(),
                            [&](Value each) { return of(each); }),
        [&](Value, const ConstantIntRanges &range) { found = range; });
    return found;
  }

  Range ofResult(OpResult result) {
    Operation *op = result.getOwner();
    auto largest = [&](std::optional<Axis> axis) {
      return getWorkgroupSize(op, axis).umax().getZExtValue();
    };
    return TypeSwitch<Operation *, Range>(op)
        .Case([&](LengthOp length) { return ofLength(length.getBuffer()); })
        .Case([&](WorkgroupSizeOp size) {
          return getWorkgroupSize(op, size.getAxis());
        })
        .Case(
            [&](LocalIdOp id) { return between(0, largest(id.getAxis()) - 1); })
        .Case([&](SubgroupIdOp) {
          return between(0, (largest({}) - 1) / subgroupLanes);
        })
        .Case([](LaneIdOp) { return between(0, subgroupLanes - 1); })
        .Case([](SubgroupSizeOp) { return between(1, subgroupLanes); })
        .Case<WorkgroupIdOp, GlobalIdOp>(
            [](auto) { return between(0, UINT32_MAX - 1); })
        .Case<GridSizeOp, GlobalSizeOp>(
            [](auto) { return between(1, UINT32_MAX); })
        .Default([&](Operation *) { return ofUpstream(result); });
  }

  unsigned steps = 0;
};
} // namespace

ConstantIntRanges vyre::getRange(Value value) {
  return RangeFinder().of(value);
}

void vyre::detail::giveRanges(Operation *op, SetIntLatticeFn setRange) {
  for (Value result : op->getResults())
    setRange(result, getRange(result));
  for (Region &region : op->getRegions())
    for (Value argument : region.getArguments())
      setRange(argument, getRange(argument));
}

bool vyre::detail::mayDivideByZero(Operation *op) {
  auto check = [](Operation *each) {
    return isa<arith::RemUIOp, arith::RemSIOp>(each) &&
                   each->getResult(0).getType().isIntOrIndex() &&
                   getRange(each->getOperand(1)).umin().isZero()
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return op->walk(check).wasInterrupted();
}
