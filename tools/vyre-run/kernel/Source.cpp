//===- Source.cpp - From a user's file to PTX -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Source.h"
#include "Vyre/Runtime/Support.h"
#include "io/Subprocess.h"

#include <algorithm>
#include <array>
#include <fstream>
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
  Result<pid_t> child = detail::startProgram(std::move(words), STDERR_FILENO);
  if (!child)
    return fail(ErrorKind::Unavailable,
                "cannot run nvcc: ", child.error().message,
                "; put the CUDA Toolkit's bin on the path, or give PTX");
  int status = 0;
  if (waitpid(*child, &status, 0) != *child || status != 0)
    return fail(ErrorKind::BadInput, "nvcc did not compile it");
  return {};
}

Result<std::string> compileCuda(const std::string &path, unsigned chip,
                                const std::vector<std::string> &flags) {
  if (access(path.c_str(), R_OK) != 0)
    return fail(ErrorKind::Io, "cannot read: ", detail::describeErrno());
  VYRE_LET(folder, detail::makeTemporaryFolder());
  std::string output = *folder / "kernel.ptx";
  std::vector<std::string> words{"nvcc", "-ptx", "-lineinfo", "-o", output};
  if (std::ranges::none_of(flags, [](const std::string &flag) {
        return flag.starts_with("-arch") || flag.starts_with("--gpu-arch");
      }))
    words.push_back("-arch=compute_" + std::to_string(chip));
  words.insert(words.end(), flags.begin(), flags.end());
  words.push_back(path.starts_with('-') ? "./" + path : path);
  VYRE_TRY(runNvcc(std::move(words)));
  return readPtx(output);
}

} // namespace vyre::run
