//===- RaiseRows.h - The parts of raising rows ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_OPTIMIZE_RAISEROWS_H
#define VYRE_LIB_TRANSFORMS_OPTIMIZE_RAISEROWS_H

#include "Transforms/Utils/Rows.h"

namespace vyre::detail {

/// How a loop combines the values that it carries.
struct Combination {
  llvm::SmallVector<mlir::Attribute> kinds;
  bool isOrdered = false;
};

/// Rewrites other ways to say a minimum, a maximum or a sum of a carried value.
void spellAsCombiners(mlir::scf::ForOp loop);

/// Why `loop` is no fold, or empty.
llvm::StringRef findCombination(mlir::scf::ForOp loop, Combination &found);

/// Why the rounds of `loop`, which carries nothing, must keep their order, or
/// empty.
llvm::StringRef findOrderOfRounds(mlir::scf::ForOp loop);

/// How `op` combines its operands. Subtracting is adding the negation.
std::optional<Combiner> getCombiner(mlir::Operation *op);

/// If the loops around `store` update one element in each round, has them carry
/// it.
void carryAccumulator(StoreOp store);

/// Replaces `forall` if its row holds a dense loop whose rounds can be items.
bool spreadColumns(ForallOp forall);

/// Raises at most one row of `forall`.
void raiseLoop(ForallOp forall);

/// Makes `values` results of the `scf.if` in whose first region they are known,
/// which gives `otherwise` when it takes the second.
Values yieldFromBranch(mlir::scf::IfOp &branch, mlir::ValueRange values,
                       mlir::ValueRange otherwise);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_OPTIMIZE_RAISEROWS_H
