//===- Components.cpp - Weak components -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Afforest (Sutton, Ben-Nun and Barak, 2018). A few edges of each node unite
// most of the largest component. Its nodes then skip their other edges, since
// any that leaves it is seen from the other end.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Sets.h"
#include "libraries/graph/kernels/Steps.h"

using namespace vyre;
using namespace vyre::detail;

/// The edges of each node that come first, and the nodes that vote for the
/// largest set.
constexpr uint32_t firstEdges = 2, voters = 32;

/// The most frequent parent among some nodes from all over the graph.
static U32 guessLargest(ProgramBuilder &b, Words parents) {
  Buffer<uint64_t> best = b.scratch<uint64_t>("best_vote", 1);
  auto voteOf = [&](U32 voter) {
    return parents[voter * (parents.size() / voters)];
  };
  b.forall(min(parents.size(), voters), [&](U32 voter) {
    U64 votes = b.fold(
        {b.u32(0), b.u32(voters)}, 1, b.u64(0), [&](U32 other, U64 count) {
          return count + (voteOf(other) == voteOf(voter)).to<uint64_t>();
        });
    best.reduce(Combiner::MaxU, 0,
                (votes << 32) | voteOf(voter).to<uint64_t>());
  });
  return best[0].to<uint32_t>();
}

void vyre::detail::uniteFirstEdges(ProgramBuilder &b, const Graph &graph,
                                   U32 rows, const UnionFind &sets) {
  b.forall(rows, [&](U32 node) {
    Span edges = graph.edgesOf(node);
    b.loop({edges.begin, edges.begin + min(edges.size(), firstEdges)},
           [&](U32 edge) {
             graph.follow(edge, [&](U32 target) { sets.unite(node, target); });
           });
  });
}

void vyre::detail::uniteOtherEdges(ProgramBuilder &b, const TwoWayGraph &both,
                                   U32 rows, const UnionFind &sets,
                                   llvm::function_ref<Bool(U32)> isSkipped) {
  auto unite = [&](const Graph &graph, uint32_t done) {
    b.expand(
        rows,
        [&](U32 node) {
          Span edges = graph.edgesOf(node);
          U32 skipped =
              b.select(isSkipped(node), edges.size(), min(edges.size(), done));
          return Span{edges.begin + skipped, edges.end}.carrying(node);
        },
        [&](U32 edge, U32 node) {
          graph.follow(edge, [&](U32 target) { sets.unite(node, target); });
        });
  };
  unite(both.forward, firstEdges);
  b.when(!both.isSymmetric, [&] { unite(both.reversed, 0); });
}

void vyre::findComponents(ProgramBuilder &b, const TwoWayGraph &both,
                          Words labels) {
  b.region("graph.components", [&] {
    const Graph &graph = both.forward;
    graph.requireSizes();
    both.reversed.requireSizes();
    labels = graph.perNode(labels, "the labels");
    UnionFind sets{
        .parents = b.uninitializedScratch("parents", graph.nodes).unchecked(),
        .linksToLeast = true};
    auto label = [&] {
      b.forall(graph.nodes,
               [&](U32 node) { labels.store(node, sets.find(node)); });
    };

    sets.reset();
    uniteFirstEdges(b, graph, graph.nodes, sets);
    label();

    U32 largest = guessLargest(b, labels.slice(0, graph.nodes));
    uniteOtherEdges(b, both, graph.nodes, sets,
                    [&](U32 node) { return labels[node] == largest; });
    label();
  });
}
