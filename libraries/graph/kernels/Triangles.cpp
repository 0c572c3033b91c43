//===- Triangles.cpp - Counts triangles -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each edge points toward its end of higher degree, which leaves every node few
// that lead upward. A triangle is then found once: at its middle node, whose
// upward row shares the highest node with that of the lowest.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Analytics.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

/// Without a longer row than this, ids order the nodes well enough.
constexpr uint32_t shortRow = 16;

U64 vyre::countTriangles(ProgramBuilder &b, const TwoWayGraph &both) {
  return b.region("graph.triangles", [&] {
    both.forward.requireSizes();
    both.reversed.requireSizes();
    Graph graph = joinDirections(b, both);
    U32 nodes = graph.nodes, arcs = graph.targets.size();
    auto words = [&](llvm::StringRef name, U32 length) {
      return b.uninitializedScratch(name, length).unchecked(graph.validated);
    };
    Words degrees = words("degrees", nodes), upward = words("upward", arcs),
          downward = words("downward", arcs);
    Words lowEnds = words("downward_ends", nodes),
          isUnsorted = b.scratch("is_unsorted", 1);
    Buffer<uint64_t> rows =
        b.uninitializedScratch<uint64_t>("upward_rows", nodes)
            .unchecked(graph.validated);
    auto rankOf = [&](U32 node) {
      return (degrees[node].to<uint64_t>() << 32) | node.to<uint64_t>();
    };
    auto setRows = [&](U32 node, U32 lowEnd, Span high) {
      lowEnds.store(node, lowEnd);
      rows.store(node,
                 (high.end.to<uint64_t>() << 32) | high.begin.to<uint64_t>());
    };

    // Short rows that ascend are parted by id, where they lie.
    Words mustCopy = b.scratch("must_copy", 1);
    b.forall(nodes, [&](U32 node) {
      degrees.store(node, graph.edgesOf(node).size());
      mustCopy.reduce(Combiner::Or, 0,
                      (degrees[node] > shortRow).to<uint32_t>());
    });
    b.foldRows(
        b.select(mustCopy[0] == 0, nodes, b.u32(0)),
        {Combiner::Add, Combiner::Or},
        [&](U32 node) {
          Span edges = graph.edgesOf(node);
          return edges.carrying(edges.begin, b.u32(0), node, edges.end);
        },
        [&](U32 edge, U32 node, U32 end) {
          auto [target, counts] = graph.inspect(edge);
          Bool falls = (graph.inspect(min(edge + 1, end - 1)).first <= target) &
                       (edge + 1 < end);
          return std::tuple(
              (target < node).to<uint32_t>(),
              (falls | (target == node) | !counts).to<uint32_t>());
        },
        [&](U32 middle, U32 isOdd, U32 node, U32 end) {
          setRows(node, middle, {middle, end});
          mustCopy.reduce(Combiner::Or, 0, isOdd);
        });
    Bool copies = mustCopy[0] != 0;

    // Others are parted by degree, without their repeats and loops.
    auto split = [&](const Graph &from) {
      b.forall(nodes, [&](U32 node) {
        Span edges = from.edgesOf(node);
        U64 own = rankOf(node);
        auto place = [&](U32 edge, U32 high, U32 low, U32 least) {
          auto [target, counts] = from.inspect(edge);
          U64 other = b.choose(
              counts, [&] { return rankOf(target); }, [&] { return own; });
          isUnsorted.reduce(Combiner::Or, 0,
                            (target + 1 < least).to<uint32_t>());
          upward.store(high, target);
          downward.store(low, target);
          Bool isNew = target >= least;
          return std::tuple(high + (isNew & (own < other)).to<uint32_t>(),
                            low + (isNew & (other < own)).to<uint32_t>(),
                            target + 1);
        };
        auto [high, low, least] = b.fold(
            edges, 1, std::tuple(edges.begin, edges.begin, b.u32(0)), place);
        setRows(node, low, {edges.begin, high});
      });
    };
    b.when(copies, [&] { split(graph); });
    // Reversing a symmetric graph sorts its rows.
    b.when(isUnsorted[0] != 0, [&] {
      Graph sorted = graph;
      sorted.offsets = words("sorted_offsets", nodes + 1);
      sorted.targets = words("sorted_targets", arcs);
      transpose(b, graph, sorted.offsets, sorted.targets);
      split(sorted);
    });

    Buffer<uint64_t> triangles = b.scratch<uint64_t>("triangles", 1);
    auto rowOf = [&](U32 node) {
      return Span{rows[node].to<uint32_t>(), (rows[node] >> 32).to<uint32_t>()};
    };
    Words highs = selectRead(copies, upward, graph.targets),
          lows = selectRead(copies, downward, graph.targets)
                     .unchecked(graph.validated);
    b.intersect(
        nodes, {highs, highs, nodes},
        [&](U32 node) {
          Span row = rowOf(node);
          U32 first = b.select(copies, row.begin, row.end - degrees[node]);
          return Span{first, b.select(row.size() != 0, lowEnds[node], first)}
              .carrying(row.begin, row.end);
        },
        [&](U32 edge) {
          // A row that holds only the middle node has no more in common.
          Span row = rowOf(lows[edge]);
          return Span{row.begin, b.select(row.size() > 1, row.end, row.begin)};
        },
        [&](U32, U32) { triangles.reduce(Combiner::Add, 0, 1); });
    return triangles[0];
  });
}
