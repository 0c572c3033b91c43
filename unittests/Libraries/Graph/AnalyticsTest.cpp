//===- AnalyticsTest.cpp - The graph suite against serial versions --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/SerialAnalytics.h"
#include "Libraries/Targets.h"
#include "Vyre/Runtime/Graph/GraphFile.h"

#include <cmath>
#include <fstream>

using namespace vyre::rt;
using namespace vyre::test;

namespace {

class Analytics : public testing::Test {
protected:
  using Check = std::function<void(const DeviceGraph &)>;

  /// Small graphs meet many launch shapes. Large ones, on which quadratic work
  /// would not end, meet each device but the simulator once.
  void on(const Csr &graph, const Check &check) {
    auto body = [&](const Target &target) {
      if (isSmall(graph) || !target.isSimulated())
        check(target.upload(graph));
    };
    if (isSmall(graph))
      targets.forSome(body);
    else
      targets.forEachDevice(body);
  }
  static bool isSmall(const Csr &graph) { return graph.nodeCount() <= 300; }

  void forEachCase(const std::function<void(const GraphCase &)> &body) {
    for (const std::vector<GraphCase> &cases :
         {tinyCases(), starCases(300), starCases(50'000),
          chainCases(random, 12), chainCases(random, 50'000),
          randomCases(random, 70), randomCases(random, 5000)})
      for (const GraphCase &each : cases) {
        SCOPED_TRACE(each.name + " with " +
                     std::to_string(each.graph.nodeCount()) + " nodes");
        body(each);
      }
  }

  void checkPaths(const Csr &graph, uint32_t source,
                  const PathOptions &options = {}) {
    Reals expected = reference::shortestPaths(graph, source);
    on(graph, [&](const DeviceGraph &uploaded) {
      Distances found = unwrap(uploaded.shortestPaths(source, options));
      EXPECT_TRUE(near(realsOf(found.values), expected, 0));
      EXPECT_GT(found.delta, 0);
      if (graph.arcCount() > 0) {
        EXPECT_EQ(std::holds_alternative<Buffer<double>>(found.values),
                  std::holds_alternative<std::vector<double>>(graph.weights));
      }
    });
  }

  void checkRanks(const Csr &graph, const PageRankOptions &options) {
    reference::Ranks expected = reference::pageRank(graph, options);
    on(graph, [&](const DeviceGraph &uploaded) {
      PageRanks found = unwrap(uploaded.pageRank(options));
      EXPECT_TRUE(near(realsOf(found.scores), expected.scores, rankTolerance));
      if (graph.nodeCount() > 0) {
        EXPECT_EQ(found.iterations, expected.iterations);
        EXPECT_EQ(found.converged, expected.converged);
      }
    });
  }

  void checkBetweenness(const Csr &graph, const Numbers &sources) {
    Reals expected = reference::betweenness(graph, sources);
    on(graph, [&](const DeviceGraph &uploaded) {
      EXPECT_TRUE(
          near(realsOf(unwrap(uploaded.betweenness(sources))), expected));
    });
  }

  static constexpr double rankTolerance = 1e-6;
  Targets targets;
  Random random{15};
};

/// 0 -> 1 -> 2 and so on, with these weights.
template <typename T>
Csr pathOf(std::vector<T> weights) {
  Arcs arcs;
  for (uint32_t node = 0; node < weights.size(); ++node)
    arcs.emplace_back(node, node + 1);
  Csr graph = graphOf(arcs.size() + 1, arcs);
  graph.weights = std::move(weights);
  return graph;
}

TEST_F(Analytics, FindsShortestPaths) {
  size_t turn = 0;
  forEachCase([&](const GraphCase &each) {
    Weighting weighting = allWeightings[turn++ % std::size(allWeightings)];
    if (each.graph.nodeCount() > 0)
      checkPaths(withWeights(random, each.graph, weighting), each.source);
  });
}

TEST_F(Analytics, FindsTheSamePathsWithAnyDelta) {
  for (uint32_t nodes : {24, 2000})
    for (Weighting weighting : allWeightings) {
      GraphCase each = randomCases(random, nodes)[nodes > 24 ? 2 : 1];
      Csr graph = withWeights(random, each.graph, weighting);
      checkPaths(graph, each.source);
      for (double delta : {5e-324, 3.0, 1e308}) {
        SCOPED_TRACE(testing::Message()
                     << "weighting " << int(weighting) << ", delta " << delta);
        checkPaths(graph, each.source, {delta});
      }
    }
}

TEST_F(Analytics, NarrowsBucketsThatKeepVisitingTheirNodes) {
  // The source leads to each node of a chain, by an arc twice as long as the
  // way along it. In one bucket, each round would improve all the nodes that
  // are left.
  auto fanOf = [&]<typename T>(uint32_t nodes, T unit) {
    Arcs arcs;
    std::vector<T> weights;
    for (uint32_t node = 1; node < nodes; ++node) {
      arcs.emplace_back(0, node);
      weights.push_back(unit * (2 * node - 1));
    }
    for (uint32_t node = 1; node + 1 < nodes; ++node) {
      arcs.emplace_back(node, node + 1);
      weights.push_back(unit);
    }
    Csr graph = graphOf(nodes, arcs);
    graph.weights = weights;
    return graph;
  };
  for (uint32_t nodes : {100, 200'000})
    for (double delta : {1e-12, 1e9}) {
      checkPaths(fanOf(nodes, 3U), 0, {delta});
      checkPaths(fanOf(nodes, 0.5), 0, {delta});
    }
}

TEST_F(Analytics, WidensDistances) {
  // The greatest 32-bit integer is a distance like any other.
  checkPaths(pathOf<uint32_t>({UINT32_MAX}), 0);
  checkPaths(pathOf<uint32_t>({UINT32_MAX - 1, 1, 1, UINT32_MAX}), 0);
  checkPaths(pathOf<uint64_t>({1ULL << 63, (1ULL << 63) - 3, 1}), 0);
  checkPaths(pathOf<double>({5e-324, 1e-300, 1, 1e308}), 0);
}

TEST_F(Analytics, IgnoresADetourThatOverflows) {
  Csr graph = graphOf(4, {{0, 1}, {0, 3}, {1, 2}, {3, 2}});
  graph.weights = std::vector<uint32_t>{2, 7, UINT32_MAX, 1};
  checkPaths(graph, 0);
  graph.weights = std::vector<uint64_t>{2, 7, UINT64_MAX, 1};
  checkPaths(graph, 0);
  graph.weights = std::vector<double>{1e308, 1.5e308, 1e308, 1};
  checkPaths(graph, 0);
}

TEST_F(Analytics, RefusesADistanceThatOverflows) {
  for (const Csr &graph :
       {pathOf<uint64_t>({1ULL << 63, 1ULL << 63}),
        pathOf<uint64_t>({UINT64_MAX - 1, 1}), pathOf<double>({1e308, 1e308})})
    on(graph, [](const DeviceGraph &uploaded) {
      EXPECT_FALSE(uploaded.shortestPaths(0));
      EXPECT_TRUE(uploaded.shortestPaths(1));
    });
}

TEST_F(Analytics, RefusesBadArguments) {
  on(graphOf(2, {{0, 1}}), [](const DeviceGraph &graph) {
    auto isRefused = failsWith(invalid, "");
    EXPECT_THAT(graph.shortestPaths(2), isRefused);
    EXPECT_THAT(graph.betweenness(Numbers{0, 2}), isRefused);
    for (double delta : {0.0, -1.0, double(NAN)})
      EXPECT_THAT(graph.shortestPaths(0, {delta}), isRefused);
    for (double damping : {-0.1, 1.1, double(NAN)})
      EXPECT_THAT(graph.pageRank({.damping = damping}), isRefused);
  });
}

TEST_F(Analytics, FindsWeakComponents) {
  forEachCase([&](const GraphCase &each) {
    Numbers expected = reference::components(each.graph);
    on(each.graph, [&](const DeviceGraph &graph) {
      EXPECT_TRUE(same(download(unwrap(graph.components())), expected));
    });
  });
}

TEST_F(Analytics, FindsStrongComponents) {
  forEachCase([&](const GraphCase &each) {
    Numbers expected = reference::strongComponents(each.graph);
    on(each.graph, [&](const DeviceGraph &graph) {
      EXPECT_TRUE(same(download(unwrap(graph.strongComponents())), expected));
    });
  });
}

TEST_F(Analytics, RanksPages) {
  forEachCase([&](const GraphCase &each) {
    checkRanks(each.graph, {.maxIterations = 3, .tolerance = 0});
  });
}

TEST_F(Analytics, RanksPagesUntilALimit) {
  for (uint32_t nodes : {24, 2000}) {
    Csr graph = withWeights(random, randomCases(random, nodes)[0].graph,
                            Weighting::Small);
    checkRanks(graph, {.tolerance = 1e-3});
    checkRanks(graph, {.maxIterations = 2});
    checkRanks(graph, {.maxIterations = 0});
    checkRanks(graph, {.damping = 0});
    checkRanks(graph, {.damping = 1, .maxIterations = 4, .tolerance = 0});
  }
}

TEST_F(Analytics, CountsTriangles) {
  forEachCase([&](const GraphCase &each) {
    uint64_t expected = reference::countTriangles(each.graph);
    on(each.graph, [&](const DeviceGraph &graph) {
      EXPECT_EQ(unwrap(graph.countTriangles()), expected);
    });
  });
}

TEST_F(Analytics, SumsDependencies) {
  forEachCase([&](const GraphCase &each) {
    uint32_t nodes = each.graph.nodeCount();
    checkBetweenness(each.graph, nodes
                                     ? Numbers{each.source, random.below(nodes)}
                                     : Numbers());
  });
  checkBetweenness(makeLadder(2), {});
  checkBetweenness(makeLadder(2), {0, 1, 0});
}

TEST_F(Analytics, CountsMorePathsThanANumberHolds) {
  // Past 64 bits, a float and a double.
  for (uint32_t diamonds : {66, 200, 1100})
    checkBetweenness(makeLadder(diamonds), {0});
}

TEST_F(Analytics, AgreesWithLdbc) {
  std::filesystem::path folder = testData() / "graphs/ldbc";
  if (!std::filesystem::exists(folder))
    GTEST_SKIP() << "there is no test data in " << folder;
  for (bool undirected : {false, true}) {
    std::string stem =
        folder / (undirected ? "example-undirected" : "example-directed");
    SCOPED_TRACE(stem);
    GraphFile file = unwrap(
        readGraph(stem + ".e", {.undirected = undirected, .weights = true}));
    unwrap(readNodes(stem + ".v", file));
    auto published = [&](const char *suffix) {
      Reals values(file.nodeCount(), NAN);
      std::ifstream stream(stem + suffix);
      for (std::string id, value; stream >> id >> value;)
        values[unwrap(file.resolve(id))] = std::stold(value);
      return values;
    };
    uint32_t source = unwrap(file.resolve(undirected ? "2" : "1"));
    on(file.csr, [&](const DeviceGraph &graph) {
      EXPECT_TRUE(near(realsOf(unwrap(graph.shortestPaths(source)).values),
                       published("-SSSP")));
      PageRanks ranks =
          unwrap(graph.pageRank({.maxIterations = 2, .tolerance = 0}));
      EXPECT_TRUE(near(realsOf(ranks.scores), published("-PR"), rankTolerance));
      Reals leaders;
      for (uint32_t leader : download(unwrap(graph.components())))
        leaders.push_back(std::stold(file.idOf(leader)));
      EXPECT_TRUE(near(leaders, published("-WCC"), 0));
    });
  }
}

} // namespace
