//===- ReachTest.cpp - Bounded closures of sets ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Checks.h"

using namespace vyre::rt;
using namespace vyre::test;

namespace {

TEST(Reach, GivesTheKnownAnswers) {
  Csr diamond{{0, 2, 3, 4, 4}, {1, 2, 3, 3}, {1, 1, 1, 1}};
  Csr chain{{0, 1, 2, 3, 3}, {1, 2, 3}, {1, 1, 1}};
  struct Case {
    const char *name;
    const Csr &graph;
    uint32_t from, maxSteps, to;
    ReachSummary summary;
  };
  const Case cases[] = {
      {"diamond", diamond, 1, 4, 15, {true, true, 3}},
      {"empty seed", chain, 0, 8, 0, {false, true, 1}},
      {"budget too small", chain, 1, 2, 7, {true, false, 2}},
      {"budget exact", chain, 1, 3, 15, {true, false, 3}},
      {"budget ample", chain, 1, 8, 15, {true, true, 4}},
      {"seed already closed", chain, 15, 8, 15, {false, true, 1}}};
  Targets targets;
  for (const Case &known : cases) {
    SCOPED_TRACE(known.name);
    SearchLimits limits{.maxSteps = known.maxSteps};
    reference::Closure expected{{known.to}, {known.summary}};
    reference::Closure model =
        reference::reach(known.graph, {known.from}, 1, limits);
    EXPECT_EQ(model.sets, expected.sets);
    EXPECT_EQ(model.summaries, expected.summaries);

    targets.forSome([&](const Target &target) {
      DeviceGraph graph = target.upload(known.graph);
      Words from = target.upload(Numbers{known.from});
      ReachResult result = unwrap(graph.prepareReach());
      unwrap(graph.reach(from, result, limits));
      checkClosure(result, expected);
      for (BatchStrategy strategy : strategies) {
        result = unwrap(graph.prepareReach());
        unwrap(graph.reachBatch(from, result, limits, {strategy}));
        checkClosure(result, expected);
      }
    });
  }
}

/// From one node without limits, and then from any set with some.
Targets::Body checkReach(Random &random, const Csr &csr) {
  uint32_t nodes = csr.nodeCount();
  std::pair<Numbers, SearchLimits> queries[] = {
      {bitsOf({0}, nodes), {}}, {random.sets(nodes, 1), random.limits()}};
  return [=](const Target &target) {
    DeviceGraph graph = target.upload(csr);
    ReachResult result = unwrap(graph.prepareReach());
    for (const auto &[from, limits] : queries) {
      unwrap(graph.reach(target.upload(from), result, limits));
      checkClosure(result, reference::reach(csr, from, 1, limits));
    }
  };
}

TEST(Reach, MatchesTheReference) {
  Random random(6);
  Targets targets;
  for (const auto &recipes : {smallGraphs(), smallGraphs(), largeGraphs()})
    for (const GraphRecipe &recipe : recipes) {
      SCOPED_TRACE(recipe);
      targets.forSome(checkReach(random, makeGraph(random, recipe)));
    }
}

Targets::Body checkBatch(Random &random, const Csr &csr, uint32_t queries,
                         const SearchLimits &limits,
                         const BatchOptions &options) {
  Numbers from = random.sets(csr.nodeCount(), queries);
  reference::Closure expected = reference::reach(csr, from, queries, limits);
  return [=](const Target &target) {
    SCOPED_TRACE(testing::Message()
                 << queries << " queries, strategy " << int(options.strategy));
    DeviceGraph graph = target.upload(csr);
    ReachResult result = unwrap(graph.prepareReach(queries));
    unwrap(result.sets().upload(Numbers(from.size(), dirt)));
    unwrap(graph.reachBatch(target.upload(from), result, limits, options));
    checkClosure(result, expected);
  };
}

TEST(ReachBatch, TakesAnyNumberOfQueries) {
  Random random(7);
  Targets targets;
  Csr csr = makeGraph(random, {Shape::Sparse, 70, true});
  for (BatchStrategy strategy : strategies) {
    for (uint32_t queries : {0, 1, 63, 64, 65, 130})
      targets.forSome(checkBatch(random, csr, queries, {6, 3}, {strategy}));
    targets.forSome(checkBatch(random, csr, 12, {}, {strategy, 5}));
  }
}

TEST(ReachBatch, MatchesTheReference) {
  Random random(8);
  Targets targets;
  for (BatchStrategy strategy : strategies) {
    for (const GraphRecipe &recipe : smallGraphs()) {
      SCOPED_TRACE(recipe);
      targets.forSome(checkBatch(random, makeGraph(random, recipe), 5,
                                 random.limits(), {strategy}));
    }
    for (const GraphRecipe &recipe : largeGraphs()) {
      SCOPED_TRACE(recipe);
      targets.forSome(
          checkBatch(random, makeGraph(random, recipe), 3, {}, {strategy}));
    }
  }
}

/// The first 64 queries end at once and share a traversal; the next go deep.
TEST(ReachBatch, TurnsToTasksMidway) {
  Random random(9);
  Csr csr = makeGraph(random, {Shape::Chain, 100});
  Numbers from;
  for (uint32_t query = 0; query < 66; ++query)
    for (uint32_t word :
         bitsOf({query < 64 ? 99 - query % 4 : query - 64}, 100))
      from.push_back(word);
  Targets().forEachDevice([&](const Target &target) {
    DeviceGraph graph = target.upload(csr);
    ReachResult result = unwrap(graph.prepareReach(66));
    unwrap(graph.reachBatch(target.upload(from), result));
    checkClosure(result, reference::reach(csr, from, 66));
  });
}

} // namespace
