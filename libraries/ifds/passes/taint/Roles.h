//===- Roles.h - Sources, sinks and sanitizers, by name ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_TAINT_ROLES_H
#define VYRE_LIBRARIES_IFDS_PASSES_TAINT_ROLES_H

#include "Vyre/Passes/Taint.h"

#include "llvm/ADT/StringMap.h"

namespace vyre::detail {

/// What the lists say of one function.
struct Role {
  /// It was named without an argument.
  bool isWhole = false;
  /// The arguments that were named, as a call has them.
  llvm::SmallVector<unsigned, 1> positions;
  /// As it was named.
  std::string name;

  explicit operator bool() const { return !name.empty(); }
};

struct Roles {
  Role source, sink, sanitizer;
};

/// The name that an intrinsic has in C, or nothing.
llvm::StringRef getWrittenName(mlir::Operation *op);

/// Whether an optimiser may have inlined or renamed calls.
bool isOptimized(mlir::Operation *module);

/// By the name of a function's symbol, or the written name of an intrinsic.
mlir::FailureOr<llvm::StringMap<Roles>>
assignRoles(mlir::Operation *module, const TaintOptions &options);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_TAINT_ROLES_H
