//===- Rebuild.cpp - Congruence closure of columns ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Sets.h"
#include "libraries/egraph/kernels/Closure.h"
#include "libraries/egraph/kernels/PackedRows.h"

using namespace vyre;
using namespace vyre::detail;

/// Unites the leaves of each op with one of them, in class and in place.
static void uniteLeaves(const Scratch &scratch, const EGraph &graph,
                        const PackedRows &rows, UnionFind classes,
                        UnionFind twins) {
  ProgramBuilder &b = scratch.b;
  Items leaves(graph.rows(), rows.leaves);
  Words holders = scratch.uninitialized("holders", graph.rows());
  b.forall(leaves, [&](U32 row) { holders.atomicStore(graph.ops[row], row); });
  b.forall(leaves, [&](U32 row) {
    U32 holder = holders[graph.ops[row]];
    b.when(holder != row, [&] {
      twins.parents.store(rows.placeOf(row), rows.placeOf(holder));
      classes.unite(graph.classes[row], graph.classes[holder]);
    });
  });
}

/// Gives the first of equal rows their least cost, and their being subsumed.
/// `firsts` holds and is indexed by the rows' places.
static void mergeAttributes(const Scratch &scratch, const EGraph &graph,
                            const PackedRows &rows, Words firsts) {
  ProgramBuilder &b = scratch.b;
  auto placesOf = [&](U32 count) {
    return b.select(count != 0, rows.count, count);
  };
  if (graph.costs.exists()) {
    U32 count = min(graph.costs.size(), graph.rows());
    auto least =
        scratch.uninitialized<uint64_t>("least_costs", placesOf(count));
    b.forall(count, [&](U32 row) {
      least.store(rows.placeOf(row), toOrdered(graph.costs[row]));
    });
    b.forall(count, [&](U32 row) {
      U32 first = firsts[rows.placeOf(row)];
      least.reduce(Combiner::MinU, first, toOrdered(graph.costs[row]));
    });
    b.forall(count, [&](U32 row) {
      graph.costs.store(row, fromOrdered(least[rows.placeOf(row)]));
    });
  }
  if (Bitset subsumed = graph.subsumed; subsumed.words.exists()) {
    U32 count = b.select(subsumed.words.size() == 0, b.u32(0), graph.rows());
    Bitset tainted = scratch.emptySet("tainted", placesOf(count));
    b.forall(Items(count, subsumed),
             [&](U32 row) { tainted.set(firsts[rows.placeOf(row)]); });
    b.forall(count, [&](U32 row) {
      b.when(tainted.contains(rows.placeOf(row)), [&] { subsumed.set(row); });
    });
  }
}

U32 vyre::rebuild(ProgramBuilder &b, const EGraph &input, Words unions,
                  Words representatives, Queue distinct) {
  return b.region("egraph.rebuild", [&] {
    EGraph graph = input.checked();
    requireLength(representatives, graph.classBound, "the representatives");
    requireLength(distinct.counter, b.u32(1), "the number of distinct rows");
    b.require(unions.size() % 2 == 0,
              "expected two ids for each union, found {} in all",
              {unions.size()});
    representatives =
        representatives.slice(0, graph.classBound).unchecked(graph.validated);

    // The packed rows need no checks. A bad id faults where it is rewritten.
    Scratch scratch{b, /*validated=*/true};
    PackedRows rows(scratch, graph);
    UnionFind sets{scratch.uninitialized("parents", rows.classBound)};
    UnionFind twins{scratch.uninitialized("row_parents", rows.count)};
    sets.reset();
    twins.reset();
    // Tuples meet only tuples, so the columns' own sets stand alone.
    UnionFind classes{
        sets.parents.slice(0, graph.classBound).unchecked(graph.validated)};
    U32 pairs = unions.size() / 2;
    unions = unions.unchecked();
    b.forall(pairs,
             [&](U32 i) { classes.unite(unions[2 * i], unions[2 * i + 1]); });

    uniteLeaves(scratch, graph, rows, classes, twins);

    Words slots =
        scratch.uninitialized("table", RowTable::slotsFor(rows.count));
    RowTable table{{slots.slice(0, RowTable::slotsFor(rows.used))}};
    table.table.clear();
    Bitset live{scratch.uninitialized("live", Bitset::wordsFor(rows.count))};
    fillBits(b, live, rows.used);
    Closure closure(scratch, rows, sets, table, live);
    closure.twins = twins.parents;
    closure.run(/*isFilled=*/b.boolean(false), b.u32(0));

    // Which root and which row are left depends on races. The smallest do not.
    Words firsts = scratch.uninitialized("firsts", rows.count);
    Words merged = b.scratch("merged", 1);
    classes.findSmallest(representatives);
    twins.findSmallest(firsts);
    for (Words column : {graph.classes, graph.children})
      b.forall(column.size(),
               [&](U32 i) { column.store(i, representatives[column[i]]); });
    b.forall(graph.classBound, [&](U32 id) {
      merged.reduce(Combiner::Add, 0,
                    (representatives[id] != id).to<uint32_t>());
    });
    mergeAttributes(scratch, graph, rows, firsts);
    Bitset isFirst = scratch.emptySet("is_first", graph.rows());
    b.forall(graph.rows(), [&](U32 row) {
      U32 place = rows.placeOf(row);
      b.when(firsts[place] == place, [&] { isFirst.set(row); });
    });
    bitsetToQueue(b, isFirst, graph.rows(), distinct);
    return merged[0];
  });
}
