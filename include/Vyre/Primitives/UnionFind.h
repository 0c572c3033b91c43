//===- UnionFind.h - A lock-free union-find ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Roots are linked by a hashed priority. Linking by the smallest id would let a
// large set lose to one small one after another, and whoever pays for each
// change of root would pay quadratically. Only ids that were chosen against the
// hash can do that here.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_UNIONFIND_H
#define VYRE_PRIMITIVES_UNIONFIND_H

#include "Vyre/Builder/ProgramBuilder.h"

namespace vyre {

/// Disjoint sets of the numbers below the length of `parents`. Items of a
/// parallel op may find and unite at once.
struct UnionFind {
  struct Link {
    /// True for exactly one of those who unite two sets.
    Bool isNew;
    /// If so, the element that has ceased to be a root.
    U32 loser;

    auto fields() const { return std::tuple(isNew, loser); }
  };

  /// A root is its own parent.
  Words parents;
  /// If this exists, a root never loses to one of lower rank. Elements past its
  /// end have rank 0. Few distinct ranks keep changes of root rare.
  Words ranks = {};
  /// With this, a root is the least member of its set instead. It suits a
  /// caller who pays nothing for a change of root.
  bool linksToLeast = false;

  /// Makes each element a set of its own. A parallel op.
  void reset() const;

  /// The root of `element`'s set, at some moment during the call.
  U32 find(U32 element) const;
  Link unite(U32 left, U32 right) const;

  /// Writes the smallest member of each element's set. Parallel ops.
  void findSmallest(Words smallest) const;
};

} // namespace vyre

#endif // VYRE_PRIMITIVES_UNIONFIND_H
