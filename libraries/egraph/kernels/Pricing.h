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
  /// The row's own cost plus its children's. If `isBound` and `hasNegative`, it
  /// is never below the exact sum, since rounding down could make a cycle that
  /// costs nothing look negative.
  F64 priceOf(U32 row, Bool isBound) const;
  F64 offerOf(U32 row) const { return priceOf(row, b.boolean(true)); }
  /// A hash of the row's term. Ties go to the lowest, so that the term does not
  /// depend on how rows and classes are numbered.
  U32 hashOfTerm(U32 row) const;
  /// Hears from a child of the row, and gives how many have yet to speak.
  U32 countDown(U32 row, Bool isFirstTime) const;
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
};

/// Above the ordered key of every cost.
constexpr uint64_t noBid = ~uint64_t{0};

/// Gives each class the key of the least cost of its terms, or `noBid`. With a
/// negative cost, that need only be the cost of some term.
void findLeastCosts(const Pricing &pricing, Buffer<uint64_t> least);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_EGRAPH_KERNELS_PRICING_H
