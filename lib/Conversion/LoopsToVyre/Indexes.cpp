//===- Indexes.cpp - From 64 bits to 32 -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An index that is in bounds fits 32 bits, since a launch refuses longer
// buffers. So its sums and products may wrap on the way, and are then in the
// form that the passes know.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LoopsToVyre/Steps.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/LaunchExpression.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static U64 asNumber(ProgramBuilder &b, Value index) {
  return {
      b, b.createOrFold<arith::IndexCastOp>(b.getLoc(), b.getI64Type(), index)};
}

U64 vyre::detail::countRounds(ProgramBuilder &b, Value begin, Value end,
                              Value step) {
  U64 first = asNumber(b, begin), last = asNumber(b, end);
  U64 distance = b.select(I64(b, first) < I64(b, last), last - first, b.u64(0));
  return matchPattern(step, m_One())
             ? distance
             : ceilDiv(distance, max(asNumber(b, step), 1));
}

U32 vyre::detail::requireWord(U64 rounds) {
  rounds.builder().require(rounds <= UINT32_MAX,
                           "a loop has {} rounds; the limit is 4294967295",
                           {rounds});
  return rounds.to<uint32_t>();
}

Value vyre::detail::counterAt(U32 round, Value begin, Value step) {
  ProgramBuilder &b = round.builder();
  Value steps = b.createOrFold<arith::MulIOp>(
      b.getLoc(), fromBits(b, round, b.getIndexType()), step);
  return b.createOrFold<arith::AddIOp>(b.getLoc(), steps, begin);
}

static bool isWide(Value value) {
  return value.getType().isIndex() || value.getType().isInteger(64);
}

/// Looks through the casts between `index` and `i64`, which change nothing.
static Value withoutCasts(Value wide) {
  while (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp>(
             wide.getDefiningOp()) &&
         isWide(wide.getDefiningOp()->getOperand(0)))
    wide = wide.getDefiningOp()->getOperand(0);
  return wide;
}

static bool isWord(Value wide) {
  return getRange(withoutCasts(wide)).umax().isIntN(32);
}

/// Has `loop` count its rounds in `i32`, if a launch can check their number or
/// the counter is an index.
static void narrowCounter(scf::ForOp loop) {
  Value begin = loop.getLowerBound(), end = loop.getUpperBound(),
        step = loop.getStep();
  if (!step.getType().isIndex() || loop.getUnsignedCmp() ||
      getConstantIntValue(step).value_or(0) <= 0)
    return;
  ProgramBuilder b(loop);
  U64 rounds = countRounds(b, begin, end, step);
  Span range;
  if (toLaunchExpression(rounds, Known::Arguments) &&
      !matchPattern(rounds <= UINT32_MAX, m_Zero())) {
    range = {b.u32(0), requireWord(rounds)};
  } else if (loop->hasAttr(indexesName) && matchPattern(step, m_One())) {
    range = {{b, toBits(b, begin, b.getI32Type())},
             {b, toBits(b, end, b.getI32Type())}};
    Bool isWide = isWord(begin) && isWord(end)
                      ? b.boolean(false)
                      : (asNumber(b, begin) | asNumber(b, end)) > UINT32_MAX;
    b.when(isWide, [&] {
      b.when(I64(b, asNumber(b, begin)) < I64(b, asNumber(b, end)), [&] {
        b.trap("the loop's counter is an index, and is negative or too large "
               "for 32 bits");
      });
    });
    range.end = b.select(isWide, b.u32(0), range.end);
    begin = b.constant(b.getIndexAttr(0));
  } else {
    return;
  }
  loop.setLowerBound(range.begin);
  loop.setUpperBound(range.end);
  loop.setStep(b.u32(1));
  loop.setUnsignedCmp(true);
  Value counter = loop.getInductionVar();
  auto uses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
  counter.setType(b.getI32Type());
  b.setInsertionPointToStart(loop.getBody());
  Value wide = counterAt({b, counter}, begin, step);
  for (OpOperand *use : uses)
    use->set(wide);
}

/// The low word of `value`, from the low words of its terms. It stands beside
/// `value`, and so in no more loops.
static Value narrow(Value value, DenseMap<Value, Value> &known) {
  if (value.getType().isInteger(32))
    return value;
  if (Value found = known.lookup(value))
    return found;
  Operation *op = value.getDefiningOp();
  OpBuilder after(value.getContext());
  after.setInsertionPointAfterValue(value);
  ProgramBuilder b(after, value.getLoc());
  Value word;
  if (isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op)) {
    U32 lhs(b, narrow(op->getOperand(0), known)),
        rhs(b, narrow(op->getOperand(1), known));
    word = isa<arith::AddIOp>(op)   ? lhs + rhs
           : isa<arith::SubIOp>(op) ? lhs - rhs
                                    : lhs * rhs;
  } else if (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp,
                             arith::ExtSIOp, arith::ExtUIOp>(op) &&
             (isWide(op->getOperand(0)) ||
              op->getOperand(0).getType().isInteger(32))) {
    word = narrow(op->getOperand(0), known);
  } else if (std::optional<int64_t> number = getConstantIntValue(value)) {
    word = b.u32(*number);
  } else {
    word = toBits(b, value, b.getI32Type());
  }
  return known[value] = word;
}

void vyre::detail::narrowIndexes(ProgramOp program) {
  for (scf::ForOp loop : collect<scf::ForOp>(program))
    if (getItemParent(loop))
      narrowCounter(loop);
  program.walk([](Operation *op) { op->removeAttr(indexesName); });
  DenseMap<Value, Value> known;
  for (Operation *op : collect<Operation *>(program)) {
    if (!isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::TruncIOp>(op) ||
        !isWide(op->getOperand(0)))
      continue;
    Value result = op->getResult(0), source = withoutCasts(op->getOperand(0));
    if (result.getType().isInteger(32))
      result.replaceAllUsesWith(narrow(source, known));
    else if (result.getType() == source.getType())
      result.replaceAllUsesWith(source);
  }
  hoistFromLoops(program);
}
