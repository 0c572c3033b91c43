//===- BufferTypes.cpp - The access and the memory of each buffer ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LoopsToVyre/Steps.h"
#include "Vyre/Analysis/Aliasing.h"

#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Each run of `scratch` gives the same memory, which the next round of a loop
/// must not still hold.
static bool outlivesRound(ScratchOp scratch, ArrayRef<Value> kin) {
  return llvm::any_of(kin, [&](Value each) {
    return isa<BlockArgument>(each) &&
           each.getParentBlock()->getParentOp()->isAncestor(scratch) &&
           !isa<ProgramOp>(each.getParentBlock()->getParentOp());
  });
}

/// `kin` are buffers that flow into one another, and so need one type.
static LogicalResult chooseType(ArrayRef<Value> kin) {
  SmallVector<ScratchOp> own;
  bool isWritten = false, isShared = false;
  for (Value buffer : kin) {
    for (Operation *user : buffer.getUsers())
      isWritten |= isa<AccessOpInterface>(user) && writesBuffer(user);
    auto scratch = buffer.getDefiningOp<ScratchOp>();
    if (scratch && outlivesRound(scratch, kin))
      return emitError(
          scratch.getLoc(),
          "memory that a round allocates goes on to the next round");
    if (scratch && scratch->getParentOfType<scf::ParallelOp>())
      own.push_back(scratch);
    else
      isShared |= getRoots(buffer) == SmallVector<Value>{buffer} &&
                  (scratch || isa<BlockArgument>(buffer));
    isWritten |= bool(scratch);
  }
  if (isShared && !own.empty())
    return emitError(
        own[0].getLoc(),
        "a memref is either this, of one item, or one that all share");

  Type element = cast<BufferType>(kin[0].getType()).getElementType();
  for (Value buffer : kin)
    buffer.setType(
        BufferType::get(element, isWritten ? Access::ReadWrite : Access::Read,
                        own.empty() ? Space::Global : Space::Private));
  for (ScratchOp scratch : own) {
    ProgramBuilder b(scratch);
    uint64_t length = getRange(scratch.getLength())
                          .umax()
                          .getLimitedValue(maxPrivateBytes + 1);
    AnyBuffer buffer(b, b.allocValue(Space::Private, element,
                                     std::max<uint32_t>(length, 1)));
    replace(scratch,
            kin.size() == 1 ? Value(buffer) : buffer.sliceValue(0, length));
  }
  return success();
}

LogicalResult vyre::detail::chooseBufferTypes(ProgramOp program) {
  llvm::EquivalenceClasses<Value> classes;
  auto join = [&](ValueRange values) {
    for (Value value : values)
      if (isa<BufferType>(value.getType()))
        for (Value root : getRoots(value))
          classes.unionSets(root, value);
  };
  program.walk([&](Block *block) { join(block->getArguments()); });
  program.walk([&](Operation *op) { join(op->getResults()); });
  for (const auto *entry : classes)
    if (entry->isLeader() &&
        failed(chooseType(llvm::to_vector(classes.members(*entry)))))
      return failure();
  return success();
}
