//===- CheckTest.cpp - Faulty kernels and their fixed twins ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Gpu.h"

using namespace vyre::test;
using testing::HasSubstr;
using Kind = Finding::Kind;

namespace {

constexpr uint64_t seeds = 12;

/// `body` with its `$` replaced by `part`.
std::string fill(std::string body, const std::string &part) {
  return body.replace(body.find('$'), 1, part);
}

void expectClean(const std::string &body, const Shape &shape) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Gpu gpu({.seed = seed, .check = true});
    ASSERT_EQ(gpu.launchBody(body, shape), cuda::Success)
        << gpu.finding().message << "\nin " << body;
  }
}

void expectFinding(Kind kind, const std::string &body, const Shape &shape) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Gpu gpu({.seed = seed, .check = true});
    ASSERT_NE(gpu.launchBody(body, shape), cuda::Success) << body;
    ASSERT_EQ(gpu.finding().kind, kind)
        << gpu.finding().message << "\nin " << body;
  }
}

void expectTwins(Kind kind, const Shape &shape, const std::string &body,
                 const std::string &faulty, const std::string &fixed) {
  expectFinding(kind, fill(body, faulty), shape);
  expectClean(fill(body, fixed), shape);
}

const Shape aWarp{{1}, {32}}, twoWarps{{1}, {64}}, twoBlocks{{2}, {1}};

/// Each thread writes its word, and then reads that of thread `%t ^ distance`.
std::string swapWith(unsigned distance) {
  return "st.global.u32 [%mine], 1; $ xor.b32 %r1, %t, " +
         std::to_string(distance) +
         "; mad.wide.u32 %d0, %r1, 4, %a; ld.global.u32 %r1, [%d0];";
}

TEST(SimCheck, RaceNamesBothAccesses) {
  Gpu gpu({.check = true});
  ASSERT_EQ(gpu.launchBody(R"(.loc 1 4 2
    setp.eq.u32 %p0, %t, 3; @%p0 st.global.u32 [%b+8], 1;
    .loc 1 9 7
    setp.eq.u32 %p0, %t, 5; @%p0 ld.global.u8 %r1, [%b+9];)",
                           aWarp),
            cuda::LaunchFailed);
  Finding finding = gpu.finding();
  EXPECT_EQ(finding.kind, Kind::Race);
  EXPECT_THAT(finding.message,
              HasSubstr("byte 9 of an allocation of 256 bytes"));
  EXPECT_EQ(finding.address % 256, 9U);
  ASSERT_EQ(finding.parties.size(), 2U);
  EXPECT_EQ(finding.parties[0].action,
            "store by thread (3,0,0) of block (0,0,0)");
  EXPECT_EQ(finding.parties[0].place,
            (vyre::rt::SourcePlace{"test.mlir", 4, 2}));
  EXPECT_EQ(finding.parties[0].ptxLine, firstBodyLine + 1);
  EXPECT_EQ(finding.parties[1].action,
            "load by thread (5,0,0) of block (0,0,0)");
  EXPECT_EQ(finding.parties[1].place,
            (vyre::rt::SourcePlace{"test.mlir", 9, 7}));
}

TEST(SimCheck, WarpsNeedABarrier) {
  expectTwins(Kind::Race, twoWarps, swapWith(32), "", "bar.sync 0;");
  expectFinding(Kind::Race, fill(swapWith(32), "bar.warp.sync -1;"), twoWarps);
}

TEST(SimCheck, LanesNeedAWarpBarrier) {
  expectTwins(Kind::Race, aWarp, swapWith(1), "", "bar.warp.sync -1;");
  for (const char *unordered : {"shfl.sync.idx.b32 %r2, %t, 0, 31, -1;",
                                "vote.sync.any.pred %p0, %p0, -1;"})
    expectFinding(Kind::Race, fill(swapWith(1), unordered), aWarp);
  std::string halves =
      "setp.lt.u32 %p0, %t, 16; selp.b32 %r2, 0xffff, 0xffff0000, %p0;"
      "bar.warp.sync %r2;";
  expectClean(fill(swapWith(15), halves), aWarp);
  expectFinding(Kind::Race, fill(swapWith(16), halves), aWarp);
}

TEST(SimCheck, SharedMemoryIsReusedOnlyAfterABarrier) {
  expectTwins(Kind::Race, {{20}, {64}}, R"(
    .shared .u32 v; setp.eq.u32 %p0, %t, 0;
    @%p0 st.shared.u32 [v], 1; bar.sync 0; ld.shared.u32 %r1, [v];
    $ @%p0 st.shared.u32 [v], 2;)",
              "", "bar.sync 0;");
}

TEST(SimCheck, CountedBarriersOrderOnlyTheirThreads) {
  std::string body =
      "setp.lt.u32 %p0, %t, 64; selp.b32 %r2, 1, 2, %p0; bar.sync %r2, 64;";
  expectClean(fill(swapWith(32), body), {{1}, {128}});
  expectFinding(Kind::Race, fill(swapWith(64), body), {{1}, {128}});
  expectTwins(Kind::Race, twoWarps, R"(
    setp.eq.u32 %p0, %t, 0; setp.lt.u32 %p1, %t, 32; @!%p1 bra READ;
    $ ret;
    READ: bar.sync 1, 64; ld.global.u32 %r1, [%b];)",
              "bar.arrive 1, 64; @%p0 st.global.u32 [%b], 1;",
              "@%p0 st.global.u32 [%b], 1; bar.arrive 1, 64;");
}

TEST(SimCheck, NeighbouringBytesDoNotRace) {
  expectTwins(
      Kind::Race, twoWarps, "cvt.u64.u32 %d0, %t; add.u64 %d0, %d0, %b; $",
      "and.b64 %d0, %d0, -2; st.global.u8 [%d0], 1;", "st.global.u8 [%d0], 1;");
  expectTwins(
      Kind::Race, twoBlocks,
      "setp.eq.u32 %p0, %c, 0; @%p0 st.global.v4.u32 [%b], {1, 2, 3, 4};"
      "@!%p0 ld.global.u32 %r1, [%b+$];",
      "12", "16");
}

TEST(SimCheck, PlainAccessRacesWithAnAtomic) {
  expectTwins(Kind::Race, twoBlocks, "red.global.add.u32 [%b], 1; $ %r1, [%b];",
              "ld.global.u32", "ld.relaxed.gpu.global.u32");
  expectTwins(Kind::Race, twoBlocks,
              "setp.eq.u32 %p0, %c, 0; @%p0 red.global.add.u64 [%b], 1; @!%p0 "
              "$ [%b], 1;",
              "red.global.add.u32", "red.global.add.u64");
}

TEST(SimCheck, LastToArriveMayResetTheCounter) {
  expectClean(R"(atom.global.add.u32 %r1, [%b], 1; setp.eq.u32 %p0, %r1, 199;
                 @%p0 st.global.u32 [%b], 0;)",
              {{4}, {50}});
}

TEST(SimCheck, AtomicsOfTooNarrowAScope) {
  std::string body = "red.relaxed.$.global.add.u32 [%b], 1;";
  expectTwins(Kind::NarrowScope, {{2}, {32}}, body, "cta", "gpu");
  expectClean(fill(body, "cta"), twoWarps);
}

/// Thread 0 of the grid writes a word and raises a flag; the others wait for
/// the flag and read the word.
std::string message(const std::string &send, const std::string &poll,
                    const std::string &afterwards) {
  return "setp.eq.u32 %p0, %r0, 0; @!%p0 bra WAIT; st.global.u32 [%b], 7;" +
         send + ".global.u32 [%b+4], 1; ret; WAIT: " + poll +
         ".global.u32 %r1, [%b+4]; setp.eq.u32 %p1, %r1, 0; @%p1 bra WAIT;" +
         afterwards + "ld.global.u32 %r1, [%b];";
}

TEST(SimCheck, MessagePassing) {
  std::string release = "st.release.gpu", acquire = "ld.acquire.gpu";
  std::string store = "st.relaxed.gpu", load = "ld.relaxed.gpu";
  std::string fence = "fence.acq_rel.gpu;";
  expectClean(message(release, acquire, ""), twoBlocks);
  expectClean(message(fence + store, load, fence), twoBlocks);
  expectClean(message("fence.release.gpu;" + store, load, "fence.acquire.gpu;"),
              twoBlocks);
  expectClean(message("membar.gl; st.volatile", "ld.volatile", "membar.gl;"),
              twoBlocks);
  expectClean(message("st.release.cta", "ld.acquire.cta", ""), twoWarps);
  expectFinding(Kind::Race, message(store, acquire, ""), twoBlocks);
  expectFinding(Kind::Race, message(release, load, ""), twoBlocks);
  expectFinding(Kind::Race, message(release, fence + load, ""), twoBlocks);
  expectFinding(Kind::Race, message("fence.acquire.gpu;" + store, acquire, ""),
                twoBlocks);
  expectFinding(Kind::Race, message(release, load, "fence.release.gpu;"),
                twoBlocks);
  expectFinding(Kind::Race,
                message(fence + "st.global.u32 [%b], 8;" + store, acquire, ""),
                twoBlocks);
}

TEST(SimCheck, FencesOfTooNarrowAScope) {
  std::string sender =
      message("fence.acq_rel.$; st.relaxed.gpu", "ld.acquire.gpu", "");
  expectTwins(Kind::NarrowScope, twoBlocks, sender, "cta", "gpu");
  expectTwins(Kind::NarrowScope, twoBlocks,
              message("st.release.gpu", "ld.relaxed.gpu", "fence.acq_rel.$;"),
              "cta", "sys");
  expectClean(fill(sender, "cta"), twoWarps);

  Gpu gpu({.check = true});
  gpu.launchBody(fill(sender, "cta"), twoBlocks);
  EXPECT_THAT(gpu.finding().parties.at(2).action,
              HasSubstr("block-scope fence"));
}

/// Block 0 writes a word and releases flag value 1, block 1 turns that into 2,
/// and block 2 acquires the 2 and reads the word.
constexpr const char *relay = R"(
  setp.eq.u32 %p0, %c, 0; @!%p0 bra WAIT;
  st.global.u32 [%b], 7; st.release.gpu.global.u32 [%b+4], 1; ret;
WAIT:
  ld.relaxed.gpu.global.u32 %r1, [%b+4]; setp.ne.u32 %p1, %r1, 1;
  setp.eq.u32 %p0, %c, 2; @%p0 bra LAST; @%p1 bra WAIT;
  $ ret;
LAST:
  ld.relaxed.gpu.global.u32 %r1, [%b+8]; setp.eq.u32 %p1, %r1, 0; @%p1 bra LAST;
  ld.acquire.gpu.global.u32 %r1, [%b+4]; ld.global.u32 %r1, [%b];)";

TEST(SimCheck, OnlyReadModifyWritesContinueARelease) {
  std::string done = "st.relaxed.gpu.global.u32 [%b+8], 1;";
  expectTwins(Kind::Race, {{3}, {1}}, relay,
              "st.relaxed.gpu.global.u32 [%b+4], 2;" + done,
              "red.relaxed.gpu.global.add.u32 [%b+4], 1;" + done);
}

TEST(SimCheck, ReleasesAreCumulative) {
  expectClean(fill(relay,
                   "fence.acq_rel.gpu; st.relaxed.gpu.global.u32 [%b+4], 2;"
                   "st.relaxed.gpu.global.u32 [%b+8], 1;"),
              {{3}, {1}});
}

TEST(SimCheck, SequentialFencesAreOrdered) {
  // The second block is late enough for its fence to come second.
  expectTwins(Kind::Race, twoBlocks, R"(
    setp.eq.u32 %p0, %c, 0; @!%p0 bra SECOND;
    st.global.u32 [%b], 7; fence.sc.gpu; ret;
    SECOND: mov.u32 %r1, 0;
    COUNT: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 9999; @%p1 bra COUNT;
    fence.$.gpu; ld.global.u32 %r1, [%b];)",
              "acq_rel", "sc");
}

/// Five rounds in which each thread writes its word, and reads one of the next
/// block, with a grid barrier after each step.
std::string rounds(const std::string &arrive, const std::string &poll,
                   const std::string &leave) {
  std::string barrier = "{ bar.sync 0; add.u32 %r3, %r3, 4; @!%p0 bra PAST;" +
                        arrive + ".gpu.global.add.u32 [%b], 1; POLL:" + poll +
                        ".gpu.global.u32 %r1, [%b]; setp.lt.u32 %p1, %r1, %r3;"
                        "@%p1 bra POLL;" +
                        leave + "PAST: bar.sync 0; }";
  return "setp.eq.u32 %p0, %t, 0; mov.u32 %r3, 0; add.u32 %r1, %r0, 71;"
         "rem.u32 %r1, %r1, 280; mad.wide.u32 %d0, %r1, 4, %a;"
         "ROUND: st.global.u32 [%mine], %r3;" +
         barrier + "ld.global.u32 %r2, [%d0];" + barrier +
         "setp.lt.u32 %p2, %r3, 40; @%p2 bra ROUND;";
}

TEST(SimCheck, GridBarrierNeedsBothFences) {
  Shape grid{{4}, {70}, true};
  for (std::string fence : {"fence.acq_rel.gpu;", "fence.sc.gpu;"}) {
    expectClean(rounds(fence + "red.relaxed", "ld.relaxed", fence), grid);
    expectFinding(Kind::Race, rounds("red.relaxed", "ld.relaxed", fence), grid);
    expectFinding(Kind::Race, rounds(fence + "red.relaxed", "ld.relaxed", ""),
                  grid);
  }
  expectClean(rounds("red.release", "ld.acquire", ""), grid);
  expectFinding(Kind::Race, rounds("red.relaxed", "ld.acquire", ""), grid);
  expectFinding(Kind::Race, rounds("red.release", "ld.relaxed", ""), grid);
  expectFinding(Kind::NarrowScope,
                rounds("red.release", "ld.relaxed", "fence.acq_rel.cta;"),
                grid);
}

TEST(SimCheck, LastBlockReadsAllOthers) {
  expectTwins(Kind::Race, {{300}, {1}}, R"(
    st.global.u32 [%mine], 1; atom.$.gpu.global.add.u32 %r1, [%b], 1;
    setp.ne.u32 %p0, %r1, 299; @%p0 ret;
  SUM:
    mad.wide.u32 %d0, %r1, 4, %a; ld.global.u32 %r2, [%d0];
    sub.u32 %r1, %r1, 1; setp.ge.s32 %p0, %r1, 0; @%p0 bra SUM;)",
              "release", "acq_rel");
}

TEST(SimCheck, NonCoherentLoadOfWrittenMemory) {
  expectTwins(Kind::Race, aWarp,
              "st.global.u32 [%mine], 1; bar.sync 0; $ %r1, [%mine];",
              "ld.global.nc.u32", "ld.global.u32");
  expectTwins(
      Kind::Race, aWarp,
      "ld.global.nc.u32 %r1, [$]; bar.sync 0; st.global.u32 [%mine], 1;", "%a",
      "%b");
}

TEST(SimCheck, UnwrittenSharedMemory) {
  std::string body = ".shared .u32 v[2]; $ ld.shared.u64 %d0, [v];";
  expectTwins(Kind::UninitializedRead, {}, body, "st.shared.u32 [v], 1;",
              "st.shared.u64 [v], 1;");
  // A block inherits nothing from the one whose place it takes.
  expectFinding(
      Kind::UninitializedRead,
      fill(body, "setp.lt.u32 %p0, %c, 30; @%p0 st.shared.u64 [v], 1;"),
      {{31}, {1}});
}

TEST(SimCheck, UnwrittenGlobalMemory) {
  Gpu gpu({.check = true});
  cuda::Address data = gpu.allocate(16);
  auto reads = [&](const std::string &access) {
    gpu.load(kernel(access));
    return gpu.launch("k", {}, {data, 0}) == cuda::Success;
  };
  ASSERT_FALSE(reads("ld.global.u32 %r1, [%a+4];"));
  EXPECT_EQ(gpu.finding().kind, Kind::UninitializedRead);
  EXPECT_EQ(gpu.finding().address, data + 4);
  EXPECT_FALSE(reads("red.global.add.u32 [%a], 1;"));

  require(driver.memorySet(data + 4, 0, 3, nullptr));
  EXPECT_FALSE(reads("ld.global.u32 %r1, [%a+4];"));
  EXPECT_TRUE(reads("st.global.u8 [%a+7], 1;"));
  EXPECT_TRUE(reads("ld.global.u32 %r1, [%a+4];"));
}

TEST(SimCheck, LaunchesAreOrdered) {
  Gpu gpu({.check = true});
  cuda::Address data = gpu.allocate(64 * 4);
  gpu.load(kernel("st.global.u32 [%mine], %t;"));
  gpu.run("k", twoWarps, {data, 0});
  gpu.load(kernel("ld.global.nc.u32 %r1, [%a+4];"));
  EXPECT_EQ(gpu.launch("k", twoWarps, {data, 0}), cuda::Success);
}

TEST(SimCheck, DivergentBarriers) {
  expectTwins(Kind::DivergentBarrier, twoWarps,
              "setp.lt.u32 %p0, %t, $; @%p0 bar.sync 0;", "40", "64");
  expectTwins(Kind::DivergentBarrier, twoWarps, "setp.lt.u32 %p0, %t, 32; $",
              "@%p0 bar.sync 0; @!%p0 bar.sync 0;",
              "@%p0 barrier.sync 0; @!%p0 barrier.sync 0;");
}

TEST(SimCheck, WrongLaneMasks) {
  std::string body =
      "setp.ge.u32 %p0, %t, 20; @%p0 ret; shfl.sync.idx.b32 %r1, %t, 0, 31, $;";
  expectTwins(Kind::WrongLaneMask, aWarp, body, "-1", "0xfffff");
  expectFinding(Kind::WrongLaneMask, fill(body, "0xffff"), aWarp);
  // Lanes that were never launched may be named.
  expectClean(fill(body, "-1"), {{1}, {20}});
  expectTwins(Kind::WrongLaneMask, aWarp,
              "setp.lt.u32 %p0, %t, 16; @%p0 vote.sync.any.pred %p1, %p0, $; "
              "bar.sync 0;",
              "-1", "0xffff");
  expectTwins(
      Kind::WrongLaneMask, aWarp,
      "setp.lt.u32 %p0, %t, 16; @%p0 vote.sync.any.pred %p1, %p0, -1; @!%p0 $;",
      "bar.warp.sync -1", "vote.sync.any.pred %p1, %p0, -1");
}

TEST(SimCheck, OutOfBoundsAndDeadlock) {
  expectTwins(Kind::OutOfBounds, {}, "ld.global.u32 %r1, [%b+$];", "256",
              "252");
  expectTwins(Kind::Deadlock, twoWarps,
              "setp.lt.u32 %p0, %t, 32; selp.b32 %r1, 0, $, %p0; bar.sync %r1;",
              "1", "0");
}

TEST(SimCheck, EqualStoresOfOneWarpMayBeAllowed) {
  auto races = [](bool isAllowed, const std::string &body, uint32_t threads) {
    Gpu gpu({.check = true});
    if (isAllowed)
      gpu.simulator.allowEqualStores();
    return gpu.launchBody(body, {{1}, {threads}}) != cuda::Success;
  };
  EXPECT_TRUE(races(false, "st.global.u32 [%b], 7;", 32));
  EXPECT_FALSE(races(true, "st.global.u32 [%b], 7;", 32));
  EXPECT_TRUE(races(true, "st.global.u32 [%b], 7;", 33));
  EXPECT_TRUE(races(true, "st.global.v2.u32 [%b], {7, %t};", 2));
  EXPECT_TRUE(races(true,
                    "ld.global.u32 %r1, [%b]; add.u32 %r1, %r1, 1;"
                    "st.global.u32 [%b], %r1;",
                    2));
}

} // namespace
