//===- VerifySupport.cpp - Rejects what no device can run -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rewrite.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Analysis/Allocation.h"
#include "Vyre/Analysis/LaunchExpression.h"
#include "Vyre/Dialect/KernelInterface.h"

namespace vyre {
#define GEN_PASS_DEF_VERIFYSUPPORTPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Whether Vyre itself has patterns for `op`.
static bool isSupported(Operation *op) {
  if (isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp,
          scf::ConditionOp, scf::YieldOp, ub::PoisonOp>(op))
    return true;
  return isa_and_present<VyreDialect, arith::ArithDialect, math::MathDialect>(
             op->getDialect()) &&
         !isa<arith::ScalingExtFOp, arith::ScalingTruncFOp, ProgramOp>(op);
}

static bool isSupported(Type type) {
  if (type.isSignlessInteger())
    return type.getIntOrFloatBitWidth() >= 1 &&
           type.getIntOrFloatBitWidth() <= 64;
  return isa<BufferType, IndexType>(type) || BufferType::isElementType(type) ||
         isa<KernelDialectInterface>(&type.getDialect());
}

/// The passes know an op that brings its own patterns only by its effects.
static LogicalResult verifyEffects(Operation *op) {
  auto refuse = [&](StringRef what) {
    return op->emitOpError("cannot stand in a program ") << what;
  };
  if (op->getNumRegions() != 0 || op->getNumSuccessors() != 0)
    return refuse("with regions or successors; lower those to scf first");
  if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<BufferType>))
    return refuse("if it gives a buffer; use 'vyre.slice'");
  auto declared = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declared)
    return refuse("unless it declares its memory effects, as 'Pure' does");
  SmallVector<MemoryEffects::EffectInstance> effects;
  declared.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    bool writes = isa<MemoryEffects::Write>(effect.getEffect());
    auto buffer = effect.getValue()
                      ? dyn_cast<BufferType>(effect.getValue().getType())
                      : nullptr;
    if (!buffer || (!writes && !isa<MemoryEffects::Read>(effect.getEffect())))
      return refuse(
          "with other effects than reads and writes of its buffers; declare "
          "each on its operand, as in 'Arg<..., [MemWrite]>'");
    if (!(writes ? buffer.isWritable() : buffer.isReadable()))
      return op->emitOpError("expected a buffer that it may ")
             << (writes ? "write" : "read") << ", found " << buffer;
    // The leader makes a write, and shares the results through memory.
    if (writes && !llvm::all_of(op->getResultTypes(),
                                std::mem_fn(&Type::isIntOrIndexOrFloat)))
      return refuse("if it both writes and gives what is no scalar");
  }
  return success();
}

static LogicalResult verifyKnown(Operation *op, Value value, Known known) {
  Value obstacle;
  if (toLaunchExpression(value, known, &obstacle))
    return success();
  return op->emitOpError("needs a size that the runtime can compute before the "
                         "launch, by unsigned arithmetic on the arguments")
             .attachNote(obstacle.getLoc())
         << "it cannot compute this value";
}

/// Whether `user` may run after `op`, while `value` is not defined anew.
static bool mayFollow(Operation *op, Operation *user, Value value) {
  for (; op != value.getParentBlock()->getParentOp(); op = op->getParentOp()) {
    Operation *beside = op->getBlock()->findAncestorOpInBlock(*user);
    if (beside && (op->isBeforeInBlock(beside) ||
                   (beside == op && user != op &&
                    !isa<scf::IfOp, scf::IndexSwitchOp>(op))))
      return true;
  }
  return false;
}

/// Each run of `op` gives the same memory, so a value that holds it from an
/// earlier run must be dead by then.
static LogicalResult verifyNotCarried(ScratchOp scratch) {
  for (Operation *op = scratch; !isa<ProgramOp>(op->getParentOp());
       op = op->getParentOp()) {
    Values earlier(op->getBlock()->getArguments());
    for (Operation *each = op->getPrevNode(); each; each = each->getPrevNode())
      llvm::append_range(earlier, each->getResults());
    for (Value value : earlier) {
      if (!isa<BufferType>(value.getType()) ||
          !llvm::is_contained(getRoots(value), scratch.getResult()))
        continue;
      for (Operation *user : value.getUsers())
        if (mayFollow(scratch, user, value))
          return scratch
                     .emitOpError("gives the same memory in each round, but "
                                  "what an earlier round got is still in use; "
                                  "make two scratch buffers before the loop, "
                                  "and swap them")
                     .attachNote(user->getLoc())
                 << "it is used here";
    }
  }
  return success();
}

static LogicalResult verifyOp(Operation *op) {
  if (bringsPatterns(op)) {
    if (failed(verifyEffects(op)))
      return failure();
  } else if (!isSupported(op)) {
    return op->emitOpError(
        "cannot run on a device; a program may use vyre, "
        "arith, math, index, vector, scf's if, for, while, "
        "index_switch and execute_region, and dialects that implement "
        "vyre::KernelDialectInterface");
  }
  for (Type type : op->getResultTypes())
    if (!isSupported(type))
      return op->emitOpError("expected integers of up to 64 bits, index, f16, "
                             "bf16, f32, f64 or buffers, found ")
             << type;
  if (auto truncate = dyn_cast<arith::TruncFOp>(op)) {
    constexpr auto nearest = arith::RoundingMode::to_nearest_even;
    if (arith::RoundingMode mode = truncate.getRoundingmode().value_or(nearest);
        mode != nearest)
      return op->emitOpError("expected the rounding mode to_nearest_even, "
                             "found ")
             << arith::stringifyRoundingMode(mode);
  }
  if (auto scratch = dyn_cast<ScratchOp>(op))
    return success(
        succeeded(verifyKnown(op, scratch.getLength(), Known::WholeLaunch)) &&
        succeeded(verifyNotCarried(scratch)));
  if (auto buckets = dyn_cast<BucketsOp>(op))
    return verifyKnown(op, buckets.getEnd(), Known::WholeLaunch);
  if (auto sort = dyn_cast<SortOp>(op)) {
    if (sort.getCapacity())
      return verifyKnown(op, sort.getCapacity(), Known::WholeLaunch);
    if (!toLaunchExpression(sort.getEnd(), Known::WholeLaunch))
      return op->emitOpError("needs a 'capacity', since the runtime cannot "
                             "compute the end of its items before the launch");
  }
  if (isa<DefaultGridOp>(op))
    for (Value size : op->getOperands())
      if (failed(verifyKnown(op, size, Known::WorkgroupSize)))
        return failure();
  return success();
}

namespace {
struct VerifySupport : vyre::impl::VerifySupportPassBase<VerifySupport> {
  void runOnOperation() override {
    ProgramOp program = getOperation();
    WalkResult ops = program.getBody()->walk<WalkOrder::PreOrder>(
        [](Operation *op) { return WalkResult(verifyOp(op)); });
    if (ops.wasInterrupted() ||
        failed(verifyAllocated(program, Space::Workgroup, maxWorkgroupBytes)) ||
        failed(verifyAllocated(program, Space::Private, vyre::maxPrivateBytes)))
      return signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
