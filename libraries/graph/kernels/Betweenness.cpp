//===- Betweenness.cpp - Betweenness centrality ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Brandes's algorithm (2001). A search gives the levels. Down them, each node
// adds up the shortest paths to its parents. Back up, it adds up what its
// children depend on it for.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Analytics.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

/// Counts of paths grow exponentially, so each level scales its own until the
/// greatest is about this large. The least must stay above its inverse.
constexpr double greatestCount = 0x1p950;

void vyre::findBetweenness(ProgramBuilder &b, const Search &search,
                           Words sources, Buffer<double> scores) {
  b.region("graph.betweenness", [&] {
    const Graph &graph = search.graph;
    U32 nodes = graph.nodes;
    scores = graph.perNode(scores, "the scores");
    auto words = [&](llvm::StringRef name) {
      return b.uninitializedScratch(name, nodes + 1).unchecked();
    };
    auto reals = [&](llvm::StringRef name) {
      return b.uninitializedScratch<double>(name, nodes).unchecked();
    };
    Words depths = words("depths"), order = words("order"),
          starts = words("levels");
    // By node, and 0 until its level is done. So a row needs no test of depths.
    Buffer<double> offered = reals("offered");
    // By place in the order, and by level.
    Buffer<double> counts = reals("counts"), sums = reals("sums"),
                   scales = reals("scales");
    Buffer<double> greatest = b.scratch<double>("greatest", 1);
    auto level = [&](U32 depth) {
      return Span{starts[depth], starts[depth + 1]};
    };
    auto clearOffers = [&] {
      b.forall(nodes, [&](U32 node) { offered.store(node, 0); });
    };
    auto sumOffers = [&](Span places, const Graph &rows, auto take) {
      b.foldRows(
          places, {Combiner::Add},
          [&](U32 place) {
            return rows.edgesOf(order[place])
                .carrying(F64::constant(b, 0), place);
          },
          [&](U32 edge, U32) {
            return rows.atTarget(edge, [&](U32 node) { return offered[node]; });
          },
          take);
    };

    auto countPaths = [&](U32 depth) {
      Span places = level(depth);
      greatest.store(0, 0);
      sumOffers(places, search.reversed->graph, [&](F64 sum, U32 place) {
        counts.store(
            place, b.select(depth == 0, F64::constant(b, greatestCount), sum));
        greatest.reduce(Combiner::MaxF, 0, counts[place]);
      });
      F64 scale = min(greatestCount / greatest[0], 1);
      scales.store(depth, scale);
      b.forall(places, [&](U32 place) {
        b.when(counts[place] < 1 / greatestCount, [&] {
          b.trap("two nodes at one depth have counts of paths that are 2^1900 "
                 "times apart");
        });
        offered.store(order[place], counts[place] * scale);
      });
    };
    auto addDependencies = [&](U32 depth) {
      Span places = level(depth);
      sumOffers(places, graph,
                [&](F64 sum, U32 place) { sums.store(place, sum); });
      b.forall(places, [&](U32 place) {
        U32 node = order[place];
        F64 dependency = counts[place] * scales[depth] * sums[place];
        scores.store(node, scores[node] + dependency);
        offered.store(node, (1 + dependency) / counts[place]);
      });
    };

    b.forall(nodes, [&](U32 node) { scores.store(node, 0); });
    b.loop({b.u32(0), sources.size()}, [&](U32 i) {
      SearchResult found = bfs(b, search, sources.slice(i, 1), depths);
      U32 deepest = found.maxDepth();
      b.when(deepest != 0, [&] {
        b.sort(
            nodes, {deepest + 1, starts},
            [&](U32 node) { return std::tuple(depths[node], node); },
            [&](U32 place, U32, U32 node) { order.store(place, node); });
        clearOffers();
        b.fixpoint(b.u32(0), [&](U32 depth) {
          countPaths(depth);
          return Repeat(depth != deepest, depth + 1);
        });
        clearOffers();
        b.fixpoint(deepest, [&](U32 depth) {
          addDependencies(depth);
          return Repeat(depth != 1, depth - 1);
        });
      });
    });
  });
}
