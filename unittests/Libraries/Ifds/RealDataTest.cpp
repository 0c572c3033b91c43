//===- RealDataTest.cpp - Problems from real programs ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Ifds/Problems.h"
#include "Support/Answers.h"

#include <fstream>
#include <numeric>

using namespace vyre::rt;
using namespace vyre::rt::ifds;
using namespace vyre::test;
using nlohmann::json;

namespace {

constexpr const char *nameOfPaths[] = {"matched", "unbalanced", "any"};

/// Of the offsets and then the targets, in hexadecimal.
std::string sha256Of(const Csr &csr) {
  std::string bytes;
  for (const Numbers *words : {&csr.offsets, &csr.targets})
    bytes.append(reinterpret_cast<const char *>(words->data()),
                 words->size() * sizeof(uint32_t));
  TextFile file(bytes);
  // NOLINTNEXTLINE(bugprone-command-processor): the path is our own.
  FILE *tool = popen(("sha256sum " + file.path().string()).c_str(), "r");
  if (!tool)
    throw std::runtime_error("cannot run sha256sum");
  std::string digest(64, ' ');
  digest.resize(fread(digest.data(), 1, digest.size(), tool));
  pclose(tool);
  return digest;
}

class RealData : public testing::Test {
protected:
  void SetUp() override {
    if (!std::filesystem::exists(testData() / "ifds"))
      GTEST_SKIP() << "VYRE_TEST_DATA names no folder of test data";
  }

  static json readJson(const std::string &name) {
    return json::parse(std::ifstream(testData() / name));
  }

  /// Calls `visit` with each row of the folder's answers, by column.
  static void forEachAnswer(const std::string &folder, auto visit) {
    for (Answer &row : readAnswers(testData() / folder)) {
      SCOPED_TRACE(row["file"]);
      visit(testData() / folder / row["file"], row);
    }
  }

  /// A large input is for one target of each device, and not the simulator.
  void forTargets(uint64_t size, const Targets::Body &body) {
    if (size < 200'000)
      return targets.forSome(body);
    targets.forEachDevice([&](const Target &target) {
      if (!target.isSimulated())
        body(target);
    });
  }

  /// Gives the reached nodes.
  static Numbers solveAndCheck(Solver &solver, const LabelledGraph &graph,
                               const Numbers &seeds, Paths paths) {
    unwrap(solver.solve(seeds, paths));
    Numbers nodes = unwrap(solver.listReached());
    Witnesses witnesses = unwrap(solver.witnesses());
    for (size_t i = 0; i < nodes.size(); i += 1 + nodes.size() / 20)
      EXPECT_TRUE(isWitness(graph, seeds, paths, nodes[i],
                            unwrap(witnesses.pathTo(nodes[i]))));
    return nodes;
  }

  Targets targets;
};

TEST_F(RealData, KnownAnswers) {
  unsigned count = 0;
  for (const json &known : readJson("known-answers.json")) {
    if (known["primitive"] != "ifds_explode")
      continue;
    ++count;
    targets.forSome([&](const Target &target) {
      Supergraph graph = explodeOn(target, parseProblem(known["input"]));
      EXPECT_EQ(json(download(graph.buffers().rowPtr)),
                known["expected"]["row_ptr"]);
      EXPECT_EQ(json(download(graph.buffers().colIdx)),
                known["expected"]["col_idx"]);
    });
  }
  EXPECT_NE(count, 0u);
}

TEST_F(RealData, CasesThatBrokeOtherSolvers) {
  for (const json &known : readJson("ifds/cases.json"))
    targets.forSome([&](const Target &target) {
      Problem problem = parseProblem(known["problem"]);
      Solver solver = unwrap(Solver::prepare(explodeOn(target, problem)));
      unwrap(solver.solve(problem.seeds));
      json found;
      for (uint32_t number : unwrap(solver.listReached())) {
        auto [proc, block, fact] = problem.layout.nodeAt(number);
        found.push_back({proc, block, fact});
      }
      EXPECT_EQ(found, known["expected"]["matched"]) << known["name"];
    });
}

TEST_F(RealData, TaintProblems) {
  forEachAnswer("ifds", [&](const auto &path, auto &row) {
    Problem problem = unwrap(readProblem(path));
    std::optional<LabelledGraph> first;
    forTargets(problem.layout.nodeCount(), [&](const Target &target) {
      Supergraph graph = explodeOn(target, problem);
      EXPECT_EQ(std::to_string(graph.nodeCount()), row["nodes"]);
      EXPECT_EQ(std::to_string(graph.edgeCount()), row["edges"]);
      EXPECT_EQ(std::to_string(graph.skipped()), row["skipped"]);
      LabelledGraph found = unwrap(graph.download());
      EXPECT_TRUE(!first || found.csr == first->csr);
      Solver solver = unwrap(Solver::prepare(graph));
      for (Paths paths : allPaths) {
        Numbers nodes = solveAndCheck(solver, found, problem.seeds, paths);
        std::string name = nameOfPaths[int(paths)];
        EXPECT_EQ(std::to_string(nodes.size()), row[name]);
        EXPECT_EQ(std::to_string(std::reduce(nodes.begin(), nodes.end(), 0ull)),
                  row["sum_" + name]);
      }
      first = std::move(found);
    });
    if (first) {
      EXPECT_EQ(sha256Of(first->csr), row["csr_sha256"]);
    }
  });
}

TEST_F(RealData, ValueFlowGraphs) {
  forEachAnswer("dataflow", [&](const auto &path, auto &row) {
    LabelledFile file = unwrap(readLabelledGraph(path));
    Numbers seeds;
    for (uint32_t node = 0; node < file.ids.size(); ++node)
      if (file.ids[node] % 997 == 0)
        seeds.push_back(node);
    // Path edges outnumber the nodes by far.
    forTargets(file.ids.size() * 5, [&](const Target &target) {
      Solver solver = unwrap(Solver::prepare(uploadTo(target, file.graph)));
      for (Paths paths : allPaths)
        EXPECT_EQ(std::to_string(
                      solveAndCheck(solver, file.graph, seeds, paths).size()),
                  row[nameOfPaths[int(paths)]]);
    });
  });
}

} // namespace
