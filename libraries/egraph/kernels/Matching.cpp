//===- Matching.cpp - Searches for left sides -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Worker.h"

using namespace vyre;
using namespace vyre::detail;

Span Shared::rowWith(const Key &key) const {
  U32 hash = key.hash();
  auto found = table.table.lookUp(hash, [&](U32 entry) {
    return b.andThen(table.rowOf(entry) < graph.oldRows,
                     [&] { return rows.holds(table, entry, key, hash); });
  });
  U32 row = b.select(found.found, table.rowOf(found.entry), b.u32(0));
  return {row, row + found.found.to<uint32_t>()};
}

U32 Shared::classOf(const Key &key) const {
  Span row = rowWith(key);
  return b.select(row.size() != 0, rows.classOf(row.begin), b.u32(~0u));
}

/// Where a search stands.
struct Worker::Search {
  U32 atom;
  /// As in that atom's frame.
  U32 next, end;
  Bool isFresh;
  /// The matches in the batch.
  U32 count;
  U32 steps;

  auto fields() const {
    return std::tuple(atom, next, end, isFresh, count, steps);
  }
};

void Worker::save(const Search &at) {
  setFrameWord(at.atom, FrameNext, at.next);
  setFrameWord(at.atom, FrameEnd, at.end);
  setFrameWord(at.atom, FrameIsFresh, at.isFresh.to<uint32_t>());
}

Worker::Search Worker::restore(U32 atom, U32 count, U32 steps) {
  return {atom,
          frameWord(atom, FrameNext),
          frameWord(atom, FrameEnd),
          frameWord(atom, FrameIsFresh) != 0,
          count,
          steps};
}

Span Worker::roots() {
  U32 atom = b.u32(0), op = atomWord(atom, AtomOp);
  auto ofOp = [&] {
    return b.choose((op & 3) == 0,
                    [&] {
                      return rowWith({op, atomWord(atom, AtomLow),
                                      atomWord(atom, AtomHigh)});
                    },
                    [&] { return groups.rowsOf(op); });
  };
  return b.choose(op == anyOp, [&] { return upTo(graph.oldRows); }, ofOp);
}

Bool Worker::isSkipped(U32 op, U32 id) {
  if (!machine.hasConditions)
    return b.boolean(false);
  return b.andThen((machine.skipsFolded != 0) & ((op & 3) != 0),
                   [&] { return groups.rowOf(id) >= constantBit; });
}

/// All rows that may fit an atom after the first, and perhaps others.
Span Worker::candidates(U32 atom, Bool onlyFresh) {
  U32 op = atomWord(atom, AtomOp), known = atomWord(atom, AtomKnown);
  U32 id = registerAt(atomWord(atom, AtomClass));
  auto byChildren = [&] {
    auto childOf = [&](AtomWord word, uint32_t position, AtomWord otherwise) {
      return b.select((op & 3) > position, registerAt(atomWord(atom, word)),
                      atomWord(atom, otherwise));
    };
    Key key{op, childOf(AtomLeft, 0, AtomLow), childOf(AtomRight, 1, AtomHigh)};
    return b.choose((known & KnowsChildren) == KnowsChildren,
                    [&] { return rowWith(key); },
                    [&] {
                      U32 place = groups.joinPlaceOf(key, id, known,
                                                     atomWord(atom, AtomWay));
                      return Span{groups.joinOffsets[place] + joinedBit,
                                  groups.joinOffsets[place + 1] + joinedBit};
                    });
  };
  Span all = b.choose(
      known >= KnowsClass,
      [&] {
        Span group = groups.rowsOf(op, id, onlyFresh);
        return Span{group.begin,
                    b.select(isSkipped(op, id), group.begin, group.end)};
      },
      [&] {
        return b.choose(
            op == anyOp, [&] { return upTo(graph.oldRows); },
            [&] { return groups.rowsOf(op); });
      });
  // Nothing but a look-up compares the bits of a constant.
  Bool isNarrowed =
      ((known & KnowsChildren) != 0) &
      (all.size() > b.select((known < KnowsClass) | (op >= constantBit),
                             b.u32(0), b.u32(smallGroup)));
  return b.choose(isNarrowed, byChildren, [&] { return all; });
}

void Worker::record(U32 match) {
  b.loop(upTo(ruleWord(RuleBindingCount)), [&](U32 i) {
    memory.store(cell(FirstColumn + i, match),
                 registerAt(program[ruleWord(RuleBindings) + i]));
  });
}

Worker::Search Worker::tryRow(const Search &at, Bool onlyCounts) {
  U32 row = b.choose(
      at.next < joinedBit, [&] { return at.next; },
      [&] { return joined[at.next - joinedBit]; });
  Key key = rows.keyOf(row);
  U32 id = rows.classOf(row), op = atomWord(at.atom, AtomOp);
  setFrameWord(at.atom, FrameClass, id);
  setFrameWord(at.atom, FrameLeft, key.left);
  setFrameWord(at.atom, FrameRight, key.right);
  Bool fits = b.choose(
      op != anyOp,
      [&] {
        return key.equals({op, registerAt(atomWord(at.atom, AtomLeft)),
                           registerAt(atomWord(at.atom, AtomRight))}) &
               (id == registerAt(atomWord(at.atom, AtomClass))) &
               !isSkipped(op, id);
      },
      [&] {
        return (key.op != tupleOp) & ((groups.rowOf(id) & ~constantBit) == row);
      });
  Bool isFresh = at.isFresh | (rows.get(row, RowClass) >= freshBit);
  U32 inner = at.atom + 1, atoms = ruleWord(RuleAtomCount);
  Search onward = at;
  onward.next = at.next + 1;

  auto descend = [&] {
    // The last atom's row must be fresh if no other is.
    Span range = candidates(inner, (inner + 1 == atoms) & !isFresh);
    return b.choose(
        range.begin < range.end,
        [&] {
          save(onward);
          return Search{inner,   range.begin, range.end,
                        isFresh, at.count,    at.steps};
        },
        [&] { return onward; });
  };
  return b.choose(fits & (inner < atoms), descend, [&] {
    Bool isMatch = fits & isFresh;
    if (machine.hasConditions)
      isMatch = b.choose(
          isMatch & (ruleWord(RuleTestCount) != 0) & !onlyCounts,
          [&] { return passesTests(); }, [&] { return isMatch; });
    b.when(isMatch, [&] { record(at.count); });
    Search counted = onward;
    counted.count = at.count + isMatch.to<uint32_t>();
    return counted;
  });
}

std::tuple<U32, Bool> Worker::search(U32 base, U32 steps, Bool onlyCounts) {
  auto isDry = [&](const Search &at) {
    return (at.atom == base) & (at.next == at.end);
  };
  auto goesOn = [&](const Search &at) {
    return (at.count < batch) & (at.steps != 0) & !isDry(at);
  };
  auto step = [&](const Search &at) {
    Search next = b.choose(
        at.next < at.end, [&] { return tryRow(at, onlyCounts); },
        [&] { return restore(at.atom - 1, at.count, at.steps); });
    next.steps = at.steps - 1;
    return Repeat(goesOn(next), next);
  };
  Search start = restore(memory[WorkerAtom], memory[WorkerBatch], steps);
  Search last = b.choose(
      goesOn(start), [&] { return b.doWhile(start, step); },
      [&] { return start; });
  save(last);
  memory.store(WorkerAtom, last.atom);
  memory.store(WorkerBatch, last.count);
  return {last.steps, isDry(last)};
}
