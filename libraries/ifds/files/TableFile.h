//===- TableFile.h - What the tables of IFDS share --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_FILES_TABLEFILE_H
#define VYRE_LIBRARIES_IFDS_FILES_TABLEFILE_H

#include "Vyre/Runtime/Ifds/Files.h"
#include "io/Table.h"

namespace vyre::rt::ifds::detail {

/// `cell` without the quotes and brackets of a list such as "(1, 2, 'a')".
inline std::string_view bare(const rt::detail::Cell &cell) {
  auto isMark = [](char c) {
    return c == '(' || c == ')' || c == '[' || c == ']' || c == '\'' ||
           c == ' ';
  };
  std::string_view text = cell.text;
  while (!text.empty() && isMark(text.front()))
    text.remove_prefix(1);
  while (!text.empty() && isMark(text.back()))
    text.remove_suffix(1);
  return text;
}

/// `readTable` on the file at `path`, which passes the warnings on.
inline Status readTableFile(const std::filesystem::path &path,
                            const ReadOptions &options,
                            const rt::detail::TableShape &shape,
                            const std::function<Status()> &take) {
  using rt::detail::LineReader;
  // The names beside a node's numbers may hold any character.
  VYRE_LET(lines, LineReader::open(path, options.progress,
                                   LineReader::TextCheck::FirstLineOnly));
  Status status = readTable(lines, shape, take);
  for (const FileWarning &warning : lines.warnings)
    if (options.warn)
      options.warn(warning.message);
  return status;
}

} // namespace vyre::rt::ifds::detail

#endif // VYRE_LIBRARIES_IFDS_FILES_TABLEFILE_H
