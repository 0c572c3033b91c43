//===- Pipelines.h - The passes, in order -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PIPELINES_PIPELINES_H
#define VYRE_PIPELINES_PIPELINES_H

#include "Vyre/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

namespace vyre {

enum class GridBarrier {
  /// One launch, whose whole grid must be resident.
  Cooperative,
  /// A launch for each stretch between grid barriers.
  Split,
};

struct LoweringOptions {
  GridBarrier gridBarrier = GridBarrier::Cooperative;
  /// Names from `getOptimizations`, or "all".
  std::vector<std::string> disabled;
  /// Checks even the accesses that are marked `in_bounds`.
  bool checksAllBounds = false;

  bool isEnabled(llvm::StringRef optimization) const;
};

/// The optimisations that can be turned off. None changes a result.
llvm::ArrayRef<llvm::StringLiteral> getOptimizations();

// Each of these adds to the pass manager of a module.

/// Reports all that is wrong with the programs, whatever the device.
void addCheckPasses(mlir::OpPassManager &pm);
/// From checked programs to core-level ops with explicit faults.
void addMappingPasses(mlir::OpPassManager &pm, TargetKind target,
                      const LoweringOptions &options);
/// From checked programs of the work level to the serial kernels of `--check`,
/// for `--vyre-convert-to-cpu`. `target` only decides `vyre.is_cpu`.
void addSerialPasses(mlir::OpPassManager &pm, TargetKind target);
/// From programs that are mapped for a GPU to a `gpu.module` of kernels.
void addKernelPasses(mlir::OpPassManager &pm, llvm::StringRef chip,
                     const LoweringOptions &options);
/// From that to a `gpu.binary` with a cubin, which needs `ptxas`, or with PTX.
void addBinaryPasses(mlir::OpPassManager &pm, bool cubin);

/// Whether `ptxas` is on the path.
bool canMakeCubins();

/// The dialect, and the dialects and interfaces that its passes need.
void registerDialects(mlir::DialectRegistry &registry);
/// For a command line: Vyre's passes and pipelines, and upstream's that they
/// use.
void registerPasses();

} // namespace vyre

#endif // VYRE_PIPELINES_PIPELINES_H
