//===- Closure.cpp - Unites the classes of congruent rows -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Closure.h"
#include "libraries/egraph/kernels/UseIndex.h"

using namespace vyre;
using namespace vyre::detail;

/// A sweep pays while there is a loser for this many rows. The first few are
/// made in any case, since together they cost about as much as the index.
constexpr uint32_t rowsPerLoser = 64, freeSweeps = 5;

Closure::Closure(const Scratch &scratch, const BinaryRows &rows, UnionFind sets,
                 RowTable table, Bitset live)
    : b(scratch.b), scratch(scratch), rows(rows), sets(sets), table(table),
      live(live), lost(scratch.emptySet("lost", rows.classBound)),
      losers(scratch.emptyQueue("losers", rows.classBound)),
      dirty(scratch.emptyQueue("dirty", rows.count)) {}

/// Takes a row out of the table if it is in it, and makes its children roots.
void Closure::rename(U32 row, Bool isInTable) {
  U32 hash = b.select(isInTable, rows.hashOf(row), b.u32(0));
  auto parentOf = [&](RowWord side) {
    // Most are roots, which the bitset tells without a cache miss. Those read
    // the first parent, which is in the cache, in place of their own.
    U32 child =
        b.select(rows.holdsClass(row, side), rows.get(row, side), b.u32(0));
    Bool isLost = lost.contains(child);
    return std::tuple(
        side, child,
        b.select(isLost,
                 sets.parents.atomicLoad(b.select(isLost, child, b.u32(0))),
                 child));
  };
  std::array children{parentOf(RowLeft), parentOf(RowRight)};
  b.when(isInTable, [&] {
    U32 entry = table.entryOf(row, hash);
    auto found = table.table.lookUp(hash, [&](U32 e) { return e == entry; });
    table.table.slots.atomicStore(found.slot, RowTable::tombstone);
  });
  for (auto [side, child, parent] : children) {
    U32 root = b.choose(
        lost.contains(parent), [&] { return sets.find(child); },
        [&] { return parent; });
    b.when(rows.holdsClass(row, side), [&] { rows.set(row, side, root); });
  }
  if (onRename)
    onRename(row);
}

/// A row that meets its equal in the table dies, and unites the two classes.
void Closure::insert(U32 row) {
  U32 hash = rows.hashOf(row), entry = table.entryOf(row, hash);
  auto likely = table.table.insert(
      hash, entry, [&](U32 e) { return table.mayMatch(e, hash); });
  b.when(!likely.isFirst, [&] {
    // After a fault elsewhere, a search may have ended on a tombstone.
    auto rowOf = [&](U32 e) { return min(table.rowOf(e), rows.used - 1); };
    auto meet = [&](Bool meets, U32 twin) {
      return std::tuple(meets, twin, rows.classOf(twin));
    };
    auto search = [&] {
      auto found = table.table.insert(hash, entry, [&](U32 e) {
        return b.andThen(table.mayMatch(e, hash), [&] {
          return rows.areCongruent(row, table.rowOf(e));
        });
      });
      return meet(!found.isFirst, rowOf(found.entry));
    };
    // Rows with one hash are mostly congruent.
    auto first = meet(b.boolean(true), rowOf(likely.entry));
    auto [meets, twin, other] = b.choose(
        rows.areCongruent(row, std::get<1>(first)), [&] { return first; },
        search);
    U32 own = rows.classOf(row);
    b.when(meets, [&] {
      UnionFind::Link link = sets.unite(own, other);
      clearBit(live, row);
      if (twins.exists())
        twins.store(row, twin);
      b.when(link.isNew, [&] {
        lost.set(link.loser);
        losers.push(link.loser);
      });
    });
  });
}

/// Puts the dirty rows back, or all if the table is stale. It becomes so when
/// it has no room. Filling it anew frees over a third of it, so that is rare.
Closure::State Closure::settle(const State &state) {
  U32 slots = table.table.slots.size(), head = losers.counter[0];
  U32 count = b.select(state.isStale, rows.used, dirty.counter[0]);
  U32 taken = b.select(state.isStale, count, state.taken + count);
  Bool isStale = taken > slots - ceilDiv(slots, 8);
  b.forall(b.select(isStale, b.u32(0), count), [&](U32 i) {
    U32 row =
        b.choose(state.isStale, [&] { return i; }, [&] { return dirty[i]; });
    b.when(live.contains(row), [&] { insert(row); });
  });
  dirty.clear();
  return {head, taken, isStale};
}

Bool Closure::goesOn(const State &state) {
  return (!state.isStale) & (state.head != losers.counter[0]);
}

Closure::State Closure::sweep(const State &start) {
  auto round = [&](U32 sweeps, U32 head, U32 taken, Bool isStale) {
    b.when(isStale & (taken != 0), [&] { table.table.clear(); });
    b.forall(Items(rows.used, live), [&](U32 row) {
      Bool isDirty = rows.usesAny(row, lost);
      b.when(isDirty, [&] {
        rename(row, !isStale);
        dirty.push(row);
      });
    });
    State next = settle({head, taken, isStale});
    Bool pays = (sweeps < freeSweeps) |
                (losers.counter[0] - next.head >= rows.used / rowsPerLoser);
    return Repeat(goesOn(next) & pays, sweeps + 1, next);
  };
  auto [sweeps, head, taken, isStale] =
      b.fixpoint(std::tuple_cat(std::tuple(b.u32(1)), start.fields()), round);
  return {head, taken, isStale};
}

Closure::State Closure::follow(const State &start) {
  UseIndex index(scratch, rows.classBound, 2 * rows.count);
  index.fill(2 * rows.used, [&](U32 use) { return rows.useAt(use, live); });

  // The index knows the classes of this moment. Each root has a list of those
  // that it has absorbed since, as ids plus one.
  Words links = scratch.zeroed("links", rows.classBound);
  Queue members = scratch.emptyQueue("members", rows.classBound);
  Words uses = b.scratch("member_uses", 1);
  Bitset isDirty = scratch.emptySet("is_dirty", rows.count);

  // Lists the members of the new losers, and gives the number of their uses.
  auto gather = [&](U32 head) {
    U32 before = uses[0];
    members.clear();
    b.forall(Span{head, losers.counter[0]}, [&](U32 i) {
      U32 loser = losers[i];
      U32 last = b.doWhile(loser, [&](U32 member) {
        members.push(member);
        uses.reduce(Combiner::Add, 0, index.usesOf(member).size() + 1);
        U32 link = links.atomicLoad(member);
        return Repeat(link != 0, b.select(link != 0, link - 1, member));
      });
      links.atomicStore(
          last, links.atomic(Combiner::Exchange, sets.find(loser), loser + 1));
    });
    return uses[0] - before;
  };
  auto round = [&](U32, U32 head, U32 taken, Bool) {
    b.expand(
        members.counter[0], [&](U32 i) { return index.usesOf(members[i]); },
        [&](U32 use) {
          U32 row = index.rowAt(use);
          b.when(b.andThen(live.contains(row),
                           [&] { return isDirty.insert(row); }),
                 [&] { dirty.push(row); });
        });
    b.forall(dirty.counter[0], [&](U32 i) {
      U32 row = dirty[i];
      clearBit(isDirty, row);
      rename(row, /*isInTable=*/b.boolean(true));
    });
    State next = settle({head, taken, /*isStale=*/b.boolean(false)});
    U32 work = gather(next.head);
    return Repeat(goesOn(next), work, next);
  };
  auto [work, head, taken, isStale] = b.fixpoint(
      std::tuple_cat(std::tuple(gather(start.head)), start.fields()), round,
      /*work=*/0);
  return {head, taken, isStale};
}

void Closure::run(Bool isFilled, U32 entries) {
  b.forall(rows.classBound, [&](U32 id) {
    b.when(sets.parents[id] != id, [&] { lost.set(id); });
  });
  State start{b.u32(0), b.select(isFilled, entries, b.u32(0)), !isFilled};
  b.fixpoint(start, [&](const State &state) {
    State swept = b.region("sweep", [&] { return sweep(state); });
    State last = b.choose(
        goesOn(swept),
        [&] { return b.region("follow", [&] { return follow(swept); }); },
        [&] { return swept; });
    Bool grows =
        onClosed ? b.andThen(!last.isStale, onClosed) : b.boolean(false);
    return Repeat(last.isStale | grows, last);
  });
}
