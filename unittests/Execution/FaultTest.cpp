//===- FaultTest.cpp - Faults mean the same on every device ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target.h"
#include "Vyre/Runtime/CommandQueue.h"

using namespace vyre;
using namespace vyre::test;
using testing::AllOf;
using testing::HasSubstr;

// Each test also launches without a fault afterwards: the device stays usable.

namespace {

TEST(Faults, AnAccessOutOfBoundsTouchesNothing) {
  forEachTarget("Faults", [](const Target &target) {
    auto in = unwrap(target.upload(Words{5, 6, 7, 8}).slice(0, 3));
    auto whole = target.upload(Words{1, 1, 1, 1});
    auto out = unwrap(whole.slice(1, 2));
    auto fault = [&](uint32_t from, uint32_t to, uint32_t counted) {
      return target.fault("access", {{"in", in},
                                     {"out", out},
                                     {"from", from},
                                     {"to", to},
                                     {"counted", counted}});
    };
    // Only the first fault is reported.
    EXPECT_EQ(fault(3, 2, 0),
              "program 'access': load from 'in' is out of bounds: index 3, "
              "length 3 in region 'outer/inner' at user.cpp:12:5");
    for (uint32_t index : {2u, 1u << 31, ~0u}) {
      std::string numbers = "index " + std::to_string(index) + ", length 2";
      EXPECT_THAT(fault(0, index, 0),
                  AllOf(HasSubstr("store to 'out'"), HasSubstr(numbers),
                        HasSubstr("in region 'outer' at unittests/Execution/"
                                  "Programs/Faults.mlir:")));
      EXPECT_THAT(fault(0, 0, index),
                  AllOf(HasSubstr("update of 'out'"), HasSubstr(numbers)));
    }
    unwrap(out.zero());
    target.run(
        "access",
        {{"in", in}, {"out", out}, {"from", 2}, {"to", 1}, {"counted", 1}});
    EXPECT_EQ(read(whole), (Words{1, 0, 14, 1}));
  });
}

TEST(Faults, SkipTheLaunchesQueuedBehindWithoutAWait) {
  forEachTarget("Faults", [](const Target &target) {
    auto in = target.upload(Words{5}), out = target.zeros(1);
    auto waits = [&] {
      return target.device.counters().value_or(rt::sim::Counters()).hostWaits;
    };
    uint64_t before = waits();
    rt::CommandQueue queue(target.device);
    queue.launch(target.module, "positive", {{"values", in}});
    queue.launch(target.module, "positive", {{"values", out}});
    for (uint32_t from : {0, 1, 0})
      queue.launch(target.module, "access",
                   {{"in", in},
                    {"out", out},
                    {"from", from},
                    {"to", 0},
                    {"counted", 0}});
    EXPECT_TRUE(target.isSplit || waits() == before);
    EXPECT_THAT(messageOf(queue.wait()),
                HasSubstr("program 'positive': trap: a value is zero"));
    EXPECT_EQ(read(out), Words{0});
  });
}

TEST(Faults, OnlyDivisionByZeroIsOne) {
  forEachTarget("Faults", [](const Target &target) {
    auto out = target.zeros<int32_t>(4);
    EXPECT_THAT(target.fault("divide", {{"out", out}, {"x", 1}, {"y", 0}}),
                HasSubstr("division by zero"));
    target.run("divide", {{"out", out}, {"x", -7}, {"y", 2}});
    EXPECT_THAT(read(out), testing::ElementsAre(-3, -1, -4, 0x7ffffffd));
    target.run("divide", {{"out", out}, {"x", INT32_MIN}, {"y", -1}});
    EXPECT_THAT(read(out), testing::ElementsAre(INT32_MIN, 0, INT32_MIN, 1));
  });
}

TEST(Faults, ARequirementOnDataTraps) {
  forEachShape("Faults", [](const Target &target) {
    auto values = target.zeros(257);
    EXPECT_THAT(target.fault("positive", {{"values", values}}),
                HasSubstr("a value is zero"));
    unwrap(values.upload(Words(256, 1)));
    EXPECT_THAT(target.fault("positive", {{"values", values}}),
                HasSubstr("a value is zero"));
    unwrap(values.set(256, 1));
    target.run("positive", {{"values", values}});
  });
}

TEST(Faults, LoopsWithBarriersEnd) {
  forEachTarget("Faults", [](const Target &target) {
    uint32_t width = target.isCpu() ? 1 : 40, count = 3 * width;
    for (const char *name : {"grid", "workgroup", "subgroup"}) {
      std::string group = name;
      if (target.isCpu() && group == "subgroup")
        continue;
      SCOPED_TRACE(group);
      auto cells = target.zeros(count);
      for (uint32_t bad : {0u, count - 1})
        EXPECT_THAT(
            target.fault("loop_" + group,
                         {{"cells", cells}, {"bad", bad}, {"rounds", 0}},
                         shapeOf(3, width)),
            HasSubstr("stop"));
      target.run("loop_" + group,
                 {{"cells", cells}, {"bad", count}, {"rounds", 70}},
                 shapeOf(3, width));
      EXPECT_EQ(read(cells), Words(count, 70));
    }
  });
}

TEST(Faults, ASpinWaitEnds) {
  forEachTarget("Faults", [](const Target &target) {
    rt::LaunchOptions shape = shapeOf(3, target.isCpu() ? 1 : 33);
    auto flag = target.zeros(1);
    EXPECT_THAT(target.fault("spin", {{"flag", flag}, {"where", 1}}, shape),
                HasSubstr("store to 'flag' is out of bounds"));
    target.run("spin", {{"flag", flag}, {"where", 0}}, shape);
    EXPECT_EQ(read(flag), Words{1});
  });
}

TEST(Faults, AFixpointEndsWhetherNarrowedOrNot) {
  forEachShape("Faults", [](const Target &target) {
    for (uint32_t size : {1, 100000}) {
      auto flags = target.zeros(3), cells = target.zeros(1);
      EXPECT_THAT(
          target.fault("endless",
                       {{"flags", flags}, {"cells", cells}, {"size", size}}),
          HasSubstr("load from 'flags' is out of bounds: index 3, length 3"));
      unwrap(flags.set(2, 1));
      unwrap(cells.zero());
      target.run("endless",
                 {{"flags", flags}, {"cells", cells}, {"size", size}});
      EXPECT_EQ(read(cells), Words{3});
    }
  });
}

} // namespace
