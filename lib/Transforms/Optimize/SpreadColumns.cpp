//===- SpreadColumns.cpp - Lanes for the columns of a row -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   forall i                           forall i, k
//     for j in row(i)           =>       for j in row(i)
//       for k                              y[i, k] += a[j] * x[c[j], k]
//         y[i, k] += ...
//
// Neighbouring lanes then read neighbouring elements, and each sum keeps its
// order.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Optimize/RaiseRows.h"
#include "Transforms/Utils/Remarks.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

bool vyre::detail::spreadColumns(ForallOp forall) {
  std::optional<ColumnUpdate> update = findColumnUpdate(forall);
  if (!update)
    return false;
  auto [row, columns, store, first] = *update;
  remarkDone(columns, "raise-rows",
             "each column is an item, which walks the row");

  ProgramBuilder b(forall);
  Span items{{b, forall.getBegin()}, {b, forall.getEnd()}};
  // The loop stays for the columns that 32 bits cannot number.
  U32 width(b, columns.getUpperBound()),
      spread = max(min(width, ~0u / max(items.size(), 1)), 1);
  Bool isWhole = width == spread;
  auto copyItems = [&](bool isOneColumn) {
    b.forall(items.size() * spread, [&](U32 number) {
      IRMapping mapping;
      mapping.map(forall.getItem(), items.begin + number / spread);
      U32 column = number % spread;
      for (Operation &op : forall.getItemBlock().without_terminator())
        b.clone(op, mapping);
      auto loop = cast<scf::ForOp>(mapping.lookup(columns.getOperation()));
      if (!isOneColumn) {
        loop.setLowerBound(column);
        return loop.setStep(spread);
      }
      IRRewriter rewriter(loop);
      inlineInPlace(rewriter, loop, *loop.getBody(), Value(column));
      auto own = cast<StoreOp>(mapping.lookup(store.getOperation()));
      own.getIndex().getDefiningOp()->moveBefore(own->getParentOp());
      carryAccumulator(own);
    });
  };
  b.when(isWhole, [&] { copyItems(true); }, [&] { copyItems(false); });
  forall.erase();
  return true;
}
