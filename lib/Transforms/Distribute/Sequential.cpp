//===- Sequential.cpp - Scratch buffers and fixpoints ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Distribute/Sequential.h"

#include "Transforms/Distribute/Composites.h"
#include "Transforms/Utils/Recompute.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/LaunchExpression.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

LogicalResult vyre::detail::leaveWorkLevel(ProgramOp program) {
  lowerComposites(program, /*counts=*/false);
  for (ScratchOp op : collect<ScratchOp>(program))
    if (!toLaunchExpression(op.getLength(), Known::WholeLaunch))
      return op.emitOpError("has a length that the runtime cannot compute; "
                            "run --vyre-verify-support to see why");
  program.setLevel(Level::Distributed);
  return success();
}

void vyre::detail::replaceScratch(ScratchOp op, Value buffer) {
  ProgramBuilder b(op);
  AnyBuffer cleared(b, buffer, /*inBounds=*/true);
  if (!op.getUninitialized())
    b.forall(cleared.size(), [&](U32 i) {
      cleared.storeValue(i, zeroOf(b, op.getType().getElementType()));
    });
  replace(op, buffer);
}

void vyre::detail::hoistScratch(ScratchOp op) {
  if (isa<ProgramOp>(op->getParentOp()))
    return;
  ProgramBuilder b(op);
  AtTopLevel top(b);
  replaceScratch(op, b.scratchValue(op.getName(), op.getType().getElementType(),
                                    recompute(b, op.getLength()),
                                    /*uninitialized=*/true));
}

void vyre::detail::lowerFixpoint(FixpointOp op) {
  ProgramBuilder b(op);
  replace(op, b.doWhileValues(op.getInits(), [&](ValueRange state) {
    return instantiate(b, op.getBodyRegion(), state);
  }));
}
