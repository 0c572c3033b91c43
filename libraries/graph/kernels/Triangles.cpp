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

/// The graph with each edge in both directions.
static Graph joinDirections(ProgramBuilder &b, const TwoWayGraph &both) {
  const Graph &forward = both.forward, &reversed = both.reversed;
  U32 nodes = b.select(both.isSymmetric, b.u32(0), forward.nodes);
  U32 arcs = b.select(both.isSymmetric, b.u32(0), forward.targets.size());
  b.require(arcs < 1u << 31,
            "expected a directed graph of fewer than 2^31 edges, found {}",
            {arcs});
  Words offsets = b.scratch("joined_offsets", nodes + 1),
        targets = b.uninitializedScratch("joined", 2 * arcs);
  offsets.store(
      nodes,
      b.scan(
          nodes,
          [&](U32 node) {
            return forward.edgesOf(node).size() + reversed.edgesOf(node).size();
          },
          [&](U32 node, U32 start, U32) { offsets.store(node, start); }));
  for (const Graph *rows : {&forward, &reversed})
    b.expand(
        nodes,
        [&](U32 node) {
          Span edges = rows->edgesOf(node);
          return edges.carrying(rows == &forward
                                    ? offsets[node] - edges.begin
                                    : offsets[node + 1] - edges.end);
        },
        [&](U32 edge, U32 shift) {
          targets.store(edge + shift, rows->targets[edge]);
        });
  Graph joined = forward;
  auto pick = [&](Words given, Words made) {
    return given.with(b.selectValue(
        both.isSymmetric, given,
        b.make<SliceOp>(given.type(), made, b.u32(0), made.size())));
  };
  joined.offsets = pick(forward.offsets, offsets);
  joined.targets = pick(forward.targets, targets);
  return joined;
}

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
    b.forall(nodes, [&](U32 node) {
      degrees.store(node, graph.edgesOf(node).size());
    });

    // Parts each sorted row by direction, without its repeats and loops.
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
        rows.store(node,
                   (high.to<uint64_t>() << 32) | edges.begin.to<uint64_t>());
        lowEnds.store(node, low);
      });
    };
    split(graph);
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
    b.intersect(
        nodes, {upward, upward, nodes},
        [&](U32 node) {
          Span row = rowOf(node);
          return Span{row.begin,
                      b.select(row.size() != 0, lowEnds[node], row.begin)}
              .carrying(row.begin, row.end);
        },
        [&](U32 edge) {
          // A row that holds only the middle node has no more in common.
          Span row = rowOf(downward[edge]);
          return Span{row.begin, b.select(row.size() > 1, row.end, row.begin)};
        },
        [&](U32, U32) { triangles.reduce(Combiner::Add, 0, 1); });
    return triangles[0];
  });
}
