//===- MarkInvariant.cpp - Loads from memory that stays put ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Rewrite.h"
#include "Vyre/Analysis/Aliasing.h"

namespace vyre {
#define GEN_PASS_DEF_MARKINVARIANTPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
struct MarkInvariant : vyre::impl::MarkInvariantPassBase<MarkInvariant> {
  void runOnOperation() override {
    DenseSet<Value> written;
    getOperation().walk([&](Operation *op) {
      // The host or another device may write what is read with system scope.
      auto scoped = dyn_cast<ScopedOpInterface>(op);
      bool isShared = scoped && scoped.getScope() == Scope::System;
      forEachAccess(op, [&](Value buffer, bool writes) {
        if (writes || isShared)
          written.insert_range(getRoots(buffer));
      });
    });
    getOperation().walk([&](LoadOp load) {
      if (load.getBuffer().getType().getSpace() != Space::Global)
        return;
      if (llvm::any_of(getRoots(load.getBuffer()),
                       [&](Value root) { return written.contains(root); }))
        return remarkDeclined(load, "mark-invariant",
                              "the program writes " +
                                  describeBuffer(load.getBuffer()));
      load.setInvariant(true);
      remarkDone(load, "mark-invariant", "nothing writes the buffer");
    });
  }
};
} // namespace
