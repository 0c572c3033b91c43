//===- BufferTest.cpp - Buffers on every device ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"

using namespace vyre::test;

namespace {

using Buffers = EveryDevice;
VYRE_ON_EVERY_DEVICE(Buffers);

TEST_P(Buffers, CopyWholeAndInParts) {
  Buffer<int16_t> buffer =
      unwrap(device.upload(std::array<int16_t, 5>{1, 2, 3, 4, 5}));
  unwrap(buffer.upload(std::vector<int16_t>{-7, 8}, 3));
  unwrap(buffer.set(0, 9));
  EXPECT_THAT(unwrap(buffer.download()), ElementsAre(9, 2, 3, -7, 8));
  EXPECT_EQ(unwrap(buffer.get(3)), -7);

  Buffer<int16_t> middle = unwrap(buffer.slice(1, 3));
  unwrap(unwrap(middle.slice(1, 1)).zero());
  EXPECT_THAT(unwrap(middle.download()), ElementsAre(2, 0, -7));
}

TEST_P(Buffers, ZeroExactlyALargeSlice) {
  std::vector<uint8_t> values(3'000'001, 5);
  Buffer<uint8_t> buffer = unwrap(device.upload(values));
  unwrap(unwrap(buffer.slice(1, values.size() - 2)).zero());
  std::fill(values.begin() + 1, values.end() - 1, 0);
  EXPECT_TRUE(unwrap(buffer.download()) == values);
}

TEST_P(Buffers, MayBeEmpty) {
  Buffer<uint32_t> empty = unwrap(device.zeros<uint32_t>(0));
  EXPECT_TRUE(unwrap(empty.download()).empty());
  unwrap(empty.upload({}));
  unwrap(module.launch(
      "add", {{"sums", empty}, {"terms", Buffer<int32_t>()}, {"factor", 1}}));
}

TEST_P(Buffers, RefuseRangesOutside) {
  Buffer<float> buffer = unwrap(device.zeros<float>(4));
  EXPECT_THAT(buffer.get(4), failsWith(invalid, "offset 4 of a buffer of 4"));
  EXPECT_THAT(buffer.upload(std::vector<float>(5)),
              failsWith(invalid, "cannot upload 5 elements"));
  EXPECT_THAT(buffer.slice(2, SIZE_MAX), failsWith(invalid, "cannot slice"));
  EXPECT_THAT(buffer.slice(5, 0), failsWith(invalid, "cannot slice"));
  EXPECT_THAT(buffer.uploadBytes(std::vector<std::byte>(3)),
              failsWith(invalid, "whole f32 elements"));
  EXPECT_THAT(device.allocate<uint8_t>(size_t(1) << 32),
              failsWith(invalid, "at most 4294967295 elements"));
}

TEST_P(Buffers, OutliveTheirDeviceAndParent) {
  Buffer<uint32_t> sums, terms;
  std::optional<Module> kept;
  {
    Device brief = openDevice();
    Buffer<uint32_t> whole = unwrap(brief.upload(std::vector{1U, 2U, 3U, 4U}));
    sums = unwrap(whole.slice(0, 2));
    terms = unwrap(whole.slice(2, 2));
    kept = unwrap(brief.load(testArtifact()));
  }
  unwrap(
      kept->launch("add", {{"sums", sums}, {"terms", terms}, {"factor", 10}}));
  kept.reset();
  EXPECT_THAT(unwrap(sums.download()), ElementsAre(31, 42));
}

} // namespace
