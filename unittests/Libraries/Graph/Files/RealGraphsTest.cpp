//===- RealGraphsTest.cpp - The graphs of the test data -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"
#include "Support/Answers.h"

using namespace vyre::rt;
using namespace vyre::test;

namespace {

void checkSearch(const Csr &csr, uint32_t source, Answer &expected) {
  std::vector<uint32_t> depths(csr.nodeCount(), UINT32_MAX), queue = {source};
  depths[source] = 0;
  uint64_t depthSum = 0;
  for (size_t head = 0; head < queue.size(); ++head) {
    uint32_t node = queue[head];
    depthSum += depths[node];
    for (uint32_t target : csr.targetsOf(node)) {
      if (depths[target] == UINT32_MAX) {
        depths[target] = depths[node] + 1;
        queue.push_back(target);
      }
    }
  }
  EXPECT_EQ(std::to_string(queue.size()), expected["reached"]);
  EXPECT_EQ(std::to_string(depths[queue.back()]), expected["max_depth"]);
  EXPECT_EQ(std::to_string(depthSum), expected["depth_sum"]);
}

using RealGraphs = testing::TestWithParam<const char *>;

TEST_P(RealGraphs, GiveTheExpectedDepths) {
  std::filesystem::path folder = testData() / GetParam();
  if (!std::filesystem::exists(folder))
    GTEST_SKIP() << "there is no test data in " << folder;
  for (Answer &row : readAnswers(folder)) {
    SCOPED_TRACE(row["file"] + " from " + row["source"]);
    Result<GraphFile> graph = readGraph(
        folder / row["file"], {.undirected = row["directed"] == "no"});
    if (row["reached"] == "refused") {
      EXPECT_THAT(messageOf(graph),
                  testing::ContainsRegex(row["file"] + ":[0-9]+: "));
      continue;
    }
    ASSERT_TRUE(graph) << messageOf(graph);
    for (const GraphFileWarning &warning : graph->warnings)
      ADD_FAILURE() << warning.message;
    checkSearch(graph->csr, unwrap(graph->resolve(row["source"])), row);
  }
}

INSTANTIATE_TEST_SUITE_P(TestData, RealGraphs,
                         testing::Values("graphs", "graphs/awkward"));

} // namespace
