//===- ByteStream.h - A file's bytes, decompressed --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_BYTESTREAM_H
#define VYRE_IO_BYTESTREAM_H

#include "Vyre/Runtime/Error.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace vyre::rt::detail {

using Progress = std::function<void(uint64_t done, uint64_t total)>;

struct ByteRange {
  uint64_t begin = 0, end = 0;
};

/// Seeks only to a `ByteRange`, so pipes work. Its errors give the cause
/// without the place.
class ByteStream {
public:
  /// The path "-" is standard input. A `range` is of a file that is not
  /// compressed.
  static Result<ByteStream> open(const std::filesystem::path &path,
                                 Progress progress,
                                 std::optional<ByteRange> range = {});
  ByteStream(ByteStream &&) noexcept;
  ByteStream &operator=(ByteStream &&) noexcept;
  ~ByteStream();

  /// The next bytes, valid until the next call; empty at the end.
  Result<std::string_view> read();

private:
  struct State;
  explicit ByteStream(std::unique_ptr<State> state);
  std::unique_ptr<State> state;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_BYTESTREAM_H
