//===- ExtractInOrder.cpp - The cheapest class first ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Knuth's generalisation of Dijkstra's algorithm. A row is priced once all its
// children are chosen, and the cheapest such row is the choice of its class.
//
//===----------------------------------------------------------------------===//

#include "libraries/egraph/kernels/Pricing.h"

using namespace vyre;
using namespace vyre::detail;

namespace {

/// A binary heap of rows, for one item.
struct Heap {
  ProgramBuilder &b;
  Words rows;
  /// For each row.
  Buffer<double> offers;
  Words hashes;

  Bool precedes(U32 row, U32 other) const {
    return b.choose(
        offers[row] != offers[other],
        [&] { return offers[row] < offers[other]; },
        [&] {
          return (hashes[row] < hashes[other]) |
                 ((hashes[row] == hashes[other]) & (row < other));
        });
  }

  /// Adds `row` to the first `size`.
  void push(U32 size, U32 row) const {
    U32 place = b.doWhile(size, [&](U32 at) {
      U32 above = (at - 1) / 2;
      Bool rises =
          b.andThen(at != 0, [&] { return precedes(row, rows[above]); });
      b.when(rises, [&] { rows.store(at, rows[above]); });
      return Repeat(rises, b.select(rises, above, at));
    });
    rows.store(place, row);
  }

  /// Takes the first row, and leaves `size`.
  U32 pop(U32 size) const {
    U32 first = rows[0], last = rows[size];
    U32 place = b.doWhile(b.u32(0), [&](U32 at) {
      U32 left = min(2 * at + 1, size), right = min(2 * at + 2, size);
      U32 below = b.select(precedes(rows[right], rows[left]), right, left);
      Bool sinks = precedes(rows[below], last);
      b.when(sinks, [&] { rows.store(at, rows[below]); });
      return Repeat(sinks, b.select(sinks, below, at));
    });
    rows.store(place, last);
    return first;
  }
};

} // namespace

void vyre::detail::extractInOrder(const Pricing &p) {
  ProgramBuilder &b = p.b;
  const EGraph &graph = p.graph;
  // It grows over the leaves that it has taken from that queue.
  Heap heap{b, p.ready.slots, p.offers,
            p.scratch.uninitialized("row_hashes", graph.rows())};

  auto offer = [&](U32 size, U32 row) {
    heap.offers.store(row, p.offerOf(row));
    heap.hashes.store(row, p.hashOfTerm(row));
    heap.push(size, row);
    return size + 1;
  };
  auto choose = [&](U32 size, U32 row, U32 id) {
    p.costs.store(id, heap.offers[row]);
    p.choices.store(id, row);
    p.termHashes.store(id, heap.hashes[row]);
    return b.fold(p.index.usesOf(id), 1, size, [&](U32 use, U32 before) {
      U32 user = p.index.rowAt(use), silent = p.silentChildren[user] - 1;
      p.silentChildren.store(user, silent);
      return b.choose(
          silent == 0, [&] { return offer(before, user); },
          [&] { return before; });
    });
  };

  p.start();
  U32 leaves = p.ready.counter[0];
  b.forall(min(leaves, 1), [&](U32) {
    b.loop({b.u32(0), leaves}, [&](U32 i) { offer(i, heap.rows[i]); });
    b.doWhile(leaves, [&](U32 before) {
      U32 size = before - 1, row = heap.pop(size), id = graph.classes[row];
      size =
          b.choose((p.choices[id] == noId) & (heap.offers[row] < p.costs[id]),
                   [&] { return choose(size, row, id); }, [&] { return size; });
      return Repeat(size != 0, size);
    });
  });
}
