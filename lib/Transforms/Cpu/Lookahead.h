//===- Lookahead.h - Prefetching along a list, for the CPU ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_CPU_LOOKAHEAD_H
#define VYRE_LIB_TRANSFORMS_CPU_LOOKAHEAD_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// The branch without an `else` after which `block` does nothing, or null.
mlir::scf::IfOp findFinalBranch(mlir::Block &block);

/// Moves what is the same for all who run `body` and its final branches in
/// front of its op, so that it takes no room in a list.
void hoistInvariants(mlir::Region &body);

/// The global buffers from outside `parent` that ops in `region` access at
/// `index`. Bitsets are left out, being small enough for the cache.
llvm::SmallVector<AnyBuffer> findBuffersAt(ProgramBuilder &b, mlir::Value index,
                                           mlir::Region &region,
                                           mlir::Operation *parent);

/// Calls `body` for each number below `count`, and `prefetch` for each some
/// time before.
void loopWithLookahead(ProgramBuilder &b, U32 count,
                       llvm::function_ref<void(U32)> prefetch,
                       llvm::function_ref<void(U32)> body);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_CPU_LOOKAHEAD_H
