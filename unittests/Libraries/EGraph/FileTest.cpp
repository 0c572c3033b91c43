//===- FileTest.cpp - E-graph files, made up and real ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/EGraph/Fixture.h"
#include "Support/Answers.h"
#include "Vyre/Runtime/EGraph/EGraphFile.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

using namespace vyre::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

using EGraphFiles = InFolder;

constexpr const char *sample = R"({
  "comment": [{"unknown": [1, 2]}],
  "root_eclasses": ["sum", "missing"],
  "nodes": {
    "add": {"op": "+", "children": ["x", "x"], "eclass": "sum", "cost": 0.1},
    "x": {"op": "a \"b\"\\\n\u00e9", "eclass": "x", "extra": null},
    "3": {"op": 7, "children": [3], "eclass": 4, "cost": null, "subsumed": true}
  },
  "class_data": {"x": {"type": "Expr"}, "gone": {}}
})";

void expectTheSample(const EGraphFile &file) {
  EXPECT_THAT(file.nodeNames, ElementsAre("add", "x", "3"));
  EXPECT_THAT(file.classNames, ElementsAre("sum", "x", "4", "missing"));
  EXPECT_THAT(file.roots, ElementsAre(0, 3));
  EXPECT_THAT(file.classData, ElementsAre("", R"({"type":"Expr"})", ""));
  const Snapshot &snapshot = file.snapshot;
  EXPECT_THAT(snapshot.classes, ElementsAre(0, 1, 2));
  EXPECT_THAT(snapshot.childCounts, ElementsAre(2, 0, 1));
  EXPECT_THAT(snapshot.children, ElementsAre(1, 1, 2));
  EXPECT_THAT(snapshot.costs, ElementsAre(0.1, 1, INFINITY));
  EXPECT_THAT(snapshot.subsumed, ElementsAre(false, false, true));
  EXPECT_EQ(snapshot.registry.nameOf(1), "a \"b\"\\\n\u00e9");
}

TEST_F(EGraphFiles, AreReadAsWritten) {
  EGraphFile file =
      unwrap(parseEGraph("\xEF\xBB\xBF" + std::string(sample), "f"));
  expectTheSample(file);
  auto output = unwrap(vyre::rt::OutputFile::create(folder / "out.json"));
  unwrap(writeEGraph(output, file));
  unwrap(output.commit());
  expectTheSample(unwrap(readEGraph(folder / "out.json")));
  EXPECT_THAT(contentOf(folder / "out.json"),
              HasSubstr(R"("cost": 1.7976931348623157e+308,)"));

  file.nodeNames.pop_back();
  EXPECT_THAT(messageOf(writeEGraph(output, file)), HasSubstr("a name for"));
}

TEST_F(EGraphFiles, AreRefusedWithPlaceAndCause) {
  auto node = [](const std::string &fields) {
    return "{\"nodes\": {\n\"n\": {" + fields + "}}}";
  };
  const std::string plain = R"("op": "f", "eclass": "c")";
  const std::string twice = plain + "},\n\"n\": {" + plain;
  for (const auto &[text, message] :
       std::initializer_list<std::pair<std::string, const char *>>{
           {"", "f:1:1: expected JSON, found an empty file"},
           {"a,b", "f:1:1: expected JSON that starts with '{', found 'a,b'"},
           {"\xFF\xFE{", "f:1:1: the file is UTF-16"},
           {"[]", "f:1:1: expected an object, found an array"},
           {"{}", "f:1:1: expected an e-graph, but there is no key 'nodes'"},
           {"{\"nodes\": {}}\n{}", "f:2:1: malformed JSON: unexpected '{'"},
           {"{\"nodes\": {\n\"n\": {", "f:2:7: malformed JSON: unexpected end"},
           {node(plain + ","), "f:2:32: malformed JSON: unexpected '}'"},
           {node(R"("op": "f")"), "f:2:6: the node 'n' has no 'eclass'"},
           {node(R"("eclass": "c")"), "f:2:6: the node 'n' has no 'op'"},
           {node(R"("cost": "1")"),
            "f:2:15: expected a number, found the string '1'"},
           {node(R"("cost": 1e999)"), "the number is out of range"},
           {node(R"("cost": Infinity)"), "JSON has neither Infinity nor NaN"},
           {node(R"("cost": nul)"), "malformed JSON"},
           {node(R"("children": [[]])"), "f:2:20: expected a string"},
           {node(plain + R"(, "children": ["c"])"),
            "f:2:6: the node 'n' has the child 'c', which names no node; it is "
            "a class"},
           {node(plain + R"(, "childs": ["n"])"),
            "f:2:43: unknown key 'childs', which looks like a slip for "
            "'children'"},
           {node(plain + R"(, "Cost": 2)"), "a slip for 'cost'"},
           {R"({"nodes": {}, "roots": ["c"]})", "a slip for 'root_eclasses'"},
           {node(plain + R"(, "cost": 2, "cost_model": 1)"), "no error"},
           {node(twice), "f:3:6: the node 'n' is defined twice"}})
    EXPECT_THAT(messageOf(parseEGraph(text, "f")), HasSubstr(message)) << text;
}

TEST_F(EGraphFiles, KeepTheLastListOfRoots) {
  EGraphFile file = unwrap(parseEGraph(
      R"({"root_eclasses": ["c"], "root_eclasses": ["c"], "nodes": {}})", "f"));
  EXPECT_EQ(file.roots.size(), 1U);
}

TEST_F(EGraphFiles, MayNestDeeplyWhatIsIgnored) {
  std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_EQ(messageOf(parseEGraph(R"({"nodes": {}, "x": )" + deep +
                                      R"(, "class_data": {"c": )" + deep + "}}",
                                  "f")),
            "no error");
}

TEST_F(EGraphFiles, HoldUnionsAsPeopleSaveThem) {
  EGraphFile file;
  file.classNames = {"a", "b c", "#d", "1,5", "only a root"};
  file.snapshot = snapshotOf({{0, "x"}, {1, "x"}, {2, "x"}, {3, "x"}});
  auto read = [&](const char *text) {
    return readUnions(write(text, "u"), file);
  };
  for (const char *text :
       {"a\tb c\n#d\t1,5\n", "\xEF\xBB\xBF# unions\r\na\tb c\t\r\n\r\n#d 1,5",
        "Left,Right\na,b c\n#d,\"1,5\"\n,\n",
        "sep=;\nUnions, sorted\n\nof today\nleft;right\na;b c\n#d;1,5\n",
        "id,why,left,right\n1,,a,b c\n# 2,,a,a\n3,\"x\ny\",#d,\"1,5\"\n",
        "a ; b c # why\n#d;1,5;;\n"})
    EXPECT_EQ(unwrap(read(text)), (Pairs{{0, 1}, {2, 3}})) << text;
  EXPECT_EQ(unwrap(read("")), Pairs());
  EXPECT_THAT(messageOf(read("a\ta\na\tonly a root\n")),
              HasSubstr("u:2: the e-graph has no class 'only a root'"));
  EXPECT_THAT(messageOf(read("left,right,why\na,,a\n")),
              HasSubstr("u:2: expected two class ids in the header's columns"));
  EXPECT_THAT(messageOf(read("x\ty\n")), HasSubstr("u:1: the e-graph has no"));
  EXPECT_THAT(messageOf(read("a\ta\ta\n")),
              HasSubstr("u:1: expected two class ids"));
  EXPECT_THAT(
      messageOf(read("one,other\na,a\n")),
      HasSubstr("u:1: the e-graph has no class 'one'; if this is a heading"));

  file.classNames[3] = " a";
  EXPECT_EQ(unwrap(read("\" a\",\"b c \"\n\"a \",b c\n")),
            (Pairs{{3, 1}, {0, 1}}));
}

TEST_F(EGraphFiles, HoldCostsUnderAnyHeader) {
  for (const char *text :
       {"cost,op\n5,7\n", "Cost per op\nName;Note;Cost\n7;dear, slow;5\n",
        ",op,cost\n0,7,5\n", "op\t\tcost\n7\t5\n"})
    EXPECT_EQ(unwrap(readOpCosts(write(text, "c"))), (OpCosts{{"7", 5}}))
        << text;
}

TEST(RealEGraphs, GiveTheExpectedCountsAndCosts) {
  std::filesystem::path folder = testData() / "egraphs";
  if (!std::filesystem::exists(folder))
    GTEST_SKIP() << "there is no " << folder;
  Targets targets;
  for (const Answer &answer : readAnswers(folder)) {
    std::string name = answer.at("file"), cost = answer.at("tree_cost");
    SCOPED_TRACE(name);
    std::array<size_t, 6> counts;
    std::ranges::transform(
        std::array{"nodes", "classes", "closed_nodes", "closed_classes",
                   "u97_nodes", "u97_classes"},
        counts.begin(),
        [&](const char *key) { return std::stoul(answer.at(key)); });
    EGraphFile file = unwrap(readEGraph(folder / name));
    Counts before = file.snapshot.counts();
    Pairs unions;
    for (ClassId id = 0; id + 1 < before.classes; id += 97)
      unions.push_back({id, id + 1});
    targets.forSome([&](const Target &target) {
      if (target.isSimulated() && before.rows > 4000)
        return;
      DeviceEGraph graph = upload(target, file.snapshot);
      auto extraction = graph.extract(file.roots, file.classNames);
      if (cost == "BADROOT") {
        EXPECT_THAT(messageOf(extraction), HasSubstr("names no class"));
      } else {
        double total = cost == "NA" ? 0 : std::stod(cost);
        EXPECT_NEAR(unwrap(extraction).total, total, 1e-9 * std::abs(total));
      }
      Closure closed = unwrap(graph.rebuild());
      Closure united = unwrap(upload(target, file.snapshot).rebuild(unions));
      EXPECT_EQ(counts, (std::array{before.rows, before.classes,
                                    closed.nodeCount(), closed.classCount(),
                                    united.nodeCount(), united.classCount()}));
    });
  }
}

} // namespace
