//===- SharedFileTest.cpp - Files that ranks read together ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `GraphFileTest::read` also gives ranks each small file of the other tests.
//
//===----------------------------------------------------------------------===//

#include "Libraries/Graph/Files/Fixture.h"
#include "Ranks/ThreadRanks.h"
#include "Vyre/Runtime/Graph/SharedGraphFile.h"

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;

namespace {

class SharedFile : public GraphFileTest {
protected:
  /// `count` rows between ids below 997, each spelled with `prefix`.
  static std::string rows(int count, const std::string &prefix = "",
                          const char *end = "\n") {
    std::ostringstream text;
    for (int64_t i = 0; i < count; ++i)
      text << prefix << i * i % 997 << ',' << prefix << i * 31 % 997 << end;
    return text.str();
  }

  void expectSameOnManyRanks(const std::string &content) {
    std::string expected = describe(read(content));
    for (unsigned count : {5, 8, 11})
      EXPECT_TRUE(describeShared(folder / fileName, options, count) == expected)
          << count << " ranks, " << expected.substr(0, 200);
  }

  /// The edges that each of four ranks holds.
  std::vector<size_t> heldBy(const std::filesystem::path &path) const {
    std::vector<size_t> sizes(4);
    unwrap(onRanks(4, [&](const Ranks &ranks) -> Status {
      VYRE_LET(file, SharedGraphFile::read(ranks, path, options));
      sizes[ranks.rank()] = file.share.edges.size();
      return {};
    }));
    return sizes;
  }

  std::string readShards(const std::vector<std::string> &contents) {
    std::filesystem::remove_all(folder / "shards");
    std::filesystem::create_directory(folder / "shards");
    write("no shard", "shards/_SUCCESS");
    write("no shard", "shards/.part-0.crc");
    for (size_t i = 0; i < contents.size(); ++i)
      write(contents[i], "shards/part-" + std::to_string(i));
    std::string found = describeShared(folder / "shards", options, 1);
    for (unsigned count : {2, 3, 8})
      EXPECT_EQ(describeShared(folder / "shards", options, count), found);
    return withoutFolder(found);
  }
};

TEST_F(SharedFile, CutsBetweenLinesOfAnyEnding) {
  for (const char *end : {"\n", "\r\n", "\r"})
    for (const char *prefix : {"", "n", "-1", "900000000000"})
      expectSameOnManyRanks("\xEF\xBB\xBFMy graph" + std::string(end) +
                            "target,source" + end + rows(300, prefix, end) +
                            "# more" + end + end + rows(200, prefix, end));
}

TEST_F(SharedFile, FindsWhatOnlyOnePieceShows) {
  for (const char *odd :
       {"3,x\n", "x,3\n", "007,7\n", "7.0,+8\n", "7.000,1\n", "1.23457E+11,1\n",
        "3\n", "source,target\n", "#a,b\n", "1,2,3\n", "1,\"2\n", "Total,5\n",
        "a\1,b\n", "-5,18446744073709551615\n", "->,1\n"})
    for (const char *prefix : {"", "n"})
      for (int below : {0, 300})
        expectSameOnManyRanks("source,target\n" + rows(400, prefix) + odd +
                              rows(below, prefix));
}

TEST_F(SharedFile, TakesNoRowFromInsideAQuotedCell) {
  options.format = GraphFormat::EdgeList;
  expectSameOnManyRanks("from,to,note\n" + rows(300) + "1,2,\"\n" + rows(900) +
                        "\"\n" + rows(50));
}

TEST_F(SharedFile, CountsTheEntriesOfAllPieces) {
  for (int declared : {499, 500, 501})
    expectSameOnManyRanks("%%MatrixMarket matrix coordinate pattern symmetric\n"
                          "2000,2000," +
                          std::to_string(declared) + '\n' + rows(500, "1"));
}

TEST_F(SharedFile, GivesEachRankItsPart) {
  std::string text = rows(300000);
  for (size_t size : heldBy(write(text, "plain")))
    EXPECT_NEAR(size, 75000, 1000);
  for (size_t size : heldBy(write(compress(text, "gzip"), "packed")))
    EXPECT_NEAR(size, 75000, 1 << 15);
  EXPECT_TRUE(describeShared(folder / "packed", options, 11) ==
              describe(readGraph(folder / "plain")));
}

TEST_F(SharedFile, ShardsAreTheirFilesJoined) {
  for (const char *prefix : {"", "n"})
    EXPECT_EQ(
        readShards({"from,to\n" + rows(9, prefix), "", "from,to\n",
                    compress(rows(40, prefix), "zstd"), rows(1, prefix)}),
        describe(read(rows(9, prefix) + rows(40, prefix) + rows(1, prefix))));
  EXPECT_EQ(readShards({"% sym\n1 2\n", "2 3\n"}),
            describe(read("% sym\n1 2\n2 3\n")));
}

TEST_F(SharedFile, RefusesBadShards) {
  EXPECT_THAT(readShards({}), HasSubstr("shards in the folder, found 0"));
  EXPECT_EQ(readShards({"", ""}), "shards: the shards hold no edges");
  EXPECT_THAT(readShards({"1 2\n", "3 4\n5\n", "6 7\n8\n"}),
              HasSubstr("shards/part-1:2: expected a source and a target"));
  EXPECT_THAT(readShards({rows(20), rows(20) + "4,NaN\n"}),
              HasSubstr("shards/part-1:21: the id 'NaN' is no integer"));
  EXPECT_THAT(readShards({"target,source\n1,2\n", "3,4\n"}),
              HasSubstr("shards/part-1: this shard has no header"));
  EXPECT_THAT(readShards({"% bip\n1 2\n", "3 4\n"}),
              HasSubstr("shards/part-1: another shard says '% bip'"));
  EXPECT_THAT(readShards({"1 2\n", "p sp 2 1\na 1 2 1\n"}),
              HasSubstr("shards/part-1: expected an edge list as a shard"));
}

TEST_F(SharedFile, LosesNoRowAtTheTopOfAShard) {
  std::string doubt = "' may be a heading or data";
  EXPECT_THAT(readShards({rows(9), "NaN,NaN\n" + rows(9)}),
              HasSubstr("part-1:1: 'NaN,NaN" + doubt));
  EXPECT_THAT(readShards({"a,b\nann,bo", "b\nc,d\ne,f\n"}),
              HasSubstr("part-1:1: 'b" + doubt));
  EXPECT_EQ(readShards({"", "x,y\n" + rows(9), "X,Y\n" + rows(5), rows(3)}),
            describe(read(rows(9) + rows(5) + rows(3))));

  options.header = GraphFileOptions::Header::Yes;
  EXPECT_THAT(readShards({"city,twin\na,b\n", "c,d\ne,f\n"}),
              HasSubstr("part-1:1: 'c,d" + doubt));
  EXPECT_THAT(readShards({"from,to\n1,2\n", "3,4\n5,6\n"}),
              HasSubstr("part-1:1: '3,4" + doubt));
}

TEST_F(SharedFile, RefusesShardsThatAreCutInsideALine) {
  std::string above = "a,b,1\nb,a,1\nc,d", below = "e,f,3\ng,h,4\n";
  EXPECT_THAT(readShards({above, "7,2\n" + below}),
              HasSubstr("part-1:1: '7,2' may be the rest of the last line"));
  EXPECT_EQ(readShards({above, below}), describe(read(above + '\n' + below)));
}

TEST_F(SharedFile, TakesNoHeaderOfAShardForAnEdge) {
  std::string header = "city,twin,year\n", below = "a,b,1990\n";
  EXPECT_THAT(readShards({header + below, header}),
              HasSubstr("part-1:1: 'city,twin,year' heads the first shard"));
  EXPECT_THAT(readShards({header, header + below}),
              HasSubstr("part-1:1: 'city,twin,year' may be a heading or data"));
  options.header = GraphFileOptions::Header::Yes;
  EXPECT_EQ(readShards({header, header + below, header}),
            describe(read(header + below)));
}

TEST_F(SharedFile, SplitsAllShardsAlike) {
  std::string doubt = "a comma seems to part the columns of 'a,b c'";
  EXPECT_THAT(readShards({"a b\nb c\n", "a,b c\n"}),
              HasSubstr("part-1:1: " + doubt));
  EXPECT_THAT(readShards({"a,b c\n", "a b\nb c\n"}),
              HasSubstr("part-0:1: " + doubt));
  EXPECT_EQ(readShards({"from,to\na b,c\n", "c d\n", "d\te\n"}),
            describe(read("a b,c\nc,d\nd,e\n")));
  options.separator = ' ';
  EXPECT_EQ(readShards({"a b\nb c\n", "a,b c\n"}),
            describe(read("a b\nb c\na,b c\n")));
}

TEST_F(SharedFile, DoubtsTheFormOfAllShardsTogether) {
  std::string doubt = "'3,4,5' may be a row of an adjacency list";
  EXPECT_THAT(readShards({rows(300), "3,4,5\n"}),
              HasSubstr("part-1:1: " + doubt));
  EXPECT_THAT(readShards({"3,4,5\n", "4,5\n"}),
              HasSubstr("part-0:1: " + doubt));
  EXPECT_THAT(readShards({"", "997,30\n", rows(30)}),
              HasSubstr("part-1:1: this row may be an edge, or give the"));
  EXPECT_EQ(readShards({"997,30\n", rows(31)}),
            describe(read("997,30\n" + rows(31))));
  EXPECT_EQ(readShards({rows(9), "from,to,weight\n3,4,5\n"}),
            describe(read(rows(9) + "3,4\n")));
  options.format = GraphFormat::EdgeList;
  EXPECT_EQ(readShards({"3,4,5\n", "4,5\n"}), describe(read("3,4,5\n4,5\n")));
}

TEST_F(SharedFile, TakesNoEdgeOfAShardForAHeader) {
  EXPECT_THAT(readShards({"far,from\nup,to\n", "from,to\nup,far\n"}),
              HasSubstr("part-1:1: 'from,to' may be a header or an edge"));
  EXPECT_THAT(readShards({"a,b\n", "from,to\nb,c\n"}),
              HasSubstr("part-1:1: skipped 'from,to' as a header"));
  EXPECT_EQ(readShards({"from,to\nup,to\n", "From,To\nfar,from\n"}),
            describe(read("from,to\nup,to\nfar,from\n")));
}

TEST_F(SharedFile, DeclaresMoreNodesThanOneProcessTakes) {
  auto path =
      write("p sp 9000000000 2\na 1 8000000000 1\na 9000000000 1 1\n", "g");
  unwrap(onRanks(3, [&](const Ranks &ranks) -> Status {
    VYRE_LET(file, SharedGraphFile::read(ranks, path));
    EXPECT_EQ(file.nodeCount(), 9'000'000'000U);
    EXPECT_EQ(file.resolve("8000000000").value_or(0), 1U);
    EXPECT_EQ(file.resolve("5000000000").value_or(0), 3U);
    VYRE_LET(ids, file.idsOf(std::vector<uint64_t>{3, 2}));
    EXPECT_THAT(ids, testing::ElementsAre("5000000000", "9000000000"));
    return {};
  }));
}

TEST_F(SharedFile, ReadsNodesAndSourcesAsOneProcessDoes) {
  for (std::string prefix : {"", "n"}) {
    std::ostringstream nodes;
    nodes << "id\n";
    for (int i = 0; i < 40000; ++i)
      nodes << prefix << i * 7 % 33000 << '\n';
    GraphFile one = unwrap(read(rows(50, prefix)));
    unwrap(readNodes(write(nodes.str(), "nodes"), one));
    std::ostringstream sources;
    sources << "source\n" << prefix << "32999\n" << prefix << "4\n";
    std::vector<uint32_t> expected =
        unwrap(readSources(write(sources.str(), "sources"), one));
    sources << prefix << "33000\n";
    std::string error =
        messageOf(readSources(write(sources.str(), "bad"), one));

    Status status = onRanks(3, [&](const Ranks &ranks) -> Status {
      VYRE_LET(file, SharedGraphFile::read(ranks, folder / fileName));
      VYRE_TRY(file.readNodes(folder / "nodes"));
      EXPECT_EQ(file.share.nodeCount, one.nodeCount());
      std::vector<uint64_t> wanted;
      for (uint32_t node = ranks.rank(); node < one.nodeCount(); node += 3)
        wanted.push_back(node);
      VYRE_LET(ids, file.idsOf(wanted));
      EXPECT_TRUE(std::ranges::equal(
          ids, wanted, {}, {}, [&](uint64_t node) { return one.idOf(node); }));
      VYRE_LET(found, file.readSources(folder / "sources"));
      EXPECT_THAT(found, testing::ElementsAreArray(expected));
      VYRE_TRY(file.readSources(folder / "bad"));
      return {};
    });
    EXPECT_THAT(error, HasSubstr("has no node"));
    EXPECT_EQ(messageOf(status), error);
  }
}

} // namespace
