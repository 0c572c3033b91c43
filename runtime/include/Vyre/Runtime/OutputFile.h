//===- OutputFile.h - Files that appear whole or not at all -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_OUTPUTFILE_H
#define VYRE_RUNTIME_OUTPUTFILE_H

#include "Vyre/Runtime/Error.h"

#include <filesystem>
#include <memory>
#include <string_view>

namespace vyre::rt {

/// A file that has no name until `commit`, so that an error, Ctrl-C or a crash
/// before then leaves nothing behind, and an older file as it was. Pipes,
/// devices and standard output, whose path is "-", are written directly.
class OutputFile {
public:
  static Result<OutputFile> create(const std::filesystem::path &path);
  OutputFile(OutputFile &&) noexcept;
  OutputFile &operator=(OutputFile &&) noexcept;
  ~OutputFile();

  /// Buffered. `commit` reports a failure.
  void write(std::string_view bytes);
  /// The last call.
  Status commit();

private:
  struct Impl;
  explicit OutputFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl;
};

/// Writes `bytes` through an `OutputFile`.
Status writeFile(const std::filesystem::path &path, std::string_view bytes);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_OUTPUTFILE_H
