//===- Captures.cpp - What a program takes from the host ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/HostToLLVM/Extent.h"
#include "Conversion/LoopsToVyre/Steps.h"
#include "Dialect/OpMethods.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Dialect/KernelInterface.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static llvm::SetVector<Value> findCaptures(ProgramOp program) {
  llvm::SetVector<Value> captures;
  program.getBody()->walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (isDefinedOutside(operand, program))
        captures.insert(operand);
  });
  return captures;
}

static void replaceIn(ProgramOp program, Value capture, Value own) {
  capture.replaceUsesWithIf(
      own, [&](OpOperand &use) { return program->isAncestor(use.getOwner()); });
}

void vyre::detail::copyConstants(ProgramOp program) {
  OpBuilder b = OpBuilder::atBlockBegin(program.getBody());
  for (Value capture : findCaptures(program))
    if (matchPattern(capture, m_Constant()))
      replaceIn(program, capture,
                b.clone(*capture.getDefiningOp())->getResult(0));
}

/// Whether the host had better run `op`. It can take apart what no program can,
/// and a launch checks the sizes that it is given.
static bool isForHost(Operation *op, ProgramOp program) {
  auto isConstant = [](Value value) {
    return matchPattern(value, m_Constant());
  };
  if (isa<memref::GetGlobalOp>(op))
    return true;
  if (op->getNumRegions() != 0 || op->getNumResults() == 0 || !isPure(op) ||
      mayDivideByZero(op) || bringsPatterns(op) ||
      llvm::all_of(op->getOperands(), isConstant) ||
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<VectorType>) ||
      !llvm::all_of(op->getOperands(), [&](Value each) {
        return isDefinedOutside(each, program) || isConstant(each);
      }))
    return false;
  if (!isa<BaseMemRefType>(op->getResult(0).getType()))
    return !isa<FloatType>(op->getResult(0).getType()) ||
           !isa<arith::ArithDialect, math::MathDialect>(op->getDialect());
  // A GPU gets a copy of the whole view, which a branch may be there to keep
  // valid.
  Value viewed = getViewed(op->getResult(0), /*mayReach=*/false);
  return !(viewed && isa<MemRefType>(viewed.getType())) &&
         !op->getParentOfType<scf::IfOp>();
}

static void moveToHost(ProgramOp program, OpBuilder &host) {
  SmallVector<Operation *> ops;
  program.getBody()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    if (!isForHost(op, program))
      continue;
    for (OpOperand &use : op->getOpOperands())
      if (!isDefinedOutside(use.get(), program))
        use.set(host.clone(*use.get().getDefiningOp())->getResult(0));
    op->moveBefore(host.getBlock(), host.getInsertionPoint());
  }
}

static std::string nameOf(Value value) {
  if (StringRef name = getValueName(value); !name.empty())
    return name.str();
  if (auto global = value.getDefiningOp<memref::GetGlobalOp>())
    return global.getName().str();
  auto argument = dyn_cast<BlockArgument>(value);
  if (argument && isa<SymbolOpInterface>(argument.getOwner()->getParentOp()))
    return "arg" + std::to_string(argument.getArgNumber());
  std::string name = isa<BaseMemRefType>(value.getType()) ? "memref" : "value";
  if (auto op = value.getDefiningOp<OpAsmOpInterface>())
    op.getAsmResultNames([&](Value each, StringRef own) {
      name = each == value ? own.str() : name;
    });
  return name;
}

namespace {
class Binder {
public:
  Binder(ProgramOp program, ImplicitLocOpBuilder &host, Bindings &bindings)
      : program(program),
        b(OpBuilder::atBlockBegin(program.getBody()), program.getLoc()),
        host(host), bindings(bindings) {}

  LogicalResult run() {
    // Views of one memref share an argument, since distinct ones may not
    // overlap.
    llvm::MapVector<const void *, Values> groups;
    for (Value capture : findCaptures(program)) {
      if (getStorage(capture.getType())) {
        Value whole = getWhole(capture);
        auto global = whole.getDefiningOp<memref::GetGlobalOp>();
        groups[global ? global.getNameAttr().getAsOpaquePointer()
                      : whole.getAsOpaquePointer()]
            .push_back(capture);
      } else if (Value own = bindValue(capture, nameOf(capture))) {
        replaceIn(program, capture, own);
      } else {
        return (*llvm::find_if(
                    capture.getUsers(),
                    [&](Operation *user) { return program->isAncestor(user); }))
                   ->emitOpError("takes ")
               << capture.getType()
               << " from outside the loop, which no program can";
      }
    }
    for (ValueRange views : llvm::make_second_range(groups))
      bindViews(views);
    return success();
  }

private:
  Value addArgument(const std::string &wanted, Type type, Value given) {
    std::string name = wanted;
    for (unsigned number = 1; !names.insert(name).second; ++number)
      name = wanted + "_" + std::to_string(number);
    bindings.values.push_back(given);
    return program.addArgument(name, type, program.getLoc());
  }

  /// Null if its type cannot be passed.
  Value bindValue(Value value, const std::string &name) {
    Type type = value.getType(), wide = b.getI64Type();
    if (TypedAttr constant;
        type.isIndex() && matchPattern(value, m_Constant(&constant)))
      return b.constant(constant);
    if (BufferType::isElementType(type))
      return addArgument(name, type, value);
    if (type.isIndex())
      return b.make<arith::IndexCastOp>(
          type, addArgument(name, wide,
                            arith::IndexCastOp::create(host, wide, value)));
    if (type.isSignlessInteger() && type.getIntOrFloatBitWidth() - 1 < 64)
      return b.make<arith::TruncIOp>(
          type,
          addArgument(name, wide, arith::ExtUIOp::create(host, wide, value)));
    auto vector = dyn_cast<VectorType>(type);
    if (!vector || vector.isScalable() || vector.getNumElements() > 256)
      return {};
    Values elements;
    for (int64_t lane : llvm::seq(vector.getNumElements()))
      elements.push_back(bindValue(
          vector::ExtractOp::create(
              host, value,
              delinearize(lane, computeSuffixProduct(vector.getShape()))),
          name));
    return llvm::is_contained(elements, Value())
               ? Value()
               : b.make<vector::FromElementsOp>(vector, elements);
  }

  /// A memref of rank 1 that covers all of `extents`, and where it starts.
  std::pair<Value, Value> cover(ArrayRef<Extent> extents) {
    using namespace arith;
    auto number = [&](int64_t value) {
      return ConstantIndexOp::create(host, value).getResult();
    };
    Value zero = number(0), most = number(INT64_MAX), low = most, high = zero;
    for (const Extent &extent : extents) {
      Value isEmpty =
          host.createOrFold<CmpIOp>(CmpIPredicate::eq, extent.length, zero);
      low = host.createOrFold<MinSIOp>(
          low, host.createOrFold<SelectOp>(isEmpty, most, extent.low));
      high = host.createOrFold<MaxSIOp>(
          high, host.createOrFold<SelectOp>(
                    isEmpty, zero,
                    host.createOrFold<AddIOp>(extent.low, extent.length)));
    }
    low = host.createOrFold<MinSIOp>(low, high);
    Value length = host.createOrFold<SubIOp>(high, low);
    return {memref::ReinterpretCastOp::create(
                host, extents.front().base, low, ArrayRef<OpFoldResult>{length},
                ArrayRef<OpFoldResult>{host.getIndexAttr(1)}),
            low};
  }

  void bindViews(ValueRange views) {
    auto extents = llvm::map_to_vector(
        views, [&](Value view) { return Extent(host, view); });
    auto [array, low] = views.size() == 1 ? std::pair(views[0], extents[0].low)
                                          : cover(extents);
    std::string name =
        nameOf(getValueName(views[0]).empty() ? getWhole(views[0]) : views[0]);
    Value buffer = addArgument(
        name, BufferType::get(getStorage(array.getType())->type), array);
    for (auto [view, extent] : llvm::zip(views, extents)) {
      View own{buffer,
               b.constant(b.getIndexAttr(bindings.origins.lookup(view))),
               bindValue(host.createOrFold<arith::SubIOp>(extent.offset, low),
                         name + "_offset")};
      for (auto [size, stride] : llvm::zip(extent.sizes, extent.strides)) {
        own.sizes.push_back(bindValue(size, name + "_size"));
        own.strides.push_back(bindValue(stride, name + "_stride"));
        // An axis with a stride of 0 may be longer than its buffer.
        if (getConstantIntValue(stride).value_or(0) == 0 &&
            !cast<MemRefType>(view.getType()).getLayout().isIdentity())
          b.require(U64(b, toBits(b, own.sizes.back(), b.getI64Type())) <=
                        UINT32_MAX,
                    "an axis of a memref is too long for 32 bits");
      }
      replaceIn(
          program, view,
          b.make<UnrealizedConversionCastOp>(view.getType(), own.flatten())
              .getResult(0));
    }
  }

  ProgramOp program;
  ProgramBuilder b;
  ImplicitLocOpBuilder &host;
  Bindings &bindings;
  llvm::StringSet<> names;
};
} // namespace

LogicalResult vyre::detail::bindCaptures(ProgramOp program,
                                         ImplicitLocOpBuilder &host,
                                         Bindings &bindings) {
  moveToHost(program, host);
  return Binder(program, host, bindings).run();
}
