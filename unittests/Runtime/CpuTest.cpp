//===- CpuTest.cpp - What is particular to the CPU device -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"
#include "runtime/cpu/ThreadPool.h"

#include <thread>

using namespace vyre::test;

namespace {

class Cpu : public testing::Test {
protected:
  Device device = unwrap(Device::open({DeviceKind::Cpu, 4}));
  Artifact artifact = testArtifact();
  Signature program = probeSignature();

  /// The grid's x, the workgroup's x, and the threads.
  std::array<uint32_t, 3> shape(const LaunchOptions &options = {}) {
    Probe probe = unwrap(runProbe(device, program, 0, options));
    return {probe.grid.x, probe.workgroup.x, probe.runners};
  }
};

TEST_F(Cpu, SharesAnyGridAmongItsThreads) {
  EXPECT_THAT(shape(), ElementsAre(4, 1, 4));
  EXPECT_THAT(shape({.workgroup = Dim3{2}}), ElementsAre(2, 2, 4));
  EXPECT_THAT(shape({.workgroup = Dim3{1024}}), ElementsAre(1, 1024, 4));
  EXPECT_THAT(runProbe(device, program, 0, {.workgroup = Dim3{1025}}),
              failsWith(ErrorKind::InvalidArgument, "the limit is 1024"));
  EXPECT_THAT(shape({Dim3{3}}), ElementsAre(3, 1, 3));
  EXPECT_THAT(shape({Dim3{UINT32_MAX}}), ElementsAre(UINT32_MAX, 1, 4));
}

TEST_F(Cpu, GivesEachInvocationAThreadForGridBarriers) {
  program.cpu->hasGridBarriers = true;
  program.defaultGrid = {constant(UINT64_MAX), constant(9)};
  EXPECT_THAT(shape(), ElementsAre(4, 1, 4));
  EXPECT_THAT(shape({.workgroup = Dim3{3}}), ElementsAre(1, 3, 3));
  EXPECT_THAT(shape({Dim3{5}, Dim3{3}}), ElementsAre(5, 3, 15));
  EXPECT_THAT(runProbe(device, program, 0, {Dim3{1025}}),
              failsWith(ErrorKind::InvalidArgument,
                        "1025 invocations needs a thread; the limit is 1024"));
}

TEST_F(Cpu, ReshapesWorkLevelPrograms) {
  program.workLevel = true;
  program.workgroupSize = Dim3{256};
  program.defaultGrid = {constant(1)};
  program.cpu->hasGridBarriers = program.cpu->hasWorkgroupBarriers = true;
  program.cpu->scratch[0].length = combine(Op::GridSize);
  EXPECT_THAT(shape(), ElementsAre(4, 1, 4));
  EXPECT_THAT(shape({Dim3{1, 3}, Dim3{32}}), ElementsAre(3, 1, 3));
  EXPECT_EQ(unwrap(runProbe(device, program, 0, {Dim3{5000}})).scratchLength,
            4U);
}

TEST_F(Cpu, SuggestsTheSimulatorForWhatItCannotRun) {
  EXPECT_THAT(unwrap(device.load(artifact)).launch("poke", {}),
              failsWith(unavailable, "because it uses workgroup memory; run it "
                                     "on a GPU or with --device sim"));
  program.cpu->hasWorkgroupBarriers = true;
  EXPECT_THAT(shape(), ElementsAre(4, 1, 4));
  EXPECT_THAT(runProbe(device, program, 0, {.workgroup = Dim3{2}}),
              failsWith(unavailable, "--device sim"));
  artifact.cpuImage.reset();
  EXPECT_THAT(unwrap(device.load(artifact)).launch("add", {}),
              failsWith(unavailable, "no CPU code"));
}

TEST_F(Cpu, KeepsScratchThatNeedsNoZeroingUntilTrimmed) {
  programOf(artifact, "probe").cpu->scratch[0].zeroed = false;
  Module module = unwrap(device.load(artifact));
  // Fresh pages are zero.
  auto content = [&] {
    return unwrap(runProbe(device, module, 1 << 20)).scratchContent;
  };
  EXPECT_EQ(content(), 0U);
  EXPECT_EQ(content(), 1U);
  device.trim();
  EXPECT_EQ(content(), 0U);
}

TEST_F(Cpu, KeepsAFreedBufferForOneOfItsSize) {
  constexpr size_t length = 1 << 20;
  // Fresh pages are zero.
  auto isReused = [&](size_t size) {
    Buffer<uint32_t> buffer = unwrap(device.allocate<uint32_t>(size));
    uint32_t content = unwrap(buffer.get(0));
    unwrap(buffer.upload(std::vector{1U}, 0));
    return content == 1;
  };
  EXPECT_FALSE(isReused(length));
  EXPECT_TRUE(isReused(length));
  EXPECT_EQ(unwrap(unwrap(device.zeros<uint32_t>(length)).get(0)), 0U);
  for (size_t size : {2 * length, length, 64 * length, 64 * length, length})
    EXPECT_FALSE(isReused(size));
  device.trim();
  EXPECT_FALSE(isReused(length));
}

TEST_F(Cpu, RefusesCodeThatItCannotLoad) {
  auto openFiles = [] {
    return std::ranges::distance(
        std::filesystem::directory_iterator("/proc/self/fd"));
  };
  auto before = openFiles();
  artifact.programs[0].cpu->symbol = "absent";
  EXPECT_THAT(device.load(artifact),
              failsWith(ErrorKind::BadInput, "it lacks 'absent'"));
  artifact.cpuImage->sharedObject = "not a library";
  EXPECT_THAT(device.load(artifact),
              failsWith(ErrorKind::BadInput, "cannot load"));
  EXPECT_EQ(openFiles(), before);
#ifdef __x86_64__
  // No processor has both.
  artifact.cpuImage->features = {"xop", "avx512f"};
  EXPECT_THAT(device.load(artifact), failsWith(unavailable, "lacks"));
#endif
  artifact.cpuImage->architecture = "vax";
  EXPECT_THAT(device.load(artifact), failsWith(unavailable, "is for vax"));
}

TEST_F(Cpu, DoesNotMistakeOneLibraryForAnother) {
  Module first = unwrap(device.load(artifact));
  artifact.cpuImage->sharedObject = "not a library";
  EXPECT_FALSE(device.load(artifact));
  EXPECT_EQ(unwrap(runRelay(device, first, 3)), 4U * 6);
}

TEST_F(Cpu, AlignsBuffers) {
  EXPECT_EQ(unwrap(device.allocate<uint8_t>(1)).address() % 64, 0U);
  EXPECT_EQ(unwrap(device.allocate<uint8_t>(3 << 20)).address() % (2 << 20),
            0U);
}

TEST_F(Cpu, RunsFarMoreThreadsThanCores) {
  Module module = unwrap(device.load(artifact));
  EXPECT_EQ(unwrap(runRelay(device, module, 100, {Dim3{64}})), 64U * 5050);
  EXPECT_EQ(unwrap(runRelay(device, module, 3, {Dim3{1024}})), 1024U * 6);
  EXPECT_THAT(Device::open({DeviceKind::Cpu, 1025}),
              failsWith(ErrorKind::InvalidArgument, "at most 1024 threads"));
}

// Unlike a kernel, this body is visible to the thread sanitizer.
TEST(ThreadPool, OrdersPlainAccessesWhetherSpinningOrAsleep) {
  for (unsigned cores : {1, 64}) {
    cpu::ThreadPool pool(cores);
    unwrap(pool.reserve(7));
    for (unsigned count : {2, 7, 1, 4, 5, 2}) {
      std::vector<unsigned> cells(count), sums(count);
      pool.run(count, [&](unsigned self) {
        for (unsigned round = 1; round <= 100; ++round) {
          if (round == 50 + self)
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
          cells[self] = round;
          pool.barrier.arriveAndWait();
          sums[self] += cells[(self + 1) % count];
          pool.barrier.arriveAndWait();
        }
      });
      EXPECT_THAT(sums, testing::Each(5050U));
    }
  }
}

} // namespace
