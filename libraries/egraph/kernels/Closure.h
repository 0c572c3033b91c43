//===- Closure.h - Unites the classes of congruent rows ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A hash table holds each live row under its children as they were when it
// entered. A round takes out the rows with a child that has since lost a union,
// renames their children, and puts them back. One that meets its equal there
// dies, and their classes are united, which makes the next round's losers.
//
// While many classes lose, a round finds those rows by sweeping over all, which
// streams through memory and needs no index. Most closures end so. Later rounds
// go from the losers to their uses, which keeps a deep cascade linear.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_CLOSURE_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_CLOSURE_H

#include "Vyre/Primitives/UnionFind.h"
#include "libraries/egraph/kernels/BinaryRows.h"

namespace vyre::detail {

class Closure {
public:
  /// `sets` holds the unions to start from. `live` has the rows that count, and
  /// in the end one of each set of equal rows.
  Closure(const Scratch &scratch, const BinaryRows &rows, UnionFind sets,
          RowTable table, Bitset live);

  /// With `isFilled`, the table already holds the live rows, which are
  /// distinct, in at most `entries` slots. Otherwise it is empty. Afterwards,
  /// live rows' children are roots.
  void run(Bool isFilled, U32 entries);

  /// This is called in items.
  llvm::function_ref<void(U32 row)> onRename;
  /// This is called whenever the rows are closed. It may `add` some, and gives
  /// whether it did.
  llvm::function_ref<Bool()> onClosed;
  /// For a row that was not live, and whose children are roots.
  void add(U32 row) const {
    live.set(row);
    dirty.push(row);
  }
  /// If this exists, a row that dies names its equal here.
  Words twins;

private:
  struct State {
    /// Losers before this one are in no live row.
    U32 head;
    /// At least as many as there are entries and tombstones in the table.
    U32 taken;
    /// The table must be filled from nothing.
    Bool isStale;

    auto fields() const { return std::tuple(head, taken, isStale); }
  };

  State sweep(const State &start);
  State follow(const State &start);
  State settle(const State &state);
  Bool goesOn(const State &state);
  void rename(U32 row, Bool isInTable);
  void insert(U32 row);

  ProgramBuilder &b;
  Scratch scratch;
  const BinaryRows &rows;
  UnionFind sets;
  RowTable table;
  Bitset live;
  /// The classes that are no roots, and the latest of them in order.
  Bitset lost;
  Queue losers;
  /// The rows of this round.
  Queue dirty;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_CLOSURE_H
