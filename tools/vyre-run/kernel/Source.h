//===- Source.h - From a user's file to PTX ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_KERNEL_SOURCE_H
#define VYRE_TOOLS_RUN_KERNEL_SOURCE_H

#include "Vyre/Runtime/Error.h"

#include <vector>

namespace vyre::run {

rt::Result<std::string> readPtx(const std::string &path);

/// Runs nvcc, whose messages go to standard error. The PTX has source lines,
/// and is for `chip` unless `flags` choose one.
rt::Result<std::string> compileCuda(const std::string &path, unsigned chip,
                                    const std::vector<std::string> &flags);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_KERNEL_SOURCE_H
