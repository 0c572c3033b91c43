//===- Sequential.h - Scratch buffers and fixpoints -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What every way out of the work level does with its sequential ops.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_TRANSFORMS_DISTRIBUTE_SEQUENTIAL_H
#define VYRE_LIB_TRANSFORMS_DISTRIBUTE_SEQUENTIAL_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// Lowers what is left of buckets and sorts. Fails unless the runtime can
/// compute the lengths of all scratch buffers, which the functions below need.
mlir::LogicalResult leaveWorkLevel(ProgramOp program);

/// Replaces `op` by `buffer`, which is cleared each time it is reached.
void replaceScratch(ScratchOp op, mlir::Value buffer);
/// Moves the memory of `op` to the top level of the program.
void hoistScratch(ScratchOp op);

void lowerFixpoint(FixpointOp op);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_DISTRIBUTE_SEQUENTIAL_H
