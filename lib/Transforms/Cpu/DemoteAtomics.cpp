//===- DemoteAtomics.cpp - Atomics that one thread owns -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"

namespace vyre {
#define GEN_PASS_DEF_DEMOTEATOMICSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static void demote(AccessOpInterface op) {
  ProgramBuilder b(op);
  AnyBuffer buffer(b, op.getBuffer(), op.getInBounds());
  U32 index(b, op.getIndex());
  if (auto store = dyn_cast<AtomicStoreOp>(*op)) {
    buffer.storeValue(index, store.getValue());
    return store.erase();
  }
  Value old = buffer.loadValue(index);
  if (auto rmw = dyn_cast<AtomicRmwOp>(*op))
    buffer.storeValue(index, combine(b, rmw.getKind(), old, rmw.getValue()));
  if (auto cas = dyn_cast<AtomicCasOp>(*op))
    buffer.storeValue(index, b.selectValue(differ(b, old, cas.getExpected()),
                                           old, cas.getValue()));
  replace(op, old);
}

namespace {
struct DemoteAtomics : vyre::impl::DemoteAtomicsPassBase<DemoteAtomics> {
  void runOnOperation() override {
    setTarget(getOperation(), TargetKind::Cpu);
    if (getOperation().getLevel() != Level::Distributed)
      return;
    for (ScopedOpInterface op : collect<ScopedOpInterface>(getOperation())) {
      if (!isa<AtomicLoadOp, AtomicStoreOp, AtomicRmwOp, AtomicCasOp>(op))
        continue;
      if (op.getScope() != Scope::Workgroup) {
        remarkDeclined(op, "demote-atomics", "other threads may share it");
        continue;
      }
      remarkDone(op, "demote-atomics", "one thread has the element to itself");
      demote(cast<AccessOpInterface>(*op));
    }
  }
};
} // namespace
