//===- ExtractTest.cpp - Extraction against the host's --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"

#include <numeric>

using namespace vyre::test;
using testing::AnyOf;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

/// The host would close the e-graph, so each row gets an op of its own.
std::map<ClassId, double> costsOnHost(const Snapshot &snapshot) {
  Snapshot unique;
  for (uint32_t row = 0; row < snapshot.rowCount(); ++row)
    unique.add(snapshot.classes[row], std::to_string(row),
               *snapshot.childrenOf(row));
  OnHost host(unique);
  auto best = unwrap(host.graph.extract([&](const Symbol &node) -> double {
    if (!std::isdigit(node.name[0]))
      return INFINITY;
    size_t row = std::stoul(node.name);
    return snapshot.isSubsumed(row) ? INFINITY : snapshot.costOf(row);
  }));
  std::map<ClassId, double> costs;
  for (auto [id, _] : host.ids)
    costs[id] = best[host.find(id)].cost;
  return costs;
}

/// Each choice attains its cost, and comes after those of its children.
void expectSound(const Snapshot &snapshot, const Extraction &extraction) {
  Numbers roots;
  for (const Choice &choice : extraction.choices) {
    ASSERT_EQ(choice.row == noId, choice.cost == INFINITY);
    if (choice.row == noId)
      continue;
    ASSERT_EQ(snapshot.classes[choice.row], choice.id);
    roots.push_back(choice.id);
  }
  std::vector<bool> isDone(snapshot.rowCount());
  for (uint32_t row : rowsOfTerms(snapshot, extraction, roots)) {
    double cost = snapshot.costOf(row);
    std::span<const ClassId> children = *snapshot.childrenOf(row);
    for (ClassId child : children) {
      ASSERT_TRUE(isDone[extraction.find(child)->row]) << "a cycle";
      cost += extraction.find(child)->cost;
    }
    ASSERT_EQ(cost, extraction.find(snapshot.classes[row])->cost);
    ASSERT_FALSE(snapshot.isSubsumed(row));
    isDone[row] = true;
  }
}

/// The simulator takes part if `isSmall`.
void expectTheHosts(Targets &targets, const Snapshot &snapshot, bool isSmall) {
  std::map<ClassId, double> expected = costsOnHost(snapshot);
  Numbers firstRows;
  targets.forSome([&](const Target &target) {
    if (target.isSimulated() && !isSmall)
      return;
    Extraction extraction = unwrap(upload(target, snapshot).extract());
    std::map<ClassId, double> costs;
    Numbers rows;
    for (const Choice &choice : extraction.choices) {
      costs[choice.id] = choice.cost;
      rows.push_back(choice.row);
    }
    ASSERT_TRUE(costs == expected);
    expectSound(snapshot, extraction);
    if (firstRows.empty())
      firstRows = rows;
    EXPECT_TRUE(same(rows, firstRows));
  });
}

TEST(Extract, AgreesWithTheHostOnRandomEGraphs) {
  Random random(6);
  Targets targets;
  for (uint32_t round = 0; round < 16; ++round) {
    SCOPED_TRACE(round);
    uint32_t classes = round < 14 ? 1 + random.below(250) : 30'000;
    Snapshot snapshot =
        randomSnapshot(random, classes, random.among({1, 2, 100'000}));
    // Costs below zero, with dear enough parents that no cycle is negative.
    if (round % 2)
      for (size_t row = 0; row < snapshot.costs.size(); ++row)
        snapshot.costs[row] += 5.0 * snapshot.childCounts[row] - 5;
    expectTheHosts(targets, snapshot, classes < 1000);
  }
}

/// A chain whose classes have dear leaves, which rounds would improve on again
/// and again, and cycles, so that no class can wait for all its rows.
void addLadder(Snapshot &snapshot, ClassId first, uint32_t depth) {
  addChain(snapshot, first, depth, "foot");
  for (ClassId id = first; id <= first + depth; ++id) {
    snapshot.add(id, "leaf", {}, 3.0 * (id - first + 1));
    snapshot.add(id, "same", {&id, 1}, 0);
  }
}

TEST(Extract, AgreesWithTheHostWhereRoundsAreGivenUp) {
  Random random(7);
  Targets targets;
  for (uint32_t round = 0; round < 6; ++round) {
    Snapshot snapshot = randomSnapshot(random, 100);
    addLadder(snapshot, 100, 130);
    // The class 300 is cheaper than the one that it follows in any order.
    if (round % 2) {
      snapshot.add(300, "leaf", {}, 50);
      snapshot.add(300, "gain", Numbers{230}, -120);
      snapshot.add(301, "user", Numbers{300, 300});
    }
    expectTheHosts(targets, snapshot, round < 2);
  }
}

TEST(Extract, IsNotMisledByRounding) {
  Targets targets;
  Snapshot snapshot;
  ClassId id = 0;
  auto addCycle = [&](double leaf, std::initializer_list<double> costs) {
    ClassId first = id;
    snapshot.add(first, "leaf", {}, leaf);
    for (const double &cost : costs) {
      Numbers child{id++};
      snapshot.add(&cost == costs.end() - 1 ? first : id, "f", child, cost);
    }
  };
  for (int tenths = 1; tenths < 10; ++tenths)
    for (double leaf : {0.0, 0.3, 100.0, -777.0}) {
      addCycle(leaf, {tenths / 10.0, tenths / 10.0, tenths / -5.0});
      addCycle(leaf, {(tenths + 1) / 10.0, -0.1, tenths / -10.0});
    }
  addCycle(1e17, {7, 7, -9});
  addCycle(std::numeric_limits<double>::max(), {1, 1});
  // A gain that is small beside the costs, but exact.
  snapshot.add(id, "dear", {}, 1e15);
  snapshot.add(id + 1, "leaf", {}, 1);
  snapshot.add(id + 1, "gain", Numbers{id}, -1e15);
  expectTheHosts(targets, snapshot, true);
  EXPECT_EQ(costsOnHost(snapshot).at(id + 1), 0);
}

/// Runs `check` on what each device gives.
void extractOnEach(
    const Snapshot &snapshot, const Numbers &roots,
    const std::function<void(const vyre::rt::Result<Extraction> &)> &check) {
  Targets().forEachDevice([&](const Target &target) {
    if (target.isSimulated() && snapshot.rowCount() > 1000)
      return;
    vyre::rt::Result<Extraction> result =
        upload(target, snapshot).extract(roots);
    if (result)
      expectSound(snapshot, *result);
    check(result);
  });
}

void expectTotal(const Snapshot &snapshot, const Numbers &roots, double total) {
  extractOnEach(snapshot, roots, [&](const auto &result) {
    EXPECT_EQ(unwrap(result).total, total);
  });
}

void expectError(const Snapshot &snapshot, const Numbers &roots,
                 const testing::Matcher<std::string> &message) {
  extractOnEach(snapshot, roots, [&](const auto &result) {
    EXPECT_THAT(messageOf(result), message);
  });
}

TEST(Extract, PrefersALeafToACycleThatCostsNothing) {
  Snapshot snapshot = snapshotOf({{0, "id", {0}, 0},
                                  {0, "to", {1}, 0},
                                  {1, "from", {0}, 0},
                                  {0, "x", {}, 2},
                                  {1, "y", {}, 2}});
  expectTotal(snapshot, {0, 1, 1}, 6);
}

TEST(Extract, TellsClassesWithoutAFiniteTerm) {
  Snapshot snapshot = snapshotOf({{0, "x"},
                                  {1, "loop", {1}},
                                  {2, "f", {0, 1}},
                                  {2, "g", {0}, 5},
                                  {3, "y", {}, 1, true},
                                  {4, "z", {}, INFINITY}});
  expectTotal(snapshot, {2}, 6);
  for (ClassId root : {1, 3, 4})
    expectError(snapshot, {0, root},
                HasSubstr("root " + std::to_string(root) + " has no finite"));
  expectError(snapshot, {9}, HasSubstr("the root 9 names no class"));
  expectTotal({}, {}, 0);
}

/// Each class is twice the one before.
Snapshot doubling(uint32_t depth) {
  Snapshot snapshot = snapshotOf({{0, "x"}});
  for (ClassId id = 0; id < depth; ++id)
    snapshot.add(id + 1, "+", Numbers{id, id}, 0);
  return snapshot;
}

TEST(Extract, TakesHugeAndNegativeCosts) {
  expectTotal(doubling(100), {100}, 0x1p100);
  expectError(doubling(1100), {1100}, HasSubstr("more than a double can hold"));
  expectTotal(snapshotOf({{0, "x", {}, -3},
                          {0, "y", {}, -2},
                          {1, "f", {0, 0}, 1},
                          {1, "z", {}, -4},
                          {0, "g", {1}, 2}}),
              {1}, -5);
}

TEST(Extract, NamesAClassOnANegativeCycle) {
  for (uint32_t depth : {10, 100'000}) {
    // The cycle is 1 and 2, and a chain hangs on it.
    Snapshot snapshot = snapshotOf(
        {{0, "f", {2}}, {1, "x"}, {1, "g", {2}, -2}, {2, "h", {1}, 1.5}});
    for (ClassId id = 2; id < depth; ++id)
      snapshot.add(id + 1, "f", {&id, 1});
    expectError(snapshot, {},
                AnyOf(HasSubstr("class 1 lies on a cycle of negative cost"),
                      HasSubstr("class 2 lies on a cycle of negative cost")));
  }
  expectError(snapshotOf({{0, "x", {}, -1e15}, {0, "f", {0}, -1}}), {0},
              HasSubstr("class 0 lies on a cycle"));
  // No node of this cycle is negative, but its other child is.
  expectError(snapshotOf({{0, "x", {}, -2}, {1, "y"}, {1, "f", {1, 0}}}), {1},
              HasSubstr("class 1 lies on a cycle"));
}

TEST(Extract, TakesDeepAndWideTerms) {
  constexpr uint32_t depth = 100'000;
  Snapshot snapshot;
  addChain(snapshot, 0, depth, "x");
  // Dear leaves, which a search in rounds would improve on again and again.
  for (ClassId id = 1; id <= depth; ++id)
    snapshot.add(id, "y", {}, 3.0 * id);
  Numbers all(depth);
  std::iota(all.begin(), all.end(), 0);
  snapshot.add(depth + 1, "all", all, 0);
  extractOnEach(snapshot, {depth}, [&](const auto &result) {
    EXPECT_EQ(unwrap(result).total, depth + 1);
    EXPECT_EQ(result->find(depth + 1)->cost, depth * (depth + 1.0) / 2);
    EXPECT_EQ(formatTerm(snapshot, *result, depth).size(), 4 * depth + 1);
  });
}

TEST(Extract, TakesDeepTermsAmongCycles) {
  constexpr uint32_t depth = 100'000;
  Snapshot snapshot;
  addLadder(snapshot, 0, depth);
  expectTotal(snapshot, {depth}, depth + 1);
  snapshot.add(depth + 1, "gain", Numbers{depth}, -1);
  expectTotal(snapshot, {depth + 1}, depth);
}

/// Each class gains from the one before, and lies on cycles with its
/// neighbours.
TEST(Extract, TakesLongChainsOfNegativeCosts) {
  constexpr ClassId depth = 100'000;
  Snapshot snapshot = snapshotOf({{0, "x", {}, 0}});
  for (ClassId id = 1; id <= depth; ++id) {
    snapshot.add(id, "x", {}, 0);
    snapshot.add(id, "gain", Numbers{id - 1}, -1);
    snapshot.add(id - 1, "back", {&id, 1}, 1);
  }
  expectTotal(snapshot, {depth}, -1.0 * depth);
}

/// One class improves in each round, while all its users wait for another.
TEST(Extract, TakesManyUsersOfAClassThatKeepsImproving) {
  constexpr ClassId depth = 100'000, hub = depth + 1, root = depth + 2;
  Snapshot snapshot;
  addChain(snapshot, 0, depth, "x");
  for (ClassId id = 1; id <= depth; ++id) {
    snapshot.add(id, "same", {&id, 1});
    snapshot.add(hub, "h", {&id, 1}, 2.0 * (depth - id));
    snapshot.add(root, std::to_string(id), Numbers{hub, depth});
  }
  expectTotal(snapshot, {root}, 2 * (depth + 1) + 1);
}

TEST(Terms, QuoteWhatWouldReadAsSomethingElse) {
  for (std::string op : {"", "?a", "#a", "a;", "a\u00a0b", "a\ufeffb"})
    EXPECT_EQ(formatTerm(snapshotOf({{0, op}}), {{{0, 0, 1}}}, 0),
              '"' + op + '"');
}

TEST(Terms, NameWhatIsShared) {
  Snapshot snapshot = doubling(3);
  snapshot.add(4, "a \"b\"", Numbers{2, 0});
  extractOnEach(snapshot, {}, [&](const auto &result) {
    Terms terms = formatTerms(snapshot, unwrap(result), Numbers{3, 4, 1});
    EXPECT_THAT(terms.shared, ElementsAre("(+ x x)", "(+ $1 $1)"));
    EXPECT_THAT(terms.roots,
                ElementsAre("(+ $2 $2)", R"(("a \"b\"" $2 x))", "$1"));
    EXPECT_EQ(formatTerm(snapshot, *result, 2), "(+ (+ x x) (+ x x))");
    EXPECT_EQ(formatTerm(snapshot, *result, 3, 14),
              "(let* (($1 (+ x x)) ($2 (+ $1 $1))) (+ $2 $2))");
  });
}

} // namespace
