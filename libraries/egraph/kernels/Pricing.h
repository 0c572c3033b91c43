//===- Pricing.h - What both ways to extract share --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_KERNELS_PRICING_H
#define VYRE_LIBRARIES_EGRAPH_KERNELS_PRICING_H

#include "Vyre/Primitives/EGraph.h"
#include "libraries/egraph/kernels/UseIndex.h"

namespace vyre::detail {

/// The rows that may be chosen, and the terms that have been.
struct Pricing {
  Pricing(ProgramBuilder &b, const EGraph &graph, Buffer<double> costs,
          Words choices);

  F64 ownCost(U32 row) const;
  /// The row's own cost plus its children's.
  F64 sumOf(U32 row) const { return add(row, b.boolean(false)); }
  /// The same, but never below the exact sum if `hasNegative`. Rounding down
  /// could make a cycle that costs nothing look negative.
  F64 offerOf(U32 row) const { return add(row, hasNegative[0] != 0); }
  /// A hash of the row's term. Ties go to the lowest, so that the term does not
  /// depend on how rows and classes are numbered.
  U32 hashOfTerm(U32 row) const;
  /// Forgets all choices, and makes `ready` the leaves.
  void start() const;

  ProgramBuilder &b;
  const EGraph &graph;
  Scratch scratch;
  Bitset usable;
  UseIndex index;

  /// For each class.
  Buffer<double> costs;
  Words choices, termHashes;

  /// For each row, its children that have yet to announce a cost.
  Words silentChildren;
  /// The rows to price, and what they come to.
  Queue ready;
  Buffer<double> offers;
  /// One word, which extraction sets if a usable row has a negative cost.
  Words hasNegative;

private:
  F64 add(U32 row, Bool roundsUp) const;
};

/// Extracts from the start, on one thread and in O(n log n). With a negative
/// cost, the terms need not be the cheapest.
void extractInOrder(const Pricing &pricing);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_PRICING_H
