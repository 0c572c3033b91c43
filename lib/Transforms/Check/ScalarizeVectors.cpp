//===- ScalarizeVectors.cpp - Vectors become their elements ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// So the later passes, which keep values in tables and shuffle them between
// lanes, meet only scalars. A GPU computes on those in any case, and on the CPU
// LLVM packs them again.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/Scalars.h"
#include "Transforms/Utils/Vectors.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace vyre {
#define GEN_PASS_DEF_SCALARIZEVECTORSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Each element takes a register, and a copy of each op.
constexpr int64_t maxVectorElements = 256;

static LogicalResult verifyVector(Operation *op, VectorType type) {
  // The product of the axes may not fit in an integer.
  double count = 1;
  for (int64_t size : type.getShape())
    count *= double(size);
  if (type.isScalable() || count > maxVectorElements)
    return op->emitOpError("expected a fixed vector of at most ")
           << maxVectorElements << " elements, found " << type;
  Type element = type.getElementType();
  if (element.isIndex() || BufferType::isElementType(element) ||
      (element.isSignlessInteger() && element.getIntOrFloatBitWidth() >= 1 &&
       element.getIntOrFloatBitWidth() <= 64))
    return success();
  return op->emitOpError("expected a vector of integers of up to 64 bits, "
                         "index, f16, bf16, f32 or f64, found ")
         << type;
}

static SmallVector<Type> listElementTypes(TypeRange types) {
  SmallVector<Type> scalars;
  for (Type type : types)
    scalars.append(countElements(type),
                   isa<VectorType>(type) ? getElementTypeOrSelf(type) : type);
  return scalars;
}

namespace {

/// Takes definitions before their uses. The old values stay until the end.
class Scalarizer {
public:
  LogicalResult run(ProgramOp program) {
    SmallVector<Operation *> ops;
    program.getBody()->walk<WalkOrder::PreOrder>(
        [&](Operation *op) { ops.push_back(op); });
    for (Operation *op : ops)
      if (failed(visit(op)))
        return failure();
    for (Operation *op : llvm::reverse(replaced))
      op->erase();
    for (Block *block : widened)
      block->eraseArguments(
          [](Value each) { return isa<VectorType>(each.getType()); });
    return success();
  }

private:
  LogicalResult visit(Operation *op) {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(types, block.getArgumentTypes());
    bool isOfVector = isa_and_present<vector::VectorDialect>(op->getDialect());
    if (!isOfVector && llvm::none_of(types, llvm::IsaPred<VectorType>))
      return success();
    for (Type type : types)
      if (auto vector = dyn_cast<VectorType>(type);
          vector && failed(verifyVector(op, vector)))
        return failure();
    for (Value operand : op->getOperands())
      if (isa<VectorType>(operand.getType()) && !elements.knows(operand))
        return op->emitOpError("must go through --vyre-normalize first");

    // The terminator of a mask gives its results.
    if (isa<vector::MaskOp>(op)) {
      replaced.push_back(op);
      return success();
    }
    if (isOfVector)
      return give(op, computeElements(op, elements));
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      return give(op, splitConstant(constant));
    if (isa<ub::PoisonOp>(op)) {
      ProgramBuilder b(op);
      return give(op, zerosOf(b, listElementTypes(types)));
    }
    if (isa<vyre::ShuffleOp, SubgroupReduceOp, SubgroupScanOp>(op) ||
        (op->hasTrait<OpTrait::Scalarizable>() && op->getNumResults() != 0 &&
         op->getNumRegions() == 0))
      return give(op, repeatForElements(op));
    if (!isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp,
             scf::ConditionOp, scf::YieldOp>(op) &&
        !isa_and_present<VyreDialect>(op->getDialect()))
      return op->emitOpError("cannot take or give a vector in a program");
    carryElements(op);
    return success();
  }

  LogicalResult give(Operation *op, const FailureOr<Values> &scalars) {
    if (failed(scalars))
      return failure();
    elements.define(
        (isa<vector::YieldOp>(op) ? op->getParentOp() : op)->getResults(),
        *scalars);
    replaced.push_back(op);
    return success();
  }

  static FailureOr<Values> splitConstant(arith::ConstantOp op) {
    auto values = cast<ElementsAttr>(op.getValue()).tryGetValues<Attribute>();
    if (!values)
      return op.emitOpError(
          "expected a dense or sparse constant, and no resource");
    ProgramBuilder b(op);
    Values scalars;
    for (Attribute value : *values)
      scalars.push_back(b.constant(cast<TypedAttr>(value)));
    return scalars;
  }

  Values repeatForElements(Operation *op) {
    OpBuilder b(op);
    int64_t count = countElements(op->getResult(0).getType());
    Values scalars(count * op->getNumResults());
    for (int64_t i = 0; i < count; ++i) {
      Operation *copy = b.clone(*op);
      for (OpOperand &operand : copy->getOpOperands())
        operand.set(elements.at(operand.get(), i));
      for (OpResult result : copy->getResults()) {
        result.setType(getElementTypeOrSelf(result));
        scalars[result.getResultNumber() * count + i] = result;
      }
    }
    return scalars;
  }

  /// Mends the attributes that go by the positions of carried values.
  static void renumber(Operation *op) {
    if (auto loop = dyn_cast<FixpointOp>(op); loop && loop.getWork())
      loop.setWork(listElementTypes(
                       loop.getInits().take_front(*loop.getWork()).getTypes())
                       .size());
    if (auto fold = dyn_cast<FoldOp>(op)) {
      SmallVector<Attribute> kinds;
      for (auto [kind, start] :
           llvm::zip(fold.getKinds(), fold.getRange().getCarried()))
        kinds.append(countElements(start.getType()), kind);
      fold.setKindsAttr(ArrayAttr::get(op->getContext(), kinds));
    }
  }

  void widenArguments(Block &block) {
    for (BlockArgument argument : llvm::to_vector(block.getArguments())) {
      if (!isa<VectorType>(argument.getType()))
        continue;
      Values scalars;
      for (Type type : listElementTypes(argument.getType()))
        scalars.push_back(block.insertArgument(argument.getArgNumber(), type,
                                               argument.getLoc()));
      elements.define(argument, scalars);
    }
    widened.push_back(&block);
  }

  /// For an op that only hands values on.
  void carryElements(Operation *op) {
    renumber(op);
    op->setOperands(elements.of(op->getOperands()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        widenArguments(block);
    if (llvm::none_of(op->getResultTypes(), llvm::IsaPred<VectorType>))
      return;
    Operation *copy = OpBuilder(op).insert(Operation::create(
        op->getLoc(), op->getName(), listElementTypes(op->getResultTypes()),
        op->getOperands(), op->getDiscardableAttrDictionary(),
        op->getPropertiesStorage(), {}, op->getNumRegions()));
    for (auto [to, from] : llvm::zip(copy->getRegions(), op->getRegions()))
      to.takeBody(from);
    elements.define(op->getResults(), copy->getResults());
    replaced.push_back(op);
  }

  Elements elements;
  SmallVector<Operation *> replaced;
  SmallVector<Block *> widened;
};

struct ScalarizeVectors
    : vyre::impl::ScalarizeVectorsPassBase<ScalarizeVectors> {
  void runOnOperation() override {
    if (failed(Scalarizer().run(getOperation())))
      signalPassFailure();
  }
};

} // namespace
