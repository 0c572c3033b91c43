//===- KernelTypeConverter.cpp - Types in a kernel ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Conversion/KernelTypeConverter.h"

using namespace mlir;
using namespace vyre;

static Type getDescriptorType(Type pointer) {
  MLIRContext *context = pointer.getContext();
  return LLVM::LLVMStructType::getLiteral(
      context, {pointer, IntegerType::get(context, 32)});
}

KernelTypeConverter::KernelTypeConverter(TargetAttr target)
    : LLVMTypeConverter(target.getContext()), target(target) {
  addConversion([this](BufferType type) {
    return getDescriptorType(getPointerType(type.getSpace()));
  });
}

LLVM::LLVMPointerType KernelTypeConverter::getPointerType(Space space) const {
  // In the order of `Space`: global, shared and generic.
  constexpr unsigned onGpu[] = {1, 3, 0};
  return LLVM::LLVMPointerType::get(
      &getContext(), target.isCpu() ? 0 : onGpu[static_cast<size_t>(space)]);
}

StringRef KernelTypeConverter::getSyncScope(Scope scope) const {
  // In the order of `Scope`.
  constexpr StringLiteral onGpu[] = {"block", "device", ""};
  return target.isCpu() ? "" : onGpu[static_cast<size_t>(scope)];
}

BufferDescriptor::BufferDescriptor(Value converted, Value original)
    : fields(converted),
      element(cast<BufferType>(original.getType()).getElementType()) {
  // Where the struct itself is in sight, taking a field of it folds away.
  for (Value value = converted;
       auto bridge = value.getDefiningOp<UnrealizedConversionCastOp>();) {
    value = bridge.getOperand(0);
    if (value.getType() == converted.getType())
      fields = value;
  }
}

Value BufferDescriptor::create(OpBuilder &b, Location loc, Value address,
                               Value length) {
  Value fields =
      LLVM::PoisonOp::create(b, loc, getDescriptorType(address.getType()));
  fields = LLVM::InsertValueOp::create(b, loc, fields, address,
                                       ArrayRef<int64_t>{0});
  return LLVM::InsertValueOp::create(b, loc, fields, length,
                                     ArrayRef<int64_t>{1});
}

Value BufferDescriptor::getLength(OpBuilder &b, Location loc) const {
  return b.createOrFold<LLVM::ExtractValueOp>(loc, fields, 1);
}

Value BufferDescriptor::getAddress(OpBuilder &b, Location loc,
                                   Value index) const {
  Value base = b.createOrFold<LLVM::ExtractValueOp>(loc, fields, 0);
  // A 32-bit index would be read as signed.
  Value wide = LLVM::ZExtOp::create(b, loc, b.getI64Type(), index);
  return LLVM::GEPOp::create(b, loc, base.getType(), element, base, wide);
}
