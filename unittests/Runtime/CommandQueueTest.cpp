//===- CommandQueueTest.cpp - Work that does not wait ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/CommandQueue.h"
#include "Programs.h"

#include <deque>
#include <functional>
#include <numeric>

using namespace vyre::test;
using Numbers = std::vector<uint32_t>;

namespace {

class Queued : public EveryDevice {
protected:
  void add(uint32_t factor) {
    queue.launch(module, "add",
                 {{"sums", sums}, {"terms", terms}, {"factor", factor}});
  }

  Buffer<uint32_t> sums = unwrap(device.zeros<uint32_t>(2));
  Buffer<uint32_t> terms = unwrap(device.upload(Numbers{1, 2}));
  CommandQueue queue{device};
};
VYRE_ON_EVERY_DEVICE(Queued);

TEST_P(Queued, RunsInOrder) {
  Numbers first(2), second(1);
  add(1);
  queue.download(sums, first);
  queue.zero(sums);
  queue.upload(terms, Numbers{5}, 1);
  add(3);
  queue.download(sums, second, 1);
  unwrap(queue.wait());
  EXPECT_THAT(first, ElementsAre(1, 2));
  EXPECT_THAT(second, ElementsAre(15));
}

TEST_P(Queued, ReportsTheFirstFaultAndLaunchesNothingAfterIt) {
  Buffer<uint32_t> total = unwrap(device.zeros<uint32_t>(1));
  Numbers found(2);
  add(1);
  queue.launch(module, "fault", {{"site", 0}});
  add(10);
  queue.launch(module, "fault", {{"site", 2}});
  add(100);
  add(1000);
  queue.launch(module, "relay",
               {{"total", total}, {"rounds", 1}, {"fault_at", 0}});
  queue.launch(module, "fault", {{"site", 1}});
  queue.launch(module, "absent", {});
  queue.download(sums, found);
  EXPECT_THAT(queue.wait(),
              failsWith(ErrorKind::Fault, "program 'fault': division by zero"));
  EXPECT_THAT(found, ElementsAre(11, 22));
  EXPECT_EQ(unwrap(total.get(0)), 0U);

  add(100);
  unwrap(queue.wait());
  EXPECT_EQ(unwrap(sums.get(0)), 111U);
}

TEST_P(Queued, TreatsARefusalAsAFault) {
  queue.upload(terms, Numbers(3));
  add(1);
  queue.launch(module, "absent", {});
  EXPECT_THAT(queue.wait(), failsWith(invalid, "cannot upload 3 elements"));
  EXPECT_EQ(unwrap(sums.get(0)), 0U);

  Device other = unwrap(Device::open({DeviceKind::Cpu}));
  queue.zero(unwrap(other.zeros<uint32_t>(1)));
  EXPECT_THAT(queue.wait(), failsWith(invalid, "belongs to another device"));
  queue.launch(unwrap(other.load(testArtifact())), "fault", {{"site", 0}});
  EXPECT_THAT(queue.wait(), failsWith(invalid, "belongs to another device"));
}

TEST_P(Queued, KeepsAFaultFromOtherCallers) {
  queue.launch(module, "fault", {{"site", 1}});
  unwrap(
      module.launch("add", {{"sums", sums}, {"terms", terms}, {"factor", 4}}));
  EXPECT_EQ(unwrap(sums.get(1)), 8U);
  EXPECT_THAT(queue.wait(), failsWith(ErrorKind::Fault, "index 12"));
}

TEST_P(Queued, CopiesMoreThanItStages) {
  Numbers values(5 << 20), found(values.size());
  std::iota(values.begin(), values.end(), 1);
  Buffer<uint32_t> large = unwrap(device.allocate<uint32_t>(values.size()));
  queue.download(sums, std::span(found).first(2));
  queue.upload(large, values);
  queue.download(large, found);
  unwrap(queue.wait());
  EXPECT_TRUE(found == values);
}

/// The simulator does all at once. This driver, like a GPU, touches the host's
/// memory only when it must: before a launch, or when it is waited for.
class LateCopies : public testing::Test {
protected:
  static void catchUp() {
    for (; !late.empty(); late.pop_front())
      EXPECT_EQ(late.front()(), cuda::Success);
  }
  template <auto member>
  static void defer(cuda::Driver &table) {
    table.*member = [](auto... arguments) {
      late.emplace_back(
          [=] { return (sim::Simulator::driver().*member)(arguments...); });
      return cuda::Success;
    };
  }
  template <auto member>
  static void follow(cuda::Driver &table) {
    table.*member = [](auto... arguments) {
      catchUp();
      return (sim::Simulator::driver().*member)(arguments...);
    };
  }
  Device open() {
    using cuda::Driver;
    Driver table = sim::Simulator::driver();
    defer<&Driver::copyToDevice>(table);
    defer<&Driver::copyToHost>(table);
    defer<&Driver::memorySet>(table);
    follow<&Driver::launch>(table);
    follow<&Driver::streamSynchronize>(table);
    DeviceOptions options = asCuda(gpu);
    options.driver = &table;
    return unwrap(Device::open(options));
  }

  static inline std::deque<std::function<cuda::Code()>> late;
  sim::Simulator gpu{{.memoryBytes = 64 << 20}};
  Device device = open();
  CommandQueue queue{device};
};

TEST_F(LateCopies, NeedNeitherTheSourceNorTheHandles) {
  // More than the budget of pinned memory, in buffers too large to be kept.
  constexpr size_t size = 3 << 20;
  std::array<uint32_t, 8> found;
  for (uint32_t i = 0; i < found.size(); ++i) {
    Buffer<uint32_t> buffer =
        unwrap(device.allocate<uint32_t>(i % 2 ? size : 9));
    queue.upload(buffer, Numbers(buffer.size(), i));
    queue.download(buffer, {&found[i], 1}, 8);
  }
  Buffer<uint32_t> kept = unwrap(device.allocate<uint32_t>(size));
  uint64_t before = gpu.counters().allocations;
  for (uint32_t i = 0; i < 12; ++i)
    queue.upload(kept, Numbers(size, i));
  EXPECT_LE(gpu.counters().allocations - before, 4U);
  unwrap(queue.wait());
  EXPECT_THAT(found, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  EXPECT_EQ(unwrap(kept.get(size - 1)), 11U);
}

TEST_F(LateCopies, LeaveTheDestinationAloneOnceTheQueueIsGone) {
  uint32_t value = 7;
  Buffer<uint32_t> zero = unwrap(device.zeros<uint32_t>(1));
  CommandQueue(device).download(zero, {&value, 1});
  EXPECT_TRUE(late.empty());
  EXPECT_EQ(unwrap(zero.get(0)), 0U);
  EXPECT_EQ(value, 7U);
}

TEST_F(LateCopies, ShareOneWaitWithLaunchesThatCanBeSkipped) {
  Module module = unwrap(device.load(testArtifact()));
  for (uint32_t site : {0, 0, 1}) {
    sim::Counters before = gpu.counters();
    Numbers found(1);
    Buffer<uint32_t> sums = unwrap(device.allocate<uint32_t>(1));
    Buffer<uint32_t> terms = unwrap(device.allocate<uint32_t>(1));
    queue.zero(sums);
    queue.upload(terms, Numbers{2});
    queue.launch(module, "fault", {{"site", site}});
    for (int i = 0; i < 5; ++i)
      queue.launch(module, "add",
                   {{"sums", sums}, {"terms", terms}, {"factor", 1}});
    queue.download(sums, found);
    EXPECT_EQ(gpu.counters().hostWaits, before.hostWaits);
    EXPECT_EQ(queue.wait().has_value(), site == 0);
    EXPECT_EQ(found[0], site ? 0U : 10U);
    EXPECT_EQ(gpu.counters().hostWaits, before.hostWaits + 1);
    EXPECT_EQ(gpu.counters().allocations == before.allocations,
              before.launches != 0);
  }
}

} // namespace
