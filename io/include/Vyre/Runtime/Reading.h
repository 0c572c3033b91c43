//===- Reading.h - What all readers of files share --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_READING_H
#define VYRE_RUNTIME_READING_H

#include <cstdint>
#include <string>

namespace vyre::rt {

/// What the reader did that changes no edge, such as skipping a title.
struct GraphFileWarning {
  /// Counted from 1; 0 if it concerns the whole file.
  uint64_t line;
  /// Names the file, the line and the cause, as an error's message does.
  std::string message;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_READING_H
