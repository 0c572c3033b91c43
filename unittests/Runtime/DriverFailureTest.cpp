//===- DriverFailureTest.cpp - Driver calls, watched and failed -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"

#include <map>

using namespace vyre::test;

namespace {

/// Calls that take a resource, and those that give it back.
const std::map<std::string_view, std::string_view> takenBy = {
    {"memoryFree", "memoryAllocate"},
    {"hostFree", "hostAllocate"},
    {"moduleUnload", "moduleLoad"},
    {"streamDestroy", "streamCreate"},
    {"contextPop", "contextPush"},
    {"primaryContextRelease", "primaryContextRetain"}};

struct Spy {
  size_t failAt = SIZE_MAX;
  cuda::Code failure = cuda::LaunchFailed;
  std::vector<std::string_view> calls;
  /// Successful calls, less the attempts to undo them.
  std::map<std::string_view, int> balance;
} spy;

template <auto member>
cuda::Code intercept(std::string_view name, auto... arguments) {
  bool fails = spy.calls.size() == spy.failAt;
  spy.calls.push_back(name);
  bool releases = takenBy.contains(name);
  // Nothing could make up for a release that did not happen.
  if (fails && !releases)
    return spy.failure;
  cuda::Code code = (sim::Simulator::driver().*member)(arguments...);
  if (releases)
    --spy.balance[takenBy.at(name)];
  else if (code == cuda::Success)
    ++spy.balance[name];
  return fails ? spy.failure : code;
}

cuda::Driver spyingTable() {
  cuda::Driver table;
#define VYRE_SPY(member, symbol, parameters)                                   \
  table.member = [](auto... arguments) {                                       \
    return intercept<&cuda::Driver::member>(#member, arguments...);            \
  };
  VYRE_CUDA_FUNCTIONS(VYRE_SPY)
  return table;
}

class DriverFailure : public testing::TestWithParam<DeviceKind> {
protected:
  Result<Device> open() {
    DeviceOptions options = asCuda(gpu);
    options.kind = GetParam();
    options.driver = &table;
    return Device::open(options);
  }

  Status work(const Device &device) {
    VYRE_LET(module, device.load(artifact));
    VYRE_LET(total, runRelay(device, module, 2, {Dim3{2}, Dim3{1}}));
    EXPECT_EQ(total, 6U);
    VYRE_LET(log, device.upload(std::vector(2, -1)));
    VYRE_TRY(module.launch("resume", {{"log", log}, {"fault_at", 0}}));
    VYRE_LET(points, log.download());
    EXPECT_THAT(points, ElementsAre(0, 10));
    return {};
  }

  /// Returns whether there was an error.
  bool expectRecovery() {
    Result<Device> device = open();
    Status status = device.and_then([&](const Device &d) { return work(d); });
    if (status)
      return false;
    EXPECT_THAT(
        status.error().message,
        testing::ContainsRegex("cu[A-Za-z0-9]+ failed: |out of memory"));
    EXPECT_NE(status.error().kind, ErrorKind::Check);
    EXPECT_EQ(messageOf(work(device ? *device : unwrap(open()))), "no error");
    return true;
  }

  sim::Simulator gpu;
  cuda::Driver table = spyingTable();
  Artifact artifact = testArtifact();
};
INSTANTIATE_TEST_SUITE_P(, DriverFailure,
                         testing::Values(DeviceKind::Cuda, DeviceKind::Sim));

TEST_P(DriverFailure, GivesAnErrorLeaksNothingAndLeavesTheDeviceUsable) {
  spy = {};
  ASSERT_FALSE(expectRecovery());
  std::vector<std::string_view> calls = spy.calls;
  for (cuda::Code failure : {cuda::LaunchFailed, cuda::OutOfMemory})
    for (size_t position = 0; position < calls.size(); ++position) {
      std::string_view call = calls[position];
      SCOPED_TRACE(testing::Message() << call << " at " << position);
      spy = {position, failure};
      bool reported = expectRecovery();
      // A destructor cannot report, and an allocation may be tried again.
      bool mayPass = takenBy.contains(call) || call == "contextPush" ||
                     (call == "memoryAllocate" && failure == cuda::OutOfMemory);
      EXPECT_TRUE(reported || mayPass);
      for (auto [release, take] : takenBy)
        EXPECT_EQ(spy.balance[take], 0) << take;
    }
}

TEST(DriverCalls, AreFewOnceALaunchIsWarm) {
  sim::Simulator gpu;
  cuda::Driver table = spyingTable();
  DeviceOptions options = asCuda(gpu);
  options.driver = &table;
  spy = {};
  Device device = unwrap(Device::open(options));
  Module module = unwrap(device.load(testArtifact()));
  Buffer<uint32_t> total = unwrap(device.zeros<uint32_t>(1));
  for (int launch = 0; launch < 2; ++launch) {
    spy = {};
    unwrap(module.launch("relay",
                         {{"total", total}, {"rounds", 1}, {"fault_at", 0}}));
  }
  std::erase_if(spy.calls,
                [](auto call) { return call.starts_with("context"); });
  EXPECT_THAT(spy.calls, ElementsAre("memorySet", "launchCooperative",
                                     "copyToHost", "streamSynchronize"));
}

TEST(Adoption, LeavesTheStreamAndTheMemoryToTheCaller) {
  sim::Simulator gpu;
  const cuda::Driver &real = sim::Simulator::driver();
  cuda::Context context = nullptr;
  cuda::Stream stream = nullptr;
  cuda::Address address = 0;
  ASSERT_EQ(real.primaryContextRetain(&context, gpu.ordinal()), cuda::Success);
  real.contextPush(context);
  real.streamCreate(&stream, 0);
  real.memoryAllocate(&address, 8);
  real.memorySet(address, 1, 8, stream);

  spy = {};
  cuda::Driver table = spyingTable();
  DeviceOptions options = asCuda(gpu);
  options.driver = &table;
  options.stream = stream;
  {
    Device device = unwrap(Device::open(options));
    AnyBuffer sums = unwrap(device.adopt(ScalarType::I32, address, 2));
    auto terms = unwrap(device.upload(std::vector<uint32_t>{1, 2}));
    unwrap(
        unwrap(device.load(testArtifact()))
            .launch("add", {{"sums", sums}, {"terms", terms}, {"factor", 2}}));
  }
  EXPECT_THAT(spy.calls, testing::Not(testing::Contains("streamCreate")));
  uint32_t found[2] = {};
  EXPECT_EQ(real.copyToHost(found, address, sizeof found, stream),
            cuda::Success);
  EXPECT_THAT(found, testing::ElementsAre(0x01010103, 0x01010105));
  EXPECT_EQ(real.memoryFree(address), cuda::Success);
  EXPECT_EQ(real.streamDestroy(stream), cuda::Success);
  real.contextPop(&context);
  real.primaryContextRelease(gpu.ordinal());
}

} // namespace
