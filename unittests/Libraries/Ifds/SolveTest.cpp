//===- SolveTest.cpp - Valid paths, and their witnesses -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Ifds/Problems.h"

using namespace vyre::rt;
using namespace vyre::rt::ifds;
using namespace vyre::test;
using nlohmann::json;
using testing::HasSubstr;

namespace {

Targets::Body matchesReference(const LabelledGraph &graph, const Numbers &seeds,
                               SolverOptions options = {}) {
  std::map<Paths, Numbers> answers;
  for (Paths paths : allPaths)
    answers[paths] = referenceSolve(graph, seeds, paths);
  return [=](const Target &target) {
    Solver solver = unwrap(Solver::prepare(uploadTo(target, graph), options));
    for (const auto &[paths, expected] : answers) {
      SCOPED_TRACE(int(paths));
      unwrap(solver.solve(seeds, paths));
      ASSERT_TRUE(same(unwrap(solver.listReached()), expected));
      Witnesses witnesses = unwrap(solver.witnesses());
      uint32_t nodes = graph.csr.nodeCount();
      for (uint32_t node = 0; node < nodes; node += 1 + nodes / 100) {
        Numbers path = unwrap(witnesses.pathTo(node));
        bool isReached = std::ranges::binary_search(expected, node);
        ASSERT_EQ(unwrap(solver.isReached(node)), isReached);
        ASSERT_TRUE(isReached ? isWitness(graph, seeds, paths, node, path)
                              : same(path, {}));
      }
    }
  };
}

Targets::Body solvesRandomProblem(uint32_t seed, uint32_t maxProcs,
                                  SolverOptions options = {}) {
  Random random(seed);
  json problem = makeProblem(random, 1 + random.below(maxProcs),
                             random.among({4, 8, 16}), random.among({1, 3, 6}));
  return matchesReference(referenceExplode(problem).graph,
                          parseProblem(problem).seeds, options);
}

/// The ids must be all numbers from 0 on.
LabelledGraph parseGraph(const std::string &text) {
  return unwrap(readLabelledGraph(TextFile(text).path())).graph;
}

std::string edge(uint32_t from, uint32_t to, const std::string &label = "a") {
  return std::to_string(from) + ' ' + std::to_string(to) + ' ' + label + '\n';
}

Solver solveOn(const Target &target, const LabelledGraph &graph,
               const Numbers &seeds, Paths paths = Paths::Matched) {
  Solver solver = unwrap(Solver::prepare(uploadTo(target, graph)));
  unwrap(solver.solve(seeds, paths));
  return solver;
}

/// Nodes 0 and 1 call the procedure from 2 to 3, and go on at 4 and 5.
const char *twoCalls = "0 2 call_i 7\n1 2 call_i 2147483647\n2 3 a\n"
                       "3 4 ret_i 7\n3 5 ret_i 2147483647\n";

TEST(Solve, TellsTheKindsOfPathApart) {
  LabelledGraph graph = parseGraph(twoCalls);
  Targets().forEach([&](const Target &target) {
    auto reached = [&](const Numbers &seeds, Paths paths) {
      return unwrap(solveOn(target, graph, seeds, paths).listReached());
    };
    EXPECT_EQ(reached({0}, Paths::Matched), (Numbers{0, 2, 3, 4}));
    EXPECT_EQ(reached({1}, Paths::Unbalanced), (Numbers{1, 2, 3, 5}));
    EXPECT_EQ(reached({0}, Paths::Any), (Numbers{0, 2, 3, 4, 5}));
    EXPECT_EQ(reached({2}, Paths::Matched), (Numbers{2, 3}));
    EXPECT_EQ(reached({2, 2}, Paths::Unbalanced), (Numbers{2, 3, 4, 5}));
  });
}

TEST(Solve, TheCheckerOfWitnessesRefusesAWrongReturn) {
  LabelledGraph graph = parseGraph(twoCalls);
  EXPECT_TRUE(isWitness(graph, {0}, Paths::Matched, 4, {0, 2, 3, 4}));
  EXPECT_FALSE(isWitness(graph, {0}, Paths::Unbalanced, 5, {0, 2, 3, 5}));
  EXPECT_FALSE(isWitness(graph, {2}, Paths::Matched, 5, {2, 3, 5}));
  EXPECT_FALSE(isWitness(graph, {0}, Paths::Any, 3, {0, 3}));
}

TEST(Solve, MatchesTheReferenceOnRandomProblems) {
  Targets targets;
  for (uint32_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    targets.forSome(solvesRandomProblem(seed, 8));
  }
}

TEST(Solve, GrowsFromAnyCapacity) {
  Targets targets;
  for (uint32_t seed = 100; seed < 118; ++seed) {
    SCOPED_TRACE(seed);
    targets.forSome(solvesRandomProblem(seed, 6, {1 + seed % 9}));
  }
}

TEST(Solve, RunsUnvalidatedAndSplitIntoLaunches) {
  Targets targets({{"ifds_solve", readArtifact("ifds_solve_split")}});
  for (uint32_t seed = 200; seed < 206; ++seed)
    targets.forSome(solvesRandomProblem(seed, 4, {16}));
}

// Its rounds are too large for one workgroup, and its first row too long.
TEST(Solve, SharesWideRoundsAndGrowsInThem) {
  constexpr uint32_t width = 9000, procs = 50, first = 1 + 2 * procs;
  Random random(3);
  std::string text;
  for (uint32_t proc = 0; proc < procs; ++proc)
    text += edge(1 + proc, proc % 5 ? 1 + procs + proc : 0);
  for (uint32_t i = 0; i < width; ++i) {
    uint32_t proc = i % procs;
    std::string site = std::to_string(random.below(40));
    text += edge(0, first + i, i % 5 ? "a" : "ret_i 0") +
            edge(first + i, 1 + proc, "call_i " + site) +
            edge(1 + procs + proc, first + width + i, "ret_i " + site);
  }
  Targets().forSome(matchesReference(parseGraph(text), {0}, {2000}));
}

TEST(Solve, CountsItsGrowthsAndKeepsTheMemory) {
  Targets().forEachDevice([](const Target &target) {
    Solver solver =
        unwrap(Solver::prepare(uploadTo(target, parseGraph(twoCalls)), {1}));
    for (bool isFirst : {true, false}) {
      unwrap(solver.solve(Numbers{0, 1}));
      EXPECT_EQ(unwrap(solver.countReached()), 6u);
      EXPECT_EQ(solver.statistics().summaries, 2u);
      EXPECT_EQ(solver.statistics().growths != 0, isFirst);
    }
  });
}

TEST(Solve, WaitsAtMostThriceAndAllocatesOnlyAtFirst) {
  Device device = unwrap(Device::open({DeviceKind::Sim}));
  Solver solver = unwrap(Solver::prepare(
      unwrap(Supergraph::upload(Primitives(device), parseGraph(twoCalls)))));
  for (Paths paths : allPaths)
    for (bool isFirst : {true, false}) {
      sim::Counters before = *device.counters();
      unwrap(solver.solve(Numbers{0, 1}, paths));
      EXPECT_EQ(unwrap(solver.countReached()), 6u);
      sim::Counters after = *device.counters();
      EXPECT_LE(after.hostWaits - before.hostWaits, 3u);
      EXPECT_TRUE(isFirst || after.allocations == before.allocations);
    }
}

TEST(Solve, WaitsThriceFromTheTablesToTheCount) {
  Device device = unwrap(Device::open({DeviceKind::Sim}));
  Problem problem = parseProblem(R"({"procs": 2, "blocks": 2, "facts": 1,
    "call": [[0, 0, 1, 0, 5]], "return": [[1, 0, 0, 1, 5]]})"_json);
  Solver solver =
      unwrap(Solver::prepare(explodeOn({"", Primitives(device)}, problem)));
  unwrap(solver.solve(problem.seeds));
  EXPECT_EQ(unwrap(solver.countReached()), 3u);
  EXPECT_EQ(device.counters()->hostWaits, 3u);
}

TEST(Solve, ReachesNothingFromNoSeeds) {
  Targets targets;
  targets.forEachDevice(matchesReference(parseGraph(twoCalls), {}));
  targets.forEachDevice(matchesReference({}, {}));
}

TEST(Solve, RefusesAWitnessOfExponentialLength) {
  // Procedure i has three nodes, and calls the next one twice.
  constexpr uint32_t depth = 40;
  std::string text =
      edge(3 * depth, 3 * depth + 1) + edge(3 * depth + 1, 3 * depth + 2);
  for (uint32_t node = 0; node < 3 * depth; node += 3)
    for (uint32_t call : {node, node + 1})
      text += edge(call, node + 3, "call_i " + std::to_string(call)) +
              edge(node + 5, call + 1, "ret_i " + std::to_string(call));
  Targets().forEachDevice([&](const Target &target) {
    Solver solver = solveOn(target, parseGraph(text), {0});
    EXPECT_EQ(unwrap(solver.countReached()), 3 * depth + 3);
    EXPECT_THAT(messageOf(unwrap(solver.witnesses()).pathTo(2)),
                HasSubstr("its witness has more than 4194304 nodes"));
  });
}

TEST(Solve, RefusesBadNodesAndGraphs) {
  Targets().forEachDevice([](const Target &target) {
    LabelledGraph graph = parseGraph(twoCalls);
    Solver solver = solveOn(target, graph, {0});
    EXPECT_THAT(messageOf(solver.isReached(6)), HasSubstr("below 6, found 6"));
    EXPECT_THAT(messageOf(unwrap(solver.witnesses()).pathTo(6)),
                HasSubstr("below 6, found 6"));
    EXPECT_THAT(messageOf(solver.solve(Numbers{9})),
                HasSubstr("seed: expected a node below 6, found 9"));
    EXPECT_THAT(messageOf(solver.countReached()), HasSubstr("no result"));

    auto upload = [&] {
      return messageOf(Supergraph::upload(target.primitives, graph));
    };
    graph.kinds[1] = EdgeKind(3);
    EXPECT_THAT(upload(), HasSubstr("arc 1 has the kind 3"));
    graph.sites.pop_back();
    EXPECT_THAT(upload(), HasSubstr("each of 5 arcs"));
    graph.csr.targets[0] = 6;
    EXPECT_THAT(upload(), HasSubstr("leads to 6"));
  });
}

} // namespace
