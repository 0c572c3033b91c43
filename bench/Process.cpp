//===- Process.cpp - Processes, their memory and their files --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Process.h"

#include <charconv>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

namespace vyre::bench {
using rt::ErrorKind;
namespace fs = std::filesystem;

rt::Result<std::string> capture(const std::vector<std::string> &command,
                                std::vector<std::string> environment) {
  std::vector<char *> settings;
  for (char **setting = environ; *setting; ++setting)
    settings.push_back(*setting);
  for (std::string &setting : environment) {
    std::erase_if(settings, [&](std::string_view old) {
      return old.starts_with(setting.substr(0, setting.find('=') + 1));
    });
    settings.push_back(setting.data());
  }
  settings.push_back(nullptr);

  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return rt::fail(ErrorKind::Io, "cannot make a pipe: ", strerror(errno));
  rt::Result<pid_t> child =
      rt::detail::startProgram(command, ends[1], settings.data());
  close(ends[1]);
  std::string output;
  char block[4096];
  for (ssize_t size; (size = read(ends[0], block, sizeof block)) > 0;)
    output.append(block, size);
  close(ends[0]);
  if (!child)
    return rt::fail(ErrorKind::Unavailable, "cannot run '", command[0],
                    "': ", child.error().message);
  if (int status = 0; waitpid(*child, &status, 0) < 0 || status != 0)
    return rt::fail(ErrorKind::Io, "'", command[0], "' failed: ", output);
  return output;
}

rt::Result<double> numberAfter(std::string_view text, std::string_view label) {
  size_t place = text.rfind(label);
  if (place != text.npos)
    place = text.find_first_not_of(" \t", place + label.size());
  double number = 0;
  if (place == text.npos ||
      std::from_chars(&text[place], text.data() + text.size(), number).ec !=
          std::errc())
    return rt::fail(ErrorKind::BadInput, "expected a number after '", label,
                    "', found '", text, "'");
  return number;
}

rt::Result<std::string> readFile(const fs::path &path) {
  std::ifstream file(path);
  if (!file)
    return rt::fail(ErrorKind::Io, "cannot read '", path.string(),
                    "': ", strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

static rt::Result<double> readMebibytes(std::string_view label) {
  VYRE_LET(status, readFile("/proc/self/status"));
  VYRE_LET(kibibytes, numberAfter(status, label));
  return kibibytes / 1024;
}

rt::Result<double> resetPeakMemory() {
  // Memory that the allocator holds on to would be reused unseen.
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush))
    return rt::fail(ErrorKind::Io, "cannot reset the peak of resident memory "
                                   "through /proc/self/clear_refs");
  return readMebibytes("VmRSS:");
}

rt::Result<double> readPeakMemory() { return readMebibytes("VmHWM:"); }

} // namespace vyre::bench
