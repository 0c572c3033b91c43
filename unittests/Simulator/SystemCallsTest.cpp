//===- SystemCallsTest.cpp - printf, malloc and free ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Gpu.h"

using namespace vyre::test;
using testing::HasSubstr;

namespace {

/// The host's `printf` is the reference. `Values` lie as CUDA's must.
template <typename... Values>
void checkPrintf(const std::string &format, Values... values) {
  Gpu gpu;
  std::vector<char> packed;
  auto upload = [&](const std::string &text) {
    return gpu.upload(
        std::vector(text.c_str(), text.c_str() + text.size() + 1));
  };
  auto append = [&](auto value) {
    packed.resize((packed.size() + sizeof value - 1) / sizeof value *
                  sizeof value);
    auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    packed.insert(packed.end(), bytes.begin(), bytes.end());
  };
  auto pack = [&](auto value) {
    if constexpr (std::is_pointer_v<decltype(value)>)
      append(upload(value));
    else
      append(value);
  };
  (pack(values), ...);
  gpu.load(kernel(R"(.param .b64 x; .param .b64 y; .param .b32 z;
                     st.param.b64 [x], %a; st.param.b64 [y], %b;
                     call.uni (z), vprintf, (x, y);)"));
  testing::internal::CaptureStdout();
  cuda::Code code = gpu.launch("k", {}, {upload(format), gpu.upload(packed)});
  std::string printed = testing::internal::GetCapturedStdout();
  require(code);
  std::array<char, 256> expected;
  std::snprintf(expected.data(), expected.size(), format.c_str(), values...);
  EXPECT_EQ(printed, expected.data());
}

TEST(SimSystemCalls, PrintfMatchesTheHosts) {
  checkPrintf("%d %lld %u %lx\n", -1, -(1LL << 40), -1, -1L);
  checkPrintf("[%+05d|%-4i|%#o|% d|%.3X|%hd]", 7, 8, 9, 10, 11, 0x18000);
  checkPrintf("%c%5c 100%% %f %.0e %10.3g %a", +'a', +'b', 0.1, 2.5e9, 1e-5,
              1.5);
  checkPrintf("%s|%8s|%.2s|%*d|%.*f", "one", "two", "three", -4, 5, 1, 0.25);
}

TEST(SimSystemCalls, HeapMemoryIsChecked) {
  auto findingOf = [](const std::string &body) {
    Gpu gpu({.check = true});
    cuda::Code code = gpu.launchBody(
        R"(.param .b64 x; .param .b64 y; st.param.b64 [x], 8;
           call (y), malloc, (x); ld.param.b64 %d1, [y];)" +
            body,
        {{2}, {40}});
    return code ? gpu.finding().message : "";
  };
  EXPECT_EQ(
      findingOf("st.u32 [%d1+4], %t; ld.u32 %r1, [%d1+4]; call free, (y);"),
      "");
  EXPECT_THAT(findingOf("ld.u32 %r1, [%d1];"), HasSubstr("never written"));
  EXPECT_THAT(findingOf("st.u32 [%d1+8], 1;"), HasSubstr("out of bounds"));
  EXPECT_THAT(findingOf("call free, (y); st.u32 [%d1], 1;"),
              HasSubstr("out of bounds"));
  EXPECT_THAT(findingOf("call free, (y); call free, (y);"),
              HasSubstr("not the start of live memory"));
}

} // namespace
