//===- Generator.cpp - Arguments, values and rights -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/Generator.h"
#include "Semantics/Emit.h"

#include "mlir/Dialect/UB/IR/UBOps.h"

#include <bit>
#include <set>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

/// Floats stay small whole numbers, whose sums are exact in any order.
constexpr uint32_t floatMask = 1023;

RandomProgram vyre::test::generateProgram(MLIRContext &context, Level level,
                                          uint64_t seed) {
  RandomProgram result;
  result.module = ModuleOp::create(UnknownLoc::get(&context));
  Generator(result, level, seed).run();
  return result;
}

static std::vector<Sort> pickSorts(Random &random) {
  using namespace sorts;
  std::set<Sort> some{i1, i32, i64, sorts::index,
                      random.oneOf<Sort>({f32, f64})};
  some.insert(random.among(getUsualSorts()));
  some.insert(Sort::integer(1 + random.below(64)));
  return {some.begin(), some.end()};
}

Generator::Generator(RandomProgram &result, Level level, uint64_t seed)
    : result(result), random(seed),
      b(*result.module, "random" + std::to_string(seed), level),
      terms(random, pickSorts(random)),
      // Only long runs reach giant rows and wide rounds, but they are slow.
      maxRuns(random.percent(12) ? 50000 : 2000),
      nestingLeft(2 + random.below(6)),
      statementsLeft(random.percent(5) ? 60 : 4 + random.below(12)),
      wantsFault(random.percent(20)) {}

void Generator::run() {
  Context context;
  zero = addScalar(0);
  small = addScalar(random.below(100));
  context.values = {small, addScalar(random.bits())};
  for (unsigned i = 0, count = 3 + random.below(6); i < count; ++i) {
    Type element = pickElementType();
    context.arrays.push_back(
        addArray(element, random.oneOf({1, 2, 5, 33, 64, 300, 1000})));
  }
  if (random.percent(70))
    context.arrays.push_back(addArray(b.getI32Type(), 400, Access::Read));
  for (unsigned i = 0, count = random.below(4); i < count; ++i)
    context.queues.push_back(addQueue());

  if (b.getProgram().getLevel() == Level::Core) {
    makeCore(context);
  } else {
    context.allowsParallelOps = true;
    makeWork(context, 5);
  }
  result.program = b.finish().value_or(nullptr);
}

void Generator::makeOneOf(Context &context, ArrayRef<Choice> choices) {
  unsigned total = 0;
  for (const Choice &choice : choices)
    total += choice.weight;
  // Every list has a choice that is always allowed.
  for (bool made = false; !made;) {
    const Choice *choice = choices.begin();
    for (unsigned left = random.below(total); left >= choice->weight; ++choice)
      left -= choice->weight;
    made = (this->*choice->make)(context);
  }
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

U32 Generator::addScalar(uint32_t value) {
  result.inputs.push_back({value});
  return b.argument<uint32_t>("s" + std::to_string(result.inputs.size()));
}

Array Generator::addArray(Type element, uint32_t length, Access access) {
  Contents contents(length);
  unsigned style = random.below(4);
  for (uint64_t &bits : contents) {
    bits = random.bits();
    if (style == 0)
      bits %= 64;
    // Sparse sets of bits.
    for (unsigned i = 0; style == 1 && i < 3; ++i)
      bits &= random.bits();
    bits = element.isF64()
               ? std::bit_cast<uint64_t>(static_cast<double>(bits & floatMask))
               : bits & llvm::maxUIntN(element.getIntOrFloatBitWidth());
  }
  result.inputs.push_back(std::move(contents));
  Value buffer =
      b.getProgram().addArgument("a" + std::to_string(result.inputs.size()),
                                 BufferType::get(element, access), b.getLoc());
  return {AnyBuffer(b, buffer),
          access == Access::Read ? Right::Read : Right::Free, Combiner::Add,
          length};
}

AnyQueue Generator::addQueue() {
  unsigned position = result.inputs.size();
  result.queues.push_back({position, position + 1});
  Type element = pickElementType();
  Array slots =
      addArray(element, random.percent(40) ? random.oneOf({7, 500}) : maxRuns);
  Array counter = addArray(b.getI32Type(), 1);
  result.inputs.back() = {random.below(4)};
  return {slots.buffer, Words(b, counter.buffer)};
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Type Generator::pickElementType() {
  if (random.percent(5))
    return b.getF64Type();
  return b.getIntegerType(random.oneOf({8, 16, 32, 32, 32, 32, 32, 32, 64}));
}

Generator::Types Generator::pickTypes(unsigned most) {
  Types types(random.below(most + 1));
  for (Type &type : types)
    type = random.percent(75)
               ? pickElementType()
               : random.oneOf<Type>(
                     {b.getI1Type(), b.getF32Type(), b.getI64Type()});
  return types;
}

Sort Generator::pickIntegerSort() {
  Sort sort = random.among(getUsualSorts());
  return sort.isFloat() ? Sort::integer(1 + random.below(64)) : sort;
}

Combiner Generator::pickCombiner(Type type) {
  using enum Combiner;
  if (isa<FloatType>(type))
    return random.oneOf<Combiner>({Add, Add, MinF, MaxF});
  if (type.isInteger(1))
    return random.oneOf<Combiner>({And, Or, Xor});
  return random.oneOf<Combiner>(
      {Add, Add, And, Or, Or, Or, Xor, MinU, MaxU, MinS, MaxS});
}

U32 Generator::pick(const Context &context) {
  size_t size = context.values.size();
  // Recent values are those that nothing has used yet.
  size_t among = random.percent(70) ? std::min<size_t>(size, 3) : size;
  return context.values[size - 1 - random.below(among)];
}

Value Generator::pickValue(const Context &context, Type type) {
  if (type.isInteger(1))
    return pickCondition(context);
  U32 word = pick(context);
  if (type.isF32())
    return (word & floatMask).to<float>();
  if (type.isF64())
    return (word & floatMask).to<double>();
  if (type.isInteger(32))
    return word;
  Sort sort = sortOf(type);
  return emitResize(
      b, b.getLoc(),
      sort.width > 32 ? Value(word.to<uint64_t>() * 0x9e3779b97f4a7c15) : word,
      sort);
}

Generator::Values Generator::pickValues(const Context &context,
                                        TypeRange types) {
  Values values;
  for (Type type : types)
    values.push_back(pickValue(context, type));
  return values;
}

U32 Generator::pickBelow(const Context &context, uint32_t bound) {
  U32 value = pick(context);
  return random.percent(75) ? value % bound : min(value, bound - 1);
}

Bool Generator::pickCondition(const Context &context) {
  U32 lhs = pick(context), rhs = pick(context);
  switch (random.below(4)) {
  case 0:
    return lhs < (rhs ^ 5);
  case 1:
    return lhs.to<int32_t>() >= (rhs - 9).to<int32_t>();
  case 2:
    return lhs % random.oneOf({3, 7}) != 0;
  default:
    return ((lhs >> random.below(6)) & 1) == 0;
  }
}

std::optional<Array>
Generator::pickArray(const Context &context,
                     function_ref<bool(const Array &)> suits) {
  auto arrays = llvm::filter_to_vector(context.arrays, [&](const Array &array) {
    return (array.right != Right::Own || context.key) && suits(array);
  });
  if (arrays.empty())
    return std::nullopt;
  return arrays[random.below(arrays.size())];
}

void Generator::remember(Context &context, ValueRange values) {
  for (Value value : values) {
    Type type = value.getType();
    // The builder would fold poison through the guards of later statements.
    if (value.getDefiningOp<ub::PoisonOp>())
      continue;
    if (!isa<FloatType>(type) && sortOf(type).width > 32) {
      U64 wide(b, emitResize(b, b.getLoc(), value, sorts::i64));
      value = wide ^ (wide >> 32);
    }
    context.values.push_back(isa<FloatType>(type)
                                 ? F64(b, value).to<uint32_t>()
                                 : U64(b, value).to<uint32_t>());
  }
}

//===----------------------------------------------------------------------===//
// Contexts
//===----------------------------------------------------------------------===//

unsigned Generator::pickLength(unsigned most) {
  return statementsLeft > 0 ? 1 + random.below(most) : 1;
}

uint32_t Generator::afford(const Context &context, uint32_t limit) {
  return std::clamp<uint64_t>(maxRuns / context.runs, 1, limit);
}

Count Generator::pickCount(const Context &context, uint32_t limit) {
  limit = afford(context, limit);
  if (random.percent(25))
    return {b.u32(limit), limit};
  if (random.percent(50))
    return {limit - pickBelow(context, limit / 4 + 1), limit};
  return {pickBelow(context, limit + 1), limit};
}

Context Generator::nest(const Context &context, uint64_t runs) {
  Context inner = context;
  inner.runs *= runs;
  ++inner.depth;
  return inner;
}

Context Generator::enterItems(const Context &context, uint64_t items) {
  Context inner = nest(context, items);
  inner.sharedValues = context.values.size();
  inner.allowsParallelOps = false;
  inner.isItem = true;
  inner.key.reset();
  for (AnyQueue &queue : inner.queues)
    queue.isExclusive = false;
  claimed.clear();
  for (Array &array : inner.arrays) {
    if (array.right != Right::Free)
      continue;
    using enum Right;
    array.right = array.allowsAtomics()
                      ? random.oneOf<Right>(
                            {Read, Read, Own, Own, Combine, Combine, Claim})
                      : random.oneOf<Right>({Read, Own});
    array.kind = pickCombiner(array.element());
  }
  return inner;
}

Context Generator::enterGroup(const Context &context, U32 number,
                              uint64_t groups) {
  Context inner = nest(context, groups);
  inner.values.push_back(number);
  for (AnyQueue &queue : inner.queues)
    queue.isExclusive = false;
  for (Array &array : inner.arrays) {
    if (array.right != Right::Free)
      continue;
    if (random.percent(50)) {
      uint32_t length = std::max(array.leastLength / 6, 1u);
      array = {AnyBuffer(b, array.buffer.sliceValue(number * length, length))};
    } else {
      array.right = array.allowsAtomics() && random.percent(60) ? Right::Combine
                                                                : Right::Read;
      array.kind = pickCombiner(array.element());
    }
  }
  return inner;
}
