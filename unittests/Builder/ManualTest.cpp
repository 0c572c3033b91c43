//===- ManualTest.cpp - The examples of the builder in the manual ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder/Fixture.h"
#include "Vyre/Primitives/Graph.h"

#include "Manual.inc"

using namespace vyre::test;
using testing::HasSubstr;

namespace {

using Manual = CompilerTest;

TEST_F(Manual, FloodListsTheReachedNodesNearestFirst) {
  mlir::FailureOr<rt::Artifact> artifact = compileFlood(*module);
  ASSERT_TRUE(mlir::succeeded(artifact)) << diagnostics;
  EXPECT_EQ(diagnostics, "");

  // 2 leads to 0 and 4, both of those to 3, and 3 back to 2. None leads to 1.
  std::vector<uint32_t> offsets{0, 1, 2, 4, 5, 6}, targets{3, 2, 0, 4, 2, 3};
  for (rt::DeviceKind kind : {rt::DeviceKind::Cpu, rt::DeviceKind::Sim}) {
    rt::Device device = open(kind);
    auto found = unwrap(device.zeros<uint32_t>(5));
    auto count = unwrap(device.zeros<uint32_t>(1));
    auto flood = [&](const rt::Buffer<uint32_t> &slots) {
      return unwrap(device.load(*artifact))
          .launch("flood", {{"source", 2},
                            {"offsets", unwrap(device.upload(offsets))},
                            {"targets", unwrap(device.upload(targets))},
                            {"found", slots},
                            {"count", count}});
    };
    unwrap(flood(found));
    std::vector<uint32_t> order = unwrap(found.download());
    order.resize(unwrap(count.get(0)));
    EXPECT_THAT(order, testing::AnyOf(testing::ElementsAre(2, 0, 4, 3),
                                      testing::ElementsAre(2, 4, 0, 3)));
    EXPECT_THAT(messageOf(flood(unwrap(found.slice(0, 4)))),
                HasSubstr("expected 5 slots, found 4"));
  }
}

TEST_F(Manual, AStepPushesEachUnvisitedTargetOnce) {
  ProgramBuilder b(*module, "step");
  Words offsets = b.buffer("offsets", Access::Read);
  Graph graph{offsets.size() - 1, offsets, b.buffer("targets", Access::Read)};
  Words active = b.buffer("active", Access::Read);
  Bitset visited{b.buffer("visited", Access::ReadWrite)};
  Queue next{b.buffer("next", Access::Write),
             b.buffer("count", Access::ReadWrite)};
  b.expand(
      active.size(), [&](U32 slot) { return graph.edgesOf(active[slot]); },
      [&](U32 edge) {
        U32 target = graph.targets[edge];
        b.when(visited.insert(target), [&] { next.push(target); });
      });
  rt::Artifact artifact = compileProgram(b);

  for (rt::DeviceKind kind : {rt::DeviceKind::Cpu, rt::DeviceKind::Sim}) {
    rt::Device device = open(kind);
    auto upload = [&](const std::vector<uint32_t> &values) {
      return unwrap(device.upload(values));
    };
    auto slots = upload({0, 0}), count = upload({0});
    // 0 leads to 1 and 2, and 1 to 2 and 3.
    unwrap(unwrap(device.load(artifact))
               .launch("step", {{"offsets", upload({0, 2, 4, 4, 4})},
                                {"targets", upload({1, 2, 2, 3})},
                                {"active", upload({0, 1})},
                                {"visited", upload({0b11})},
                                {"next", slots},
                                {"count", count}}));
    EXPECT_EQ(unwrap(count.get(0)), 2u);
    EXPECT_THAT(unwrap(slots.download()), testing::UnorderedElementsAre(2, 3));
  }
}

} // namespace
