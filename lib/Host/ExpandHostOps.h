//===- ExpandHostOps.h - Host ops that upstream leaves ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_HOST_EXPANDHOSTOPS_H
#define VYRE_LIB_HOST_EXPANDHOSTOPS_H

#include "mlir/Pass/Pass.h"

namespace vyre::detail {
/// Rewrites the ops that a loop may hold, but upstream's conversions to LLVM do
/// not take.
std::unique_ptr<mlir::Pass> createExpandHostOpsPass();
} // namespace vyre::detail

#endif // VYRE_LIB_HOST_EXPANDHOSTOPS_H
