//===- Composites.cpp - Folds, sorts, buckets and intersections -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/Generator.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

Words Generator::addWords(uint32_t length,
                          function_ref<uint32_t(uint32_t)> wordAt) {
  Words words(b, addArray(b.getI32Type(), length, Access::Read).buffer);
  for (auto [i, word] : llvm::enumerate(result.inputs.back()))
    word = wordAt(i);
  return words;
}

Generator::Types Generator::pickFolded(SmallVectorImpl<Combiner> &kinds) {
  Types types = pickTypes(2);
  types.push_back(random.percent(30) ? b.getF32Type() : pickElementType());
  for (Type type : types)
    kinds.push_back(pickCombiner(type));
  return types;
}

/// A sum of exact floats is the same in any order, and one of the others shows
/// its order.
Value Generator::pickTerm(const Context &context, Type type, bool isExact) {
  if (!isa<FloatType>(type))
    return pickValue(context, type);
  U32 word = isExact ? pick(context) % 64 : pick(context) * 0x9e3779b1;
  return type.isF32() ? Value(word.to<float>())
                      : word.to<double>() / (isExact ? 1 : 7);
}

/// Unlike `remember`, this loses none of a float's low bits.
void Generator::rememberBits(Context &context, ValueRange values) {
  for (Value value : values)
    remember(context, isa<FloatType>(value.getType())
                          ? b.make<arith::BitcastOp>(
                                b.getIntegerType(
                                    value.getType().getIntOrFloatBitWidth()),
                                value)
                          : value);
}

static Value combineBy(ProgramBuilder &b, Combiner kind, Value lhs, Value rhs) {
  using enum arith::AtomicRMWKind;
  // In the order of `Combiner`.
  constexpr arith::AtomicRMWKind kinds[] = {addi,   andi,     ori,     xori,
                                            minu,   maxu,     mins,    maxs,
                                            assign, minimumf, maximumf};
  bool addsFloats = kind == Combiner::Add && isa<FloatType>(lhs.getType());
  return arith::getReductionOp(addsFloats ? addf : kinds[size_t(kind)], b,
                               b.getLoc(), lhs, rhs);
}

bool Generator::makeFold(Context &context) {
  ItemSet set = pickItems(context, random.oneOf({3, 40, 170, 1100}));
  Rows rows = pickRows(context, set, /*isWriteFree=*/false);
  // Only a result that no element can change any more may stop early.
  bool stops = random.percent(30), isOrdered = random.percent(40);
  SmallVector<Combiner> kinds;
  Types types = stops ? Types{b.getI32Type()} : pickFolded(kinds);
  if (stops)
    kinds.push_back(Combiner::MinU);
  auto attributes = llvm::map_to_vector(kinds, [&](Combiner kind) -> Attribute {
    return b.getAttr<CombinerAttr>(kind);
  });
  auto op =
      b.make<FoldOp>(set.items.range.begin, set.items.range.end, set.items.mask,
                     b.getArrayAttr(attributes), isOrdered);
  op.getRangeRegion().takeBody(*rows.region);
  auto pickTerms = [&](const Context &from) {
    return llvm::map_to_vector(
        types, [&](Type type) { return pickTerm(from, type, !isOrdered); });
  };

  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPoint(op.getRange());
  op.getRange()->insertOperands(2, pickTerms(set.enter(U32(b, op.getItem()))));
  Context element = enterRegion(op.getValueRegion(), rows);
  element.isWriteFree = true;
  if (random.percent(50))
    makeStatements(element, 2);
  b.make<YieldOp>(
      stops ? Values{pick(element) * 0x9e3779b1 % random.oneOf({3, 50, 5000})}
            : pickTerms(element));

  TypeRange carried = op.getRange().getCarried().getTypes();
  if (stops) {
    b.setInsertionPointToStart(addBlock(op.getUntilRegion(), carried));
    b.make<YieldOp>(Value(U32(b, op.getUntilRegion().getArgument(0)) == 0));
  }
  b.setInsertionPointToStart(addBlock(op.getBodyRegion(), carried));
  ValueRange arguments = op.getBodyRegion().getArguments();
  Context item = set.enter(U32(b, arguments[types.size()]));
  remember(item, arguments.drop_front(types.size() + 1));
  rememberBits(item, arguments.take_front(types.size()));
  // Tasks would race for the elements.
  if (b.getGroup() == Group::Grid)
    Words(b, addArray(b.getI32Type(), set.limit).buffer)
        .store(*item.key, pick(item));
  makeBody(item, 3);
  b.make<YieldOp>();
  return true;
}

/// An `expand` that only reduces, into elements that its items choose.
bool Generator::makeRowSums(Context &context) {
  ItemSet set = pickItems(context, random.oneOf({3, 40, 170, 1100}));
  Rows rows = pickRows(context, set, /*isWriteFree=*/false);
  auto op = b.make<ExpandOp>(set.items.range.begin, set.items.range.end,
                             set.items.mask);
  op.getRangeRegion().takeBody(*rows.region);
  OpBuilder::InsertionGuard guard(b);
  Context element = enterRegion(op.getBodyRegion(), rows);
  for (unsigned left = 1 + random.below(2); left; --left) {
    // The rows carry their item, and then their start.
    bool byItem = set.base == 0 && random.percent(70);
    if (!byItem && rows.bound == ~0u)
      continue;
    Type type = pickElementType();
    AnyBuffer sums = addArray(type, byItem ? set.limit : rows.bound).buffer;
    b.when(random.percent(40) ? pickCondition(element) : b.boolean(true), [&] {
      sums.reduceValue(pickCombiner(type),
                       U32(b, op.getBodyRegion().getArgument(byItem ? 1 : 2)),
                       pickValue(element, type));
    });
  }
  b.make<YieldOp>();
  return true;
}

/// A loop over a row of a graph, as a user would write it.
void Generator::makeRow(Context &item, Words offsets, uint32_t edges,
                        unsigned branches) {
  if (branches != 0) {
    auto inside = [&] {
      Context inner = nest(item);
      makeRow(inner, offsets, edges, branches - 1);
      return pick(inner);
    };
    if (random.percent(50))
      return b.when(pickCondition(item), [&] { inside(); });
    return item.values.push_back(
        b.choose(pickCondition(item), inside, [&] { return pick(item); }));
  }
  if (random.percent(40))
    makeStatements(item, 2);
  Words targets = addWords(edges + random.oneOf({0, 60}),
                           [&](uint32_t) { return random.below(300); });
  Words values(b, addArray(b.getI32Type(), 300, Access::Read).buffer);
  U32 begin = offsets[*item.key], end = offsets[*item.key + 1];
  // A signed loop starts below zero, and another counts along a slice.
  bool isSigned = random.percent(40), isWide = random.percent(30),
       isSliced = random.percent(15);
  uint32_t below = isSigned ? random.oneOf({0u, edges / 2}) : 0;
  if (isSliced) {
    targets = targets.slice(begin, saturatingSub(end, begin));
    begin = b.u32(0);
    end = targets.size();
  }
  auto widen = [&](U32 word) -> Value {
    return !isWide    ? Value(word)
           : isSigned ? Value(word.to<int32_t>().to<int64_t>())
                      : word.to<uint64_t>();
  };
  SmallVector<Combiner> kinds;
  Types types = random.percent(60) ? pickFolded(kinds) : Types();
  auto starts = llvm::map_to_vector(
      types, [&](Type type) { return pickTerm(item, type, false); });
  auto loop = b.make<scf::ForOp>(widen(begin - below), widen(end - below),
                                 widen(b.u32(1)), starts, nullptr, !isSigned);

  OpBuilder::InsertionGuard guard(b);
  loop.getBody()->clear();
  b.setInsertionPointToStart(loop.getBody());
  Context round = nest(item);
  round.runs = maxRuns;
  U32 edge = U64(b, loop.getInductionVar()).to<uint32_t>() + below,
      target = targets[edge];
  round.values.insert(round.values.end(), {target, values[target]});
  Values next;
  for (auto [kind, before] : llvm::zip(kinds, loop.getRegionIterArgs())) {
    auto step = [&] {
      return Values{
          combineBy(b, kind, before, pickTerm(round, before.getType(), false))};
    };
    Value after = random.percent(30)
                      ? b.chooseValues(pickCondition(round), step,
                                       [&] { return Values{before}; })[0]
                      : step()[0];
    if (random.percent(20))
      after = b.selectValue(pickCondition(round), after, before);
    if (kind == Combiner::MinU && before.getType().isInteger(32) &&
        random.percent(50)) {
      U32 term = pick(round), least(b, before);
      after = b.select(term > least, least, term);
    }
    // No kind can do this.
    if (before.getType().isInteger(32) && random.percent(20))
      after = U32(b, after) * 31;
    next.push_back(after);
  }
  if (types.empty()) {
    Array marks = addArray(b.getI32Type(), std::max(300u, edges));
    if (random.percent(25))
      b.when(marks.bits().insert(target), [&] {
        Words(b, addArray(b.getI32Type(), 300).buffer).store(target, 7);
      });
    else if (random.percent(50))
      marks.buffer.reduceValue(Combiner::Add,
                               random.percent(50) ? target : *item.key % 300,
                               pick(round));
    else
      makeBody(round, 2);
  }
  b.make<scf::YieldOp>(next);
  b.setInsertionPointAfter(loop);
  rememberBits(item, loop.getResults());
  if (!types.empty())
    makeBody(item, 2);
}

bool Generator::makeRowLoop(Context &context) {
  ItemSet set = pickItems(context, random.oneOf({3, 40, 170}));
  uint32_t usual = afford(set.inner, random.oneOf({3, 9, 120})), edges = 0;
  uint32_t giant = random.below(2 * set.limit);
  Words offsets = addWords(set.limit + 1, [&](uint32_t row) {
    return edges +=
           row == giant ? afford(context, 2500) : random.below(usual + 1);
  });
  b.forall(set.items, [&](U32 number) {
    Context item = set.enter(number);
    bool isWatched = random.percent(60);
    makeRow(item, offsets, edges, random.oneOf({0, 0, 1, 2}));
    if (isWatched && b.getGroup() == Group::Grid)
      Words(b, addArray(b.getI32Type(), set.limit).buffer)
          .store(*item.key, item.values.back());
  });
  return true;
}

bool Generator::makeSort(Context &context) {
  ItemSet set = pickItems(context, random.oneOf({5, 70, 2000, 9000}));
  SortKeys keys{.capacity = b.u32(set.limit)};
  uint32_t bound = random.oneOf({0, 1, 7, 300, 5000, 70000});
  if (bound != 0 || random.percent(30))
    keys.bound = random.percent(50) ? b.u32(bound) : zero + bound;
  // Tasks would race for the offsets.
  if (Value(keys.bound) && bound < 70000 && b.getGroup() == Group::Grid &&
      random.percent(70))
    keys.offsets =
        Words(b, addArray(b.getI32Type(), bound + 1 + random.below(2)).buffer);
  auto op =
      b.make<SortOp>(b.getI32Type(), set.items.range.begin, set.items.range.end,
                     keys.capacity, keys.bound, keys.offsets);
  {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(addBlock(op.getKeyRegion(), b.getI32Type()));
    Context item = set.enter(U32(b, op.getItem()));
    item.key.reset();
    item.isWriteFree = true;
    makeStatements(item, 2);
    U32 key = pick(item) * 0x9e3779b1;
    Values row{bound ? key % (bound + bound / 8 + 1)
                     : key & random.oneOf({~0u, 0xFF0000F0}),
               op.getItem()};
    row.append(pickValues(item, pickTypes(random.percent(20) ? 6 : 1)));
    b.make<YieldOp>(row);

    row.insert(row.begin(), key);
    b.setInsertionPointToStart(
        addBlock(op.getBodyRegion(), ValueRange(row).getTypes()));
    Context place = set.inner;
    place.key = U32(b, op.getBodyRegion().getArgument(0));
    remember(place, op.getBodyRegion().getArguments());
    if (b.getGroup() == Group::Grid)
      Words(b, addArray(b.getI32Type(), set.limit).buffer)
          .store(*place.key, U32(b, op.getBodyRegion().getArgument(2)));
    makeBody(place, 2);
    b.make<YieldOp>();
  }
  remember(context, Value(op.getCount()));
  return true;
}

bool Generator::makeBuckets(Context &context) {
  // Priorities rise, or items do, so each is taken a few times at most.
  constexpr uint32_t priorities = 4;
  uint32_t count = afford(nest(context, 64), random.oneOf({3, 40, 1100})),
           first = random.below(3);
  uint32_t gap = random.oneOf({1, 1, 1 << 30});
  Context inner = enterItems(context, uint64_t(count) * 64);
  auto enter = [&](U32 item) {
    Context entered = inner;
    entered.key = item;
    entered.values.push_back(item);
    return entered;
  };
  Words history(b, addArray(b.getI32Type(), count).buffer);
  b.buckets(
      Span{b.u32(first), zero + count},
      [&](U32 item) {
        Context own = enter(item);
        return b.select(pickBelow(own, random.oneOf({1, 5, 50})) == 0,
                        pickBelow(own, priorities) * gap, b.u32(b.notWaiting));
      },
      [&](U32 item, U32 priority) {
        Context own = enter(item);
        own.values.push_back(priority);
        // What a round sees of the others shows their order.
        if (b.getGroup() == Group::Grid)
          history.store(item, history[item] * 31 + priority + 1);
        makeBody(own, 2);
        return Span{b.u32(0), pickBelow(own, 4)}.carrying(item, priority,
                                                          pick(own));
      },
      [&](U32 element, U32 item, U32 priority, U32 other) {
        Context each = inner;
        each.values.insert(each.values.end(),
                           {priority, other, element + item});
        makeBody(each, 2);
        U32 later = priority / gap + 1 + pickBelow(each, 2),
            child = 2 * item + 1 + element;
        b.when(count > first ? later < priorities : b.boolean(false), [&] {
          b.put(first + pickBelow(each, std::max(count, first + 1) - first),
                later * gap);
        });
        b.when(child < count, [&] { b.put(child, priority / 2); });
      });
  return true;
}

bool Generator::makeIntersect(Context &context) {
  ItemSet set = pickItems(nest(context, 32), random.oneOf({3, 40, 300}));
  set.items.mask = {};
  constexpr uint32_t length = 400;
  auto addKeys = [&] {
    uint32_t key = 0;
    return addWords(length,
                    [&](uint32_t) { return key += 1 + random.below(3); });
  };
  RowKeys keys{addKeys()};
  keys.other = random.percent(30) ? keys.own : addKeys();
  if (random.percent(80))
    keys.bound = zero + random.oneOf({0, 100, 3 * length + 1});
  // Rows are short, long, empty or past the end.
  auto pickRow = [&](const Context &from) {
    U32 hash = pick(from) * 0x9e3779b1, begin = (hash >> 8) % 23;
    return Span{begin, b.select((hash >> 29) == 0, hash % (length + 50),
                                begin + hash % 12 - 1)};
  };
  auto enter = [&](std::initializer_list<U32> values) {
    Context inner = set.inner;
    inner.values.insert(inner.values.end(), values);
    return inner;
  };
  bool usesOwnPlace = random.percent(25);
  Words sums(b, addArray(b.getI32Type(), 1).buffer);
  b.intersect(
      set.items, keys,
      [&](U32 number) {
        Context item = set.enter(number);
        Span own = pickRow(item);
        return Span{b.u32(1), pickBelow(item, 7)}.carrying(own.begin, own.end,
                                                           pick(item));
      },
      [&](U32 partner, U32 value) {
        return pickRow(enter({value + partner})).carrying(value ^ partner);
      },
      [&](U32 own, U32 other, U32 value) {
        Context common =
            enter({value, other, usesOwnPlace ? own * other : other + 1});
        sums.reduce(Combiner::Add, 0, common.values.back());
        makeBody(common, 1);
      });
  return true;
}
