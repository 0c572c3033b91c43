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
/// A node that has pulled along this many edges leaves the rest to others.
constexpr uint32_t gpuSoloEdges = 256, cpuSoloEdges = 4096;
/// On the CPU: the edges pulled between two branches, and how many edges ahead
/// the two dependent loads are prefetched.
constexpr uint32_t edgesPerBranch = 4, seenAhead = 48, targetsAhead = 256;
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
  auto offered = [&](U32 edge) {
    return reversed.atTarget(edge, [&](U32 node) { return seen[node]; });
  };
  U32 solo = b.select(b.isCpu(), b.u32(cpuSoloEdges), b.u32(gpuSoloEdges));
  U32 width = b.select(b.isCpu(), b.u32(edgesPerBranch), b.u32(1));
  // Rows follow one another, so this reaches past the ends of short ones.
  auto prefetch = [&](U32 edge) {
    Words targets = reversed.targets.unchecked();
    b.when(b.isCpu() & (targets.size() - edge > targetsAhead), [&] {
      targets.prefetch(edge + targetsAhead);
      for (uint32_t i = 0; i < edgesPerBranch; ++i)
        seen.prefetch(targets[edge + seenAhead + i]);
    });
  };
  b.expand(
      Items(graph.nodes, search.reversed->nonEmpty),
      [&](U32 node) {
        U64 wanted = live & ~seen[node];
        Span edges = reversed.edgesOf(node);
        U32 soloEnd = edges.begin + min(edges.size(), solo);
        auto pullSome = [&](U32 edge, U64 before) {
          prefetch(edge);
          U32 last = soloEnd - 1 - edge;
          U64 left = b.fold({b.u32(0), width}, 1, before, [&](U32 i, U64 rest) {
            return rest & ~offered(edge + min(i, last));
          });
          return Repeat((left != 0) & (last >= width),
                        edge + min(last + 1, width), left);
        };
        auto [next, missing] = b.choose(
            (wanted != 0) & (edges.begin < edges.end),
            [&] {
              return b.doWhile(std::tuple(edges.begin, wanted), pullSome);
            },
            [&] { return std::tuple(edges.end, wanted); });
        Bool isDone = (missing == 0) | (next >= edges.end);
        b.when(
            isDone, [&] { fresh.atomicStore(node, wanted & ~missing); },
            [&] { fresh.reduce(Combiner::Or, node, wanted & ~missing); });
        return Span{next, b.select(isDone, next, edges.end)}.carrying(node,
                                                                      missing);
      },
      [&](U32 edge, U32 node, U64 missing) {
        fresh.reduce(Combiner::Or, node, missing & offered(edge));
      });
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
