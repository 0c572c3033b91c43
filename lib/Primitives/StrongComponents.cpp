//===- StrongComponents.cpp - Strong components ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each open node takes the lowest colour among those that reach it. The nodes
// of a colour that reach its root in turn are a component. The rest of each
// colour becomes a part of its own, since no cycle leaves it. Colours are
// hashes, so a part is expected to halve in each round, even on a chain.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/StrongComponents.h"
#include "Vyre/Primitives/HashTable.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

constexpr uint32_t unreached = ~0u;

void vyre::findStrongComponents(ProgramBuilder &b, const Graph &graph,
                                const Graph &reversed, Words labels) {
  b.region("graph.strong_components", [&] {
    graph.requireSizes();
    reversed.requireSizes();
    labels = graph.perNode(labels, "the labels");
    auto perNode = [&](llvm::StringRef name) {
      return b.scratch(name, graph.nodes).unchecked();
    };
    Words colours = perNode("colours"), parts = perNode("parts"),
          roots = perNode("roots");
    U32 idle = b.u32(b.notWaiting);
    b.forall(graph.nodes, [&](U32 node) { roots.store(node, unreached); });

    b.doWhile(graph.nodes, [&](U32) {
      // Low colours go first, which spares most nodes the others. A node that
      // is done has the lowest.
      b.buckets(
          graph.nodes,
          [&](U32 node) {
            Bool isOpen = roots[node] == unreached;
            parts.store(node, colours[node]);
            colours.store(node, b.select(isOpen, mixHash(node), b.u32(0)));
            return b.select(isOpen, 32 - leadingZeros(mixHash(node)), idle);
          },
          [&](U32 node, U32) {
            return graph.edgesOf(node).carrying(colours[node], parts[node]);
          },
          [&](U32 edge, U32 colour, U32 part) {
            graph.follow(edge, [&](U32 target) {
              b.when(parts[target] == part, [&] {
                b.when(colour < colours.atomic(Combiner::MinU, target, colour),
                       [&] { b.put(target, 0); });
              });
            });
          });
      b.buckets(
          graph.nodes,
          [&](U32 node) {
            Bool isRoot =
                (roots[node] == unreached) & (colours[node] == mixHash(node));
            b.when(isRoot, [&] { roots.store(node, node); });
            return b.select(isRoot, b.u32(0), idle);
          },
          [&](U32 node, U32) {
            return reversed.edgesOf(node).carrying(colours[node], roots[node]);
          },
          [&](U32 edge, U32 colour, U32 root) {
            reversed.follow(edge, [&](U32 source) {
              b.when((colours[source] == colour) &
                         (roots.atomicLoad(source) == unreached),
                     [&] {
                       b.when(roots.compareAndSwap(source, unreached, root) ==
                                  unreached,
                              [&] { b.put(source, 0); });
                     });
            });
          });
      Words open = b.scratch("open", 1);
      b.forall(graph.nodes, [&](U32 node) {
        open.reduce(Combiner::Add, 0,
                    (roots[node] == unreached).to<uint32_t>());
      });
      return Repeat(open[0] != 0, open[0]);
    });

    Words least = parts.unchecked(false);
    b.forall(graph.nodes, [&](U32 node) { least.store(node, node); });
    b.forall(graph.nodes, [&](U32 node) {
      least.reduce(Combiner::MinU, roots[node], node);
    });
    b.forall(graph.nodes,
             [&](U32 node) { labels.store(node, least[roots[node]]); });
  });
}
