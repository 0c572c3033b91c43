//===- InsertChecks.cpp - Makes faults explicit ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Transforms/FaultTable.h"

#include "llvm/ADT/SetVector.h"

namespace vyre {
#define GEN_PASS_DEF_INSERTCHECKSPASS
#define GEN_PASS_DEF_RESTORECHECKSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using Kind = rt::FaultSite::Kind;

constexpr StringLiteral tableName = "vyre.faults";

static bool isSignedDivision(Operation *op) {
  return isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
             arith::FloorDivSIOp>(op);
}

static bool isUnsafeDivision(Operation *op) {
  if (!isSignedDivision(op) &&
      !isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(op))
    return false;
  APInt divisor;
  return !matchPattern(op->getOperand(1), m_ConstantInt(&divisor)) ||
         divisor.isZero() || (isSignedDivision(op) && divisor.isAllOnes());
}

static bool needsCounterCheck(Value counter) {
  auto scratch = counter.getDefiningOp<ScratchOp>();
  return !scratch || !matchPattern(scratch.getLength(), m_NonZero());
}

bool vyre::detail::canFault(Operation *op) {
  if (auto access = dyn_cast<AccessOpInterface>(op))
    return !access.getInBounds();
  if (isa<PushOp, ReserveOp>(op))
    return needsCounterCheck(op->getOperands().back());
  // The checker of items ends a wait as a fault would.
  return isa<TrapOp, WatchOp>(op) ||
         (isUnsafeDivision(op) && !isNonZero(op->getOperand(1)));
}

SmallVector<FaultEntry> vyre::detail::getFaultTable(ProgramOp program) {
  SmallVector<FaultEntry> entries;
  if (auto table = program->getAttrOfType<ArrayAttr>(tableName))
    for (auto site : table.getAsRange<ArrayAttr>())
      entries.push_back({static_cast<Kind>(cast<IntegerAttr>(site[0]).getInt()),
                         cast<StringAttr>(site[1]),
                         cast<LocationAttr>(site[2])});
  return entries;
}

namespace {

class Checker {
public:
  void check(Operation *op) {
    if (auto access = dyn_cast<AccessOpInterface>(op)) {
      if (!access.getInBounds())
        checkAccess(access);
    } else if (isUnsafeDivision(op)) {
      checkDivision(op);
    } else if (isa<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp>(op)) {
      defineShift(op);
    } else if (auto trap = dyn_cast<TrapOp>(op)) {
      ProgramBuilder b(op);
      record(b, Kind::Trap, trap.getMessage());
      trap.erase();
    }
  }

  ArrayRef<Attribute> getSites() const { return sites.getArrayRef(); }

private:
  void record(ProgramBuilder &b, Kind kind, const Twine &text,
              std::optional<std::pair<U32, U32>> indexAndLength = {}) {
    Attribute site =
        b.getArrayAttr({b.getI32IntegerAttr(static_cast<int32_t>(kind)),
                        b.getStringAttr(text), LocationAttr(b.getLoc())});
    // Copies of one op share a site.
    if (sites.insert(site))
      numbers[site] = sites.size();
    auto [index, length] =
        indexAndLength.value_or(std::pair(b.u32(0), b.u32(0)));
    b.make<FaultOp>(numbers[site], index, length, getStatus(b));
  }

  void checkAccess(AccessOpInterface op) {
    ProgramBuilder b(op);
    U32 index(b, op.getIndex()), length = AnyBuffer(b, op.getBuffer()).size();
    StringRef verb = !writesBuffer(op)                 ? "load from "
                     : isa<StoreOp, AtomicStoreOp>(op) ? "store to "
                                                       : "update of ";
    op.setInBounds(true);
    // An atomic whose result is not even yielded has a cheaper instruction.
    size_t used =
        isa<AtomicRmwOp>(op) && op->use_empty() ? 0 : op->getNumResults();
    Values results = b.chooseValues(
        (index < length).named("fits"),
        [&] { return Values(b.clone(*op)->getResults().take_front(used)); },
        [&] {
          record(b, Kind::OutOfBounds, verb + describeBuffer(op.getBuffer()),
                 std::pair(index, length));
          return zerosOf(b, op->getResults().take_front(used).getTypes());
        });
    if (used)
      return replace(op, results);
    op.erase();
  }

  /// Divides by 1 where the hardware would trap: by zero, which is a fault, and
  /// the least integer by -1, whose quotient then wraps.
  void checkDivision(Operation *op) {
    ProgramBuilder b(op);
    Value dividend = op->getOperand(0), divisor = op->getOperand(1);
    Type type = divisor.getType();
    unsigned bits = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    auto constant = [&](const APInt &value) {
      return b.constant(b.getIntegerAttr(type, value));
    };
    Bool isSafe = b.boolean(true);
    if (!isNonZero(divisor)) {
      isSafe = differ(b, divisor, zeroOf(b, type));
      b.when(!isSafe, [&] { record(b, Kind::DivisionByZero, ""); });
    }
    if (isSignedDivision(op))
      isSafe = isSafe &
               (differ(b, dividend, constant(APInt::getSignedMinValue(bits))) |
                differ(b, divisor, constant(APInt::getAllOnes(bits))));
    op->setOperand(1, b.selectValue(isSafe, divisor, constant(APInt(bits, 1))));
  }

  /// Processors disagree on a shift by the width or more, and the runtime must
  /// compute the same sizes as the device. All bits are shifted out.
  static void defineShift(Operation *op) {
    Value amount = op->getOperand(1);
    Type type = amount.getType();
    unsigned bits = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    if (APInt known;
        matchPattern(amount, m_ConstantInt(&known)) && known.ult(bits))
      return;
    ProgramBuilder b(op);
    Value most = b.constant(b.getIntegerAttr(type, bits - 1));
    if (isa<arith::ShRSIOp>(op))
      return op->setOperand(1, b.make<arith::MinUIOp>(amount, most));
    Bool fits(b,
              b.make<arith::CmpIOp>(arith::CmpIPredicate::ule, amount, most));
    replace(op,
            b.selectValue(fits, b.clone(*op)->getResult(0), zeroOf(b, type)));
  }

  llvm::SetVector<Attribute> sites;
  DenseMap<Attribute, uint32_t> numbers;
};

struct RestoreChecks : vyre::impl::RestoreChecksPassBase<RestoreChecks> {
  void runOnOperation() override {
    getOperation().walk([](AccessOpInterface op) { op.setInBounds(false); });
  }
};

struct InsertChecks : vyre::impl::InsertChecksPassBase<InsertChecks> {
  void runOnOperation() override {
    ProgramOp program = getOperation();
    if (program.getLevel() == Level::Work ||
        holds<ParallelOpInterface, BitsetTestOp, BitsetInsertOp, BitsetSetOp,
              PushOp, ReserveOp, ReduceOp>(program)) {
      program.emitOpError("must be scheduled, and its updates lowered, before "
                          "checks are inserted");
      return signalPassFailure();
    }
    Checker checker;
    for (Operation *op : collect<Operation *>(program))
      checker.check(op);
    program->setAttr(tableName,
                     ArrayAttr::get(&getContext(), checker.getSites()));
  }
};

} // namespace
