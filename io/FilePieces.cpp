//===- FilePieces.cpp - Cuts a text file between lines --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/FilePieces.h"
#include "io/LineReader.h"

#include <fstream>

namespace vyre::rt::detail {

/// The start of the first line from `offset` on, or the end of the file.
static std::optional<uint64_t> findLineStart(std::istream &file,
                                             uint64_t offset) {
  if (offset == 0)
    return 0;
  file.clear();
  file.seekg(std::streamoff(offset - 1));
  for (uint64_t at = offset; at - offset <= LineReader::maxLineBytes; ++at) {
    int c = file.get();
    if (c == EOF)
      return file.bad() ? std::nullopt : std::optional(at - 1);
    if (c == '\n' || (c == '\r' && file.peek() != '\n'))
      return at;
  }
  return std::nullopt;
}

std::optional<ByteRange> findPiece(const std::filesystem::path &path,
                                   unsigned index, unsigned count) {
  std::error_code error;
  uint64_t size = path == "-" ? 0 : std::filesystem::file_size(path, error);
  if (error || size == 0)
    return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  // The marks of gzip, xz, zstd, and a frame that zstd skips.
  char head[4] = {};
  file.read(head, sizeof(head));
  std::string_view start(head, file.gcount());
  if (start.empty() || start.starts_with("\x1f\x8b") ||
      start.starts_with('\xfd') || start == "\x28\xb5\x2f\xfd" ||
      start.ends_with("\x2a\x4d\x18"))
    return std::nullopt;
  auto cut = [&](unsigned pieces) {
    return findLineStart(file, __uint128_t(size) * pieces / count);
  };
  std::optional<uint64_t> begin = cut(index), end = cut(index + 1);
  if (!begin || !end)
    return std::nullopt;
  return ByteRange{*begin, *end};
}

} // namespace vyre::rt::detail
