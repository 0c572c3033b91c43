//===- ResolveTarget.cpp - The kind of device becomes a constant ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Rewrite.h"

namespace vyre {
#define GEN_PASS_DEF_RESOLVETARGETPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
struct ResolveTarget : vyre::impl::ResolveTargetPassBase<ResolveTarget> {
  using Base::Base;

  void runOnOperation() override {
    bool isCpu = chooseTarget(getOperation(), target).isCpu();
    forgetRemarks(getOperation());
    for (IsCpuOp op : collect<IsCpuOp>(getOperation()))
      replace(op, Value(ProgramBuilder(op).boolean(isCpu)));
  }
};
} // namespace
