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
#include "Vyre/Analysis/Aliasing.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The one dense loop in `row`, which stands directly in it and counts from 0.
static scf::ForOp findColumns(scf::ForOp row, ForallOp forall) {
  SmallVector<scf::ForOp> loops = collect<scf::ForOp>(forall);
  scf::ForOp columns = loops.front();
  return loops.size() == 2 && row->getParentOp() == forall &&
                 columns->getParentOp() == row && row.getNumResults() == 0 &&
                 columns.getNumResults() == 0 && columns.getUnsignedCmp() &&
                 columns.getStep().getType().isInteger(32) &&
                 matchPattern(columns.getLowerBound(), m_Zero()) &&
                 matchPattern(columns.getStep(), m_One()) &&
                 isDefinedOutside(columns.getUpperBound(), forall)
             ? columns
             : nullptr;
}

/// The item's only write, if each column has an element of its own there for
/// the whole row.
static StoreOp findColumnStore(scf::ForOp row, scf::ForOp columns,
                               ForallOp forall) {
  auto writes =
      llvm::filter_to_vector(collect<Operation *>(forall), writesBuffer);
  auto store = writes.size() == 1 ? dyn_cast<StoreOp>(writes[0]) : nullptr;
  auto sum = store ? store.getIndex().getDefiningOp<arith::AddIOp>() : nullptr;
  Value column = columns.getInductionVar();
  if (!sum || store->getParentOp() != columns ||
      holds<ScopedOpInterface, AllocOp, scf::WhileOp>(forall) ||
      !isDefinedOutside(store.getBuffer(), forall) ||
      !llvm::is_contained(sum->getOperands(), column) ||
      !isDefinedOutside(sum->getOperand(sum.getLhs() == column), row))
    return nullptr;
  bool isAlone = true;
  forall.walk([&](Operation *op) {
    auto load = dyn_cast<LoadOp>(op);
    forEachAccess(op, [&](Value buffer, bool) {
      isAlone &= op == store || !mayAlias(buffer, store.getBuffer()) ||
                 (load && buffer == store.getBuffer() &&
                  load.getIndex() == store.getIndex());
    });
  });
  return isAlone ? store : nullptr;
}

bool vyre::detail::spreadColumns(ForallOp forall) {
  SmallVector<scf::ForOp> rows = findRows(forall);
  scf::ForOp columns = rows.size() == 1 && !forall.getMask()
                           ? findColumns(rows[0], forall)
                           : nullptr;
  StoreOp store = columns ? findColumnStore(rows[0], columns, forall) : nullptr;
  if (!store)
    return false;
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
