//===- ArtifactTest.cpp - The artifact format -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"

#include <functional>
#define XXH_INLINE_ALL
#include <xxhash.h>

using namespace vyre::test;

namespace {

constexpr ErrorKind bad = ErrorKind::BadInput;

Result<Artifact> parse(std::string_view bytes) {
  return Artifact::parse(bytes, "a.vyre");
}

/// A file laid out as docs/reference/artifact-format.md says.
std::string wrap(const std::string &manifest, const std::string &blobs = "",
                 uint32_t version = 1) {
  std::string body = manifest + blobs, file = "\x89VYRE\r\n\x1a";
  auto put = [&](uint64_t value, int bytes) {
    for (int i = 0; i < bytes; ++i)
      file += char(value >> 8 * i);
  };
  put(version, 4);
  put(manifest.size(), 4);
  put(32 + body.size(), 8);
  put(XXH64(body.data(), body.size(), manifest.size()), 8);
  return file + body;
}

TEST(Artifact, RoundTripsWithAnyBytesInNames) {
  Artifact artifact = testArtifact();
  for (int byte = 0; byte < 256; ++byte)
    artifact.programs[0].name += char(byte);
  artifact.programs[0].workLevel = true;
  artifact.programs[0].defaultGrid = {constant(UINT64_MAX)};
  artifact.programs[0].cpu->hasWorkgroupBarriers = true;
  artifact.gpuImages.push_back({90, "ptx", std::string("\0\1", 2)});
  artifact.cpuImage->features = {"avx2"};
  std::string bytes = artifact.serialize();
  EXPECT_TRUE(unwrap(parse(bytes)) == artifact);
  EXPECT_TRUE(unwrap(parse(bytes)).serialize() == bytes);
  EXPECT_TRUE(unwrap(parse(Artifact().serialize())) == Artifact());
}

TEST(Artifact, ReadsTheDocumentedLayoutAndSkipsUnknownKeys) {
  Artifact artifact = unwrap(parse(wrap(
      R"({"later": [1], "programs": [{"name": "caf\u00e9", "later": {},
          "parameters": [{"name": "x", "type": "f32", "access": "read_write"}],
          "gpu": {"symbol": "k", "grid_barriers": true}}],
          "gpu_images": [{"chip": 80, "ptx": {"offset": 1, "size": 3},
                          "cubin": {"offset": 0, "size": 0}}]})",
      "-ptx-")));
  Signature expected{.name = "caf\xe9",
                     .parameters = {{"x", ScalarType::F32, Access::ReadWrite}},
                     .gpu = {"k", true}};
  EXPECT_TRUE(artifact == (Artifact{{expected}, {{80, "ptx", ""}}}));
}

TEST(Artifact, RefusesEveryTruncationAndEveryFlippedBit) {
  std::string bytes =
      Artifact{{probeSignature()}, {{90, "ptx", "cubin"}}}.serialize();
  for (size_t i = 1; i < bytes.size(); ++i)
    ASSERT_THAT(parse(bytes.substr(0, i)), failsWith(bad, "a.vyre: truncated"));
  for (size_t i = 0; i < 8 * bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i / 8] ^= 1 << i % 8;
    ASSERT_THAT(parse(changed), failsWith(bad, "a.vyre: ")) << "bit " << i;
  }
  EXPECT_THAT(parse(bytes + 'x'), failsWith(bad, "goes on past"));
  bytes.back() ^= 1;
  EXPECT_THAT(parse(bytes), failsWith(bad, "checksum"));
}

TEST(Artifact, RefusesOtherFiles) {
  EXPECT_THAT(parse(""), failsWith(bad, "not a Vyre artifact"));
  EXPECT_THAT(parse("module {}"), failsWith(bad, "not a Vyre artifact"));
  EXPECT_THAT(parse(wrap("{}", "", 3)), failsWith(bad, "version 3, newer"));
  EXPECT_THAT(Artifact::read("/dev/zero"), failsWith(bad, "not a Vyre"));
  EXPECT_THAT(Artifact::read("absent.vyre"),
              failsWith(ErrorKind::Io, "absent.vyre: cannot read: No such"));
  EXPECT_THAT(Artifact::read("."), failsWith(ErrorKind::Io, "Is a directory"));
}

TEST(Artifact, NamesThePlaceOfAMalformedManifest) {
  auto image = [](const std::string &keys) {
    return R"({"programs": [], "gpu_images": [{)" + keys + "}]}";
  };
  std::pair<std::string, const char *> cases[] = {
      {"{", "not JSON"},
      {std::string(100000, '[') + std::string(100000, ']'), "not an object"},
      {"{}", "manifest lacks the key 'programs'"},
      {R"({"programs": 1})", "manifest.programs is not an array"},
      {R"({"programs": [{"name": 1}]})", "programs[0].name is not a string"},
      {R"({"programs": [{"name": "\u0100"}]})", "code point above 255"},
      {R"({"programs": [{"name": "", "parameters": [], "work_level": 1}]})",
       "work_level is not a boolean"},
      {R"({"programs": [{"name": "", "parameters": [{"name": "", "type": "i7"}]}]})",
       "parameters[0].type has an unknown value"},
      {image(R"("chip": -1)"), "chip is not an unsigned integer"},
      {image(R"("chip": 4294967296)"), "chip is too large"},
      {image(
           R"("chip": 1, "ptx": {"offset": 18446744073709551615, "size": 2})"),
       "beyond the end"},
      {image(R"("chip": 1, "ptx": {"offset": 0, "size": 4},
                "cubin": {"offset": 0, "size": 4})"),
       "beyond the end"}};
  for (const auto &[manifest, message] : cases)
    EXPECT_THAT(parse(wrap(manifest, "code")), failsWith(bad, message));
}

TEST(Artifact, RefusesInconsistentSignatures) {
  auto refuses = [](const char *message,
                    const std::function<void(Signature &)> &change) {
    Artifact artifact{{probeSignature()}};
    change(artifact.programs[0]);
    EXPECT_THAT(parse(artifact.serialize()), failsWith(bad, message));
    EXPECT_THAT(unwrap(Device::open({DeviceKind::Cpu})).load(artifact),
                failsWith(bad, message));
  };
  auto length = [](const Expression &expression) {
    return [=](Signature &p) { p.cpu->scratch[0].length = expression; };
  };
  refuses("'cells': the expression is empty", length({}));
  refuses("expected 2 operands, found 1",
          length(combine(Op::Add, {constant(1)})));
  refuses("does not come before", length({{{Op::Add, 0, {0, 0}}}}));
  refuses("uses argument 2 of 2", length(argument(2)));
  refuses("uses the float 'n'",
          [](Signature &p) { p.parameters[1].type = ScalarType::F32; });
  refuses("two parameters", [](Signature &p) { p.parameters[1].name = "out"; });
  refuses("has a length", [](Signature &p) { p.parameters[1].length = 1; });
  refuses("axis of 0", [](Signature &p) { p.workgroupSize = Dim3{1, 0}; });
  refuses("null byte", [](Signature &p) { p.gpu.symbol += '\0'; });
  refuses("three axes",
          [](Signature &p) { p.defaultGrid.assign(4, constant(1)); });
  refuses("not yet known",
          [](Signature &p) { p.defaultGrid = {combine(Op::GridSize)}; });
  refuses("not yet known", [](Signature &p) {
    p.requirements = {{combine(Op::WorkgroupSize)}};
  });
  EXPECT_THAT((Artifact{{probeSignature(), probeSignature()}}.verify()),
              failsWith(bad, "two programs are named 'probe'"));
  EXPECT_THAT((Artifact{{}, {{80}, {80}}}.verify()),
              failsWith(bad, "two images are for sm_80"));
}

} // namespace
