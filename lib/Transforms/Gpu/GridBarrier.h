//===- GridBarrier.h - A grid barrier from atomics --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_GPU_GRIDBARRIER_H
#define VYRE_LIB_TRANSFORMS_GPU_GRIDBARRIER_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// Marks a grid barrier at which some workgroups wait for others' tasks.
constexpr llvm::StringLiteral longWaitName = "vyre.long_wait";

/// Replaces `op`. One invocation runs what `complete` builds, when all have
/// arrived and none has left.
void expandGridBarrier(
    BarrierOp op, llvm::function_ref<void(ProgramBuilder &)> complete = {});

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_GPU_GRIDBARRIER_H
