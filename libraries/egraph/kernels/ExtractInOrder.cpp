//===- ExtractInOrder.cpp - Least costs, cheapest first -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Knuth's generalisation of Dijkstra's algorithm. A row is priced once all its
// children have a cost, and the classes of one cost are taken together.
//
//===----------------------------------------------------------------------===//

#include "libraries/egraph/kernels/Pricing.h"

#include <limits>

using namespace vyre;
using namespace vyre::detail;

void vyre::detail::findLeastCosts(const Pricing &p, Buffer<uint64_t> least) {
  ProgramBuilder &b = p.b;
  const EGraph &graph = p.graph;
  Bitset isTaken = p.scratch.emptySet("is_taken", graph.classBound);
  // Gives the priority of the row's class if that has improved.
  auto offer = [&](U32 row) {
    F64 cost = p.offerOf(row);
    Bool improves =
        b.andThen(cost < std::numeric_limits<double>::infinity(), [&] {
          U64 key = toOrdered(cost);
          return key < least.atomic(Combiner::MinU, graph.classes[row], key);
        });
    return b.select(improves, toPriority(cost), b.u32(b.notWaiting));
  };

  p.start();
  b.forall(graph.classBound, [&](U32 id) { least.store(id, noBid); });
  b.forall(p.ready.counter[0], [&](U32 i) { offer(p.ready[i]); });
  b.buckets(
      graph.classBound,
      [&](U32 id) {
        return b.select(least[id] == noBid, b.u32(b.notWaiting),
                        toPriority(fromOrdered(least[id])));
      },
      [&](U32 id, U32) {
        p.costs.store(id, fromOrdered(least[id]));
        return p.index.usesOf(id).carrying(isTaken.insert(id));
      },
      [&](U32 use, Bool isFirst) {
        U32 row = p.index.rowAt(use), id = graph.classes[row];
        // With negative costs, a class might otherwise improve for ever.
        Bool isOpen = (p.hasNegative[0] == 0) | !isTaken.contains(id);
        b.when((p.countDown(row, isFirst) == 0) & isOpen,
               [&] { b.put(id, offer(row)); });
      });
}
