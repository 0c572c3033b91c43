//===- ScheduleRows.cpp - Folds and rows on the CPU -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Utils/Remarks.h"

namespace vyre {
#define GEN_PASS_DEF_SCHEDULEROWSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Leaves a copy of `forall` with its checks, for when some would fail.
static void hoistFromItems(ForallOp forall, Pool &pool) {
  ProgramBuilder b(forall);
  HoistedChecks hoisted(b, forall, forall.getItem(),
                        {{b, forall.getBegin()}, {b, forall.getEnd()}});
  if (hoisted.empty())
    return;
  auto branch = b.make<scf::IfOp>(hoisted.fits, /*withElseRegion=*/true);
  for (scf::ForOp loop :
       collect<scf::ForOp>(branch.getElseBodyBuilder().clone(*forall)))
    if (loop->hasAttr(mayStopName))
      scheduleRow(loop, {false, false, false}, pool);
  forall->moveBefore(branch.thenYield());
  hoisted.dropChecks();
}

static Items itemsOf(ProgramBuilder &b, ParallelOpInterface op) {
  return {Span{{b, op.getBegin()}, {b, op.getEnd()}}, {Words(b, op.getMask())}};
}

/// Makes a loop of each row if `expand` writes at its elements and reads
/// nothing there. Listing those would only keep them from becoming vector code.
static ForallOp streamRows(ExpandOp expand) {
  Region &body = expand.getBodyRegion();
  auto accesses = llvm::filter_to_vector(
      collect<AccessOpInterface>(expand), [&](AccessOpInterface access) {
        return access.getIndex() == body.getArgument(0);
      });
  if (accesses.empty() || !llvm::all_of(accesses, llvm::IsaPred<StoreOp>) ||
      expand.getSchedule() == Schedule::Group)
    return nullptr;
  remarkDone(expand, "unroll-rows", "a thread streams through each row");
  ProgramBuilder b(expand);
  b.forall(itemsOf(b, expand), [&](U32 item) {
    Values row = instantiate(b, expand.getRangeRegion(), {item});
    b.loop({{b, row[0]}, {b, row[1]}}, [&](U32 element) {
      visitResults(b, body, {element}, ArrayRef(row).drop_front(2));
    });
  });
  auto forall = cast<ForallOp>(expand->getPrevNode());
  expand.erase();
  return forall;
}

/// Makes a `forall` around a loop of `fold`. It carries `until` last.
static ForallOp makeLoopOf(FoldOp fold) {
  ProgramBuilder b(fold);
  b.forall(itemsOf(b, fold), [&](U32 item) {
    Values row = instantiate(b, fold.getRangeRegion(), {item});
    size_t results = fold.getKinds().size();
    ValueRange others = ArrayRef(row).drop_front(2 + results);
    bool stops = !fold.getUntilRegion().empty();
    Values starts(ArrayRef(row).slice(2, results));
    if (stops)
      starts.push_back(b.boolean(false));
    Values found = b.foldValues(
        {{b, row[0]}, {b, row[1]}}, 1, starts,
        [&](U32 element, ValueRange before) {
          Values after = foldElement(b, fold, element, before, others);
          for (Value sum : after)
            if (auto add = sum.getDefiningOp<arith::AddFOp>();
                add && !fold.getOrdered())
              add.setFastmath(arith::FastMathFlags::reassoc);
          if (stops)
            after.append(visitResults(b, fold.getUntilRegion(), after, others));
          return after;
        });
    if (stops)
      found[0].getDefiningOp()->setAttr(mayStopName, b.getUnitAttr());
    visitResults(b, fold.getBodyRegion(), ArrayRef(found).take_front(results),
                 others);
  });
  auto forall = cast<ForallOp>(fold->getPrevNode());
  fold.erase();
  return forall;
}

static void speedUp(ForallOp forall, const ScheduleRowsPassOptions &options,
                    Pool &pool) {
  if (options.unroll)
    forall = splitItems(forall);
  if (options.hoist)
    hoistFromItems(forall, pool);
  if (options.prefetch)
    prefetchMisses(forall);
  SmallVector<scf::ForOp> rows = findRows(forall);
  for (scf::ForOp loop : collect<scf::ForOp>(forall)) {
    if (!loop.getUnsignedCmp() || !loop.getStep().getType().isInteger(32))
      continue;
    if (loop->hasAttr(mayStopName) || llvm::is_contained(rows, loop))
      scheduleRow(loop, options, pool);
    else if (matchPattern(loop.getStep(), m_One()))
      scheduleRow(loop, {false, options.hoist, false}, pool);
  }
}

void vyre::detail::scheduleRows(ProgramOp program,
                                const ScheduleRowsPassOptions &options) {
  Pool pool(Space::Private);
  for (ParallelOpInterface op : collectItemOps(program)) {
    pool.reset();
    auto expand = dyn_cast<ExpandOp>(*op);
    if (auto forall = expand && options.unroll ? streamRows(expand)
                                               : dyn_cast<ForallOp>(*op))
      speedUp(forall, options, pool);
    else if (auto fold = dyn_cast<FoldOp>(*op))
      speedUp(makeLoopOf(fold), options, pool);
    else if (auto pass = dyn_cast<PartitionOp>(*op))
      partitionOnCpu(pass, pool, options.prefetch);
    else if (auto rows = dyn_cast<IntersectOp>(*op))
      intersectOnCpu(rows, pool);
  }
}

namespace {
struct ScheduleRows : vyre::impl::ScheduleRowsPassBase<ScheduleRows> {
  using Base::Base;
  void runOnOperation() override {
    setTarget(getOperation(), TargetKind::Cpu);
    scheduleRows(getOperation(), {unroll, hoist, prefetch});
  }
};
} // namespace
