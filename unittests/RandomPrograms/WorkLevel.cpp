//===- WorkLevel.cpp - Parallel ops ---------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/Generator.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

/// So close to 2^32 that a careless step wraps.
static uint32_t highStart(uint32_t length) { return ~0u - length; }

Generator::ItemSet Generator::pickItems(const Context &context,
                                        uint32_t limit) {
  Count count = context.roundSize && random.percent(80) &&
                        afford(context, ~0u) >= context.roundSize->limit
                    ? *context.roundSize
                    : pickCount(context, limit);
  ItemSet set{Items(count.value), count.limit,
              enterItems(context, count.limit)};
  if (random.percent(8)) {
    set.base = highStart(count.limit);
    set.items.range = {b.u32(set.base), count.value + set.base};
    return set;
  }
  if (random.percent(30))
    set.items.range.begin = pickBelow(context, count.limit / 2 + 2);
  std::optional<Array> mask = pickArray(set.inner, [](const Array &array) {
    return array.right == Right::Read && array.holdsBits();
  });
  if (mask && random.percent(30))
    set.items.mask = mask->bits();
  return set;
}

void Generator::makeWork(Context &context, unsigned most) {
  for (unsigned left = pickLength(most); left;
       left = statementsLeft > 0 ? left - 1 : 0) {
    if (random.percent(55))
      makeStatements(context, 3);
    makeParallelOp(context);
  }
  if (random.percent(60))
    makeBody(context, 3);
}

bool Generator::makeParallelOp(Context &context) {
  using G = Generator;
  // A parallel op takes as long to compile as several statements.
  statementsLeft -= 3;
  unsigned nests = --nestingLeft > 0 && context.depth < 3;
  makeOneOf(context, {{6, &G::makeForall},
                      {7, &G::makeExpand},
                      {3, &G::makeFind},
                      {2, &G::makeScan},
                      {3, &G::makeFold},
                      {1, &G::makeRowSums},
                      {5, &G::makeRowLoop},
                      {2, &G::makeSort},
                      {2, &G::makeBuckets},
                      {2, &G::makeIntersect},
                      {2, &G::makeScratch},
                      {1, &G::makeQueueVisit},
                      {4, &G::makeRacyBranch},
                      {3 * nests, &G::makeTasks},
                      {6 * nests, &G::makeFixpoint}});
  return true;
}

bool Generator::makeForall(Context &context) {
  ItemSet set = pickItems(context, random.oneOf({5, 40, 300, 1100, 9000}));
  b.forall(set.items, [&](U32 item) {
    Context inner = set.enter(item);
    if (random.percent(30))
      makeStages(inner, 1 + random.below(3));
    else
      makeBody(inner, 4);
  });
  return true;
}

/// Code between prefetches, some of it behind a branch that ends the item.
void Generator::makeStages(Context &context, unsigned stages) {
  U32 index = pick(context);
  for (const Array &array : context.arrays)
    array.buffer.prefetch(index);
  for (const AnyQueue &queue : context.queues) {
    queue.slots.prefetch(index);
    queue.counter.prefetch(index);
  }
  if (stages == 0)
    return makeBody(context, 2);
  makeStatements(context, 2);
  b.when(random.percent(50) ? pickCondition(context) : b.boolean(true),
         [&] { makeStages(context, stages - 1); });
}

//===----------------------------------------------------------------------===//
// Rows
//===----------------------------------------------------------------------===//

Generator::Rows Generator::pickRows(const Context &context, const ItemSet &set,
                                    bool isWriteFree) {
  // Every `period`th row is long.
  uint32_t usual = afford(set.inner, random.oneOf({2, 7, 45}));
  uint32_t longest = afford(context, random.oneOf({40, 270, 1100, 8300}));
  uint32_t longRows = afford(context, ~0u) / longest;
  uint32_t period = std::max<uint32_t>(llvm::divideCeil(set.limit, longRows),
                                       random.oneOf({1, 9, 50}));
  Rows rows{std::make_unique<Region>(), {b.getI32Type()}, set.inner};
  rows.inner.runs *= usual + longest / period + 1;

  OpBuilder::InsertionGuard guard(b);
  Block *block =
      b.createBlock(rows.region.get(), {}, b.getI32Type(), b.getLoc());
  U32 item(b, block->getArgument(0));
  Context inner = set.enter(item);
  inner.isWriteFree = isWriteFree;
  if (random.percent(70))
    makeStatements(inner, 2);
  U32 shortLength = pickBelow(inner, usual + 1);
  U32 longLength = longest - pickBelow(inner, 20) % longest;
  U32 length = b.select(*inner.key % period == 0, longLength, shortLength);
  U32 begin = pickBelow(inner, 500) + 1;
  rows.bound = 500 + std::max(longest, usual);
  if (random.percent(10)) {
    begin = b.u32(highStart(std::max(longest, usual)));
    rows.bound = ~0u;
  }
  U32 end = begin + length;
  if (random.percent(20))
    end = b.select(pickCondition(inner), end, begin - 1);
  Values carried{item, begin};
  carried.append(pickValues(inner, pickTypes(random.percent(15) ? 8 : 2)));
  llvm::append_range(rows.arguments, ValueRange(carried).getTypes());
  b.make<RangeOp>(begin, end, carried);
  return rows;
}

/// Goes on in `region`, whose element is the context's last value.
Context Generator::enterRegion(Region &region, const Rows &rows) {
  Block *block =
      b.createBlock(&region, {}, rows.arguments,
                    SmallVector<Location>(rows.arguments.size(), b.getLoc()));
  Context inner = rows.inner;
  remember(inner, block->getArguments().drop_front());
  remember(inner, block->getArgument(0));
  return inner;
}

bool Generator::makeExpand(Context &context) {
  using enum Schedule;
  auto schedule = random.oneOf<Schedule>(
      {Balanced, Balanced, Balanced, Balanced, Thread, Team, Group});
  ItemSet set = pickItems(
      context, schedule == Group ? 6 : random.oneOf({3, 40, 170, 1100}));
  Rows rows = pickRows(context, set, /*isWriteFree=*/schedule == Group);
  auto op = b.make<ExpandOp>(set.items.range.begin, set.items.range.end,
                             set.items.mask, schedule);
  op.getRangeRegion().takeBody(*rows.region);

  OpBuilder::InsertionGuard guard(b);
  Region &body = op.getBodyRegion();
  Context inner = enterRegion(body, rows);
  U32 element = inner.values.back();
  if (rows.bound != ~0u && random.percent(40)) {
    // As in a graph, the element leads to a node.
    uint32_t nodes = random.oneOf({40, 3000});
    Words targets(b, addArray(b.getI32Type(), rows.bound, Access::Read).buffer);
    for (uint64_t &target : result.inputs.back())
      target = random.below(nodes);
    U32 target = targets[element];
    Array marks = addArray(b.getI32Type(), nodes);
    if (random.percent(50))
      marks.bits().set(target);
    else
      marks.buffer.reduceValue(Combiner::Add, target, pick(inner));
    inner.values.push_back(target);
  }
  if (random.percent(30)) {
    // One element goes on with what its item owns.
    b.when(element - U32(b, body.getArgument(2)) == random.oneOf({0, 1, 33}),
           [&] {
             Context owner = nest(inner);
             owner.key = U32(b, body.getArgument(1)) - set.base;
             makeBody(owner, 3);
           });
  }
  makeBody(inner, 3);
  if (random.percent(50) && !makeClaim(inner)) {
    Array filter = addArray(b.getI32Type(), 16, Access::Read);
    b.when(filter.bits().contains(element & 511), [&] { makeBody(inner, 2); });
  }
  b.make<YieldOp>();
  return true;
}

bool Generator::makeFind(Context &context) {
  ItemSet set = pickItems(context, random.oneOf({3, 40, 170, 1100}));
  Rows rows = pickRows(context, set, /*isWriteFree=*/false);
  auto op = b.make<FindOp>(set.items.range.begin, set.items.range.end,
                           set.items.mask);
  op.getRangeRegion().takeBody(*rows.region);
  auto enter = [&](Region &region) {
    Context inner = enterRegion(region, rows);
    inner.key = U32(b, region.getArgument(1)) - set.base;
    return inner;
  };

  OpBuilder::InsertionGuard guard(b);
  Region &predicate = op.getPredicateRegion();
  Context trying = enter(predicate);
  trying.isWriteFree = true;
  U32 position = trying.values.back() - U32(b, predicate.getArgument(2));
  makeStatements(trying, 2);
  Bool matches = pickCondition(trying);
  bool isUnique = random.percent(50);
  if (isUnique)
    matches =
        matches & (position == (*trying.key * 7) % random.oneOf({2, 40, 260}));
  else if (random.percent(50))
    matches = matches & (position >= random.oneOf({1, 31, 32, 64}));
  // As in a graph, both regions look up where the element leads.
  Words targets;
  if (rows.bound != ~0u && random.percent(60)) {
    targets = {b, addArray(b.getI32Type(), rows.bound, Access::Read).buffer,
               /*inBounds=*/random.percent(80)};
    matches = matches & (targets[U32(b, predicate.getArgument(0))] % 4 != 3);
  }
  b.make<YieldOp>(Value(matches));

  Context found = enter(op.getBodyRegion());
  found.runs = set.inner.runs;
  if (targets.exists()) {
    U32 target = targets[found.values.back()];
    // Of an unspecified match, only what the predicate asks is known.
    Words(b, addArray(b.getI32Type(), 1).buffer)
        .reduce(Combiner::Add, 0,
                isUnique ? target : (target % 4 != 3).to<uint32_t>());
  }
  if (!isUnique)
    found.values.pop_back();
  makeBody(found, 3);
  b.make<YieldOp>();
  return true;
}

//===----------------------------------------------------------------------===//
// The other ops
//===----------------------------------------------------------------------===//

bool Generator::makeScan(Context &context) {
  ItemSet set = pickItems(context, random.oneOf({5, 70, 300, 2500}));
  auto scan = [&]<typename Sum>(Sum) {
    Sum total = b.scan(
        set.items,
        [&](U32 item) {
          Context inner = set.enter(item);
          inner.isWriteFree = true;
          makeStatements(inner, 2);
          return Sum(b, pickValue(inner, Sum::type(b)));
        },
        [&](U32 item, Sum before, Sum value) {
          Context inner = set.enter(item);
          remember(inner, {Value(value), Value(before)});
          makeBody(inner, 3);
        });
    remember(context, Value(total));
  };
  if (random.percent(70))
    scan(U32());
  else
    scan(U64());
  return true;
}

bool Generator::makeScratch(Context &context) {
  uint32_t length = afford(context, random.oneOf({1, 3, 70, 400}));
  U32 size = random.percent(50) ? b.u32(length) : (small & 3) + length;
  if (random.percent(20))
    size = b.scratch("measured", size + 2).slice(2, ~0u).size();
  if (random.percent(20)) {
    context.queues.push_back(
        {b.uninitializedScratch("slots", size), b.scratch("counter", 1)});
    return true;
  }
  Type element = pickElementType();
  Value buffer = b.scratchValue("scratch", element, size, false);
  // It takes the place of another, so that it is likely to be used.
  context.arrays[random.below(context.arrays.size())] = {
      {b, buffer}, Right::Free, Combiner::Add, length};
  return true;
}

/// Visits a queue's values, unless it has overflowed and lost some.
bool Generator::makeQueueVisit(Context &context) {
  if (context.queues.empty())
    return false;
  size_t position = random.below(context.queues.size());
  AnyQueue queue = context.queues[position];
  if (!queue.isExclusive)
    return false;
  uint32_t limit = afford(context, 5000);
  U32 count = queue.counter[0];
  Bool isWhole = count <= min(queue.slots.size(), limit);
  Context inner = enterItems(context, limit);
  inner.queues.erase(inner.queues.begin() + position);
  b.forall(b.select(isWhole, count, b.u32(0)), [&](U32 slot) {
    remember(inner, queue.slots.loadValue(slot));
    makeBody(inner, 3);
  });
  return true;
}

/// Tasks race to set bits. Whatever one sees, its invocations must agree.
bool Generator::makeRacyBranch(Context &context) {
  if (b.getGroup() != Group::Workgroup)
    return false;
  Bitset bits = addArray(b.getI32Type(), 1).bits();
  result.inputs.back() = {0};
  b.loop({b.u32(0), b.u32(32)}, [&](U32 bit) {
    b.when(!bits.contains(bit), [&] {
      b.scan(
          bit + 1, [&](U32) { return b.u32(1); },
          [&](U32, U32 before, U32) { bits.set(before); });
    });
  });
  return true;
}

bool Generator::makeTasks(Context &context) {
  if (b.getGroup() != Group::Grid)
    return false;
  Count count = pickCount(context, random.oneOf({1, 3, 9}));
  uint32_t first = random.oneOf({0, 0, 2});
  b.tasks(Span{b.u32(first), count.value + first}, [&](U32 task) {
    Context inner = enterGroup(context, task - first, count.limit);
    if (random.percent(60))
      makeScratch(inner);
    makeWork(inner, 2);
  });
  return true;
}

bool Generator::makeFixpoint(Context &context) {
  Count rounds = pickCount(context, 2 + random.below(4));
  // Rounds fall on both sides of the limits of narrowing, by their number of
  // items or by their estimate.
  bool hasEstimate = random.percent(50);
  uint32_t limit =
      afford(nest(context, rounds.limit), hasEstimate ? 200 : 10000);
  auto pickSizes = [&](const Context &from, U32 round) {
    U32 hash = (pick(from) + round) * 0x9e3779b1;
    U32 size = (limit - (hash & 7) % limit) >> ((hash >> 30) * 2);
    return Values{size, (hash >> 17) >> ((hash >> 9) & 3)};
  };

  Types types = pickTypes(3);
  Values initial{b.u32(0)};
  initial.append(pickSizes(context, b.u32(0)));
  initial.append(pickValues(context, types));
  SmallVector<size_t> swapped;
  for (auto [i, array] : llvm::enumerate(context.arrays))
    if (array.right == Right::Free && array.holdsBits() && swapped.size() < 3 &&
        random.percent(50))
      swapped.push_back(i);
  uint32_t leastLength = ~0u;
  for (size_t i : swapped) {
    initial.push_back(context.arrays[i].buffer);
    leastLength = std::min(leastLength, context.arrays[i].leastLength);
  }
  auto receive = [&](Context &into, ValueRange state) {
    remember(into, state.drop_back(swapped.size()));
    for (auto [i, buffer] : llvm::zip(swapped, state.take_back(swapped.size())))
      into.arrays[i] = {{b, buffer}, Right::Free, Combiner::Add, leastLength};
  };

  auto round = [&](ValueRange state) {
    Context inner = nest(context, rounds.limit);
    receive(inner, state);
    inner.roundSize = Count{U32(b, state[1]), limit};
    makeWork(inner, 2);
    U32 number = U32(b, state[0]) + 1;
    Values next{number < rounds.value, number};
    next.append(pickSizes(inner, number));
    next.append(pickValues(inner, types));
    ValueRange buffers = state.take_back(swapped.size());
    for (size_t i = 0; i < buffers.size(); ++i)
      next.push_back(buffers[(i + 1) % buffers.size()]);
    return next;
  };
  receive(context,
          b.fixpointValues(initial, round,
                           hasEstimate ? std::optional(2u) : std::nullopt));
  return true;
}
