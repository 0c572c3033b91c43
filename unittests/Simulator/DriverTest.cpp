//===- DriverTest.cpp - The simulator's side of the driver API ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Gpu.h"

#include <cfenv>
#include <thread>

using namespace vyre::test;
using testing::Each;
using vyre::rt::sim::Simulator;

namespace {

TEST(SimDriver, DescribesItself) {
  Simulator simulator({.chip = 86, .multiprocessors = 5});
  int device = -1, value = 0;
  require(driver.init(0));
  require(driver.deviceGet(&device, simulator.ordinal()));
  for (auto [attribute, expected] : {std::pair(cuda::MultiprocessorCount, 5),
                                     std::pair(cuda::ComputeCapabilityMajor, 8),
                                     std::pair(cuda::ComputeCapabilityMinor, 6),
                                     std::pair(cuda::CooperativeLaunch, 1)}) {
    require(driver.deviceGetAttribute(&value, attribute, device));
    EXPECT_EQ(value, expected);
  }
  std::array<char, 5> name;
  require(driver.deviceGetName(name.data(), name.size(), device));
  EXPECT_STREQ(name.data(), "Vyre");
  const char *text = nullptr;
  require(driver.getErrorString(cuda::OutOfMemory, &text));
  EXPECT_STREQ(text, "out of memory");
}

TEST(SimDriver, CountsAllocationsAndWhatWouldBlockTheHost) {
  Gpu gpu;
  auto waits = [&] { return gpu.simulator.counters().hostWaits; };
  cuda::Address address = Gpu::allocate(8);
  void *pinned = nullptr;
  require(driver.hostAllocate(&pinned, 8));
  require(driver.memorySet(address, 0, 8, nullptr));
  require(driver.copyToHost(pinned, address, 8, nullptr));
  require(driver.copyToDevice(address, pinned, 8, nullptr));
  gpu.simulator.removeStandIn(gpu.simulator.addStandIn(8));
  EXPECT_EQ(gpu.simulator.counters().allocations, 2U);
  EXPECT_EQ(waits(), 0U);

  uint64_t pageable = 0;
  require(driver.copyToHost(&pageable, address, 8, nullptr));
  require(driver.copyToDevice(address, &pageable, 8, nullptr));
  EXPECT_EQ(waits(), 2U);
  require(driver.streamSynchronize(nullptr));
  require(driver.memoryFree(address));
  require(driver.hostFree(pinned));
  EXPECT_EQ(waits(), 5U);
}

TEST(SimDriver, RefusesStaleAndForeignHandles) {
  int ordinal = Simulator().ordinal(), device = 0;
  EXPECT_EQ(driver.deviceGet(&device, ordinal), cuda::InvalidDevice);
  cuda::Address address = 0;
  EXPECT_EQ(driver.memoryAllocate(&address, 4), cuda::InvalidContext);

  Gpu gpu;
  gpu.load(kernel(""));
  cuda::Function function = gpu.function(), other = nullptr;
  int blocks = 0;
  {
    Gpu second;
    EXPECT_EQ(driver.maxResidentBlocks(&blocks, function, 32, 0),
              cuda::InvalidHandle);
  }
  EXPECT_EQ(driver.moduleGetFunction(&other, gpu.module, "absent"),
            cuda::NotFound);
  require(driver.moduleUnload(gpu.module));
  EXPECT_EQ(driver.moduleUnload(gpu.module), cuda::InvalidHandle);
  EXPECT_EQ(driver.maxResidentBlocks(&blocks, function, 32, 0),
            cuda::InvalidHandle);

  cuda::Stream stream = nullptr;
  require(driver.streamCreate(&stream, 0));
  require(driver.streamSynchronize(stream));
  require(driver.streamDestroy(stream));
  EXPECT_EQ(driver.streamSynchronize(stream), cuda::InvalidHandle);
}

TEST(SimDriver, MemoryIsCappedAndBounded) {
  Gpu gpu({.memoryBytes = 1000});
  cuda::Address first = gpu.allocate(600), second = 0;
  EXPECT_EQ(driver.memoryAllocate(&second, 401), cuda::OutOfMemory);
  EXPECT_EQ(driver.memorySet(first + 1, 0, 600, nullptr), cuda::InvalidValue);
  EXPECT_EQ(driver.memoryFree(first + 1), cuda::InvalidValue);
  require(driver.memoryFree(first));
  EXPECT_EQ(driver.memoryFree(first), cuda::InvalidValue);
  // A cooperative launch needs no room of its own.
  second = gpu.allocate(1000);
  gpu.load(kernel(""));
  EXPECT_EQ(gpu.launch("k", {{1}, {1}, true}, {second, 0}), cuda::Success);
}

TEST(SimDriver, OccupancyLimitsCooperativeLaunches) {
  Gpu gpu;
  auto occupancy = [&](int threads, size_t shared) {
    int blocks = -1;
    require(driver.maxResidentBlocks(&blocks, gpu.function(), threads, shared));
    return blocks;
  };
  gpu.load(kernel(".shared .b8 v[1024];"));
  EXPECT_EQ(occupancy(32, 0), 8);
  EXPECT_EQ(occupancy(256, 0), 4);
  EXPECT_EQ(occupancy(330, 0), 2);
  EXPECT_EQ(occupancy(32, 31 * 1024), 3);
  EXPECT_EQ(occupancy(32, 48 * 1024), 0);
  EXPECT_EQ(gpu.launch("k", {{4, 2}, {256}, true}, {0, 0}), cuda::Success);
  EXPECT_EQ(gpu.launch("k", {{3, 3}, {256}, true}, {0, 0}),
            cuda::CooperativeLaunchTooLarge);
  EXPECT_EQ(gpu.launch("k", {{3, 3}, {256}}, {0, 0}), cuda::Success);
}

TEST(SimDriver, LaunchLimits) {
  Gpu gpu;
  auto accepts = [&](const Shape &shape) {
    return gpu.launch("k", shape, {0, 0}) == cuda::Success;
  };
  gpu.load(kernel(""));
  EXPECT_TRUE(accepts({{1, 65535}, {1}}));
  EXPECT_TRUE(accepts({{1}, {4, 4, 64}, false, 48 * 1024}));
  for (const Shape &shape :
       std::initializer_list<Shape>{{{0}, {1}},
                                    {{1}, {0}},
                                    {{1, 65536}, {1}},
                                    {{1, 1, 65536}, {1}},
                                    {{1U << 31}, {1}},
                                    {{1}, {33, 32}},
                                    {{1}, {1, 1, 65}},
                                    {{1}, {1}, false, 48 * 1024 + 1}})
    EXPECT_FALSE(accepts(shape));
  gpu.load(kernel("", ".maxntid 16, 4, 1 .minnctapersm 2"));
  EXPECT_TRUE(accepts({{1}, {64}}));
  EXPECT_FALSE(accepts({{1}, {65}}));
  gpu.load(kernel("", ".reqntid 16, 4"));
  EXPECT_TRUE(accepts({{1}, {16, 4}}));
  EXPECT_FALSE(accepts({{1}, {64}}));
}

TEST(SimDriver, KeepsTheHostsRoundingApart) {
  Gpu gpu;
  std::fesetround(FE_UPWARD);
  Words sums = gpu.runBody(
      "add.f32 %r1, 0f3f800000, 0f33800000; st.global.u32 [%mine], %r1;", {});
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_THAT(sums, Each(0x3f800000U));
}

TEST(SimDriver, ServesSeveralHostThreads) {
  Gpu gpu;
  gpu.load(kernel("red.global.add.u32 [%a], 1;"));
  cuda::Address total = gpu.upload(Words(1));
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread)
    threads.emplace_back([&, faults = thread == 0] {
      EXPECT_EQ(driver.streamSynchronize(nullptr), cuda::InvalidContext);
      require(driver.contextPush(gpu.context));
      for (int round = 0; round < 50; ++round) {
        gpu.launch("k", {{2}, {5}}, {faults ? 0 : total, 0});
        EXPECT_EQ(gpu.simulator.findings().size(), size_t(faults));
      }
      require(driver.contextPop(nullptr));
    });
  threads.clear();
  EXPECT_EQ(gpu.download(total, 1), Words{3 * 50 * 10});
}

} // namespace
