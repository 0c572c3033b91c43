//===- FilesTest.cpp - Problems, graphs and nodes from files --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Ifds/Problems.h"

using namespace vyre::rt;
using namespace vyre::rt::ifds;
using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

using Cases = std::initializer_list<std::pair<std::string, std::string>>;

const std::string sizes = R"({"procs": 2, "blocks": [2, 3], "facts": 4,)";

TEST(ProblemFile, ReadsListsInAnyOrderOfKeys) {
  std::vector<std::string> warnings;
  Problem problem = unwrap(
      readProblem(TextFile("\xEF\xBB\xBF" + sizes + R"(
        "return": [[1, 2, 0, 1, 9, [[3, 2]]]], "about": "x", "_b": [], "gen": null,
        "Call": [[0, 0, 1, 0, 9.0], [0, 0, 1, 0, -1, []], [0, 0, 1, 0, 9, [[1, 0]]]],
        "names": {"procs": ["main"], "facts": [["", "x"]]}})")
                      .path(),
                  {[&](std::string_view text) { warnings.emplace_back(text); },
                   {},
                   /*skipsInvalid=*/true}));
  EXPECT_THAT(problem.tables.call.pairs, ElementsAre(noList, 0, 1));
  EXPECT_THAT(problem.tables.call.site, ElementsAre(9, ~0u, 9));
  EXPECT_THAT(problem.tables.pair.from, ElementsAre(1, 3));
  EXPECT_THAT(problem.seeds, ElementsAre(0));
  EXPECT_THAT(problem.names.of({0, 1, 1}), ElementsAre("main", "1", "x"));
  EXPECT_THAT(problem.names.of({1, 0, 0}), ElementsAre("1", "0", "0"));
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr(":2:57: skipped the key 'about'")));
}

TEST(ProblemFile, NamesThePlaceAndTheCause) {
  for (const auto &[text, message] : Cases{
           {"[]", ":1:1: expected an object"},
           {R"({"procs": 1, "facts": 1})", "has no 'blocks'"},
           {R"({"procs": 0, "blocks": 1, "facts": 1})", ":1:11: there are 0"},
           {R"({"procs": 1, "blocks": 1, "facts": 0})", ":1:36: procedure 0"},
           {R"({"procs": 1, "blocks": -1, "facts": 1})", "found '-1'"},
           {R"({"procs": 2, "blocks": [1], "facts": 1})",
            ":1:24: expected the blocks of 2 procs, found a list of 1"},
           {R"({"procs": 4000000000, "blocks": 9, "facts": 9})",
            "324000000000 nodes"},
           {sizes + "\n\"intra\": [[0, 1]]}",
            ":2:11: expected [proc, src, dst], found 2 elements"},
           {sizes + R"("gen": [0, 1, 2]})", "expected [proc, block, fact]"},
           {sizes + R"("gen": [[0, 1.5, 2]]})", "whole number, found '1.5'"},
           {sizes + R"("gen": [[0, "1", 2]]})", "found the string '1'"},
           {sizes + R"("call": [[0, 0, 0, 0, 0, [[1]]]]})", "[from, to]"},
           {sizes + R"("call": [[0, 0, 0, 0, 0, [], 1]]})", "found 7 elements"},
           {sizes + "\n\"seeds\": [[0, 2, 0]]}",
            ":2:11: seed [0, 2, 0]: block 2 is out of range: proc 0 has 2"},
           {sizes + R"("gens": [[0, 0, 1]]})", ":1:51: unknown key 'gens'"},
           {sizes + R"("seed": "0,0,1"})", "unknown key 'seed'"},
           {sizes + R"("names": {"proc": ["f"]}})", "unknown key 'proc'"},
           {sizes + R"("gen": [], "gen": []})", "'gen' comes twice"},
           {sizes + R"("gen": [[0, 1, 2],]})", "malformed JSON"}})
    EXPECT_THAT(messageOf(readProblem(TextFile(text).path())),
                HasSubstr(message));
}

TEST(ProblemFile, RefusesEachFieldOutOfRange) {
  using nlohmann::json;
  const json valid = json::parse(sizes + R"(
    "intra": [[1, 2, 2]], "kill": [[1, 2, 3]], "gen": [[1, 2, 3]],
    "flow": [[1, 2, 3, 3]], "inter": [[1, 2, 1, 2]],
    "call": [[1, 2, 1, 2, 2147483647], [1, 2, 1, 2, 2147483647, [[3, 3]]]],
    "return": [[1, 2, 1, 2, 2147483647, [[3, 3], [3, 3]]]]})");
  unwrap(readProblem(TextFile(valid.dump()).path()));
  const json fields = valid.flatten();
  for (const auto &field : fields.items()) {
    if (std::ranges::count(field.key(), '/') < 3)
      continue;
    for (int64_t value : {field.value().get<int64_t>() + 1, int64_t{-1}}) {
      json text = valid;
      text[json::json_pointer(field.key())] = value;
      TextFile file(text.dump());
      EXPECT_THAT(
          messageOf(readProblem(file.path())),
          testing::ContainsRegex(":1:[0-9]+: .*out of range.*--skip-invalid"))
          << field.key();
      unwrap(readProblem(file.path(), {.skipsInvalid = true}));
    }
  }
}

TEST(LabelledFile, ReadsAFileHoweverItWasSaved) {
  for (const char *text :
       {"90\t-4\tret_i\t3\n7\t7\tsrc\n-4\t90\ta\n90\t90\tcall_i\t0\n",
        "\xEF\xBB\xBFMy graph\r\n\r\nsrc;dst;label;site\r\n90;-4;RET_I;3.0\r\n"
        "7;7;src;\r\n;;;\r\n\"-4\";\"90\";\"a\";\r\n90;90;call_i;0",
        "dst src label site\n-4 90 ret_i 3\n7 7 src\n90 -4 a\n90 90 call_i 0\n",
        "x,y,what,k\n90,-4,ret_i,3\n7,7,src\n-4,90,a\n90,90,call_i,0\n",
        "# a comment\n 90  -4 ret_i 3 # another\n7 7 src\n-4,90,a\n90 90 "
        "call_i 0\n"}) {
    LabelledFile file = unwrap(readLabelledGraph(TextFile(text).path()));
    EXPECT_THAT(file.ids, ElementsAre(-4, 7, 90));
    EXPECT_THAT(file.seeds, ElementsAre(1));
    EXPECT_EQ(file.graph.csr, (Csr{{0, 1, 1, 3}, {2, 0, 2}}));
    EXPECT_THAT(file.graph.kinds,
                ElementsAre(EdgeKind::Plain, EdgeKind::Return, EdgeKind::Call));
    EXPECT_THAT(file.graph.sites, ElementsAre(0, 3, 0));
  }
}

TEST(LabelledFile, NamesThePlaceAndTheCause) {
  for (const auto &[text, message] : Cases{
           {"", "holds no edges"},
           {"1 2 a\n1 2", ":2: expected two ids and a label"},
           {"1 2 a\nx 2 a", ":2: expected an id"},
           {"l 2 a\n1 2 a", ":1: expected an id"},
           {"x y a\n1 2 a", ":1: expected an id"},
           {"1 99999999999999999999 a", ":1: expected an id"},
           {"1 2 call_7", ":1: expected the label a, call_i, ret_i or src"},
           {"1 2 call_i", ":1: expected a site"},
           {"1 2 a 3", ":1: expected nothing after the label a"},
           {"1 2 ret_i 2147483648", ":1: expected a site from 0 to 2147483647"},
           {"1 2 src", ":1: expected a seed's id twice"},
           {"dst other label\n1 2 a", ":1: expected an id"}})
    EXPECT_THAT(messageOf(readLabelledGraph(TextFile(text).path())),
                HasSubstr(message));
}

TEST(NodeFile, ReadsNodesAndTablesOfThem) {
  Problem problem{unwrap(Layout::make(2, {2, 3}, {4}))};
  auto read = [&](const char *text) {
    return readNodes(TextFile(text).path(), problem);
  };
  for (const char *text :
       {"1,2,3\n0,0,1\n", "[1, 2, 3],\r\n\r\n(0 0 1)",
        "proc\tblock\tfact\tproc_name\n1\t2\t3\tf\n0\t0\t1\tmain\n",
        "proc,block,fact,name\n1,2,3,\"\x1b\n0 0 2\"\"\r\"\n0,0,1,\1\n",
        ",proc,block,fact\n0,1,2,3\n1,0,0,1\n",
        "why;proc;block;fact\nline 1;1;2;3\n;0;0;1 # main\n",
        "proc\tblock\tfact\tproc_name\n1\t2\t3\tf\n0,0,1\n",
        "node\n\"1,2,3\"\n\"0,0,1\"\n", "# fact,proc,block\n3,1,2\n1,0,0\n",
        "Seeds of main\n1,2,3\n0,0,1\n",
        "procedure,block_id,fact_id\n1,2,3\n0,0,1\n",
        "proc,block,fact,name\n(id),(id),(id),(text)\n1,2,3,f\n0,0,1,g\n",
        "Seeds\nproc,block,fact\n1,2,3\nSeeds\nproc,block,fact\n0,0,1\n",
        "Fact,Proc,Block\nid,id,id\n3,1,2\n1,0,0\n",
        "block_id,proc_id,fact_id\n2,1,3\n0,0,1\n",
        "Fact,Proc,Block\n3,1,2\n1,0,0\n"})
    EXPECT_THAT(unwrap(read(text)), ElementsAre(19, 1));
  EXPECT_THAT(messageOf(read("0,0,0\n1,2")), HasSubstr(":2: expected a node"));
  EXPECT_THAT(messageOf(read("0,0,4")),
              HasSubstr(":1: fact 4 is out of range"));
  EXPECT_THAT(messageOf(read("proc,block,fact,name\n0,0,0,\"f\n0,0,1,g\n")),
              HasSubstr(":2: a quote opens here and is not closed"));
  EXPECT_THAT(messageOf(read("proc,block,fact,name\n0,,1,1\n")),
              HasSubstr(":2: expected a node"));
  for (const char *text :
       {"main,entry,1\n0,0,1\n", "second,first,third\n0,1,1\n"})
    EXPECT_THAT(messageOf(read(text)), HasSubstr(":1: expected a node"));
  EXPECT_THAT(messageOf(read("proc,block,fact,note\n0 0 1 1\n")),
              HasSubstr(":2: expected a node"));
  EXPECT_THAT(messageOf(read("proc,block,fact,name\n0,0,0,\"f\n0,0,1,g\"\n")),
              HasSubstr(":2: a quoted cell runs on to line 3"));
  EXPECT_THAT(messageOf(read("PK\3\4")), HasSubstr(":1: expected text"));
  EXPECT_THAT(messageOf(read("main,entry,x")),
              HasSubstr(":1: expected a node"));

  LabelledFile file{.ids = {-4, 7}};
  EXPECT_EQ(unwrap(findNode(file, "7")), 1u);
  EXPECT_THAT(unwrap(readNodes(TextFile("Seeds\n7\n").path(), file)),
              ElementsAre(1));
  EXPECT_THAT(messageOf(readNodes(TextFile("n4\n7\n").path(), file)),
              HasSubstr(":1: expected one integer id, found 'n4'"));
  EXPECT_THAT(messageOf(findNode(file, "5")), HasSubstr("has no node 5"));
  EXPECT_THAT(
      unwrap(readNodes(TextFile("Seed node\nid,count\n-4,7\n").path(), file)),
      ElementsAre(0));
}

} // namespace
