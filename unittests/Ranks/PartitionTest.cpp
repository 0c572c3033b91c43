//===- PartitionTest.cpp - Jobs on a graph that ranks share ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Cases.h"
#include "Ranks/Checks.h"

#include <bit>
#include <numeric>
#include <set>

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;

namespace {

/// Runs each case on 1, 2, 3 and 8 ranks. The simulator gets one of those.
void forEachSplit(const std::vector<GraphCase> &cases, auto check) {
  constexpr unsigned counts[] = {2, 3, 8, 1};
  Targets targets;
  size_t turn = 0;
  for (const GraphCase &each : cases) {
    unsigned chosen = counts[turn++ % std::size(counts)];
    targets.forEachDevice([&](const Target &target) {
      for (unsigned count : counts) {
        if (target.isSimulated() && count != chosen)
          continue;
        bool hadFailed = testing::Test::HasFailure();
        unwrap(onPartition(
            target, each.graph, count,
            [&](PartitionedGraph &graph) { return check(each, graph); }));
        EXPECT_EQ(testing::Test::HasFailure(), hadFailed)
            << each.name << " on " << count << " ranks";
      }
    });
  }
}

std::vector<GraphCase> sharedCases(uint32_t chainNodes) {
  Random random(5);
  std::vector<GraphCase> cases = tinyCases();
  for (const std::vector<GraphCase> &more :
       {starCases(300), chainCases(random, chainNodes),
        randomCases(random, 500)})
    cases.insert(cases.end(), more.begin(), more.end());
  return cases;
}

TEST(Partitioned, Searches) {
  forEachSplit(sharedCases(12), [](const GraphCase &each, auto &graph) {
    return checkSharedBfs(each.graph, graph,
                          each.graph.nodeCount() ? Numbers{each.source}
                                                 : Numbers());
  });
}

TEST(Partitioned, SearchesWithKindsLimitsAndManySources) {
  Random random(6);
  std::vector<GraphCase> cases;
  for (Shape shape : {Shape::Sparse, Shape::Dense, Shape::Hubs})
    for (bool symmetric : {false, true})
      cases.push_back(
          {"kinds", makeGraph(random, {shape, 400, true, symmetric})});
  forEachSplit(cases, [](const GraphCase &each, auto &graph) -> Status {
    VYRE_TRY(checkSharedBfs(each.graph, graph, {7, 390, 7, 200}, {0b101, 3}));
    return checkSharedBfs(each.graph, graph, {9}, {0b011, 0});
  });
}

TEST(Partitioned, HeedsKindsOnRanksWithArcsInOneDirection) {
  // The first nodes have all the arcs, which lead to the others.
  Arcs arcs;
  for (uint32_t node = 2; node < 300; ++node)
    arcs.emplace_back(node / 150, node);
  Csr csr = graphOf(300, arcs);
  for (uint32_t target : csr.targets)
    csr.kinds.push_back(target % 3);
  forEachSplit(
      {{"sinks", csr}}, [](const GraphCase &each, auto &graph) -> Status {
        VYRE_TRY(checkSharedBfs(each.graph, graph, {0, 1}, {.allowMask = 1}));
        return checkSharedBfs(each.graph, graph, {1});
      });
}

TEST(Partitioned, SearchesPushSweepAndPull) {
  // A root, a fan whose arcs are too few to pull along, and then a dense rest.
  constexpr uint32_t nodes = 9000;
  Random random(7);
  Arcs arcs;
  for (uint32_t node = 1; node < nodes; ++node) {
    if (node % 150 == 0)
      arcs.emplace_back(0, node);
    for (uint32_t i = 0; i < (node % 150 ? 10 : 80); ++i)
      arcs.emplace_back(node, random.below(nodes));
  }
  std::set<std::string_view> rounds;
  forEachSplit({{"fan", graphOf(nodes, arcs)}},
               [&](const GraphCase &each, PartitionedGraph &graph) {
                 graph.observe([&](Round round) { rounds.insert(round.name); });
                 return checkSharedBfs(each.graph, graph, {0});
               });
  EXPECT_THAT(rounds, testing::IsSupersetOf({"push", "sweep", "pull"}));
}

TEST(Partitioned, FindsComponents) {
  forEachSplit(sharedCases(700), [](const GraphCase &each, auto &graph) {
    return checkSharedComponents(each.graph, graph);
  });
}

TEST(Partitioned, RanksPages) {
  forEachSplit(sharedCases(70),
               [](const GraphCase &each, auto &graph) -> Status {
                 VYRE_TRY(checkSharedPageRank(each.graph, graph, {0.85, 3, 0}));
                 return checkSharedPageRank(each.graph, graph, {0.02, 9, 1e-7});
               });
}

TEST(Partitioned, ExchangesUpdates) {
  Random random(8);
  std::vector<GraphCase> cases = randomCases(random, 200);
  cases.push_back({"two nodes", graphOf(2, {{0, 1}, {0, 1}})});
  forEachSplit(cases, [](const GraphCase &each, auto &graph) {
    return checkExchange(each.graph, graph);
  });
}

Target cpuTarget() {
  return {"cpu", Primitives(unwrap(Device::open({DeviceKind::Cpu, 1})))};
}

TEST(Partitioned, BalancesArcs) {
  // The first twentieth of the nodes has half of the arcs.
  Arcs arcs;
  for (uint32_t node = 0; node < 2000; ++node)
    for (uint32_t i = 0; i < 2000 / (node + 4) + 2; ++i)
      arcs.emplace_back(node, (node + 1 + i % 3) % 2000);
  Csr csr = graphOf(2000, arcs);
  unwrap(onPartition(cpuTarget(), csr, 4, [&](PartitionedGraph &graph) {
    EXPECT_NEAR(graph.forward().targets.size(), csr.arcCount() / 4.0,
                csr.arcCount() / 12.0);
    return Status();
  }));
}

TEST(Partitioned, JoinsChainsInFewRoundsThatShrink) {
  constexpr uint32_t nodes = 20000;
  Numbers order(nodes);
  std::iota(order.begin(), order.end(), 0);
  Random random(9);
  for (bool isShuffled : {false, true}) {
    for (uint32_t left = nodes; isShuffled && left > 1; --left)
      std::swap(order[left - 1], order[random.below(left)]);
    Arcs arcs;
    for (uint32_t i = 1; i < nodes; ++i)
      arcs.emplace_back(order[i - 1], order[i]);
    Csr csr = graphOf(nodes, arcs);
    for (unsigned count : {2, 16}) {
      // Of all ranks together, for each round that joins.
      std::vector<uint64_t> bytes;
      uint64_t notices = 0;
      unwrap(onPartition(cpuTarget(), csr, count, [&](PartitionedGraph &graph) {
        graph.observe([&, next = size_t(0)](Round round) mutable {
          if (round.name != "join")
            return;
          bytes.resize(std::max(bytes.size(), ++next));
          bytes[next - 1] += round.traffic.bytes;
          notices = std::max(notices, round.traffic.notices);
        });
        return checkSharedComponents(csr, graph);
      }));
      ASSERT_FALSE(bytes.empty());
      EXPECT_LE(bytes.size(), std::bit_width(nodes));
      EXPECT_LE(notices, 16U * std::bit_width(count));
      // The last round also tells all earlier nodes their roots.
      for (size_t i = 1; i + 1 < bytes.size(); ++i)
        EXPECT_LT(bytes[i], bytes[i - 1] / 2);
    }
  }
}

TEST(Partitioned, JoinsSetsThatOnlyLaterArcsConnect) {
  // A node's first two arcs stay among a few nodes, and some have a third.
  constexpr uint32_t nodes = 600, groups = 200;
  Random random(10);
  std::vector<GraphCase> cases;
  for (uint32_t rarity : {1, 3, 8}) {
    Arcs arcs;
    for (uint32_t node = 0; node < nodes; ++node) {
      arcs.insert(arcs.end(), 2, {node, (node + groups) % nodes});
      if (random.below(rarity) == 0)
        arcs.emplace_back(node, random.below(nodes));
    }
    cases.push_back({"groups", graphOf(nodes, arcs)});
  }
  forEachSplit(cases, [](const GraphCase &each, auto &graph) {
    return checkSharedComponents(each.graph, graph);
  });
}

TEST(Partitioned, SendsEachGhostOnce) {
  // A clique among 64 nodes, so each of two ranks has 32 ghosts.
  Arcs arcs;
  for (uint32_t i = 0; i < 64 * 64; ++i)
    arcs.emplace_back(i / 64, i % 64);
  unwrap(onPartition(
      cpuTarget(), graphOf(64, arcs), 2,
      [&](PartitionedGraph &graph) -> Status {
        const Device &device = graph.exchange().primitives().device();
        const Words &targets = graph.forward().targets;
        Words ones = unwrap(device.upload(Numbers(targets.size(), 1))),
              length = unwrap(device.upload(Numbers{32 * 64}));
        auto zeros = [&](size_t size) {
          return unwrap(device.zeros<uint32_t>(size));
        };
        auto sent =
            [&, last = graph.exchange().ranks().traffic().bytes]() mutable {
              uint64_t now = graph.exchange().ranks().traffic().bytes;
              return now - std::exchange(last, now);
            };
        VYRE_TRY(graph.exchange().toOwners<uint32_t>(
            Combine::Add, {{targets, length}, ones}, zeros(64),
            {zeros(32), zeros(1)}));
        EXPECT_EQ(sent(), 32U * 8);
        VYRE_TRY(graph.exchange().bitsToOwners(zeros(2)));
        EXPECT_EQ(sent(), 4U);
        return {};
      }));
}

TEST(Partitioned, RefusesBadShares) {
  Target target = cpuTarget();
  auto build = [&](const EdgeShare &first, const EdgeShare &second) {
    return messageOf(onRanks(2, [&](const Ranks &ranks) -> Status {
      VYRE_TRY(PartitionedGraph::build(target.primitives, ranks,
                                       ranks.rank() ? second : first));
      return {};
    }));
  };
  EXPECT_THAT(build({3}, {4}), HasSubstr("differ in their number of nodes"));
  EXPECT_THAT(build({3}, {3, false, {0, 3}, {{0, 1}}}),
              HasSubstr("rank 1 has the node 3"));
  EXPECT_THAT(build({3}, {3, false, {0}, {{0, 1}}}),
              HasSubstr("rank 1 has the place 1"));
  EXPECT_THAT(build({3, false, {0}, {{0, 0}}}, {3, false, {0}, {{0, 0}}, {1}}),
              HasSubstr("expected a kind for each of the 1 edges of rank 0"));
  EXPECT_THAT(build({uint64_t(1) << 40}, {uint64_t(1) << 40}),
              HasSubstr("use more ranks"));
}

TEST(Partitioned, AFaultOnOneRankIsAnErrorOnAll) {
  Csr csr = graphOf(90, {{0, 89}, {89, 45}, {45, 0}});
  Targets().forEachDevice([&](const Target &target) {
    Status status = onPartition(target, csr, 3, [&](PartitionedGraph &graph) {
      const Partition &partition = graph.partition();
      Words slots = target.upload(Numbers{partition.rank == 1 ? 1000U : 0});
      return graph.exchange()
          .toOwners<uint32_t>(Combine::Min,
                              {{slots, target.upload(Numbers{1})}, slots},
                              target.dirty(partition.slotCount()),
                              {target.dirty(90), target.dirty(1)})
          .map([](uint64_t) {});
    });
    EXPECT_THAT(status, failsWith(ErrorKind::Fault, "rank 1: "));
  });
}

TEST(Partitioned, RefusesBadCalls) {
  Target target = cpuTarget();
  auto call = [&](const OnPartition &body) {
    return onPartition(target, graphOf(5, {{0, 4}}), 2, body);
  };
  EXPECT_THAT(call([](PartitionedGraph &graph) {
                PartitionedBfs result = unwrap(graph.prepareBfs());
                return graph.bfs(std::vector<uint64_t>{5}, result);
              }),
              failsWith(invalid, "expected a node below 5 as a source"));
  EXPECT_THAT(call([](PartitionedGraph &graph) {
                return graph.pathTo(unwrap(graph.prepareBfs(true)), 0)
                    .map([](const auto &) {});
              }),
              failsWith(invalid, "no finished search"));
  EXPECT_THAT(call([&](PartitionedGraph &graph) {
                return graph.exchange().toGhosts(target.dirty(5));
              }),
              failsWith(invalid, "expected 64 values"));
}

} // namespace
