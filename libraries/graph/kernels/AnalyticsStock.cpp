//===- AnalyticsStock.cpp - Stock programs of the analytics ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Analytics.h"
#include "libraries/Stock.h"

using namespace vyre;
using namespace vyre::detail;
using enum Access;

// Arguments are declared one statement at a time, or in braces, since C++
// leaves the order of a call's arguments open.

static Graph declarePlainGraph(StockBuilder &b) {
  Graph graph{b.number("node_count"), b.buffer("offsets", Read),
              b.buffer("targets", Read)};
  graph.validated = b.flag("validated", false);
  return graph;
}

static TwoWayGraph declareBothWays(StockBuilder &b) {
  Graph graph = declarePlainGraph(b), reversed = graph;
  reversed.offsets = b.buffer("reverse_offsets", Read);
  reversed.targets = b.buffer("reverse_targets", Read);
  return {graph, reversed, b.boolean(false)};
}

template <typename Weight, typename Distance>
static void buildTypedPaths(StockBuilder &b, const Graph &graph) {
  Buffer<Weight> weights = b.buffer<Weight>("weights", Read);
  U32 source = b.number("source");
  Scalar<Distance> delta = b.argument<Distance>("delta");
  Buffer<Distance> distances = b.buffer<Distance>("distances", ReadWrite);
  Words overflowed = b.buffer("overflowed", Write);
  Bool isShort = findDistances(b, graph, weights, source, delta, distances);
  b.storeOne(overflowed, "overflowed", isShort.to<uint32_t>());
  b.trapIfPartial([&] { return isShort; },
                  "a distance is too large for its type");
}

static void buildPaths(StockBuilder &b) {
  constexpr void (*builders[])(StockBuilder &, const Graph &) = {
      buildTypedPaths<uint32_t, uint32_t>, buildTypedPaths<uint32_t, uint64_t>,
      buildTypedPaths<uint64_t, uint64_t>, buildTypedPaths<double, double>};
  Graph graph = declarePlainGraph(b);
  builders[b.choice("type", {"u32", "wide", "u64", "f64"}).value_or(0)](b,
                                                                        graph);
}

static void buildComponents(StockBuilder &b) {
  TwoWayGraph graph = declareBothWays(b);
  graph.isSymmetric = b.number("symmetric") != 0;
  findComponents(b, graph, b.buffer("labels", ReadWrite));
}

static void buildStrongComponents(StockBuilder &b) {
  TwoWayGraph graph = declareBothWays(b);
  findStrongComponents(b, graph, b.buffer("labels", Write));
}

static void buildPageRank(StockBuilder &b) {
  TwoWayGraph graph = declareBothWays(b);
  RankSettings settings{
      b.argument<double>("damping"), b.number("max_iterations"),
      b.argument<double>("tolerance"), b.number("extra_nodes")};
  Buffer<double> scores = b.buffer<double>("scores", ReadWrite),
                 summary = b.buffer<double>("summary", Write);
  RankResult result = b.choice("shares", {"f32", "f64"}) == 1u
                          ? rankPages<double>(b, graph, settings, scores)
                          : rankPages<float>(b, graph, settings, scores);
  requireLength(summary, b.u32(3), "the summary");
  summary.store(0, result.iterations.to<double>());
  summary.store(1, result.change);
  summary.store(2, result.extraScore);
}

static void buildTriangles(StockBuilder &b) {
  TwoWayGraph graph = declareBothWays(b);
  graph.isSymmetric = b.number("symmetric") != 0;
  Buffer<uint64_t> count = b.buffer<uint64_t>("triangles", Write);
  requireLength(count, b.u32(1), "the count");
  count.store(0, countTriangles(b, graph));
}

static void buildBetweenness(StockBuilder &b) {
  TwoWayGraph graph = declareBothWays(b);
  ReversedGraph reversed{graph.reversed, {b.buffer("reverse_nonempty", Read)}};
  Words sources = b.buffer("sources", Read);
  findBetweenness(b, {graph.forward, b.u32(~0u), reversed}, sources,
                  b.buffer<double>("scores", ReadWrite));
}

llvm::ArrayRef<StockEntry> vyre::detail::getAnalyticsStock() {
  static constexpr StockEntry stock[] = {
      {"betweenness", buildBetweenness},
      {"components", buildComponents},
      {"pagerank", buildPageRank},
      {"sssp", buildPaths},
      {"strong_components", buildStrongComponents},
      {"triangles", buildTriangles},
  };
  return stock;
}
