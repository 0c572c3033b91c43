//===- PackedRows.h - Columns as binary rows --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A node with more than two children becomes a balanced tree of tuples. Each is
// a row and a class of its own, numbered after those of the columns. So a child
// that changes costs one tuple, and not the whole node.
//
// A leaf never changes. If its op is below the number of rows, as those of a
// registry are, an array finds its equals, and it is not packed at all.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_PACKEDROWS_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_PACKEDROWS_H

#include "Vyre/Primitives/EGraph.h"
#include "libraries/egraph/kernels/BinaryRows.h"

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
  Bool holdsClass(U32 row, RowWord) const override {
    return row.builder().boolean(true);
  }
  U32 hashOf(U32 row) const override;
  Bool areCongruent(U32 row, U32 other) const override;

  /// A number below `count` for a row of the columns, which is its packed row
  /// if it has one. Equal rows keep their order.
  U32 placeOf(U32 row) const;

  /// The rows of the columns that were not packed.
  const Bitset leaves;

private:
  PackedRows(const Scratch &scratch, const EGraph &graph, U32 tuples);
  U32 inBounds(U32 id) const;
  void packNodes(ProgramBuilder &b, Bitset nodes) const;
  U32 packTuples(ProgramBuilder &b, Bitset wide, U32 firstRow) const;

  const EGraph &graph;
  /// The other rows. A last word has none, and so its rank is their number.
  RankedSet packed;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_PACKEDROWS_H
