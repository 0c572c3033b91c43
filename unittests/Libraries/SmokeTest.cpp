//===- SmokeTest.cpp - Every stock program, on a small input --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The GPU bundle runs these first.
//
//===----------------------------------------------------------------------===//

#include "Libraries/Graph/Checks.h"
#include "Ranks/Checks.h"
#include "Vyre/Runtime/EGraph/DeviceEGraph.h"
#include "Vyre/Runtime/EGraph/Saturation.h"
#include "Vyre/Runtime/Ifds/PointsTo.h"
#include "Vyre/Runtime/Ifds/Solver.h"
#include "Vyre/Runtime/Sim/Simulator.h"
#include "libraries/egraph/host/Kernels.h"
#include "libraries/graph/host/Kernels.h"
#include "libraries/ifds/host/Kernels.h"

#include <fstream>
#include <set>

using namespace vyre::rt;
using namespace vyre::test;
using egraph::ClassPair;
using testing::ElementsAre;

namespace {

void scan(const Target &target) {
  Words sums = target.dirty(3), total = target.dirty(1);
  unwrap(target.primitives.exclusiveScan(target.upload(Numbers{3, 4, 5}), sums,
                                         total));
  EXPECT_THAT(download(sums), ElementsAre(0, 3, 7));
  EXPECT_THAT(download(total), ElementsAre(12));
}

void bitsets(const Target &target) {
  using enum SetOperation;
  const Primitives &primitives = target.primitives;
  Words lhs = target.upload(Numbers{0b0011}),
        rhs = target.upload(Numbers{0b0101});
  Words result = target.dirty(1);
  auto expect = [&](Status status, uint32_t word) {
    unwrap(std::move(status));
    EXPECT_THAT(download(result), ElementsAre(word));
  };
  expect(primitives.combineBits(Union, lhs, rhs, result, 4), 0b0111);
  expect(primitives.combineBits(Intersection, lhs, rhs, result, 4), 0b0001);
  expect(primitives.combineBits(Difference, lhs, rhs, result, 4), 0b0010);
  expect(primitives.combineBits(SymmetricDifference, lhs, rhs, result, 4),
         0b0110);
  expect(primitives.complementBits(lhs, result, 4), 0b1100);
  expect(primitives.countBits(lhs, 4, result), 2);
  DeviceQueue queue{target.dirty(2), target.dirty(1)};
  unwrap(primitives.bitsetToQueue(rhs, 4, queue));
  EXPECT_THAT(download(queue.slots), ElementsAre(0, 2));
  expect(primitives.queueToBitset(queue, result, 4), 0b0101);
}

void sort(const Target &target) {
  Words keys = target.dirty(4), values = target.dirty(4);
  unwrap(target.primitives.sortByKey(target.upload(Numbers{~0u, 7, 1 << 20, 7}),
                                     target.upload(Numbers{0, 1, 2, 3}), keys,
                                     values));
  EXPECT_THAT(download(keys), ElementsAre(7, 7, 1 << 20, ~0u));
  EXPECT_THAT(download(values), ElementsAre(1, 3, 2, 0));
}

const Csr chain{{0, 1, 2, 3, 3}, {1, 2, 3}};

void queueExpand(const Target &target) {
  DeviceGraph graph = target.upload(chain);
  for (Schedule schedule :
       {Schedule::Balanced, Schedule::Thread, Schedule::Team}) {
    Words visited = target.upload(Numbers{0b0010});
    DeviceQueue active{target.upload(Numbers{1}), target.upload(Numbers{1})};
    DeviceQueue next{target.dirty(2), target.upload(Numbers{0})};
    unwrap(graph.expandQueue(active, visited, next, ~0u, schedule));
    checkExpansion({2}, {0b0010}, visited, next);
  }
}

void reach(const Target &target) {
  DeviceGraph graph = target.upload(chain);
  ReachResult one = unwrap(graph.prepareReach()),
              two = unwrap(graph.prepareReach(2));
  unwrap(graph.reach(target.upload(Numbers{0b0010}), one));
  EXPECT_THAT(download(one.sets()), ElementsAre(0b1110));
  unwrap(graph.reachBatch(target.upload(Numbers{0b0001, 0b0100}), two));
  EXPECT_THAT(download(two.sets()), ElementsAre(0b1111, 0b1100));
}

/// Calls `body` with dense graphs, without kinds and with them.
void forBothGraphs(const Target &target, auto body) {
  Random random(1);
  for (bool hasKinds : {false, true}) {
    Csr csr = makeGraph(random, {Shape::Dense, 200, hasKinds});
    body(csr, target.upload(csr));
  }
}

void bfs(const Target &target) {
  forBothGraphs(target, [](const Csr &csr, const DeviceGraph &graph) {
    for (bool withParents : {false, true}) {
      BfsResult result = unwrap(graph.prepareBfs(withParents));
      checkBfs(csr, graph, result, {1, 2});
    }
  });
}

void bfsBatch(const Target &target) {
  forBothGraphs(target, [](const Csr &csr, const DeviceGraph &graph) {
    checkBfsBatch(csr, graph, {1, 2, 3}, /*withDepths=*/true);
  });
}

/// Block 0 of procedure 0 calls procedure 1, which returns to block 1 at that
/// site and to block 2 at another.
ifds::Supergraph explode(const Target &target) {
  ifds::Tables<Numbers> tables;
  tables.intra = {{1}, {0}, {1}};
  tables.call = {{{0}, {0}, {1}, {0}}, {7}, {ifds::noList}};
  tables.ret = {
      {{1, 1}, {1, 1}, {0, 0}, {1, 2}}, {7, 8}, Numbers(2, ifds::noList)};
  return unwrap(ifds::Supergraph::explode(
      target.primitives, unwrap(ifds::Layout::make(2, {3, 2}, {1})),
      unwrap(ifds::upload(target.primitives.device(), tables))));
}

void ifdsExplode(const Target &target) {
  EXPECT_THAT(download(explode(target).buffers().colIdx),
              ElementsAre(3, 4, 1, 2));
}

void ifdsSolve(const Target &target) {
  auto solver =
      unwrap(ifds::Solver::prepare(explode(target), {.initialCapacity = 1}));
  unwrap(solver.solve(Numbers{0}));
  EXPECT_THAT(unwrap(solver.listReached()), ElementsAre(0, 1, 3, 4));
  unwrap(solver.solve(Numbers{0}, ifds::Paths::Any));
  EXPECT_THAT(unwrap(unwrap(solver.witnesses()).pathTo(2)),
              ElementsAre(0, 3, 4, 2));
}

/// `p` and `q` are a cycle, and `r` loads what `q` stores.
void pointsTo(const Target &target) {
  using namespace points_to;
  Constraints constraints;
  uint32_t x = constraints.addObject(Object::Data),
           y = constraints.addObject(Object::Data);
  uint32_t p = constraints.addVariable(), q = constraints.addVariable(),
           r = constraints.addVariable();
  constraints.addAddress(p, x);
  constraints.addAddress(q, y);
  constraints.addCopy(p, q);
  constraints.addCopy(q, p);
  constraints.addUse(Use::Store, q, {}, q);
  constraints.addUse(Use::Load, p, {}, r);
  Solution solution = unwrap(solve(target.primitives, constraints));
  EXPECT_THAT(solution.locationsOf(solution.setOf(r)), ElementsAre(x, y));
}

/// Its ids are sparse. Those of `f(a)` are 2000 and 3000, and 4000 is `f(b)`.
egraph::DeviceEGraph uploadEGraph(const Target &target) {
  egraph::Snapshot snapshot;
  snapshot.add(0, "a", {}, 5);
  snapshot.add(1'000'000, "b", {}, 2);
  snapshot.add(2000, "f", Numbers{0});
  snapshot.add(3000, "f", Numbers{0});
  snapshot.add(4000, "f", Numbers{1'000'000});
  return unwrap(egraph::DeviceEGraph::upload(target.primitives, snapshot));
}

void equivalences(const Target &target) {
  egraph::DeviceEGraph graph = uploadEGraph(target);
  EXPECT_THAT(graph.findEquivalences(graph.planBuckets().value()).value(),
              ElementsAre(ClassPair{2000, 3000}));
  EXPECT_THAT(
      unwrap(egraph::unite(target.primitives, std::array{ClassPair{4, 1}})),
      ElementsAre(ClassPair{4, 1}));
}

void rebuildAndExtract(const Target &target) {
  egraph::DeviceEGraph graph = uploadEGraph(target);
  EXPECT_EQ(
      unwrap(graph.rebuild(std::array{ClassPair{0, 1'000'000}})).classCount(),
      2U);
  EXPECT_EQ(unwrap(graph.extract(Numbers{3000})).total, 3);
}

void saturate(const Target &target) {
  using namespace egraph;
  HostEGraph<> graph;
  unwrap(graph.add(unwrap(parseTerm("(+ a (+ b (+ c (+ d e))))"))));
  auto rules = unwrap(parseRules("(+ ?a ?b) => (+ ?b ?a)\n"
                                 "(+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)"));
  Saturated result =
      unwrap(egraph::saturate(target.primitives, graph.snapshot(), rules));
  EXPECT_EQ(result.report.classes, 31U);
  EXPECT_EQ(result.report.nodes, 185U);

  // Folding and conditions have kernels of their own.
  HostEGraph<> numbers;
  unwrap(numbers.add(unwrap(parseTerm("(f (+ 1 2))"))));
  rules = unwrap(parseRules("fold +\n(f ?a) => ?a if (> ?a 2)"));
  Saturated folded =
      unwrap(egraph::saturate(target.primitives, numbers.snapshot(), rules));
  EXPECT_EQ(folded.report.classes, 3U);
}

void shortestPaths(const Target &target) {
  auto expect = [&]<typename Weight, typename Distance>(Weight weight,
                                                        Distance last) {
    Csr weighted = chain;
    weighted.weights = std::vector<Weight>(3, weight);
    Lengths found = unwrap(target.upload(weighted).shortestPaths(0)).values;
    EXPECT_EQ(unwrap(std::get<Buffer<Distance>>(found).get(3)), last);
  };
  expect(5U, 15U);
  expect(1U << 31, uint64_t(3) << 31);
  expect(uint64_t(5), uint64_t(15));
  expect(0.5, 1.5);
}

void analytics(const Target &target) {
  // A cycle of three nodes, of which the last leads to a fourth.
  DeviceGraph graph = target.upload(Csr{{0, 1, 2, 4, 4}, {1, 2, 0, 3}});
  EXPECT_THAT(download(unwrap(graph.components())), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(download(unwrap(graph.strongComponents())),
              ElementsAre(0, 0, 0, 3));
  EXPECT_EQ(unwrap(graph.countTriangles()), 1U);
  EXPECT_THAT(unwrap(unwrap(graph.betweenness(Numbers{0})).download()),
              ElementsAre(0, 2, 1, 0));
  for (double tolerance : {0.0, 1e-9}) {
    PageRanks ranks = unwrap(graph.pageRank({1, 1, tolerance}));
    EXPECT_THAT(unwrap(ranks.scores.download()),
                ElementsAre(0.1875, 0.3125, 0.3125, 0.1875));
  }
}

struct Job {
  const char *name;
  void (*run)(const Target &);
};
/// Those that need the least of a GPU come first.
constexpr Job jobs[] = {{"Bitsets", bitsets},
                        {"Scan", scan},
                        {"Sort", sort},
                        {"QueueExpand", queueExpand},
                        {"Reach", reach},
                        {"Bfs", bfs},
                        {"BfsBatch", bfsBatch},
                        {"ShortestPaths", shortestPaths},
                        {"Analytics", analytics},
                        {"Ranks", smokeRanks},
                        {"IfdsExplode", ifdsExplode},
                        {"IfdsSolve", ifdsSolve},
                        {"PointsTo", pointsTo},
                        {"Equivalences", equivalences},
                        {"RebuildAndExtract", rebuildAndExtract},
                        {"Saturate", saturate}};

class Smoke : public testing::TestWithParam<Job> {};
INSTANTIATE_TEST_SUITE_P(, Smoke, testing::ValuesIn(jobs),
                         [](const auto &test) { return test.param.name; });

TEST_P(Smoke, Runs) { Targets().forEachDevice(GetParam().run); }

/// The simulator's driver, which notes the PTX of each kernel that it launches.
struct Recorder {
  static cuda::Driver table() {
    static const cuda::Driver &real = sim::Simulator::driver();
    cuda::Driver table = real;
    table.moduleLoad = [](cuda::Module *module, const void *image,
                          auto... rest) {
      cuda::Code code = real.moduleLoad(module, image, rest...);
      modules[*module] = static_cast<const char *>(image);
      return code;
    };
    table.moduleGetFunction = [](cuda::Function *function, cuda::Module module,
                                 const char *name) {
      cuda::Code code = real.moduleGetFunction(function, module, name);
      functions[*function] = module;
      return code;
    };
    table.launch = [](cuda::Function function, auto... rest) {
      launched.insert(modules[functions[function]]);
      return real.launch(function, rest...);
    };
    table.launchCooperative = [](cuda::Function function, auto... rest) {
      launched.insert(modules[functions[function]]);
      return real.launchCooperative(function, rest...);
    };
    return table;
  }

  static inline std::map<cuda::Module, std::string> modules;
  static inline std::map<cuda::Function, cuda::Module> functions;
  static inline std::set<std::string> launched;
};

TEST(Coverage, TheSmokeTestsLaunchEveryStockProgramForEveryChip) {
  cuda::Driver table = Recorder::table();
  for (unsigned chip : {75, 86, 120}) {
    Primitives primitives(unwrap(Device::open(
        {.kind = DeviceKind::Sim, .sim = {.chip = chip}, .driver = &table})));
    for (const Job &job : jobs)
      job.run({"", primitives});
  }

  std::set<std::string> embedded;
  using namespace vyre::rt::detail;
  for (const Kernels &kernels :
       {generalKernels, egraphKernels, graphKernels, ifdsKernels}) {
    for (const Kernels::Variant &variant : kernels.variants) {
      Artifact artifact = unwrap(variant.parse());
      embedded.insert(artifact.programs.at(0).name);
      for (const GpuImage &image : artifact.gpuImages)
        EXPECT_TRUE(Recorder::launched.contains(image.ptx))
            << variant.name << " for sm_" << image.chip;
    }
  }
  std::ifstream names(ownFolder() / "artifacts/stock-programs.txt");
  EXPECT_EQ(embedded, std::set<std::string>(
                          std::istream_iterator<std::string>(names), {}));
}

} // namespace
