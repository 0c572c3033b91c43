//===- HostTest.cpp - The host e-graph and snapshots ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"

using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

/// A node type whose literals are numbers.
struct Sum {
  std::optional<int> literal;
  std::vector<ClassId> operands = {};

  std::span<ClassId> children() { return operands; }
  std::span<const ClassId> children() const { return operands; }
  std::string op() const { return literal ? std::to_string(*literal) : "+"; }
  static std::optional<Sum> fromOp(std::string_view op,
                                   std::span<const ClassId> children) {
    if (op == "+")
      return Sum{{}, {children.begin(), children.end()}};
    if (op.size() == 1 && std::isdigit(op[0]))
      return Sum{op[0] - '0'};
    return std::nullopt;
  }
  size_t hash() const { return 0; }
  bool operator==(const Sum &) const = default;
};

TEST(HostEGraph, SharesEqualNodesAndKeepsLiteralsApart) {
  HostEGraph<Sum> graph;
  ClassId one = graph.add(Sum{1}), two = graph.add(Sum{2});
  EXPECT_NE(one, two);
  EXPECT_EQ(graph.add(Sum{1}), one);
  EXPECT_EQ(graph.add(Sum{{}, {one, two}}),
            unwrap(graph.add(unwrap(parseTerm("(+ 1 2)")))));
  EXPECT_THAT(graph.snapshot().ops, ElementsAre(0, 1, 2));
  EXPECT_THAT(messageOf(graph.add(unwrap(parseTerm("(* 1 2)")))),
              HasSubstr("no op '*' with 2 children"));
}

TEST(HostEGraph, RebuildCountsTheUnionsOfCongruence) {
  HostEGraph graph;
  auto add = [&](const char *text) {
    return unwrap(graph.add(unwrap(parseTerm(text))));
  };
  ClassId left = add("(g (f a) (f a))"), right = add("(g (f a) (f b))");
  EXPECT_TRUE(graph.merge(add("a"), add("b")));
  EXPECT_FALSE(graph.merge(add("b"), add("a")));
  EXPECT_NE(graph.find(left), graph.find(right));
  EXPECT_EQ(graph.rebuild(), 2u);
  EXPECT_EQ(graph.find(left), graph.find(right));
  EXPECT_EQ(graph.nodeCount(), 4u);
  EXPECT_EQ(graph.classCount(), 3u);
  graph.forEachNode([&](ClassId id, const Symbol &node) {
    EXPECT_EQ(id, graph.find(id));
    for (ClassId child : node.children())
      EXPECT_EQ(child, graph.find(child));
  });
}

TEST(HostEGraph, AppliesEquivalencesWithAReport) {
  HostEGraph graph;
  for (const char *name : {"a", "b", "c"})
    graph.add(Symbol{name});
  EXPECT_EQ(graph.applyEquivalences(Pairs{{0, 1}, {2, 99}}),
            (ApplyReport{2, 1, 1, 0}));
  graph.add(Symbol{"f", {0}});
  graph.add(Symbol{"f", {2}});
  // One of 0 and 1 was merged away, and is still valid.
  EXPECT_EQ(graph.applyEquivalences(Pairs{{0, 2}, {1, 2}, {5, 0}}),
            (ApplyReport{3, 2, 1, 1}));
  EXPECT_EQ(
      applyEquivalences(Pairs{{1, 1}, {1, 2}, {7, 9}}, std::not_equal_to<>()),
      2u);
}

TEST(HostEGraph, ExtractsByCost) {
  HostEGraph graph;
  ClassId x = graph.add(Symbol{"x"}), y = graph.add(Symbol{"y"});
  ClassId pair = graph.add(Symbol{"pair", {x, x}});
  graph.merge(x, graph.add(Symbol{"f", {y}}));
  graph.merge(y, graph.add(Symbol{"g", {y}}));
  graph.rebuild();
  auto best = unwrap(graph.extract(
      [](const Symbol &node) { return node.name == "x" ? 9.0 : 1.0; }));
  EXPECT_EQ(best[graph.find(pair)].cost, 5);
  EXPECT_EQ(best[graph.find(x)].node->name, "f");
  EXPECT_THAT(messageOf(graph.extract([](const Symbol &) { return -1.0; })),
              HasSubstr("cycle of negative cost"));
}

TEST(Snapshot, HasColumnsAndGroups) {
  Snapshot snapshot = snapshotOf({{2, "lit"}, {1, "lit"}, {2, "add", {1, 2}}});
  EXPECT_THAT(snapshot.classes, ElementsAre(2, 1, 2));
  EXPECT_THAT(snapshot.ops, ElementsAre(0, 0, 1));
  EXPECT_THAT(snapshot.childOffsets, ElementsAre(0, 0, 0));
  EXPECT_THAT(snapshot.childCounts, ElementsAre(0, 0, 2));
  EXPECT_THAT(snapshot.children, ElementsAre(1, 2));
  EXPECT_EQ(snapshot.counts(), (Counts{3, 2, 2}));
  EXPECT_EQ(snapshot.registry.nameOf(1), "add");
  EXPECT_EQ(snapshot.registry.nameOf(2), std::nullopt);

  ClassGroups groups = snapshot.groupByClass();
  EXPECT_THAT(groups.classes, ElementsAre(1, 2));
  EXPECT_THAT(groups.offsets, ElementsAre(0, 1, 3));
  EXPECT_THAT(groups.rows, ElementsAre(1, 0, 2));
  EXPECT_THAT(snapshotOf({{UINT32_MAX, "a"}, {5, "b"}}).groupByClass().rows,
              ElementsAre(1, 0));

  EXPECT_EQ(snapshot.childrenOf(2)->size(), 2u);
  EXPECT_FALSE(snapshot.childrenOf(3));
  snapshot.childOffsets[2] = UINT32_MAX;
  EXPECT_FALSE(snapshot.childrenOf(2));
}

TEST(Snapshot, IsCheckedOnUpload) {
  vyre::rt::Primitives primitives(
      unwrap(vyre::rt::Device::open({.kind = testedDevices().front()})));
  auto refusal = [&](const std::function<void(Snapshot &)> &damage) {
    Snapshot snapshot =
        snapshotOf({{1, "a"}, {3, "f", {1}}, {5, "g", {1, 3}, 2}});
    damage(snapshot);
    return messageOf(DeviceEGraph::upload(primitives, snapshot));
  };
  EXPECT_EQ(refusal([](Snapshot &) {}), "no error");
  EXPECT_THAT(refusal([](Snapshot &s) { s.ops[1] = 3; }),
              HasSubstr("row 1 has the unknown op 3"));
  EXPECT_THAT(refusal([](Snapshot &s) { s.childCounts[2] = UINT32_MAX; }),
              HasSubstr("row 2 has the child range"));
  EXPECT_THAT(refusal([](Snapshot &s) { s.childOffsets[2] = 0; }),
              HasSubstr("row 2 overlaps"));
  EXPECT_THAT(refusal([](Snapshot &s) { s.children[2] = 2; }),
              HasSubstr("child 2 is 2, which names no class"));
  EXPECT_THAT(refusal([](Snapshot &s) { s.ops.pop_back(); }),
              HasSubstr("expected 3 ops"));
  EXPECT_THAT(refusal([](Snapshot &s) { s.costs[0] = NAN; }),
              HasSubstr("row 0 has the cost nan"));
}

} // namespace
