//===- GzipCheck.h - The checksums of a gzip stream -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_GZIPCHECK_H
#define VYRE_IO_GZIPCHECK_H

#include <cstdint>
#include <string>
#include <string_view>

namespace vyre::rt::detail {

/// libarchive skips gzip's checksums, so that a damaged file would load as
/// another graph. This compares them with the text that came out.
class GzipCheck {
public:
  /// Blocks up to this size are then added without allocating.
  void reserve(size_t blockSize) { tail.reserve(blockSize + 32); }
  void addCompressed(std::string_view bytes);
  void addText(std::string_view text);
  /// Asked once both streams have ended.
  bool matches() const;

private:
  struct Sum {
    uint32_t crc = 0;
    uint64_t length = 0;
    /// This sum, followed by the member whose trailer is at `trailer`.
    Sum then(const char *trailer) const;
  };

  Sum ofText;
  /// Of the members before the last, in a file that joins several.
  Sum ofEarlierMembers;
  /// The last compressed bytes.
  std::string tail;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_GZIPCHECK_H
