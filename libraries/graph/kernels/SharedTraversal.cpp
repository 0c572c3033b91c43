//===- SharedTraversal.cpp - 64 searches in step --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/kernels/SharedTraversal.h"

using namespace vyre;
using namespace vyre::detail;

/// Pulling pays once the frontier has this share of all edges.
constexpr uint32_t edgeShare = 8;
/// With an edge for every so many nodes, the CPU marks targets blindly, which
/// halves its cache misses, and then looks at all nodes.
constexpr uint32_t nodesPerSharedEdge = 2;
/// A graph is deep if this many steps have visited fewer nodes than it has.
constexpr uint32_t deepSteps = 32;

SharedTraversal::SharedTraversal(ProgramBuilder &b, const Search &search)
    : b(b), search(search), graph(search.graph),
      seen(b.scratch<uint64_t>("seen", graph.nodes).unchecked(graph.validated)),
      fresh(
          b.scratch<uint64_t>("fresh", graph.nodes).unchecked(graph.validated)),
      layerSearches(
          b.uninitializedScratch<uint64_t>("layer_searches", graph.nodes)
              .unchecked()),
      layerNodes(
          b.uninitializedScratch("layer_nodes", graph.nodes).unchecked()),
      discovered{b.uninitializedScratch("discovered", graph.nodes).unchecked(),
                 b.scratch("discovered_length", 1)} {}

void SharedTraversal::discover(U32 node, U64 searches) {
  b.when(searches != 0, [&] {
    b.when(fresh.atomic(Combiner::Or, node, searches) == 0,
           [&] { discovered.push(node); });
  });
}

std::pair<SharedTraversal::Layer, U32> SharedTraversal::commit(U32 depth) {
  U32 size = discovered.counter[0];
  Buffer<uint64_t> live = b.uninitializedScratch<uint64_t>("live", 1);
  Words edges = b.uninitializedScratch("layer_edges", 1);
  live.store(0, 0);
  edges.store(0, 0);
  discovered.clear();
  b.forall(size, [&](U32 slot) {
    U32 node = discovered[slot];
    U64 searches = fresh[node];
    fresh.store(node, 0);
    seen.store(node, seen[node] | searches);
    layerNodes.store(slot, node);
    layerSearches.store(slot, searches);
    live.reduce(Combiner::Or, 0, searches);
    edges.reduce(Combiner::Add, 0, graph.edgesOf(node).size());
  });
  return {{depth, size, layerNodes, layerSearches, live[0]}, edges[0]};
}

void SharedTraversal::forEachEdge(U32 size,
                                  llvm::function_ref<void(U32, U64)> body) {
  b.expand(
      size,
      [&](U32 slot) {
        return graph.edgesOf(layerNodes[slot]).carrying(layerSearches[slot]);
      },
      [&](U32 edge, U64 searches) {
        graph.follow(edge, [&](U32 node) { body(node, searches); });
      });
}

void SharedTraversal::step(const Layer &layer, U32 edges) {
  auto push = [&] {
    forEachEdge(layer.size, [&](U32 node, U64 searches) {
      discover(node, searches & ~seen[node]);
    });
  };
  auto mark = [&] {
    forEachEdge(layer.size, [&](U32 node, U64 searches) {
      fresh.reduce(Combiner::Or, node, searches);
    });
  };
  Bool pulls = search.reversed ? edges > graph.targets.size() / edgeShare
                               : b.boolean(false);
  Bool marks = b.isCpu() & (edges > graph.nodes / nodesPerSharedEdge);
  b.when(
      pulls | marks,
      [&] {
        b.when(pulls, [&] { pull(layer.live); }, mark);
        collect();
      },
      push);
}

void SharedTraversal::pull(U64 live) {
  const Graph &reversed = search.reversed->graph;
  // A search that has seen a neighbour but not the node did so in its last
  // step.
  b.foldRows(
      Items(graph.nodes, search.reversed->nonEmpty), {Combiner::Or},
      [&](U32 node) {
        Span edges = reversed.edgesOf(node);
        U64 done = seen[node] | ~live;
        edges.end = b.select(~done == 0, edges.begin, edges.end);
        return edges.carrying(done, node);
      },
      [&](U32 edge, U32) {
        return reversed.atTarget(edge, [&](U32 node) { return seen[node]; });
      },
      [&](U64 done, U32 node) { fresh.store(node, done & live); },
      [&](U64 done, U32) { return ~done == 0; });
}

void SharedTraversal::collect() {
  b.forall(graph.nodes, [&](U32 node) {
    U64 searches = fresh[node] & ~seen[node];
    fresh.store(node, searches);
    b.when(searches != 0, [&] { discovered.push(node); });
  });
}

Bool SharedTraversal::run(Bool mayGiveUp,
                          llvm::function_ref<void(const Layer &)> onLayer) {
  auto round = [&](U32 depth, U32 visits, Bool) {
    auto [layer, edges] = commit(depth);
    onLayer(layer);
    Bool goesOn = (layer.size != 0) & (depth < search.maxSteps);
    visits = visits + min(layer.size, graph.nodes - visits);
    Bool givesUp =
        goesOn & mayGiveUp & (depth == deepSteps) & (visits < graph.nodes);
    b.when(goesOn & !givesUp, [&] { step(layer, edges); });
    return Repeat(goesOn & !givesUp, depth + 1, visits, givesUp);
  };
  return std::get<2>(
      b.fixpoint(std::tuple(b.u32(0), b.u32(0), b.boolean(false)), round));
}
