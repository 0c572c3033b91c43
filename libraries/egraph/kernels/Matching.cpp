//===- Matching.cpp - Runs a program of rewrite rules ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A worker backtracks through a rule's atoms until it has a batch of matches.
// Then it builds their right sides, one op for the whole batch at a time, so
// that the cache misses of their look-ups overlap. Old rows do not change
// meanwhile, and unions reach them only when the iteration is closed, so every
// worker sees the same matches.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/UnionFind.h"
#include "libraries/egraph/kernels/RowGroups.h"

using namespace vyre;
using namespace vyre::detail;

namespace {

/// What all workers share.
struct Shared {
  const GrowingEGraph &graph;
  const RuleMachine &machine;
  BinaryRows rows;
  RowGroups groups;
  RowTable table;
  UnionFind sets;
  Words program, cursors, status;
  U32 batch;
};

/// Where a search stands.
struct Search {
  U32 atom;
  /// As in that atom's frame.
  U32 next, end;
  Bool isFresh;
  /// The matches in the batch.
  U32 count;
  U32 fuel;

  auto fields() const {
    return std::tuple(atom, next, end, isFresh, count, fuel);
  }
};

/// A word for each match of a batch. Unlike a slice, it takes one register.
struct BatchColumn {
  Words memory;
  U32 first;

  U32 operator[](U32 match) const { return memory[first + match]; }
  void store(U32 match, U32 value) const { memory.store(first + match, value); }
};

/// One worker, on one rule.
class Worker : Shared {
public:
  Worker(ProgramBuilder &b, const Shared &shared, Words memory, U32 rule)
      : Shared(shared), b(b), memory(memory), rule(rule) {}

  /// Fills the batch. Gives the fuel that is left, and whether the rule has no
  /// more rows for this worker.
  std::tuple<U32, Bool> search(U32 fuel);
  /// Gives false if rows ran out. The batch can then be applied again.
  Bool apply(U32 count);

private:
  U32 ruleWord(RuleWord word) { return program[rule * RuleWords + word]; }
  U32 atomWord(U32 atom, AtomWord word) {
    return program[ruleWord(RuleAtoms) + atom * AtomWords + word];
  }
  U32 registerAt(U32 position) { return memory[WorkerWords + position]; }
  U32 frameWord(U32 atom, FrameWord word) {
    return registerAt(atom * FrameWords + word);
  }
  void setFrameWord(U32 atom, FrameWord word, U32 value) {
    memory.store(WorkerWords + atom * FrameWords + word, value);
  }
  BatchColumn column(Index number) {
    return {memory, machine.firstColumn + number.get(b) * batch};
  }
  Span upTo(U32 count) { return {b.u32(0), count}; }
  /// The bound lets a batch of one lose its loops.
  Span inBatch(U32 count) { return upTo(min(count, batch)); }

  void save(const Search &at);
  Search restore(U32 atom, U32 count, U32 fuel);
  Search takeRoots(const Search &at);
  Search tryRow(const Search &at);
  void record(U32 match);
  Bool build(U32 number, U32 count);
  U32 add(U32 row, const Key &key, U32 hash, U32 id);

  ProgramBuilder &b;
  Words memory;
  U32 rule;
};

} // namespace

//===----------------------------------------------------------------------===//
// Left sides
//===----------------------------------------------------------------------===//

void Worker::save(const Search &at) {
  setFrameWord(at.atom, FrameNext, at.next);
  setFrameWord(at.atom, FrameEnd, at.end);
  setFrameWord(at.atom, FrameIsFresh, at.isFresh.to<uint32_t>());
}

Search Worker::restore(U32 atom, U32 count, U32 fuel) {
  return {atom,
          frameWord(atom, FrameNext),
          frameWord(atom, FrameEnd),
          frameWord(atom, FrameIsFresh) != 0,
          count,
          fuel};
}

Search Worker::takeRoots(const Search &at) {
  Span all = groups.rowsOf(atomWord(at.atom, AtomOp));
  U32 taken = cursors.atomicLoad(rule);
  taken = b.choose(
      taken < all.size(),
      [&] { return cursors.atomic(Combiner::Add, rule, machine.chunk); },
      [&] { return taken; });
  Search roots = at;
  roots.next = all.begin + min(taken, all.size());
  roots.end = min(roots.next + machine.chunk, all.end);
  return roots;
}

void Worker::record(U32 match) {
  U32 first = machine.firstColumn + RootColumn * batch + match;
  b.loop(upTo(ruleWord(RuleBindingCount)), [&](U32 i) {
    memory.store(first + i * batch,
                 registerAt(program[ruleWord(RuleBindings) + i]));
  });
}

Search Worker::tryRow(const Search &at) {
  Key key = rows.keyOf(at.next);
  setFrameWord(at.atom, FrameClass, rows.classOf(at.next));
  setFrameWord(at.atom, FrameLeft, key.left);
  setFrameWord(at.atom, FrameRight, key.right);
  Bool fits = key.equals({atomWord(at.atom, AtomOp),
                          registerAt(atomWord(at.atom, AtomLeft)),
                          registerAt(atomWord(at.atom, AtomRight))});
  Bool isFresh = at.isFresh | (rows.get(at.next, RowClass) >= freshBit);
  U32 inner = at.atom + 1, atoms = ruleWord(RuleAtomCount);
  Search onward = at;
  onward.next = at.next + 1;

  auto descend = [&] {
    // The last atom's row must be fresh if no other is.
    Span range = groups.rowsOf(atomWord(inner, AtomOp),
                               registerAt(atomWord(inner, AtomClass)),
                               (inner + 1 == atoms) & !isFresh);
    return b.choose(
        range.begin < range.end,
        [&] {
          save(onward);
          return Search{inner,   range.begin, range.end,
                        isFresh, at.count,    at.fuel};
        },
        [&] { return onward; });
  };
  return b.choose(fits & (inner < atoms), descend, [&] {
    Search counted = onward;
    counted.count = b.choose(
        fits & isFresh,
        [&] {
          record(at.count);
          return at.count + 1;
        },
        [&] { return at.count; });
    return counted;
  });
}

std::tuple<U32, Bool> Worker::search(U32 fuel) {
  auto step = [&](const Search &at) {
    Search next = b.choose(
        at.next < at.end, [&] { return tryRow(at); },
        [&] {
          return b.choose(
              at.atom != 0,
              [&] { return restore(at.atom - 1, at.count, at.fuel); },
              [&] { return takeRoots(at); });
        });
    next.fuel = at.fuel - 1;
    // Only a failed `takeRoots` leaves the first atom without rows twice.
    Bool isDry = (at.atom == 0) & (at.next == at.end) & (next.next == next.end);
    return Repeat((next.count < batch) & (next.fuel != 0) & !isDry, next);
  };
  Search start = restore(memory[WorkerAtom], memory[WorkerBatch], fuel);
  Search last = b.choose(
      start.count < batch, [&] { return b.doWhile(start, step); },
      [&] { return start; });
  save(last);
  memory.store(WorkerAtom, last.atom);
  memory.store(WorkerBatch, last.count);
  return {last.fuel, (last.count < batch) & (last.fuel != 0)};
}

//===----------------------------------------------------------------------===//
// Right sides
//===----------------------------------------------------------------------===//

/// Gives the class of the key, which is `id` unless another was faster.
U32 Worker::add(U32 row, const Key &key, U32 hash, U32 id) {
  rows.write(row, key, id);
  auto found = table.table.insert(hash, table.entryOf(row, hash), [&](U32 e) {
    return rows.holds(table, e, key, hash);
  });
  b.when(!found.isFirst, [&] { rows.set(row, RowOp, holeOp); });
  status.reduce(Combiner::Add, MatchHiddenRows,
                ((!found.isFirst) | (key.op == tupleOp)).to<uint32_t>());
  return rows.classOf(table.rowOf(found.entry));
}

Bool Worker::build(U32 number, U32 count) {
  U32 place = ruleWord(RuleBuilds) + number * BuildWords;
  U32 op = program[place + BuildOp];
  BatchColumn lefts = column(program[place + BuildLeft]);
  BatchColumn rights = column(program[place + BuildRight]);
  BatchColumn results =
      column(RootColumn + ruleWord(RuleBindingCount) + number);
  BatchColumn hashes = column(HashColumn), misses = column(MissColumn);
  auto keyOf = [&](U32 i) { return Key{op, lefts[i], rights[i]}; };

  // Each cache miss stands in a loop without branches, which runs far ahead.
  b.loop(inBatch(count), [&](U32 i) {
    hashes.store(i, keyOf(i).hash());
    results.store(i, table.table.firstEntry(hashes[i]));
  });
  b.loop(inBatch(count), [&](U32 i) {
    auto mayMatch = [&](U32 e) { return table.mayMatch(e, hashes[i]); };
    b.when((results[i] != table.table.empty) & !mayMatch(results[i]), [&] {
      auto likely = table.table.lookUp(hashes[i], mayMatch);
      results.store(
          i, b.select(likely.found, likely.entry, b.u32(table.table.empty)));
    });
  });
  // A row with the key's hash mostly has the key. If not, adding finds it.
  U32 missing = b.fold(inBatch(count), 1, b.u32(0), [&](U32 i, U32 before) {
    Bool isLikely = results[i] != table.table.empty;
    U32 row = b.select(isLikely, table.rowOf(results[i]), b.u32(0));
    results.store(i, rows.classOf(row));
    misses.store(before, i);
    return before +
           (!(isLikely & keyOf(i).equals(rows.keyOf(row)))).to<uint32_t>();
  });

  Bool isRoot = number + 1 == ruleWord(RuleBuildCount);
  auto addMissing = [&] {
    U32 first = status.atomic(Combiner::Add, MatchRows, missing);
    U32 fitting = min(missing, saturatingSub(rows.count, first));
    b.loop(inBatch(fitting), [&](U32 k) {
      U32 i = misses[k], row = first + k;
      U32 id = graph.ranks.size() + row - graph.oldRows;
      sets.parents.atomicStore(id, id);
      // A new root joins the matched class at once, which spares a union.
      results.store(i, add(row, keyOf(i), hashes[i],
                           b.select(isRoot, column(RootColumn)[i], id)));
    });
    return fitting == missing;
  };
  return b.choose(missing != 0, addMissing, [&] { return b.boolean(true); });
}

Bool Worker::apply(U32 count) {
  Bool isBuilt =
      b.fold(upTo(ruleWord(RuleBuildCount)), 1, b.boolean(true),
             [&](U32 number, Bool soFar) {
               return b.andThen(soFar, [&] { return build(number, count); });
             });
  BatchColumn roots = column(RootColumn),
              results = column(ruleWord(RuleResult));
  b.loop(inBatch(b.select(isBuilt, count, b.u32(0))), [&](U32 i) {
    b.when(roots[i] != results[i], [&] { sets.unite(roots[i], results[i]); });
  });
  return isBuilt;
}

static void work(ProgramBuilder &b, const Shared &shared, Words memory) {
  const RuleMachine &machine = shared.machine;
  U32 rules = machine.cursors.size();
  // A match costs fuel, so their count fits a word.
  auto round = [&](U32 rule, U32 fuel, U32 matches) {
    Worker worker(b, shared, memory, rule);
    auto [left, isDone] = worker.search(fuel);
    U32 count = memory[WorkerBatch];
    Bool isApplied = worker.apply(count);
    b.when(
        isApplied, [&] { memory.store(WorkerBatch, 0); },
        [&] { shared.status.atomicStore(MatchIsFull, 1); });
    matches = matches + b.select(isApplied, count, b.u32(0));
    U32 next = rule + (isApplied & isDone).to<uint32_t>();
    Bool goesOn = isApplied & (next < rules) & (left != 0);
    Bool stays = goesOn & (next == rule);
    b.when((!stays) & (matches != 0), [&] {
      machine.matches.reduce(Combiner::Add, rule, matches.to<uint64_t>());
    });
    return Repeat(goesOn, next, left, b.select(stays, matches, b.u32(0)));
  };
  b.when(memory[WorkerRule] < rules, [&] {
    U32 fuel = min(max(machine.fuel, 2), 1u << 31);
    U32 rule = std::get<0>(
        b.doWhile(std::tuple(memory[WorkerRule], fuel, b.u32(0)), round));
    memory.store(WorkerRule, rule);
    b.when(rule < rules,
           [&] { shared.status.atomicStore(MatchIsUnfinished, 1); });
  });
}

void vyre::applyRules(ProgramBuilder &b, const GrowingEGraph &graph,
                      const MatchIndex &index, const RuleMachine &machine,
                      U32 rowLimit, Words status) {
  b.region("egraph.apply_rules", [&] {
    b.require((machine.stride != 0) & (machine.chunk != 0) &
                  (machine.batch != 0),
              "expected a stride, a chunk and a batch above 0");
    auto trusted = [&](Words words) {
      return words.unchecked(graph.validated);
    };
    Shared shared{graph,
                  machine,
                  {graph.rows, rowLimit, graph.parents.size(), graph.validated},
                  {graph, index},
                  {{.slots = trusted(graph.table), .publishes = true}},
                  {trusted(graph.parents), trusted(graph.ranks)},
                  trusted(machine.program),
                  trusted(machine.cursors),
                  trusted(status),
                  b.select(b.isCpu(), machine.batch, b.u32(1))};
    shared.table.table.requireSize();
    b.forall(machine.memory.size() / machine.stride, [&](U32 worker) {
      work(b, shared,
           trusted(machine.memory)
               .slice(worker * machine.stride, machine.stride));
    });
  });
}
