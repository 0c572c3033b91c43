//===- Linalg.h - What the pass knows of linalg -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_PASSES_LINALG_H
#define VYRE_LIBRARIES_EGRAPH_PASSES_LINALG_H

#include "mlir/IR/PatternMatch.h"

namespace vyre::detail {

/// Whether it is a named op, whose body follows from its types and attributes.
bool hasImpliedBody(mlir::OperationName name);
/// Gives a new op of that kind its body.
void addImpliedBody(mlir::OperationState &state);

/// The product of its loops' lengths, or 1. One that is not static counts as
/// 1024.
double countIterations(mlir::Operation *op);

/// Those of builtin:matmul.
void registerMatmulNatives(mlir::PDLPatternModule &natives);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_PASSES_LINALG_H
