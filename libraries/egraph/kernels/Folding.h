//===- Folding.h - Constants on a device ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_FOLDING_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_FOLDING_H

#include "libraries/egraph/kernels/Closure.h"

namespace vyre::detail {

inline Bool isConstant(U32 op) { return op >= constantBit; }

/// Takes and gives the keys of constants, or zeros for none. `op` is a
/// `FoldOp`.
Key foldKeys(U32 op, const Key &left, const Key &right);

/// Gives each class the leaf of the constant that its rows come to.
class Folding {
public:
  /// New rows follow the first `rowCount`. `status` is that of `closeRows`.
  Folding(const Scratch &scratch, const BinaryRows &rows, UnionFind sets,
          Bitset live, Words folds, U32 rowCount, Words status);

  /// For rows that are closed. Gives whether it added any.
  Bool run(const Closure &closure) const;

private:
  U32 foldOf(U32 row) const;
  void consider(U32 row) const;
  void foldRow(U32 row) const;
  U32 added() const;

  ProgramBuilder &b;
  Scratch scratch;
  const BinaryRows &rows;
  UnionFind sets;
  Bitset live;
  Words folds, status;
  U32 rowCount;
  /// The roots that have a constant, and its row.
  Bitset hasConstant;
  Words constants;
  /// The rows whose children are constants, and those of this round.
  Bitset isTried;
  Queue ready;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_FOLDING_H
