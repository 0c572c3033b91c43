//===- Extent.cpp - The memory that a memref covers -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/HostToLLVM/Extent.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

vyre::detail::Extent::Extent(ImplicitLocOpBuilder &b, Value array) {
  using namespace arith;
  auto layout = memref::ExtractStridedMetadataOp::create(b, array);
  base = layout.getBaseBuffer();
  low = offset = getValueOrCreateConstantIndexOp(
      b, b.getLoc(), layout.getConstifiedMixedOffset());
  sizes = getValueOrCreateConstantIndexOp(b, b.getLoc(),
                                          layout.getConstifiedMixedSizes());
  strides = getValueOrCreateConstantIndexOp(b, b.getLoc(),
                                            layout.getConstifiedMixedStrides());

  Value zero = ConstantIndexOp::create(b, 0),
        one = ConstantIndexOp::create(b, 1);
  length = one;
  if (cast<MemRefType>(array.getType()).getLayout().isIdentity()) {
    for (Value size : sizes)
      length = b.createOrFold<MulIOp>(length, size);
    return;
  }
  Value least = one;
  for (auto [size, stride] : llvm::zip(sizes, strides)) {
    Value reach =
        b.createOrFold<MulIOp>(b.createOrFold<SubIOp>(size, one), stride);
    if (getConstantIntValue(stride).value_or(-1) < 0) {
      low = b.createOrFold<AddIOp>(low, b.createOrFold<MinSIOp>(reach, zero));
      reach =
          b.createOrFold<MaxSIOp>(reach, b.createOrFold<SubIOp>(zero, reach));
    }
    length = b.createOrFold<AddIOp>(length, reach);
    least = b.createOrFold<MinSIOp>(least, size);
  }
  length = b.createOrFold<MulIOp>(length, least);
}

Value vyre::detail::getViewed(Value array, bool mayReach) {
  using namespace memref;
  Operation *op = array.getDefiningOp();
  return isa_and_present<AssumeAlignmentOp, CastOp, CollapseShapeOp,
                         ExpandShapeOp, SubViewOp, TransposeOp>(op) ||
                 (mayReach &&
                  isa_and_present<ExtractStridedMetadataOp, ReinterpretCastOp>(
                      op))
             ? op->getOperand(0)
             : Value();
}

Value vyre::detail::getWhole(Value array) {
  while (Value viewed = getViewed(array, /*mayReach=*/true))
    array = viewed;
  return array;
}
