//===- LowerComposites.cpp - Buckets and sorts ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/Walks.h"
#include "Transforms/Distribute/Composites.h"
#include "Vyre/Transforms/Passes.h"

namespace vyre {
#define GEN_PASS_DEF_LOWERCOMPOSITESPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

void vyre::detail::lowerComposites(ProgramOp program, bool counts) {
  llvm::for_each(collect<BucketsOp>(program), lowerBuckets);
  // A task has no memory for a counter of each key.
  for (SortOp op : collect<SortOp>(program))
    lowerSort(op,
              counts && getTarget(op).isCpu() && getGroup(op) == Group::Grid);
}

namespace {
struct LowerComposites : vyre::impl::LowerCompositesPassBase<LowerComposites> {
  void runOnOperation() override {
    lowerComposites(getOperation(), /*counts=*/true);
  }
};
} // namespace
