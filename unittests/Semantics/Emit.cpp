//===- Emit.cpp - Terms as MLIR -------------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Emit.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexAttrs.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace vyre::test;

Type vyre::test::typeOf(MLIRContext *context, Sort sort) {
  Builder b(context);
  if (sort.isHalf())
    return sort.isBrain ? b.getBF16Type() : b.getF16Type();
  if (sort.isFloat())
    return sort.width == 32 ? b.getF32Type() : b.getF64Type();
  return sort == sorts::index ? Type(b.getIndexType())
                              : b.getIntegerType(sort.width);
}

Sort vyre::test::sortOf(Type type) {
  if (type.isIndex())
    return sorts::index;
  return {type.isInteger() ? Sort::Integer : Sort::Float,
          type.getIntOrFloatBitWidth(), type.isBF16()};
}

static TypedAttr toAttribute(MLIRContext *context, Sort sort, uint64_t bits) {
  Type type = typeOf(context, sort);
  APInt exact(sort.width, bits & sort.mask());
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type, APFloat(real.getFloatSemantics(), exact));
  return IntegerAttr::get(type, exact);
}

Value vyre::test::emitConstant(OpBuilder &b, Location loc, Sort sort,
                               uint64_t bits) {
  return arith::ConstantOp::create(b, loc,
                                   toAttribute(b.getContext(), sort, bits));
}

Value vyre::test::emitResize(OpBuilder &b, Location loc, Value value, Sort to) {
  Sort from = sortOf(value.getType());
  Type type = typeOf(b.getContext(), to);
  if (from == to)
    return value;
  if (from.kind != to.kind)
    return arith::IndexCastUIOp::create(b, loc, type, value);
  if (from.width < to.width)
    return arith::ExtUIOp::create(b, loc, type, value);
  return arith::TruncIOp::create(b, loc, type, value);
}

static Value emitLoop(OpBuilder &b, Location loc, const Node &node,
                      ValueRange inputs) {
  LoopVariant variant(node.variant);
  auto number = [&](uint64_t bits) {
    return emitConstant(b, loc, node.result, bits);
  };
  auto round = [&](OpBuilder &, Location, Value counter, ValueRange state) {
    Value next = counter;
    if (variant.result == LoopVariant::Rounds)
      next = arith::AddIOp::create(b, loc, state[0], number(1));
    if (variant.result == LoopVariant::Checksum)
      next = arith::AddIOp::create(
          b, loc, arith::MulIOp::create(b, loc, state[0], number(3)), counter);
    scf::YieldOp::create(b, loc, next);
  };
  return scf::ForOp::create(b, loc, inputs[0], inputs[1], inputs[2], number(0),
                            round, variant.isUnsigned)
      .getResult(0);
}

static Value emitSwitch(OpBuilder &b, Location loc, Value index) {
  constexpr size_t count = std::size(switchCases);
  auto op = scf::IndexSwitchOp::create(b, loc, b.getI32Type(), index,
                                       ArrayRef(switchCases), count);
  OpBuilder::InsertionGuard guard(b);
  for (size_t i = 0; i <= count; ++i) {
    b.createBlock(i < count ? &op.getCaseRegions()[i] : &op.getDefaultRegion());
    scf::YieldOp::create(b, loc, emitConstant(b, loc, sorts::i32, i));
  }
  return op.getResult(0);
}

static Value emitBranch(OpBuilder &b, Location loc, ValueRange inputs) {
  auto yield = [](Value value) {
    return [=](OpBuilder &inner, Location loc) {
      scf::YieldOp::create(inner, loc, value);
    };
  };
  return scf::IfOp::create(b, loc, inputs[0], yield(inputs[1]),
                           yield(inputs[2]))
      .getResult(0);
}

static Value emitNode(OpBuilder &b, Location loc, const Node &node,
                      ValueRange inputs) {
  MLIRContext *context = b.getContext();
  const Reference &op = *node.op;
  if (op.form == Form::Loop)
    return emitLoop(b, loc, node, inputs);
  if (op.form == Form::Switch)
    return emitSwitch(b, loc, inputs[0]);
  if (op.name == "scf.if")
    return emitBranch(b, loc, inputs);

  OperationState state(loc, op.name);
  state.addOperands(inputs);
  bool hasTwoResults = op.form == Form::Halves || op.form == Form::Carry;
  if (hasTwoResults)
    state.addTypes({inputs[0].getType(), op.form == Form::Carry
                                             ? b.getI1Type()
                                             : inputs[0].getType()});
  else
    state.addTypes(typeOf(context, node.result));

  if (op.form == Form::Constant)
    state.addAttribute("value",
                       toAttribute(context, node.result, node.literal));
  else if (op.name == "index.cmp")
    state.addAttribute(
        "pred", index::IndexCmpPredicateAttr::get(
                    context, *index::symbolizeIndexCmpPredicate(node.variant)));
  else if (op.form == Form::Compare)
    state.addAttribute("predicate", b.getI64IntegerAttr(node.variant));
  else if (node.flags != 0 && op.promise == Promise::Exact)
    state.addAttribute("isExact", b.getUnitAttr());
  else if (node.flags != 0)
    state.addAttribute(
        "overflowFlags",
        arith::IntegerOverflowFlagsAttr::get(
            context, *arith::symbolizeIntegerOverflowFlags(node.flags)));
  return b.create(state)->getResult(hasTwoResults ? node.variant : 0);
}

Value vyre::test::emit(OpBuilder &b, Location loc, const Expression &expression,
                       ValueRange variables) {
  SmallVector<Value> values;
  for (const auto &[node, positions] : expression.getSteps()) {
    SmallVector<Value> inputs;
    for (unsigned position : ArrayRef(positions, node->inputs.size()))
      inputs.push_back(values[position]);
    values.push_back(node->op ? emitNode(b, loc, *node, inputs)
                              : variables[positions[0]]);
  }
  return values.back();
}
