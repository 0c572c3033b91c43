//===- GatherPushes.h - What the ways of gathering share --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_OPTIMIZE_GATHERPUSHES_H
#define VYRE_LIB_TRANSFORMS_OPTIMIZE_GATHERPUSHES_H

#include "Transforms/Utils/Memory.h"

namespace vyre::detail {

/// Adds 1 to a workgroup's or a thread's own count, and gives the old one.
U32 increment(Words count);

/// Whether `pushes` alone touch their counter during `parent`.
bool ownCounter(llvm::ArrayRef<PushOp> pushes, mlir::Operation *parent);

/// The values that one parallel op has yet to push to one queue.
class Staging {
public:
  /// `b` inserts in front of the parallel op.
  Staging(ProgramBuilder &b, PushOp like, Pool &pool);

  void gatherOnCpu(mlir::Operation *parent, llvm::ArrayRef<PushOp> pushes);
  void gatherOnGpu(mlir::Operation *parent, llvm::ArrayRef<PushOp> pushes);

private:
  void flushInOrder();
  U32 reserve(U32 size);
  /// Copies every `step`th value from `start` on, if the queue has its slot.
  void copyOut(U32 first, U32 size, U32 start, U32 step);

  ProgramBuilder &b;
  AnyBuffer queue;
  mlir::Value counter;
  Scope scope;
  uint32_t capacity;
  Words count;
  AnyBuffer values;
  Pool &pool;
};

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_OPTIMIZE_GATHERPUSHES_H
