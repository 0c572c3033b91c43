//===- EGraph.h - Congruence closure and extraction -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/reference/egraphs.md has the contracts in full.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_EGRAPH_H
#define VYRE_PRIMITIVES_EGRAPH_H

#include "Vyre/Primitives/HashTable.h"

namespace vyre {

/// An e-graph with a row for each node. It has at most 2^30 rows; for
/// `rebuild`, fewer than that together with its children, or with
/// `extraChildren`.
struct EGraph {
  /// Class ids are below this. Some may have no row.
  U32 classBound;
  /// An element for each row. A primitive needs only those that it reads.
  Words classes, ops, childOffsets, childCounts;
  /// Class ids. No two rows share an element.
  Words children;
  /// If this does not exist or is empty, every node costs 1.
  Buffer<double> costs = {};
  /// If this does not exist or is empty, no node is subsumed.
  Bitset subsumed = {};
  /// The caller vouches that all ranges and class ids are in bounds. Otherwise
  /// one that is not is a fault.
  bool validated = false;
  /// If this exists, signatures keep only these bits, which forces collisions.
  U32 hashMask = {};
  /// If this exists, it is at least the number of children that follow a row's
  /// first two. `rebuild` then takes less memory, and less time.
  U32 extraChildren = {};

  U32 rows() const { return childCounts.size(); }
  /// Requires columns that are long enough, and gives them without checks if
  /// the e-graph is validated. Every primitive starts with this.
  EGraph checked() const;

  /// Positions in `children`.
  Span childrenOf(U32 row) const;
  /// A hash of the op and the children, but not of the row's own class.
  U32 signatureOf(U32 row) const;
  /// Whether two rows have the same op and the same children.
  Bool areCongruent(U32 row, U32 other) const;
};

void computeSignatures(ProgramBuilder &b, const EGraph &graph,
                       Words signatures);

/// Runs of pairs of rows to compare. The pairs of a bucket are numbered (0,1),
/// (0,2), ..., (1,2), ...
struct Waves {
  Words bucketRows;
  /// For each wave, its bucket's place in `bucketRows`.
  Words firstRows, rowCounts;
  /// For each wave, its pairs.
  Buffer<uint64_t> firstPairs;
  Words pairCounts;
};

/// Adds `smaller << 32 | larger` to `found` for each two classes that hold a
/// congruent pair. Gives false if `found` was too small for all.
Bool findEquivalences(ProgramBuilder &b, const EGraph &graph,
                      const Waves &waves, const HashTable<uint64_t> &found);

/// Unites the classes `unions[2 * i]` and `unions[2 * i + 1]`, and then all
/// that hold congruent rows. Writes the smallest id equal to each to
/// `representatives`, and rewrites the classes and the children with those.
/// Makes `distinct` the first of each set of equal rows, ascending; these get
/// the least cost of their set, and are subsumed if any of it is. Gives the
/// number of ids that are not their own representative.
U32 rebuild(ProgramBuilder &b, const EGraph &graph, Words unions,
            Words representatives, Queue distinct);

/// Stands for no row, and no class.
constexpr uint32_t noId = ~0u;

/// Writes each class's least tree cost and a row that attains it, or infinity
/// and `noId`. Gives `noId`, or a class on a cycle of negative cost; the
/// results then mean nothing.
U32 extract(ProgramBuilder &b, const EGraph &graph, Buffer<double> costs,
            Words choices);

} // namespace vyre

#endif // VYRE_PRIMITIVES_EGRAPH_H
