//===- Collectives.h - What a group does together ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_COLLECTIVES_H
#define VYRE_LIB_TRANSFORMS_UTILS_COLLECTIVES_H

#include "Transforms/Utils/Memory.h"

namespace vyre::detail {

Bool isLeader(ProgramBuilder &b, Group group);
/// The leader clears a count in workgroup memory, between two barriers.
void clearTogether(Words count);
U32 ballot(Bool predicate);
mlir::Value shuffle(ProgramBuilder &b, mlir::Value value, Index lane);
Values shuffleAll(ProgramBuilder &b, mlir::ValueRange values, Index lane);

/// Each lane gets the combination of the values of its `width` neighbours.
mlir::Value combineLanes(ProgramBuilder &b, Combiner kind, mlir::Value value,
                         uint32_t width);

/// Lane `i` gets the `value` of the last lane of subgroup `i`, or `otherwise`.
mlir::Value gatherFromSubgroups(ProgramBuilder &b, Pool &shared,
                                mlir::Value value, mlir::Value otherwise);
/// With `forLeader`, only the first subgroup gets the result.
mlir::Value reduceWorkgroup(ProgramBuilder &b, Pool &shared, Combiner kind,
                            mlir::Value value, bool forLeader = false);

//===----------------------------------------------------------------------===//

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_COLLECTIVES_H
