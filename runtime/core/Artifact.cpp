//===- Artifact.cpp - The artifact file's header and checksum -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Support.h"
#include "runtime/core/Manifest.h"

#include <bit>
#include <cstring>
#include <fstream>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace vyre::rt {
using namespace detail;
namespace {

constexpr std::string_view magic = "\x89VYRE\r\n\x1a";
constexpr uint32_t formatVersion = 2;
constexpr uint64_t maxFileBytes = 1 << 30;
constexpr uint32_t maxManifestBytes = 32 << 20;

struct Header {
  char magic[8];
  uint32_t version;
  uint32_t manifestBytes;
  uint64_t fileBytes;
  /// Of everything after the header.
  uint64_t checksum;
};
static_assert(sizeof(Header) == 32 &&
              std::endian::native == std::endian::little);

/// The seed covers the one field that no other check does.
uint64_t checksumOf(const Header &header, std::string_view file) {
  return XXH64(file.data() + sizeof header, file.size() - sizeof header,
               header.manifestBytes);
}

Result<Header> parseHeader(std::string_view bytes) {
  if (bytes.empty() || !magic.starts_with(bytes.substr(0, magic.size())))
    return fail(bad, "not a Vyre artifact; vyre-compile makes one");
  Header header;
  if (bytes.size() < sizeof header)
    return fail(bad, "truncated artifact: it ends inside its header");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > formatVersion)
    return fail(bad, "the artifact has format version ", header.version,
                ", newer than this runtime's ", formatVersion,
                "; update Vyre or compile it again");
  if (header.version == 0 ||
      header.fileBytes < sizeof header + header.manifestBytes)
    return fail(bad, "corrupt artifact: its header is inconsistent");
  if (header.fileBytes > maxFileBytes ||
      header.manifestBytes > maxManifestBytes)
    return fail(bad, "corrupt or oversized artifact: the limits are ",
                maxFileBytes >> 20, " MiB in all and ", maxManifestBytes >> 20,
                " MiB of manifest");
  return header;
}

Result<Artifact> parseFile(std::string_view bytes) {
  VYRE_LET(header, parseHeader(bytes));
  if (bytes.size() < header.fileBytes)
    return fail(bad, "truncated artifact: expected ", header.fileBytes,
                " bytes, found ", bytes.size());
  if (bytes.size() > header.fileBytes)
    return fail(bad, "corrupt artifact: it goes on past its ", header.fileBytes,
                " bytes");
  if (checksumOf(header, bytes) != header.checksum)
    return fail(bad, "corrupt artifact: the checksum does not match");

  std::string_view body = bytes.substr(sizeof header);
  VYRE_LET(artifact, about(readManifest(body.substr(0, header.manifestBytes),
                                        body.substr(header.manifestBytes)),
                           "malformed artifact"));
  VYRE_TRY(artifact.verify());
  return std::move(artifact);
}

} // namespace

std::string Artifact::serialize() const {
  std::string blobs;
  std::string manifest = writeManifest(*this, blobs);
  std::string file = std::string(sizeof(Header), '\0') + manifest + blobs;
  Header header{{}, formatVersion, uint32_t(manifest.size()), file.size()};
  magic.copy(header.magic, sizeof header.magic);
  header.checksum = checksumOf(header, file);
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

Result<Artifact> Artifact::parse(std::string_view bytes,
                                 std::string_view name) {
  return about(catchOutOfMemory([&] { return parseFile(bytes); }), name);
}

Result<Artifact> Artifact::read(const std::filesystem::path &path) {
  return catchOutOfMemory([&]() -> Result<Artifact> {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    // The header bounds the reading, so that endless input is refused.
    std::array<char, 16384> chunk;
    while (file) {
      file.read(chunk.data(), chunk.size());
      bytes.append(chunk.data(), file.gcount());
      Result<Header> header = parseHeader(bytes);
      if (!header || bytes.size() > header->fileBytes)
        break;
    }
    if (!file.is_open() || file.bad())
      return fail(ErrorKind::Io, path.string(),
                  ": cannot read: ", describeErrno());
    return parse(bytes, path.string());
  });
}

} // namespace vyre::rt
