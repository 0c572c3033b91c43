//===- Statements.cpp - Sequential code -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/Generator.h"
#include "Semantics/Edges.h"
#include "Semantics/Emit.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

constexpr unsigned maxDepth = 5;

static bool mayRead(const Array &array) {
  return array.right == Right::Free || array.right == Right::Read ||
         array.right == Right::Own;
}

static bool mayWrite(const Array &array) {
  return array.right == Right::Free || array.right == Right::Own;
}

static bool isSetOnly(const Array &array) {
  return array.right == Right::Combine && array.kind == Combiner::Or &&
         array.holdsBits();
}

void Generator::makeStatements(Context &context, unsigned most) {
  using G = Generator;
  for (unsigned left = pickLength(most); left; --left) {
    --statementsLeft;
    unsigned nests = nestingLeft > 0 && context.depth < maxDepth;
    unsigned writes = !context.isWriteFree;
    unsigned isParallel = nests * context.allowsParallelOps;
    makeOneOf(context, {{2, &G::makeArithmetic},
                        {5, &G::makeOddArithmetic},
                        {8, &G::makeLoad},
                        {2, &G::makeBitTest},
                        {1, &G::makeViews},
                        {3 * nests, &G::makeBranch},
                        {4 * nests, &G::makeLoop},
                        {1 * nests, &G::makeWhile},
                        {2 * nests, &G::makeForwardingWhile},
                        {8 * isParallel, &G::makeParallelOp},
                        {7 * writes, &G::makeStore},
                        {3 * writes, &G::makeAtomic},
                        {5 * writes, &G::makeCombine},
                        {3 * writes, &G::makeBitUpdate},
                        {2 * writes, &G::makeOwnBit},
                        {3 * writes, &G::makeClaim},
                        {4 * writes, &G::makePush},
                        {2 * writes, &G::makeQueueControl},
                        {1 * writes, &G::makePrivate},
                        {3 * writes, &G::makeFault}});
  }
}

void Generator::makeBody(Context &context, unsigned most) {
  makeStatements(context, most);
  // In a loop, the observation needs barriers that might hide a missing one.
  if (!context.isWriteFree && random.percent(65))
    makeObservation(context);
}

/// Adds the last values to a buffer of their own.
bool Generator::makeObservation(Context &context) {
  U32 sum = pick(context);
  for (U32 value : ArrayRef(context.values).take_back(3))
    sum = (sum ^ (sum >> 7)) * 0x2545f491 + value;
  Array sink = addArray(b.getI32Type(), 4);
  sink.buffer.reduceValue(Combiner::Add,
                          random.percent(50) ? b.u32(0) : sum >> 30, sum);
  return true;
}

bool Generator::makeArithmetic(Context &context) {
  U32 x = pick(context), y = pick(context);
  switch (random.below(8)) {
  case 0:
    x = x + y;
    break;
  case 1:
    x = x * 0x01000193 - y;
    break;
  case 2:
    x = x ^ (y << (x & 31));
    break;
  case 3:
    x = x / max(y & 15, 1);
    break;
  case 4:
    x = (x.to<int32_t>() / ((y & 7) - 8).to<int32_t>()).to<uint32_t>();
    break;
  case 5:
    x = popCount(x) + trailingZeros(y);
    break;
  case 6:
    x = b.select(pickCondition(context), x, y + 1);
    break;
  default:
    x = ceilDiv(x, 3) | (y & 1);
  }
  context.values.push_back(x);
  return true;
}

/// Any ops at any widths, with flags whose promises may be false.
bool Generator::makeOddArithmetic(Context &context) {
  Sort sort = random.among(terms.getSorts());
  Expression expression(terms.makeTotalTree(sort.isFloat() ? sorts::i32 : sort,
                                            2 + random.below(3)));
  Values variables;
  for (Sort each : expression.getVariables()) {
    Type type = typeOf(b.getContext(), each);
    Value value = pickValue(context, type);
    if (random.percent(40))
      value = b.selectValue(
          pickCondition(context), value,
          emitConstant(b, b.getLoc(), each, pickBits(random, each)));
    variables.push_back(value);
  }
  remember(context, emit(b, b.getLoc(), expression, variables));
  return true;
}

//===----------------------------------------------------------------------===//
// Indexes, which the compiler may or may not be able to prove safe
//===----------------------------------------------------------------------===//

void Generator::withIndex(const Array &array, U32 index, AtIndex body) {
  U32 size = array.buffer.size();
  switch (random.below(array.leastLength ? 8 : 4)) {
  case 0:
    return b.when(index < size, [&] { body(index); });
  case 1:
    index = index % (array.leastLength + 3);
    return b.when(index >= size, [] {}, [&] { body(index); });
  case 2:
    return b.when(size != 0, [&] { body(index % size); });
  case 3:
    index = index & 63;
    return b.when((index <= size) & (index != size), [&] { body(index); });
  case 4:
    return body(min(index & 1023, size - 1));
  case 5:
    return body(b.u32(random.below(std::min(array.leastLength, 3u))));
  case 6:
    b.require(size >= array.leastLength, "too short");
    [[fallthrough]];
  default:
    return body(index % array.leastLength);
  }
}

void Generator::withBit(const Array &array, U32 bit, AtIndex body) {
  if (array.leastLength && random.percent(70))
    return body(bit % (32 * array.leastLength));
  bit = bit & 2047;
  b.when((bit >> 5) < array.buffer.size(), [&] { body(bit); });
}

void Generator::withElement(Context &context, const Array &array,
                            function_ref<Value(U32)> body) {
  U32 index = array.right == Right::Own ? *context.key : pick(context);
  if (array.right != Right::Own && array.leastLength && random.percent(70))
    return remember(
        context,
        body(random.percent(30) ? b.u32(0) : index % array.leastLength));
  remember(
      context,
      b.chooseValues(
          index < array.buffer.size(), [&] { return Values{body(index)}; },
          [&] { return Values{b.constant(b.getZeroAttr(array.element()))}; }));
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

bool Generator::makeLoad(Context &context) {
  std::optional<Array> array = pickArray(context, mayRead);
  if (!array)
    return false;
  withElement(context, *array, [&](U32 index) {
    return array->allowsAtomics() && random.percent(15)
               ? array->buffer.atomicLoadValue(index, {})
               : array->buffer.loadValue(index);
  });
  return true;
}

bool Generator::makeStore(Context &context) {
  std::optional<Array> array = pickArray(context, mayWrite);
  if (!array)
    return false;
  Value value = pickValue(context, array->element());
  auto store = [&](U32 index) {
    if (array->allowsAtomics() && random.percent(10))
      array->buffer.atomicStoreValue(index, value, {});
    else
      array->buffer.storeValue(index, value);
  };
  if (array->right == Right::Own)
    b.when(*context.key < array->buffer.size(), [&] { store(*context.key); });
  else
    withIndex(*array, pick(context), store);
  return true;
}

bool Generator::makeAtomic(Context &context) {
  std::optional<Array> array = pickArray(context, [](const Array &array) {
    return mayWrite(array) && array.allowsAtomics();
  });
  if (!array)
    return false;
  Type type = array->element();
  Value value = pickValue(context, type);
  Sync sync{random.percent(10) ? Ordering::AcqRel : Ordering::Relaxed};
  withElement(context, *array, [&](U32 index) {
    if (!type.isInteger() || random.percent(75))
      return array->buffer.atomicValue(random.percent(15) ? Combiner::Exchange
                                                          : pickCombiner(type),
                                       index, value, sync);
    Value expected = random.percent(70) ? array->buffer.loadValue(index)
                                        : pickValue(context, type);
    return array->buffer.casValue(index, expected, value, sync);
  });
  return true;
}

bool Generator::makeCombine(Context &context) {
  std::optional<Array> array = pickArray(context, [](const Array &array) {
    return array.allowsAtomics() &&
           (array.right == Right::Combine || array.right == Right::Free);
  });
  if (!array)
    return false;
  Combiner kind = array->right == Right::Free ? pickCombiner(array->element())
                                              : array->kind;
  Value value = pickValue(context, array->element());
  U32 where = context.isItem && random.percent(40)
                  ? context.values[random.below(context.sharedValues)]
                  : pick(context);
  withIndex(*array, where, [&](U32 index) {
    if (random.percent(70))
      array->buffer.reduceValue(kind, index, value);
    else
      array->buffer.atomicValue(kind, index, value, {});
  });
  return true;
}

bool Generator::makePrivate(Context &context) {
  if (!context.isItem)
    return false;
  uint32_t length = 1 + random.below(6);
  Type element = pickElementType();
  AnyBuffer buffer(b, b.allocValue(Space::Private, element, length));
  b.loop({b.u32(0), b.u32(length)}, [&](U32 i) {
    Context inner = nest(context);
    inner.values.push_back(pick(context) + i);
    buffer.storeValue(i, pickValue(inner, element));
  });
  // Three entries, so that the next statements are likely to use it.
  context.arrays.insert(context.arrays.end(), 3,
                        {buffer, Right::Free, Combiner::Add, length});
  return true;
}

/// Cuts an array in two, or lets two change places.
bool Generator::makeViews(Context &context) {
  Array &first = context.arrays[random.below(context.arrays.size())];
  Array &second = context.arrays[random.below(context.arrays.size())];
  if ((first.right != Right::Free && first.right != Right::Read) ||
      first.buffer.type().getSpace() == Space::Private)
    return false;
  if (&first != &second && first.right == second.right &&
      first.buffer.type() == second.buffer.type()) {
    Bool swaps = pickCondition(context);
    Values old{first.buffer, second.buffer};
    Values now = random.percent(50)
                     ? Values{b.selectValue(swaps, old[1], old[0]),
                              b.selectValue(swaps, old[0], old[1])}
                     : b.chooseValues(
                           swaps, [&] { return Values{old[1], old[0]}; },
                           [&] { return old; });
    first.buffer = {b, now[0]};
    second.buffer = {b, now[1]};
    first.leastLength = second.leastLength =
        std::min(first.leastLength, second.leastLength);
    return true;
  }
  U32 cut = pickBelow(context, first.leastLength + 2);
  Array rest{{b, first.buffer.sliceValue(cut, ~0u)}, first.right};
  first = {{b, first.buffer.sliceValue(0, cut)}, first.right};
  context.arrays.push_back(rest);
  return true;
}

//===----------------------------------------------------------------------===//
// Bitsets and queues
//===----------------------------------------------------------------------===//

bool Generator::makeBitTest(Context &context) {
  std::optional<Array> array = pickArray(context, [](const Array &array) {
    return array.holdsBits() &&
           (array.right == Right::Free || array.right == Right::Read);
  });
  if (!array)
    return false;
  U32 bit = pick(context) % (32 * array->leastLength + 40);
  remember(context, Value(b.andThen((bit >> 5) < array->buffer.size(), [&] {
             return array->right == Right::Free && !context.isWriteFree &&
                            random.percent(50)
                        ? array->bits().insert(bit)
                        : array->bits().contains(bit);
           })));
  return true;
}

bool Generator::makeBitUpdate(Context &context) {
  std::optional<Array> array = pickArray(context, [](const Array &array) {
    return isSetOnly(array) ||
           (array.right == Right::Free && array.holdsBits());
  });
  if (!array)
    return false;
  Bitset bits = array->bits();
  withBit(*array, pick(context), [&](U32 bit) {
    if (random.percent(25))
      bits.insert(bit);
    else if (random.percent(30))
      b.when(!bits.contains(bit), [&] { bits.set(bit); });
    else
      bits.set(bit);
  });
  return true;
}

bool Generator::makeOwnBit(Context &context) {
  if (!context.key)
    return false;
  std::optional<Array> array = pickArray(context, isSetOnly);
  if (!array)
    array = addArray(b.getI32Type(), random.oneOf({3, 300}));
  Bool wanted = pickCondition(context);
  b.when(wanted & ((*context.key >> 5) < array->buffer.size()),
         [&] { array->bits().set(*context.key); });
  return true;
}

/// Whoever inserts a bit first does work that depends only on that bit.
bool Generator::makeClaim(Context &context) {
  auto isUnused = [&](const Array &array) {
    return array.right == Right::Claim && !claimed.contains(array.buffer);
  };
  std::optional<Array> array = pickArray(context, [&](const Array &array) {
    return isUnused(array) && array.holdsBits();
  });
  if (!array)
    return false;
  claimed.insert(array->buffer);
  withBit(*array, pick(context), [&](U32 bit) {
    Context winner = nest(context);
    winner.values.resize(context.sharedValues);
    winner.values.push_back(bit);
    winner.key = bit;
    // Views and private memory depend on the item.
    llvm::erase_if(winner.arrays, [&](const Array &each) {
      bool isView = !llvm::is_contained(
          b.getProgram().getBody()->getArguments(), Value(each.buffer));
      return each.right == Right::Free || each.right == Right::Own ||
             (isView && each.right == Right::Read);
    });
    for (Array &each : winner.arrays) {
      if (isUnused(each) && random.percent(60)) {
        claimed.insert(each.buffer);
        each.right = Right::Own;
      }
    }
    b.when(array->bits().insert(bit), [&] { makeBody(winner, 2); });
  });
  return true;
}

bool Generator::makePush(Context &context) {
  if (context.queues.empty())
    return false;
  AnyQueue queue = context.queues[random.below(context.queues.size())];
  Value value = pickValue(context, queue.slots.type().getElementType());
  if (random.percent(85)) {
    b.make<PushOp>(value, queue.slots, queue.counter);
    return true;
  }
  U32 slot = Queue{{}, queue.counter}.reserve(1);
  b.when(slot < queue.slots.size(),
         [&] { queue.slots.storeValue(slot, value); });
  return true;
}

bool Generator::makeQueueControl(Context &context) {
  if (context.queues.empty())
    return false;
  AnyQueue queue = context.queues[random.below(context.queues.size())];
  if (!queue.isExclusive)
    return false;
  context.values.push_back(queue.counter[0]);
  if (random.percent(40))
    queue.counter.store(0, 0);
  return true;
}
