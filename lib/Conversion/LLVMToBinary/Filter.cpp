//===- Filter.cpp - Running a tool without files --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/Filter.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>
#include <unistd.h>

llvm::Expected<std::string>
vyre::detail::runFilter(llvm::ArrayRef<llvm::StringRef> command,
                        llvm::StringRef input) {
  using namespace llvm;
  SmallVector<int> files;
  SmallVector<std::string> paths;
  scope_exit closeAll([&] { for_each(files, close); });
  for (const char *name : {"input", "output", "errors"}) {
    int file = memfd_create(name, MFD_CLOEXEC);
    if (file < 0)
      return errorCodeToError(errnoAsErrorCode());
    files.push_back(file);
    paths.push_back("/proc/self/fd/" + std::to_string(file));
  }

  raw_fd_ostream stream(files[0], /*shouldClose=*/false, /*unbuffered=*/true);
  stream << input;
  if (std::error_code error = stream.error()) {
    // The stream would otherwise end the process.
    stream.clear_error();
    return errorCodeToError(error);
  }

  std::string problem;
  int status = sys::ExecuteAndWait(
      command.front(), command, std::nullopt, {paths[0], paths[1], paths[2]},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &problem);
  auto result = MemoryBuffer::getFile(paths[status == 0 ? 1 : 2]);
  if (!result)
    return errorCodeToError(result.getError());
  StringRef content = (*result)->getBuffer();
  if (status != 0)
    return createStringError(problem + content.trim());
  return content.str();
}
