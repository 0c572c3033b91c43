//===- Iteration.cpp - How an iteration begins and ends -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Folding.h"
#include "libraries/egraph/kernels/RowGroups.h"

using namespace vyre;
using namespace vyre::detail;

static RowTable tableOf(const GrowingEGraph &graph) {
  RowTable table{{graph.table.unchecked(graph.validated)}};
  table.table.requireSize();
  return table;
}

static void fillWithZeros(ProgramBuilder &b, Words words) {
  b.forall(words.size(), [&](U32 i) { words.store(i, 0); });
}

/// The rows are distinct, so none is compared.
static void fillTable(ProgramBuilder &b, const BinaryRows &rows,
                      const RowTable &table) {
  table.table.clear();
  b.forall(rows.count, [&](U32 row) {
    b.when(rows.isNode(row), [&] {
      U32 hash = rows.hashOf(row);
      table.table.insert(hash, table.entryOf(row, hash),
                         [&](U32) { return b.boolean(false); });
    });
  });
}

static void findFacts(ProgramBuilder &b, const BinaryRows &rows,
                      const RowGroups &groups) {
  fillWithZeros(b, groups.facts);
  Bitset symbols = groups.symbols();
  b.forall(rows.count, [&](U32 row) {
    U32 op = rows.get(row, RowOp), id = rows.classOf(row);
    groups.facts.reduce(Combiner::MaxU, id, (op & constantBit) | row);
    b.when((op & (constantBit | 3)) == 0, [&] { symbols.set(id); });
  });
}

/// A search that knows the class asks the index only if that has many rows.
static void indexJoins(ProgramBuilder &b, const BinaryRows &rows,
                       const RowGroups &groups, const MatchIndex &index) {
  U32 shift = index.joinShift;
  auto placeOf = [&](U32 row, U32 way) {
    Key key = rows.keyOf(row);
    U32 id = rows.classOf(row), kind = key.op >> 2;
    U32 known = b.choose(
        kind < index.joins.size() >> shift,
        [&] { return index.joins[kind << shift | way]; },
        [&] { return b.u32(0); });
    Bool isEntered = b.choose(
        known > KnowsClass,
        [&] {
          return groups.rowsOf(key.op, id, b.boolean(false)).size() >
                 smallGroup;
        },
        [&] { return known != 0; });
    return b.select(isEntered, groups.joinPlaceOf(key, id, known, way),
                    b.u32(~0u));
  };
  b.sort(
      rows.count << shift,
      {saturatingSub(index.joinOffsets.size(), 1), groups.joinOffsets,
       index.joined.size()},
      [&](U32 i) {
        U32 row = i >> shift;
        return std::tuple(placeOf(row, i - (row << shift)), row);
      },
      [&](U32 place, U32, U32 row) { index.joined.store(place, row); });
}

void vyre::indexRows(ProgramBuilder &b, Words closed,
                     const GrowingEGraph &graph, const MatchIndex &index) {
  b.region("egraph.index", [&] {
    U32 classes = graph.ranks.size();
    BinaryRows from(closed, closed.size() / RowWords, classes, graph.validated);
    BinaryRows to(graph.rows, graph.oldRows, classes, graph.validated);
    RowGroups groups(graph, index);
    Words ranks = graph.ranks.unchecked(graph.validated);
    auto placeOf = [&](U32 row) {
      return groups.placeOf(from.get(row, RowOp), from.classOf(row)) +
             from.get(row, RowClass) / freshBit;
    };

    UnionFind{graph.parents.slice(0, classes)}.reset();
    for (Words words : {groups.present.words, ranks})
      fillWithZeros(b, words);
    b.forall(from.count, [&](U32 row) {
      b.when(from.isNode(row), [&] {
        U32 id = from.classOf(row);
        groups.present.set(groups.firstWordOf(from.get(row, RowOp)) + id / 32,
                           id % 32);
        ranks.reduce(Combiner::Add, id, 1);
      });
    });
    b.sort(
        from.count, {2 * groups.present.count(), groups.offsets},
        [&](U32 row) {
          return std::tuple(b.choose(
                                from.isNode(row), [&] { return placeOf(row); },
                                [&] { return b.u32(~0u); }),
                            row);
        },
        [&](U32 place, U32, U32 row) {
          to.write(place, from.keyOf(row), from.get(row, RowClass));
        });
    fillTable(b, to, tableOf(graph));
    b.when(index.facts.size() != 0, [&] { findFacts(b, to, groups); });
    b.when(index.joins.size() != 0, [&] { indexJoins(b, to, groups, index); });
  });
}

void vyre::moveRows(ProgramBuilder &b, Words rows, Words parents,
                    const GrowingEGraph &larger) {
  b.region("egraph.move", [&] {
    b.forall(rows.size(), [&](U32 i) { larger.rows.store(i, rows[i]); });
    b.forall(parents.size(),
             [&](U32 i) { larger.parents.store(i, parents[i]); });
    fillTable(b,
              {rows, rows.size() / RowWords, parents.size(), larger.validated},
              tableOf(larger));
  });
}

/// The live rows that the next iteration need not match again.
///
/// Of the old classes that have become one, the one with the most rows counts
/// as unchanged, and none does on a tie. So which root and which row a race has
/// left makes no difference to the matches.
static Bitset findUnchanged(ProgramBuilder &b, const GrowingEGraph &graph,
                            const BinaryRows &rows, const UnionFind &sets,
                            Bitset live, Bitset renamed) {
  Scratch scratch{b, graph.validated};
  Bitset changed = scratch.emptySet("changed", sets.ranks.size());
  b.forall(sets.ranks.size(), [&](U32 id) {
    U32 root = sets.find(id);
    b.when(root != id, [&] {
      changed.set(id);
      b.when(sets.ranks[id] == sets.ranks[root], [&] { changed.set(root); });
    });
  });

  Bitset unchanged = scratch.emptySet("unchanged", rows.count);
  RowTable table = tableOf(graph);
  b.forall(graph.oldRows, [&](U32 row) {
    Bool differs = b.choose(
        renamed.contains(row), [&] { return b.boolean(true); },
        [&] {
          return changed.contains(rows.classOf(row)) |
                 rows.usesAny(row, changed);
        });
    b.when(!differs, [&] {
      unchanged.set(b.choose(
          live.contains(row), [&] { return row; },
          [&] {
            Key key = rows.keyOf(row);
            U32 hash = key.hash();
            auto holds = [&](U32 e) { return rows.holds(table, e, key, hash); };
            return table.rowOf(table.table.lookUp(hash, holds).entry);
          }));
    });
  });
  return unchanged;
}

void vyre::closeRows(ProgramBuilder &b, const GrowingEGraph &graph,
                     U32 rowCount, Words tracked, Words status, Words folds,
                     U32 spareRows) {
  b.region("egraph.close", [&] {
    U32 classes = graph.ranks.size() + rowCount - graph.oldRows;
    U32 capacity = folds.exists() ? rowCount + spareRows : rowCount;
    BinaryRows rows(graph.rows, capacity, classes, graph.validated);
    UnionFind sets{graph.parents.slice(0, classes).unchecked(graph.validated),
                   graph.ranks.unchecked(graph.validated)};
    Scratch scratch{b, graph.validated};
    Bool isFirst = graph.oldRows == 0;
    b.when(isFirst, [&] { sets.reset(); });
    Bitset live = scratch.emptySet("live", capacity);
    b.forall(rowCount, [&](U32 row) {
      b.when(rows.isNode(row), [&] { live.set(row); });
    });

    Bitset renamed = scratch.emptySet("renamed", capacity);
    Closure closure(scratch, rows, sets, tableOf(graph), live);
    auto mark = [&](U32 row) { renamed.set(row); };
    closure.onRename = mark;
    std::optional<Folding> folding;
    auto fold = [&] { return folding->run(closure); };
    if (folds.exists()) {
      folding.emplace(scratch, rows, sets, live, folds, rowCount, status);
      closure.onClosed = fold;
    }
    closure.run(/*isFilled=*/!isFirst, rowCount);
    Bitset unchanged = findUnchanged(b, graph, rows, sets, live, renamed);

    RankedSet roots{scratch.zeroed("roots", 2 * Bitset::wordsFor(classes))};
    Words counts = b.scratch("counts", 2);
    b.forall(Items(capacity, live), [&](U32 row) {
      U32 root = sets.find(rows.classOf(row));
      rows.set(row, RowClass, root);
      roots.set(root / 32, root % 32);
      counts.reduce(Combiner::Add, 0, 1);
      counts.reduce(Combiner::Add, 1,
                    (rows.get(row, RowOp) == tupleOp).to<uint32_t>());
    });
    status.store(CloseClasses, roots.count());
    status.store(CloseRows, counts[0]);
    status.store(CloseTuples, counts[1]);

    auto numberOf = [&](U32 root) {
      return roots.rankOf(root / 32, root % 32);
    };
    U32 used = folds.exists() ? min(capacity, rowCount + status[CloseFolded])
                              : rowCount;
    b.forall(used, [&](U32 row) {
      b.when(
          live.contains(row),
          [&] {
            rows.mapChildren(row, numberOf);
            U32 mark = (!unchanged.contains(row)).to<uint32_t>() * freshBit;
            rows.set(row, RowClass, numberOf(rows.classOf(row)) | mark);
          },
          [&] { rows.set(row, RowOp, holeOp); });
    });
    b.forall(tracked.size(),
             [&](U32 i) { tracked.store(i, numberOf(sets.find(tracked[i]))); });
  });
}
