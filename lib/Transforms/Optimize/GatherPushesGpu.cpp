//===- GatherPushesGpu.cpp - A workgroup gathers its pushes ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Optimize/GatherPushes.h"
#include "Transforms/Utils/Collectives.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Items cannot wait for a flush, so what does not fit is pushed directly.
void Staging::gatherOnGpu(Operation *parent, ArrayRef<PushOp> pushes) {
  clearTogether(count);
  for (PushOp push : pushes) {
    b.setInsertionPoint(push);
    U32 slot = increment(count);
    b.when(
        slot < capacity, [&] { values.storeValue(slot, push.getValue()); },
        [&] { b.clone(*push); });
    push.erase();
  }

  b.setInsertionPointAfter(parent);
  Words first = pool.takeWords(b, getValueName(queue) + "_first", 1);
  b.barrier(Group::Workgroup);
  U32 size = min(count[0], capacity);
  b.when(size != 0, [&] {
    b.when(isLeader(b, Group::Workgroup),
           [&] { first.store(0, reserve(size)); });
    b.barrier(Group::Workgroup);
    copyOut(first[0], size, b.id<LocalIdOp>(), b.id<WorkgroupSizeOp>());
  });
}
