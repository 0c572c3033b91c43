//===- PointsToTest.cpp - Points-to against a naive fixpoint --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/PointsTo.h"
#include "Libraries/Targets.h"

#include <random>
#include <set>

namespace {
namespace pt = vyre::rt::points_to;
using namespace vyre::test;

/// `struct { long a; struct { long b; char c[8]; } list[3]; long d; }`
const pt::Shape nestedShape{
    64,
    {{0, 0, 8, pt::none}, {0, 8, 8, 0}, {0, 16, 1, 1}, {0, 56, 8, pt::none}},
    {{8, 56, 16, pt::none}, {16, 24, 1, 0}}};
/// `struct { long a, b; } [4]`
const pt::Shape pairsShape{
    64, {{0, 0, 8, 0}, {0, 8, 8, 0}}, {{0, 64, 16, pt::none}}};

pt::Constraints makeConstraints(uint32_t seed, uint32_t size) {
  std::mt19937 random(seed);
  auto below = [&](size_t end) { return uint32_t(random() % end); };
  pt::Constraints constraints;
  Numbers starts{constraints.addObject(pt::Object::Outside)}, variables;
  for (uint32_t i = 0; i < size; ++i) {
    const pt::Shape shapes[] = {{}, nestedShape, pairsShape};
    starts.push_back(constraints.startOf(
        below(8) == 0 ? constraints.addFunction(1 + below(3))
                      : constraints.addObject(below(8) ? pt::Object::Data
                                                       : pt::Object::Constant,
                                              shapes[below(3)])));
    for (int j = 0; j < 4; ++j)
      variables.push_back(constraints.addVariable());
  }
  auto variable = [&] { return variables[below(variables.size())]; };
  for (uint32_t i = 0; i < 2 * size; ++i)
    constraints.addAddress(variable(), starts[below(starts.size())]);
  for (uint32_t i = 0; i < size * (1 + seed % 4); ++i) {
    constraints.addCopy(variable(), variable());
    const uint32_t strides[] = {0, 0, 0, 0, 1, 16}, widths[] = {0, 1, 8, 16};
    pt::Step step{int32_t(below(24)) * 4 - 20, strides[below(6)],
                  widths[below(4)], below(4) == 0 ? 1u << below(4) : 0};
    if (step.flags == pt::Step::Slot)
      step.offset = 1 + below(4);
    constraints.addUse(pt::Use::Kind(below(3)), variable(),
                       below(2) ? step : pt::Step(), variable());
  }
  return constraints;
}

/// Applies every constraint until nothing changes.
std::vector<std::set<uint32_t>>
solveNaively(const pt::Constraints &constraints) {
  std::vector<std::set<uint32_t>> sets(constraints.locations.size() +
                                       constraints.variableCount);
  bool changes = true;
  auto include = [&](uint32_t to, const std::set<uint32_t> &from) {
    for (uint32_t location : from)
      changes |= sets[constraints.nodeOf(to)].insert(location).second;
  };
  auto setOf = [&](uint32_t variable) {
    return sets[constraints.nodeOf(variable)];
  };
  for (auto [pointer, location] : constraints.addresses)
    include(pointer, {location});
  while (std::exchange(changes, false)) {
    for (auto [to, from] : constraints.copies)
      include(to, setOf(from));
    for (auto [kind, step, pointer, value] : constraints.uses)
      for (uint32_t location : setOf(pointer)) {
        uint32_t target = constraints.follow(location, constraints.steps[step],
                                             pt::Use::Kind(kind));
        if (target == pt::none)
          continue;
        const pt::Object &object = constraints.objectOf(target);
        bool isAll = target == object.first && object.count > 1;
        if (kind == pt::Use::Address)
          include(value, {target});
        else if (kind == pt::Use::Load)
          include(value, sets[target]);
        else
          include(target + isAll, setOf(value));
        for (uint32_t i = 2;
             isAll && kind != pt::Use::Address && i < object.count; ++i)
          kind == pt::Use::Load ? include(target, sets[target + i])
                                : include(target + i, sets[target + 1]);
      }
  }
  return sets;
}

TEST(PointsTo, EqualsANaiveFixpoint) {
  Targets targets;
  uint32_t compactions = 0;
  for (uint32_t seed = 0; seed < 16; ++seed) {
    pt::Constraints constraints = makeConstraints(seed, 2 + seed * 2);
    std::vector<std::set<uint32_t>> expected = solveNaively(constraints);
    targets.forSome([&](const Target &target) {
      if (target.isSimulated() && seed >= 6)
        return;
      pt::Solution solution =
          unwrap(solve(target.primitives, constraints,
                       {seed % 2 == 0 ? std::optional(1u) : std::nullopt}));
      compactions += solution.statistics.compactions;
      size_t locations = constraints.locations.size();
      for (uint32_t node = 0; node < expected.size(); ++node) {
        uint32_t set = solution.setOf(
            node < locations ? node
                             : pt::Constraints::variableBit + node - locations);
        ASSERT_THAT(solution.locationsOf(set),
                    testing::ElementsAreArray(expected[node]))
            << "seed " << seed << ", node " << node;
      }
    });
  }
  EXPECT_GT(compactions, 0u);
}

TEST(PointsTo, ReducingKeepsAllSets) {
  uint32_t before = 0, after = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    pt::Constraints given = makeConstraints(seed, 1 + seed % 5);
    // Copies and twins, some of which close cycles or go through locations.
    std::mt19937 random(seed);
    auto any = [&] {
      return random() % 8 == 0 ? uint32_t(random() % given.locations.size())
                               : pt::Constraints::variableBit +
                                     uint32_t(random() % given.variableCount);
    };
    for (int i = 0; i < 12; ++i) {
      uint32_t original = any(), twin = given.addVariable();
      if (i % 2 == 0)
        given.addCopy(twin, original);
      for (pt::Use use : std::vector(given.uses))
        if (use.value == original && i % 2 == 1)
          given.uses.push_back({use.kind, use.step, use.pointer, twin});
      if (uint32_t to = any(); i % 4 == 0)
        given.addCopy(to, twin);
      if (uint32_t value = any(); i % 3 == 0)
        given.addUse(pt::Use::Kind(random() % 3), twin, {}, value);
    }
    auto [reduced, variables] = reduce(given);
    auto expected = solveNaively(given), found = solveNaively(reduced);
    ASSERT_EQ(variables.size(), expected.size());
    for (size_t node = 0; node < expected.size(); ++node)
      ASSERT_EQ(found[reduced.nodeOf(variables[node])], expected[node])
          << "seed " << seed << ", node " << node;
    before += given.variableCount;
    after += reduced.variableCount;
  }
  EXPECT_LT(2 * after, before);
}

TEST(PointsTo, StepsFoldArrays) {
  pt::Constraints constraints;
  uint32_t all = constraints.addObject(pt::Object::Data, nestedShape);
  uint32_t a = all + 2, b = a + 1, c = a + 2, d = a + 3;
  auto follow = [&](uint32_t from, pt::Step step) {
    return constraints.follow(from, step, pt::Use::Address);
  };
  EXPECT_EQ(follow(a, {40}), b);
  EXPECT_EQ(follow(a, {35}), c);
  EXPECT_EQ(follow(a, {56}), d);
  EXPECT_EQ(follow(d, {-56}), a);
  EXPECT_EQ(follow(b, {0, 16}), b);
  EXPECT_EQ(follow(c, {0, 1, 0, pt::Step::Bounded}), c);
  for (auto [from, step] : {std::pair(a, pt::Step{4}),
                            {a, {64}},
                            {b, {-8}},
                            {b, {0, 8}},
                            {c, {0, 1}}})
    EXPECT_EQ(follow(from, step), all) << step.offset;
  EXPECT_EQ(follow(a, {72}), pt::none);
}

TEST(PointsTo, TakesNothingAndRefusesWhatIsOutOfRange) {
  Targets().forEachDevice([](const Target &target) {
    pt::Constraints constraints;
    uint32_t variable = constraints.addVariable();
    EXPECT_EQ(unwrap(solve(target.primitives, constraints)).setOf(variable),
              0u);
    constraints.addCopy(variable, variable + 1);
    EXPECT_EQ(solve(target.primitives, constraints).error().message,
              "copy 0 is out of range");
  });
}

} // namespace
