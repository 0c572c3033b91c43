//===- PlanTest.cpp - Signatures, plans, equivalences and unions ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"

#include <set>

using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;
using Reason = PlanError::Reason;

namespace {

template <typename T>
T unwrapPlan(PlanResult<T> result) {
  return unwrap<T>(std::move(result));
}

Snapshot equalLeaves(uint32_t count) {
  Snapshot snapshot;
  for (ClassId id = 0; id < count; ++id)
    snapshot.add(id, "lit");
  return snapshot;
}

TEST(BucketPlan, CutsPairsIntoWaves) {
  Snapshot snapshot = equalLeaves(5);
  BucketPlan plan = unwrapPlan(
      planBuckets(snapshot.counts(), unwrap(signaturesOf(snapshot)), {2, 2}));
  EXPECT_THAT(plan.buckets, ElementsAre(Bucket{signatureOf(0, {}), 0, 5, 10}));
  EXPECT_THAT(plan.bucketRows, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(plan.waves, ElementsAre(Wave{0, 0, 4, 2}, Wave{0, 4, 4, 2},
                                      Wave{0, 8, 2, 1}));
  EXPECT_EQ(plan.totalPairs, 10u);
  EXPECT_EQ(plan.totalBlocks, 5u);
  uint64_t number = 0;
  for (uint32_t i = 0; i < 5; ++i)
    for (uint32_t j = i + 1; j < 5; ++j)
      EXPECT_EQ(plan.buckets[0].pairAt(number++), std::pair(i, j));
}

TEST(BucketPlan, SortsBySignatureAndCountsIn64Bits) {
  BucketPlan plan = unwrapPlan(planBuckets({6}, Numbers{9, 4, 9, 7, 4, 9}));
  EXPECT_THAT(plan.buckets,
              ElementsAre(Bucket{4, 0, 2, 1}, Bucket{9, 2, 3, 3}));
  EXPECT_THAT(plan.bucketRows, ElementsAre(1, 4, 0, 2, 5));

  plan = unwrapPlan(planBuckets({100'000}, Numbers(100'000)));
  EXPECT_EQ(plan.totalPairs, 4'999'950'000u);
  EXPECT_EQ(plan.waves.size(), 299u);
  EXPECT_EQ(plan.buckets[0].pairAt(plan.totalPairs - 1),
            std::pair(99'998u, 99'999u));
}

TEST(BucketPlan, HasAReasonForEachError) {
  Numbers equal(100'000);
  auto reasonOf = [&](size_t rows, PlanOptions options) {
    return planBuckets({rows}, equal, options).error().reason;
  };
  EXPECT_EQ(reasonOf(100'000, {0, 1}), Reason::ZeroThreads);
  EXPECT_EQ(reasonOf(100'000, {1, 0}), Reason::ZeroBlocks);
  EXPECT_EQ(reasonOf(100'000, {1, 1}), Reason::CountOverflow);
  EXPECT_EQ(reasonOf(size_t{1} << 32, {}), Reason::CountOverflow);
  EXPECT_EQ(reasonOf(7, {}), Reason::RowCountMismatch);

  Targets().forEachDevice([](const Target &target) {
    DeviceEGraph graph = upload(target, snapshotOf({{1, "a"}, {2, "f", {1}}}));
    auto expect = [&](std::initializer_list<Row> image, Reason reason,
                      const char *message) {
      PlanError error = graph.planBuckets(snapshotOf(image)).error();
      EXPECT_EQ(error.reason, reason);
      EXPECT_EQ(error.message, message);
    };
    expect({{1, "a"}}, Reason::RowCountMismatch,
           "the row count is 1, but the device's is 2");
    expect({{1, "a"}, {2, "b"}}, Reason::ChildCountMismatch,
           "the child count is 0, but the device's is 1");
    expect({{1, "a"}, {1, "f", {1}}}, Reason::ClassCountMismatch,
           "the class count is 1, but the device's is 2");
    EXPECT_EQ(graph.findEquivalences({}).error().reason,
              Reason::RowCountMismatch);

    BucketPlan forged{graph.counts(), {{0, 0, 2, 1}}, {0, 7}, {{0, 0, 1, 1}}};
    EXPECT_THAT(graph.findEquivalences(forged).error().message,
                HasSubstr("out of bounds"));
  });
}

TEST(Signatures, AreTheHostsAndFollowTheColumns) {
  Random random(1);
  Snapshot snapshot = randomSnapshot(random, 150, 3);
  Pairs unions = randomUnions(random, snapshot, 20);
  Targets().forSome([&](const Target &target) {
    Snapshot image = snapshot;
    DeviceEGraph graph = upload(target, image);
    auto expectTheHosts = [&] {
      unwrap(graph.download(image));
      Numbers expected = unwrap(signaturesOf(image));
      EXPECT_TRUE(same(download(unwrap(graph.signatures())), expected));
      BucketPlan plan = unwrapPlan(planBuckets(image.counts(), expected));
      EXPECT_EQ(unwrapPlan(graph.planBuckets()), plan);
      EXPECT_EQ(unwrapPlan(graph.planBuckets(image)), plan);
    };
    expectTheHosts();
    unwrap(graph.rebuild(unions));
    expectTheHosts();
    unwrap(graph.columns().ops.zero());
    unwrap(graph.refreshSignatures());
    expectTheHosts();
  });
}

Pairs findOn(const Target &target, const Snapshot &snapshot,
             uint32_t hashMask = UINT32_MAX, PlanOptions options = {}) {
  DeviceEGraph graph = upload(target, snapshot, hashMask);
  return unwrapPlan(
      graph.findEquivalences(unwrapPlan(graph.planBuckets(options))));
}

TEST(FindEquivalences, MindsTheOrderOfChildren) {
  Snapshot snapshot = snapshotOf({{10, "lit"},
                                  {20, "lit"},
                                  {30, "add", {10, 20}},
                                  {40, "add", {10, 20}},
                                  {50, "add", {20, 10}},
                                  {30, "add", {10, 20}}});
  Targets().forEach([&](const Target &target) {
    for (uint32_t hashMask : {UINT32_MAX, 0u})
      EXPECT_EQ(findOn(target, snapshot, hashMask),
                (Pairs{{10, 20}, {30, 40}}));
    EXPECT_EQ(findOn(target, {}), Pairs());
  });
}

TEST(FindEquivalences, AgreesWithComparingAllRows) {
  Random random(2);
  Targets targets;
  for (uint32_t hashMask : {UINT32_MAX, 3u, 0u}) {
    Snapshot snapshot = randomSnapshot(random, 100, 40'000'000);
    std::set<ClassPair> expected;
    for (size_t i = 0; i < snapshot.rowCount(); ++i)
      for (size_t j = 0; j < snapshot.rowCount(); ++j)
        if (snapshot.classes[i] < snapshot.classes[j] &&
            snapshot.ops[i] == snapshot.ops[j] &&
            std::ranges::equal(*snapshot.childrenOf(i),
                               *snapshot.childrenOf(j)))
          expected.insert({snapshot.classes[i], snapshot.classes[j]});
    ASSERT_FALSE(expected.empty());
    targets.forSome([&](const Target &target) {
      EXPECT_EQ(findOn(target, snapshot, hashMask, {7, 11}),
                Pairs(expected.begin(), expected.end()));
    });
  }
}

TEST(FindEquivalences, GrowsItsTable) {
  Targets().forEachDevice([](const Target &target) {
    uint32_t rows = target.isSimulated() ? 20 : 300;
    EXPECT_EQ(findOn(target, equalLeaves(rows)).size(), rows * (rows - 1) / 2);
  });
}

TEST(Unite, GivesTheSmallestId) {
  Targets().forEach([](const Target &target) {
    auto run = [&](const Pairs &pairs) {
      return unwrap(unite(target.primitives, pairs));
    };
    EXPECT_EQ(run({{5, 3}, {3, 5}, {8, 5}, {9, 9}, {11, 10}, {12, 11}}),
              (Pairs{{5, 3}, {8, 3}, {11, 10}, {12, 10}}));
    EXPECT_EQ(run({{7, 7}}), Pairs());
    EXPECT_EQ(run({}), Pairs());
    EXPECT_EQ(run({{UINT32_MAX, 2}}), (Pairs{{UINT32_MAX, 2}}));

    Pairs chain, expected;
    for (ClassId id = 1; id < (target.isSimulated() ? 500 : 100'000); ++id) {
      chain.push_back({id, id - 1});
      expected.push_back({id, 0});
    }
    EXPECT_TRUE(run(chain) == expected);
  });
}

} // namespace
