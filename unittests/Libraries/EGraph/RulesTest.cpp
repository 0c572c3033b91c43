//===- RulesTest.cpp - The text of terms and rules ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"

using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

/// Each node in order, with its number of children or of its variable.
std::string outline(const Term &term) {
  std::string text;
  for (const Term::Node &node : term.nodes())
    text += node.isVariable()
                ? "?" + std::to_string(node.variable) + ' '
                : node.name + '/' + std::to_string(node.children.size()) + ' ';
  return text;
}

std::vector<std::string> outlines(std::string_view text) {
  std::vector<std::string> all;
  for (const Rule &rule : unwrap(parseRules(text)))
    all.push_back(rule.name() + ": " + outline(rule.left()) + "-> " +
                  outline(rule.right()));
  return all;
}

TEST(Rules, HaveNamesCommentsAndTwoDirections) {
  EXPECT_THAT(outlines("; a comment\r\n"
                       "swap: (+ ?a ?b) => (+ ?b ?a) # why\r\n"
                       "\n"
                       "\t(- ?a ?a)=>0;why\n"
                       "two words :(f ?x (g)) <=> (h ?x)\n"
                       "a=>b"),
              ElementsAre("swap: ?0 ?1 +/2 -> ?1 ?0 +/2 ",
                          "line 4: ?0 ?0 -/2 -> 0/0 ",
                          "two words: ?0 g/0 f/2 -> ?0 h/1 ",
                          "two words-rev: ?0 h/1 -> ?0 g/0 f/2 ",
                          "line 6: a/0 -> b/0 "));
}

TEST(Rules, GoOnOverLines) {
  EXPECT_THAT(outlines("(f ?a ; why\r\n\n   ?b) ==> (g\n ?a)\n"
                       "(h ?a)\n  => ?a\n  if (const ?a)\n"
                       "?a <=> (* ?a 1)\nfold => x"),
              ElementsAre("line 1: ?0 ?1 f/2 -> ?0 g/1 ",
                          "line 5: ?0 h/1 -> ?0 ", "line 8: ?0 -> ?0 1/0 */2 ",
                          "line 8-rev: ?0 1/0 */2 -> ?0 ",
                          "line 9: fold/0 -> x/0 "));
}

TEST(Rules, NameTheOpsThatFold) {
  using enum FoldOp;
  std::vector<std::pair<std::string, FoldOp>> found;
  for (const Rule &rule :
       unwrap(parseRules("FOLD +, Add=+ <= Le=<= Eq== \"a b\"=and ; x: y")))
    found.emplace_back(rule.name(), rule.fold());
  EXPECT_EQ(found, (decltype(found){{"+", Add},
                                    {"Add", Add},
                                    {"<=", LessOrEqual},
                                    {"Le", LessOrEqual},
                                    {"Eq", Equal},
                                    {"a b", And}}));
}

TEST(Rules, TakeAnyOp) {
  EXPECT_THAT(outlines(R"~(r: (=> ?p ("a (b)" "?q" "\"\\" x#1)) => ?p)~"),
              ElementsAre(R"(r: ?0 ?q/0 "\/0 x#1/0 a (b)/3 =>/2 -> ?0 )"));
}

TEST(Rules, SayWhereAndWhy) {
  for (auto [text, message] :
       {std::pair("\n  ?a => (f ?b)",
                  "rules:2:12: the variable '?b' is not bound"),
        {"a => b if (const ?b)", "rules:1:18: the variable '?b' is not bound"},
        {"?a => b if ?a", "rules:1:12: expected a condition, found '?a'"},
        {"a => b if (and (cnst a))",
         "rules:1:16: expected a condition, found 'cnst'"},
        {"a => b if (< 1)", "rules:1:11: '<' takes two operands, but has 1"},
        {"a => b if", "rules:1:10: expected a term, found the end of the line"},
        {"?a = ?b => ?a", "rules:1:6: expected a pattern for '?a'"},
        {"a, b <=> c", "rules:1:6: '<=>' takes one pattern on each side"},
        {"fold + sin", "rules:1:8: cannot fold 'sin'"},
        {"fold", "rules:1:5: expected an op to fold"},
        {"fold f=+\nfold f=*", "rules:2:6: 'f' already folds as another op"},
        {"(f ?a ?b) <=> (g ?a)", "rules:1:7: the variable '?b' is not bound"},
        {"(f (g ?a) => ?a", "rules:1:1: this '(' is never closed"},
        {"(f ?a)) => ?a", "rules:1:7: expected '=>' or '<=>', found ')'"},
        {"\u00e9: (f ?a) -> ?a",
         "rules:1:11: expected '=>' or '<=>', found '->'"},
        {"(f ?a) =>", "rules:1:10: expected a term, found the end of the line"},
        {"(f ?a) => ?a when x",
         "rules:1:14: expected 'if' or the end of the rule"},
        {"() => a", "rules:1:2: expected an op, found ')'"},
        {"(?f a) => a", "rules:1:2: expected an op, found the variable '?f'"},
        {"(f ?) => a", "rules:1:4: expected a variable's name"},
        {"(f \"a) => a", "rules:1:4: this quote is never closed"},
        {"(f \x01) => a", "rules:1:4: expected a term, found '\\x01'"}})
    EXPECT_THAT(messageOf(parseRules(text)), StartsWith(message));
  EXPECT_THAT(messageOf(parseTerm("(f\n ?x)")),
              StartsWith("term:2:2: a term cannot have the variable '?x'"));
  EXPECT_THAT(messageOf(parseTerm("a b")),
              StartsWith("term:1:3: expected the end of the term, found 'b'"));
}

TEST(Rules, HaveLimits) {
  auto nested = [](size_t depth) {
    std::string text;
    for (size_t i = 0; i < depth; ++i)
      text += "(f ";
    return text + "x" + std::string(depth, ')');
  };
  EXPECT_EQ(unwrap(parseTerm(nested(maxNesting))).nodes().size(),
            maxNesting + 1);
  EXPECT_THAT(messageOf(parseTerm(nested(100'000))),
              HasSubstr("1:3001: brackets nest deeper than the limit of 1000"));
  std::string wide = "(f";
  for (size_t i = 0; i < maxPatternSize; ++i)
    wide += " x";
  EXPECT_THAT(messageOf(parseRules(wide + ") => x")),
              HasSubstr("at most 4096 ops and variables"));
}

TEST(HostSaturation, ReordersASum) {
  HostEGraph graph;
  unwrap(graph.add(unwrap(parseTerm("(+ a (+ b (+ c (+ d e))))"))));
  auto rules = unwrap(parseRules("(+ ?a ?b) => (+ ?b ?a)\n"
                                 "(+ ?a (+ ?b ?c)) => (+ (+ ?a ?b) ?c)"));
  SaturationReport report = unwrap(graph.saturate(rules, {.iterations = 1}));
  EXPECT_EQ(report.stop, StopReason::IterationLimit);
  EXPECT_THAT(report.matches, ElementsAre(4, 3));
  report = unwrap(graph.saturate(rules, {.nodes = 50}));
  EXPECT_EQ(report.stop, StopReason::NodeLimit);
  EXPECT_LE(report.nodes, 50u);
  EXPECT_EQ(unwrap(graph.saturate(rules, {.seconds = 0})).stop,
            StopReason::TimeLimit);
  report = unwrap(graph.saturate(rules));
  EXPECT_EQ(report.stop, StopReason::Saturated);
  EXPECT_EQ(report.classes, 31u);
  EXPECT_EQ(report.nodes, 185u);
}

} // namespace
