//===- WeightsTest.cpp - Weights, and files of nodes ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"

using namespace vyre::rt;
using namespace vyre::test;
using testing::StartsWith;

namespace {

class Weights : public GraphFileTest {
protected:
  Weights() { options.weights = true; }

  using Examples = std::initializer_list<std::pair<std::string, std::string>>;
  void expectRead(Examples examples) {
    for (const auto &[content, expected] : examples)
      EXPECT_EQ(summary(content), expected) << content;
  }
  void expectRefused(Examples examples) {
    for (const auto &[content, expected] : examples)
      EXPECT_THAT(summary(content), StartsWith(expected)) << content;
  }
  template <typename T>
  void expectValues(std::string_view content, const std::vector<T> &expected) {
    EXPECT_THAT(unwrap(read(content)).csr.weights,
                testing::VariantWith<std::vector<T>>(expected));
  }
  static std::string matrix(const std::string &kind,
                            const std::string &entries) {
    return "%%MatrixMarket matrix coordinate " + kind + "\n3 3 2\n" + entries;
  }
};

TEST_F(Weights, AreSkippedUnlessWanted) {
  options.weights = false;
  expectRead({{"1 2 -5\n2 3 x\n", "1>2 2>3"},
              {"p sp 2 1\na 1 2 -1\n", "1>2"},
              {matrix("complex general", "1 2 1 1\n2 3 1 1\n"), "1>2 2>3"}});
}

TEST_F(Weights, TakeTheNarrowestType) {
  expectValues<uint32_t>("1 2 +007\n2 3 4294967295\n3 4 -0\n",
                         {7, UINT32_MAX, 0});
  expectValues<uint64_t>("1 2 1\n2 3 18446744073709551615\n3 4 2\n",
                         {1, UINT64_MAX, 2});
  expectValues<double>("1 2 1\n2 3 5000000000\n3 4 2.0\n4 5 3\n",
                       {1, 5e9, 2, 3});
  expectValues<double>("1 2 1e3\n2 3 .5\n3 4 2.5E-1\n4 5 5e-324\n",
                       {1000, 0.5, 0.25, 5e-324});
  expectRead({{"1 2 -0.0\n", "1>2=0"}});
}

TEST_F(Weights, MustBeLengthsInEveryFormat) {
  for (const auto &[weight, cause] :
       Examples{{"-1", "the weight '-1' is negative"},
                {"-1e-999", "the weight '-1e-999' is negative"},
                {"NaN", "the weight 'NaN' is not finite"},
                {"inf", "the weight 'inf' is not finite"},
                {"1e999", "the weight '1e999' is outside the range"},
                {"1e-999", "the weight '1e-999' is outside the range"},
                {"18446744073709551616",
                 "the weight '18446744073709551616' does not fit"},
                {"5km", "expected a weight"},
                {"1.2.3", "expected a weight"},
                {"+-1", "expected a weight"},
                {"-", "expected a weight"}}) {
    options.format.reset();
    expectRefused(
        {{"1 2 1\n2 3 " + weight + "\n", "g:2: " + cause},
         {"from,to,weight\na,b," + weight + "\n", "g:2: " + cause},
         {"p sp 2 1\na 1 2 " + weight + "\n", "g:2: " + cause},
         {matrix("real general", "1 2 1\n2 3 " + weight), "g:4: " + cause}});
    options.format = GraphFormat::Metis;
    expectRefused({{"2 1 1\n2 1\n1 " + weight + "\n", "g:3: " + cause}});
  }
}

TEST_F(Weights, BelongToAllEdgesOrNone) {
  std::string pairs;
  for (int node = 0; node < 300; ++node)
    pairs += std::to_string(node) + " 0\n";
  std::string missing = ": expected a weight in column 3, found nothing";
  expectRead({{"1 2\n2 3 # 7\n", "1>2 2>3"}, {"p sp 2 1\na 1 2\n", "1>2"}});
  expectRefused({{"1 2 5\n2 3\n", "g:2" + missing},
                 {"1,2,\n2,3,5\n", "g:1" + missing},
                 {pairs + "1 2 0.5\n", "g:1" + missing},
                 {"from,to,weight\n1,2\n", "g:2" + missing},
                 {matrix("integer general", "1 2\n2 3\n"), "g:3" + missing}});
}

TEST_F(Weights, ComeFromDeclaredFormats) {
  expectRead({{"p sp 3 2\nc x\na 2 3 0\na 1 2 7\n", "1>2=7 2>3=0"},
              {"p edge 2 1\ne 1 2 4\n", "1>2=4 2>1=4"},
              {"p tw 2 1\n1 2\n", "1>2 2>1"},
              {matrix("real symmetric", "2 1 .5\n3 3 1e1\n"),
               "1>2=0.5 2>1=0.5 3>3=10"},
              {matrix("pattern general", "1 2 9\n2 3 9\n"), "1>2 2>3"}});
  expectRefused(
      {{matrix("complex hermitian", ""), "g:1: the values of a complex"},
       {matrix("real skew-symmetric", ""), "g:1: the values of a skew"}});
  options.weightColumn = 4;
  expectRead(
      {{matrix("complex general", "1 2 1 5\n2 3 1 6\n"), "1>2=5 2>3=6"}});
  options.weightColumn = 3;
  expectRefused(
      {{"p sp 2 1\na 1 2 7\n", "g: --weight-column must be at least 4"}});
}

TEST_F(Weights, ComeFromMetis) {
  options.format = GraphFormat::Metis;
  expectRead({{"3 2 1\n2 5\n1 5 3 0.5\n2 .5\n", "1>2=5 2>1=5 2>3=0.5 3>2=0.5"},
              {"2 1 111 2\n9 8 7 2 5\n9 8 7 1 5 % x\n", "1>2=5 2>1=5"},
              {"2 1 10\n9 2\n9 1\n", "1>2 2>1"}});
  expectRefused({{"3 2 1\n2 5\n1 5 3 1\n2 0\n",
                  "g: nodes 2 and 3 give their edge different"},
                 {"2 1 1\n2 5\n1\n", "g:3: the line lacks a weight"}});
  options.weightColumn = 3;
  expectRefused({{"2 1\n2\n1\n", "g: a METIS file has no columns"}});
}

TEST_F(Weights, AreInTheNamedColumnOrTheThird) {
  expectRead(
      {{"1 2 5 1999\n2 3 6 2000\n", "1>2=5 2>3=6"},
       {"WEIGHT,target,source\n5,b,a\n", "a>b=5"},
       {"a,b,year,Weight (km)\n1,2,1999,5\n", "1>2=5"},
       {"# src dst year weight\n1 2 1999 5\n", "1>2=5"},
       {"from,to,cost\na,b,5 # far\n", "a>b=5"},
       {"Source,Target,Type,Weight\na,b,Undirected,5\n", "a>b=5 b>a=5"},
       {"Source,Target,Type\na,b,Directed\n", "a>b"},
       {",from,to,w\n0,a,b,5\n", "a>b=5"},
       {"1 2 {'weight': 5}\n2 3 {'a': 1, 'weight': 0.5}\n", "1>2=5 2>3=0.5"},
       {"1 2 {}\n", "1>2"},
       {"% sym posweighted\n1 2 5\n", "1>2=5 2>1=5"},
       {"% asym unweighted\n1 2 1999\n", "1>2"},
       {"from,to,year\na,b,1999\n",
        "a>b=1999 | g:1: the weights are taken from column 3, 'year'; "
        "see --weight-column and --unweighted"}});
  expectRefused(
      {{"\"from\" \"to\" \"x\" \"weight\"\n\"1\" 1 2 9 -5\n",
        "g:2: the weight '-5'"},
       {"u,v,key,length\n1,2,0,4.5\n",
        "g:1: the weights may be in column 3, 'key', or in column 4, 'length'"},
       {"a,b,calls\nb,c,calls\n",
        "g:1: expected a weight in column 3, found 'calls'"},
       {"1,2,,5\n", "g:1: no column is headed 'weight'"},
       {"to;count;from\nb;5;a\n", "g:2: no column is headed 'weight'"},
       {"from,to,weight,Weight\na,b,1,2\n", "g:1: columns 3 and 4 may both"}});
}

TEST_F(Weights, FollowTheFlags) {
  options.kindColumn = 3;
  expectRead(
      {{"1 2 4\n", "1>2/4"}, {"from to kind weight\n1 2 4 5\n", "1>2/4=5"}});
  expectRefused({{"1 2 4 5\n", "g:1: no column is headed 'weight'"}});
  options = {.undirected = true, .kindColumn = 3, .weightColumn = 4};
  expectRead({{"1 2 4 5\n2 2 1 6\n", "1>2/4=5 2>1/4=5 2>2/1=6"}});
  options = {.weightColumn = 4};
  expectRead({{"from,to,weight,km\na,b,x,5\n", "a>b=5"},
              {"% asym unweighted\n1 2 1 5\n", "1>2=5"}});
  expectRefused({{"1 2 3\n", "g:1: expected a weight in column 4"},
                 {"a,b,from,to\n1,2,3,4\n",
                  "g: --weight-column 4 names a column of ids"}});
}

TEST_F(Weights, MayHaveDecimalCommas) {
  expectRead({{"1;2;0,5\n2;3;7\n", "1>2=0.5 2>3=7"},
              {"1;2;1,500\n", "1>2=1.5"},
              {"1;2;1.500\n", "1>2=1.5"},
              {"1\t2\t1,500\n2\t3\t2,25\n", "1>2=1.5 2>3=2.25"},
              {"1,2,\"0,5\"\n", "1>2=0.5"},
              {"1 2 1.500\n2 3 7\n", "1>2=1.5 2>3=7"}});
  expectRefused(
      {{"1,2,7\n2,3,\"1,500\"\n", "g:2: the comma in the weight '1,500'"},
       {"1;2;0,5\n2;3;1.500\n", "g:2: the point in the weight"},
       {"1;2;7\n2;3;1.500\n", "g:2: the point in the weight"},
       {"1;2;1.500,5\n", "g:1: expected a weight"},
       {"from,to,weight\n1,2,0,5\n", "g:2: '1,2,0,5' has more cells"}});
}

TEST_F(Weights, StayWithTheirArcsInALargeFile) {
  std::string text;
  for (uint64_t edge = 0; edge < 100'000; ++edge) {
    uint64_t from = edge * 7919 % 1000, to = edge % 1000;
    text += std::to_string(from) + ' ' + std::to_string(to) + ' ' +
            std::to_string(from * to) + '\n';
  }
  options.undirected = true;
  Csr csr = unwrap(read(text + "0 0 0.0\n")).csr;
  std::vector<double> expected;
  for (uint32_t from = 0; from < csr.nodeCount(); ++from)
    for (uint32_t to : csr.targetsOf(from))
      expected.push_back(from * to);
  EXPECT_TRUE(std::get<std::vector<double>>(csr.weights) == expected);
}

class IsolatedNodes : public GraphFileTest {
protected:
  /// The ids in order, or else the error.
  std::string nodesOf(std::string_view edges, std::string_view nodes) {
    GraphFile graph = unwrap(read(edges));
    if (Status status = readNodes(write(nodes, "v"), graph); !status)
      return withoutFolder(status.error().message);
    std::string text;
    graph.forEachNode([&](const std::string &id, std::optional<uint32_t> row) {
      EXPECT_EQ(graph.find(id), row);
      text += (text.empty() ? "" : "|") + id;
    });
    EXPECT_EQ(graph.nodeCount(), graph.csr.nodeCount());
    return text;
  }
};

TEST_F(IsolatedNodes, ComeFromAFile) {
  EXPECT_EQ(nodesOf("2 4\n", "# all\n1\n2\n3.0\n4\n+3\n"), "2|4|1|3");
  EXPECT_EQ(nodesOf("2 4\n", "Id,Label\n1,x\n2,y\n"), "2|4|1");
  EXPECT_EQ(nodesOf("a b\n", "# all\nname\nNew York\nroot\n\"x,y\"\na\n"),
            "a|b|New York|root|x,y");
  EXPECT_EQ(nodesOf("a b\n", "Label,Id\nx,c\n"), "a|b|c");
  EXPECT_THAT(nodesOf("2 4\n", "1\nx\n"),
              StartsWith("v:2: expected an integer"));
  EXPECT_THAT(nodesOf("a b\n", "a\nc,d\n"), StartsWith("v:2: expected one id"));
  EXPECT_THAT(nodesOf("p tw 2 1\n1 2\n", "1\n"),
              StartsWith("--nodes is for edge lists"));
}

TEST_F(IsolatedNodes, AreListedThoughTheyHaveNoRows) {
  const char *content = "p sp 1100000 1\na 5 2 1\n";
  GraphFile graph = unwrap(read(content));
  EXPECT_EQ(unwrap(graph.resolve("3")), 2U);
  uint32_t count = 0;
  std::string rows;
  graph.forEachNode([&](const std::string &id, std::optional<uint32_t> row) {
    count += id == std::to_string(count + 1);
    rows += row ? id + ':' + std::to_string(*row) + ' ' : "";
  });
  EXPECT_EQ(count, 1'100'000U);
  EXPECT_EQ(rows, "2:0 3:2 5:1 ");
  options.allRows = true;
  EXPECT_EQ(unwrap(read(content)).csr.nodeCount(), count);
}

} // namespace
