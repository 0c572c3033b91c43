//===- Process.h - Processes, their memory and their files ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_PROCESS_H
#define VYRE_BENCH_PROCESS_H

#include "io/Subprocess.h"

#include <filesystem>
#include <vector>

namespace vyre::bench {

/// Runs a program from the path, without a shell, and gives all that it
/// printed. `environment` holds `NAME=VALUE` settings that replace ours.
rt::Result<std::string> capture(const std::vector<std::string> &command,
                                std::vector<std::string> environment = {});

/// The number after the last `label` in `text`.
rt::Result<double> numberAfter(std::string_view text, std::string_view label);

rt::Result<std::string> readFile(const std::filesystem::path &path);

using rt::detail::makeTemporaryFolder;

/// Forgets this process's peak of resident memory, and gives the MiB that are
/// resident now.
rt::Result<double> resetPeakMemory();
/// In MiB, since that call.
rt::Result<double> readPeakMemory();

} // namespace vyre::bench

#endif // VYRE_BENCH_PROCESS_H
