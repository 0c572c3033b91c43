//===- DagTest.cpp - Extraction that counts a node once -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"

#include <set>

using namespace vyre::test;
using testing::HasSubstr;

namespace {

/// Of the rows that the roots need; NaN if they form a cycle or one is missing.
double sharedCost(const Snapshot &snapshot, const Numbers &roots,
                  const std::function<uint32_t(ClassId)> &rowOf) {
  std::set<ClassId> open, done;
  std::function<double(ClassId)> visit = [&](ClassId id) -> double {
    if (done.contains(id))
      return 0;
    uint32_t row = rowOf(id);
    if (row == noId || snapshot.isSubsumed(row) || !open.insert(id).second)
      return NAN;
    double cost = snapshot.costOf(row);
    for (uint32_t i = 0; i < snapshot.childCounts[row]; ++i)
      cost += visit(snapshot.children[snapshot.childOffsets[row] + i]);
    done.insert(id);
    return cost;
  };
  double total = 0;
  for (ClassId root : roots)
    total += visit(root);
  return total;
}

double sharedCost(const Snapshot &snapshot, const Numbers &roots,
                  const Extraction &found) {
  return sharedCost(snapshot, roots,
                    [&](ClassId id) { return found.find(id)->row; });
}

/// Each class has three rows, the first without a cycle.
Snapshot tangle(Random &random, ClassId classes, double leastCost) {
  Snapshot snapshot;
  for (ClassId id = 0; id < classes; ++id)
    for (ClassId bound : {id, classes, classes}) {
      Numbers children(bound ? 1 + random.below(3) : 0);
      for (ClassId &child : children)
        child = random.below(bound);
      snapshot.add(id, "f", children, leastCost + random.below(20));
    }
  return snapshot;
}

double tryAllChoices(const Snapshot &snapshot, const Numbers &roots) {
  Numbers choices(snapshot.rowCount() / 3);
  double least = INFINITY;
  for (size_t at = 0; at < choices.size();) {
    least = std::fmin(least, sharedCost(snapshot, roots, [&](ClassId id) {
                        return 3 * id + choices[id];
                      }));
    for (at = 0; at < choices.size() && ++choices[at] == 3; ++at)
      choices[at] = 0;
  }
  return least;
}

TEST(DagExtraction, IsSoundAndNeverWorseThanTheTree) {
  Random random(5);
  size_t better = 0;
  Targets().forEachDevice([&](const Target &target) {
    for (int i = 0; i < (target.isSimulated() ? 1 : 100); ++i) {
      Snapshot snapshot = tangle(random, 60, 0);
      Numbers roots{59, 58, 57, 59};
      Extraction tree = unwrap(upload(target, snapshot).extract(roots));
      std::vector<Numbers> starts{rowsOfTerms(snapshot, tree, roots)};
      Extraction dag = unwrap(extractDag(snapshot, roots, starts));
      EXPECT_EQ(dag.total, sharedCost(snapshot, roots, dag));
      EXPECT_LE(dag.total, sharedCost(snapshot, roots, tree));
      better += dag.total < sharedCost(snapshot, roots, tree);
    }
  });
  EXPECT_GT(better, 30u);
}

TEST(DagExtraction, FindsWhatOnlySeveralRootsTogetherGainFrom) {
  Snapshot snapshot = snapshotOf({{0, "shared", {}, 4},
                                  {1, "own", {}, 3},
                                  {1, "use", {0}, 0},
                                  {2, "own", {}, 3},
                                  {2, "use", {0}, 0},
                                  {3, "loop", {3}}});
  EXPECT_EQ(unwrap(extractDag(snapshot, Numbers{1, 2})).total, 4);
  EXPECT_THAT(messageOf(extractDag(snapshot, Numbers{3})),
              HasSubstr("root 3 has no finite term"));
  EXPECT_THAT(messageOf(extractDag(snapshot, Numbers{4})),
              HasSubstr("root 4 names no class"));
}

TEST(DagExtraction, TakesTermsThatAreTooLargeAsTrees) {
  constexpr ClassId depth = 100'000;
  Snapshot snapshot = snapshotOf({{0, "x"}, {1, "y"}});
  for (ClassId id = 2; id <= depth; ++id) {
    snapshot.add(id, "+", Numbers{id - 1, id - 2});
    snapshot.add(id, "dear", {}, 1e9);
  }
  EXPECT_EQ(unwrap(extractDag(snapshot, Numbers{depth})).total, depth + 1);
}

TEST(ExactExtraction, EqualsTryingAllChoices) {
  Random random(9);
  size_t better = 0;
  for (int i = 0; i < 40; ++i) {
    Snapshot snapshot = tangle(random, 8, i % 4 ? 0 : -6);
    Numbers roots{7, 6};
    Extraction start = unwrap(extractDag(snapshot, roots));
    auto exact = extractExactly(snapshot, roots, start, 100);
    if (!exact && exact.error().kind == vyre::rt::ErrorKind::Unavailable)
      GTEST_SKIP() << exact.error().message;
    EXPECT_TRUE(unwrap(exact).isOptimal);
    EXPECT_EQ(exact->total, sharedCost(snapshot, roots, *exact));
    EXPECT_EQ(exact->total, tryAllChoices(snapshot, roots)) << i;
    better += exact->total < start.total;
  }
  EXPECT_GT(better, 0u);
}

TEST(ExactExtraction, KeepsItsStartWhenTimeIsUp) {
  Random random(2);
  Snapshot snapshot = tangle(random, 200, 0);
  Numbers roots{199, 198};
  Extraction start = unwrap(extractDag(snapshot, roots));
  ExactExtraction exact = unwrap(extractExactly(snapshot, roots, start, 0));
  EXPECT_FALSE(exact.isOptimal);
  EXPECT_EQ(exact.total, start.total);
}

} // namespace
