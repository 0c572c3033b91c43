//===- KernelLowering.h - What both conversions share -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_KERNELLOWERING_H
#define VYRE_LIB_CONVERSION_KERNELLOWERING_H

#include "Vyre/Analysis/Allocation.h"
#include "Vyre/Builder/ProgramBuilder.h"
#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

namespace vyre::detail {

/// A loop's attribute of this name becomes its `llvm.loop` metadata.
constexpr llvm::StringLiteral loopHintsName = "loop_annotation";

/// Lowers the ops of `scf` in `function` to those of `cf`.
mlir::LogicalResult flattenControlFlow(mlir::LLVM::LLVMFuncOp function);

/// Turns one program into an `llvm.func`. A buffer becomes a struct of an
/// address and a length.
class KernelLowering {
public:
  explicit KernelLowering(ProgramOp program)
      : program(program), context(program.getContext()) {}
  virtual ~KernelLowering() = default;

  /// Erases the program, and builds the function where `at` inserts.
  mlir::LogicalResult run(mlir::OpBuilder &at);

protected:
  virtual unsigned getAddressSpace(Space space) const = 0;
  /// Empty for the whole system.
  virtual llvm::StringRef getSyncScope(Scope scope) const = 0;

  /// Declares the function, with an empty entry block.
  virtual mlir::LLVM::LLVMFuncOp declare(mlir::OpBuilder &at,
                                         mlir::TypeRange parameters) = 0;
  /// Fills the start of the entry block, gives the values of the parameters,
  /// and leaves `b` where the body belongs.
  virtual llvm::SmallVector<mlir::Value> enter(mlir::OpBuilder &b,
                                               mlir::LLVM::LLVMFuncOp function,
                                               mlir::TypeRange parameters) = 0;

  /// The address of the memory of a `vyre.alloc`.
  virtual mlir::Value allocate(mlir::OpBuilder &b, AllocOp op);
  /// Replaces `op` if it depends on the device, while the program still exists.
  virtual void lowerSpecific(ProgramBuilder &b, mlir::Operation *op) = 0;

  mlir::LLVM::LLVMPointerType getPointerType(Space space);
  /// The address of an element, which need not exist.
  mlir::Value getAddress(mlir::OpBuilder &b, mlir::Value buffer,
                         mlir::Value index);
  /// An atomic `f32` add that keeps subnormal numbers, from compare-and-swap.
  mlir::Value addBySwapping(ProgramBuilder &b, AtomicRmwOp op);
  static void replace(mlir::Operation *op, mlir::ValueRange values = {});

  /// What the id or size `op` gives, from those on its axis.
  static mlir::Value selectId(mlir::Operation *op, U32 localId,
                              U32 workgroupSize, U32 workgroupId, U32 gridSize);

  ProgramOp program;

private:
  mlir::LogicalResult verifyReady();
  mlir::Type getDescriptorType(BufferType type);
  mlir::Value makeBuffer(mlir::OpBuilder &b, mlir::Type type,
                         mlir::Value address, mlir::Value length);
  mlir::Value getField(mlir::OpBuilder &b, mlir::Value buffer, int64_t field);
  void lowerMemory(ProgramBuilder &b, mlir::Operation *op);
  void defineResults(mlir::Operation *op);
  mlir::LogicalResult lowerUpstreamOps(mlir::LLVM::LLVMFuncOp function);

  mlir::MLIRContext *context;
};

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_KERNELLOWERING_H
