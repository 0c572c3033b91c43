//===- ExplodeTest.cpp - The exploded supergraph, edge for edge -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Ifds/Problems.h"

using namespace vyre::rt;
using namespace vyre::rt::ifds;
using namespace vyre::test;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

namespace {

Targets::Body matchesReference(const json &text) {
  return [problem = parseProblem(text),
          expected = referenceExplode(text)](const Target &target) {
    Supergraph graph = explodeOn(target, problem);
    LabelledGraph found = unwrap(graph.download());
    EXPECT_TRUE(same(found.csr.offsets, expected.graph.csr.offsets));
    EXPECT_TRUE(same(found.csr.targets, expected.graph.csr.targets));
    EXPECT_TRUE(found.kinds == expected.graph.kinds);
    EXPECT_TRUE(same(found.sites, expected.graph.sites));
    EXPECT_EQ(graph.skipped(), expected.skipped);
    EXPECT_EQ(graph.callCount(),
              std::ranges::count(found.kinds, EdgeKind::Call));
  };
}

const json twoProcs = R"({"procs": 2, "blocks": 2, "facts": 2,
  "intra": [[0, 0, 1], [1, 0, 1]], "inter": [[0, 1, 1, 0]],
  "gen": [[0, 0, 1]], "kill": [[1, 0, 0]]})"_json;

TEST(Explode, GivesTheEdgesOfASmallProblem) {
  Targets().forEach([](const Target &target) {
    Supergraph graph = explodeOn(target, parseProblem(twoProcs));
    EXPECT_EQ(download(graph.buffers().rowPtr),
              (Numbers{0, 2, 3, 4, 5, 5, 6, 6, 6}));
    EXPECT_EQ(download(graph.buffers().colIdx), (Numbers{2, 3, 3, 4, 5, 7}));
    EXPECT_TRUE(graph.buffers().kinds.empty());
  });
}

TEST(Explode, NeedsNoEdges) {
  Targets().forEachDevice(
      matchesReference(R"({"procs": 3, "blocks": 50, "facts": 70})"_json));
}

TEST(Explode, MatchesTheReferenceOnRandomProblems) {
  Targets targets;
  for (uint32_t seed = 0; seed < 36; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    targets.forSome(matchesReference(
        makeProblem(random, random.among({1, 2, 5, 9}), random.among({1, 3, 8}),
                    random.among({1, 2, 5, 17, 33, 300}))));
  }
}

TEST(Explode, KeepsTheOrderOfManyRowsOfOneBlock) {
  Random random(1);
  json problem = {{"procs", 2}, {"blocks", 40}, {"facts", {40, 7}}};
  for (int i = 0; i < 300; ++i) {
    problem["flow"].push_back({0, 3, random.below(3), random.below(40)});
    json edge = {0, 3, random.below(2), random.below(40), i};
    if (random.below(2))
      edge.push_back(json::array({{random.below(3), random.below(7)}}));
    problem["return"].push_back(edge);
  }
  for (int i = 0; i < 20; ++i)
    problem["intra"].push_back({0, 3, random.below(40)});
  Targets().forSome(matchesReference(problem));
}

TEST(Explode, CarriesTheFactsThatBothProceduresHave) {
  json problem = {{"procs", 9},
                  {"blocks", 1},
                  {"facts", {9000, 1, 15, 16, 17, 256, 257, 4097, 9000}}};
  for (int proc : {4, 8, 1, 7, 2, 6, 3, 5}) {
    problem["inter"].push_back({0, 0, proc, 0});
    problem["call"].push_back({proc, 0, 0, 0, proc});
  }
  Targets().forSome(matchesReference(problem));
}

TEST(Explode, WritesNothingIntoBuffersThatAreTooShort) {
  Problem problem = parseProblem(twoProcs);
  Targets().forEachDevice([&](const Target &target) {
    DeviceTables tables =
        unwrap(upload(target.primitives.device(), problem.tables));
    Words rowPtr = target.dirty(10), colIdx = target.dirty(7);
    auto run = [&](size_t rows, size_t columns) {
      return explode(
          target.primitives, problem.layout, tables,
          {unwrap(rowPtr.slice(0, rows)), unwrap(colIdx.slice(0, columns))});
    };
    EXPECT_THAT(messageOf(run(9, 5)),
                HasSubstr("expected 6 elements for col_idx, found 5"));
    EXPECT_THAT(messageOf(run(8, 6)),
                HasSubstr("expected 9 elements for row_ptr, found 8"));
    EXPECT_EQ(download(rowPtr), Numbers(10, dirt));
    EXPECT_EQ(download(colIdx), Numbers(7, dirt));
    EXPECT_EQ(unwrap(run(10, 7)).edges, 6u);
    EXPECT_EQ(download(colIdx), (Numbers{2, 3, 3, 4, 5, 7, dirt}));
    EXPECT_EQ(download(rowPtr).back(), dirt);
  });
}

TEST(Explode, RefusesEdgesPast32Bits) {
  Problem problem{unwrap(Layout::make(1, {1}, {1 << 20}))};
  auto &intra = problem.tables.intra;
  intra.proc = intra.src = intra.dst = Numbers(4096);
  Primitives primitives(unwrap(Device::open({DeviceKind::Cpu})));
  EXPECT_THAT(messageOf(Supergraph::explode(
                  primitives, problem.layout,
                  unwrap(upload(primitives.device(), problem.tables)))),
              AllOf(HasSubstr("4294967296 edges"), HasSubstr("4294967295")));
}

TEST(Explode, ChecksTheColumnsOfACaller) {
  Problem problem = parseProblem(R"({"procs": 1, "blocks": 2, "facts": 2,
    "call": [[0, 0, 0, 1, 5, [[1, 1]]], [0, 1, 0, 0, 6, [[1, 1]]]]})"_json);
  problem.tables.call.pairs[1] = noList - 1;
  Targets().forEachDevice([&](const Target &target) {
    Supergraph graph = explodeOn(target, problem);
    EXPECT_EQ(graph.skipped(), 1u);
    EXPECT_EQ(download(graph.buffers().colIdx), (Numbers{2, 3}));
    EXPECT_THAT(
        messageOf(Supergraph::explode(
            target.primitives, problem.layout,
            unwrap(upload(target.primitives.device(), problem.tables)))),
        HasSubstr("out of range in 1 of the rules and edges"));

    DeviceTables ragged;
    ragged.gen.proc = target.upload(Numbers{0});
    EXPECT_THAT(
        messageOf(Supergraph::explode(target.primitives, Layout(), ragged)),
        HasSubstr("expected 1 elements for gen_block"));
  });
}

TEST(Explode, HasAPlainFormOfFourTables) {
  Targets targets({{"ifds_explode", readArtifact("ifds_explode_plain")}});
  for (uint32_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    json problem = makeProblem(random, 6, 5, 20);
    for (const char *key : {"flow", "call", "return"})
      problem.erase(key);
    targets.forSome(matchesReference(problem));
  }
}

TEST(Layout, NumbersNodesBothWays) {
  for (const Layout &layout : {unwrap(Layout::make(3, {2}, {4})),
                               unwrap(Layout::make(3, {2, 1, 5}, {4})),
                               unwrap(Layout::make(3, {2, 1, 5}, {4, 1, 3}))}) {
    uint32_t number = 0;
    for (uint32_t proc = 0; proc < 3; ++proc)
      for (uint32_t block = 0; block < layout.blocksOf(proc); ++block)
        for (uint32_t fact = 0; fact < layout.factsOf(proc); ++fact) {
          EXPECT_EQ(unwrap(layout.numberOf({proc, block, fact})), number);
          EXPECT_EQ(layout.nodeAt(number++), (Node{proc, block, fact}));
        }
    EXPECT_EQ(layout.nodeCount(), number);
  }
}

TEST(Layout, RefusesSizesThatCannotWork) {
  EXPECT_EQ(unwrap(Layout::make(2, {1}, {0x7FFFFFFF})).nodeCount(), 0xFFFFFFFE);
  EXPECT_THAT(messageOf(Layout::make(1, {65535}, {65537})),
              HasSubstr("4294967295 nodes"));
  EXPECT_THAT(messageOf(Layout::make(1u << 31, {1u << 31}, {4})),
              HasSubstr("18446744073709551616 nodes"));
  EXPECT_THAT(messageOf(Layout::make(0, {1}, {1})), HasSubstr("0 procs"));
  EXPECT_THAT(messageOf(Layout::make(2, {1}, {1, 0})),
              HasSubstr("procedure 1 has 0 facts"));
  EXPECT_THAT(messageOf(Layout::make(3, {1, 2}, {1})),
              HasSubstr("blocks of 3 procedures, found 2"));
}

} // namespace
