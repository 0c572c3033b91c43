//===- Triangles.cpp - Counts triangles -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each edge is kept only toward its end of higher degree, which leaves short rows.
// A triangle is then found once: at its lowest node, whose row shares the highest
// with the row of the middle one.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Analytics.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

U64 vyre::countTriangles(ProgramBuilder &b, const TwoWayGraph &both) {
  return b.region("graph.triangles", [&] {
    const Graph &graph = both.forward;
    graph.requireSizes();
    both.reversed.requireSizes();
    U32 nodes = graph.nodes, arcs = graph.targets.size();
    auto words = [&](llvm::StringRef name, U32 length) {
      return b.uninitializedScratch(name, length).unchecked(graph.validated);
    };

    Words degrees = words("degrees", nodes);
    b.forall(nodes, [&](U32 node) {
      degrees.store(node, graph.edgesOf(node).size() + both.reversed.edgesOf(node).size());
    });
    auto rankOf = [&](U32 node) { return (degrees[node].to<uint64_t>() << 32) | node.to<uint64_t>(); };

    // Keeps the edges that lead upward, each once, at the start of their rows.
    Words upward = words("upward", arcs), isUnsorted = b.scratch("is_unsorted", 1);
    Buffer<uint64_t> rows = b.uninitializedScratch<uint64_t>("rows", nodes).unchecked(graph.validated);
    auto keepUpward = [&](const Graph &from) {
      b.forall(nodes, [&](U32 node) {
        Span edges = from.edgesOf(node);
        U64 own = rankOf(node);
        auto [end, last] = b.fold(edges, 1, std::tuple(edges.begin, b.u32(0)), [&](U32 edge, U32 place, U32 least) {
          U32 target = from.inspect(edge).first;
          isUnsorted.reduce(Combiner::Or, 0, (target + 1 < least).to<uint32_t>());
          upward.store(place, target);
          return std::tuple(place + ((target >= least) & (own < rankOf(target))).to<uint32_t>(), target + 1);
        });
        rows.store(node, (end.to<uint64_t>() << 32) | edges.begin.to<uint64_t>());
      });
    };
    b.when(both.isSymmetric, [&] { keepUpward(graph); });

    // Other graphs have each edge turned upward, and sorted by both its ends.
    b.when((!both.isSymmetric) | (isUnsorted[0] != 0), [&] {
      Words sources = words("sources", arcs), highs = words("highs", arcs), lows = upward;
      findSources(b, graph, sources);
      U32 count = b.sort(Span{graph.offsets[0], graph.offsets[nodes]}, {.bound = nodes, .capacity = arcs},
          [&](U32 edge) {
            U32 source = sources[edge], target = graph.targets[edge];
            Bool rises = rankOf(source) < rankOf(target);
            return std::tuple(b.select(rises, target, source), b.select(rises, source, target));
          },
          [&](U32 place, U32 high, U32 low) {
            highs.store(place, high);
            lows.store(place, low);
          });
      Graph sorted{nodes, words("offsets", nodes + 1), sources, {}, {}, graph.validated};
      b.sort(count, {nodes, sorted.offsets, arcs}, [&](U32 i) { return std::tuple(lows[i], highs[i]); },
             [&](U32 place, U32, U32 high) { sorted.targets.store(place, high); });
      keepUpward(sorted);
    });

    Buffer<uint64_t> triangles = b.scratch<uint64_t>("triangles", 1);
    auto rowOf = [&](U32 node) { return Span{rows[node].to<uint32_t>(), (rows[node] >> 32).to<uint32_t>()}; };
    b.intersect(nodes, {upward, upward, nodes},
        [&](U32 node) {
          Span row = rowOf(node);
          return Span{row.begin, b.select(row.size() > 1, row.end, row.begin)}.carrying(row.begin, row.end);
        },
        [&](U32 edge) { return rowOf(upward[edge]); },
        [&](U32, U32) { triangles.reduce(Combiner::Add, 0, 1); });
    return triangles[0];
  });
}
