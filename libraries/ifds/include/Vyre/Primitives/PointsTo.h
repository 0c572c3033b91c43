//===- PointsTo.h - Andersen's points-to analysis ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The phases of a wave, in their order. Each adds ops to a work-level program,
// and leaves its sizes in `counts`, from which the caller makes room for the
// next. The sets are final once `plan` finds no job.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_POINTSTO_H
#define VYRE_PRIMITIVES_POINTSTO_H

#include "Vyre/Builder/ProgramBuilder.h"
#include "Vyre/Runtime/Ifds/PointsToTables.h"

namespace vyre::points_to {

struct State : rt::points_to::State<Words, Buffer<uint64_t>> {
  /// What `counts` held before the launch.
  U32 nodeCount, freshCount, edgeCount, offerCount, activeEdgeCount,
      coreNodeCount, coreEdgeCount;
};

/// Gives a hub to each use whose pointer has grown. The nodes need room for one
/// more for each use.
void plan(ProgramBuilder &b, const State &state);

/// Writes the edges between the hubs and their new locations to `fresh`. If
/// they do not fit, it may run again.
void link(ProgramBuilder &b, const State &state);

/// Moves `fresh` to `edges` and `offers`. Finds the active nodes, whose sets
/// may grow, and among them the core, which holds all their cycles.
void focus(ProgramBuilder &b, const State &state);

/// Makes each cycle of the core one node.
void collapse(ProgramBuilder &b, const State &state);

/// Passes the sets along the active edges. If the arena or its table fills up,
/// `sets` stays as it was.
void propagate(ProgramBuilder &b, const State &state);

/// Copies the sets that are in use from `old` to the arena, whose table must be
/// zero. With an empty `old`, it starts the arena.
void compact(ProgramBuilder &b, const State &state, Buffer<uint64_t> old);

} // namespace vyre::points_to

#endif // VYRE_PRIMITIVES_POINTSTO_H
