//===- CallbackTest.cpp - Analyses and rules in C++ -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

#include <set>

using namespace vyre::test;
using testing::HasSubstr;

namespace {

/// The variables on which a class may depend, where `(sum i e)` binds `i`. A
/// class that depends on none is marked by a node above it.
struct FreeVariables {
  using Data = std::set<std::string>;

  static Data make(const auto &graph, const Symbol &node) {
    Data free;
    for (ClassId child : node.operands)
      free.insert(graph.data(child).begin(), graph.data(child).end());
    if (node.operands.empty() && !parseConstant(node.name))
      free.insert(node.name);
    if (node.name == "sum")
      free.erase(*graph.data(node.operands[0]).begin());
    return free;
  }
  static bool merge(Data &into, const Data &from) {
    return std::erase_if(
        into, [&](const auto &name) { return !from.contains(name); });
  }
  static void modify(auto &graph, ClassId id) {
    if (graph.data(id).empty())
      graph.merge(id, graph.add(Symbol{"closed", {id}}));
  }
};
using SumGraph = HostEGraph<Symbol, FreeVariables>;

ClassId addTo(SerialEGraph &graph, const std::string &text) {
  return unwrap(graph.add(unwrap(parseTerm(text))));
}

TEST(Analysis, FollowsMergesUpThroughParents) {
  SumGraph graph;
  ClassId top = addTo(graph, "(f (g (h x y)) z)");
  graph.merge(addTo(graph, "(h x y)"), addTo(graph, "(k y w)"));
  graph.rebuild();
  EXPECT_EQ(graph.data(top), (FreeVariables::Data{"y", "z"}));
  graph.merge(addTo(graph, "(f (g (k y w)) z)"), addTo(graph, "(g x)"));
  graph.rebuild();
  EXPECT_EQ(addTo(graph, "(closed (g x))"), graph.find(top));
}

TEST(Callbacks, SeeTheAnalysisAndAddNodes) {
  Targets().forEachDevice([](const Target &target) {
    for (size_t deviceNodes : {0, 1000}) {
      SumGraph graph;
      auto rules =
          unwrap(parseRules("hoist: (sum ?i (* ?a ?b)) => (* ?a (sum ?i ?b))\n"
                            "(* ?a ?b) => (* ?b ?a)\n(- ?a ?a) => 0"));
      rules[0].when([&](Matches &matches) -> vyre::rt::Status {
        uint32_t i = rules[0].variable("?i"), a = rules[0].variable("?a");
        for (size_t m = 0; m < matches.size(); ++m)
          if (graph.data(matches[m][a])
                  .contains(*graph.data(matches[m][i]).begin()))
            matches.reject(m);
        return {};
      });
      rules.push_back(unwrap(parseLeftSide("count", "(sum ?i ?i)")));
      rules.back().then([&](Matches &matches) -> vyre::rt::Status {
        for (size_t m = 0; m < matches.size(); ++m) {
          std::string name = "total_" + *graph.data(matches[m][0]).begin();
          matches.replace(m, graph.add(Symbol{name}));
        }
        return {};
      });
      // The first factor is free of `i` only after an iteration.
      ClassId root = addTo(graph, "(sum i (* i (f x (- i i))))");
      ClassId wrong = addTo(graph, "(* i (sum i (f x 0)))");
      SaturationReport report =
          unwrap(saturateWith(target.primitives, graph, rules,
                              {.limits = {6}, .deviceNodes = deviceNodes}));
      EXPECT_EQ(report.stop, StopReason::Saturated);
      EXPECT_EQ(addTo(graph, "(* total_i (f x 0))"), graph.find(root));
      EXPECT_NE(graph.find(wrong), graph.find(root));
      EXPECT_EQ(
          graph.search(unwrap(parseLeftSide("", "(* total_i ?a)"))).size(), 1u);
    }
  });
}

TEST(Callbacks, GetBatchesInOneOrderAndStopAtTheSameNode) {
  std::optional<Numbers> first;
  Targets().forSome([&](const Target &target) {
    HostEGraph graph;
    for (int i = 0; i < 300; ++i)
      addTo(graph, "(f x" + std::to_string(i) + ')');
    Numbers seen;
    size_t batches = 0;
    Rule rule = unwrap(parseLeftSide("wrap", "(f ?a)"));
    rule.then([&](Matches &matches) -> vyre::rt::Status {
      ++batches;
      for (size_t m = 0; m < matches.size(); ++m) {
        seen.push_back(matches.root(m));
        matches.replace(m, graph.add(Symbol{"g", {matches[m][0]}}));
      }
      return {};
    });
    SaturationOptions options{.limits = {.nodes = 800}, .deviceNodes = 0};
    EXPECT_EQ(
        unwrap(saturateWith(target.primitives, graph, {&rule, 1}, options))
            .stop,
        StopReason::NodeLimit);
    EXPECT_LT(graph.nodeCount(), 820u);
    EXPECT_LT(batches, 10u);
    EXPECT_EQ(seen, first.value_or(seen));
    first = seen;
  });
}

TEST(Callbacks, EndSaturationWithTheirError) {
  HostEGraph graph;
  addTo(graph, "(f a)");
  auto rules = unwrap(parseRules("(f ?a) => ?a"));
  rules[0].then([](Matches &) -> vyre::rt::Status {
    return vyre::rt::fail(vyre::rt::ErrorKind::BadInput, "no more");
  });
  Targets().forEachDevice([&](const Target &target) {
    EXPECT_THAT(messageOf(saturate(target.primitives, graph.snapshot(), rules)),
                HasSubstr("has callbacks"));
    EXPECT_EQ(messageOf(saturate(target.primitives, graph, rules)), "no more");
    EXPECT_EQ(graph.classCount(), 1u);
  });
}

} // namespace
