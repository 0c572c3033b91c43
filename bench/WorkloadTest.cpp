//===- WorkloadTest.cpp - The generators, and the checks of answers -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workload.h"
#include "Graphs.h"
#include "suite/Serial.h"

#include <algorithm>
#include <gtest/gtest.h>

using namespace vyre;
using namespace vyre::bench;

static void expectSimpleAndUndirected(const rt::Csr &graph, uint32_t nodes) {
  ASSERT_EQ(graph.nodeCount(), nodes);
  ASSERT_EQ(graph.offsets.back(), graph.arcCount());
  for (uint32_t node = 0; node < nodes; ++node) {
    std::span<const uint32_t> row = graph.targetsOf(node);
    ASSERT_EQ(std::ranges::adjacent_find(row, std::greater_equal()), row.end());
    for (uint32_t target : row) {
      ASSERT_NE(target, node);
      ASSERT_LT(target, nodes);
      ASSERT_EQ(std::ranges::count(graph.targetsOf(target), node), 1);
    }
  }
}

TEST(BenchGraphs, AreSimpleAndUndirected) {
  expectSimpleAndUndirected(makeKronecker(11, 1), 2048);
  for (uint32_t nodes : {6, 512, 3001}) {
    expectSimpleAndUndirected(makeUniform(nodes, 1), nodes);
    expectSimpleAndUndirected(makeRoads(nodes, 1), nodes);
  }
}

TEST(BenchGraphs, FollowTheSeed) {
  EXPECT_EQ(makeKronecker(10, 1), makeKronecker(10, 1));
  EXPECT_NE(makeKronecker(10, 1), makeKronecker(10, 2));
}

/// A path of four nodes, and one node alone. All sources are at one end.
static Workload makePath() {
  rt::Csr path{{0, 1, 3, 5, 6, 6}, {1, 0, 2, 1, 3, 2}};
  Workload workload =
      *Workload::make("path", Family::File, path, 1, batchSize, batchSize);
  auto fromEnd = std::ranges::find(workload.answers, 0u, &Answer::source);
  workload.answers.assign(batchSize, Answer(*fromEnd));
  return workload;
}

TEST(BenchChecks, RefuseWrongDepths) {
  Workload path = makePath();
  using Depths = std::vector<uint32_t>;
  EXPECT_TRUE(path.checkDepths(0, Depths{0, 1, 2, 3, unreached}));
  EXPECT_FALSE(path.checkDepths(0, Depths{0, 1, 2, 2, unreached}));
  EXPECT_FALSE(path.checkDepths(0, Depths{0, 1, 2, 3}));
}

TEST(BenchChecks, RefuseWrongParents) {
  Workload path = makePath();
  using Parents = std::vector<uint32_t>;
  EXPECT_TRUE(path.checkParents(0, Parents{0, 0, 1, 2, unreached}));
  EXPECT_FALSE(path.checkParents(0, Parents{1, 0, 1, 2, unreached}));
  EXPECT_FALSE(path.checkParents(0, Parents{0, 2, 1, 2, unreached}));
  EXPECT_FALSE(path.checkParents(0, Parents{0, 0, 1, unreached, unreached}));
  EXPECT_FALSE(path.checkParents(0, Parents{0, 0, 1, 2, 3}));
}

TEST(BenchChecks, RefuseWrongSummaries) {
  Workload path = makePath();
  std::vector summaries(batchSize, Summary{4, 3, 6});
  EXPECT_TRUE(path.checkBatch(summaries));
  ++summaries.back().depthSum;
  EXPECT_FALSE(path.checkBatch(summaries));
}

TEST(BenchChecks, RefuseWrongDistances) {
  rt::Csr path = makePath().graph;
  path.weights = std::vector<uint32_t>{5, 5, 2, 2, 0, 0};
  using Distances = std::vector<uint64_t>;
  EXPECT_TRUE(checkDistances(path, 0, Distances{0, 5, 7, 7, infinite}));
  EXPECT_FALSE(checkDistances(path, 0, Distances{0, 5, 8, 8, infinite}));
  // The two ends of a free edge must not vouch for each other.
  EXPECT_FALSE(checkDistances(path, 0, Distances{0, 5, 6, 6, infinite}));
  EXPECT_FALSE(checkDistances(path, 0, Distances{0, 5, 7, 7, 9}));
  EXPECT_FALSE(checkDistances(path, 0, Distances{1, 6, 8, 8, infinite}));
}

TEST(BenchChecks, RefuseWrongValues) {
  std::vector<double> expected = dependSerially(makePath().graph, 0);
  EXPECT_TRUE(checkValues(expected, std::vector{0., 2.001, 1., 0., 0.}, 1e-3));
  EXPECT_FALSE(checkValues(expected, std::vector{0., 2.01, 1., 0., 0.}, 1e-3));
  EXPECT_FALSE(checkValues(expected, std::vector{0., 2., 1., 0., 0. / 0.}, 1));
}

TEST(BenchChecks, RefuseWrongSorts) {
  using Words = std::vector<uint32_t>;
  Words keys{7, 3, 7}, sorted{3, 7, 7};
  EXPECT_TRUE(checkSorted(keys, sorted, Words{1, 0, 2}));
  EXPECT_FALSE(checkSorted(keys, sorted, Words{1, 2, 0}));
  EXPECT_FALSE(checkSorted(keys, sorted, Words{1, 0, 0}));
  EXPECT_FALSE(checkSorted(keys, keys, Words{0, 1, 2}));
}
