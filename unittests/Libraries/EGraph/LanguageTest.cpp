//===- LanguageTest.cpp - Conditions, joins, goals and backoff ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/RandomRules.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

/// The nodes and classes after each iteration, and then why it stopped.
std::string traceOf(SaturationOptions options, const auto &run) {
  std::string trace;
  options.progress = [&](const SaturationReport &report) {
    trace += std::to_string(report.nodes) + '/' +
             std::to_string(report.classes) + ' ';
  };
  vyre::rt::Result<SaturationReport> report = run(options);
  if (report)
    return trace + std::string(nameOf(report->stop));
  EXPECT_THAT(report.error().message, HasSubstr("the different constants"));
  return "conflict";
}

TEST(RuleLanguage, MeansTheSameOnTheHostAndOnDevices) {
  Targets targets;
  size_t simulated = 0, conflicts = 0, grown = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    RandomRules problem(seed, /*isPlain=*/false);
    SCOPED_TRACE(problem.text);
    SaturationOptions options{{.iterations = 1, .nodes = 1500}};
    if (seed % 3 == 0)
      options.backoff = {6, 2};
    auto onHost = [&](const SaturationOptions &given) {
      return problem.start().saturateWith(problem.rules, given);
    };
    size_t nodes = 0;
    for (uint32_t &count = options.limits.iterations; count < 9 && nodes < 300;
         ++count) {
      auto report = onHost(options);
      if (report && report->stop == StopReason::NodeLimit)
        break;
      nodes = report ? report->nodes : 0;
    }
    options.limits = {options.limits.iterations - 1};
    std::string expected = traceOf(options, onHost);
    conflicts += expected == "conflict";
    grown += nodes > 100;
    bool simulates = nodes > 40 && nodes < 150 && simulated++ < 6;
    targets.forSome([&](const Target &target) {
      if (target.isSimulated() && !simulates)
        return;
      // With explanations, the device finds the matches and the host applies
      // them.
      for (bool explains : {false, true})
        EXPECT_EQ(traceOf(options,
                          [&](SaturationOptions given) {
                            HostEGraph graph = problem.start(explains);
                            given.deviceNodes = 0;
                            return saturateWith(target.primitives, graph,
                                                problem.rules, given);
                          }),
                  expected)
            << explains;
    });
  }
  EXPECT_GE(simulated, 6u);
  EXPECT_GT(conflicts, 10u);
  EXPECT_GT(grown, 15u);
}

/// Whether saturation makes the two terms equal, which all must agree on.
bool proves(const Targets &targets, const std::string &text, const char *from,
            const char *to, std::optional<Backoff> backoff = std::nullopt) {
  auto rules = unwrap(parseRules(text));
  HostEGraph start;
  SaturationOptions options{.limits = {12}, .backoff = backoff};
  options.goals = {{unwrap(start.add(unwrap(parseTerm(from)))),
                    unwrap(start.add(unwrap(parseTerm(to))))}};
  StopReason stop = unwrap(HostEGraph(start).saturateWith(rules, options)).stop;
  targets.forEachDevice([&](const Target &target) {
    EXPECT_EQ(
        unwrap(saturate(target.primitives, start.snapshot(), rules, options))
            .report.stop,
        stop);
  });
  return stop == StopReason::Goal;
}

TEST(RuleLanguage, AsksConditions) {
  Targets targets;
  for (auto [condition, term, holds] :
       {std::tuple("(not (= ?a 0))", "(f x y)", true),
        {"(not (= ?a 0))", "(f (+ 1 -1) y)", false},
        {"(const ?a)", "(f (+ 1 2) y)", true},
        {"(const ?a)", "(f (+ x 2) y)", false},
        {"(symbol ?a)", "(f x y)", true},
        {"(symbol ?a)", "(f 2.5 y)", false},
        {"(symbol ?a)", "(f (g x) y)", false},
        {"(= (g ?a) ?b)", "(f x (g x))", true},
        {"(= (h ?a) (h ?a))", "(f x y)", false},
        {"(< ?a ?b)", "(f -1 0.5)", true},
        {"(< ?a ?b)", "(f x 1)", false},
        {"(> (+ ?a ?b) 100)", "(f 60 50)", true},
        {"(or (const ?a) (and (symbol ?a) (!= ?a ?b)))", "(f x x)", false},
        {"(symbol ?a) if (const ?b)", "(f x y)", false}})
    EXPECT_EQ(proves(targets,
                     "fold +\n(f ?a ?b) => yes if " + std::string(condition),
                     term, "yes"),
              holds)
        << condition << ' ' << term;
}

TEST(RuleLanguage, AsksAConditionAgainThoughTheMatchIsOld) {
  Targets targets;
  EXPECT_TRUE(proves(targets,
                     "(f ?a) => yes if (const ?a)\nx => y\ny => z\nz => 1",
                     "(f x)", "yes"));
}

TEST(RuleLanguage, JoinsSeveralPatterns) {
  Targets targets;
  const char *rules =
      "?v = true = (-> ?a ?b), ?v = (-> ?b ?c) => ?v = (-> ?a ?c)\n"
      "(given ?p ?q) => true, ?p = true, ?q = true";
  EXPECT_TRUE(proves(targets, rules, "(given (-> p q) (-> q r))", "(-> p r)"));
  EXPECT_FALSE(proves(targets, rules, "(given (-> p q) (-> r q))", "(-> p r)"));
  EXPECT_TRUE(proves(targets, "?a => (not (not ?a))\n(not (not (g ?a))) => yes",
                     "(g x)", "yes"));
}

TEST(RuleLanguage, BacksOffAndStillComesToEveryMatch) {
  auto rules = unwrap(parseRules("many: (f ?a) => (g ?a)\nfew: (h ?a) => ?a"));
  HostEGraph graph;
  unwrap(
      graph.add(unwrap(parseTerm("(h (all (f a) (f b) (f c) (f d) (f e)))"))));
  Targets targets;
  targets.forEachDevice([&](const Target &target) {
    std::vector<uint64_t> counts;
    SaturationOptions options{.backoff = Backoff{2, 50}};
    options.progress = [&](const auto &report) {
      counts.push_back(report.matches[0]);
    };
    EXPECT_EQ(
        unwrap(saturate(target.primitives, graph.snapshot(), rules, options))
            .report.stop,
        StopReason::Saturated);
    // Quotas of 2 and 4 ban it, and an idle iteration ends each ban.
    EXPECT_THAT(counts, ElementsAre(0, 0, 0, 5, 5));
  });
  EXPECT_TRUE(proves(targets, "fold +\n(f (+ ?a ?b)) => ?b", "(f (+ 1 2))", "2",
                     Backoff()));
}

TEST(RuleLanguage, SimplifiesEachTermAsIfItWereAlone) {
  auto rules = unwrap(
      parseRules("fold +\n(+ ?a ?b) => (+ ?b ?a)\n(f ?a ?b) => (+ ?a ?b)\n"
                 "(g ?a) => ?a\n(+ (+ ?a ?b) ?c) => (+ ?a (+ ?b ?c))"));
  std::vector<Term> terms;
  for (uint32_t seed = 0; seed < 10; ++seed)
    for (const Term &term : RandomRules(seed, true).terms)
      terms.push_back(term);
  Targets().forEachDevice([&](const Target &target) {
    std::span some(terms.data(), target.isSimulated() ? 2 : terms.size());
    std::vector devices(3, target.primitives);
    auto results = unwrap(simplifyEach(devices, some, rules, {{3}}));
    for (size_t i = 0; i < some.size(); ++i) {
      HostEGraph graph;
      ClassId root = unwrap(graph.add(terms[i]));
      SaturationReport report = unwrap(graph.saturate(rules, {3}));
      EXPECT_EQ(results[i].report.nodes, report.nodes);
      EXPECT_EQ(results[i].report.stop, report.stop);
      EXPECT_EQ(results[i].cost,
                unwrap(graph.extract())[graph.find(root)].cost);
      EXPECT_EQ(unwrap(graph.add(unwrap(parseTerm(results[i].term)))),
                graph.find(root));
    }
  });
}

/// What the simulator counts for one iteration, and the matches of its first
/// rule.
std::pair<uint64_t, uint64_t> instructionsFor(const Snapshot &input,
                                              const char *rules) {
  using namespace vyre::rt;
  Device device = unwrap(Device::open({DeviceKind::Sim}));
  Saturated result = unwrap(
      saturate(Primitives(device), input, unwrap(parseRules(rules)), {{1}}));
  return {device.counters().value_or(sim::Counters()).warpInstructions,
          result.report.matches[0]};
}

TEST(RuleLanguage, JoinsByIndex) {
  auto sums = [](ClassId count) {
    // The class 0 has a product for each leaf.
    Snapshot input = snapshotOf({{0, "zero"}});
    for (ClassId leaf = 1; leaf <= count; ++leaf) {
      input.add(leaf, "x" + std::to_string(leaf));
      input.add(0, "*", Numbers{leaf, 0});
      input.add(0, "/", Numbers{0, leaf});
      input.add(count + leaf, "+", Numbers{0, leaf});
    }
    return input;
  };
  for (const char *rule : {"(+ (* ?a ?b) ?a) => yes", "(+ (/ ?b ?a) ?a) => yes",
                           "(+ (* ?a ?b) ?a), (/ ?c ?a) => yes"}) {
    auto [few, matches] = instructionsFor(sums(250), rule);
    EXPECT_EQ(matches, 250u);
    EXPECT_LT(instructionsFor(sums(1000), rule).first, 5 * few) << rule;
  }
}

TEST(RuleLanguage, SharesOneRootAmongLanes) {
  constexpr ClassId size = 200;
  Snapshot input = snapshotOf({{0, "both", {0, 0}}});
  for (ClassId id = 1; id <= size; ++id) {
    input.add(id, std::to_string(id));
    input.add(0, "f", {&id, 1});
  }
  auto [instructions, matches] =
      instructionsFor(input, "(both (f ?a) (f ?b)) => (f ?b)");
  EXPECT_EQ(matches, size * size);
  // One lane alone needs several hundred for a match.
  EXPECT_LT(instructions, 100 * matches);
}

} // namespace
