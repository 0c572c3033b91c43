//===- Recompute.h - Copies of launch expressions ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_RECOMPUTE_H
#define VYRE_LIB_TRANSFORMS_UTILS_RECOMPUTE_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

/// Whether the runtime can compute `value` even if the program would not reach
/// it: a branch may be what keeps a divisor from being zero.
bool isSafeBeforeLaunch(mlir::Value value);

/// Copies what computes `value`, a launch expression, to where `b` inserts. A
/// buffer stands for its length, since a copy of it would take memory.
mlir::Value recompute(ProgramBuilder &b, mlir::Value value);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_RECOMPUTE_H
