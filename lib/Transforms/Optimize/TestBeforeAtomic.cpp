//===- TestBeforeAtomic.cpp - Atomics that would change nothing -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"

namespace vyre {
#define GEN_PASS_DEF_TESTBEFOREATOMICPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Why `op` must always be made, or empty.
static StringRef findObstacleToTest(AtomicRmwOp op) {
  if (op.getOrdering() != Ordering::Relaxed)
    return "it orders other accesses";
  if (op.getBuffer().getType().getSpace() != Space::Global)
    return "in workgroup memory it costs no more than the test";
  if (op.getBuffer().getType().getElementBytes() < 4)
    return "there is no atomic load of so narrow an element";
  return {};
}

static void testFirst(AtomicRmwOp op) {
  ProgramBuilder b(op);
  AnyBuffer buffer(b, op.getBuffer(), /*inBounds=*/true);
  U32 index(b, op.getIndex());
  auto tested = [&] {
    Value seen =
        buffer.atomicLoadValue(index, {Ordering::Relaxed, op.getScope()});
    return b.chooseValues(
        differ(b, combine(b, op.getKind(), seen, op.getValue()), seen),
        [&] {
          return Values{buffer.atomicValue(op.getKind(), index, op.getValue(),
                                           {Ordering::Relaxed, op.getScope()})};
        },
        [&] { return Values{seen}; });
  };
  // A fault is the original op's, and so names an update and not a load.
  replace(op, b.chooseValues(
                  op.getInBounds() ? b.boolean(true) : index < buffer.size(),
                  tested, [&] { return Values(b.clone(*op)->getResults()); }));
}

namespace {

struct TestBeforeAtomic
    : vyre::impl::TestBeforeAtomicPassBase<TestBeforeAtomic> {
  void runOnOperation() override {
    // With a fence, a relaxed write may release, even one that changes nothing.
    bool hasFences = holds<FenceOp>(getOperation());
    for (AtomicRmwOp op : collect<AtomicRmwOp>(getOperation())) {
      if (llvm::is_contained({Combiner::Add, Combiner::Xor, Combiner::Exchange},
                             op.getKind()))
        continue;
      StringRef obstacle =
          hasFences ? "the program has fences" : findObstacleToTest(op);
      if (!obstacle.empty()) {
        remarkDeclined(op, "test-before-atomic", obstacle);
        continue;
      }
      remarkDone(op, "test-before-atomic",
                 "it is skipped when it would change nothing");
      testFirst(op);
    }
  }
};

} // namespace
