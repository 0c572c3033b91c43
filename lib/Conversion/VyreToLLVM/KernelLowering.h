//===- KernelLowering.h - From a program to an llvm.func --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_VYRETOLLVM_KERNELLOWERING_H
#define VYRE_LIB_CONVERSION_VYRETOLLVM_KERNELLOWERING_H

#include "Conversion/VyreToLLVM/Patterns.h"
#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace vyre::detail {

/// Moves the body of a program into a function with the runtime's ABI, and
/// applies the patterns there. A target gives the function and its own
/// patterns.
class KernelLowering {
public:
  KernelLowering(ProgramOp program, TargetKind kind, F16Support f16)
      : program(program), types(setTarget(program, kind)), f16(f16) {}
  virtual ~KernelLowering() = default;

  /// Erases the program, and builds the function where `at` inserts.
  mlir::LogicalResult run(mlir::OpBuilder &at);

protected:
  /// Declares the function, with an empty entry block.
  virtual mlir::LLVM::LLVMFuncOp declare(mlir::OpBuilder &at,
                                         mlir::TypeRange parameters) = 0;
  /// Fills the start of the entry block, gives the values of the parameters,
  /// and leaves `b` where the body belongs.
  virtual llvm::SmallVector<mlir::Value> enter(mlir::OpBuilder &b,
                                               mlir::TypeRange parameters) = 0;

  /// The address of the memory of a `vyre.alloc`.
  virtual mlir::Value allocate(mlir::OpBuilder &b, AllocOp op);
  /// Adds the patterns that depend on the device.
  virtual void populate(KernelPatterns &patterns,
                        mlir::ConversionTarget &target) = 0;

  /// What the id or size `op` gives, from those on its axis.
  static mlir::Value selectId(mlir::Operation *op, U32 localId,
                              U32 workgroupSize, U32 workgroupId, U32 gridSize);

  ProgramOp program;
  KernelTypeConverter types;
  mlir::LLVM::LLVMFuncOp function;

private:
  void outline(mlir::OpBuilder &at);
  mlir::LogicalResult convertForeignOps();
  mlir::LogicalResult convertOwnOps();
  mlir::LogicalResult convertUpstreamOps();

  F16Support f16;
};

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_VYRETOLLVM_KERNELLOWERING_H
