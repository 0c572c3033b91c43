//===- Subprocess.h - Other programs, and room for their files --*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_SUBPROCESS_H
#define VYRE_IO_SUBPROCESS_H

#include "Vyre/Runtime/Error.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <unistd.h>
#include <vector>

namespace vyre::rt::detail {

/// Starts a program from the path, without a shell; the caller waits for it.
/// All that it prints goes to the descriptor `output`, and without one it has
/// only /dev/null. An error gives the bare cause, for the caller to word.
Result<pid_t> startProgram(std::vector<std::string> words,
                           std::optional<int> output,
                           char *const *environment = environ);

/// A new folder for temporary files, which goes with its last owner.
Result<std::shared_ptr<const std::filesystem::path>> makeTemporaryFolder();

} // namespace vyre::rt::detail

#endif // VYRE_IO_SUBPROCESS_H
