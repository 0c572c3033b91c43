//===- PointsToCycles.cpp - Finds and collapses cycles --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Only what a new offer reaches can change in a wave. Most of that is acyclic,
// and is peeled off from both ends, which leaves little for the search of
// components.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/StrongComponents.h"
#include "libraries/ifds/kernels/PointsToSupport.h"

using namespace vyre;
using namespace vyre::points_to;

/// Renames the ends of all edges, drops loops and most duplicates, and sorts
/// the fresh ones into edges and offers. Gives the numbers of those two.
static std::pair<U32, U32> admit(ProgramBuilder &b, const State &s) {
  U32 all = s.edgeCount + s.freshCount;
  auto renamed = ownScratch<uint64_t>(b, "renamed", all);
  Words lastSource = b.scratch("last_source", s.nodeCount).unchecked();
  Words lastTarget = b.scratch("last_target", s.nodeCount).unchecked();
  // Duplicates come from collapsing, and so mostly share an end with the edge
  // before. Whoever notes an edge keeps it.
  auto isRepeated = [&](U32 source, U32 target) {
    Bool isKnown = (lastSource.atomicLoad(target) == source + 1) |
                   (lastTarget.atomicLoad(source) == target + 1);
    b.when(!isKnown, [&] {
      lastSource.atomicStore(target, source + 1);
      lastTarget.atomicStore(source, target + 1);
    });
    return isKnown;
  };
  b.forall(all, [&](U32 i) {
    U64 edge = b.choose(
        i < s.edgeCount, [&] { return s.edges[i]; },
        [&] { return s.fresh[i - s.edgeCount]; });
    Bool isAddress = highOf(edge) >= onceBit;
    U32 source = b.choose(
        isAddress, [&] { return highOf(edge); },
        [&] { return s.reps[highOf(edge)]; });
    U32 target = s.reps[lowOf(edge) & ~onceBit];
    Bool isOnce = isAddress | (lowOf(edge) >= onceBit);
    Bool isDropped = b.choose(
        isOnce | (source == target), [&] { return source == target; },
        [&] { return isRepeated(source, target); });
    renamed.store(
        i, b.select(isDropped, b.u64(0),
                    pack(source, target | (isOnce.to<uint32_t>() << 31))));
  });
  U64 kept = b.scan(
      all,
      [&](U32 i) {
        U64 edge = renamed[i];
        Bool offers = b.andThen((edge != 0) & (i >= s.edgeCount), [&] {
          U32 set = offeredBy(s, highOf(edge));
          return (set != 0) & (set != s.sets[lowOf(edge) & ~onceBit]);
        });
        Bool stays = (edge != 0) & (lowOf(edge) < onceBit);
        return pack(stays.to<uint32_t>(), offers.to<uint32_t>());
      },
      [&](U32 i, U64 before, U64 own) {
        b.when(highOf(own) != 0,
               [&] { s.edges.store(highOf(before), renamed[i]); });
        b.when(lowOf(own) != 0, [&] {
          s.offers.store(lowOf(before), renamed[i] & ~uint64_t(onceBit));
        });
      });
  return {highOf(kept), lowOf(kept)};
}

void points_to::focus(ProgramBuilder &b, const State &s) {
  b.region("points_to.focus", [&] {
    auto [edges, offers] = admit(b, s);
    U32 nodes = s.nodeCount, uses = s.hubs.size();
    U32 capacity = s.edgeCount + s.freshCount + uses;
    Graph graph = groupEdges(b, nodes, {edges + uses, capacity}, [&](U32 i) {
      return b.choose(
          i >= uses, [&] { return s.edges[i - uses]; },
          [&] {
            auto [kind, step, pointer, value] = rowOf(s.uses, i);
            U32 hub = s.hubs[i];
            return b.select(hub == 0, b.u64(0),
                            edgeOfUse(kind, s.reps[hub], s.reps[value]));
          });
    });

    Queue active{s.activeNodes, b.scratch("active_count", 1)};
    Bitset isActive{
        b.scratch("is_active", Bitset::wordsFor(nodes)).unchecked()};
    auto activate = [&](U32 node) {
      b.when(isActive.insert(node), [&] { active.push(node); });
    };
    b.forall(offers, [&](U32 i) { activate(lowOf(s.offers[i])); });
    drain(b, active, [&](Span slots) {
      b.expand(
          slots, [&](U32 slot) { return graph.edgesOf(active[slot]); },
          [&](U32 edge) { activate(graph.targets[edge]); });
    });
    U32 actives = active.size();
    Words places = ownScratch(b, "places", nodes);
    U32 activeEdges = b.scan(
        actives, [&](U32 slot) { return graph.edgesOf(active[slot]).size(); },
        [&](U32 slot, U32 before, U32) { places.store(slot, before); });
    b.expand(
        actives,
        [&](U32 slot) {
          Span row = graph.edgesOf(active[slot]);
          return row.carrying(active[slot], places[slot] - row.begin);
        },
        [&](U32 edge, U32 source, U32 origin) {
          s.activeEdges.store(origin + edge, pack(source, graph.targets[edge]));
        });
    Graph back = groupEdges(b, nodes, {activeEdges, capacity},
                            [&](U32 i) { return reversed(s.activeEdges[i]); });

    // The edges that are left, into each node and out of it.
    Words degrees = ownScratch(b, "degrees", 2 * nodes);
    Bitset isPeeled{
        b.scratch("is_peeled", Bitset::wordsFor(nodes)).unchecked()};
    Queue peeled = makeQueue(b, "peeled", nodes);
    auto peel = [&](U32 node) {
      b.when(isPeeled.insert(node), [&] { peeled.push(node); });
    };
    b.forall(actives, [&](U32 slot) {
      U32 node = active[slot];
      U32 in = back.edgesOf(node).size(), out = graph.edgesOf(node).size();
      degrees.store(2 * node, in);
      degrees.store(2 * node + 1, out);
      b.when(min(in, out) == 0, [&] { peel(node); });
    });
    drain(b, peeled, [&](Span slots) {
      for (uint32_t side : {0, 1}) {
        const Graph &rows = side == 0 ? graph : back;
        b.expand(
            slots, [&](U32 slot) { return rows.edgesOf(peeled[slot]); },
            [&](U32 edge) {
              U32 other = rows.targets[edge];
              b.when(!isPeeled.contains(other), [&] {
                b.when(degrees.atomic(Combiner::Add, 2 * other + side, ~0u) ==
                           1,
                       [&] { peel(other); });
              });
            });
      }
    });

    U32 coreNodes = b.scan(
        actives,
        [&](U32 slot) {
          return (!isPeeled.contains(active[slot])).to<uint32_t>();
        },
        [&](U32 slot, U32 before, U32 own) {
          places.store(active[slot], before);
          b.when(own != 0, [&] { s.coreNodes.store(before, active[slot]); });
        });
    U32 coreEdges = b.scan(
        b.select(coreNodes == 0, coreNodes, activeEdges),
        [&](U32 i) {
          U64 edge = s.activeEdges[i];
          return (!(isPeeled.contains(highOf(edge)) |
                    isPeeled.contains(lowOf(edge))))
              .to<uint32_t>();
        },
        [&](U32 i, U32 before, U32 own) {
          b.when(own != 0, [&] {
            U64 edge = s.activeEdges[i];
            s.coreEdges.store(before,
                              pack(places[highOf(edge)], places[lowOf(edge)]));
          });
        });
    clearBits(b, {s.merged}, nodes);
    s.counts.store(Counts::Edges, edges);
    s.counts.store(Counts::Offers, offers);
    s.counts.store(Counts::ActiveNodes, actives);
    s.counts.store(Counts::ActiveEdges, activeEdges);
    s.counts.store(Counts::CoreNodes, coreNodes);
    s.counts.store(Counts::CoreEdges, coreEdges);
  });
}

void points_to::collapse(ProgramBuilder &b, const State &s) {
  b.region("points_to.collapse", [&] {
    U32 nodes = s.coreNodeCount;
    detail::Bounded edges{s.coreEdgeCount, s.coreEdgeCount};
    Graph graph =
        groupEdges(b, nodes, edges, [&](U32 i) { return s.coreEdges[i]; });
    Graph back = groupEdges(b, nodes, edges,
                            [&](U32 i) { return reversed(s.coreEdges[i]); });
    Words labels = ownScratch(b, "labels", nodes);
    findStrongComponents(b, graph, back, labels);
    U32 losers = b.scan(
        nodes, [&](U32 i) { return (labels[i] != i).to<uint32_t>(); },
        [&](U32 i, U32 before, U32 loses) {
          b.when(loses != 0, [&] {
            U32 loser = s.coreNodes[i], winner = s.coreNodes[labels[i]];
            s.reps.store(loser, winner);
            Bitset{s.merged}.set(winner);
            s.offers.store(s.offerCount + before, pack(loser, winner));
          });
        });
    b.forall(s.nodeCount, [&](U32 node) {
      U32 rep = s.reps[node], next = s.reps[rep];
      b.when(next != rep, [&] { s.reps.store(node, next); });
    });
    s.counts.store(Counts::Offers, s.offerCount + losers);
  });
}
