//===- OutputFile.h - Files that appear whole or not at all -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_OUTPUTFILE_H
#define VYRE_RUNTIME_OUTPUTFILE_H

#include "Vyre/Runtime/Error.h"

#include <filesystem>
#include <memory>
#include <span>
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

  /// By whatever name, such as "/dev/stdout".
  bool isStandardOutput() const;

  /// Buffered. `flush` and `commit` report a failure.
  void write(std::string_view bytes);
  Status flush();
  /// The last call. It refuses a file that is named as compressed, such as
  /// "a.gz", unless the caller has compressed it.
  Status commit();

private:
  struct Impl;
  explicit OutputFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl;
};

/// Commits none of `files` unless all are whole, so that a full disk leaves no
/// new file beside an old one.
Status commitAll(std::span<OutputFile> files);

/// Writes `bytes` through an `OutputFile`.
Status writeFile(const std::filesystem::path &path, std::string_view bytes);

/// What a tool calls before its work. It refuses an output that is named as
/// compressed, or that is an input or another output under any name. "-" is
/// standard input or output, and an empty path is no file.
Status checkOutputs(std::span<const std::filesystem::path> outputs,
                    std::span<const std::filesystem::path> inputs);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_OUTPUTFILE_H
