//===- Filter.h - Running a tool without files ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_LLVMTOBINARY_FILTER_H
#define VYRE_LIB_CONVERSION_LLVMTOBINARY_FILTER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace vyre::detail {

/// Gives what `command`, whose first word is a tool's path, writes to standard
/// output when `input` is its standard input. An error holds the tool's own.
/// The streams are files in memory: `ptxas` does not notice a full disk, and
/// Ctrl-C would leave temporary files behind.
llvm::Expected<std::string> runFilter(llvm::ArrayRef<llvm::StringRef> command,
                                      llvm::StringRef input);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_LLVMTOBINARY_FILTER_H
