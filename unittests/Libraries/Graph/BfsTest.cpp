//===- BfsTest.cpp - Depths and parents -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Checks.h"

#include <algorithm>
#include <thread>

using namespace vyre::rt;
using namespace vyre::test;

namespace {

/// A result is used again, so each search must clear it.
Targets::Body checkSearches(Random &random, const Csr &csr) {
  uint32_t nodes = csr.nodeCount();
  Numbers one = {random.below(nodes)};
  Numbers joint = random.below(nodes, random.among({2, 5, nodes / 2}));
  SearchLimits first = random.limits(), second = random.limits();
  return [=](const Target &target) {
    DeviceGraph graph = target.upload(csr);
    BfsResult full = unwrap(graph.prepareBfs(/*withParents=*/true));
    checkBfs(csr, graph, full, {0});
    checkBfs(csr, graph, full, joint, first);
    checkBfs(csr, graph, full, {});
    BfsResult bare = unwrap(graph.prepareBfs());
    checkBfs(csr, graph, bare, one, second);
  };
}

TEST(Bfs, MatchesTheReference) {
  Random random(10);
  Targets targets;
  for (const auto &recipes : {smallGraphs(), largeGraphs()})
    for (const GraphRecipe &recipe : recipes) {
      SCOPED_TRACE(recipe);
      targets.forEach(checkSearches(random, makeGraph(random, recipe)));
    }
}

/// For graphs that are too large for the simulator. The single search starts
/// from the batch's random sources, unless `roots` names others.
void checkWithoutSimulator(uint32_t seed,
                           std::initializer_list<GraphRecipe> recipes,
                           const std::optional<Numbers> &roots = std::nullopt) {
  Random random(seed);
  Targets targets;
  for (const GraphRecipe &recipe : recipes) {
    SCOPED_TRACE(recipe);
    Csr csr = makeGraph(random, recipe);
    Numbers sources = random.below(recipe.nodes, 3);
    targets.forEach([&](const Target &target) {
      if (target.isSimulated())
        return;
      DeviceGraph graph = target.upload(csr);
      BfsResult result = unwrap(graph.prepareBfs(/*withParents=*/true));
      checkBfs(csr, graph, result, roots.value_or(sources));
      checkBfsBatch(csr, graph, sources, /*withDepths=*/true);
    });
  }
}

/// Threads really contend on these.
TEST(Bfs, MatchesTheReferenceOnHugeGraphs) {
  checkWithoutSimulator(12,
                        {{Shape::Dumbbell, 100'000, true},
                         {Shape::GiantHub, 300'000, false, true},
                         {Shape::Chain, 20'000}},
                        Numbers{0});
}

/// Arcs that no search reaches keep the frontier's share small, so that it is
/// pushed although one workgroup is not enough for it.
TEST(Bfs, PushesWideFrontiers) {
  Random random(13);
  Targets targets;
  for (GraphRecipe recipe :
       {GraphRecipe{Shape::Dense, 2000}, {Shape::GiantHub, 2000}}) {
    SCOPED_TRACE(recipe);
    Csr csr = makeGraph(random, recipe);
    csr.targets.resize(csr.arcCount() * 34, csr.nodeCount());
    csr.offsets.push_back(csr.arcCount());
    // Reversing so many arcs is slow on the simulator.
    Csr reversed = reference::transpose(csr);
    Numbers depths = reference::depths(csr, {0});
    Artifact program = readArtifact("bfs");
    targets.forSome([&](const Target &target) {
      Words found = target.dirty(depths.size());
      Words parents = target.dirty(depths.size());
      // With no node to pull into, pulling would end the search.
      unwrap(target.launch(
          program,
          target.argumentsOf(
              csr,
              {{"allow_mask", 0},
               {"max_steps", UINT32_MAX},
               {"reverse_offsets", target.upload(reversed.offsets)},
               {"reverse_targets", target.upload(reversed.targets)},
               {"reverse_kinds", Words()},
               {"reverse_nonempty", target.upload(bitsOf({}, csr.nodeCount()))},
               {"sources", target.upload(Numbers{0})},
               {"depths", found},
               {"parents", parents}})));
      ASSERT_TRUE(same(download(found), depths));
      EXPECT_TRUE(areParents(csr, depths, download(parents), 0));
    });
  }
}

/// Guards the other tests: with a wrong reverse, their graphs give wrong
/// depths.
TEST(Bfs, PullsOnDenseGraphs) {
  Random random(14);
  Csr csr = makeGraph(random, {Shape::Dense, 1025});
  Targets().forEachDevice([&](const Target &target) {
    DeviceGraph graph = target.upload(csr);
    unwrap(graph.reverseNonEmpty().zero());
    uint32_t all = reference::summarize(reference::depths(csr, {0})).reached;
    BfsResult result = unwrap(graph.prepareBfs());
    unwrap(graph.bfs(0, result));
    EXPECT_LT(unwrap(result.summarize()).reached, all);
    BfsBatchResult batch = unwrap(graph.prepareBfsBatch(1));
    unwrap(graph.bfsBatch(Numbers{0}, batch));
    EXPECT_LT(unwrap(batch.summarize())[0].reached, all);
  });
}

TEST(Bfs, ServesSeveralThreads) {
  Random random(15);
  Csr csr = makeGraph(random, {Shape::Sparse, 100});
  Targets().forEachDevice([&](const Target &target) {
    DeviceGraph graph = target.upload(csr);
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (uint32_t source = 0; source < 4; ++source)
      threads.emplace_back([&, source] {
        BfsResult result = unwrap(graph.prepareBfs(source % 2));
        checkBfs(csr, graph, result, {source});
      });
  });
}

TEST(BfsBatch, TakesAnyNumberOfQueries) {
  Random random(16);
  Targets targets;
  Csr csr = makeGraph(random, {Shape::Sparse, 70, true});
  for (BatchStrategy strategy : strategies)
    for (auto [queries, batchSize] : {std::pair(0u, 0u),
                                      {1, 0},
                                      {63, 0},
                                      {64, 0},
                                      {65, 0},
                                      {130, 0},
                                      {12, 5}}) {
      Numbers sources = random.below(70, queries);
      BatchOptions options{strategy, batchSize};
      targets.forSome([&](const Target &target) {
        checkBfsBatch(csr, target.upload(csr), sources, /*withDepths=*/true,
                      {6, 3}, options);
      });
    }
}

TEST(BfsBatch, MatchesTheReference) {
  Random random(17);
  Targets targets;
  for (BatchStrategy strategy : strategies)
    for (const auto &recipes : {smallGraphs(), largeGraphs()})
      for (const GraphRecipe &recipe : recipes) {
        SCOPED_TRACE(recipe);
        Csr csr = makeGraph(random, recipe);
        bool isSmall = recipe.nodes < 300, withDepths = random.below(3);
        Numbers sources = random.below(recipe.nodes, isSmall ? 5 : 2);
        sources.push_back(0);
        SearchLimits limits = isSmall ? random.limits() : SearchLimits();
        targets.forSome([&](const Target &target) {
          checkBfsBatch(csr, target.upload(csr), sources, withDepths, limits,
                        {strategy});
        });
      }
}

/// The first 64 queries end at once and share a traversal; the next go deep.
TEST(BfsBatch, TurnsToTasksMidway) {
  Random random(18);
  Csr csr = makeGraph(random, {Shape::Chain, 100});
  Numbers sources(64, 97);
  sources.insert(sources.end(), {0, 1});
  Targets().forEachDevice([&](const Target &target) {
    checkBfsBatch(csr, target.upload(csr), sources, /*withDepths=*/true);
  });
}

TEST(BfsBatch, SplitsDepthsThatPass32Bits) {
  if (std::ranges::count(testedDevices(), DeviceKind::Cuda) == 0)
    GTEST_SKIP() << "it needs 17 GB of a GPU's memory";
  constexpr uint32_t nodes = 1 << 20, queries = 4100;
  Random random(25);
  Csr csr = makeGraph(random, {Shape::Chain, nodes});
  Numbers sources = random.below(nodes - 2, queries);
  Device device = unwrap(Device::open({.kind = DeviceKind::Cuda}));
  DeviceGraph graph = unwrap(DeviceGraph::upload(Primitives(device), csr));
  auto prepared = graph.prepareBfsBatch(queries, /*withDepths=*/true);
  if (!prepared && prepared.error().kind == ErrorKind::OutOfMemory)
    GTEST_SKIP() << prepared.error().message;
  BfsBatchResult result = unwrap(std::move(prepared));
  Status searched = graph.bfsBatch(sources, result, {.maxSteps = 2});
  if (!searched && searched.error().kind == ErrorKind::OutOfMemory)
    GTEST_SKIP() << searched.error().message;
  unwrap(std::move(searched));
  EXPECT_THAT(unwrap(result.summarize()), testing::Each(BfsSummary{3, 2, 3}));
  for (uint32_t query : {0, 4031, 4032, 4095, 4096, 4099})
    EXPECT_TRUE(same(download(unwrap(result.depthsOf(query))),
                     reference::depths(csr, {sources[query]}, {.maxSteps = 2})))
        << query;
}

TEST(Bfs, NeedsOneLaunchOneWaitAndNoAllocationWhenRepeated) {
  Device device = unwrap(Device::open({DeviceKind::Sim}));
  Random random(27);
  DeviceGraph graph = unwrap(DeviceGraph::upload(
      Primitives(device), makeGraph(random, {Shape::Dense, 64})));
  BfsResult single = unwrap(graph.prepareBfs(/*withParents=*/true));
  BfsBatchResult batch = unwrap(graph.prepareBfsBatch(2));
  ReachResult closure = unwrap(graph.prepareReach());
  Words set = unwrap(device.upload(Numbers{1, 1}));
  std::function<Status()> searches[] = {
      [&] { return graph.bfs(3, single); },
      [&] { return graph.bfsBatch(Numbers{1, 2}, batch); },
      [&] { return graph.reach(set, closure); }};
  for (const auto &search : searches) {
    unwrap(search());
    sim::Counters before = *device.counters();
    unwrap(search());
    sim::Counters after = *device.counters();
    EXPECT_EQ(after.launches - before.launches, 1U);
    EXPECT_EQ(after.hostWaits - before.hostWaits, 1U);
    EXPECT_EQ(after.allocations, before.allocations);
  }
}

TEST(Bfs, CrossesOneGridBarrierForEachLevelThatItPushes) {
  // Node 0 starts so many chains that no level is small, nor worth pulling.
  auto countBarriers = [](uint32_t levels) {
    constexpr uint32_t chains = 2100;
    Csr csr{{0}};
    for (uint32_t node = 1; node <= chains * levels; ++node) {
      csr.targets.push_back(node);
      if (node >= chains)
        csr.offsets.push_back(node);
    }
    csr.offsets.resize(chains * levels + 2, chains * levels);
    Device device = unwrap(Device::open({DeviceKind::Sim}));
    DeviceGraph graph = unwrap(DeviceGraph::upload(Primitives(device), csr));
    BfsResult result = unwrap(graph.prepareBfs(/*withParents=*/true));
    uint64_t before = device.counters()->gridBarriers;
    unwrap(graph.bfs(0, result));
    EXPECT_EQ(download(result.depths()).back(), levels);
    return device.counters()->gridBarriers - before;
  };
  EXPECT_EQ(countBarriers(50) - countBarriers(40), 10U);
}

TEST(BfsBatch, ReusesAResultForFewerQueries) {
  Targets().forEachDevice([](const Target &target) {
    DeviceGraph graph = target.upload(Csr{{0, 1, 2, 2}, {1, 2}});
    BfsBatchResult result =
        unwrap(graph.prepareBfsBatch(3, /*withDepths=*/true));
    unwrap(graph.bfsBatch(Numbers{0, 1, 2}, result));
    unwrap(graph.bfsBatch(Numbers{1}, result));
    EXPECT_THAT(unwrap(result.summarize()),
                testing::ElementsAre(BfsSummary{2, 1, 1}));
    EXPECT_EQ(download(unwrap(result.depthsOf(0))), (Numbers{unreached, 0, 1}));
  });
}

/// Frontiers of every size, so that the CPU's threads share pushes, overflow
/// their private lists, sweep and pull.
TEST(Bfs, SearchesGraphsTooLargeToSimulate) {
  checkWithoutSimulator(26, {{Shape::Sparse, 300000},
                             {Shape::Dense, 60000},
                             {Shape::Dense, 60000, true},
                             {Shape::Dumbbell, 40000}});
}

} // namespace
