//===- ExplanationTest.cpp - Replays explanations -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/RandomRules.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

using namespace vyre::test;
using testing::HasSubstr;

namespace {

/// The checker knows terms and rules, and nothing of e-graphs.
struct Tree {
  Tree(const Term &term, size_t at) : name(term.nodes()[at].name) {
    for (uint32_t child : term.nodes()[at].children)
      children.emplace_back(term, child);
  }
  explicit Tree(const Term &term) : Tree(term, term.nodes().size() - 1) {}
  bool operator==(const Tree &) const = default;

  bool fits(const Tree &pattern, std::map<std::string, Tree> &bindings) const {
    if (pattern.name[0] == '?')
      return bindings.emplace(pattern.name, *this).first->second == *this;
    return name == pattern.name &&
           std::ranges::equal(children, pattern.children,
                              [&](const Tree &own, const Tree &wanted) {
                                return own.fits(wanted, bindings);
                              });
  }

  std::string name;
  std::vector<Tree> children;
};

using IsRewrite = std::function<bool(const Tree &, const Tree &)>;

/// Whether one subterm is rewritten, and all else is the same.
bool differsByOne(const Tree &from, const Tree &to,
                  const IsRewrite &isRewrite) {
  if (isRewrite(from, to))
    return true;
  if (from.name != to.name || from.children.size() != to.children.size())
    return false;
  auto [one, other] = std::ranges::mismatch(from.children, to.children);
  return one != from.children.end() &&
         std::equal(one + 1, from.children.end(), other + 1) &&
         differsByOne(*one, *other, isRewrite);
}

bool isSum(const Tree &from, const Tree &to) {
  auto numberOf = [](const Tree &leaf) {
    return leaf.name.find_first_not_of("-0123456789") == std::string::npos
               ? std::stod(leaf.name)
               : NAN;
  };
  return from.name == "+" &&
         numberOf(from.children[0]) + numberOf(from.children[1]) ==
             numberOf(to);
}

testing::AssertionResult replays(const Explanation &steps, const Term &from,
                                 const Term &to, std::span<const Rule> rules) {
  Tree now(from);
  for (const Step &step : steps) {
    auto rule = std::ranges::find(rules, step.rule, &Rule::name);
    IsRewrite isRewrite = [&](const Tree &left, const Tree &right) {
      std::map<std::string, Tree> bindings;
      return rule == rules.end()
                 ? step.rule == "fold" && isSum(left, right)
                 : left.fits(Tree(rule->left()), bindings) &&
                       right.fits(Tree(rule->right()), bindings);
    };
    Tree next(step.term);
    if (!differsByOne(step.isBackward ? next : now,
                      step.isBackward ? now : next, isRewrite))
      return testing::AssertionFailure()
             << step.rule << " does not give " << formatTerm(step.term);
    now = next;
  }
  return testing::AssertionResult(now == Tree(to));
}

TEST(Explanations, ReplayStepByStep) {
  size_t steps = 0, backward = 0, folded = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    RandomRules problem(seed, /*isPlain=*/true);
    SCOPED_TRACE(problem.text);
    HostEGraph graph = problem.start(/*explains=*/true);
    if (!graph.saturate(problem.rules, {5, 1000}))
      continue;
    // Random costs lead far from the terms that the rules began with.
    Random random(seed);
    Snapshot snapshot =
        graph.snapshot([&](const Symbol &) { return 1 + random.below(99); });
    for (const Term &from : problem.terms) {
      ClassId root = unwrap(graph.add(from));
      Term to =
          termOf(snapshot, unwrap(extractDag(snapshot, {&root, 1})), root);
      Explanation explanation = unwrap(graph.explain(from, to));
      ASSERT_TRUE(replays(explanation, from, to, problem.rules));
      steps += explanation.size();
      backward += std::ranges::count_if(explanation, &Step::isBackward);
      folded += std::ranges::count(explanation, "fold", &Step::rule);
    }
  }
  EXPECT_GT(steps, 500u);
  EXPECT_GT(backward, 100u);
  EXPECT_GT(folded, 10u);
}

TEST(Explanations, AreCheckedByAReplayThatCanFail) {
  auto rules = unwrap(parseRules("swap: (f ?a ?b) => (f ?b ?a)"));
  Term from = unwrap(parseTerm("(g (f a b) (f c d))"));
  for (auto [text, isOneStep] : {std::pair("(g (f b a) (f c d))", true),
                                 {"(g (f b a) (f d c))", false},
                                 {"(g (f b b) (f c d))", false}}) {
    Term to = unwrap(parseTerm(text));
    EXPECT_EQ(bool(replays({{"swap", false, to}}, from, to, rules)), isOneStep);
  }
}

TEST(Explanations, GiveTheReasonsOfMerges) {
  HostEGraph graph;
  auto term = [](const char *text) { return unwrap(parseTerm(text)); };
  EXPECT_THAT(messageOf(graph.explain(term("a"), term("a"))),
              HasSubstr("not enabled"));
  graph.enableExplanations();
  for (const char *text : {"(f (g a))", "(f b)", "c"})
    unwrap(graph.add(term(text)));
  ClassId left = unwrap(graph.add(term("(g a)")));
  graph.merge(left, unwrap(graph.add(term("b"))), "axiom");
  Explanation steps = unwrap(graph.explain(term("(f b)"), term("(f (g a))")));
  ASSERT_EQ(steps.size(), 1u);
  EXPECT_EQ(steps[0].rule, "axiom");
  EXPECT_TRUE(steps[0].isBackward);
  EXPECT_THAT(messageOf(graph.explain(term("b"), term("c"))),
              HasSubstr("different classes"));
  EXPECT_THAT(messageOf(graph.explain(term("b"), term("(f c)"))),
              HasSubstr("lacks the op 'f'"));
}

} // namespace
