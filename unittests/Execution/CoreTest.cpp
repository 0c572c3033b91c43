//===- CoreTest.cpp - The core level, executed ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target.h"

#include <algorithm>
#include <numeric>
#include <utility>

using namespace vyre;
using namespace vyre::test;
using testing::HasSubstr;

namespace {

/// By the kinds in the order of the programs: add, and, or, xor, minu, maxu,
/// mins, maxs.
template <typename T>
T combine(unsigned kind, T a, T b) {
  if constexpr (std::floating_point<T>) {
    return a + b;
  } else {
    using S = std::make_signed_t<T>;
    return std::array<T, 8>{T(a + b),
                            T(a & b),
                            T(a | b),
                            T(a ^ b),
                            std::min(a, b),
                            std::max(a, b),
                            T(std::min<S>(a, b)),
                            T(std::max<S>(a, b))}[kind];
  }
}

/// Floats are small integers, whose sums are exact.
template <typename T>
std::vector<T> randomValues(size_t count) {
  std::vector<T> values;
  for (uint32_t word : randomWords(count, 1))
    values.push_back(std::floating_point<T> ? T(word % 1000)
                                            : T(word * 0x9e3779b97f4a7c15));
  return values;
}

TEST(Core, GivesIdsOnThreeAxes) {
  constexpr std::array<uint32_t, 3> grid{2, 3, 4}, workgroup{5, 3, 2};
  constexpr uint32_t count = 24, width = 30;
  auto along = [](uint32_t id, std::array<uint32_t, 3> sizes, unsigned axis) {
    return std::array{id % sizes[0], id / sizes[0] % sizes[1],
                      id / sizes[0] / sizes[1], id}[axis];
  };
  forEachTarget("Core", [&](const Target &target) {
    for (unsigned axis = 0; axis < 4; ++axis) {
      uint32_t w = axis < 3 ? workgroup[axis] : width;
      uint32_t g = axis < 3 ? grid[axis] : count;
      Words expected;
      for (uint32_t id = 0; id < count * width; ++id) {
        uint32_t local = along(id % width, workgroup, axis);
        uint32_t group = along(id / width, grid, axis);
        expected.insert(expected.end(),
                        {local, group, group * w + local, w, g, g * w});
      }
      auto out = target.zeros(expected.size());
      target.run(std::array{"ids_x", "ids_y", "ids_z", "ids"}[axis],
                 {{"out", out}}, {{rt::Dim3{2, 3, 4}, rt::Dim3{5, 3, 2}}});
      EXPECT_EQ(read(out), expected) << "axis " << axis;
    }
  });
}

/// The first invocation and the size of the subgroup of `id`.
std::pair<uint32_t, uint32_t> subgroupOf(uint32_t id, uint32_t width) {
  uint32_t first = id % width / 32 * 32;
  return {id - id % width + first, std::min(width - first, 32u)};
}

void checkLanes(const Target &target, uint32_t width) {
  Words values = randomWords(2 * width, 2), expected, firsts;
  for (uint32_t id = 0; id < values.size(); ++id) {
    auto [first, size] = subgroupOf(id, width);
    uint32_t odd = 0;
    for (uint32_t lane = 0; lane < size; ++lane)
      odd |= (values[first + lane] & 1) << lane;
    expected.insert(expected.end(), {id - first, id % width / 32, size, odd});
    firsts.push_back(first);
  }
  auto out = target.zeros(expected.size());
  target.run("lanes", {{"out", out}, {"values", target.upload(values)}},
             shapeOf(2, width));
  EXPECT_EQ(read(out), expected);
  out = target.zeros(firsts.size());
  target.run("subgroup_barrier",
             {{"out", out}, {"cells", target.zeros(firsts.size())}},
             shapeOf(2, width));
  EXPECT_EQ(read(out), firsts);
}

template <typename T>
void checkSubgroup(const Target &target, uint32_t width, const Words &kinds) {
  std::vector<T> values = randomValues<T>(2 * width), expected;
  Words lanes = randomWords(values.size(), 3);
  for (uint32_t id = 0; id < values.size(); ++id) {
    auto [first, size] = subgroupOf(id, width);
    uint32_t lane = id - first, n = lanes[id] % 32;
    expected.push_back(values[first + std::min(n, size - 1)]);
    for (uint32_t source : {lane - n, lane + n, lane ^ n})
      expected.push_back(values[source < size ? first + source : id]);
    for (unsigned kind : kinds)
      for (uint32_t end : {first + size, id + 1})
        expected.push_back(std::accumulate(
            values.begin() + first + 1, values.begin() + end, values[first],
            [&](T a, T b) { return combine(kind, a, b); }));
  }
  std::string program = "subgroup_" + std::string(nameOf(rt::scalarTypeOf<T>));
  auto out = target.zeros<T>(expected.size());
  target.run(program,
             {{"out", out},
              {"values", target.upload(values)},
              {"lanes", target.upload(lanes)}},
             shapeOf(2, width));
  EXPECT_EQ(read(out), expected) << program;
}

TEST(Core, SubgroupOpsAllowAPartialLastSubgroup) {
  auto check = [](const Target &target) {
    if (target.isCpu()) {
      EXPECT_THAT(messageOf(target.module.launch(
                      "subgroup_barrier",
                      {{"out", target.zeros(1)}, {"cells", target.zeros(1)}})),
                  HasSubstr("it uses subgroups"));
      return;
    }
    for (uint32_t width : {1, 31, 33, 64, 85}) {
      SCOPED_TRACE(width);
      checkLanes(target, width);
      checkSubgroup<uint8_t>(target, width, {0, 6});
      checkSubgroup<uint16_t>(target, width, {0, 6});
      checkSubgroup<uint32_t>(target, width, {0, 1, 2, 3, 4, 5, 6, 7});
      checkSubgroup<uint64_t>(target, width, {0, 1, 2, 3, 4, 5, 6, 7});
      checkSubgroup<float>(target, width, {0});
      checkSubgroup<double>(target, width, {0});
    }
  };
  forEachTarget("Core", check, {"", "-plain", "-sm_75"});
}

template <typename T>
void checkAtomics(const Target &target, uint32_t grid, uint32_t width) {
  std::vector<T> values = randomValues<T>(grid * width);
  std::vector<T> expected(10, T(0x0123456789abcdef));
  auto cells = target.upload(expected), taken = target.zeros<T>(values.size());
  target.run(
      "atomics_" + std::string(nameOf(rt::scalarTypeOf<T>)),
      {{"cells", cells}, {"values", target.upload(values)}, {"taken", taken}},
      shapeOf(grid, width));
  for (T value : values)
    for (unsigned kind = 0; kind < 8; ++kind)
      expected[kind] = combine(kind, expected[kind], value);
  expected[9] = expected[0];

  // Exchanges lose no value.
  std::vector<T> found = read(cells), exchanged = read(taken);
  exchanged.push_back(std::exchange(found[8], expected[8]));
  values.push_back(expected[8]);
  EXPECT_EQ(found, expected);
  EXPECT_TRUE(std::ranges::is_permutation(exchanged, values));
}

TEST(Core, AtomicsCombineAndOrder) {
  forEachTarget("Core", [](const Target &target) {
    for (auto [grid, width] : {std::pair(1u, 3u), std::pair(3u, 33u)}) {
      checkAtomics<uint32_t>(target, grid, width);
      checkAtomics<uint64_t>(target, grid, width);
    }
    constexpr uint32_t sumOfIds = 99 * 98 / 2;
    auto singles = target.zeros<float>(1);
    auto doubles = target.zeros<double>(1);
    target.run("atomics_float", {{"singles", singles}, {"doubles", doubles}},
               shapeOf(3, 33));
    EXPECT_EQ(read(singles)[0], sumOfIds);
    EXPECT_EQ(read(doubles)[0], sumOfIds);

    auto sum = target.zeros(1);
    target.run("publish",
               {{"data", target.zeros(99)},
                {"arrived", target.zeros(1)},
                {"sum", sum}},
               shapeOf(3, 33));
    EXPECT_EQ(read(sum)[0], sumOfIds);
  });
}

/// The ids of rings of `ring` invocations, each turned `rounds` times.
Words rotated(uint32_t count, uint32_t ring, uint32_t rounds) {
  Words ids;
  for (uint32_t id = 0; id < count; ++id)
    ids.push_back(id / ring * ring + (id + rounds) % ring);
  return ids;
}

TEST(Core, BarriersWorkInLoops) {
  forEachTarget("Core", [](const Target &target) {
    // Only the split lowering runs more workgroups than are resident.
    uint32_t grid = target.isSplit ? 40 : 3, width = target.isCpu() ? 2 : 33;
    for (uint32_t rounds : {0, 1, 5}) {
      auto out = target.zeros(grid * width);
      target.run("rotate_grid", {{"out", out}, {"rounds", rounds}},
                 shapeOf(grid, width));
      EXPECT_EQ(read(out), rotated(grid * width, grid * width, rounds));
      if (target.isCpu())
        continue;
      out = target.zeros(grid * 70);
      target.run("rotate_workgroup", {{"out", out}, {"rounds", rounds}},
                 {{rt::Dim3{1, grid}}});
      EXPECT_EQ(read(out), rotated(grid * 70, 70, rounds));
    }
    if (!target.isSplit) {
      EXPECT_THAT(messageOf(target.module.launch(
                      "rotate_grid", {{"out", target.zeros(1)}, {"rounds", 1}},
                      shapeOf(100000, 256))),
                  HasSubstr("grid barriers"));
    }
  });
}

TEST(Core, TheCheckerCatchesAWeakenedGridBarrier) {
  auto launch = [](std::string_view strong, std::string_view weak) {
    rt::Artifact artifact = readArtifact("Core");
    for (rt::GpuImage &image : artifact.gpuImages) {
      std::string &ptx = image.ptx;
      for (size_t at = 0; (at = ptx.find(strong, at)) != ptx.npos; ++at)
        ptx.replace(at, strong.size(), weak);
    }
    rt::Device device = unwrap(rt::Device::open(
        {.kind = rt::DeviceKind::Sim, .sim = {.check = true}}));
    return messageOf(unwrap(device.load(artifact))
                         .launch("rotate_grid",
                                 {{"out", unwrap(device.zeros<uint32_t>(64))},
                                  {"rounds", 2}},
                                 shapeOf(2, 32)));
  };
  EXPECT_EQ(launch("atom.release", "atom.release"), "no error");
  EXPECT_THAT(launch("atom.release", "atom.relaxed"), HasSubstr("race"));
  EXPECT_THAT(launch("ld.acquire", "ld.relaxed"), HasSubstr("race"));
}

TEST(Core, ASliceNeverLeavesItsSource) {
  forEachTarget("Core", [](const Target &target) {
    for (uint32_t offset : {0u, 3u, 8u, 9u, ~0u}) {
      for (uint32_t length : {0u, 2u, 8u, ~0u}) {
        uint64_t end = std::min<uint64_t>(uint64_t(offset) + length, 8);
        std::vector<uint16_t> expected(10);
        for (uint64_t i = offset; i < end; ++i)
          expected[1 + i] = end - offset;
        auto whole = target.zeros<uint16_t>(10);
        target.run("slice", {{"data", unwrap(whole.slice(1, 8))},
                             {"offset", offset},
                             {"length", length}});
        EXPECT_EQ(read(whole), expected) << offset << ", " << length;
      }
    }
  });
}

TEST(Core, TheRuntimeSizesScratchAndChecksRequirements) {
  forEachTarget("Core", [](const Target &target) {
    auto out = target.zeros(2);
    auto launch = [&](uint32_t rows, uint32_t columns) {
      return messageOf(target.module.launch(
          "scratch", {{"out", out}, {"rows", rows}, {"columns", columns}}));
    };
    // The second launch must not see what the first one wrote.
    for (int repeat = 0; repeat < 2; ++repeat) {
      EXPECT_EQ(launch(7, 9), "no error");
      EXPECT_EQ(read(out), (Words{63, 0}));
    }
    EXPECT_THAT(launch(0, ~0u),
                HasSubstr("0 rows are too few for 4294967295 columns"));
    EXPECT_THAT(launch(1 << 16, 1 << 16), HasSubstr("'cells'"));
  });
}

} // namespace
