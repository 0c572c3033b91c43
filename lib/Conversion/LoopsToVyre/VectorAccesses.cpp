//===- VectorAccesses.cpp - Vectors in memory, element by element ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LoopsToVyre/Steps.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// That of vectors in programs.
constexpr int64_t maxLanes = 256;

namespace {
/// What all of `vector`'s reads and writes have in common.
struct VectorAccess {
  Value array;
  ValueRange start;
  VectorType type;
  /// Null for a read.
  Value stored;
  Value mask;
  /// What a read gives for an element that it leaves out: a vector, or a
  /// scalar.
  Value otherwise;
  /// What a gather or a scatter adds to the last index.
  Value shifts;
};
} // namespace

static std::optional<VectorAccess> describeAccess(Operation *op) {
  using namespace vector;
  using Found = VectorAccess;
  return TypeSwitch<Operation *, std::optional<Found>>(op)
      .Case([](vector::LoadOp op) {
        return Found{op.getBase(), op.getIndices(), op.getVectorType()};
      })
      .Case([](vector::StoreOp op) {
        return Found{op.getBase(), op.getIndices(), op.getVectorType(),
                     op.getValueToStore()};
      })
      .Case([](MaskedLoadOp op) {
        return Found{op.getBase(), op.getIndices(), op.getVectorType(),
                     {},           op.getMask(),    op.getPassThru()};
      })
      .Case([](MaskedStoreOp op) {
        return Found{op.getBase(), op.getIndices(), op.getVectorType(),
                     op.getValueToStore(), op.getMask()};
      })
      .Case([](GatherOp op) {
        return Found{op.getBase(), op.getOffsets(),  op.getVectorType(), {},
                     op.getMask(), op.getPassThru(), op.getIndices()};
      })
      .Case([](ScatterOp op) {
        return Found{op.getBase(),         op.getOffsets(), op.getVectorType(),
                     op.getValueToStore(), op.getMask(),    {},
                     op.getIndices()};
      })
      .Case([](TransferReadOp op) {
        return Found{op.getBase(), op.getIndices(), op.getVectorType(),
                     {},           op.getMask(),    op.getPadding()};
      })
      .Case([](TransferWriteOp op) {
        return Found{op.getBase(), op.getIndices(), op.getVectorType(),
                     op.getVector(), op.getMask()};
      })
      .Default(std::nullopt);
}

static LogicalResult lowerAccess(Operation *op, const VectorAccess &access) {
  auto array = dyn_cast<MemRefType>(access.array.getType());
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  int64_t rank = access.type.getRank();
  // Upstream packs a vector of `i1` into bits, and a memref of them into bytes.
  if (!array || access.type.getElementType().isInteger(1) ||
      array.getElementType() != access.type.getElementType() ||
      access.type.isScalable() || access.type.getNumElements() > maxLanes ||
      isa<vector::MaskOp>(op->getParentOp()) ||
      (transfer
           ? access.mask && !transfer.getPermutationMap().isMinorIdentity()
           : !access.shifts && rank > std::max<int64_t>(array.getRank(), 1)) ||
      (access.shifts && array.getRank() != 1))
    return op->emitOpError("cannot run on a device in this form");

  ProgramBuilder b(op);
  auto laneOf = [&](Value vector, ArrayRef<int64_t> position) -> Value {
    return isa<VectorType>(vector.getType())
               ? b.make<vector::ExtractOp>(vector, position)
               : vector;
  };
  Values elements;
  SmallVector<int64_t> strides = computeSuffixProduct(access.type.getShape());
  for (int64_t lane : llvm::seq(access.type.getNumElements())) {
    SmallVector<int64_t> position = delinearize(lane, strides);
    Values indices(access.start);
    auto advance = [&](int64_t axis, Value by) {
      return indices[axis] =
                 b.createOrFold<arith::AddIOp>(b.getLoc(), indices[axis], by);
    };
    Bool exists =
        access.mask ? Bool(b, laneOf(access.mask, position)) : b.boolean(true);
    if (access.shifts)
      advance(0, b.createOrFold<arith::IndexCastOp>(
                     b.getLoc(), b.getIndexType(),
                     laneOf(access.shifts, position)));
    for (int64_t i = 0; i < rank && !access.shifts && !indices.empty(); ++i) {
      if (transfer && transfer.isBroadcastDim(i))
        continue;
      int64_t axis = transfer ? transfer.getPermutationMap().getDimPosition(i)
                              : array.getRank() - rank + i;
      Value index = advance(axis, b.constant(b.getIndexAttr(position[i])));
      if (transfer && !transfer.isDimInBounds(i))
        exists =
            exists & Bool(b, b.make<arith::CmpIOp>(
                                 arith::CmpIPredicate::ult, index,
                                 b.make<memref::DimOp>(access.array, axis)));
    }
    if (access.stored)
      b.when(exists, [&] {
        b.make<memref::StoreOp>(laneOf(access.stored, position), access.array,
                                indices);
      });
    else
      elements.append(b.chooseValues(
          exists,
          [&] { return Values{b.make<memref::LoadOp>(access.array, indices)}; },
          [&] { return Values{laneOf(access.otherwise, position)}; }));
  }
  replace(op, access.stored ? Values()
                            : Values{b.make<vector::FromElementsOp>(access.type,
                                                                    elements)});
  return success();
}

LogicalResult vyre::detail::lowerVectorAccesses(ProgramOp program) {
  for (Operation *op : collect<Operation *>(program))
    if (std::optional<VectorAccess> access = describeAccess(op);
        access && failed(lowerAccess(op, *access)))
      return failure();
  return success();
}
