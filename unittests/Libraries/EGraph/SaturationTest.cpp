//===- SaturationTest.cpp - Saturation against the host's -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Saturation.h"
#include "Libraries/EGraph/Fixture.h"

using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

using Rules = std::vector<Rule>;

Rules rulesOf(const std::string &text) { return unwrap(parseRules(text)); }

const Rules reorder = rulesOf("(+ ?a ?b) => (+ ?b ?a)\n"
                              "(+ ?a (+ ?b ?c)) => (+ (+ ?a ?b) ?c)");

ClassId add(HostEGraph<> &graph, const std::string &term) {
  return unwrap(graph.add(unwrap(parseTerm(term))));
}

HostEGraph<> sumOf(uint32_t variables) {
  HostEGraph graph;
  ClassId sum = graph.add(Symbol{"x"});
  for (uint32_t i = 1; i < variables; ++i)
    sum = graph.add(Symbol{"+", {graph.add(Symbol{std::to_string(i)}), sum}});
  return graph;
}

void expectClosed(const Saturated &result) {
  EXPECT_EQ(result.snapshot.rowCount(), result.report.nodes);
  EXPECT_EQ(result.snapshot.counts().classes, result.report.classes);
  OnHost host(result.snapshot);
  host.close({});
  EXPECT_EQ(host.nodeCount(), result.report.nodes);
  EXPECT_EQ(host.graph.classCount(), result.report.classes);
}

TEST(Saturation, ReordersASum) {
  Targets targets;
  for (uint32_t n : {1, 2, 3, 4, 5, 9}) {
    std::optional<SaturationReport> first;
    targets.forSome([&](const Target &target) {
      if (target.isSimulated() && n > 5)
        return;
      SaturationReport report =
          unwrap(saturate(target.primitives, sumOf(n).snapshot(), reorder))
              .report;
      EXPECT_EQ(report.stop, StopReason::Saturated);
      EXPECT_EQ(report.classes, (1u << n) - 1);
      EXPECT_EQ(report.nodes, std::pow(3, n) - (2 << n) + 1 + n);
      first = first.value_or(report);
      EXPECT_EQ(report.iterations, first->iterations);
      EXPECT_EQ(report.matches, first->matches);
    });
  }
}

TEST(Saturation, IsNoticedThoughHashesCollide) {
  // So many rows leave a table's entries few bits of their hashes.
  HostEGraph graph;
  ClassId sum = graph.add(Symbol{"x"});
  for (uint32_t i = 1; i < 1 << 18; ++i)
    sum = graph.add(Symbol{"+", {sum, sum}});
  Targets().forEachDevice([&](const Target &target) {
    if (target.isSimulated())
      return;
    SaturationReport report =
        unwrap(saturate(target.primitives, graph.snapshot(),
                        rulesOf("(+ ?a ?b) => (+ ?b ?a)"),
                        {{.nodes = 1 << 20}}))
            .report;
    EXPECT_EQ(report.stop, StopReason::Saturated);
    EXPECT_EQ(report.iterations, 1u);
  });
}

TEST(Saturation, FaultsIfMatchingStopsAndNobodySaidThatItMay) {
  Targets targets({{"egraph_match", readArtifact("egraph_match")}});
  targets.forEachDevice([](const Target &target) {
    unwrap(saturate(target.primitives, sumOf(3).snapshot(), reorder));
    EXPECT_THAT(messageOf(saturate(target.primitives, sumOf(5).snapshot(),
                                   reorder, {{.nodes = 20}})),
                HasSubstr("ran out before all matches were applied"));
  });
}

TEST(Saturation, WaitsAtMostThriceAnIterationAndAllocatesOnlyToGrow) {
  using namespace vyre::rt;
  Device device = unwrap(Device::open({DeviceKind::Sim}));
  Primitives primitives(device);
  std::vector<sim::Counters> counters;
  SaturationOptions options{{.iterations = 12}};
  options.progress = [&](auto &) { counters.push_back(*device.counters()); };
  // It adds a few nodes in each iteration, and so fits what it has at first.
  HostEGraph graph;
  add(graph, "(f 0)");
  unwrap(saturate(primitives, graph.snapshot(), rulesOf("(f ?x) => (f (s ?x))"),
                  options));
  ASSERT_EQ(counters.size(), 12u);
  for (size_t i = 1; i < counters.size(); ++i) {
    EXPECT_LE(counters[i].hostWaits - counters[i - 1].hostWaits, 3u) << i;
    EXPECT_EQ(counters[i].allocations, counters[1].allocations) << i;
  }

  // This one runs out of rows in the course of an iteration.
  counters.clear();
  unwrap(saturate(primitives, sumOf(5).snapshot(),
                  rulesOf("(+ ?a ?b) => (+ ?b ?a)\n"
                          "(+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)"),
                  options));
  ASSERT_GT(counters.back().launches - counters.front().launches,
            3 * (counters.size() - 1));
  for (size_t i = 1; i < counters.size(); ++i)
    EXPECT_LE(counters[i].hostWaits - counters[i - 1].hostWaits, 3u) << i;
}

TEST(Saturation, MatchesOnlyWhatIsNew) {
  Rules rules = rulesOf("(f ?x) => (f (s ?x))\n(g (h ?x)) => done");
  HostEGraph graph;
  add(graph, "(pair (f 0) (g (h 0)))");
  Targets().forEachDevice([&](const Target &target) {
    SaturationReport report =
        unwrap(saturate(target.primitives, graph.snapshot(), rules, {{6}}))
            .report;
    EXPECT_EQ(report.stop, StopReason::IterationLimit);
    EXPECT_EQ(report.iterations, 6u);
    EXPECT_THAT(report.matches, ElementsAre(6, 1));
  });
}

/// Writes terms and rules over a few ops of up to four children.
class Grammar {
public:
  explicit Grammar(uint32_t seed) : random(seed) {}

  std::string term(uint32_t depth) { return node(depth, Place::Term, true); }
  std::string rule() {
    bound.clear();
    std::string left = node(1 + random.below(2), Place::Left, true);
    return left + " => " +
           node(random.among({0, 1, 2, 2}), Place::Right, false);
  }

private:
  enum class Place { Term, Left, Right };

  std::string leaf(Place place) {
    if (place == Place::Left && random.below(8))
      return bound.emplace_back("?" + std::to_string(random.below(4)));
    if (place == Place::Right && !bound.empty() && random.below(8))
      return bound[random.below(bound.size())];
    return std::to_string(random.below(place == Place::Term ? 4 : 2));
  }
  std::string node(uint32_t depth, Place place, bool isRoot) {
    if (depth == 0 ||
        (!isRoot && random.below(place == Place::Left ? 2 : 6) == 0))
      return leaf(place);
    std::string text = random.below(3) ? "(f" : "(g";
    for (uint32_t i = random.among({1, 1, 2, 2, 2, 3, 4}); i > 0; --i)
      text += ' ' + node(depth - 1, place, false);
    return text + ')';
  }

  Random random;
  std::vector<std::string> bound;
};

double costOf(std::string_view op) { return op == "g" ? 0 : op == "1" ? 5 : 1; }

struct State {
  size_t nodes, classes;
  std::vector<double> costs;
  bool operator==(const State &) const = default;
};

void PrintTo(const State &state, std::ostream *stream) {
  *stream << state.nodes << " nodes, " << state.classes << " classes, costs "
          << testing::PrintToString(state.costs);
}

State stateOf(const HostEGraph<> &graph, const Numbers &roots) {
  auto best = unwrap(
      graph.extract([](const Symbol &node) { return costOf(node.name); }));
  State state{graph.nodeCount(), graph.classCount()};
  for (ClassId root : roots)
    state.costs.push_back(best[graph.find(root)].cost);
  return state;
}

struct Problem {
  explicit Problem(uint32_t seed) {
    Grammar grammar(seed);
    for (int i = 0; i < 5; ++i)
      text += grammar.rule() + '\n';
    rules = rulesOf(text);
    for (int i = 0; i < 3; ++i) {
      std::string term = grammar.term(3);
      roots.push_back(add(start, term));
      text += term + '\n';
    }
    HostEGraph graph = start;
    while (states.size() < 6 && graph.nodeCount() < 600 && !saturates) {
      saturates =
          unwrap(graph.saturate(rules, {1})).stop == StopReason::Saturated;
      states.push_back(stateOf(graph, roots));
    }
  }

  std::string text;
  Rules rules;
  HostEGraph<> start;
  Numbers roots;
  /// The host's, after each iteration.
  std::vector<State> states;
  bool saturates = false;
};

TEST(Saturation, AgreesWithTheHostAfterEveryIteration) {
  Targets targets;
  size_t simulated = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    Problem problem(seed);
    SCOPED_TRACE(problem.text);
    bool simulates = problem.states.size() > 2 &&
                     problem.states.back().nodes < 300 && simulated++ < 8;
    std::optional<std::pair<std::vector<uint64_t>, std::string>> first;
    targets.forSome([&](const Target &target) {
      if (target.isSimulated() && !simulates)
        return;
      SaturationOptions options{{uint32_t(problem.states.size())},
                                {{"g", costOf("g")}, {"1", costOf("1")}}};
      options.progress = [&](const SaturationReport &report) {
        const State &expected = problem.states[report.iterations - 1];
        EXPECT_EQ(report.nodes, expected.nodes) << report.iterations;
        EXPECT_EQ(report.classes, expected.classes) << report.iterations;
      };
      Snapshot input = problem.start.snapshot(
          [](const Symbol &node) { return costOf(node.name); });
      Saturated result =
          unwrap(saturate(target.primitives, input, problem.rules, options));
      EXPECT_EQ(result.report.iterations, problem.states.size());
      EXPECT_EQ(result.report.stop == StopReason::Saturated, problem.saturates);

      Extraction best = unwrap(upload(target, result.snapshot).extract());
      std::string terms;
      for (size_t i = 0; i < problem.roots.size(); ++i) {
        ClassId root = result.representatives[problem.roots[i]].right;
        EXPECT_EQ(best.find(root)->cost, problem.states.back().costs[i]);
        terms += formatTerm(result.snapshot, best, root);
      }
      first = first.value_or(std::pair(result.report.matches, terms));
      EXPECT_EQ(std::pair(result.report.matches, terms), *first);
    });
  }
  EXPECT_GE(simulated, 8u);
}

TEST(Saturation, StepsTheHostEGraph) {
  Targets targets;
  for (uint32_t seed = 100; seed < 120; ++seed) {
    Problem problem(seed);
    SCOPED_TRACE(problem.text);
    targets.forEachDevice([&](const Target &target) {
      if (target.isSimulated() &&
          (seed % 4 || problem.states.back().nodes > 300))
        return;
      HostEGraph graph = problem.start;
      for (const State &expected : problem.states) {
        unwrap(saturate(target.primitives, graph, problem.rules, {1}));
        ASSERT_EQ(stateOf(graph, problem.roots), expected);
      }
    });
  }
}

TEST(Saturation, TakesRulesOfEveryShape) {
  Rules rules = rulesOf("(ite ?c ?x ?x) => ?x\n"
                        "(f ?a ?b ?c ?d ?e) => (f ?e ?d (k ?c ?c ?c) ?a)\n"
                        "(* (neg (neg ?a)) 1) => ?a\n"
                        "zero => 0\n(- ?a ?a) => zero");
  Targets().forEachDevice([&](const Target &target) {
    HostEGraph graph;
    ClassId root =
        add(graph, "(f a b (ite p (- x x) 0) (* (neg (neg d)) 1) e)");
    ClassId other = add(graph, "(* (neg (neg d)) 2)");
    unwrap(saturate(target.primitives, graph, rules));
    size_t nodes = graph.nodeCount();
    EXPECT_EQ(add(graph, "(f e d (k 0 zero 0) a)"), graph.find(root));
    EXPECT_NE(add(graph, "d"), graph.find(other));
    EXPECT_EQ(graph.nodeCount(), nodes);

    HostEGraph empty;
    EXPECT_EQ(unwrap(saturate(target.primitives, empty, rules)).nodes, 0u);
    EXPECT_EQ(unwrap(saturate(target.primitives, graph, {})).iterations, 1u);
  });
}

TEST(Saturation, HoldsTheNodeLimitWithinAnIteration) {
  Rules rules = reorder;
  rules.push_back(rulesOf("(+ ?a ?b) => (sum ?a 0 0 ?b)")[0]);
  HostEGraph whole = sumOf(7);
  Snapshot input = whole.snapshot();
  unwrap(whole.saturate(rules));
  Targets targets;
  for (size_t limit : {0, 14, 40, 333, 1000})
    targets.forSome([&](const Target &target) {
      if (target.isSimulated() && limit > 400)
        return;
      Saturated result =
          unwrap(saturate(target.primitives, input, rules, {{.nodes = limit}}));
      EXPECT_EQ(result.report.stop, StopReason::NodeLimit);
      EXPECT_LE(result.report.nodes, std::max(limit, input.rowCount()));
      EXPECT_GE(result.report.nodes, limit / 5);
      expectClosed(result);

      // It is sound: going on from there gives the same e-graph.
      HostEGraph graph = sumOf(7);
      unwrap(saturate(target.primitives, graph, rules, {.nodes = limit}));
      unwrap(graph.saturate(rules));
      EXPECT_EQ(graph.nodeCount(), whole.nodeCount());
      EXPECT_EQ(graph.classCount(), whole.classCount());
    });
}

TEST(Saturation, StopsAtTheTimeLimitWithinAnIteration) {
  // One row has 10^12 matches, none of which adds anything.
  Snapshot input = snapshotOf({{0, "all", {0, 0, 0, 0}}});
  for (ClassId id = 1; id <= 1000; ++id) {
    input.add(id, std::to_string(id));
    input.add(0, "f", {&id, 1});
  }
  Rules rules = rulesOf("(all (f ?a) (f ?b) (f ?c) (f ?d)) => (f ?d)");
  Targets().forEachDevice([&](const Target &target) {
    Saturated result =
        unwrap(saturate(target.primitives, input, rules, {{.seconds = 0.2}}));
    EXPECT_EQ(result.report.stop, StopReason::TimeLimit);
    expectClosed(result);
  });
}

TEST(Saturation, GoesOnWhereItsFuelRanOut) {
  Targets().forEachDevice([&](const Target &target) {
    // One row has all the matches, which are more steps than a launch takes.
    uint32_t size = target.isSimulated() ? 70 : 1200;
    Snapshot input = snapshotOf({{0, "both", {0, 0}}});
    for (ClassId id = 1; id <= size; ++id) {
      input.add(id, std::to_string(id));
      input.add(0, "f", {&id, 1});
    }
    Rules rules = rulesOf("(both (f ?a) (f ?b)) => (f ?b)");
    SaturationReport report =
        unwrap(saturate(target.primitives, input, rules, {{.seconds = 1e6}}))
            .report;
    EXPECT_EQ(report.stop, StopReason::Saturated);
    EXPECT_THAT(report.matches, ElementsAre(size * size));
  });
}

TEST(Saturation, KeepsWhatTheInputSaysOfItsNodes) {
  Snapshot input = snapshotOf({{10, "a", {}, 7},
                               {20, "b"},
                               {30, "f", {10}, 4},
                               {4000000, "f", {20}, 3, true}});
  Rules rules = rulesOf("b => a\n(f ?x) => (g ?x)\n(g ?x) => (f ?x)");
  Targets().forEachDevice([&](const Target &target) {
    Saturated result = unwrap(saturate(target.primitives, input, rules,
                                       {.costs = {{"g", 9}, {"a", 0}}}));
    EXPECT_THAT(result.inputRows, ElementsAre(0, 1, 2));
    EXPECT_EQ(result.representatives,
              (Pairs{{10, 10}, {20, 10}, {30, 30}, {4000000, 30}}));
    EXPECT_THAT(result.snapshot.costs, ElementsAre(7, 1, 3, 9));
    EXPECT_THAT(result.snapshot.subsumed,
                ElementsAre(false, false, true, false));
  });
}

TEST(Saturation, FollowsADeepCascade) {
  Targets().forEachDevice([](const Target &target) {
    uint32_t depth = target.isSimulated() ? 30 : 100'000;
    Snapshot input;
    addChain(input, 0, depth, "a");
    addChain(input, depth + 1, depth, "b");
    EXPECT_EQ(unwrap(saturate(target.primitives, input, rulesOf("a => b")))
                  .report.classes,
              depth + 1);
  });
}

using OpCostFiles = InFolder;

TEST_F(OpCostFiles, AreLinesOrJson) {
  OpCosts expected{{"*", 4}, {"a b", -0.5}, {",", 0}};
  EXPECT_EQ(unwrap(readOpCosts(
                write("op\tcost\n# dear\n* 4\r\n\"a b\",-0.5\n,\t0\n", "c"))),
            expected);
  EXPECT_EQ(
      unwrap(readOpCosts(write(R"({"*": 4, "a b": -0.5, ",": 0})", "c.json"))),
      expected);
  EXPECT_THAT(
      messageOf(readOpCosts(write("+ 1\n*\t1,5\n", "c"))),
      HasSubstr("c:2: expected a cost such as 2.5 for '*', found '1,5'"));
  EXPECT_THAT(messageOf(readOpCosts(write("* 1,5\n", "c"))),
              HasSubstr("looks like a decimal comma"));
  EXPECT_THAT(messageOf(readOpCosts(write("* 1\n* 2\n", "c"))),
              HasSubstr("c:2: the op '*' already has another cost"));
}

} // namespace
