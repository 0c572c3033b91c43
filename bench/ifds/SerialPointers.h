//===- SerialPointers.h - Andersen's analysis on one thread -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_IFDS_SERIALPOINTERS_H
#define VYRE_BENCH_IFDS_SERIALPOINTERS_H

#include "Vyre/Runtime/Ifds/PointsTo.h"

namespace vyre::bench {

/// Wave propagation (Pereira and Berlin, CGO 2009): each wave collapses all
/// cycles, passes on in topological order what is new, and adds the edges of
/// the new locations. Sets are sorted words of bits.
class SerialPointers {
public:
  explicit SerialPointers(const rt::points_to::Constraints &constraints);

  /// For a node as `Constraints::nodeOf` numbers it.
  uint32_t find(uint32_t node);
  std::vector<uint32_t> locationsOf(uint32_t node);

private:
  /// A word's number stands above its bits.
  using Set = std::vector<uint64_t>;
  struct Node {
    Set set;
    /// What has not gone along the edges yet.
    Set news;
    /// In ascending order up to `sorted`.
    std::vector<uint32_t> successors;
    size_t sorted = 0;
    /// Counts the changes of `set`.
    uint64_t version = 0;
  };

  void add(uint32_t node, const Set &set);
  void addEdge(uint32_t from, uint32_t to);
  void merge(uint32_t loser, uint32_t winner);
  std::vector<uint32_t> collapse();
  bool resolve();

  const rt::points_to::Constraints &constraints;
  std::vector<Node> nodes;
  std::vector<uint32_t> parents;
  /// For each use: the locations that it has seen, and their version.
  std::vector<std::pair<Set, uint64_t>> seen;
  std::vector<bool> isOpened;
  /// A table of the edges, with open addressing.
  std::vector<uint64_t> edges;
  size_t edgeCount = 0;
  uint64_t clock = 0;
  Set added, joined;
};

} // namespace vyre::bench

#endif // VYRE_BENCH_IFDS_SERIALPOINTERS_H
