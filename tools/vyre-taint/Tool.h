//===- Tool.h - The input and the outputs of vyre-taint ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_VYRE_TAINT_TOOL_H
#define VYRE_TOOLS_VYRE_TAINT_TOOL_H

#include "Vyre/Passes/Taint.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/JSON.h"

namespace vyre::taint {

/// Reads LLVM IR, or MLIR of any upstream dialect. Gives null after an error.
mlir::OwningOpRef<mlir::ModuleOp> readModule(const std::string &path,
                                             mlir::MLIRContext &context);

/// "file:line: ", or nothing.
std::string getPrefix(mlir::Location location);

struct Findings {
  llvm::ArrayRef<TaintFlow> flows;
  llvm::ArrayRef<TaintGap> gaps;
  size_t sinks;
};

std::string toText(const Findings &findings);
llvm::json::Value toJson(const Findings &findings);
llvm::json::Value toSarif(const Findings &findings, llvm::StringRef input);
/// As `vyre-run ifds` reads it.
std::string toJson(const rt::ifds::Problem &problem);

} // namespace vyre::taint

#endif // VYRE_TOOLS_VYRE_TAINT_TOOL_H
