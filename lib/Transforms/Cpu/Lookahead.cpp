//===- Lookahead.cpp - Prefetching along a list, for the CPU --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Utils/Remarks.h"
#include "Vyre/Transforms/FaultTable.h"

#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace vyre;

/// About as many cache misses as a core can have in flight.
constexpr uint32_t distance = 32;

scf::IfOp vyre::detail::findFinalBranch(Block &block) {
  auto branch = dyn_cast_if_present<scf::IfOp>(block.back().getPrevNode());
  return branch && branch.getElseRegion().empty() ? branch : nullptr;
}

void vyre::detail::hoistInvariants(Region &body) {
  SmallVector<Region *> regions{&body};
  while (scf::IfOp branch = findFinalBranch(regions.back()->front()))
    regions.push_back(&branch.getThenRegion());
  moveLoopInvariantCode(
      regions,
      [&](Value value, Region *) {
        return !body.isAncestor(value.getParentRegion());
      },
      [](Operation *op, Region *) {
        // Upstream calls a remainder pure, whatever its divisor.
        return isPure(op) && llvm::none_of(collect<Operation *>(op), canFault);
      },
      [&](Operation *op, Region *) { op->moveBefore(body.getParentOp()); });
}

SmallVector<AnyBuffer> vyre::detail::findBuffersAt(ProgramBuilder &b,
                                                   Value index, Region &region,
                                                   Operation *parent) {
  llvm::SmallSetVector<Value, 4> buffers;
  region.walk([&](AccessOpInterface access) {
    if (access.getIndex() == index &&
        !isa<BitsetTestOp, BitsetInsertOp, BitsetSetOp>(access) &&
        access.getBuffer().getType().getSpace() == Space::Global &&
        isDefinedOutside(access.getBuffer(), parent) &&
        buffers.insert(access.getBuffer()))
      remarkDone(access, "prefetch", "the element is fetched ahead of time");
  });
  return llvm::map_to_vector(
      buffers, [&](Value buffer) { return AnyBuffer(b, buffer); });
}

void vyre::detail::loopWithLookahead(ProgramBuilder &b, U32 count,
                                     function_ref<void(U32)> prefetch,
                                     function_ref<void(U32)> body) {
  b.loop({b.u32(0), min(count, distance)}, prefetch);
  b.loop({b.u32(0), count}, [&](U32 i) {
    prefetch(min(i + distance, count - 1));
    body(i);
  });
}
