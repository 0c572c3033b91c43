//===- ControlFlow.cpp - Branches and loops, in all their forms -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/Generator.h"
#include "Semantics/Edges.h"
#include "Semantics/Emit.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::test;
using Values = ProgramBuilder::Values;

static Values prepend(Value first, ValueRange rest) {
  Values all{first};
  llvm::append_range(all, rest);
  return all;
}

//===----------------------------------------------------------------------===//
// What is carried
//===----------------------------------------------------------------------===//

Carried Generator::pickCarried(const Context &context) {
  Carried carried{pickTypes(2)};
  if (random.percent(30))
    carried.types.push_back(typeOf(b.getContext(), pickIntegerSort()));
  const Array &like = random.among(context.arrays);
  if ((like.right != Right::Free && like.right != Right::Read) ||
      like.buffer.type().getSpace() == Space::Private || random.percent(40))
    return carried;
  for (auto [i, array] : llvm::enumerate(context.arrays)) {
    if (array.right != like.right ||
        array.buffer.type() != like.buffer.type() || carried.arrays.size() == 3)
      continue;
    carried.arrays.push_back(i);
    carried.leastLength = std::min(carried.leastLength, array.leastLength);
  }
  return carried;
}

Values Generator::getArrays(const Context &context, const Carried &carried) {
  Values arrays;
  for (size_t i : carried.arrays)
    arrays.push_back(context.arrays[i].buffer);
  return arrays;
}

Values Generator::send(const Context &from, const Carried &carried,
                       ValueRange arrays) {
  Values state;
  for (Type type : carried.types)
    state.push_back(random.percent(8) ? b.make<ub::PoisonOp>(type)
                                      : pickValue(from, type));
  size_t turn = random.percent(70);
  for (size_t i = 0; i < arrays.size(); ++i)
    state.push_back(arrays[(i + turn) % arrays.size()]);
  return state;
}

void Generator::receive(Context &into, const Carried &carried,
                        ValueRange state) {
  remember(into, state.take_front(carried.types.size()));
  for (auto [i, buffer] : llvm::zip_equal(
           carried.arrays, state.drop_front(carried.types.size()))) {
    into.arrays[i].buffer = {b, buffer};
    into.arrays[i].leastLength = carried.leastLength;
  }
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

/// Leaves the builder where it is.
Block *Generator::addBlock(Region &region, TypeRange types) {
  OpBuilder::InsertionGuard guard(b);
  return b.createBlock(&region, region.end(), types,
                       SmallVector<Location>(types.size(), b.getLoc()));
}

Values Generator::branch(const Context &context, TypeRange types, Arm arm) {
  switch (random.below(6)) {
  case 0:
    return branchBySwitch(context, types, arm);
  case 1:
    return branchByBlocks(context, types, arm);
  default:
    Bool condition = pickCondition(context);
    if (types.empty() && random.percent(60))
      return b.chooseValues(condition, arm, nullptr);
    return b.chooseValues(condition, arm, arm);
  }
}

Values Generator::branchBySwitch(const Context &context, TypeRange types,
                                 Arm arm) {
  // The numbers from 0 to 3, or those that are their equals in 32 bits.
  U64 number = pickBelow(context, 4).to<uint64_t>();
  number = number | (pickCondition(context).to<uint64_t>() << 32);
  SmallVector<int64_t> cases{1, random.oneOf<int64_t>({0, -1, 0x100000001})};
  cases.resize(random.below(3));
  auto op = b.make<scf::IndexSwitchOp>(
      types, emitResize(b, b.getLoc(), number, sorts::index), cases,
      cases.size());
  OpBuilder::InsertionGuard guard(b);
  for (Region &region : op->getRegions()) {
    b.createBlock(&region);
    b.make<scf::YieldOp>(arm());
  }
  return op.getResults();
}

Values Generator::branchByBlocks(const Context &context, TypeRange types,
                                 Arm arm) {
  auto op = b.make<scf::ExecuteRegionOp>(types);
  Region &region = op.getRegion();
  OpBuilder::InsertionGuard guard(b);
  b.createBlock(&region);
  if (random.percent(30)) {
    b.make<scf::YieldOp>(arm());
    return op.getResults();
  }
  Block *arms[] = {addBlock(region), addBlock(region)};
  Block *end = addBlock(region, types);
  if (random.percent(50)) {
    b.make<cf::CondBranchOp>(pickCondition(context), arms[0], arms[1]);
  } else {
    Value number = pickBelow(context, 4);
    b.make<cf::SwitchOp>(number, arms[0], ValueRange(), ArrayRef<int32_t>{0, 2},
                         BlockRange{arms[1], arms[random.below(2)]},
                         ArrayRef<ValueRange>{ValueRange(), ValueRange()});
  }
  for (Block *block : arms) {
    b.setInsertionPointToEnd(block);
    if (block == arms[1] && random.percent(40))
      b.make<scf::YieldOp>(arm());
    else
      b.make<cf::BranchOp>(end, arm());
  }
  b.setInsertionPointToEnd(end);
  b.make<scf::YieldOp>(end->getArguments());
  return op.getResults();
}

bool Generator::makeBranch(Context &context) {
  --nestingLeft;
  Carried carried = pickCarried(context);
  Values arrays = getArrays(context, carried);
  Types types = carried.types;
  llvm::append_range(types, ValueRange(arrays).getTypes());
  receive(context, carried, branch(context, types, [&] {
            Context inner = nest(context);
            makeStatements(inner, 3);
            return send(inner, carried, arrays);
          }));
  return true;
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

Values Generator::repeat(const Context &context, Count rounds, ValueRange state,
                         Round round) {
  switch (random.below(7)) {
  case 0:
    return b.foldValues({b.u32(0), rounds.value}, random.oneOf({1, 1, 2}),
                        state, round);
  case 1:
    return repeatByBlocks(context, rounds, state, round);
  case 2:
  case 3: {
    Values last =
        b.doWhileValues(prepend(b.u32(0), state), [&](ValueRange now) {
          U32 i(b, now[0]);
          Values next{i + 1 < rounds.value, i + 1};
          next.append(round(i, now.drop_front()));
          return next;
        });
    return Values(ArrayRef(last).drop_front());
  }
  default:
    return repeatByCounter(context, rounds, state, round);
  }
}

/// One bound is often a limit of the type. If the other wraps, the loop only
/// gets shorter.
Values Generator::repeatByCounter(const Context &context, Count rounds,
                                  ValueRange state, Round round) {
  Sort sort = pickIntegerSort();
  Type type = typeOf(b.getContext(), sort);
  bool isUnsigned = sort.width == 1 || random.percent(40);
  uint64_t largest = isUnsigned ? sort.mask() : sort.signBit() - 1;
  auto number = [&](uint64_t bits) {
    return emitConstant(b, b.getLoc(), sort, bits);
  };

  uint64_t stride =
      largest & (random.percent(60) ? random.below(8) : pickBits(random, sort));
  Value step = number(std::max<uint64_t>(stride, 1));
  if (random.percent(40)) {
    step = b.make<arith::AndIOp>(pickValue(context, type), step);
    step = b.make<arith::OrIOp>(step, number(1));
  }
  Value distance = b.make<arith::MulIOp>(
      step, emitResize(b, b.getLoc(), rounds.value, sort));
  distance = b.make<arith::AddIOp>(distance, number(random.below(2)));
  Value lower, upper;
  if (random.percent(50)) {
    upper = number(largest - random.below(3));
    lower = b.make<arith::SubIOp>(upper, distance);
  } else {
    lower = random.percent(50) ? number(pickBits(random, sort))
                               : pickValue(context, type);
    upper = b.make<arith::AddIOp>(lower, distance);
  }

  auto loop =
      b.make<scf::ForOp>(lower, upper, step, state, nullptr, isUnsigned);
  OpBuilder::InsertionGuard guard(b);
  loop.getBody()->clear();
  b.setInsertionPointToStart(loop.getBody());
  U32 counter(b, emitResize(b, b.getLoc(), loop.getInductionVar(), sorts::i32));
  b.make<scf::YieldOp>(round(counter, loop.getRegionIterArgs()));
  return loop.getResults();
}

/// A loop of `cf` branches, which may have two exits.
Values Generator::repeatByBlocks(const Context &context, Count rounds,
                                 ValueRange state, Round round) {
  auto op = b.make<scf::ExecuteRegionOp>(state.getTypes());
  Region &region = op.getRegion();
  OpBuilder::InsertionGuard guard(b);
  b.createBlock(&region);
  Values initial = prepend(b.u32(0), state);
  Block *head = addBlock(region, ValueRange(initial).getTypes());
  Block *body = addBlock(region), *end = addBlock(region, state.getTypes());
  b.make<cf::BranchOp>(head, initial);

  b.setInsertionPointToEnd(head);
  U32 i(b, head->getArgument(0));
  ValueRange now = head->getArguments().drop_front();
  b.make<cf::CondBranchOp>(i < rounds.value, body, ValueRange(), end, now);

  b.setInsertionPointToEnd(body);
  Values next = round(i, now), again = prepend(i + 1, next);
  if (random.percent(50))
    b.make<cf::BranchOp>(head, again);
  else
    b.make<cf::CondBranchOp>(i != pickBelow(context, 4), head, again, end,
                             next);

  b.setInsertionPointToEnd(end);
  b.make<scf::YieldOp>(end->getArguments());
  return op.getResults();
}

bool Generator::makeLoop(Context &context) {
  --nestingLeft;
  // A `while` loop looks for faults once in 64 rounds.
  Count rounds = pickCount(context, random.percent(10) ? 70 : 4);
  Carried carried = pickCarried(context);
  Values state = send(context, carried, getArrays(context, carried));
  receive(context, carried,
          repeat(context, rounds, state, [&](U32 i, ValueRange now) {
            Context inner = nest(context, rounds.limit + 1);
            receive(inner, carried, now);
            inner.values.push_back(i);
            makeStatements(inner, 3);
            return send(inner, carried, now.take_back(carried.arrays.size()));
          }));
  return true;
}

/// A loop with code on both sides of its condition, in a named region.
bool Generator::makeWhile(Context &context) {
  --nestingLeft;
  Count rounds = pickCount(context, 3);
  auto makePart = [&](Region &region) {
    Block *block = b.createBlock(&region, {}, b.getI32Type(), b.getLoc());
    U32 round(b, block->getArgument(0));
    Context inner = nest(context, rounds.limit + 1);
    inner.values.push_back(round);
    makeStatements(inner, 2);
    return round;
  };
  context.values.push_back(b.region("while", [&] {
    auto loop = b.make<scf::WhileOp>(b.getI32Type(), Value(b.u32(0)));
    OpBuilder::InsertionGuard guard(b);
    U32 round = makePart(loop.getBefore());
    b.make<scf::ConditionOp>(round < rounds.value, Value(round));
    b.make<scf::YieldOp>(Value(makePart(loop.getAfter()) + 1));
    return U32(b, loop.getResult(0));
  }));
  return true;
}

/// A loop that hands on the results of a branch, mostly one on the loop's own
/// condition. Upstream's canonicaliser moves such a branch into the body.
bool Generator::makeForwardingWhile(Context &context) {
  --nestingLeft;
  Count rounds = pickCount(context, 4);
  Carried carried = pickCarried(context);
  size_t arrays = carried.arrays.size();
  Values initial =
      prepend(b.u32(0), send(context, carried, getArrays(context, carried)));
  ValueRange values(initial);
  Types types(values.getTypes());
  // The state is followed by some of its scalars once more.
  SmallVector<size_t> twice(random.below(3));
  for (size_t &position : twice) {
    position = random.below(initial.size() - arrays);
    types.push_back(initial[position].getType());
  }
  bool forwardsCondition = random.percent(30);
  if (forwardsCondition)
    types.push_back(b.getI1Type());
  auto enter = [&](Context &into, ValueRange state) {
    receive(into, carried, state.slice(1, initial.size() - 1));
    remember(into, state.drop_front(initial.size()));
  };

  auto loop = b.make<scf::WhileOp>(types, initial);
  {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToEnd(addBlock(loop.getBefore(), values.getTypes()));
    ValueRange now = loop.getBeforeArguments();
    Context before = nest(context, rounds.limit + 1);
    enter(before, now);
    Bool goes = U32(b, now[0]) < rounds.value;
    auto arm = [&](bool isBusy) {
      Context inner = before;
      if (isBusy)
        makeStatements(inner, 2);
      return prepend(now[0], send(inner, carried, now.take_back(arrays)));
    };
    Values chosen = b.chooseValues(
        random.percent(80) ? goes : pickCondition(before),
        [&] { return arm(true); }, [&] { return arm(random.percent(20)); });
    Values forwarded = chosen;
    if (random.percent(50))
      forwarded[0] = now[0];
    for (size_t position : twice)
      forwarded.push_back(chosen[position]);
    if (forwardsCondition)
      forwarded.push_back(goes);
    b.make<scf::ConditionOp>(goes, forwarded);

    b.setInsertionPointToEnd(addBlock(loop.getAfter(), types));
    now = loop.getAfterArguments();
    Context after = nest(context, rounds.limit);
    enter(after, now);
    makeBody(after, 1);
    Value next = U32(b, now[0]) + 1;
    b.make<scf::YieldOp>(
        prepend(next, send(after, carried,
                           now.take_front(initial.size()).take_back(arrays))));
  }
  enter(context, loop.getResults());
  return true;
}
