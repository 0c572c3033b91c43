//===- Graph.cpp - Graphs in builders -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Graph.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

void vyre::findSources(ProgramBuilder &b, const Graph &graph, Words sources) {
  b.region("graph.sources", [&] {
    U32 edges = graph.targets.size();
    auto clear = [&](Span range) {
      b.forall(range, [&](U32 edge) { sources.store(edge, noSource); });
    };
    clear({graph.validated ? graph.offsets[graph.nodes] : b.u32(0), edges});
    clear({b.u32(0), graph.validated ? graph.offsets[0] : b.u32(0)});
    b.expand(
        graph.nodes,
        [&](U32 node) { return graph.edgesOf(node).carrying(node); },
        [&](U32 edge, U32 node) {
          if (graph.validated)
            return sources.store(edge, node);
          b.when(sources.atomic(Combiner::Exchange, edge, node) != noSource,
                 [&] {
                   b.trap("two rows overlap, since the offsets do not ascend");
                 });
        });
  });
}

void vyre::transpose(ProgramBuilder &b, const Graph &graph, Words offsets,
                     Words targets, Words kinds) {
  b.region("graph.transpose", [&] {
    graph.requireSizes();
    requireOffsets(b, graph.nodes, offsets);
    requireLength(targets, graph.targets.size(), "the reversed targets");
    bool hasKinds = kinds.exists() && graph.kinds.exists();
    if (hasKinds)
      requireLength(kinds, graph.kinds.size(), "the reversed kinds");

    U32 edges = graph.targets.size();
    Words sources = b.uninitializedScratch("sources", edges).unchecked();
    findSources(b, graph, sources);
    Span rows{graph.offsets[0], graph.offsets[graph.nodes]};
    auto isInRow = [&](U32 edge) {
      return graph.validated ? edge - rows.begin < rows.size()
                             : sources[edge] != noSource;
    };
    auto keyOf = [&](U32 edge) {
      U32 target = graph.targets.unchecked()[edge];
      return b.select(isInRow(edge), target, b.u32(~0u));
    };
    auto put = [&](U32 place, U32, U32 source) {
      targets.unchecked().store(place, source);
    };
    auto plain = [&] {
      b.sort(
          edges, {graph.nodes, offsets},
          [&](U32 edge) { return std::tuple(keyOf(edge), sources[edge]); },
          put);
    };
    auto withKinds = [&] {
      b.sort(
          edges, {graph.nodes, offsets},
          [&](U32 edge) {
            return std::tuple(keyOf(edge), sources[edge], graph.kinds[edge]);
          },
          [&](U32 place, U32 key, U32 source, U32 kind) {
            put(place, key, source);
            kinds.store(place, kind);
          });
    };
    b.when(hasKinds ? graph.kinds.size() != 0 : b.boolean(false), withKinds,
           plain);
  });
}

Graph vyre::joinDirections(ProgramBuilder &b, const TwoWayGraph &both) {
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
  joined.offsets = selectRead(both.isSymmetric, forward.offsets, offsets);
  joined.targets = selectRead(both.isSymmetric, forward.targets, targets);
  return joined;
}

void vyre::findNonEmptyRows(ProgramBuilder &b, U32 nodes, Words offsets,
                            Bitset nonEmpty) {
  b.region("graph.nonempty_rows", [&] {
    requireOffsets(b, nodes, offsets);
    clearBits(b, nonEmpty, nodes);
    b.forall(nodes, [&](U32 node) {
      b.when(offsets[node] < offsets[node + 1], [&] { nonEmpty.set(node); });
    });
  });
}

void vyre::findLikelyParents(ProgramBuilder &b, const Graph &reversed,
                             Words likely) {
  // A sample of a long row will do, and keeps the items even.
  constexpr uint32_t sample = 32;
  b.region("graph.likely_parents", [&] {
    Graph all = reversed;
    all.kinds = {};
    all.requireSizes();
    U64 needed = all.nodes.to<uint64_t>() * likelyParents;
    b.require(needed <= likely.size().to<uint64_t>(),
              "expected {} elements for the likely parents, found {}; give a "
              "longer buffer",
              {needed, likely.size()});
    b.forall(all.nodes, [&](U32 node) {
      Span edges = all.edgesOf(node);
      edges.end = edges.begin + min(edges.size(), sample);
      // A neighbour below its degree, so that the greatest key is the best.
      ProgramBuilder::Values none(likelyParents, node.to<uint64_t>());
      auto best =
          b.foldValues(edges, 1, none, [&](U32 edge, mlir::ValueRange keys) {
            U64 key = all.atTarget(edge, [&](U32 neighbour) {
              U64 degree = all.edgesOf(neighbour).size().to<uint64_t>();
              return (max(degree, 1) << 32) | neighbour.to<uint64_t>();
            });
            return llvm::map_to_vector(keys,
                                       [&](mlir::Value old) -> mlir::Value {
                                         U64 greater = max(key, key.with(old));
                                         key = min(key, key.with(old));
                                         return greater;
                                       });
          });
      for (uint32_t i = 0; i < likelyParents; ++i)
        likely.store(i * all.nodes + node, U64(b, best[i]).to<uint32_t>());
    });
  });
}
