//===- KernelInterface.h - Ops of other dialects in programs ----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_KERNELINTERFACE_H
#define VYRE_DIALECT_KERNELINTERFACE_H

#include "Vyre/Dialect/Vyre.h"

namespace vyre {
class KernelTypeConverter;

/// Lets the ops and types of a dialect stand in programs.
///
/// Such an op has no regions, and gives no buffer. It declares its memory
/// effects, which are reads and writes of its buffer operands or none, and its
/// results depend on nothing else. Vyre checks its bounds, and finds its races
/// between items, only if it implements `AccessOpInterface`.
class KernelDialectInterface
    : public mlir::DialectInterface::Base<KernelDialectInterface> {
public:
  explicit KernelDialectInterface(mlir::Dialect *dialect) : Base(dialect) {}

  /// Whether the patterns lower `op`.
  virtual bool canRun(mlir::Operation *op) const { return true; }

  /// Adds patterns, and conversions of the dialect's types, for the target of
  /// `types`. They may make ops of llvm, arith, math and scf, and of nvvm on a
  /// GPU.
  virtual void populatePatterns(KernelTypeConverter &types,
                                mlir::RewritePatternSet &patterns) const = 0;
};

/// Whether `op` can stand in a program by way of that interface.
inline bool bringsPatterns(mlir::Operation *op) {
  auto *interface =
      llvm::dyn_cast_if_present<KernelDialectInterface>(op->getDialect());
  return interface && interface->canRun(op);
}

} // namespace vyre

#endif // VYRE_DIALECT_KERNELINTERFACE_H
