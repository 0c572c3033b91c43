//===- LoadTest.cpp - What the simulator accepts as PTX -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Gpu.h"
#include "Support/Files.h"

using namespace vyre::test;
using testing::HasSubstr;

namespace {

const std::string header = ".version 6.3\n.target sm_75\n.address_size 64\n";

std::string repeat(const std::string &text, size_t count) {
  std::string result;
  while (count--)
    result += text;
  return result;
}

TEST(SimLoad, NamesTheLineAndTheText) {
  Gpu gpu;
  EXPECT_EQ(
      gpu.tryLoad(kernel("\n  wgmma.fence.sync.aligned \t%r1,\n %r2;")),
      "line 11: unknown instruction in 'wgmma.fence.sync.aligned %r1, %r2'");
  EXPECT_EQ(gpu.loadCode, cuda::InvalidPtx);
}

TEST(SimLoad, RefusesBadStatements) {
  Gpu gpu;
  for (auto [body, message] :
       std::initializer_list<std::pair<const char *, const char *>>{
           {"add.odd.u32 %r1, 1, 2;", "unknown modifier '.odd'"},
           {"add.u32.u32 %r1, 1, 2;", "unknown modifier '.u32'"},
           {"sqrt.rn.f16 %h1, %h1;", "expected a type among"},
           {"add.u32 %r1, 1;", "too few operands"},
           {"add.u32 %r1, 1, 2, 3;", "too many operands"},
           {"add.u32 %r1, %d1, 2;", "expected a register of 32 bits"},
           {"add.u32 5, 1, 2;", "expected a register"},
           {"add.u32 %r1, 1.5, 2;", "does not suit the type"},
           {"add.u32 %r16, 1, 2;", "unknown name '%r16'"},
           {"mov.u32 %tid.x, 1;", "can be written"},
           {"mov.u32 %r1, %tid.w;", "unknown name '%tid.w'"},
           {"mov.u64 %d1, 99999999999999999999;", "expected a number"},
           {"mov.b64 %d1, {1, 2, 3};", "2 or 4 parts"},
           {"mul.u32 %r1, 1, 2;", "expected one of .lo .hi .wide"},
           {"div.f32 %r1, 1.0, 2.0;", "expected a rounding mode"},
           {"ld.acquire.global.u32 %r1, [%a];", "expected a scope"},
           {"ld.release.gpu.u32 %r1, [%a];", "unknown modifier '.release'"},
           {"ld.global.v2.u32 {%r1}, [%a];", "expected 2 values"},
           {"ld.global.u32 %r1, [p0];", "another state space"},
           {"st.param.u32 [p0], 1;", "read-only"},
           {"red.global.exch.b32 [%a], 1;", "needs no result"},
           {"shfl.idx.b32 %r1, %r1, 0, 31;", "expected one of .sync"},
           {"@%r1 ret;", "a guard must be a predicate"},
           {"bra AWAY; { AWAY: }", "unknown label 'AWAY'"},
           {"L: L:", "defined twice"},
           {"call f;", "a function that the module defines"},
           {".shared .b8 v[49153];", "more than 49152 bytes of shared memory"},
           {".local .b8 v[65536][65536];", "larger than 2 GiB"},
           {"\x1b[0m", "unexpected character '?'"},
           {"/* open", "a comment does not end"},
           {".pragma \"open\\", "a string does not end"}}) {
    std::string log = gpu.tryLoad(kernel(body));
    EXPECT_THAT(log, HasSubstr(message));
    EXPECT_THAT(log, testing::StartsWith("line 10: "));
  }
}

TEST(SimLoad, RefusesWhatTheChipCannotRun) {
  Gpu gpu({.chip = 75});
  EXPECT_THAT(gpu.tryLoad(kernel("")), HasSubstr("newer than this device"));
  EXPECT_THAT(
      gpu.tryLoad(header + ".entry k() { redux.sync.add.u32 _, 1, -1; }"),
      HasSubstr("sm_80 or newer"));
  gpu.tryLoad(".version 99.0\n");
  EXPECT_EQ(gpu.loadCode, cuda::UnsupportedPtxVersion);
  gpu.tryLoad("\177ELF\2\1\1");
  EXPECT_EQ(gpu.loadCode, cuda::NoBinaryForGpu);
}

TEST(SimLoad, RefusesEveryTruncation) {
  Gpu gpu;
  std::string ptx =
      kernel("L: @%p0 ld.global.v2.u32 {%r1, %r2}, [%a+8]; bra L;");
  for (size_t size = ptx.find(".entry"); size < ptx.rfind('}'); ++size)
    ASSERT_NE(gpu.tryLoad(ptx.substr(0, size)), "") << size;
}

TEST(SimLoad, RefusesInputPastItsLimits) {
  Gpu gpu;
  EXPECT_THAT(gpu.tryLoad(kernel(repeat("{", 100000) + repeat("}", 100000))),
              HasSubstr("nest too deeply"));
  EXPECT_THAT(
      gpu.tryLoad(header + ".func f() { call f; } .entry k() { call f; }"),
      HasSubstr("recursive"));

  std::string doubling = header + ".func f0() {}", heads, tails;
  for (int i = 1; i <= 40; ++i)
    doubling += ".func f" + std::to_string(i) + "() {" +
                repeat("call f" + std::to_string(i - 1) + ";", 2) + "}";
  EXPECT_THAT(gpu.tryLoad(doubling + ".entry k() { call f40; }"),
              HasSubstr("is too large"));

  for (int i = 0; i < 200; ++i) {
    heads += "L" + std::to_string(i) + ": mov.u32 %r1, 0;";
    tails.insert(0, "@%p0 bra L" + std::to_string(i) + ";");
  }
  EXPECT_THAT(gpu.tryLoad(kernel(heads + tails)), HasSubstr("loops nest"));
}

TEST(SimLoad, RangesOfRegistersCostNothingUntilUsed) {
  EXPECT_EQ(
      Gpu().runBody(".reg .b32 %many<4000000000>; mov.u32 %many3999999999, 7;"
                    "st.global.u32 [%mine], %many3999999999;",
                    {}),
      Words{7});
}

TEST(SimLoad, AFailedLoadFreesItsVariables) {
  Gpu gpu({.memoryBytes = 1000});
  std::string variable = header + ".global .b8 v[600];";
  EXPECT_NE(gpu.tryLoad(variable + "?"), "");
  EXPECT_NE(gpu.tryLoad(variable + ".entry k() { odd; }"), "");
  EXPECT_EQ(gpu.tryLoad(variable), "");
  gpu.tryLoad(variable);
  EXPECT_EQ(gpu.loadCode, cuda::OutOfMemory);
}

TEST(SimLoad, VariablesCallsAndDebugInformation) {
  Gpu gpu;
  gpu.load(header + R"(
    .global .align 4 .u32 table[4] = {5, 0x10, 017};
    .const .u64 pointer = generic(table)+4;
    .func (.param .b32 out) twice(.param .b32 in);
    .visible .entry k(.param .u64 .ptr .global .align 4 p0, .param .s8 p1) {
      .reg .b32 %r<4>; .reg .b64 %d<2>; .reg .pred %p;
      .pragma "nounroll";
      ld.param.u64 %d0, [p0]; ld.param.s8 %r0, [p1]; ld.const.u64 %d1, [pointer];
      ld.u32 %r1, [%d1+4]; ld.global.u32 %r2, [table+12];
      setp.lt.s32 %p, %r0, 0;
      { .param .b32 x; .param .b32 y; st.param.b32 [x], %r1;
        @%p call.uni (y), twice, (x); @!%p call (y), twice, (y); ld.param.b32 %r3, [y]; }
      st.global.v4.u32 [%d0], {%r0, %r1, %r2, %r3};
      .loc 2 8 1, function_name $L__name, inlined_at 1 2 3
      trap;
    }
    .func (.param .b32 out) twice(.param .b32 in) {
      .reg .b32 %r0; ld.param.b32 %r0, [in]; add.s32 %r0, %r0, %r0;
      st.param.b32 [out], %r0; ret; trap;
    }
    .file 2 "a \"b\303\251\\.mlir", 0, 0
    .section .debug_str { $L__name: .b8 102, 0 })");
  cuda::Address out = gpu.allocate(16);
  ASSERT_EQ(gpu.launch("k", {}, {out, 0xfe}), cuda::LaunchFailed);
  EXPECT_EQ(gpu.download(out, 4), (Words{-2U, 15, 0, 30}));
  EXPECT_EQ(gpu.finding().parties.at(0).place,
            (vyre::rt::SourcePlace{"a \"bé\\.mlir", 8, 1}));
}

TEST(SimLoad, TheFuzzersSeeds) {
  for (const auto &file : std::filesystem::directory_iterator(VYRE_PTX_SEEDS)) {
    std::string log = Gpu().tryLoad(contentOf(file));
    EXPECT_EQ(log.empty(), !file.path().filename().string().starts_with("bad-"))
        << file << ": " << log;
  }
}

} // namespace
