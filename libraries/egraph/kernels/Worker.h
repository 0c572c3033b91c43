//===- Worker.h - One who matches and applies rules -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A worker backtracks through a rule's atoms until it has a batch of matches.
// Then it builds their right sides, one op for the whole batch at a time, so
// that the cache misses of their look-ups overlap. Old rows do not change
// meanwhile, and unions reach them only when the iteration is closed, so every
// worker sees the same matches.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_WORKER_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_WORKER_H

#include "Vyre/Primitives/UnionFind.h"
#include "libraries/egraph/kernels/RowGroups.h"

namespace vyre::detail {

/// What all workers share.
struct Shared {
  Shared(ProgramBuilder &b, const GrowingEGraph &graph, const MatchIndex &index,
         const RuleMachine &machine, U32 rowLimit, Words status);

  /// The position of a range of `joined`, as opposed to one of rows.
  static constexpr uint32_t joinedBit = 1u << 31;

  /// Of the workers' memory, and never 0. The checker runs the CPU's code on
  /// what a GPU has left, which then starts its phase again.
  U32 layout() const { return 1 + isCpu.to<uint32_t>(); }
  /// The class of an old row with this key, or -1.
  U32 classOf(const Key &key) const;
  /// That row, or nothing.
  Span rowWith(const Key &key) const;

  ProgramBuilder &b;
  const GrowingEGraph &graph;
  const RuleMachine &machine;
  BinaryRows rows;
  RowGroups groups;
  /// Its accesses are relaxed. Who reads a new row fences first.
  RowTable table;
  UnionFind sets;
  Words program, joined, status;
  Bool isCpu;
  U32 batch, workers;
};

/// A worker's words lie together on the CPU. On a GPU each lies beside the same
/// word of the other lanes.
struct WorkerMemory {
  WorkerMemory(const Shared &shared, U32 worker);

  U32 operator[](Index i) const { return words[placeOf(i)]; }
  void store(Index i, Index value) const { words.store(placeOf(i), value); }
  U32 placeOf(Index i) const { return first + step * i; }

  Words words;
  U32 first, step;
};

/// One worker, on one rule.
class Worker : Shared {
public:
  Worker(const Shared &shared, const WorkerMemory &memory, U32 rule)
      : Shared(shared), memory(memory), rule(rule) {}

  // Matching.cpp

  /// The rows to try for the first atom.
  Span roots();
  /// Fills the batch, in up to `steps` steps, and never backs out of the atom
  /// `base`. Gives the steps that are left, and whether that has no more rows.
  std::tuple<U32, Bool> search(U32 base, U32 steps, Bool onlyCounts);

  // Applying.cpp

  /// Gives false if rows ran out. The batch can then be applied again.
  Bool apply(U32 count);

  U32 frameWord(U32 frame, Index word) {
    return registerAt(frame * FrameWords + word);
  }
  void setFrameWord(U32 frame, Index word, Index value) {
    memory.store(WorkerWords + frame * FrameWords + word, value);
  }

private:
  struct Search;

  U32 ruleWord(RuleWord word) { return program[rule * RuleWords + word]; }
  U32 atomWord(U32 atom, AtomWord word) {
    return program[ruleWord(RuleAtoms) + atom * AtomWords + word];
  }
  U32 registerAt(U32 position) { return memory[WorkerWords + position]; }
  /// The place in `memory` of a column's word for a match.
  U32 cell(Index column, U32 match) {
    return machine.firstColumn + batch * column + match;
  }
  Span upTo(U32 count) { return {b.u32(0), count}; }
  /// The bound lets a batch of one lose its loops.
  Span inBatch(U32 count) { return upTo(min(count, batch)); }

  void save(const Search &at);
  Search restore(U32 atom, U32 count, U32 steps);
  Bool isSkipped(U32 op, U32 id);
  Span candidates(U32 atom, Bool onlyFresh);
  Search tryRow(const Search &at, Bool onlyCounts);
  void record(U32 match);
  Bool build(U32 number, U32 count);
  U32 add(U32 row, const Key &key, U32 hash, U32 id);

  // Conditions.cpp
  Bool passesTests();
  Key runTest(U32 place);

  WorkerMemory memory;
  U32 rule;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_WORKER_H
