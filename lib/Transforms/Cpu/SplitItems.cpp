//===- SplitItems.cpp - Rows and columns without divisions ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The most items of a tile, and the tiles that a thread should have at least.
constexpr uint32_t tileItemLimit = 4096, tilesOfThread = 16;

/// What `op` divides the item of `forall` by, if that is the same for all and
/// never zero.
static Value findWidth(Operation *op, ForallOp forall) {
  if (!isa<arith::DivUIOp, arith::RemUIOp>(op) ||
      op->getOperand(0) != forall.getItem())
    return {};
  Value width = op->getOperand(1);
  return isDefinedOutside(width, forall) && isNonZero(width) ? width : Value();
}

ForallOp vyre::detail::splitItems(ForallOp forall) {
  Value divisor;
  for (auto column : forall.getItemBlock().getOps<arith::RemUIOp>())
    divisor = divisor ? divisor : findWidth(column, forall);
  // Stages and own bits need the items themselves.
  if (!divisor || forall.getMask() || holds<PrefetchOp, BitsetSetOp>(forall) ||
      !findRows(forall).empty())
    return forall;
  remarkDone(forall, "unroll-rows",
             "a thread walks the columns of a row without dividing");

  ProgramBuilder b(forall);
  Span items{{b, forall.getBegin()}, {b, forall.getEnd()}};
  U32 width(b, divisor),
      length = max(
          min(items.size() / tilesOfThread / b.id<GridSizeOp>(), tileItemLimit),
          1);
  b.forall(ceilDiv(items.size(), length), [&](U32 tile) {
    U32 first = items.begin + tile * length,
        end = first + min(items.end - first, length);
    b.loop({first / width, (end - 1) / width + 1}, [&](U32 row) {
      U32 start = row * width;
      b.loop({saturatingSub(first, start), min(end - start, width)},
             [&](U32 column) {
               IRMapping mapping;
               mapping.map(forall.getItem(), start + column);
               for (Operation &op : forall.getItemBlock().without_terminator())
                 if (findWidth(&op, forall) == divisor)
                   mapping.map(op.getResult(0),
                               isa<arith::DivUIOp>(op) ? row : column);
                 else
                   b.clone(op, mapping);
             });
    });
  });
  auto tiles = cast<ForallOp>(forall->getPrevNode());
  forall.erase();
  return tiles;
}
