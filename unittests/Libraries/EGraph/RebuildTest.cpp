//===- RebuildTest.cpp - Congruence closure against the host's ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"

#include <numeric>

using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

/// What a rebuild must leave, worked out from the host's representatives.
struct Expected {
  Expected(const Snapshot &input, const Pairs &unions) : columns(input) {
    OnHost host(input);
    representatives = host.close(unions);
    classCount = host.graph.classCount();
    for (Numbers *column : {&columns.classes, &columns.children})
      for (ClassId &id : *column)
        id = std::ranges::lower_bound(representatives, ClassPair{id, 0})->right;
    std::map<std::pair<uint32_t, Numbers>, uint32_t> firsts;
    for (uint32_t row = 0; row < input.rowCount(); ++row) {
      std::span<const ClassId> children = *columns.childrenOf(row);
      auto [first, isNew] = firsts.try_emplace(
          {input.ops[row], {children.begin(), children.end()}}, row);
      if (isNew)
        distinct.push_back(row);
      if (input.costOf(row) < columns.costOf(first->second))
        columns.costs[first->second] = input.costOf(row);
      if (input.isSubsumed(row))
        columns.subsumed[first->second] = true;
    }
    EXPECT_EQ(distinct.size(), host.nodeCount());
  }

  void check(const DeviceEGraph &graph, const Closure &closure) const {
    EXPECT_EQ(closure.classCount(), classCount);
    EXPECT_TRUE(unwrap(closure.representatives()) == representatives);
    EXPECT_TRUE(same(unwrap(closure.distinctRows()), distinct));
    Snapshot found;
    unwrap(graph.download(found));
    EXPECT_TRUE(same(found.classes, columns.classes));
    EXPECT_TRUE(same(found.children, columns.children));
    EXPECT_EQ(found.costs, columns.costs);
    EXPECT_EQ(found.subsumed, columns.subsumed);
  }

  Snapshot columns;
  Pairs representatives;
  Numbers distinct;
  size_t classCount;
};

/// The simulator takes part if `isSmall`.
void expectTheHosts(Targets &targets, const Snapshot &snapshot,
                    const Pairs &unions, bool isSmall,
                    uint32_t hashMask = UINT32_MAX) {
  Expected expected(snapshot, unions);
  targets.forSome([&](const Target &target) {
    if (target.isSimulated() && !isSmall)
      return;
    DeviceEGraph graph = upload(target, snapshot, hashMask);
    expected.check(graph, unwrap(graph.rebuild(unions)));
  });
}

TEST(Rebuild, FollowsACascadeOfThreeLevels) {
  Snapshot snapshot = snapshotOf({{10, "lit"},
                                  {20, "lit"},
                                  {30, "add", {10, 10}},
                                  {40, "add", {10, 20}},
                                  {50, "mul", {30, 30}},
                                  {60, "mul", {30, 40}}});
  Targets().forEach([&](const Target &target) {
    DeviceEGraph graph = upload(target, snapshot);
    Closure closure = unwrap(graph.rebuild());
    EXPECT_THAT(download(graph.columns().classes),
                ElementsAre(10, 10, 30, 30, 50, 50));
    EXPECT_THAT(download(graph.columns().children),
                ElementsAre(10, 10, 10, 10, 30, 30, 30, 30));
    EXPECT_EQ(unwrap(closure.equivalences()),
              (Pairs{{20, 10}, {40, 30}, {60, 50}}));
    EXPECT_EQ(unwrap(upload(target, {}).rebuild()).nodeCount(), 0u);
  });
}

TEST(Rebuild, AgreesWithTheHostOnRandomEGraphs) {
  Random random(3);
  Targets targets;
  for (uint32_t round = 0; round < 18; ++round) {
    SCOPED_TRACE(round);
    uint32_t classes = round < 15 ? 1 + random.below(250) : 30'000;
    Snapshot snapshot =
        randomSnapshot(random, classes, random.among({1, 2, 100'000}));
    expectTheHosts(
        targets, snapshot,
        randomUnions(random, snapshot, random.below(classes / 3 + 1)),
        classes < 1000);
  }
}

TEST(Rebuild, NeedsNoGoodHash) {
  Random random(4);
  Targets targets;
  for (uint32_t hashMask : {0u, 0u, 0u, 1u, 0xFFFFFF00u, 0xC0000003u}) {
    Snapshot snapshot = randomSnapshot(random, 50);
    addChain(snapshot, 100, 12, "a");
    addChain(snapshot, 200, 12, "b");
    Pairs unions = randomUnions(random, snapshot, 8);
    unions.push_back({100, 200});
    expectTheHosts(targets, snapshot, unions, true, hashMask);
  }
}

TEST(Rebuild, NeverMergesDifferentLiterals) {
  Snapshot snapshot;
  // Half of the literals get ops past the number of rows, and so are hashed.
  for (unsigned unused = 0; unused < 60; ++unused)
    snapshot.registry.intern("unused " + std::to_string(unused));
  for (ClassId id = 0; id < 40; ++id) {
    snapshot.add(id, std::to_string(id));
    snapshot.add(id + 40, "f", {&id, 1});
  }
  Targets().forEachDevice([&](const Target &target) {
    EXPECT_EQ(unwrap(upload(target, snapshot, 0).rebuild()).classCount(), 80u);
  });
}

TEST(Rebuild, FollowsDeepCascades) {
  Targets targets;
  for (uint32_t depth : {60, 100'000}) {
    Snapshot snapshot;
    addChain(snapshot, 0, depth, "a");
    addChain(snapshot, depth + 1, depth, "b");
    expectTheHosts(targets, snapshot, {{0, depth + 1}}, depth < 1000);
    // One class absorbs a chain, link by link.
    expectTheHosts(targets, snapshot, {{0, 1}}, depth < 1000);
  }
}

/// A class absorbs a chain, and has a new root every so often. That renames all
/// its users, whose tombstones fill the table.
TEST(Rebuild, RefillsItsTable) {
  Targets targets;
  for (uint32_t users : {64, 16'000}) {
    Snapshot snapshot;
    addChain(snapshot, 0, 60, "a");
    for (ClassId id = 61; id < 61 + users; ++id)
      snapshot.add(id, std::to_string(id / 2), Numbers{0, id % 2 * 60});
    expectTheHosts(targets, snapshot, {{0, 1}}, users < 1000);
  }
}

/// Over two leaves and one op, wide rows agree in most of their parts with one
/// another and with narrow rows.
TEST(Rebuild, TellsWideRowsApart) {
  Random random(7);
  Snapshot snapshot = snapshotOf({{0, "f"}, {1, "x"}, {2, "y"}});
  for (ClassId id = 3; id < 300; ++id) {
    Numbers children(1 + random.below(7));
    for (ClassId &child : children)
      child = random.below(8) ? 1 + random.below(2) : random.below(id);
    snapshot.add(id, "f", children);
  }
  Targets targets;
  expectTheHosts(targets, snapshot, {}, true);
  expectTheHosts(targets, snapshot, {{1, 2}}, true);
}

/// The host e-graph would read both wide rows in each round.
TEST(Rebuild, FollowsACascadeUnderWideRows) {
  constexpr uint32_t links = 100'000, wide = 2 * links;
  Snapshot snapshot;
  for (ClassId foot : {0u, links}) {
    addChain(snapshot, foot, links - 1, std::to_string(foot));
    Numbers chain(links);
    std::iota(chain.begin(), chain.end(), foot);
    snapshot.add(wide + foot / links, "all", chain);
  }
  Pairs expected;
  for (ClassId id = 0; id < links; ++id)
    expected.push_back({links + id, id});
  expected.push_back({wide + 1, wide});
  Targets().forEachDevice([&](const Target &target) {
    if (target.isSimulated())
      return;
    DeviceEGraph graph = upload(target, snapshot);
    Closure closure = unwrap(graph.rebuild(Pairs{{0, links}}));
    EXPECT_TRUE(unwrap(closure.equivalences()) == expected);
  });
}

TEST(Rebuild, TakesOneLargeBucket) {
  Targets targets;
  for (uint32_t rows : {1500, 50'000}) {
    Snapshot snapshot;
    for (ClassId id = 0; id < rows; ++id) {
      snapshot.add(id, "x", {}, rows - id);
      snapshot.add(rows + id, "f", {&id, 1}, -1.0 * id, id == 7);
    }
    expectTheHosts(targets, snapshot, {}, rows < 2000);
  }
}

TEST(Rebuild, ReadsMemoryInProportionToItsInput) {
  auto cascade = [](uint32_t depth) {
    Snapshot snapshot;
    addChain(snapshot, 0, depth, "a");
    addChain(snapshot, depth + 1, depth, "a");
    return snapshot;
  };
  auto bucket = [](uint32_t rows) {
    Snapshot snapshot;
    for (ClassId id = 0; id < rows; ++id) {
      snapshot.add(id, "x", {});
      snapshot.add(rows + id, "f", {&id, 1});
    }
    return snapshot;
  };
  Targets().forEachDevice([&](const Target &target) {
    if (!target.isSimulated())
      return;
    const auto &device = target.primitives.device();
    auto sectorsFor = [&](const Snapshot &snapshot) {
      uint64_t before = device.counters()->memorySectors;
      unwrap(upload(target, snapshot).rebuild());
      return device.counters()->memorySectors - before;
    };
    EXPECT_LT(sectorsFor(cascade(1200)), 5 * sectorsFor(cascade(300)));
    EXPECT_LT(sectorsFor(bucket(8000)), 5 * sectorsFor(bucket(2000)));
  });
}

TEST(Rebuild, GoesOnFromAnEarlierOne) {
  Random random(5);
  Snapshot snapshot = randomSnapshot(random, 120, 1000);
  Pairs first = randomUnions(random, snapshot, 15),
        second = randomUnions(random, snapshot, 15), both = first;
  both.insert(both.end(), second.begin(), second.end());
  Pairs expected = OnHost(snapshot).close(both);
  Targets().forEachDevice([&](const Target &target) {
    DeviceEGraph graph = upload(target, snapshot);
    unwrap(graph.rebuild(first));
    EXPECT_THAT(messageOf(graph.rebuild(Pairs{{0, 0}, {0, 7}})),
                HasSubstr("union 1 has the id 7, which names no class"));
    EXPECT_EQ(unwrap(unwrap(graph.rebuild(second)).representatives()),
              expected);
    Extraction extraction = unwrap(graph.extract());
    for (auto [id, smallest] : expected)
      EXPECT_EQ(extraction.find(id)->row, extraction.find(smallest)->row);
  });
}

TEST(Rebuild, SeesColumnsThatWereChangedInPlace) {
  Snapshot snapshot =
      snapshotOf({{0, "x"}, {1, "f", {0, 0}}, {2, "g", {0, 0}}, {3, "g"}});
  Targets().forEachDevice([&](const Target &target) {
    DeviceEGraph graph = upload(target, snapshot);
    unwrap(graph.columns().childCounts.upload(Numbers{0, 4, 0, 0}));
    EXPECT_EQ(unwrap(unwrap(graph.rebuild()).equivalences()), (Pairs{{3, 2}}));
  });
}

TEST(Rebuild, ReturnsToTheHostEGraph) {
  Targets().forEachDevice([](const Target &target) {
    HostEGraph host;
    auto add = [&](const char *text) {
      return unwrap(host.add(unwrap(parseTerm(text))));
    };
    ClassId left = add("(g (f a) 1)"), right = add("(g (f b) 1)");
    ClassId other = add("(g (f b) 2)");
    DeviceEGraph graph = upload(target, host.snapshot());
    Closure closure = unwrap(graph.rebuild(Pairs{{add("a"), add("b")}}));
    EXPECT_EQ(host.applyEquivalences(unwrap(closure.equivalences())),
              (ApplyReport{3, 3, 3, 0}));
    EXPECT_EQ(host.find(left), host.find(right));
    EXPECT_NE(host.find(left), host.find(other));
    EXPECT_EQ(host.nodeCount(), closure.nodeCount());
  });
}

} // namespace
