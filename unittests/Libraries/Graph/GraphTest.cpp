//===- GraphTest.cpp - Validating, uploading and reversing ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Checks.h"

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;

namespace {

TEST(Graph, IsValidated) {
  auto complaint = [](const Csr &graph) { return messageOf(validate(graph)); };
  EXPECT_EQ(complaint({}), "no error");
  EXPECT_THAT(complaint({Numbers()}), HasSubstr("found none"));
  EXPECT_EQ(complaint({{1, 1}, {0}}),
            "expected offsets from 0 to 1, the number "
            "of targets, found 1 to 1");
  EXPECT_THAT(complaint({{0, 2}, {0}}), HasSubstr("found 0 to 2"));
  EXPECT_EQ(complaint({{0, 9, 1, 2}, {0, 0}}),
            "the row of node 1 ends at 1, before its start at 9");
  EXPECT_EQ(complaint({{0, 1, 1, 3}, {0, 3, 2}}),
            "arc 1 of node 2 leads to 3, but there are only 3 nodes");
  EXPECT_EQ(complaint({{0, 2}, {0, 0}, {1}}),
            "expected a kind for each of 2 arcs, or none, found 1");

  EXPECT_EQ(complaint({{0, 2, 3}, {0, 1, 0}, {9, 4, 4}, true}), "no error");
  // A cycle, a duplicate on one side, and kinds that differ.
  for (const Csr &graph : {Csr{{0, 0, 1, 2, 3}, {2, 3, 1}, {}, true},
                           Csr{{0, 0, 2, 3}, {2, 2, 1}, {}, true},
                           Csr{{0, 0, 1, 2}, {2, 1}, {1, 2}, true}})
    EXPECT_EQ(
        complaint(graph),
        "the graph is marked symmetric, but the arcs that leave node 1 do "
        "not mirror those that enter it");

  Targets().forEachDevice([](const Target &target) {
    EXPECT_THAT(
        messageOf(DeviceGraph::upload(target.primitives, {{0, 1}, {1}})),
        HasSubstr("only 1 nodes"));
  });
}

TEST(Graph, IsReversedOnTheDevice) {
  Random random(4);
  Targets targets;
  auto check = [&](const Csr &csr) {
    Csr reversed = reference::transpose(csr);
    Numbers entered = bitsOf(csr.targets, csr.nodeCount());
    return [=](const Target &target) {
      DeviceGraph graph = target.upload(csr);
      EXPECT_TRUE(same(download(graph.reverse().offsets), reversed.offsets));
      EXPECT_TRUE(downloadSorted(graph.reverse()) == reversed);
      EXPECT_TRUE(same(download(graph.reverseNonEmpty()), entered));
      EXPECT_EQ(graph.reverse().offsets.address() ==
                    graph.forward().offsets.address(),
                csr.symmetric);
    };
  };
  targets.forEach(check({}));
  for (const GraphRecipe &recipe : smallGraphs()) {
    SCOPED_TRACE(recipe);
    targets.forEach(check(makeGraph(random, recipe)));
  }
  for (const GraphRecipe &recipe : largeGraphs()) {
    SCOPED_TRACE(recipe);
    targets.forSome(check(makeGraph(random, recipe)));
  }
}

TEST(Graph, HasLikelyParents) {
  Random random(25);
  Targets targets;
  Artifact artifact = readArtifact("likely_parents");
  for (const GraphRecipe &recipe : smallGraphs()) {
    SCOPED_TRACE(recipe);
    Csr csr = makeGraph(random, recipe);
    Numbers expected(4 * csr.nodeCount());
    for (uint32_t node = 0; node < csr.nodeCount(); ++node) {
      std::span<const uint32_t> row = csr.targetsOf(node);
      Numbers best(row.begin(), row.begin() + std::min<size_t>(row.size(), 32));
      std::ranges::sort(best, std::greater(), [&](uint32_t other) {
        return std::pair(std::max<size_t>(csr.targetsOf(other).size(), 1),
                         other);
      });
      best.resize(4, node);
      for (uint32_t i = 0; i < 4; ++i)
        expected[i * csr.nodeCount() + node] = best[i];
    }
    targets.forSome([&](const Target &target) {
      Words likely = target.dirty(expected.size());
      unwrap(target.launch(artifact,
                           {{"node_count", csr.nodeCount()},
                            {"reverse_offsets", target.upload(csr.offsets)},
                            {"reverse_targets", target.upload(csr.targets)},
                            {"reverse_likely", likely}}));
      EXPECT_TRUE(same(download(likely), expected));
    });
  }
}

TEST(Graph, MayHaveNoNodes) {
  Targets().forEachDevice([](const Target &target) {
    DeviceGraph graph = target.upload(Csr());
    BfsResult search = unwrap(graph.prepareBfs(/*withParents=*/true));
    checkBfs({}, graph, search, {});
    checkBfsBatch({}, graph, {}, /*withDepths=*/true);
    ReachResult one = unwrap(graph.prepareReach());
    unwrap(graph.reach({}, one));
    checkClosure(one, {{}, {ReachSummary()}});
    ReachResult two = unwrap(graph.prepareReach(2));
    unwrap(graph.reachBatch({}, two));
    checkClosure(two, {{}, std::vector<ReachSummary>(2)});
  });
}

TEST(Graph, RefusesQueriesThatCannotWork) {
  Targets().forEachDevice([](const Target &target) {
    DeviceGraph graph = target.upload(Csr{{0, 1, 1}, {1}});
    DeviceGraph wider = target.upload(Csr{Numbers(1025), {}, {}, true});
    auto expectError = [](const auto &result, const char *message) {
      EXPECT_THAT(messageOf(result), HasSubstr(message));
    };

    BfsResult search = unwrap(graph.prepareBfs());
    expectError(graph.bfs(2, search), "a node below 2 as a source, found 2");
    expectError(wider.bfs(0, search),
                "prepared for 2 nodes, but the graph has 1024");
    unwrap(graph.bfs(0, search));
    expectError(search.pathTo(1), "a path needs parents");
    expectError(search.pathTo(2), "a node below 2 as the path's end");

    BfsBatchResult batch = unwrap(graph.prepareBfsBatch(1));
    expectError(graph.bfsBatch(Numbers{0, 1}, batch),
                "prepared for 1 queries, but there are 2 sources");
    expectError(graph.bfsBatch(Numbers{7}, batch), "as a source, found 7");
    expectError(wider.bfsBatch(Numbers{0}, batch), "prepared for 2 nodes");
    unwrap(graph.bfsBatch(Numbers{0}, batch));
    expectError(batch.depthsOf(0), "no depths were kept");
    expectError(batch.depthsOf(1), "a query below 1, found 1");

    ReachResult closure = unwrap(graph.prepareReach(2));
    expectError(graph.reach(target.dirty(1), closure), "use reachBatch");
    expectError(graph.reachBatch(target.dirty(3), closure),
                "expected 2 words in the input sets");
    expectError(wider.reachBatch(target.dirty(64), closure),
                "expected 64 words in the result's sets");
    expectError(wider.prepareReach(1 << 27),
                "134217728 sets of 32 words each make 4294967296, more than 32 "
                "bits can index; use at most 134217727 queries at a time");

    Words visited = target.dirty(1);
    DeviceQueue active{target.dirty(1), target.dirty(1)};
    DeviceQueue next{target.dirty(1), target.dirty(1)};
    expectError(graph.expandQueue(active, visited, {{}, next.length}),
                "capacity 1 or more, found 1 and 0; give longer buffers");
    expectError(graph.expandQueue({{}, active.length}, visited, next),
                "capacity 1 or more, found 0 and 1");
    expectError(wider.expandQueue(active, visited, next),
                "expected 32 words for the 1024 bits of the visited set");
    expectError(target.upload(Csr()).expandQueue(active, visited, next),
                "at least 1 node, found 0; skip the step");
  });
}

} // namespace
