//===- Pricing.cpp - What both ways to extract share ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Primitives/EGraph/Pricing.h"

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
  auto forEachUse = [&](UseIndex::Visitor visit) {
    scratch.b.expand(
        Items(graph.rows(), rows),
        [&](U32 row) { return graph.childrenOf(row).carrying(row); },
        [&](U32 at, U32 row) { visit(graph.children[at], row); },
        Schedule::Thread);
  };
  return {scratch, graph.classBound, graph.children.size(), forEachUse};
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
      offers(scratch.uninitialized<double>("offers", graph.rows())) {}

F64 Pricing::ownCost(U32 row) const {
  return b.choose(
      graph.costs.exists() ? graph.costs.size() != 0 : b.boolean(false),
      [&] { return graph.costs[row]; }, [&] { return F64::constant(b, 1); });
}

U32 Pricing::hashOfTerm(U32 row) const {
  return mixHash(b.fold(graph.childrenOf(row), 1, mixHash(graph.ops[row] + 1),
                        [&](U32 at, U32 before) {
                          return combineHash(before,
                                             termHashes[graph.children[at]]);
                        }));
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
