//===- Graph.cpp - Graphs in builders -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Graph.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

void vyre::transpose(ProgramBuilder &b, const Graph &graph, Words offsets,
                     Words targets, Words kinds) {
  b.region("graph.transpose", [&] {
    graph.requireSizes();
    requireOffsets(b, graph.nodes, offsets);
    requireLength(targets, graph.targets.size(), "the reversed targets");
    bool hasKinds = kinds.exists() && graph.kinds.exists();
    if (hasKinds)
      requireLength(kinds, graph.kinds.size(), "the reversed kinds");

    Graph all = graph;
    all.kinds = {};
    auto forEachEdge = [&](auto visit) {
      b.expand(
          graph.nodes,
          [&](U32 node) { return all.edgesOf(node).carrying(node); },
          [&](U32 edge, U32 source) {
            all.follow(edge, [&](U32 target) { visit(edge, source, target); });
          });
    };

    // Each node's in-degree, and then the next free place in its row.
    Words cursors =
        b.scratch("cursors", graph.nodes).unchecked(graph.validated);
    forEachEdge([&](U32, U32, U32 target) {
      cursors.reduce(Combiner::Add, target, 1);
    });
    U32 edges = b.scan(
        graph.nodes, [&](U32 node) { return cursors[node]; },
        [&](U32 node, U32 start, U32) {
          offsets.store(node, start);
          cursors.store(node, start);
        });
    offsets.store(graph.nodes, edges);
    forEachEdge([&](U32 edge, U32 source, U32 target) {
      U32 place = cursors.atomic(Combiner::Add, target, 1);
      targets.unchecked(graph.validated).store(place, source);
      if (hasKinds)
        b.when(graph.kinds.size() != 0,
               [&] { kinds.store(place, graph.kinds[edge]); });
    });
  });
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
