//===- PackedRows.h - Columns as binary rows --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A node with more than two children becomes a balanced tree of tuples. Each is
// a row and a class of its own, numbered after those of the columns. So a child
// that changes costs one tuple, and not the whole node. Rows with children
// stand before the leaves, which keeps what the rounds read together.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_PRIMITIVES_EGRAPH_PACKEDROWS_H
#define VYRE_LIB_PRIMITIVES_EGRAPH_PACKEDROWS_H

#include "Primitives/EGraph/BinaryRows.h"
#include "Vyre/Primitives/EGraph.h"

namespace vyre::detail {

/// An op takes its whole word here, so a class of its own says "no child".
class PackedRows final : public BinaryRows {
public:
  /// Builds the ops that fill the rows. Whatever the columns hold, all ids in
  /// these are below `classBound`.
  PackedRows(const Scratch &scratch, const EGraph &graph);

  Bool hasChild(U32 row, RowWord side) const override {
    return get(row, side) != graph.classBound;
  }
  U32 hashOf(U32 row) const override;
  Bool areCongruent(U32 row, U32 other) const override;

  /// Where a row of the columns is. Equal rows keep their order.
  U32 placeOf(U32 row) const;

  /// The rows that were filled, and those of them that have children.
  const Bitset filled, inner;

private:
  PackedRows(const Scratch &scratch, const EGraph &graph, U32 tuples);
  U32 inBounds(U32 id) const;
  void packNodes(ProgramBuilder &b) const;
  U32 packTuples(ProgramBuilder &b, Bitset wide) const;

  const EGraph &graph;
  /// The rows of the columns that have children. A last word has none, and so
  /// its rank is their number.
  RankedSet branches;
};

} // namespace vyre::detail

#endif // VYRE_LIB_PRIMITIVES_EGRAPH_PACKEDROWS_H
