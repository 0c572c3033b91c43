//===- StreamsTest.cpp - Streams, events and host memory ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Gpu.h"

using namespace vyre::test;
using testing::HasSubstr;

namespace {

const cuda::FullDriver &full = vyre::rt::sim::Simulator::fullDriver();

class SimStreams : public testing::Test {
protected:
  SimStreams() {
    gpu.simulator.overlapStreams();
    require(full.streamCreate(&left, 0));
    require(full.streamCreate(&right, 0));
    require(full.eventCreate(&event, 0));
    require(full.managedAllocate(&memory, 16, cuda::forAllStreams));
    words = reinterpret_cast<uint32_t *>(memory);
    std::fill_n(words, 4, 0);
  }

  /// One thread runs `body`, with `memory` in %a.
  cuda::Code start(cuda::Stream stream, const std::string &body) {
    gpu.load(kernel(body));
    std::array<void *, 2> arguments{&memory, &memory};
    return full.launch(gpu.function(), 1, 1, 1, 1, 1, 1, 0, stream,
                       arguments.data(), nullptr);
  }

  static constexpr const char *awaitFlag =
      "L: ld.acquire.gpu.u32 %r1, [%a]; setp.eq.u32 %p1, %r1, 0; @%p1 bra L;";
  static constexpr const char *increment =
      "ld.u32 %r1, [%a+4]; add.u32 %r1, %r1, 1; st.u32 [%a+4], %r1;";

  Gpu gpu{{.check = true}};
  cuda::Stream left = nullptr, right = nullptr;
  cuda::Event event = nullptr;
  cuda::Address memory = 0;
  uint32_t *words = nullptr;
};

TEST_F(SimStreams, AKernelWaitsForOneInAnotherStream) {
  require(start(left, std::string(awaitFlag) + increment));
  require(full.copy(memory + 8, memory + 4, 4, left));
  EXPECT_EQ(words[1], 0);
  require(start(right, "st.u32 [%a+4], 41; st.release.gpu.u32 [%a], 1;"));
  require(full.streamSynchronize(right));
  require(full.streamSynchronize(left));
  EXPECT_EQ(words[1], 42);
}

TEST_F(SimStreams, AFlagOrdersAllThatComesBeforeAndAfterIt) {
  require(full.memorySet32(memory + 4, 41, 1, right));
  require(start(right, "st.release.gpu.u32 [%a], 1;"));
  require(start(left, awaitFlag));
  require(start(left, increment));
  require(full.streamSynchronize(left));
  require(start(nullptr, increment));
  EXPECT_EQ(words[1], 43);
}

TEST_F(SimStreams, AnEventHoldsWorkBackUntilTheHostSetsAFlag) {
  require(start(left, awaitFlag));
  require(full.eventRecord(event, left));
  require(full.streamWaitEvent(right, event, 0));
  require(full.memorySet16(memory + 4, 0x1234, 3, right));
  EXPECT_EQ(words[1], 0);
  words[0] = 1;
  require(full.streamSynchronize(right));
  EXPECT_EQ(Words(words, words + 4), (Words{1, 0x12341234, 0x1234, 0}));
}

TEST_F(SimStreams, WaitingForAKernelThatNobodyFreesIsADeadlock) {
  require(start(left, awaitFlag));
  require(start(left, "st.u32 [%a], 1;"));
  require(full.streamSynchronize(right));
  EXPECT_EQ(full.streamSynchronize(left), cuda::LaunchFailed);
  EXPECT_EQ(gpu.finding().kind, Finding::Kind::Deadlock);
  require(start(left, increment));
  EXPECT_EQ(Words(words, words + 2), (Words{0, 1}));
}

TEST_F(SimStreams, UnorderedStreamsRace) {
  require(start(left, increment));
  // An event that was recorded too early orders nothing.
  require(full.streamWaitEvent(right, event, 0));
  require(full.eventRecord(event, left));
  EXPECT_EQ(start(right, "ld.u8 %r1, [%a+7];"), cuda::LaunchFailed);
  EXPECT_THAT(gpu.finding().message, HasSubstr("two streams"));
  EXPECT_EQ(gpu.finding().address, memory + 7);

  require(start(left, "ld.u32 %r1, [%a+8];"));
  EXPECT_EQ(full.copy(memory + 8, memory, 8, right), cuda::LaunchFailed);
  EXPECT_EQ(gpu.finding().parties.at(1).action, "write by a copy");
}

TEST_F(SimStreams, OrderedOrSeparateWorkDoesNotRace) {
  require(start(left, increment));
  require(full.eventRecord(event, left));
  require(full.streamWaitEvent(right, event, 0));
  require(start(right, increment));
  require(full.eventRecord(event, right));
  require(full.eventSynchronize(event));
  require(start(left, increment));
  require(start(right, "ld.u32 %r1, [%a]; st.u8 [%a+8], 1;"));
  require(start(left, "ld.u32 %r1, [%a]; st.u8 [%a+9], 2;"));
  for (cuda::Stream stream : {left, right})
    require(start(stream, "red.add.u32 [%a+12], 5;"));
  EXPECT_EQ(Words(words, words + 4), (Words{0, 3, 0x201, 10}));
}

TEST(SimHostMemory, KernelsReachExactlyWhatIsRegistered) {
  Gpu gpu({.check = true});
  gpu.load(kernel(
      "ld.u32 %r1, [%mine]; add.u32 %r1, %r1, %t; st.u32 [%mine], %r1;"));
  Words words(8, 10);
  auto address = reinterpret_cast<uintptr_t>(&words[1]);
  require(full.hostRegister(&words[1], 12, 0));
  EXPECT_EQ(full.hostRegister(words.data(), 8, 0), cuda::alreadyRegistered);
  gpu.run("k", {{1}, {3}}, {address, 0});
  EXPECT_EQ(words, (Words{10, 10, 11, 12, 10, 10, 10, 10}));
  EXPECT_EQ(gpu.launch("k", {{1}, {4}}, {address, 0}), cuda::IllegalAddress);
  EXPECT_THAT(gpu.finding().message,
              HasSubstr("byte 12 of a registered host buffer of 12 bytes"));
  EXPECT_EQ(full.memoryFree(address), cuda::InvalidValue);
  require(full.hostUnregister(&words[1]));
  EXPECT_EQ(full.hostUnregister(&words[1]), cuda::notRegistered);
  EXPECT_EQ(gpu.launch("k", {{1}, {1}}, {address, 0}), cuda::IllegalAddress);
}

} // namespace
