//===- VariantsTest.cpp - Other compilations, the same answers ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Checks.h"

using namespace vyre::rt;
using namespace vyre::test;

namespace {

void checkBfsVariant(const std::string &name) {
  Random random(22);
  Targets targets({{"bfs", readArtifact(name)}});
  for (const auto &recipes : {smallGraphs(), largeGraphs()})
    for (const GraphRecipe &recipe : recipes) {
      SCOPED_TRACE(recipe);
      Csr csr = makeGraph(random, recipe);
      Numbers sources = {0, random.below(recipe.nodes)};
      targets.forSome([&](const Target &target) {
        DeviceGraph graph = target.upload(csr);
        BfsResult result = unwrap(graph.prepareBfs(/*withParents=*/true));
        checkBfs(csr, graph, result, sources, {6, 60});
      });
    }
}

TEST(Variants, SplitBarriersGiveTheSameAnswers) {
  checkBfsVariant("bfs_split");
}

TEST(Variants, NoOptimisationsGiveTheSameAnswers) {
  checkBfsVariant("bfs_unoptimized");
}

/// CMakeLists.txt fixes these, and the calls ask for other limits.
TEST(Variants, ConstantsGiveTheSameAnswers) {
  constexpr uint32_t nodes = 130, queries = 3, capacity = 16;
  constexpr SearchLimits fixed{5, 2}, ignored{0, 0};
  Random random(23);
  Targets targets({{"bfs", readArtifact("bfs_fixed")},
                   {"reach_batch", readArtifact("reach_batch_fixed")},
                   {"queue_expand", readArtifact("queue_expand_fixed")}});
  for (Shape shape : {Shape::Sparse, Shape::Dense, Shape::Hubs}) {
    Csr csr = makeGraph(random, {shape, nodes, true});
    Numbers from = random.sets(nodes, queries), active = {0, 64, nodes - 1, 0};
    Numbers before = bitsOf(active, nodes);
    targets.forEach([&](const Target &target) {
      DeviceGraph graph = target.upload(csr);
      BfsResult search = unwrap(graph.prepareBfs());
      unwrap(graph.bfs(active, search, ignored));
      EXPECT_TRUE(same(download(search.depths()),
                       reference::depths(csr, active, fixed)));

      ReachResult closure = unwrap(graph.prepareReach(queries));
      unwrap(graph.reachBatch(target.upload(from), closure, ignored));
      checkClosure(closure, reference::reach(csr, from, queries, fixed));

      Words visited = target.upload(before);
      DeviceQueue next{target.dirty(capacity), target.upload(Numbers{0})};
      unwrap(
          graph.expandQueue({target.upload(active), target.upload(Numbers{4})},
                            visited, next, 0));
      checkExpansion(reference::expand(csr, active, before, fixed.allowMask),
                     before, visited, next);
    });
  }
}

TEST(Variants, ShareAGraphAndLoseNoBuffer) {
  Random random(24);
  Csr csr = makeGraph(random, {Shape::Dense, 130, true});
  Targets().forEachDevice([&](const Target &target) {
    DeviceGraph graph = target.upload(csr).with(Primitives(
        target.primitives.device(), {{"bfs", readArtifact("bfs_fixed")}}));
    BfsResult bare = unwrap(graph.prepareBfs());
    unwrap(graph.bfs(0, bare));
    EXPECT_TRUE(
        same(download(bare.depths()), reference::depths(csr, {0}, {5, 2})));
    BfsResult full = unwrap(graph.prepareBfs(/*withParents=*/true));
    EXPECT_THAT(messageOf(graph.bfs(0, full)),
                testing::HasSubstr("unknown argument 'parents'"));
  });
}

} // namespace
