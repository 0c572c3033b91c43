//===- Reading.h - What all readers of files share --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_READING_H
#define VYRE_RUNTIME_READING_H

#include <cstdint>
#include <string>

namespace vyre::rt {

/// What a reader did that changes no data, such as skipping a title.
struct FileWarning {
  /// Counted from 1; 0 if it concerns the whole file.
  uint64_t line;
  /// Names the file, the line and the cause, as an error's message does.
  std::string message;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_READING_H
