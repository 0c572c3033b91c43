//===- BlockColumns.cpp - A dense row of sums, in registers ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Utils/Remarks.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The columns that one walk of a row updates: four vectors of `f64`, or one.
constexpr uint32_t blockWidths[] = {16, 4};

/// Has the accesses of `columns` to `from` go to the column's place in `to`.
static void redirect(scf::ForOp columns, Value from, Value to) {
  for (AccessOpInterface access : collect<AccessOpInterface>(columns))
    if (access.getBuffer() == from) {
      access->setOperands(access->getNumOperands() - 2, 2,
                          {to, columns.getInductionVar()});
      access.setInBounds(true);
    }
}

SmallVector<scf::ForOp> vyre::detail::blockColumns(ForallOp forall, bool hoists,
                                                   Pool &pool) {
  std::optional<ColumnUpdate> update = findColumnUpdate(forall);
  if (!update || !update->row.getUnsignedCmp() ||
      !update->row.getStep().getType().isInteger(32))
    return {};
  auto [row, columns, store, first] = *update;
  ProgramBuilder b(row);
  remarkDone(columns, "unroll-rows",
             "a block of columns stays in registers for the whole row");
  AnyBuffer results(b, store.getBuffer(), store.getInBounds());
  U32 count(b, columns.getUpperBound()), done = b.u32(0);
  SmallVector<scf::ForOp> copies;
  for (uint32_t width : blockWidths) {
    AnyBuffer sums =
        pool.take(b, "sums", results.type().getElementType(), width);
    AnyBuffer spare =
        pool.take(b, "spare_sums", results.type().getElementType(), width);
    Span block{b.u32(0), b.u32(width)}, blocks{done, count - count % width};
    auto walk = [&](U32 start) {
      U32 place = U32(b, first) + start;
      b.loop(block,
             [&](U32 k) { sums.storeValue(k, results.loadValue(place + k)); });
      IRMapping mapping;
      auto copy = cast<scf::ForOp>(b.clone(*row, mapping));
      copies.push_back(copy);
      b.loop(block,
             [&](U32 k) { results.storeValue(place + k, sums.loadValue(k)); });

      auto inner = cast<scf::ForOp>(mapping.lookup(columns.getOperation()));
      inner.setUpperBound(block.end);
      ProgramBuilder inside(&inner.getBody()->front());
      U32 k(inside, inner.getInductionVar());
      Value column = inside.make<arith::AddIOp>(k, start);
      Value(k).replaceAllUsesExcept(column, column.getDefiningOp());
      redirect(inner, store.getBuffer(), sums);

      // A round that must fault leaves the sums alone, which keeps them
      // vectors.
      hoistInvariants(inner.getRegion());
      ProgramBuilder front(inner);
      HoistedChecks hoisted(front, inner, k, {front.u32(0), front.u32(width)},
                            hoists);
      if (hoisted.empty() || !hoisted.isExact())
        return;
      auto branch =
          front.make<scf::IfOp>(hoisted.fits, /*withElseRegion=*/true);
      redirect(cast<scf::ForOp>(branch.getElseBodyBuilder().clone(*inner)),
               sums, spare);
      inner->moveBefore(branch.thenYield());
      hoisted.dropChecks();
    };
    // Without a round, the results may be out of bounds, or another item's.
    b.when(U32(b, row.getLowerBound()) < U32(b, row.getUpperBound()),
           [&] { b.loop(blocks, width, walk); });
    done = blocks.end;
  }
  columns.setLowerBound(done);
  row->moveBefore(
      b.make<scf::IfOp>(done < count, /*withElseRegion=*/false).thenYield());
  return copies;
}
