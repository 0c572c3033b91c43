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

namespace {
/// Where each node's neighbours above it lie, and where those below it end. The
/// latter start where its row does.
struct Sides {
  Buffer<uint64_t> highs;
  Words lowEnds;

  void set(U32 node, U32 lowEnd, Span high) const {
    lowEnds.store(node, lowEnd);
    highs.store(node,
                (high.end.to<uint64_t>() << 32) | high.begin.to<uint64_t>());
  }
  Span highOf(U32 node) const {
    return {highs[node].to<uint32_t>(), (highs[node] >> 32).to<uint32_t>()};
  }
};
} // namespace

/// Parts the rows where they lie. Gives whether all ascend, and have no loops.
static Bool partById(ProgramBuilder &b, const Graph &graph,
                     const Sides &sides) {
  // Only the start of a row may fall below the edge before it.
  Words targets = graph.targets.unchecked(), flaws = b.scratch("flaws", 1);
  auto falls = [&](U32 edge) { return targets[edge] <= targets[edge - 1]; };
  b.forall(Span{b.u32(1), targets.size()}, [&](U32 edge) {
    flaws.reduce(Combiner::Add, 0, falls(edge).to<uint32_t>());
  });
  b.foldRows(
      graph.nodes, {Combiner::Add},
      [&](U32 node) { return graph.edgesOf(node).carrying(b.u32(0), node); },
      [&](U32 edge, U32 node) { return (targets[edge] < node).to<uint32_t>(); },
      [&](U32 below, U32 node) {
        auto [begin, end] = graph.edgesOf(node);
        sides.set(node, begin + below, {begin + below, end});
        b.when(begin < end, [&] {
          Bool loops = targets[min(begin + below, end - 1)] == node;
          Bool startFalls = b.andThen(begin != 0, [&] { return falls(begin); });
          flaws.reduce(Combiner::Add, 0,
                       loops.to<uint32_t>() - startFalls.to<uint32_t>());
        });
      });
  return flaws[0] == 0;
}

/// Copies each row to `upward` and `downward`, without its repeats and loops.
/// Gives whether all were sorted, as they must be for that.
static Bool partByDegree(ProgramBuilder &b, const Graph &graph, Words degrees,
                         const Sides &sides, Words upward, Words downward) {
  Words isUnsorted = b.scratch("is_unsorted", 1);
  auto rankOf = [&](U32 node) {
    return (degrees[node].to<uint64_t>() << 32) | node.to<uint64_t>();
  };
  b.forall(graph.nodes, [&](U32 node) {
    Span edges = graph.edgesOf(node);
    U64 own = rankOf(node);
    auto place = [&](U32 edge, U32 high, U32 low, U32 least) {
      auto [target, counts] = graph.inspect(edge);
      U64 other = b.choose(
          counts & (target >= least), [&] { return rankOf(target); },
          [&] { return own; });
      isUnsorted.reduce(Combiner::Or, 0, (target + 1 < least).to<uint32_t>());
      upward.store(high, target);
      downward.store(low, target);
      return std::tuple(high + (own < other).to<uint32_t>(),
                        low + (other < own).to<uint32_t>(), target + 1);
    };
    auto [high, low, least] =
        b.fold(edges, 1, std::tuple(edges.begin, edges.begin, b.u32(0)), place);
    sides.set(node, low, {edges.begin, high});
  });
  return isUnsorted[0] == 0;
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
    Sides sides{b.uninitializedScratch<uint64_t>("highs", nodes)
                    .unchecked(graph.validated),
                words("low_ends", nodes)};

    Words longest = b.scratch("longest", 1);
    b.forall(nodes, [&](U32 node) {
      U32 degree = graph.edgesOf(node).size();
      degrees.store(node, degree);
      longest.reduce(Combiner::MaxU, 0, degree);
    });
    Bool isById =
        b.andThen(b.boolean(graph.validated) & (longest[0] <= shortRow),
                  [&] { return partById(b, graph, sides); });
    auto byDegree = [&](const Graph &rows) {
      return partByDegree(b, rows, degrees, sides, upward, downward);
    };
    // Reversing a symmetric graph sorts its rows.
    b.when(b.andThen(!isById, [&] { return !byDegree(graph); }), [&] {
      Graph sorted = graph;
      sorted.offsets = words("sorted_offsets", nodes + 1);
      sorted.targets = words("sorted_targets", arcs);
      transpose(b, graph, sorted.offsets, sorted.targets);
      byDegree(sorted);
    });

    Words highs = selectRead(isById, graph.targets, upward);
    Words lows =
        selectRead(isById, graph.targets, downward).unchecked(graph.validated);
    Buffer<uint64_t> triangles = b.scratch<uint64_t>("triangles", 1);
    b.intersect(
        nodes, {highs, highs, nodes},
        [&](U32 node) {
          Span row = sides.highOf(node);
          U32 first = b.select(isById, row.end - degrees[node], row.begin);
          return Span{first,
                      b.select(row.size() != 0, sides.lowEnds[node], first)}
              .carrying(row.begin, row.end);
        },
        [&](U32 edge) {
          // A row that holds only the middle node has no more in common.
          Span row = sides.highOf(lows[edge]);
          return Span{row.begin, b.select(row.size() > 1, row.end, row.begin)};
        },
        [&](U32, U32) { triangles.reduce(Combiner::Add, 0, 1); });
    return triangles[0];
  });
}
