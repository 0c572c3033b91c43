//===- Columns.cpp - Rows that update a dense row -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rows.h"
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

std::optional<ColumnUpdate> vyre::detail::findColumnUpdate(ForallOp forall) {
  SmallVector<scf::ForOp> rows = findRows(forall);
  scf::ForOp columns = rows.size() == 1 && !forall.getMask()
                           ? findColumns(rows[0], forall)
                           : nullptr;
  StoreOp store = columns ? findColumnStore(rows[0], columns, forall) : nullptr;
  if (!store)
    return std::nullopt;
  Operation *sum = store.getIndex().getDefiningOp();
  return ColumnUpdate{
      rows[0], columns, store,
      sum->getOperand(sum->getOperand(0) == columns.getInductionVar())};
}
