//===- Subprocess.cpp - Other programs, and room for their files ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Subprocess.h"

#include "Vyre/Runtime/Support.h"

#include <fcntl.h>
#include <spawn.h>

namespace vyre::rt::detail {
namespace fs = std::filesystem;

Result<pid_t> startProgram(std::vector<std::string> words,
                           std::optional<int> output,
                           char *const *environment) {
  std::vector<char *> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i)
    arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output)
    for (int stream : {STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_adddup2(&actions, *output, stream);
  else
    for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR,
                                       0);
  pid_t child = 0;
  int error = posix_spawnp(&child, words[0].c_str(), &actions, nullptr,
                           arguments.data(), environment);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    return fail(ErrorKind::Unavailable, describeErrno(error));
  return child;
}

Result<std::shared_ptr<const fs::path>> makeTemporaryFolder() {
  std::error_code ignored;
  std::string name = fs::temp_directory_path(ignored) / "vyre-XXXXXX";
  if (!mkdtemp(name.data()))
    return fail(ErrorKind::Io, "cannot create ", name, ": ", describeErrno());
  auto remove = [](const fs::path *folder) {
    std::error_code unreported;
    fs::remove_all(*folder, unreported);
    delete folder;
  };
  return std::shared_ptr<const fs::path>(new fs::path(name), remove);
}

} // namespace vyre::rt::detail
