//===- Remarks.cpp - What optimisations did and declined ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Remarks.h"
#include "Dialect/RemarkLog.h"

#include "mlir/IR/Remarks.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static RemarkLog &getLog(ProgramOp program) {
  return *program->getDialect()->getRegisteredInterface<RemarkLog>();
}

void vyre::detail::forgetRemarks(ProgramOp program) {
  getLog(program).forget(program.getSymName());
}

template <typename Start>
static void report(Start start, Operation *op, StringRef optimization,
                   const Twine &what) {
  if (!op->getContext()->getRemarkEngine())
    return;
  auto program = op->getParentOfType<ProgramOp>();
  StringRef target = program->hasAttr(targetAttrName)
                         ? stringifyTargetKind(getTarget(op).getKind())
                         : "any";
  std::string region = getRegionPath(op->getLoc());
  std::string text =
      what.str() + (region.empty() ? "" : " (in " + region + ")");
  Location loc = withoutName(op->getLoc());
  FileLineColLoc position = getPosition(loc);
  std::string key;
  llvm::raw_string_ostream(key) << (position ? position : loc) << op->getName()
                                << optimization << target << text;
  if (!getLog(program).isNew(program.getSymName(), key))
    return;
  start(position ? position : loc,
        remark::RemarkOpts::name(op->getName().getStringRef())
            .category(optimization)
            .function(program.getSymName()))
      << StringRef(text) << remark::metric("Target", target);
}

void vyre::detail::remarkDone(Operation *op, StringRef optimization,
                              const Twine &what) {
  report(remark::passed, op, optimization, what);
}

void vyre::detail::remarkDeclined(Operation *op, StringRef optimization,
                                  const Twine &why) {
  report(remark::missed, op, optimization, why);
}
