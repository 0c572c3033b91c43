//===- InlineCalls.h - A program takes in its helpers -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_CHECK_INLINECALLS_H
#define VYRE_LIB_TRANSFORMS_CHECK_INLINECALLS_H

#include "Vyre/Dialect/Vyre.h"

namespace vyre::detail {

/// The `helpers` may be of another module.
mlir::LogicalResult inlineCalls(ProgramOp program,
                                const mlir::SymbolTable &helpers);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_CHECK_INLINECALLS_H
