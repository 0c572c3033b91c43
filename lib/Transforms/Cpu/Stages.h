//===- Stages.h - Items that take turns, for the CPU ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A GPU hides a cache miss by running another warp. The CPU does the same with
// the items of a batch: each runs up to where it needs what it has prefetched,
// and goes on once the others have got that far.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_TRANSFORMS_CPU_STAGES_H
#define VYRE_LIB_TRANSFORMS_CPU_STAGES_H

#include "Transforms/Utils/Memory.h"

namespace vyre::detail {

/// The body of a `forall`, cut at its prefetches.
class Stages {
public:
  /// Enough to keep the stages behind a rare condition busy.
  static constexpr uint32_t batchItems = 512;

  /// How many of each type a program's batches need, which they take in turn.
  using Columns = llvm::DenseMap<mlir::Type, unsigned>;

  /// Gives nothing if the body is not to be cut. Call this while allocations
  /// still stand in their items.
  static std::optional<Stages> find(ForallOp forall, Columns &columns);

  /// Runs one batch, whose items `forEachItem` gives.
  void run(ProgramBuilder &b, Pool &pool,
           llvm::function_ref<void(llvm::function_ref<void(U32)>)> forEachItem)
      const;

private:
  struct Stage {
    llvm::SmallVector<mlir::Operation *> ops;
    /// If this exists, only the items for which it holds go on.
    mlir::Value condition;
    /// What the later stages take from this one and those before.
    Values kept;
  };

  explicit Stages(ForallOp forall);
  void cut(mlir::Block &block);
  bool reserve(Columns &columns) const;

  mlir::Value item;
  llvm::SmallVector<Stage> stages;
};

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_CPU_STAGES_H
