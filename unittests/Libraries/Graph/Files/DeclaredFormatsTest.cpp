//===- DeclaredFormatsTest.cpp - Formats that declare sizes ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

using MatrixMarket = GraphFileTest;
using Problem = GraphFileTest;

struct Metis : GraphFileTest {
  Metis() { fileName = "g.graph"; }
};

const std::string general = "%%MatrixMarket matrix coordinate real general\n";

TEST_F(MatrixMarket, EntryIsAnEdgeFromRowToColumnWhateverItsValue) {
  GraphFile graph =
      unwrap(read(general + "% c\n4 4 3\n3 1 0\n1 4 -2.5\n1 2 1\n"));
  EXPECT_EQ(graph.format, GraphFormat::MatrixMarket);
  EXPECT_EQ(graph.csr, (Csr{{0, 2, 2, 3, 3}, {3, 1, 0}, {}, false}));
  EXPECT_EQ(graph.nodeCount(), 4U);
}

TEST_F(MatrixMarket, SymmetricKindsGiveBothDirectionsOnce) {
  for (std::string kind : {"symmetric", "skew-symmetric", "Hermitian"}) {
    for (bool undirected : {false, true}) {
      options.undirected = undirected;
      Result<GraphFile> graph =
          read("%%MatrixMarket matrix coordinate complex " + kind +
               "\n2 2 2\n2 1 1 0\n2 2 1 0\n");
      EXPECT_EQ(summarize(graph), "1>2 2>1 2>2");
      EXPECT_TRUE(graph->csr.symmetric);
    }
  }
}

TEST_F(MatrixMarket, ReadsFilesAsPeopleSaveThem) {
  for (const std::string &text : std::initializer_list<std::string>{
           "%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3",
           "\xEF\xBB\xBF\n%%matrixmarket MATRIX Coordinate\r3 3 2\r1 2\r2 3\r",
           "%%MatrixMarket\xC2\xA0matrix coordinate\n3 3 2\n1 2\n2 3\n",
           "```\n" + general + "3 3 2\n1 2 1\n2 3 1\n```\n",
           general + "\n  3\t3  2 % sizes\n\n 1\t2 0,5\n% c\n2 3 1 \n\n",
           general + "3,3,2\n1,2,1\n\"2\", 3,1,\n,,\n",
           general + "3;3;2\n1;2;0,5\n2;3;1\n",
           general + "3.0 3.0 2.0\n1.0 2.0 1.0\n2E+00 03 1\n"})
    EXPECT_EQ(summary(text), "1>2 2>3") << text;
  EXPECT_EQ(summary("Roads\n" + general + "2 2 1\n1 2\n"),
            "1>2 | g:1: skipped 'Roads' as a title");
}

TEST_F(MatrixMarket, RefusesWithLineAndCause) {
  for (auto [body, message] :
       std::initializer_list<std::pair<const char *, const char *>>{
           {"", "g:1: the file ends before the line 'ROWS COLUMNS ENTRIES'"},
           {"3 3\n", "g:2: expected 'ROWS COLUMNS ENTRIES', found '3 3'"},
           {"3 x 1\n", "g:2: expected the number of columns, found 'x'"},
           {"3 3 -1\n", "g:2: expected the number of entries, found '-1'"},
           {"4294967295 1 0\n", "g:2: the number of rows, '4294967295', is "
                                "past the limit of 4294967294"},
           {"3 3 2\n1 2\n",
            "g:3: the file ends after 1 of the 2 entries that line 2 declares"},
           {"3 3 1\n1 2\n2 3\n",
            "g:4: more entries than the 1 that line 2 declares"},
           {"3 3 1\n0 1\n", "g:3: the id '0' is outside the declared range 1 "
                            "to 3; this format counts from 1"},
           {"3 3 1\n1 18446744073709551617\n",
            "g:3: the id '18446744073709551617' is outside the declared range "
            "1 to 3"},
           {"3 3 1\n1 2.5\n", "g:3: expected an id from 1 to 3, found '2.5'"},
           {"3 3 1\n1 2.000\n",
            "g:3: expected an id from 1 to 3, found '2.000'"},
           {"3 3 1\n1\n", "g:3: expected 'SOURCE TARGET', found '1'"}})
    EXPECT_EQ(summary(general + body), message);
  EXPECT_THAT(summary("%%MatrixMarket matrix array real general\n1 1\n1\n"),
              HasSubstr("g:1: expected a 'matrix coordinate' file"));
  EXPECT_THAT(summary("%%MatrixMarket matrix coordinate real symetric\n"),
              HasSubstr("g:1: unknown word 'symetric'"));
  EXPECT_THAT(summary("%%MatrixMarket matrix coordinate symmetric\n2 3 0\n"),
              HasSubstr("g:2: a symmetric matrix must be square"));
}

TEST_F(MatrixMarket, RefusesARectangle) {
  EXPECT_THAT(summary(general + "2 5 1\n2 5 1\n"),
              StartsWith("g:2: the matrix is 2 by 5"));
}

TEST_F(MatrixMarket, NeedsTheFormatWithoutABanner) {
  fileName = "g.mtx";
  EXPECT_THAT(summary("3 3 1\n1 2\n"),
              StartsWith("g.mtx: there is no %%MatrixMarket banner"));
  options.format = GraphFormat::MatrixMarket;
  EXPECT_EQ(summary("3 3 1\n1 2\n"), "1>2");
}

TEST_F(MatrixMarket, TakesKindsFromAColumn) {
  options.kindColumn = 3;
  options.undirected = true;
  EXPECT_EQ(summary(general + "3 3 2\n1 2 5\n3 1 2.0\n"),
            "1>2/5 1>3/2 2>1/5 3>1/2");
  options.kindColumn = 2;
  EXPECT_THAT(summary(general + "3 3 0\n"), HasSubstr("must be at least 3"));
}

TEST_F(MatrixMarket, MayBeEmpty) {
  EXPECT_EQ(unwrap(read(general + "0 0 0\n")).csr, Csr());
  EXPECT_EQ(unwrap(read(general + "3 3 0\n")).csr.nodeCount(), 3U);
}

TEST_F(MatrixMarket, HugeDeclaredSizesTakeNoRows) {
  EXPECT_THAT(summary(general + "9 9 4000000000\n1 2\n"),
              HasSubstr("ends after 1 of the 4000000000 entries"));
  GraphFile graph =
      unwrap(read(general + "4000000000 4000000000 1\n4000000000 7\n"));
  EXPECT_EQ(graph.nodeCount(), 4000000000U);
  EXPECT_EQ(graph.csr.nodeCount(), 2U);
  EXPECT_EQ(graph.find("123"), std::nullopt);
  EXPECT_EQ(unwrap(graph.resolve("123")), 2U);
  EXPECT_EQ(unwrap(graph.resolve("123.0")), 2U);
  EXPECT_EQ(graph.idOf(2), "123");
  EXPECT_EQ(unwrap(graph.resolve("4000000000")), 1U);
  EXPECT_EQ(graph.csr, (Csr{{0, 0, 1, 1}, {0}}));
  EXPECT_EQ(messageOf(graph.resolve("0")),
            "the graph has no node '0'; its ids run from 1 to 4000000000");
  EXPECT_FALSE(graph.resolve("4000000001"));
}

TEST_F(Problem, DimacsIsDirected) {
  Result<GraphFile> graph = read("c a b\nc\np sp 3 2\nc x\na 2 3 7\nA 1 2 9\n");
  EXPECT_EQ(summarize(graph), "1>2 2>3");
  EXPECT_EQ(graph->format, GraphFormat::Dimacs);
  EXPECT_FALSE(graph->csr.symmetric);
  options.kindColumn = 4;
  EXPECT_EQ(summary("P SP 2 1\na 1 2 6\n"), "1>2/6");
}

TEST_F(Problem, PaceAndDimacsEdgesAreUndirected) {
  Result<GraphFile> graph = read("c x\np tw 3 2\n1 2\nc y\n3 3\n");
  EXPECT_EQ(summarize(graph), "1>2 2>1 3>3");
  EXPECT_EQ(graph->format, GraphFormat::Pace);
  EXPECT_TRUE(graph->csr.symmetric);
  EXPECT_EQ(summary("p edge 2 1\ne 1 2\n"), "1>2 2>1");
}

TEST_F(Problem, IsFoundBelowLongComments) {
  std::string text;
  for (int line = 0; line < 50000; ++line)
    text += "c a comment\n";
  EXPECT_EQ(summary(text + "p sp 2 1\na 1 2 1\n"), "1>2");
}

TEST_F(Problem, LettersAloneMakeAnEdgeList) {
  EXPECT_EQ(summary("c d\np q\n"), "c>d p>q");
}

TEST_F(Problem, RefusesWithLineAndCause) {
  EXPECT_EQ(summary("p sp 2 1\n1 2 3\n"),
            "g:2: expected 'a SOURCE TARGET', found '1 2 3'");
  EXPECT_EQ(summary("p sp 2\n"),
            "g:1: expected 'p sp NODES ARCS', found 'p sp 2'");
  EXPECT_THAT(summary("p tw 2 2\n1 2\n"),
              HasSubstr("g:2: the file ends after 1"));
  EXPECT_THAT(summary("p tw 2 1\n1 3\n"),
              HasSubstr("g:2: the id '3' is outside"));
  EXPECT_THAT(summary("c\np td 2 1\n1 2\n"),
              HasSubstr("g:2: unknown problem 'td'"));
  options.format = GraphFormat::Pace;
  EXPECT_EQ(summary("c\np td 2 1\n1 2\n"), "1>2 2>1");
  EXPECT_THAT(summary("c\n"), HasSubstr("ends before the line 'p tw"));
}

TEST_F(Metis, BlankLineIsAnIsolatedNode) {
  GraphFile graph = unwrap(read("% c\n\n4 2\n2\n4 1\n\n% c\n2\n\n\n"));
  EXPECT_EQ(graph.format, GraphFormat::Metis);
  EXPECT_EQ(graph.csr, (Csr{{0, 1, 3, 3, 4}, {1, 3, 0, 1}, {}, true}));
  EXPECT_EQ(unwrap(read("3 1\n2\n1\n")).csr.nodeCount(), 3U);
}

TEST_F(Metis, HonoursWeightFlags) {
  for (const char *text :
       {"3 2 0\n2\n1 3\n2", "3 2 1\n2 9\n1 9 3 8\n2 8\n",
        "3 2 001\n2 0.5\n1 0.5 3 8\n2 8\n", "3 2 10\n7 2\n7 1 3\n7 2\n",
        "3 2 11 2\n7 7 2 9\n7 7 1 9 3 8\n7 7 2 8\n",
        "3 2 100\n5 2\n5 1 3\n5 2\n",
        "3 2 111\n5 7 2 9\n5 7 1 9 3 8\n5 7 2 8\n",
        "3,2\r\n2,\r\n1.0,3\r\n2,\r\n"})
    EXPECT_EQ(summary(text), "1>2 2>1 2>3 3>2") << text;
}

TEST_F(Metis, CountsASelfLoopEitherWay) {
  EXPECT_EQ(summary("2 2\n1 2\n1\n"), "1>1 1>2 2>1");
  EXPECT_EQ(summary("2 2\n1 2\n1 2\n"), "1>1 1>2 2>1 2>2");
}

TEST_F(Metis, IsKnownByItsNameUnlessTheContentSaysOtherwise) {
  for (const char *name : {"g.METIS", "g.graph.gz", "g.Graph.zst"}) {
    fileName = name;
    EXPECT_EQ(summary("2 1\n2\n1\n"), "1>2 2>1");
  }
  EXPECT_EQ(summary("p sp 2 1\na 1 2 1\n"), "1>2");
}

TEST_F(Metis, RefusesWithLineAndCause) {
  for (auto [text, message] :
       std::initializer_list<std::pair<const char *, const char *>>{
           {"a b\n", ":1: expected the METIS header"},
           {"2 1 2\n", ":1: expected up to three weight flags"},
           {"2 1 1 3\n", ":1: the header counts node weights"},
           {"4000000000 1\n2\n1\n",
            ":3: the file ends after 2 of the 4000000000 nodes"},
           {"3 2\n2\n1 3\n", ":3: the file ends after 2 of the 3 nodes"},
           {"2 1\n2\n\n1\n", ":4: more lines than the 2 nodes"},
           {"2 2\n2\n1\n", ":3: the file lists 2 neighbours, but the 2 edges"},
           {"2 1\n2 2\n1\n", ":3: more neighbours than the 1 edges"},
           {"2 1\n2\n0\n", ":3: the id '0' is outside"},
           {"2 1 1\n2 5\n1\n", ":3: the line lacks a weight"},
           {"2 1 1\n2 x\n", ":2: expected a weight, found 'x'"},
           {"3 1\n\n3\n1\n", ": node 3 lists node 1 more often than"},
           {"3 1\n2\n3\n\n", ": node 1 lists node 2 more often than"}})
    EXPECT_THAT(summary(text), StartsWith(fileName + message));
  options.kindColumn = 3;
  EXPECT_THAT(summary("0 0\n"), HasSubstr("no columns for --kind-column"));
}

} // namespace
