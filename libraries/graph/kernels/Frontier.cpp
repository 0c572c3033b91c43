//===- Frontier.cpp - Searches from one set of sources --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Sets.h"
#include "libraries/graph/kernels/Traversal.h"

using namespace vyre;
using namespace vyre::detail;

void vyre::expandQueue(ProgramBuilder &b, const Graph &graph, Queue active,
                       Bitset visited, Queue next, Schedule schedule) {
  b.region("graph.queue_expand", [&] {
    b.require(graph.nodes != 0,
              "expected at least 1 node, found {}; skip the step for an empty "
              "graph",
              {graph.nodes});
    b.require((active.capacity() != 0) & (next.capacity() != 0),
              "expected queues of capacity 1 or more, found {} and {}; give "
              "longer buffers",
              {active.capacity(), next.capacity()});
    requireLength(active.counter, b.u32(1), "the active queue's length");
    requireLength(next.counter, b.u32(1), "the next queue's length");
    graph.requireSizes();
    visited = graph.perNode(visited, "the visited set");

    b.expand(
        active.size(),
        [&](U32 slot) {
          U32 node = active[slot];
          return b.choose(
              node < graph.nodes, [&] { return graph.edgesOf(node); },
              [&] { return Span{node, node}; });
        },
        [&](U32 edge) {
          graph.follow(edge, [&](U32 target) {
            b.when(visited.insert(target), [&] { next.push(target); });
          });
        },
        schedule);
  });
}

SearchResult vyre::reach(ProgramBuilder &b, const Search &search, Bitset from,
                         Bitset to) {
  return b.region("graph.reach", [&] {
    requireSizes(search);
    search.graph.perNode(from, "the input set");
    return closeSet(b, search, from,
                    search.graph.perNode(to, "the output set"));
  });
}

SearchResult vyre::bfs(ProgramBuilder &b, const Search &search, Words sources,
                       Words depths, Words parents) {
  return b.region("graph.bfs", [&] {
    const Graph &graph = search.graph;
    requireSizes(search);
    depths = graph.perNode(depths, "the depths");
    Bool wantsParents = b.boolean(false);
    if (parents.exists()) {
      wantsParents = parents.size() != 0;
      requireLength(parents, b.select(wantsParents, graph.nodes, b.u32(0)),
                    "the parents");
      parents = parents.unchecked(graph.validated);
    }
    auto onDepth = [&](U32 node, U32 depth) { depths.store(node, depth); };
    auto onParent = [&](U32 node, U32 parent) {
      b.when(wantsParents, [&] { parents.atomicStore(node, parent); });
    };
    b.forall(graph.nodes, [&](U32 node) {
      depths.store(node, unreached);
      b.when(wantsParents, [&] { parents.store(node, unreached); });
    });

    Traversal traversal(b, search, {onDepth, onParent});
    b.forall(sources.size(), [&](U32 i) { traversal.addSource(sources[i]); });
    return traversal.run();
  });
}
