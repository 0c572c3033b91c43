//===- Passes.h - Passes out of the dialect ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_CONVERSION_PASSES_H
#define VYRE_CONVERSION_PASSES_H

#include "Vyre/Dialect/Vyre.h"

#include "mlir/Pass/Pass.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Vyre/Conversion/Passes.h.inc"

/// 90 for "sm_90". An unsupported chip is an error at `loc`.
mlir::FailureOr<unsigned> parseChip(llvm::StringRef chip, mlir::Location loc);

/// The newest chip whose code a GPU of `number`, such as 90, can run.
std::string getChipFor(unsigned number);

/// The name of a program's kernel in PTX, cubins and shared objects.
std::string getKernelSymbol(llvm::StringRef program);

/// Why `program` can have no CPU code, or empty.
llvm::StringRef findCpuObstacle(ProgramOp program);

namespace detail {
/// On a resumable kernel: the 64-bit words that it saves for each invocation,
/// and for each workgroup.
constexpr llvm::StringLiteral savedWordsName = "vyre.saved_words";

/// What PTX calls `file`. `ptxas` misreads an escaped quote or backslash.
std::string getLineTableName(llvm::StringRef file);
} // namespace detail

} // namespace vyre

#endif // VYRE_CONVERSION_PASSES_H
