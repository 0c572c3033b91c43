//===- Source.cpp - From a user's file to PTX -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Source.h"
#include "Vyre/Runtime/Support.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace vyre::run {
using namespace rt;

Result<std::string> readPtx(const std::string &path) {
  std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> chunk;
  while (file.read(chunk.data(), chunk.size()).gcount()) {
    text.append(chunk.data(), file.gcount());
    if (std::count(chunk.data(), chunk.data() + file.gcount(), '\0'))
      return fail(
          ErrorKind::BadInput,
          "expected PTX or a .cu file, found a binary; for PTX, compile "
          "with nvcc -ptx, or with cubin-format=isa");
  }
  if (!file.is_open() || file.bad())
    return fail(ErrorKind::Io, "cannot read: ", detail::describeErrno());
  return text;
}

static Status runNvcc(std::vector<std::string> words) {
  std::vector<char *> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string &word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  int error = posix_spawnp(&child, arguments[0], &actions, nullptr,
                           arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    return fail(ErrorKind::Unavailable,
                "cannot run nvcc: ", detail::describeErrno(error),
                "; put the CUDA Toolkit's bin on the path, or give PTX");
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0)
    return fail(ErrorKind::BadInput, "nvcc did not compile it");
  return {};
}

Result<std::string> compileCuda(const std::string &path, unsigned chip,
                                const std::vector<std::string> &flags) {
  if (access(path.c_str(), R_OK) != 0)
    return fail(ErrorKind::Io, "cannot read: ", detail::describeErrno());
  std::error_code ignored;
  std::string folder =
      std::filesystem::temp_directory_path(ignored) / "vyre-XXXXXX";
  if (!mkdtemp(folder.data()))
    return fail(ErrorKind::Io, "cannot create ", folder, ": ",
                detail::describeErrno());
  std::string output = folder + "/kernel.ptx";
  std::vector<std::string> words{"nvcc", "-ptx", "-lineinfo", "-o", output};
  if (std::ranges::none_of(flags, [](const std::string &flag) {
        return flag.starts_with("-arch") || flag.starts_with("--gpu-arch");
      }))
    words.push_back("-arch=compute_" + std::to_string(chip));
  words.insert(words.end(), flags.begin(), flags.end());
  words.push_back(path.starts_with('-') ? "./" + path : path);
  Result<std::string> ptx =
      runNvcc(std::move(words)).and_then([&] { return readPtx(output); });
  std::filesystem::remove_all(folder, ignored);
  return ptx;
}

} // namespace vyre::run
