//===- Linalg.cpp - What the pass knows of linalg -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/passes/Linalg.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

static linalg::LinalgDialect::RegionBuilderFunType
bodyBuilderOf(OperationName name) {
  auto *dialect = dyn_cast_if_present<linalg::LinalgDialect>(name.getDialect());
  return dialect ? dialect->getRegionBuilder(name.getStringRef()) : nullptr;
}

bool vyre::detail::hasImpliedBody(OperationName name) {
  return static_cast<bool>(bodyBuilderOf(name));
}

void vyre::detail::addImpliedBody(OperationState &state) {
  Block &body = state.addRegion()->emplaceBlock();
  // A builder trusts that it has its arguments and attributes. Where it has
  // not, the op is left for the verifier to refuse.
  constexpr size_t maxArguments = 8;
  if (state.operands.empty() ||
      (state.name.getStringRef() == linalg::ElementwiseOp::getOperationName() &&
       !state.attributes.get("kind")))
    return;
  for (Value operand : state.operands)
    body.addArgument(getElementTypeOrSelf(operand), state.location);
  // These count their arguments themselves.
  StringRef name = state.name.stripDialect();
  bool checksCount = llvm::is_contained<StringRef>({"matmul", "batch_matmul",
                                                    "batch_reduce_matmul",
                                                    "contract", "elementwise"},
                                                   name);
  while (!checksCount && body.getNumArguments() < maxArguments)
    body.addArgument(body.getArguments().back().getType(), state.location);
  ImplicitLocOpBuilder builder(state.location, state.getContext());
  builder.setInsertionPointToStart(&body);
  bodyBuilderOf(state.name)(builder, body, state.attributes.getAttrs(),
                            [&] { return emitError(state.location); });
  body.eraseArguments([&](BlockArgument argument) {
    return argument.getArgNumber() >= state.operands.size() &&
           argument.use_empty();
  });
  // The last operands are those that the results start from.
  int outputs = int(state.types.size());
  if (llvm::is_contained(state.name.getAttributeNames(),
                         "operandSegmentSizes") &&
      !state.attributes.get("operandSegmentSizes"))
    state.addAttribute("operandSegmentSizes",
                       builder.getDenseI32ArrayAttr(
                           {int(state.operands.size()) - outputs, outputs}));
}

double vyre::detail::countIterations(Operation *op) {
  double count = 1;
  if (auto loops = dyn_cast<linalg::LinalgOp>(op))
    for (int64_t length : loops.getStaticLoopRanges())
      count *= ShapedType::isDynamic(length) ? 1024 : double(length);
  return count;
}

/// Of static shapes and one element type, and with nothing transposed.
static LogicalResult isPlainMatmul(PatternRewriter &, Operation *op) {
  auto matmul = dyn_cast<linalg::MatmulOp>(op);
  auto isPlain = [&](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.hasStaticShape() && !tensor.getEncoding() &&
           tensor.getElementType().isIntOrFloat() &&
           tensor.getElementType() == getElementTypeOrSelf(op->getResult(0));
  };
  return success(matmul && !matmul.hasUserDefinedMaps() &&
                 llvm::all_of(op->getOperandTypes(), isPlain));
}

static LogicalResult isZeroTensor(PatternRewriter &, Value value) {
  if (auto fill = value.getDefiningOp<linalg::FillOp>())
    value = fill.value();
  return success(matchPattern(value, m_Zero()) ||
                 matchPattern(value, m_AnyZeroFloat()));
}

static Value addProduct(PatternRewriter &rewriter, Value left, Value right,
                        Value start) {
  return linalg::MatmulOp::create(rewriter, start.getLoc(), start.getType(),
                                  ValueRange{left, right}, start)
      .getResult(0);
}

static Value multiply(PatternRewriter &rewriter, Value left, Value right) {
  Location loc = left.getLoc();
  auto type = cast<RankedTensorType>(left.getType());
  Value zero = arith::ConstantOp::create(
      rewriter, loc, rewriter.getZeroAttr(type.getElementType()));
  Value empty = tensor::EmptyOp::create(
      rewriter, loc,
      ArrayRef{type.getDimSize(0),
               cast<ShapedType>(right.getType()).getDimSize(1)},
      type.getElementType());
  return addProduct(
      rewriter, left, right,
      linalg::FillOp::create(rewriter, loc, zero, empty).getResult(0));
}

void vyre::detail::registerMatmulNatives(PDLPatternModule &natives) {
  natives.registerConstraintFunction("VyreIsPlainMatmul", isPlainMatmul);
  natives.registerConstraintFunction("VyreIsZeroTensor", isZeroTensor);
  natives.registerRewriteFunction("VyreProduct", multiply);
  natives.registerRewriteFunction("VyreAddProduct", addProduct);
}
