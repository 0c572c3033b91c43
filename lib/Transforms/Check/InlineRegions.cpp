//===- InlineRegions.cpp - Regions become locations -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Rewrite.h"

namespace vyre {
#define GEN_PASS_DEF_INLINEREGIONSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
struct InlineRegions : vyre::impl::InlineRegionsPassBase<InlineRegions> {
  void runOnOperation() override {
    for (RegionOp region : collect<RegionOp>(getOperation())) {
      Block *body = region.getBody();
      body->walk([&](Operation *op) {
        op->setLoc(inRegion(op->getLoc(), region.getName()));
      });
      region->getBlock()->getOperations().splice(
          region->getIterator(), body->getOperations(), body->begin(),
          std::prev(body->end()));
      replace(region, body->back().getOperands());
    }
  }
};
} // namespace
