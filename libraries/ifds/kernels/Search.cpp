//===- Search.cpp - Reachability that ignores calls -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A supergraph is deep and narrow, so this search only pushes.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/kernels/Support.h"

using namespace vyre;

namespace {
/// A level's slots in the queue, and the number of their edges.
struct Frontier {
  U32 head, tail, edges;

  auto fields() const { return std::tuple(head, tail, edges); }
  static constexpr unsigned positionOfEdges = 2;
};
} // namespace

void ifds::search(ProgramBuilder &b, const Graph &graph, Words seeds,
                  Bitset reached, Words parents) {
  b.region("ifds.search", [&] {
    graph.requireSizes();
    reached = graph.perNode(reached, "the reached set");
    Bool wantsParents = parents.size() != 0;
    requireLength(parents, b.select(wantsParents, graph.nodes, b.u32(0)),
                  "the parents");
    clearBits(b, reached, graph.nodes);
    b.forall(b.select(wantsParents, graph.nodes, b.u32(0)),
             [&](U32 node) { parents.store(node, ~0u); });

    Queue queue{detail::ownScratch(b, "queue", graph.nodes),
                b.scratch("queue_length", 1)};
    Words queuedEdges = b.scratch("queued_edges", 1);
    auto visit = [&](U32 node, U32 parent) {
      b.when(reached.insert(node), [&] {
        b.when(wantsParents,
               [&] { parents.unchecked(graph.validated).store(node, parent); });
        queue.push(node);
        queuedEdges.reduce(Combiner::Add, 0, graph.edgesOf(node).size());
      });
    };
    b.forall(seeds.size(), [&](U32 i) {
      U32 seed = seeds[i];
      b.when(seed < graph.nodes, [&] { visit(seed, seed); });
    });

    auto step = [&](const Frontier &frontier) {
      U32 edgesBefore = queuedEdges[0];
      b.expand(
          Span{frontier.head, frontier.tail},
          [&](U32 slot) {
            U32 node = queue[slot];
            return graph.edgesOf(node).carrying(node);
          },
          [&](U32 edge, U32 parent) {
            graph.follow(edge, [&](U32 node) { visit(node, parent); });
          });
      Frontier next{frontier.tail, queue.counter[0],
                    queuedEdges[0] - edgesBefore};
      return Repeat(next.head != next.tail, next);
    };
    b.fixpoint(Frontier{b.u32(0), queue.counter[0], queuedEdges[0]}, step,
               Frontier::positionOfEdges);
  });
}
