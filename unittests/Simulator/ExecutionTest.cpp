//===- ExecutionTest.cpp - Warps, waiting, faults and counters ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Gpu.h"

#include <set>

using namespace vyre::test;
using testing::Each;
using testing::HasSubstr;
using Kind = Finding::Kind;

namespace {

const Shape oneWarp{{1}, {32}};

/// What each thread of a block has in %r1 after `body`.
Words valuesOf(const std::string &body, uint32_t threads = 32) {
  return Gpu().runBody(body + "; st.global.u32 [%mine], %r1;",
                       {{1}, {threads}});
}

TEST(SimWarp, SpecialRegistersOnThreeAxes) {
  Gpu gpu;
  gpu.load(kernel(R"(
    mad.lo.u32 %r1, %ctaid.z, %nctaid.y, %ctaid.y; mad.lo.u32 %r1, %r1, %nctaid.x, %c;
    mad.lo.u32 %r1, %r1, %ntid.z, %tid.z; mad.lo.u32 %r1, %r1, %ntid.y, %tid.y;
    mad.lo.u32 %r1, %r1, %ntid.x, %t; mad.wide.u32 %d0, %r1, 4, %a;
    popc.b32 %r2, %lanemask_lt; mad.lo.u32 %r2, %warpid, WARP_SZ, %r2;
    st.global.u32 [%d0], %r2;)"));
  cuda::Address out = gpu.allocate(24 * 105 * 4);
  gpu.run("k", {{2, 3, 4}, {3, 5, 7}}, {out, 0});
  EXPECT_EQ(gpu.download(out, 24 * 105),
            tabulate(24 * 105, [](uint32_t i) { return i % 105; }));
}

TEST(SimWarp, Shuffles) {
  EXPECT_EQ(valuesOf("shfl.sync.up.b32 %r1, %t, 2, 0x1800, -1"),
            tabulate(32, [](uint32_t i) { return i % 8 < 2 ? i : i - 2; }));
  EXPECT_EQ(
      valuesOf(
          "shfl.sync.down.b32 %r1|%p0, %t, 5, 31, -1; @!%p0 mov.u32 %r1, 99"),
      tabulate(32, [](uint32_t i) { return i < 27 ? i + 5 : 99; }));
  EXPECT_EQ(valuesOf("mov.u32 %r1, %t; shfl.sync.bfly.b32 %r1, %r1, 9, 31, -1"),
            tabulate(32, [](uint32_t i) { return i ^ 9; }));
  EXPECT_EQ(valuesOf("shfl.sync.idx.b32 %r1, %t, 19, 0x101f, -1"),
            tabulate(32, [](uint32_t i) { return i / 16 * 16 + 3; }));
}

TEST(SimWarp, VotesMatchesAndReductions) {
  std::string few = "setp.lt.u32 %p0, %laneid, 3;";
  std::string result = "; selp.u32 %r1, 1, 0, %p1";
  EXPECT_EQ(valuesOf(few + "vote.sync.ballot.b32 %r1, !%p0, -1", 37),
            tabulate(37, [](uint32_t i) { return i < 32 ? ~7U : 0x18; }));
  EXPECT_EQ(valuesOf(few + "vote.sync.all.pred %p1, %p0, -1" + result, 34),
            tabulate(34, [](uint32_t i) { return i >= 32; }));
  EXPECT_THAT(valuesOf(few + "vote.sync.any.pred %p1, %p0, -1" + result),
              Each(1U));
  EXPECT_THAT(valuesOf(few + "vote.sync.uni.pred %p1, %p0, -1" + result),
              Each(0U));
  EXPECT_EQ(valuesOf("and.b32 %r2, %t, 3; match.any.sync.b32 %r1, %r2, -1"),
            tabulate(32, [](uint32_t i) { return 0x11111111U << i % 4; }));
  EXPECT_THAT(valuesOf("match.all.sync.b64 %r1|%p0, %a, -1", 4), Each(15U));
  EXPECT_THAT(valuesOf("redux.sync.add.u32 %r1, %t, -1"), Each(496U));
  EXPECT_THAT(valuesOf("sub.s32 %r2, %t, 4; redux.sync.min.s32 %r1, %r2, -1"),
              Each(-4U));
  EXPECT_THAT(valuesOf("sub.s32 %r2, %t, 4; redux.sync.max.u32 %r1, %r2, -1"),
              Each(-1U));
  EXPECT_THAT(valuesOf("redux.sync.xor.b32 %r1, %t, -1", 3), Each(3U));
}

TEST(SimWarp, LanesMeetAtDifferentShuffles) {
  EXPECT_EQ(valuesOf(R"(
    setp.lt.u32 %p0, %t, 16; @%p0 bra LOW;
    add.u32 %r2, %t, 100; shfl.sync.bfly.b32 %r1, %r2, 16, 31, -1; bra END;
    LOW: shfl.sync.bfly.b32 %r3, %t, 16, 31, -1; mov.u32 %r1, %r3; END:)"),
            tabulate(32, [](uint32_t i) { return i < 16 ? i + 116 : i - 16; }));
}

TEST(SimWarp, BarriersReduce) {
  std::string some = "setp.lt.u32 %p0, %t, 41;";
  std::string result = "; selp.u32 %r1, 1, 0, %p1";
  EXPECT_THAT(valuesOf(some + "bar.red.popc.u32 %r1, 0, !%p0", 100), Each(59U));
  EXPECT_THAT(valuesOf(some + "bar.red.or.pred %p1, 0, %p0" + result, 100),
              Each(1U));
  EXPECT_THAT(valuesOf(some + "barrier.red.and.pred %p1, 3, %p0" + result, 100),
              Each(0U));
  EXPECT_THAT(valuesOf(some + "barrier.red.and.pred %p1, 3, %p0" + result, 41),
              Each(1U));
}

TEST(SimWarp, BarriersDoNotWaitForExitedThreads) {
  EXPECT_EQ(
      valuesOf(
          "setp.ge.u32 %p0, %t, 9; @%p0 ret; bar.red.popc.u32 %r1, 0, !%p0",
          99),
      tabulate(99, [](uint32_t i) { return i < 9 ? 9 : 0; }));
}

TEST(SimWarp, ReconvergesWhateverTheOrderOfBlocks) {
  // The join is printed before the sides of the branch.
  EXPECT_THAT(valuesOf(R"(
    setp.lt.u32 %p0, %t, 5; @%p0 bra LEFT; bra RIGHT;
    JOIN: activemask.b32 %r1; bra END;
    LEFT: add.u32 %r2, %t, 1; bra JOIN;
    RIGHT: add.u32 %r2, %t, 2; bra JOIN; END:)"),
              Each(~0U));
  // The exit is printed before a loop whose lanes leave one by one.
  EXPECT_THAT(valuesOf(R"(
    mov.u32 %r2, 0; bra LOOP;
    OUT: activemask.b32 %r1; bra END;
    LOOP: add.u32 %r2, %r2, 1; setp.gt.u32 %p0, %r2, %t; @%p0 bra OUT; bra LOOP; END:)"),
              Each(~0U));
  // Lanes that take an early back edge wait for the others.
  EXPECT_THAT(valuesOf(R"(
    mov.u32 %r2, 0; mov.u32 %r1, -1;
    LOOP: activemask.b32 %r3; and.b32 %r1, %r1, %r3;
    add.u32 %r2, %r2, 1; setp.eq.u32 %p0, %r2, 40; @%p0 bra END;
    setp.lt.u32 %p0, %t, %r2; @%p0 bra LOOP;
    add.u32 %r4, %r2, 1; bra LOOP; END:)"),
              Each(~0U));
}

TEST(SimWarp, TablesAndLoopsWithTwoEntries) {
  EXPECT_EQ(
      valuesOf(R"(
    mov.u32 %r1, 0; rem.u32 %r2, %t, 3;
    TABLE: .branchtargets A, B, END;
    brx.idx %r2, TABLE;
    A: add.u32 %r1, %r1, 1;
    B: add.u32 %r1, %r1, 10; setp.lt.u32 %p0, %r1, 30; @%p0 bra A; END:)"),
      tabulate(32, [](uint32_t i) { return std::array{33, 32, 0}[i % 3]; }));
}

TEST(SimWaiting, LockBetweenLanesMakesProgress) {
  // The second lock counts its attempts, so no iteration is like the last.
  for (std::string count : {"", "add.u32 %r2, %r2, 1;"}) {
    Gpu gpu;
    gpu.runBody("mov.u32 %r2, 0; TRY:" + count + R"(
      atom.acquire.gpu.global.exch.b32 %r1, [%b], 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra TRY;
      ld.global.u32 %r1, [%b+4]; add.u32 %r1, %r1, 1; st.global.u32 [%b+4], %r1;
      st.release.gpu.global.u32 [%b], 0; st.global.u32 [%mine], %r2;)",
                {{2}, {45}});
    EXPECT_EQ(gpu.common[1], 90U);
  }
}

/// Each block waits for its number in the first common word, and passes it on.
constexpr const char *takeTurns = R"(
  WAIT: ld.acquire.gpu.global.u32 %r1, [%b]; setp.ne.u32 %p0, %r1, %r2; @%p0 bra WAIT;
  red.release.gpu.global.add.u32 [%b], 1;)";

TEST(SimWaiting, SpinningIsCountedApart) {
  std::set<uint64_t> spins;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    Gpu gpu({.seed = seed});
    gpu.runBody(std::string("sub.u32 %r2, 15, %c;") + takeTurns, {{16}, {1}});
    auto counters = gpu.simulator.counters();
    // Seven to start, five here and the return.
    EXPECT_EQ(counters.warpInstructions, 16U * 13);
    EXPECT_EQ(counters.memorySectors, 16U * 2);
    EXPECT_EQ(counters.spinInstructions, 3 * counters.spinSectors);
    spins.insert(counters.spinInstructions);
  }
  EXPECT_GT(spins.size(), 1U);
}

TEST(SimWaiting, WaitingForABlockThatIsNotResidentDeadlocks) {
  Gpu gpu;
  gpu.runBody(std::string("mov.u32 %r2, %c;") + takeTurns, {{17}, {1}});
  EXPECT_EQ(gpu.common[0], 17U);
  ASSERT_EQ(gpu.launchBody(std::string("sub.u32 %r2, 16, %c;") + takeTurns,
                           {{17}, {1}}),
            cuda::LaunchFailed);
  EXPECT_EQ(gpu.finding().kind, Kind::Deadlock);
  EXPECT_EQ(gpu.finding().parties.at(0).ptxLine, firstBodyLine + 1);
}

TEST(SimWaiting, EndlessLoopsDeadlock) {
  for (const char *body :
       {"L: bra L;",
        "L: ld.volatile.global.u32 %r1, [%b]; nanosleep.u32 9;"
        "setp.eq.u32 %p0, %r1, 0; @%p0 bra L;",
        "mov.u32 %r2, 1; L: shl.b32 %r2, %r2, 1; min.u32 %r2, %r2, 256;"
        "atom.global.cas.b32 %r1, [%b], 1, %r2; setp.eq.u32 %p0, %r1, 0; @%p0 "
        "bra L;",
        "L: ld.volatile.global.u32 %r1, [%b]; setp.eq.u32 %p0, %r1, 0;"
        "bar.red.and.pred %p0, 0, %p0; @%p0 bra L;"}) {
    Gpu gpu;
    ASSERT_EQ(gpu.launchBody(body, {{3}, {70}}), cuda::LaunchFailed) << body;
    EXPECT_EQ(gpu.finding().kind, Kind::Deadlock) << body;
  }
}

TEST(SimWaiting, LongWorkIsNoDeadlock) {
  Gpu gpu;
  gpu.runBody(R"(
    setp.eq.u32 %p0, %c, 0; @%p0 bra WAIT; mov.u32 %r1, 0;
    WORK: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 300000; @%p1 bra WORK;
    st.volatile.global.u32 [%b], %r1; ret;
    WAIT: ld.volatile.global.u32 %r1, [%b]; setp.eq.u32 %p0, %r1, 0;
    bar.red.or.pred %p0, 0, %p0; @%p0 bra WAIT; st.global.u32 [%mine], %r1;)",
              {{2}, {40}});
  EXPECT_EQ(gpu.perThread[0], 300000U);
}

TEST(SimScheduling, TheSeedDecidesTheOrder) {
  auto order = [](uint64_t seed) {
    return Gpu({.seed = seed})
        .runBody(
            "atom.global.add.u32 %r1, [%b], 1; st.global.u32 [%mine], %r1;",
            {{40}, {64}});
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
}

TEST(SimCounters, SectorsAtomicsAndBarriers) {
  auto countersOf = [](const std::string &body) {
    Gpu gpu;
    gpu.runBody(body, {{2}, {40}});
    return gpu.simulator.counters();
  };
  auto coalesced = countersOf("ld.global.u32 %r1, [%mine]; bar.sync 0;");
  EXPECT_EQ(coalesced.launches, 1U);
  EXPECT_EQ(coalesced.warpInstructions, 4U * 10);
  EXPECT_EQ(coalesced.memorySectors, 10U);
  EXPECT_EQ(coalesced.barriers, 2U);
  auto scattered = countersOf("rem.u32 %r1, %t, 5; mad.wide.u32 %d0, %r1, 16, "
                              "%b; red.add.u32 [%d0], 1;");
  EXPECT_EQ(scattered.atomics, 4U * 5);
  EXPECT_EQ(scattered.memorySectors, 4U * 3);
  auto shared = countersOf(".shared .u32 v; red.shared.add.u32 [v], 1;");
  EXPECT_EQ(shared.atomics + shared.memorySectors, 0U);
}

TEST(SimFault, NamesThePlaceAndLeavesTheDeviceUsable) {
  Gpu gpu;
  ASSERT_EQ(gpu.launchBody(".loc 1 12 3\nst.global.u32 [%mine+4], 1;", oneWarp),
            cuda::IllegalAddress);
  Finding finding = gpu.finding();
  EXPECT_EQ(finding.message, "store of 4 bytes is out of bounds at byte 128 of "
                             "an allocation of 128 bytes");
  ASSERT_EQ(finding.parties.size(), 1U);
  EXPECT_EQ(finding.parties[0].action,
            "store by thread (31,0,0) of block (0,0,0)");
  EXPECT_EQ(finding.parties[0].place,
            (vyre::rt::SourcePlace{"test.mlir", 12, 3}));
  EXPECT_EQ(finding.parties[0].ptxLine, firstBodyLine + 1);

  EXPECT_THAT(gpu.runBody("st.global.u32 [%mine], 1;", oneWarp), Each(1U));
  EXPECT_TRUE(gpu.simulator.findings().empty());
}

TEST(SimFault, EveryStateSpaceIsChecked) {
  for (auto [body, kind, message] :
       std::initializer_list<std::tuple<const char *, Kind, const char *>>{
           {"ld.global.u32 %r1, [%a+-4];", Kind::OutOfBounds,
            "byte -4 of an allocation"},
           {"ld.u32 %r1, [0];", Kind::OutOfBounds, "address 0x0"},
           {"ld.global.v2.u32 {%r1, %r2}, [%b+4];", Kind::Misaligned,
            "8 bytes is misaligned"},
           {".shared .u32 x[4]; .shared .u32 y[4]; st.shared.u32 [x+16], 1;",
            Kind::OutOfBounds, "byte 16 of shared variable 'x' of 16 bytes"},
           {".local .u32 x; st.local.u64 [x], 1;", Kind::OutOfBounds,
            "local variable 'x'"},
           {"ld.param.u32 %r1, [p1+8];", Kind::OutOfBounds,
            "parameter variable 'p1'"},
           {"ld.shared.u32 %r1, [%a];", Kind::OutOfBounds, "wrong state space"},
           {"T: .branchtargets L; brx.idx %t, T; L:", Kind::OutOfBounds,
            "table of 1"},
           {"bar.sync 16;", Kind::Trap, "found barrier 16"},
           {"trap;", Kind::Trap, "trapped"}}) {
    Gpu gpu;
    ASSERT_NE(gpu.launchBody(body, oneWarp), cuda::Success) << body;
    EXPECT_EQ(gpu.finding().kind, kind) << body;
    EXPECT_THAT(gpu.finding().message, HasSubstr(message));
  }
}

TEST(SimFault, FreedMemoryStaysOutOfBounds) {
  Gpu gpu;
  cuda::Address stale = gpu.allocate(64);
  require(driver.memoryFree(stale));
  gpu.load(kernel("st.global.u32 [%a], 1;"));
  EXPECT_EQ(gpu.launch("k", {}, {stale, gpu.allocate(64)}),
            cuda::IllegalAddress);
}

} // namespace
