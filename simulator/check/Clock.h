//===- Clock.h - Vector clocks that share their parts -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_CHECK_CLOCK_H
#define VYRE_SIMULATOR_CHECK_CLOCK_H

#include "simulator/Warp.h"

namespace vyre::rt::sim {

/// A map to times, 0 by default, from rows of 32 keys. It is an immutable tree,
/// so a copy is one pointer and a join visits only the parts that differ.
class Clock {
public:
  uint64_t at(uint64_t row, unsigned lane) const;
  /// Makes `lanes` of `row` at least `time`.
  void raise(uint64_t row, Mask lanes, uint64_t time);
  /// Makes each time at least that of `other`.
  void join(const Clock &other);
  bool isEmpty() const { return !root; }

private:
  /// A leaf at height 0, and a branch above.
  using Node = std::shared_ptr<const void>;
  static constexpr unsigned branchBits = 3;
  using Branch = std::array<Node, 1 << branchBits>;
  using Leaf = Row<uint64_t>;

  static Node raised(const Node &node, unsigned height, uint64_t row,
                     Mask lanes, uint64_t time);
  static Node joined(const Node &a, const Node &b, unsigned height);
  void grow();

  Node root;
  unsigned height = 0;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_CHECK_CLOCK_H
