//===- ConstantTest.cpp - Numbers, truth values and folding ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

using namespace vyre::test;
using testing::HasSubstr;

namespace {

TEST(Constants, AreEqualByValue) {
  for (auto [one, other] : {std::pair("1", "+1.00"),
                            {"0", "-0.0"},
                            {"250", "2.5E2"},
                            {".5", "5e-1"},
                            {"255", "0xfF"},
                            {"true", "TRUE"},
                            {"123456789012345678901234567890",
                             "1.2345678901234567890123456789e29"}})
    EXPECT_TRUE(parseConstant(one) &&
                parseConstant(one) == parseConstant(other))
        << one;
  EXPECT_NE(parseConstant("1"), parseConstant("true"));
  EXPECT_NE(parseConstant("9007199254740993"),
            parseConstant("9007199254740992"));
  for (const char *name :
       {"", "-", ".", "x1", "1x", "1e", "1.2.3", "inf", "1/2", "0x"})
    EXPECT_FALSE(parseConstant(name)) << name;
}

/// Each term with what it folds to, or with nothing if it stays.
constexpr std::pair<const char *, const char *> foldings[] = {
    {"(+ 0.1 0.2)", "0.3"},
    {"(- 1 1.001)", "-0.001"},
    {"(- 5)", "-5"},
    {"(+ 9007199254740992 1)", "9007199254740993"},
    {"(+ 9223372036854775807 1)", ""},
    {"(+ 1e30 1)", ""},
    {"(+ 1e30 0)", "1e30"},
    {"(+ 99999999999999999999 1)", ""},
    {"(* 4294967296 4294967296)", ""},
    {"(* 1e20 -2.5e10)", "-25e29"},
    {"(* 1e900 1e900)", ""},
    {"(* 0 -3)", "0"},
    {"(/ 7 2)", "3.5"},
    {"(/ -21 0.7)", "-30"},
    {"(/ 1 3)", ""},
    {"(/ 1 0)", ""},
    {"(/ 0 0)", ""},
    {"(/ 3 1024)", "0.0029296875"},
    {"(pow -2 3)", "-8"},
    {"(pow 2 -2)", "0.25"},
    {"(pow 0.1 20)", "0.00000000000000000001"},
    {"(pow 2 64)", ""},
    {"(pow 4 0.5)", ""},
    {"(pow 0 0)", ""},
    {"(pow 0 -1)", ""},
    {"(pow 7 0)", "1"},
    {"(% 17 5)", "2"},
    {"(% -17 5)", ""},
    {"(% 1 0)", ""},
    {"(min -1e30 2)", "-1e30"},
    {"(max 0.25 0.3)", "0.3"},
    {"(abs -4)", "4"},
    {"(< -2 -1e-30)", "true"},
    {"(>= 1e30 7)", "true"},
    {"(<= 1 0)", "false"},
    {"(> 2 2)", "false"},
    {"(= 1 true)", "false"},
    {"(!= 2 20)", "true"},
    {"(& 120 -16)", "112"},
    {"(| 1 0.5)", ""},
    {"(xor 6 3)", "5"},
    {"(~ 0)", "-1"},
    {"(not 0)", ""},
    {"(~ false)", "true"},
    {"(-> true false)", "false"},
    {"(& true (| false true))", "true"},
    {"(+ true 1)", ""},
    {"(+ x 1)", ""},
    {"(* (+ 1 2) (- 10 (/ 1 4)))", "29.25"}};

TEST(Constants, FoldOnlyToWhatIsExact) {
  auto rules = unwrap(parseRules(
      "fold + - * / pow % min max abs < <= > >= = != & | xor ~ not ->"));
  auto check = [&](const std::function<void(HostEGraph<> &)> &run) {
    HostEGraph graph;
    Numbers roots;
    for (auto [term, value] : foldings)
      roots.push_back(unwrap(graph.add(unwrap(parseTerm(term)))));
    run(graph);
    auto best = unwrap(graph.extract());
    for (size_t i = 0; i < roots.size(); ++i) {
      Symbol node = best[graph.find(roots[i])].node.value_or(Symbol());
      EXPECT_EQ(node.operands.empty() ? node.name : "", foldings[i].second)
          << foldings[i].first;
    }
  };
  check([&](auto &graph) { unwrap(graph.saturate(rules, {0})); });
  Targets().forEachDevice([&](const Target &target) {
    check([&](auto &graph) {
      unwrap(saturate(target.primitives, graph, rules, {0}));
    });
  });
}

TEST(Constants, FoldAsIntegersDo) {
  Random random(3);
  for (int i = 0; i < 20'000; ++i) {
    // In thousandths.
    int64_t a =
        (int64_t{random.below(4001)} - 2000) * random.among({1, 10, 1000});
    int64_t b =
        (int64_t{random.below(401)} - 200) * random.among({1, 10, 1000});
    auto scaled = [](int64_t value, int places) {
      return parseConstant(std::to_string(value) + "e-" +
                           std::to_string(places));
    };
    auto result = [&](FoldOp op) {
      return fold(op, scaled(a, 3), scaled(b, 3));
    };
    ASSERT_EQ(result(FoldOp::Add), scaled(a + b, 3));
    ASSERT_EQ(result(FoldOp::Subtract), scaled(a - b, 3));
    ASSERT_EQ(result(FoldOp::Multiply), scaled(a * b, 6));
    ASSERT_EQ(result(FoldOp::Less), parseConstant(a < b ? "true" : "false"));
    int64_t wide = a * 1'000'000'000'000;
    ASSERT_EQ(result(FoldOp::Divide),
              b != 0 && wide % b == 0 ? scaled(wide / b, 12) : Constant());
    Constant sum = result(FoldOp::Add);
    ASSERT_EQ(parseConstant(formatConstant(sum)), sum);
  }
}

TEST(Constants, FoldAlongAChainAndAcrossCongruence) {
  auto rules = unwrap(parseRules("fold +\n(f 2) => 7\ngo => 1"));
  Targets().forEachDevice([&](const Target &target) {
    // The chain has no constant until the first iteration, and then needs more
    // rows for its leaves than the device has made room for.
    ClassId depth = target.isSimulated() ? 55 : 120'000;
    HostEGraph graph;
    ClassId one = graph.add(Symbol{"1"}), sum = graph.add(Symbol{"go"});
    for (ClassId i = 0; i < depth; ++i)
      sum = graph.add(Symbol{"+", {sum, one}});
    ClassId other =
        unwrap(graph.add(unwrap(parseTerm("(+ (f (+ go 1)) (f 2))"))));
    unwrap(
        saturate(target.primitives, graph, rules, {1, graph.nodeCount() + 2}));
    EXPECT_EQ(graph.find(sum), graph.add(Symbol{std::to_string(depth + 1)}));
    EXPECT_EQ(graph.find(other), graph.add(Symbol{"14"}));
  });
}

TEST(Constants, InOneClassAreAnErrorThatNamesTheRule) {
  Targets targets;
  for (auto [term, message] :
       {std::pair("(* 3 0)", "the rule 'wrong' makes the different constants"),
        {"(+ (g (* x 0)) (g (* x 0)))", "the rules "}}) {
    auto rules = unwrap(parseRules("fold *\nswap: (+ ?a ?b) => (+ ?b ?a)\n"
                                   "wrong: (* ?a 0) => 1\ntwo: (* x ?a) => 2"));
    HostEGraph start;
    unwrap(start.add(unwrap(parseTerm(term))));
    targets.forEachDevice(
        [&, message = std::string(message)](const Target &target) {
          std::string found =
              messageOf(saturate(target.primitives, start.snapshot(), rules));
          EXPECT_THAT(found, HasSubstr("'wrong'"));
          EXPECT_THAT(found, HasSubstr(message));
          EXPECT_THAT(found, Not(HasSubstr("swap")));
        });
    EXPECT_THAT(messageOf(start.saturate(rules)), HasSubstr("'wrong'"));
  }
  // Where no rule speaks of constants, they are leaves like any other.
  HostEGraph graph;
  graph.add(Symbol{"255"});
  EXPECT_EQ(unwrap(graph.saturate(unwrap(parseRules("255 => -1")))).classes,
            1u);
}

} // namespace
