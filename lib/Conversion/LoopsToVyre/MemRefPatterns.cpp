//===- MemRefPatterns.cpp - Memrefs become buffers ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LoopsToVyre/Steps.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
/// Builds what takes the place of one op.
struct ViewBuilder : ProgramBuilder {
  ViewBuilder(Operation *op, ArrayRef<ValueRange> operands)
      : ProgramBuilder(op), op(op), operands(operands) {}

  Value number(int64_t value) { return constant(getIndexAttr(value)); }
  Value add(Value lhs, Value rhs) {
    return createOrFold<arith::AddIOp>(getLoc(), lhs, rhs);
  }
  Value mul(Value lhs, Value rhs) {
    return createOrFold<arith::MulIOp>(getLoc(), lhs, rhs);
  }
  Value isEqual(Value lhs, int64_t rhs) {
    return createOrFold<arith::CmpIOp>(getLoc(), arith::CmpIPredicate::eq, lhs,
                                       number(rhs));
  }

  /// What `operand` of the op has become.
  ValueRange all(Value operand) const {
    return operands[llvm::find(op->getOperands(), operand) -
                    op->operand_begin()];
  }
  Value one(OpFoldResult operand) {
    auto value = dyn_cast<Value>(operand);
    return value ? all(value).front() : number(*getConstantIntValue(operand));
  }

  /// A loop may carry a size or a stride that the type knows.
  View viewOf(Value array) {
    auto type = cast<MemRefType>(array.getType());
    ValueRange values = all(array);
    View view{values[0], values[1], values[2],
              Values(values.slice(3, type.getRank())),
              Values(values.take_back(type.getRank()))};
    for (auto [axis, size, stride] :
         llvm::enumerate(type.getShape(), type.getStridesAndOffset().first)) {
      view.sizes[axis] =
          ShapedType::isStatic(size) ? number(size) : view.sizes[axis];
      view.strides[axis] =
          ShapedType::isStatic(stride) ? number(stride) : view.strides[axis];
    }
    return view;
  }

  /// The buffer of `array`, and the index there of the first lane of an
  /// element.
  std::pair<AnyBuffer, U32> locate(Value array, ValueRange indices) {
    View view = viewOf(array);
    Value sum = view.offset;
    for (auto [index, stride] : llvm::zip(indices, view.strides))
      sum = add(sum, mul(one(index), stride));
    sum = mul(sum, number(getStorage(array.getType())->lanes));
    return {{*this, view.buffer}, {*this, toBits(*this, sum, getI32Type())}};
  }

  Value stored(Value value, AnyBuffer buffer) {
    Type type = buffer.type().getElementType();
    return value.getType() == type ? value : toBits(*this, value, type);
  }
  Value loaded(Value value, Type type) {
    return value.getType() == type ? value : fromBits(*this, value, type);
  }

  Operation *op;
  ArrayRef<ValueRange> operands;
};

/// Gives the values that stand for the op's result, if it has one.
template <typename Op>
struct ViewPattern : ConversionPattern {
  ViewPattern(const TypeConverter &types, MLIRContext *context)
      : ConversionPattern(types, Op::getOperationName(), /*benefit=*/1,
                          context) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                  ConversionPatternRewriter &rewriter) const override;
};
} // namespace

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

static Values rewrite(ViewBuilder &b, UnrealizedConversionCastOp op) {
  if (isa<MemRefType>(op.getType(0)))
    return llvm::map_to_vector(b.operands,
                               [](ValueRange each) { return each.front(); });
  return {b.viewOf(op.getOperand(0)).origin};
}

static Values rewrite(ViewBuilder &b, memref::CastOp op) {
  return b.viewOf(op.getSource()).flatten();
}

static Values rewrite(ViewBuilder &b, memref::AssumeAlignmentOp op) {
  return b.viewOf(op.getMemref()).flatten();
}

static Values rewrite(ViewBuilder &b, arith::SelectOp op) {
  Values chosen;
  for (auto [first, second] : llvm::zip(b.operands[1], b.operands[2]))
    chosen.push_back(
        b.make<arith::SelectOp>(b.operands[0].front(), first, second));
  return chosen;
}

static Values rewrite(ViewBuilder &b, memref::DimOp op) {
  Value size = b.number(0);
  for (auto [axis, each] : llvm::enumerate(b.viewOf(op.getSource()).sizes))
    size = b.selectValue({b, b.isEqual(b.one(op.getIndex()), int64_t(axis))},
                         each, size);
  return {size};
}

static Values rewrite(ViewBuilder &b, memref::SubViewOp op) {
  View whole = b.viewOf(op.getSource()),
       part{whole.buffer, whole.origin, whole.offset};
  llvm::SmallBitVector dropped = op.getDroppedDims();
  for (auto [axis, start, size, step] : llvm::enumerate(
           op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides())) {
    part.offset = b.add(part.offset, b.mul(b.one(start), whole.strides[axis]));
    if (dropped[axis])
      continue;
    part.sizes.push_back(b.one(size));
    part.strides.push_back(b.mul(b.one(step), whole.strides[axis]));
  }
  return part.flatten();
}

static Values rewrite(ViewBuilder &b, memref::TransposeOp op) {
  View view = b.viewOf(op.getIn());
  for (Values *axes : {&view.sizes, &view.strides})
    *axes = applyPermutationMap<Value>(op.getPermutation(), *axes);
  return view.flatten();
}

static Values rewrite(ViewBuilder &b, memref::ExpandShapeOp op) {
  View whole = b.viewOf(op.getSrc()), view = whole;
  view.sizes = llvm::map_to_vector(
      op.getMixedOutputShape(), [&](OpFoldResult size) { return b.one(size); });
  view.strides.assign(view.sizes.size(), b.number(1));
  for (auto [group, stride] :
       llvm::zip(op.getReassociationIndices(), whole.strides))
    for (int64_t axis : llvm::reverse(group))
      view.strides[axis] =
          std::exchange(stride, b.mul(stride, view.sizes[axis]));
  return view.flatten();
}

static Values rewrite(ViewBuilder &b, memref::CollapseShapeOp op) {
  View whole = b.viewOf(op.getSrc()),
       view{whole.buffer, whole.origin, whole.offset};
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    Value size = b.number(1), stride = size;
    // The stride of an axis of one element says nothing.
    for (int64_t axis : group) {
      size = b.mul(size, whole.sizes[axis]);
      stride = b.selectValue({b, b.isEqual(whole.sizes[axis], 1)}, stride,
                             whole.strides[axis]);
    }
    view.sizes.push_back(size);
    view.strides.push_back(stride);
  }
  return view.flatten();
}

//===----------------------------------------------------------------------===//
// Temporary memory
//===----------------------------------------------------------------------===//

/// The buffer of an item is scratch memory only until `chooseBufferTypes`.
template <typename Op>
  requires llvm::is_one_of<Op, memref::AllocOp, memref::AllocaOp>::value
static Values rewrite(ViewBuilder &b, Op op) {
  View view{{}, b.number(0), b.number(0)};
  view.sizes = llvm::map_to_vector(
      op.getMixedSizes(), [&](OpFoldResult size) { return b.one(size); });
  view.strides.resize(view.sizes.size());
  Value length = b.number(1);
  for (size_t axis = view.sizes.size(); axis--;)
    view.strides[axis] = std::exchange(length, b.mul(length, view.sizes[axis]));
  Storage storage = *getStorage(op.getType());
  length = b.mul(length, b.number(storage.lanes));
  StringRef name = getValueName(op);
  view.buffer = b.scratchValue(
      name.empty() ? "temporary" : name, storage.type,
      b.createOrFold<arith::IndexCastOp>(b.getLoc(), b.getI64Type(), length),
      /*uninitialized=*/true);
  return view.flatten();
}

static Values rewrite(ViewBuilder &, memref::DeallocOp) { return {}; }

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

static Values rewrite(ViewBuilder &b, memref::LoadOp op) {
  auto [buffer, index] = b.locate(op.getMemRef(), op.getIndices());
  auto vector = dyn_cast<VectorType>(op.getType());
  if (!vector)
    return {b.loaded(buffer.loadValue(index), op.getType())};
  Values lanes;
  for (uint32_t lane = 0; lane < vector.getNumElements(); ++lane)
    lanes.push_back(
        b.loaded(buffer.loadValue(index + lane), vector.getElementType()));
  return {b.make<vector::FromElementsOp>(vector, lanes)};
}

static Values rewrite(ViewBuilder &b, memref::StoreOp op) {
  auto [buffer, index] = b.locate(op.getMemRef(), op.getIndices());
  Value value = b.one(op.getValue());
  for (uint32_t lane = 0; lane < getStorage(op.getMemRefType())->lanes; ++lane)
    buffer.storeValue(index + lane, b.stored(isa<VectorType>(value.getType())
                                                 ? b.make<vector::ExtractOp>(
                                                       value, int64_t(lane))
                                                 : value,
                                             buffer));
  return {};
}

static Values rewrite(ViewBuilder &, memref::PrefetchOp) { return {}; }

/// Gives the old element.
static Values updateBySwaps(ViewBuilder &b, auto op,
                            function_ref<Value(Value)> update) {
  auto [buffer, index] = b.locate(op.getMemref(), op.getIndices());
  Value old =
      b.doWhileValues(buffer.atomicLoadValue(index, {}), [&](ValueRange state) {
        Value seen = buffer.casValue(
            index, state[0],
            b.stored(update(b.loaded(state[0], op.getType())), buffer), {});
        return Values{differ(b, seen, state[0]), seen};
      })[0];
  return {b.loaded(old, op.getType())};
}

static Values rewrite(ViewBuilder &b, memref::AtomicRMWOp op) {
  using enum arith::AtomicRMWKind;
  using enum Combiner;
  constexpr std::pair<arith::AtomicRMWKind, Combiner> kinds[] = {
      {addf, Add},  {addi, Add},        {andi, And},      {ori, Or},
      {xori, Xor},  {minu, MinU},       {maxu, MaxU},     {mins, MinS},
      {maxs, MaxS}, {assign, Exchange}, {minimumf, MinF}, {maximumf, MaxF}};
  Value value = b.one(op.getValue());
  for (auto [theirs, ours] : kinds) {
    // A byte does not wrap, or compare as signed, like the bit that it holds.
    if (theirs != op.getKind() || (op.getType().isInteger(1) &&
                                   llvm::is_contained({Add, MinS, MaxS}, ours)))
      continue;
    auto [buffer, index] = b.locate(op.getMemref(), op.getIndices());
    return {
        b.loaded(buffer.atomicValue(ours, index, b.stored(value, buffer), {}),
                 op.getType())};
  }
  return updateBySwaps(b, op, [&](Value old) {
    return arith::getReductionOp(op.getKind(), b, b.getLoc(), old, value);
  });
}

static Values rewrite(ViewBuilder &b, memref::GenericAtomicRMWOp op) {
  return updateBySwaps(
      b, op, [&](Value old) { return instantiate(b, op.getRegion(), old)[0]; });
}

template <typename Op>
LogicalResult
ViewPattern<Op>::matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                                 ConversionPatternRewriter &rewriter) const {
  ViewBuilder b(op, operands);
  SmallVector<Values> results(1, rewrite(b, cast<Op>(op)));
  results.resize(op->getNumResults());
  rewriter.replaceOpWithMultiple(op, std::move(results));
  return success();
}

//===----------------------------------------------------------------------===//
// The conversion
//===----------------------------------------------------------------------===//

static bool touchesMemRef(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
}

static LogicalResult verifyConvertible(Operation *op, bool hasPattern) {
  if (!hasPattern && !isa_and_present<scf::SCFDialect>(op->getDialect()))
    return op->emitOpError("cannot run on a device");
  for (Type type : llvm::concat<Type>(llvm::to_vector(op->getOperandTypes()),
                                      llvm::to_vector(op->getResultTypes())))
    if (isa<BaseMemRefType>(type) && !getStorage(type))
      return op->emitOpError("has ") << type << ", which no buffer can hold";
  if (isa<memref::DeallocOp>(op) &&
      !op->getOperand(0).getDefiningOp<memref::AllocOp>())
    return op->emitOpError("frees what is not plainly allocated in the loop");
  if (!isa<memref::AllocOp, memref::AllocaOp>(op))
    return success();
  auto type = cast<MemRefType>(op->getResult(0).getType());
  if (!type.getLayout().isIdentity())
    return op->emitOpError("has a layout of its own");
  if (op->getParentOfType<scf::ParallelOp>() && !type.hasStaticShape())
    return op->emitOpError("has no fixed size, as the memory of an item must");
  return success();
}

template <typename... Ops>
static LogicalResult convertWith(ProgramOp program) {
  WalkResult checked = program.walk([](Operation *op) {
    return WalkResult(touchesMemRef(op) ? verifyConvertible(op, isa<Ops...>(op))
                                        : success());
  });
  if (checked.wasInterrupted())
    return failure();
  MLIRContext *context = program.getContext();
  TypeConverter types;
  types.addConversion([](Type type) { return type; });
  types.addConversion([&](MemRefType type, SmallVectorImpl<Type> &results) {
    results.push_back(BufferType::get(getStorage(type)->type));
    results.append(2 + 2 * type.getRank(), IndexType::get(context));
    return success();
  });
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !touchesMemRef(op); });
  RewritePatternSet patterns(context);
  patterns.add<ViewPattern<Ops>...>(types, context);
  scf::populateSCFStructuralTypeConversionsAndLegality(types, patterns, target);
  return applyPartialConversion(
      program, target, std::move(patterns),
      {.foldingMode = DialectConversionFoldingMode::Never});
}

LogicalResult vyre::detail::convertMemRefs(ProgramOp program) {
  return convertWith<
      UnrealizedConversionCastOp, arith::SelectOp, memref::AllocOp,
      memref::AllocaOp, memref::AssumeAlignmentOp, memref::AtomicRMWOp,
      memref::CastOp, memref::CollapseShapeOp, memref::DeallocOp, memref::DimOp,
      memref::ExpandShapeOp, memref::GenericAtomicRMWOp, memref::LoadOp,
      memref::PrefetchOp, memref::StoreOp, memref::SubViewOp,
      memref::TransposeOp>(program);
}
