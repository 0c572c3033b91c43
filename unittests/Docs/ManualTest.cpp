//===- ManualTest.cpp - The examples of the runtime in the manual ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// test/Docs checks that the pages have the same code.
//
//===----------------------------------------------------------------------===//

#include "Support/Testing.h"
#include "Vyre/Runtime/CommandQueue.h"
#include "Vyre/Runtime/EGraph/DeviceEGraph.h"
#include "Vyre/Runtime/EGraph/Saturation.h"
#include "Vyre/Runtime/Graph/DeviceGraph.h"
#include "Vyre/Runtime/Graph/GraphFile.h"
#include "Vyre/Runtime/Ifds/Files.h"
#include "Vyre/Runtime/Ifds/Solver.h"

#include <iostream>

using namespace vyre::rt::egraph;
using testing::ElementsAre;
using vyre::test::unwrap;

namespace {

class RuntimeManual : public testing::Test {
protected:
  RuntimeManual() { std::filesystem::current_path(VYRE_DOCS_FILES); }

  ClassId add(std::string_view term) {
    return unwrap(host.add(unwrap(parseTerm(term))));
  }

  vyre::rt::Device device = unwrap(vyre::rt::Device::open());
  /// 0 leads to 3 through 1 and 2, and through 2 alone.
  vyre::rt::Csr diamond{{0, 2, 3, 4, 4}, {1, 2, 2, 3}};
  HostEGraph<> host;
};

// runtime.md

using namespace vyre::rt;

Result<std::vector<uint32_t>> scale(const std::vector<uint32_t> &values) {
  VYRE_LET(artifact, Artifact::read("scale.vyre"));
  VYRE_LET(device, Device::open());
  VYRE_LET(module, device.load(artifact));
  VYRE_LET(data, device.upload(values));
  VYRE_TRY(module.launch("scale", {{"data", data}, {"factor", 7}}));
  return data.download();
}

TEST_F(RuntimeManual, Scales) {
  EXPECT_THAT(unwrap(scale({1, 2, 3})), ElementsAre(7, 14, 21));
}

Status scaleTwice(const Device &device, const Module &module,
                  std::vector<uint32_t> &values) {
  VYRE_LET(data, device.allocate<uint32_t>(values.size()));
  CommandQueue queue(device);
  queue.upload(data, values);
  for (int factor : {2, 3})
    queue.launch(module, "scale", {{"data", data}, {"factor", factor}});
  queue.download(data, values);
  return queue.wait();
}

TEST_F(RuntimeManual, ScalesTwiceInAQueue) {
  std::vector<uint32_t> values{1, 2, 3};
  Module module = unwrap(device.load(unwrap(Artifact::read("scale.vyre"))));
  unwrap(scaleTwice(device, module, values));
  EXPECT_THAT(values, ElementsAre(6, 12, 18));
}

// searching.md

using namespace vyre::rt;

Result<std::vector<uint32_t>> shortestPath(const Csr &csr, uint32_t from,
                                           uint32_t to) {
  VYRE_LET(device, Device::open());
  VYRE_LET(graph, DeviceGraph::upload(Primitives(device), csr));
  VYRE_LET(result, graph.prepareBfs(/*withParents=*/true));
  VYRE_TRY(graph.bfs(from, result));
  return result.pathTo(to);
}

TEST_F(RuntimeManual, FindsAShortestPath) {
  EXPECT_THAT(unwrap(shortestPath(diamond, 0, 3)), ElementsAre(0, 2, 3));
}

Result<DeviceGraph> withSplit(const Device &device, const DeviceGraph &graph) {
  // vyre-compile --primitive bfs --grid-barrier=split -o split.vyre
  VYRE_LET(artifact, Artifact::read("split.vyre"));
  Primitives split(device, {{"bfs", artifact}});
  DeviceGraph other = graph.with(split.withLaunch({.workgroup = Dim3{256}}));
  return other;
}

TEST_F(RuntimeManual, SearchesWithASubstitute) {
  Device sim = unwrap(Device::open({.kind = DeviceKind::Sim}));
  DeviceGraph graph = unwrap(
      withSplit(sim, unwrap(DeviceGraph::upload(Primitives(sim), diamond))));
  BfsResult result = unwrap(graph.prepareBfs());
  unwrap(graph.bfs(0, result));
  EXPECT_THAT(unwrap(result.depths().download()), ElementsAre(0, 1, 1, 2));
}

// graph-files.md

Status printCallees() {
  VYRE_LET(graph, vyre::rt::readGraph("calls.csv.gz", {.undirected = true}));
  VYRE_LET(source, graph.resolve("main"));
  for (uint32_t target : graph.csr.targetsOf(source))
    std::cout << graph.idOf(target) << '\n';
  return {};
}

TEST_F(RuntimeManual, PrintsNeighbours) {
  testing::internal::CaptureStdout();
  unwrap(printCallees());
  EXPECT_THAT(testing::internal::GetCapturedStdout(),
              testing::AnyOf("parse\nstart\n", "start\nparse\n"));
}

// dataflow.md

using namespace vyre::rt;

Result<std::vector<uint32_t>> explain(const Device &device, ifds::Node target) {
  VYRE_LET(problem, ifds::readProblem("problem.json"));
  VYRE_LET(tables, ifds::upload(device, problem.tables));
  VYRE_LET(graph, ifds::Supergraph::explode(Primitives(device), problem.layout,
                                            tables));
  VYRE_LET(solver, ifds::Solver::prepare(graph));
  VYRE_TRY(solver.solve(problem.seeds));
  VYRE_LET(node, problem.layout.numberOf(target));
  VYRE_LET(witnesses, solver.witnesses());
  return witnesses.pathTo(node);
}

TEST_F(RuntimeManual, ExplainsAFact) {
  // A node is 2 * block + fact, and block 1 generates fact 1.
  EXPECT_THAT(unwrap(explain(device, {0, 4, 1})), ElementsAre(0, 2, 5, 7, 9));
}

// rewriting.md

Status closeOnDevice(const Primitives &primitives, HostEGraph<> &host,
                     std::span<const ClassPair> unions) {
  VYRE_LET(graph, DeviceEGraph::upload(primitives, host.snapshot()));
  VYRE_LET(closure, graph.rebuild(unions));
  VYRE_LET(found, closure.equivalences());
  host.applyEquivalences(found);
  return {};
}

TEST_F(RuntimeManual, ClosesAnEGraph) {
  ClassId fx = add("(f x)"), fy = add("(f y)"), fz = add("(f z)");
  ClassPair same{add("x"), add("y")};
  unwrap(closeOnDevice(Primitives(device), host, {&same, 1}));
  EXPECT_EQ(host.find(fx), host.find(fy));
  EXPECT_NE(host.find(fx), host.find(fz));
}

struct Evenness {
  using Data = bool;
  static bool make(const auto &graph, const Symbol &node) {
    auto isEven = [&](ClassId id) { return graph.data(id); };
    return node.name == "2" ||
           (node.name == "*" && std::ranges::any_of(node.operands, isEven));
  }
  static bool merge(bool &into, bool from) {
    return from && !std::exchange(into, true);
  }
};

Status simplify(const Primitives &primitives,
                HostEGraph<Symbol, Evenness> &graph) {
  VYRE_LET(rules, readRules("ring.rules"));
  VYRE_LET(rule, parseLeftSide("even", "(mod ?a 2)"));
  rule.then([&, a = rule.variable("?a")](Matches &matches) -> Status {
    for (size_t i = 0; i < matches.size(); ++i)
      if (graph.data(matches[i][a]))
        matches.replace(i, graph.add(Symbol{"0"}));
    return {};
  });
  rules.push_back(rule);
  VYRE_TRY(saturate(primitives, graph, rules, {.iterations = 5}));
  return {};
}

TEST_F(RuntimeManual, SaturatesWithAnAnalysisAndACallback) {
  HostEGraph<Symbol, Evenness> graph;
  auto classOf = [&](const char *text) {
    return unwrap(graph.add(unwrap(parseTerm(text))));
  };
  ClassId even = classOf("(mod (+ (* 2 x) (* y 2)) 2)"),
          odd = classOf("(mod x 2)");
  unwrap(simplify(Primitives(device), graph));
  EXPECT_EQ(graph.find(even), classOf("0"));
  EXPECT_NE(graph.find(odd), classOf("0"));
}

} // namespace
