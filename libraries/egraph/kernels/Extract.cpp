//===- Extract.cpp - The cheapest term of each class ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// In a round, rows offer the cost of their term to their class, and classes
// announce a better one to the rows that use them. At first a class waits for
// all of its rows, so that where there is no cycle each row is priced once.
// When nothing is left but cycles, every improvement is announced. Some
// e-graphs improve again and again. Then the choices so far are priced from the
// leaves up, which carries a gain along a whole chain at once. If that is not
// enough, `findLeastCosts` starts anew, and the rounds take only those costs or
// what negative ones have hidden from it.
//
// A choice changes only for a lower cost. So the choices form a cycle only if
// that has a negative cost, and with such a cycle they come to form one.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Sets.h"
#include "libraries/egraph/kernels/Pricing.h"

using namespace vyre;
using namespace vyre::detail;

/// Rounds may read the whole e-graph this many times, before each search for a
/// negative cycle, and before the one restart.
constexpr uint64_t readsPerSearch = 2, readsToRestart = 32;

namespace {

class Extraction : Pricing {
public:
  using Pricing::Pricing;

  U32 run();

private:
  void prepare();
  void price(Bool isEager);
  void bid();
  void announce(Bool isEager);
  void restart();
  U32 findCycle(Bool isLast);
  void touch(U32 id) {
    b.when(isTouched.insert(id), [&] { touched.push(id); });
  }

  U32 classes = graph.classBound;
  /// For each class, its rows that have yet to offer a cost.
  Words silentRows = scratch.zeroed("silent_rows", classes);
  Bitset hasAnnounced = scratch.emptySet("has_announced", classes);

  /// The rows and the classes of this round.
  Bitset isReady = scratch.emptySet("is_ready", graph.rows());
  Queue touched = scratch.emptyQueue("touched", classes);
  Bitset isTouched = scratch.emptySet("is_touched", classes);

  Buffer<uint64_t> least = scratch.uninitialized<uint64_t>("least", classes);
  /// The hash of a term, above its row.
  Buffer<uint64_t> bids = scratch.uninitialized<uint64_t>("bids", classes);
  /// The rows that were priced, their children, and the uses that were told.
  Buffer<uint64_t> reads = b.scratch<uint64_t>("reads", 1);
};

} // namespace

void Extraction::prepare() {
  start();
  b.forall(classes, [&](U32 id) {
    least.store(id, noBid);
    bids.store(id, noBid);
  });
  b.forall(Items(graph.rows(), usable), [&](U32 row) {
    silentRows.reduce(Combiner::Add, graph.classes[row], 1);
    hasNegative.reduce(Combiner::Or, 0, (ownCost(row) < 0).to<uint32_t>());
  });
}

void Extraction::price(Bool isEager) {
  b.forall(ready.counter[0], [&](U32 i) {
    U32 row = ready[i], id = graph.classes[row];
    F64 offer = offerOf(row);
    offers.store(i, offer);
    b.when(offer < costs[id],
           [&] { least.reduce(Combiner::MinU, id, toOrdered(offer)); });
    clearBit(isReady, row);
    reads.reduce(Combiner::Add, 0, graph.childCounts[row].to<uint64_t>() + 1);
    b.when(!isEager, [&] {
      b.when(silentRows.atomic(Combiner::Add, id, ~0u) == 1,
             [&] { touch(id); });
    });
  });
}

void Extraction::bid() {
  b.forall(ready.counter[0], [&](U32 i) {
    U32 row = ready[i], id = graph.classes[row];
    b.when((offers[i] < costs[id]) & (toOrdered(offers[i]) == least[id]), [&] {
      bids.reduce(Combiner::MinU, id,
                  hashOfTerm(row).to<uint64_t>() << 32 | row.to<uint64_t>());
      touch(id);
    });
  });
  ready.clear();
}

void Extraction::announce(Bool isEager) {
  b.expand(
      touched.counter[0],
      [&](U32 i) {
        U32 id = touched[i];
        U64 best = bids[id];
        b.when(best != noBid, [&] {
          costs.store(id, fromOrdered(least[id]));
          choices.store(id, best.to<uint32_t>());
          termHashes.store(id, (best >> 32).to<uint32_t>());
          bids.store(id, noBid);
        });
        clearBit(isTouched, id);
        Bool speaks = isEager | (silentRows[id] == 0);
        Bool isFirst =
            b.andThen(speaks, [&] { return hasAnnounced.insert(id); });
        Span uses = index.usesOf(id);
        uses.end = b.select(speaks, uses.end, uses.begin);
        reads.reduce(Combiner::Add, 0, uses.size().to<uint64_t>());
        return uses.carrying(isFirst);
      },
      [&](U32 use, Bool isFirst) {
        U32 row = index.rowAt(use);
        U32 silent = countDown(row, isFirst);
        b.when(b.andThen(silent == 0, [&] { return isReady.insert(row); }),
               [&] { ready.push(row); });
      });
  touched.clear();
}

/// Leaves no choices, and the leaves ready.
void Extraction::restart() {
  b.region("in_order", [&] { findLeastCosts(*this, least); });
  start();
  touched.clear();
  clearBits(b, isReady, graph.rows());
  clearBits(b, hasAnnounced, classes);
  clearBits(b, isTouched, classes);
}

/// Peels the choices from the leaves up, and prices them. What is left leads to
/// a cycle. The last search takes plain sums, where others round up.
U32 Extraction::findCycle(Bool isLast) {
  Words waiting = scratch.zeroed("waiting", classes);
  Queue peeled = scratch.emptyQueue("peeled", classes);
  b.forall(classes, [&](U32 id) {
    b.when(choices[id] != noId, [&] {
      waiting.store(id, graph.childCounts[choices[id]]);
      b.when(waiting[id] == 0, [&] { peeled.push(id); });
    });
  });
  b.fixpoint(Span{b.u32(0), peeled.counter[0]}, [&](Span level) {
    b.expand(
        level,
        [&](U32 i) {
          U32 id = peeled[i];
          F64 cost = priceOf(choices[id], !isLast);
          b.when((!isLast) & (cost < costs[id]), [&] { touch(id); });
          costs.store(id, cost);
          termHashes.store(id, hashOfTerm(choices[id]));
          return index.usesOf(id);
        },
        [&](U32 use) {
          U32 row = index.rowAt(use), id = graph.classes[row];
          b.when(choices[id] == row, [&] {
            b.when(waiting.atomic(Combiner::Add, id, ~0u) == 1,
                   [&] { peeled.push(id); });
          });
        },
        Schedule::Thread);
    Span next{level.end, peeled.counter[0]};
    return Repeat(next.size() != 0, next);
  });

  // Zero is no class here, so that the greatest complement is the least id.
  Words stuck = b.scratch("stuck", 1);
  b.forall(classes, [&](U32 id) {
    stuck.reduce(Combiner::MaxU, 0, b.select(waiting[id] != 0, ~id, b.u32(0)));
  });
  Bitset seen = scratch.emptySet("seen", classes);
  return b.choose(
      stuck[0] == 0, [&] { return b.u32(noId); },
      [&] {
        return b.doWhile(~stuck[0], [&](U32 id) {
          U32 next = b.fold(
              graph.childrenOf(choices[id]), 1, id, [&](U32 at, U32 found) {
                U32 child = graph.children[at];
                return b.select(waiting[child] != 0, child, found);
              });
          return Repeat(seen.insert(next), next);
        });
      });
}

U32 Extraction::run() {
  prepare();
  Bool mayCycle = hasNegative[0] != 0;
  U64 size = graph.rows().to<uint64_t>() + graph.children.size().to<uint64_t>();
  auto phase = [&](U32, Bool isEager, Bool mayRestart) {
    U64 limit = reads[0] + size * b.select(mayCycle, b.u64(readsPerSearch),
                                           b.u64(readsToRestart));
    auto round = [&](U32) {
      price(isEager);
      bid();
      announce(isEager);
      U32 work = ready.counter[0];
      return Repeat((work != 0) & (reads[0] <= limit), work);
    };
    Bool isDone = b.fixpoint(ready.counter[0] + touched.counter[0], round,
                             /*work=*/0) == 0;
    U32 cycle = b.choose(
        isEager & (mayCycle | !isDone), [&] { return findCycle(isDone); },
        [&] { return b.u32(noId); });
    Bool restarts = mayRestart & (!isDone) & (cycle == noId) &
                    (reads[0] > size * readsToRestart);
    b.when(restarts, [&] { restart(); });

    Bool turnsEager = restarts | ((!isEager) & isDone);
    b.forall(b.select(turnsEager, classes, b.u32(0)), [&](U32 id) {
      b.when((choices[id] != noId) & !hasAnnounced.contains(id),
             [&] { touch(id); });
    });
    Bool goesOn =
        (!isDone) | (turnsEager & (mayCycle | (touched.counter[0] != 0)));
    return Repeat(goesOn & (cycle == noId), cycle, isEager | turnsEager,
                  mayRestart & !restarts);
  };
  return std::get<0>(b.fixpoint(
      std::tuple(b.u32(noId), b.boolean(false), b.boolean(true)), phase));
}

U32 vyre::extract(ProgramBuilder &b, const EGraph &input, Buffer<double> costs,
                  Words choices) {
  return b.region("egraph.extract", [&] {
    EGraph graph = input.checked();
    requireLength(costs, graph.classBound, "the classes' costs");
    requireLength(choices, graph.classBound, "the choices");
    return Extraction(b, graph, costs, choices).run();
  });
}
