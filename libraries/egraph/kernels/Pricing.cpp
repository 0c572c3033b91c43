//===- Pricing.cpp - What both ways to extract share ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Pricing.h"

#include <limits>

using namespace vyre;
using namespace vyre::detail;

static Bitset findUsableRows(const Scratch &scratch, const EGraph &graph) {
  Bitset all{scratch.uninitialized("usable", Bitset::wordsFor(graph.rows()))};
  fillBits(scratch.b, all, graph.rows());
  if (Words subsumed = graph.subsumed.words; subsumed.exists())
    scratch.b.forall(min(subsumed.size(), all.words.size()), [&](U32 word) {
      all.words.store(word, all.words[word] & ~subsumed[word]);
    });
  return all;
}

static UseIndex indexUses(const Scratch &scratch, const EGraph &graph,
                          Bitset rows) {
  // A position is no number for a use: nothing here refuses rows that overlap.
  U32 capacity = graph.children.size();
  Buffer<uint64_t> uses = scratch.uninitialized<uint64_t>("uses", capacity);
  U32 count = scratch.b.scan(
      Items(graph.rows(), rows),
      [&](U32 row) { return graph.childrenOf(row).size(); },
      [&](U32 row, U32 first, U32) {
        Span children = graph.childrenOf(row);
        scratch.b.loop(children, [&](U32 at) {
          uses.store(first + at - children.begin,
                     graph.children[at].to<uint64_t>() << 32 |
                         row.to<uint64_t>());
        });
      });
  UseIndex index(scratch, graph.classBound, capacity);
  index.fill(count, [&](U32 i) {
    return std::tuple((uses[i] >> 32).to<uint32_t>(), uses[i].to<uint32_t>());
  });
  return index;
}

Pricing::Pricing(ProgramBuilder &b, const EGraph &graph, Buffer<double> costs,
                 Words choices)
    : b(b), graph(graph), scratch{b, graph.validated},
      usable(findUsableRows(scratch, graph)),
      index(indexUses(scratch, graph, usable)),
      costs(costs.unchecked(graph.validated)),
      choices(choices.unchecked(graph.validated)),
      termHashes(scratch.zeroed("term_hashes", graph.classBound)),
      silentChildren(scratch.uninitialized("silent_children", graph.rows())),
      ready(scratch.emptyQueue("ready", graph.rows())),
      offers(scratch.uninitialized<double>("offers", graph.rows())),
      hasNegative(b.scratch("has_negative", 1)) {}

F64 Pricing::ownCost(U32 row) const {
  return b.choose(
      graph.costs.exists() ? graph.costs.size() != 0 : b.boolean(false),
      [&] { return graph.costs[row]; }, [&] { return F64::constant(b, 1); });
}

F64 Pricing::priceOf(U32 row, Bool isBound) const {
  Bool roundsUp = isBound & (hasNegative[0] != 0);
  // A fraction may have been rounded down, when it was written or read.
  // Adding 2^52 rounds it where a processor has no instruction for that.
  F64 own = ownCost(row), size = b.select(own < 0, 0 - own, own);
  Bool isFraction = (size < 0x1p52) & (size + 0x1p52 - 0x1p52 != size);
  own = b.select(roundsUp & isFraction, own + size * 0x1p-49, own);
  return b.fold(graph.childrenOf(row), 1, own, [&](U32 at, F64 before) {
    F64 cost = costs[graph.children[at]], sum = before + cost;
    // Of these two differences, one is exact.
    Bool fellShort = (sum - before < cost) | (sum - cost < before);
    return b.select(roundsUp & fellShort &
                        (sum < std::numeric_limits<double>::max()),
                    fromOrdered(toOrdered(sum) + 1), sum);
  });
}

U32 Pricing::hashOfTerm(U32 row) const {
  return mixHash(b.fold(graph.childrenOf(row), 1, mixHash(graph.ops[row] + 1),
                        [&](U32 at, U32 before) {
                          return combineHash(before,
                                             termHashes[graph.children[at]]);
                        }));
}

U32 Pricing::countDown(U32 row, Bool isFirstTime) const {
  return b.choose(
      isFirstTime,
      [&] { return silentChildren.atomic(Combiner::Add, row, ~0u) - 1; },
      [&] { return silentChildren.atomicLoad(row); });
}

void Pricing::start() const {
  b.forall(graph.classBound, [&](U32 id) {
    costs.store(id, std::numeric_limits<double>::infinity());
    choices.store(id, noId);
  });
  ready.clear();
  b.forall(Items(graph.rows(), usable), [&](U32 row) {
    silentChildren.store(row, graph.childCounts[row]);
    b.when(graph.childCounts[row] == 0, [&] { ready.push(row); });
  });
}
