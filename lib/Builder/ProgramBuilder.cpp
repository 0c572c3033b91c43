//===- ProgramBuilder.cpp - Builds programs -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Builder/ProgramBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace vyre;
using Values = ProgramBuilder::Values;

ProgramBuilder::ProgramBuilder(ModuleOp module, StringRef name, Level level,
                               std::optional<Location> bound, Place place)
    : OpBuilder(OpBuilder::atBlockEnd(module.getBody())),
      loc(bound.value_or(getUnknownLoc())), usesCallSites(!bound) {
  getContext()->loadDialect<VyreDialect, math::MathDialect, scf::SCFDialect>();
  loc = getLoc(place);
  program = make<ProgramOp>(name, level);
  setInsertionPointToStart(program.getBody());
}

ProgramBuilder::ProgramBuilder(const OpBuilder &at, Location bound)
    : OpBuilder(at),
      program(getBlock()->getParent()->getParentOfType<ProgramOp>()),
      loc(withoutName(bound)) {
  // A name is one value's, and is kept only where nothing else tells the place.
  if (isa<UnknownLoc>(loc))
    loc = bound;
}

ProgramBuilder::ProgramBuilder(Operation *op)
    : ProgramBuilder(OpBuilder(op), op->getLoc()) {}

Group ProgramBuilder::getGroup() const {
  return getBlock()->getParent()->getParentOfType<TasksOp>() ? Group::Workgroup
                                                             : Group::Grid;
}

FailureOr<ProgramOp> ProgramBuilder::finish() {
  // Folding leaves constants behind.
  program.walk([](arith::ConstantOp op) {
    if (op->use_empty())
      op.erase();
  });
  constants.clear();
  if (hasFailed || failed(verify(program)))
    return failure();
  return program;
}

Location ProgramBuilder::getLoc(Place place) const {
  if (!usesCallSites)
    return loc;
  // Compilers disagree on the column.
  return FileLineColLoc::get(getContext(), place.file_name(), place.line(), 1);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value ProgramBuilder::scratchValue(StringRef name, Type element, Value length,
                                   bool uninitialized) {
  return make<ScratchOp>(BufferType::get(element), name, length, uninitialized);
}

Value ProgramBuilder::allocValue(Space space, Type element, uint32_t length) {
  return make<AllocOp>(
      BufferType::get(element, Access::ReadWrite, space, length));
}

Value ProgramBuilder::constant(TypedAttr value) {
  if (!program)
    return make<arith::ConstantOp>(value);
  Value &known = constants[value];
  if (!known) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(program.getBody());
    known = arith::ConstantOp::create(*this, program.getLoc(), value);
  }
  return known;
}

Value ProgramBuilder::selectValue(Bool condition, Value ifTrue, Value ifFalse) {
  return createOrFold<arith::SelectOp>(loc, condition, ifTrue, ifFalse);
}

void ProgramBuilder::require(Bool condition, StringRef message,
                             ArrayRef<Value> values, Place place) {
  if (matchPattern(condition, m_One()))
    return;
  auto op = RequireOp::create(*this, getLoc(place), condition, message, values);
  // Later failures mostly follow from the first.
  if (matchPattern(condition, m_Zero()) && !hasFailed) {
    emitError(op.getLoc(), op.formatMessage());
    hasFailed = true;
  }
}

void ProgramBuilder::trap(StringRef message, Place place) {
  TrapOp::create(*this, getLoc(place), message);
}

//===----------------------------------------------------------------------===//
// Sequential control flow
//===----------------------------------------------------------------------===//

void ProgramBuilder::buildBlock(Region &region, TypeRange types,
                                Callback<void(ValueRange)> body) {
  InsertionGuard guard(*this);
  SmallVector<Location> locations(types.size(), region.getLoc());
  body(createBlock(&region, {}, types, locations)->getArguments());
}

/// Gives an op that was built without results those that its regions turned out
/// to yield.
static Values addResults(OpBuilder &builder, Operation *op) {
  TypeRange types = op->getRegion(0).front().back().getOperandTypes();
  if (types.empty())
    return {};
  OperationState state(op->getLoc(), op->getName(), op->getOperands(), types,
                       op->getAttrDictionary().getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *typed = builder.create(state);
  IRRewriter(builder).eraseOp(op);
  return typed->getResults();
}

Values ProgramBuilder::regionValues(StringRef name, Callback<Values()> body,
                                    Place place) {
  llvm::SaveAndRestore inside(loc, getLoc(place));
  auto op = make<RegionOp>(TypeRange(), name);
  buildBlock(op.getBodyRegion(), {},
             [&](ValueRange) { make<YieldOp>(body()); });
  return addResults(*this, op);
}

Values ProgramBuilder::chooseValues(Bool condition, Callback<Values()> then,
                                    Callback<Values()> otherwise) {
  if (matchPattern(condition, m_One()))
    return then();
  if (matchPattern(condition, m_Zero()))
    return otherwise ? otherwise() : Values();
  auto op = make<scf::IfOp>(TypeRange(), condition, /*addThenBlock=*/false,
                            /*addElseBlock=*/false);
  buildBlock(op.getThenRegion(), {},
             [&](ValueRange) { make<scf::YieldOp>(then()); });
  if (otherwise)
    buildBlock(op.getElseRegion(), {},
               [&](ValueRange) { make<scf::YieldOp>(otherwise()); });
  return addResults(*this, op);
}

void ProgramBuilder::when(Bool condition, Callback<void()> then,
                          Callback<void()> otherwise) {
  auto giveNothing = [](Callback<void()> branch) {
    return [=] {
      branch();
      return Values();
    };
  };
  if (otherwise)
    chooseValues(condition, giveNothing(then), giveNothing(otherwise));
  else
    chooseValues(condition, giveNothing(then), nullptr);
}

Values ProgramBuilder::foldValues(Span range, Index step, ValueRange initial,
                                  Callback<Values(U32, ValueRange)> body) {
  auto op = make<scf::ForOp>(range.begin, range.end, step.get(*this), initial,
                             nullptr, /*unsignedCmp=*/true);
  InsertionGuard guard(*this);
  if (!op.getBody()->empty())
    IRRewriter(*this).eraseOp(&op.getBody()->back());
  setInsertionPointToStart(op.getBody());
  make<scf::YieldOp>(
      body(U32(*this, op.getInductionVar()), op.getRegionIterArgs()));
  return op.getResults();
}

void ProgramBuilder::loop(Span range, Index step, Callback<void(U32)> body) {
  foldValues(range, step, {}, [&](U32 i, ValueRange) {
    body(i);
    return Values();
  });
}

Values ProgramBuilder::doWhileValues(ValueRange initial, Round round) {
  auto op = make<scf::WhileOp>(initial.getTypes(), initial);
  buildBlock(op.getBefore(), initial.getTypes(), [&](ValueRange state) {
    Values next = round(state);
    make<scf::ConditionOp>(next.front(), ArrayRef(next).drop_front());
  });
  buildBlock(op.getAfter(), initial.getTypes(),
             [&](ValueRange state) { make<scf::YieldOp>(state); });
  return op.getResults();
}

//===----------------------------------------------------------------------===//
// The work level
//===----------------------------------------------------------------------===//

void ProgramBuilder::forall(Items items, Callback<void(U32)> body) {
  auto op = ForallOp::create(*this, getLoc(items.place), items.range.begin,
                             items.range.end, items.mask);
  buildVisitor(op.getBodyRegion(), std::tuple(items.range.begin), body);
}

void ProgramBuilder::tasks(Items items, Callback<void(U32)> body) {
  auto op = TasksOp::create(*this, getLoc(items.place), items.range.begin,
                            items.range.end);
  buildVisitor(
      op.getBodyRegion(), std::tuple(items.range.begin),
      [&](U32 task) { when(items.includes(task), [&] { body(task); }); });
}

FoldOp ProgramBuilder::startFold(const Items &items, ArrayRef<Combiner> kinds) {
  auto attributes = llvm::map_to_vector(kinds, [&](Combiner kind) -> Attribute {
    return getAttr<CombinerAttr>(kind);
  });
  return FoldOp::create(*this, getLoc(items.place), items.range.begin,
                        items.range.end, items.mask, getArrayAttr(attributes));
}

void ProgramBuilder::refuseMask(const Items &items) {
  require(
      boolean(!items.mask.words.exists()),
      "sort, buckets and intersect take no mask; test it in the first callback",
      {}, items.place);
}

SortOp ProgramBuilder::startSort(const Items &items, const SortKeys &keys) {
  refuseMask(items);
  return SortOp::create(*this, getLoc(items.place), getI32Type(),
                        items.range.begin, items.range.end, keys.capacity,
                        keys.bound, keys.offsets);
}

BucketsOp ProgramBuilder::startBuckets(const Items &items,
                                       Callback<U32(U32)> priorityOf) {
  refuseMask(items);
  auto op = BucketsOp::create(*this, getLoc(items.place), items.range.begin,
                              items.range.end);
  buildVisitor(op.getPriorityRegion(), std::tuple(items.range.begin),
               priorityOf);
  return op;
}

void ProgramBuilder::put(Index item, Index priority) {
  Value number = item.get(*this);
  PutOp::create(*this, getLoc(item.getPlace()), number, priority.get(*this));
}

IntersectOp ProgramBuilder::startIntersect(const Items &items,
                                           const RowKeys &keys) {
  refuseMask(items);
  return IntersectOp::create(*this, getLoc(items.place), items.range.begin,
                             items.range.end, keys.own, keys.other, keys.bound);
}

Value ProgramBuilder::scanValue(Items items, Type type,
                                Callback<Value(U32)> valueOf,
                                Callback<void(U32, Value, Value)> body) {
  auto op = ScanOp::create(*this, getLoc(items.place), type, items.range.begin,
                           items.range.end);
  buildBlock(op.getValueRegion(), getI32Type(), [&](ValueRange arguments) {
    U32 item(*this, arguments[0]);
    make<YieldOp>(chooseValues(
        items.includes(item), [&] { return Values{valueOf(item)}; },
        [&] { return Values{constant(getZeroAttr(type))}; }));
  });
  buildBlock(op.getBodyRegion(), {getI32Type(), type, type},
             [&](ValueRange arguments) {
               U32 item(*this, arguments[0]);
               when(items.includes(item),
                    [&] { body(item, arguments[1], arguments[2]); });
               make<YieldOp>();
             });
  return op.getTotal();
}

Values ProgramBuilder::fixpointValues(ValueRange initial, Round round,
                                      std::optional<unsigned> work,
                                      Place place) {
  auto op =
      FixpointOp::create(*this, getLoc(place), initial.getTypes(), initial,
                         work ? getI32IntegerAttr(*work) : IntegerAttr());
  buildBlock(op.getBodyRegion(), initial.getTypes(), [&](ValueRange state) {
    Values next = round(state);
    make<RepeatOp>(next.front(), ArrayRef(next).drop_front());
  });
  return op.getResults();
}

Bool Items::includes(U32 item) const {
  ProgramBuilder &b = item.builder();
  if (!mask.words.exists())
    return b.boolean(true);
  return b.andThen((item >> 5) < mask.words.size(), [&] {
    return Bitset{mask.words.unchecked()}.contains(item);
  });
}
