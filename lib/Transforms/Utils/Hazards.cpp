//===- Hazards.cpp - What may change under a reader -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Hazards.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

bool vyre::detail::mayChangeDuring(Operation *reader, Operation *op,
                                   Epochs &epochs) {
  if (auto atomic = dyn_cast<ScopedOpInterface>(reader)) {
    if (atomic.getScope() == Scope::System)
      return true;
    if (auto tasks = op->getParentOfType<TasksOp>())
      op = atomic.getScope() == Scope::Device ? tasks : op;
  }
  bool changes = false;
  forEachAccess(reader, [&](Value buffer, bool) {
    changes |= epochs.inside(op).findWrite(buffer) != nullptr;
  });
  return changes;
}

bool vyre::detail::canRepeatRow(ExpandOp op) {
  // Private memory counts too: it may be the accumulator of a reduction.
  if (findWrite(op.getRangeRegion()))
    return false;
  Epochs epochs(Group::Grid);
  return !op.getRangeRegion()
              .walk([&](Operation *each) {
                return mayChangeDuring(each, op, epochs)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}
