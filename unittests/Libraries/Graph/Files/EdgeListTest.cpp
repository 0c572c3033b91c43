//===- EdgeListTest.cpp - Edge lists and their ids ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;
using testing::StartsWith;
using Header = GraphFileOptions::Header;

namespace {

using EdgeList = GraphFileTest;
using Ids = GraphFileTest;
using Cases = std::initializer_list<std::pair<const char *, const char *>>;

TEST_F(EdgeList, KeepsOrderDuplicatesAndLoops) {
  const char *text = "5 9\n5 5\n1 5\n5 1\n5 9\n";
  GraphFile graph = unwrap(read(text));
  EXPECT_EQ(graph.format, GraphFormat::EdgeList);
  EXPECT_EQ(graph.csr, (Csr{{0, 1, 5, 5}, {1, 2, 1, 0, 2}, {}, false}));
  options.undirected = true;
  EXPECT_EQ(summary(text), "1>5 1>5 5>9 5>5 5>1 5>1 5>9 9>5 9>5");
  EXPECT_TRUE(unwrap(read(text)).csr.symmetric);
}

TEST_F(EdgeList, ReadsIntegersAsPeopleSaveThem) {
  for (const char *text : {"1 2\n2 30",
                           "1 2\r\n2 30\r\n",
                           "1 2\r2 30\r",
                           "\uFEFF1,2\n2,30\n",
                           "# a\n% b\n\n  1   2  \n \n2\t30\n",
                           "1\t\t2\n2\t\t30\n",
                           "1,2\n2 30\n",
                           "1;2;0,5\n2;30;1,5\n",
                           "1 2 0,5\n2 30 1,5\n",
                           "1,2,a;b\n2,30,c;d\n",
                           "1|2\n2|30\n",
                           "1 , 2,\n,,\n2,\u00A030 ,\n",
                           "\"1\",\"2\"\n\"2\", \" 30\"\n",
                           "1 2 {'w': 1, 'x': 2}\n2 30 {'w': 3, 'x': 4}\n",
                           "1,2 # why\n2,30\n",
                           "1.0,2.0\n2,30.00\n",
                           "+1 2E+00\n2.000000000000000000e+00 3.0e+01\n",
                           "1.000 2.000\n2.000 30.000\n",
                           "1,2,\"two\nlines\"\n2,30,\"a \"\"b\"\"\"\n",
                           "1,2,5\" disk\n2,30,x\n",
                           "```csv\n1,2\n2,30\n```\n",
                           "sep=;\n1;2\n2;30\n",
                           "a,b\n1,2\n2,30\n",
                           "Source ,TARGET\n1,2\n2,30\n",
                           "target,source\n2,1\n30,2\n",
                           "w\tToNodeId\tFromNodeId\n9\t2\t1\n9\t30\t2\n",
                           ",src,dst\n0,1,2\n1,2,30\n",
                           "edge,node2,node1\n7,2,1\n8,30,2\n",
                           "to node from node w\n2 1 7\n30 2 7\n",
                           "1,2,\n2,30,5\n",
                           "target source weight\n2 1\n30 2\n",
                           "1 2 # why\n2 30\n",
                           "1,2,\"Dear Bo,\nhi, and bye\"\n2,30,x\n",
                           "1,2\n\"\",\"\"\n2,30\n"})
    EXPECT_EQ(summary(text), "1>2 2>30") << text;
}

TEST_F(EdgeList, ReadsNamesAsPeopleSaveThem) {
  for (auto [text, arcs] :
       Cases{{"b a\na c\n", "b>a a>c"},
             {"New York,Los Angeles\nRome,New York\n",
              "New York>Los Angeles Rome>New York"},
             {"f(a,b);g(c)\ng(c);f(a,b)\n", "f(a,b)>g(c) g(c)>f(a,b)"},
             {"f(a,b) g(c)\n", "f(a,b)>g(c)"},
             {"a b {'w': 1, 'x': 2}\n", "a>b"},
             {"Lee, Ann\tRay, Bo\n", "Lee, Ann>Ray, Bo"},
             {"\"Lee, Ann\",\"say \"\"hi\"\"\"\n", "Lee, Ann>say \"hi\""},
             {"\"a b\" c\nc \"d,e\"\n", "a b>c c>d,e"},
             {"a,\"b\nc\"\n", "a>b\nc"},
             {"Room # 5,caf\xE9\n", "Room # 5>caf\xE9"},
             {"a,A\n", "a>A"},
             {"a,b\n\",\",\";\"\n", "a>b ,>;"},
             {"callee,caller\ng,f\n", "f>g"},
             {"start,end\nend,start\n", "start>end end>start"},
             {"cy,di\nann,1\nbo,ann\n", "cy>di ann>1 bo>ann"},
             {"x,y,weight\na,b,0.5\n", "a>b"},
             {"a;b;0,5\nb;c;1,5\n", "a>b b>c"},
             {"a,b,NA\nb,c,1\nc,d,2\n", "a>b b>c c>d"},
             {"a b 1\nb c\nc d\n", "a>b b>c c>d"},
             {"ann,1\nbo,2\n", "ann>1 bo>2"},
             {"user1,user2\nuser3,user4\n", "user1>user2 user3>user4"},
             {"# tags\na,#b\n\"#b\",c\n", "a>#b #b>c"},
             {"\"(0, 0)\" \"(0, 1)\"\n", "(0, 0)>(0, 1)"},
             {"from,to,note\na,b,x;y\n", "a>b"}})
    EXPECT_EQ(summary(text), arcs) << text;
}

TEST_F(EdgeList, SaysWhatItSkipped) {
  for (auto [text, start] : Cases{
           {"Report,,\n,,\nto,from\n2,1\n", "1>2 | g:1: skipped 'Report,,'"},
           {"from,to\nid,id\n1,2\n", "1>2 | g:2: skipped 'id,id'"},
           {"Src,to\n1,2\n\xEF\xBB\xBFSrc,to\n2,3\n",
            "1>2 2>3 | g:3: skipped 'Src,to' as a repeat"},
           {"Calls\na,b\n", "a>b | g:1: skipped 'Calls'"},
           {"Links from here to there\n1 2 7 8\n", "1>2 | g:1: skipped 'Links"},
           {"node2,node1\nint,int\n2,1\n", "1>2 | g:2: skipped 'int,int'"},
           {",x,y\n0,5,6\n", "5>6 | g:1: the first column has no name"},
           {"\"from\" \"to\"\n\"1\" 5 6\n",
            "5>6 | g:1: the first column has no name"}})
    EXPECT_THAT(summary(text), StartsWith(start));
}

TEST_F(EdgeList, RefusesWhatItMightMisreadUntilAnOptionSettlesIt) {
  const GraphFileOptions header{.header = Header::Yes},
      noHeader{.header = Header::No}, names{.names = true},
      edgeList{.format = GraphFormat::EdgeList};
  struct Case {
    const char *text, *message;
    GraphFileOptions remedy;
    const char *arcs;
  };
  for (const auto &[text, message, remedy, arcs] : std::initializer_list<Case>{
           {"My call graph\na b\nb c\n",
            "g:1: 'My call graph' may be a heading", header, "a>b b>c"},
           {"person,friend\nann,bo\n", "g:1: 'person,friend' may be a heading",
            header, "ann>bo"},
           {"gene_a,gene_b\np53,mdm2\n", "g:1: 'gene_a,gene_b' may be", header,
            "p53>mdm2"},
           {"caller,callee\nf,caller\ncaller,callee\n",
            "g:3: 'caller,callee' repeats the header, but may be an edge",
            noHeader, "caller>callee caller>callee f>caller"},
           {"a,b,heavy\nb,c,1\n", "g:1: 'a,b,heavy' may be a heading", noHeader,
            "a>b b>c"},
           {"4 3\n1 2\n2 3\n3 4\n", "g:1: this row may be an edge, or give",
            header, "1>2 2>3 3>4"},
           {"3 3 3\n1 2 5\n2 3 5\n3 1 5\n", "g:1: this row may be", header,
            "1>2 2>3 3>1"},
           {"from,to\nann,bo\n1,2\n", "g:2: the id 'ann' is no integer", names,
            "ann>bo 1>2"},
           {"a,b\nc,d\n1,2\n",
            "g:1: 'a,b' may be part of the heading",
            {.header = Header::No, .names = true},
            "a>b c>d 1>2"},
           {"1,2\nNaN,3\n", "g:2: the id 'NaN' is no integer", names,
            "1>2 NaN>3"},
           {"1,2\n2,#N/A\n", "g:2: the id '#N/A' is no integer", names,
            "1>2 2>#N/A"},
           {"3;3.000\n", "g:1: the point in the id '3.000' may mark thousands",
            names, "3>3.000"},
           {"a -> b\n", "g:1: '->' stands where an id should", names, "a>->"},
           {"(0, 0) (0, 1)\n",
            "is cut off inside the brackets",
            {.separator = ' ', .names = true},
            "(0,>0)"},
           {"a,b,x;y\n",
            "pass --separator semicolon or --separator comma",
            {.separator = ','},
            "a>b"},
           {"1,2,\"x\n3,4,y\"\n", "g:1: a quoted cell runs on to line 2",
            edgeList, "1>2"},
           {"1 2 3 4\n2 3\n3 1 2\n",
            "g:1: '1 2 3 4' may be a row of an adjacency", edgeList,
            "1>2 2>3 3>1"},
           {"a b\nb c a\nc a\n", "g:2: 'b c a' may be a row of an adjacency",
            edgeList, "a>b b>c c>a"},
           {"a b c\nb d\nd e f g\n", "g:3: 'd e f g' may be a row of an",
            edgeList, "a>b b>d d>e"},
           {"a,b,c\nb,d,\n", "g:1: 'a,b,c' may be a row of an", edgeList,
            "a>b b>d"},
           {"from,to\na,\"b,c\"\nb,d\n", "g:2: 'a,\"b,c\"' may be a row of an",
            edgeList, "a>b,c b>d"},
           {"a: b\n", "may be a row of an adjacency", edgeList, "a:>b"},
           {"0,1,0\n0,0,1\n1,0,0\n",
            "g:1: the file looks like an adjacency matrix", edgeList,
            "0>1 0>0 1>0"},
           {"a b c\nb c a\nc a b\n", "g:1: 'a b c' may be a row of an",
            edgeList, "a>b b>c c>a"},
           {"2 2 1\n1 2 5\n", "g:1: this row may be", header, "1>2"},
           {"2 4 3\n1 2 5\n1 4 5\n2 3 5\n", "g:1: this row may be", header,
            "1>2 1>4 2>3"},
           {"a,b\nb,c\nTotal,2\n", "g:3: the last row may be", names,
            "a>b b>c Total>2"},
           {"#ann,bo\nbo,cy\n", "g:1: this line may be a comment", edgeList,
            "bo>cy"},
           {"a b\n%c a\n", "g:2: this line may be a comment", edgeList, "a>b"},
           {"u,v,heavy\nv,u,1\n", "g:1: 'u,v,heavy' may be a heading", noHeader,
            "u>v v>u"}}) {
    options = {};
    EXPECT_THAT(summary(text), HasSubstr(message));
    options = remedy;
    EXPECT_EQ(summary(text), arcs) << text;
  }
}

TEST_F(EdgeList, IsUndirectedWhereItSaysSo) {
  for (const char *text :
       {"% sym unweighted\n1 2\n2 2\n", "\n% mine\n% sym\n1 2\n2 2\n",
        "sep=;\n% sym\n1;2\n2;2\n", "# Undirected graph: g\n1 2\n2 2\n",
        "Source,Target,Type\n1,2,Undirected\n2,2,Undirected\n"})
    for (bool undirected : {false, true}) {
      options.undirected = undirected;
      EXPECT_EQ(summary(text), "1>2 2>1 2>2") << text;
    }
  options.undirected = false;
  EXPECT_EQ(summary("% asym unweighted\n1 2\n"), "1>2");
  std::string late = "Source,Target,Type\n";
  for (int row = 0; row < 300; ++row)
    late += "1,1,\n";
  EXPECT_EQ(unwrap(read(late + "1,2,Undirected\n")).csr.targets.size(), 302U);
  options.kindColumn = 4;
  EXPECT_EQ(summary("a,b,directed,1\nb,c,undirected,2\n"), "a>b/1 b>c/2 c>b/2");
}

TEST_F(EdgeList, KeepsTheSidesOfABipartiteGraphApart) {
  const char *text = "%bip unweighted\n% 2 2 1\n1 1\n2 1\n";
  EXPECT_EQ(summary(text), "1>right:1 right:1>1 right:1>2 2>right:1");
  EXPECT_EQ(summary("% mine\n% bip\n1 1\n2.0 +1\n"), summary(text));
  options.format = GraphFormat::EdgeList;
  EXPECT_EQ(summary(text), "1>1 2>1");
}

TEST_F(EdgeList, RefusesAnAdjacencyListWhoseLongRowsComeLate) {
  for (const auto &[rest, wide, weighted] :
       {std::array<std::string, 3>{" 0\n", "0 1 2", "0 1 0.5"},
        {",0\n", "0,1,2", "0,1,0.5"},
        {"a b\n", "b c d", "b c 7"}}) {
    std::string text;
    for (int node = 1; node <= 300; ++node)
      text += std::to_string(node) + rest;
    EXPECT_THAT(summary(text + wide),
                HasSubstr("g:301: '" + wide + "' may be a row"));
    EXPECT_TRUE(read(text + weighted));
  }
}

TEST_F(EdgeList, FindsAHeaderBehindACommentsMark) {
  for (const char *text :
       {"#,source,target\n1,10,20\n2,20,30\n",
        "sep=;\n#;from;to\n1;10;20\n2;20;30\n",
        "# time,source,target\n7,10,20\n8,20,30\n",
        "# Mine\n# ToNodeId\tFromNodeId\n20\t10\n30\t20\n",
        "% to from\n20\t10\n30\t20\n", "# edges to or from\n10 20\n20 30\n",
        "#\tfrom\tto\n10\t20\n20\t30\n"})
    EXPECT_EQ(summary(text), "10>20 20>30") << text;
}

TEST_F(EdgeList, LosesNoRowThatStartsAsACommentDoes) {
  EXPECT_THAT(summary("color,from,to\n#f00,1,2\nred,2,3\n"),
              StartsWith("g:2: this line may be a comment, or a row"));
  EXPECT_EQ(summary("color,from,to\n\"#f00\",1,2\n# red,2,3\n#note\n"), "1>2");
}

TEST_F(EdgeList, GainsNoEdgeFromAHeadingFurtherDown) {
  EXPECT_THAT(summary("from,to\na,b\nFrom,To\nb,c\n"),
              StartsWith("a>b b>c | g:3: skipped"));
  for (const char *text : {"| from | to |\n|---|:---|\n| a | b |\n| b | c |\n",
                           "from  to\n====  ====\na b\nb c\n"})
    EXPECT_EQ(summary(text), "a>b b>c") << text;
  EXPECT_THAT(
      summary("from,to\na,b\nto,from\nc,b\n"),
      StartsWith(
          "g:3: 'to,from' may be a header with its columns in another order"));
}

TEST_F(EdgeList, SkipsCommentsThatCannotBeEdges) {
  EXPECT_EQ(summary("#made by hand\n#----\n## a\n#from to\na b\n"), "a>b");
  EXPECT_EQ(summary("#1,2\n2,3\n"), "2>3");
  EXPECT_THAT(summary("#x\ndigraph {\n"),
              StartsWith("g:2: the file looks like DOT"));
}

TEST_F(EdgeList, RefusesWithLineAndCause) {
  for (auto [text, start] : Cases{
           {"", "g: the file holds no edges"},
           {"source,target\n", "g: the file holds no edges, only a header"},
           {"1 2\n3\n", "g:2: expected a source and a target, found '3'"},
           {"1,2\r\n\r\n,3,4\r\n", "g:3: expected a source"},
           {"\t2\t9\n1\t2\t9\n3\t4\t9\n", "g:1: expected a source"},
           {"a,b\n\"c,d\ne,f\n", "g:2: a quote opens here and is not closed"},
           {"a,b\n\"c\"d,e\n", "g:2: expected the quote in column 1 to close"},
           {"1,2\n1.23457E+11,2\n",
            "g:2: the id '1.23457E+11' may have been rounded"},
           {"Calls,May\nsource,target\na,b\n",
            "g:2: 'source,target' looks like a header"},
           {"a,#b\n#b,c\n", "g:2: this line may be a comment, or an edge"},
           {"a b\nb,c\nc,d\n", "g:1: 'a b' may be part of the heading"},
           {",target,weight\n0,5,1\n", "g:1: the first column has no name"},
           {"time,a,b\n9,1,2\n", "g:1: the header 'time,a,b' does not say"},
           {"id,src,next\n9,1,2\n", "g:1: the header 'id,src,next' does not"},
           {",x,y\na,b,1\n", "g:1: the first column has no name"},
           {",a,b\na,0,7\nb,7,0\n", "g:2: the file looks like an adjacency"},
           {"nodedef>name\nn1,Ann\n", "g:1: the file looks like GDF"},
           {"digraph g {\na -> b\n}\n", "g:1: the file looks like DOT"},
           {"<!DOCTYPE html>\n", "g:1: the file looks like HTML"},
           {"{\n \"a\": 1\n}\n", "g:1: the file looks like JSON"}})
    EXPECT_THAT(summary(text), StartsWith(start));
}

TEST_F(EdgeList, OptionsSettleDoubts) {
  options.header = Header::Yes;
  EXPECT_EQ(summary("x,y\na,b\nx,y\n"), "a>b x>y");
  EXPECT_EQ(summary("0,1\n0,1\n"), "0>1");
  EXPECT_THAT(summary("Calls,May\nsource,target\na,b\n"), StartsWith("a>b | "));
  options.header = Header::No;
  EXPECT_EQ(summary("from,to\nto,from\n"), "from>to to>from");
  options.separator = ',';
  EXPECT_EQ(summary("a,b,x;y\n"), "a>b");
  options.separator = ' ';
  options.format = GraphFormat::EdgeList;
  EXPECT_EQ(summary("p sp 1 1\n"), "p>sp");
  options.separator = 'x';
  EXPECT_THAT(summary("1x2\n"), StartsWith("unknown separator 'x'"));
}

TEST_F(EdgeList, OptionsHaveNames) {
  for (GraphFormat format :
       {GraphFormat::MatrixMarket, GraphFormat::Dimacs, GraphFormat::Pace,
        GraphFormat::Metis, GraphFormat::EdgeList})
    EXPECT_EQ(unwrap(parseGraphFormat(nameOf(format))), format);
  EXPECT_EQ(unwrap(parseGraphFormat("MTX")), GraphFormat::MatrixMarket);
  EXPECT_THAT(messageOf(parseGraphFormat("gml")),
              HasSubstr("expected matrix-market"));
  EXPECT_EQ(unwrap(parseSeparator("Tab")), '\t');
  EXPECT_EQ(unwrap(parseSeparator(";")), ';');
}

TEST_F(EdgeList, TakesKindsFromAColumn) {
  options.kindColumn = 3;
  EXPECT_EQ(summary("1 2 0\n1 3 0x1F\n1 4 0b11\n1 5 2.0\n1 6 4294967295\n"),
            "1>2/0 1>3/31 1>4/3 1>5/2 1>6/4294967295");
  EXPECT_THAT(summary("1 2 1\n1 3\n"),
              StartsWith("g:2: expected edge kinds in column 3"));
  for (std::string mask : {"4294967296", "-1", "0.5", "call"})
    EXPECT_THAT(summary("1 2 " + mask),
                HasSubstr("32-bit mask such as 5 or 0x5, found '" + mask));
  options.kindColumn = 1;
  EXPECT_EQ(summary("kind,to,from\n4,b,a\n"), "a>b/4");
  EXPECT_THAT(summary("4,1,2\n"),
              HasSubstr("--kind-column 1 names a column of ids"));
  options.kindColumn = 0;
  EXPECT_THAT(summary("1 2\n"), StartsWith("--kind-column must be from 1"));
}

TEST_F(Ids, IntegersOfAnySizeKeepNumericOrder) {
  using List = std::vector<std::string>;
  for (const List &ids :
       {List{"0", "1", "2"}, List{"9", "10", "12"},
        List{"7", "99999999", "4294967295"},
        List{"2", "4294967296", "4294967298"},
        List{"-9223372036854775808", "-1", "9223372036854775807"},
        List{"1", "9223372036854775808", "18446744073709551615"},
        List{"-1", "5", "18446744073709551615"},
        List{"-100000000000000000000", "-99999999999999999999",
             "18446744073709551616"},
        List{"002", "10", "0011"}}) {
    GraphFile graph = unwrap(
        read(ids[1] + " " + ids[0] + "\n" + ids[2] + " " + ids[1] + "\n"));
    EXPECT_EQ(graph.csr, (Csr{{0, 0, 1, 2}, {0, 1}})) << ids[0];
    for (uint32_t node = 0; node < 3; ++node) {
      EXPECT_EQ(graph.idOf(node), ids[node]);
      EXPECT_EQ(graph.find(ids[node]), node);
    }
    for (const char *other : {"3", "-2", "x", "", "99999999999999999999999"})
      EXPECT_EQ(graph.find(other), std::nullopt);
  }
}

TEST_F(Ids, LeadingZerosCount) {
  Result<GraphFile> graph = read("007 7\n7 08\n");
  EXPECT_THAT(
      summarize(graph),
      StartsWith("7>08 007>7 | g: the ids '7' and '007' are different nodes"));
  EXPECT_EQ(graph->find("7"), 0U);
  EXPECT_EQ(graph->find("007"), 1U);
  EXPECT_EQ(graph->find("07"), std::nullopt);
  EXPECT_EQ(graph->find("8"), 2U);
}

TEST_F(Ids, NamesAreExact) {
  Result<GraphFile> graph = read("9 1\n1.0 v\nw x\n1e5 y\n");
  EXPECT_EQ(summarize(graph), "9>1 1.0>v w>x 1e5>y");
  EXPECT_EQ(graph->find(" 1.0 "), 2U);
  EXPECT_EQ(graph->find("9.0"), std::nullopt);
  EXPECT_EQ(messageOf(graph->resolve("V\x1b")),
            "the graph has no node 'V\\x1b'; its ids are names such as '9'");
}

TEST_F(Ids, ExactExponentsAreIntegers) {
  EXPECT_EQ(summary("1e+05 100000\n"), "100000>100000");
}

} // namespace
