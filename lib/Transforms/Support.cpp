//===- Support.cpp - What the passes share --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Support.h"
#include "Vyre/Analysis/LaunchExpression.h"

#include "mlir/IR/Remarks.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

SmallVector<ParallelOpInterface>
vyre::detail::collectItemOps(ProgramOp program) {
  if (program.getLevel() != Level::Distributed)
    return {};
  return llvm::filter_to_vector(
      collect<ParallelOpInterface>(program),
      [](Operation *op) { return !isa<TasksOp>(op); });
}

bool vyre::detail::isDefinedOutside(Value value, Operation *op) {
  return !op->isAncestor(value.getParentBlock()->getParentOp());
}

bool vyre::detail::mayChangeDuring(Operation *reader, Operation *op,
                                   Epochs &epochs) {
  if (auto atomic = dyn_cast<ScopedOpInterface>(reader)) {
    if (atomic.getScope() == Scope::System)
      return true;
    if (auto tasks = op->getParentOfType<TasksOp>())
      op = atomic.getScope() == Scope::Device ? tasks : op;
  }
  bool changes = false;
  forEachAccess(reader, [&](Value buffer, bool) {
    changes |= epochs.inside(op).findWrite(buffer) != nullptr;
  });
  return changes;
}

bool vyre::detail::canRepeatRow(ExpandOp op) {
  // Private memory counts too: it may be the accumulator of a reduction.
  if (findWrite(op.getRangeRegion()))
    return false;
  Epochs epochs(Group::Grid);
  return !op.getRangeRegion()
              .walk([&](Operation *each) {
                return mayChangeDuring(each, op, epochs)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

bool vyre::detail::isNonZero(Value value, unsigned depth) {
  Operation *op = value.getDefiningOp();
  if (!op || depth > 4)
    return false;
  if (isa<GridSizeOp, WorkgroupSizeOp, GlobalSizeOp, SubgroupSizeOp>(op) ||
      matchPattern(value, m_NonZero()))
    return true;
  return isa<arith::MaxUIOp>(op) &&
         llvm::any_of(op->getOperands(),
                      [&](Value each) { return isNonZero(each, depth + 1); });
}

void vyre::detail::replace(Operation *op, ValueRange values) {
  op->replaceAllUsesWith(values);
  op->erase();
}

void vyre::detail::inlineInPlace(RewriterBase &rewriter, Operation *op,
                                 Block &block, ValueRange arguments) {
  Operation *yield = block.getTerminator();
  rewriter.inlineBlockBefore(&block, op, arguments);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

Values vyre::detail::instantiate(ProgramBuilder &b, Region &region,
                                 ValueRange arguments) {
  IRMapping mapping;
  mapping.map(region.getArguments(), arguments);
  for (Operation &op : region.front().without_terminator())
    b.clone(op, mapping);
  return llvm::map_to_vector(
      region.front().back().getOperands(),
      [&](Value value) { return mapping.lookupOrDefault(value); });
}

bool vyre::detail::isSafeBeforeLaunch(Value value) {
  using Kind = rt::Expression::Op;
  std::optional<rt::Expression> expression =
      toLaunchExpression(value, Known::WholeLaunch);
  return expression && llvm::all_of(expression->nodes, [&](const auto &node) {
           if (node.op != Kind::Div && node.op != Kind::Rem)
             return true;
           const auto &divisor = expression->nodes[node.operands[1]];
           return divisor.op == Kind::Constant && divisor.value != 0;
         });
}

Value vyre::detail::recompute(ProgramBuilder &b, Value value) {
  IRMapping mapping;
  std::function<Value(Value)> copy;
  auto lengthOf = [&](Value buffer) -> Value {
    if (auto scratch = buffer.getDefiningOp<ScratchOp>())
      return toBits(b, copy(scratch.getLength()), b.getI32Type());
    if (auto select = buffer.getDefiningOp<arith::SelectOp>()) {
      Values operands = llvm::map_to_vector(select.getOperands(), copy);
      return b.selectValue(Bool(b, operands[0]), operands[1], operands[2]);
    }
    auto slice = buffer.getDefiningOp<SliceOp>();
    if (!slice)
      return AnyBuffer(b, buffer).size();
    U32 whole(b, copy(slice.getSource()));
    U32 rest = saturatingSub(whole, U32(b, copy(slice.getOffset())));
    return min(rest, U32(b, copy(slice.getLength())));
  };
  copy = [&](Value each) {
    if (Value known = mapping.lookupOrNull(each))
      return known;
    Operation *op = each.getDefiningOp();
    if (isa<BufferType>(each.getType())) {
      mapping.map(each, lengthOf(each));
    } else if (auto length = dyn_cast_if_present<LengthOp>(op)) {
      mapping.map(each, copy(length.getBuffer()));
    } else if (op) {
      llvm::for_each(op->getOperands(), copy);
      b.clone(*op, mapping);
    }
    return mapping.lookupOrDefault(each);
  };
  return copy(value);
}

AtTopLevel::AtTopLevel(ProgramBuilder &b) : InsertionGuard(b) {
  Block *top = b.getProgram().getBody();
  if (b.getBlock() != top)
    b.setInsertionPoint(
        top->findAncestorOpInBlock(*b.getBlock()->getParentOp()));
}

//===----------------------------------------------------------------------===//
// Values of any type
//===----------------------------------------------------------------------===//

Value vyre::detail::zeroOf(ProgramBuilder &b, Type type) {
  return b.constant(b.getZeroAttr(type));
}

Values vyre::detail::zerosOf(ProgramBuilder &b, TypeRange types) {
  return llvm::map_to_vector(types, [&](Type type) { return zeroOf(b, type); });
}

static arith::AtomicRMWKind toArith(Combiner kind, Type type) {
  using enum arith::AtomicRMWKind;
  // In the order of `Combiner`.
  constexpr arith::AtomicRMWKind kinds[] = {addi, andi, ori,  xori,
                                            minu, maxu, mins, maxs};
  return isa<FloatType>(type) ? addf : kinds[static_cast<size_t>(kind)];
}

Value vyre::detail::combine(ProgramBuilder &b, Combiner kind, Value lhs,
                            Value rhs) {
  if (kind == Combiner::Exchange)
    return rhs;
  return arith::getReductionOp(toArith(kind, lhs.getType()), b, b.getLoc(), lhs,
                               rhs);
}

Value vyre::detail::neutralOf(ProgramBuilder &b, Combiner kind, Type type) {
  return b.constant(
      arith::getIdentityValueAttr(toArith(kind, type), type, b, b.getLoc()));
}

Bool vyre::detail::differ(ProgramBuilder &b, Value lhs, Value rhs) {
  Number number =
      isa<FloatType>(lhs.getType()) ? Number::Float : Number::Unsigned;
  return {b, compare(b, Comparison::NotEqual, number, lhs, rhs)};
}

Value vyre::detail::toBits(ProgramBuilder &b, Value value, Type type) {
  if (value.getType().isIndex())
    return b.make<arith::IndexCastUIOp>(type, value);
  if (isa<FloatType>(value.getType()))
    value = b.make<arith::BitcastOp>(
        b.getIntegerType(value.getType().getIntOrFloatBitWidth()), value);
  return convert(b, value, Number::Unsigned, type, Number::Unsigned);
}

Value vyre::detail::fromBits(ProgramBuilder &b, Value bits, Type type) {
  if (type.isIndex())
    return b.make<arith::IndexCastUIOp>(type, bits);
  Value sized = toBits(b, bits, b.getIntegerType(type.getIntOrFloatBitWidth()));
  return isa<FloatType>(type) ? b.make<arith::BitcastOp>(type, sized) : sized;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Words vyre::detail::getStatus(ProgramBuilder &b) {
  return {b, b.make<StatusOp>(), /*inBounds=*/true};
}

AnyBuffer Pool::take(ProgramBuilder &b, Type element, uint32_t length) {
  auto type = BufferType::get(element, Access::ReadWrite, space, length);
  SmallVector<Value> &known = buffers[type];
  unsigned position = taken[type]++;
  if (position == known.size()) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(b.getProgram().getBody());
    known.push_back(b.make<AllocOp>(type));
  }
  return {b, known[position], /*inBounds=*/true};
}

Words Pool::takeWords(ProgramBuilder &b, uint32_t length) {
  return {b, take(b, b.getI32Type(), length), /*inBounds=*/true};
}

Table::Table(ProgramBuilder &b, TypeRange types,
             function_ref<Value(Type)> allocate)
    : types(types) {
  for (Type type : types) {
    Type element = BufferType::isElementType(type) ? type
                   : type.isInteger(1)             ? b.getI8Type()
                                                   : b.getI64Type();
    columns.emplace_back(b, allocate(element), /*inBounds=*/true);
  }
}

Table::Table(ProgramBuilder &b, TypeRange types, Pool &pool, uint32_t rows)
    : Table(b, types, [&](Type element) -> Value {
        return pool.take(b, element, rows);
      }) {}

Table::Table(ProgramBuilder &b, TypeRange types, StringRef name, uint32_t rows)
    : Table(b, types, [&](Type element) {
        AtTopLevel top(b);
        return b.scratchValue(name, element, b.u32(rows),
                              /*uninitialized=*/true);
      }) {}

void Table::store(Index row, ValueRange values) const {
  for (auto [column, value] : llvm::zip_equal(columns, values)) {
    Type element = column.type().getElementType();
    column.storeValue(row, value.getType() == element
                               ? value
                               : toBits(column.builder(), value, element));
  }
}

Values Table::load(Index row) const {
  Values values;
  for (auto [column, type] : llvm::zip_equal(columns, types)) {
    Value stored = column.loadValue(row);
    values.push_back(stored.getType() == type
                         ? stored
                         : fromBits(column.builder(), stored, type));
  }
  return values;
}

Words Table::column(unsigned i) const {
  return {columns[i].builder(), columns[i], /*inBounds=*/true};
}

//===----------------------------------------------------------------------===//
// Collectives
//===----------------------------------------------------------------------===//

Bool vyre::detail::isLeader(ProgramBuilder &b, Group group) {
  return {b, b.make<IsLeaderOp>(group)};
}

void vyre::detail::clearTogether(Words count) {
  ProgramBuilder &b = count.builder();
  b.barrier(Group::Workgroup);
  b.when(isLeader(b, Group::Workgroup), [&] { count.store(0, 0); });
  b.barrier(Group::Workgroup);
}

U32 vyre::detail::ballot(Bool predicate) {
  ProgramBuilder &b = predicate.builder();
  return {b, b.make<BallotOp>(predicate)};
}

Value vyre::detail::shuffle(ProgramBuilder &b, Value value, Index lane) {
  return b.make<ShuffleOp>(Shuffle::Index, value, lane.get(b));
}

Values vyre::detail::shuffleAll(ProgramBuilder &b, ValueRange values,
                                Index lane) {
  return llvm::map_to_vector(
      values, [&](Value value) { return shuffle(b, value, lane); });
}

Value vyre::detail::gatherFromSubgroups(ProgramBuilder &b, Pool &shared,
                                        Value value, Value otherwise) {
  AnyBuffer cells = shared.take(b, value.getType(), subgroupLanes);
  U32 lane = b.id<LaneIdOp>();
  b.barrier(Group::Workgroup);
  b.when(lane == subgroupLanes - 1,
         [&] { cells.storeValue(b.id<SubgroupIdOp>(), value); });
  b.barrier(Group::Workgroup);
  return b.chooseValues(
      lane < b.id<WorkgroupSizeOp>() / subgroupLanes,
      [&] { return Values{cells.loadValue(lane)}; },
      [&] { return Values{otherwise}; })[0];
}

Value vyre::detail::reduceWorkgroup(ProgramBuilder &b, Pool &shared,
                                    Combiner kind, Value value) {
  Value partial = b.make<SubgroupReduceOp>(kind, value);
  return b.make<SubgroupReduceOp>(
      kind, gatherFromSubgroups(b, shared, partial,
                                neutralOf(b, kind, value.getType())));
}

//===----------------------------------------------------------------------===//
// Remarks
//===----------------------------------------------------------------------===//

template <typename Start>
static void report(Start start, Operation *op, StringRef optimization,
                   const Twine &text) {
  if (!op->getContext()->getRemarkEngine())
    return;
  std::string region = getRegionPath(op->getLoc());
  start(op->getLoc(),
        remark::RemarkOpts::name(op->getName().getStringRef())
            .category(optimization)
            .function(op->getParentOfType<ProgramOp>().getSymName()))
      << StringRef(text.str() + (region.empty() ? "" : " (in " + region + ")"));
}

void vyre::detail::remarkDone(Operation *op, StringRef optimization,
                              const Twine &what) {
  report(remark::passed, op, optimization, what);
}

void vyre::detail::remarkDeclined(Operation *op, StringRef optimization,
                                  const Twine &why) {
  report(remark::missed, op, optimization, why);
}
