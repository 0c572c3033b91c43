//===- GzipCheck.cpp - The checksums of a gzip stream ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/GzipCheck.h"

#include <zlib.h>

namespace vyre::rt::detail {

static constexpr size_t headerSize = 10;
static constexpr size_t trailerSize = 8;

static uint32_t littleEndianWord(const char *bytes) {
  uint32_t word = 0;
  for (int i = 3; i >= 0; --i)
    word = word << 8 | static_cast<uint8_t>(bytes[i]);
  return word;
}

/// Whether the flags, level and system after a signature are ones in use.
/// Compressed data passes for a header less than once in 100 GB.
static bool isHeader(const char *bytes) {
  uint8_t flags = bytes[3], level = bytes[8], system = bytes[9];
  return flags < 32 && (level == 0 || level == 2 || level == 4) &&
         (system < 20 || system == 255);
}

GzipCheck::Sum GzipCheck::Sum::then(const char *trailer) const {
  uint32_t size = littleEndianWord(trailer + 4);
  return {static_cast<uint32_t>(
              crc32_combine(crc, littleEndianWord(trailer), size)),
          length + size};
}

void GzipCheck::addCompressed(std::string_view bytes) {
  constexpr std::string_view signature = "\x1f\x8b\x08";
  tail += bytes;
  for (size_t at = tail.find(signature, trailerSize);
       at != std::string::npos && at + headerSize <= tail.size();
       at = tail.find(signature, at + 1))
    if (isHeader(&tail[at]))
      ofEarlierMembers = ofEarlierMembers.then(&tail[at - trailerSize]);
  constexpr size_t kept = trailerSize + headerSize - 1;
  if (tail.size() > kept)
    tail.erase(0, tail.size() - kept);
}

void GzipCheck::addText(std::string_view text) {
  ofText.crc = crc32_z(ofText.crc, reinterpret_cast<const Bytef *>(text.data()),
                       text.size());
  ofText.length += text.size();
}

bool GzipCheck::matches() const {
  if (tail.size() < trailerSize)
    return false;
  const char *trailer = &tail[tail.size() - trailerSize];
  auto describesText = [&](Sum sum) {
    if (static_cast<uint32_t>(sum.length - ofText.length) != 0)
      return false;
    // Trailers hold lengths modulo 2^32, too little to combine the checksums
    // of longer members.
    bool combinable =
        ofEarlierMembers.length == 0 || sum.length == ofText.length;
    return sum.crc == ofText.crc || !combinable;
  };
  return describesText(Sum().then(trailer)) ||
         describesText(ofEarlierMembers.then(trailer));
}

} // namespace vyre::rt::detail
