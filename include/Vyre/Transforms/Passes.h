//===- Passes.h - Passes within the dialect ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TRANSFORMS_PASSES_H
#define VYRE_TRANSFORMS_PASSES_H

#include "Vyre/Dialect/Vyre.h"

#include "mlir/Pass/Pass.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Vyre/Transforms/Passes.h.inc"

namespace detail {
/// Marks a scratch buffer that is a pool, as in `rt::Scratch`.
constexpr llvm::StringLiteral poolName = "vyre.pool";
} // namespace detail

} // namespace vyre

#endif // VYRE_TRANSFORMS_PASSES_H
