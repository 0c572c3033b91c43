//===- KernelTypeConverter.h - Types in a kernel ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_CONVERSION_KERNELTYPECONVERTER_H
#define VYRE_CONVERSION_KERNELTYPECONVERTER_H

#include "Vyre/Dialect/KernelInterface.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace vyre {

/// Upstream's converter to LLVM's types, for one target. A buffer becomes a
/// `BufferDescriptor`.
class KernelTypeConverter : public mlir::LLVMTypeConverter {
public:
  explicit KernelTypeConverter(TargetAttr target);

  TargetAttr getTarget() const { return target; }
  mlir::LLVM::LLVMPointerType getPointerType(Space space) const;
  /// LLVM's name of `scope`, which is empty for the whole system.
  llvm::StringRef getSyncScope(Scope scope) const;

private:
  TargetAttr target;
};

/// A buffer as a pattern's adaptor has it: a struct of an address and a length.
class BufferDescriptor {
public:
  /// `original` is the op's own operand, which tells the type of the elements.
  BufferDescriptor(mlir::Value converted, mlir::Value original);
  static mlir::Value create(mlir::OpBuilder &b, mlir::Location loc,
                            mlir::Value address, mlir::Value length);

  mlir::Value getLength(mlir::OpBuilder &b, mlir::Location loc) const;
  /// Of the element at the `i32` `index`, which need not exist.
  mlir::Value getAddress(mlir::OpBuilder &b, mlir::Location loc,
                         mlir::Value index) const;

private:
  mlir::Value fields;
  mlir::Type element;
};

} // namespace vyre

#endif // VYRE_CONVERSION_KERNELTYPECONVERTER_H
