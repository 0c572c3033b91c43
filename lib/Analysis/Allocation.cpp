//===- Allocation.cpp - How much memory a program takes -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Analysis/Allocation.h"

using namespace mlir;
using namespace vyre;

LogicalResult vyre::verifyAllocated(ProgramOp program, Space space,
                                    uint64_t limit) {
  uint64_t bytes = 0;
  program.walk([&](AllocOp alloc) {
    BufferType type = alloc.getType();
    // Each is padded to the widest alignment.
    if (type.getSpace() == space)
      bytes += llvm::alignTo(
          uint64_t(*type.getLength()) * type.getElementBytes(), 8);
  });
  if (bytes <= limit)
    return success();
  return program.emitOpError("expected at most ")
         << limit << " bytes of " << stringifySpace(space) << " memory, found "
         << bytes
         << (program.getLevel() == Level::Distributed
                 ? ", with what the passes added; raise the target's limit, or "
                   "disable optimisations"
                 : "; use 'vyre.scratch' for more");
}
