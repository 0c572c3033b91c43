//===- Abi.h - What searches keep on a device -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_GRAPH_ABI_H
#define VYRE_RUNTIME_GRAPH_ABI_H

#include <cstdint>

namespace vyre::rt::abi {

/// The elements of `reverse_likely` for each node. Stored artifacts depend on
/// it.
constexpr uint32_t likelyParents = 4;

/// In a list of slots, a place that only fills up a word of a bitset.
constexpr uint32_t noSlot = UINT32_MAX;

/// How an exchange combines a value with an update. Integers are unsigned.
enum class Combine : uint32_t { Min, Max, Add };

/// The bits of `steps` in `partition_bfs`, which runs them in this order. Those
/// that make the queue `frontier` write `depth` for its nodes, and count their
/// arcs in `work`.
enum BfsStep : uint32_t {
  /// Makes `visited` the sources in `found`.
  Start = 1,
  /// Makes `found` the frontier's new targets, and visits them.
  Push = 2,
  /// Makes the frontier the own nodes in `found`.
  Settle = 4,
  /// Makes `fresh` the frontier's new targets, and the visited own nodes.
  Mark = 8,
  /// Visits those in `fresh`, and leaves only the new ones there.
  Sweep = 16,
  /// Makes the frontier the own nodes in `fresh`.
  List = 32,
  /// Visits the own nodes that have a visited neighbour, and makes `fresh` of
  /// them. Counts them in `frontier_len`, and all that looked in `work`.
  Pull = 64,
};

/// The values of `step` in `partition_components`.
enum class ComponentsStep : uint32_t {
  /// These unite along some arcs, and write the least slot of each one's set.
  UniteFirst,
  UniteOthers,
  /// Labels each own node with its root, or with the label that is given for
  /// that.
  Label,
};

} // namespace vyre::rt::abi

#endif // VYRE_RUNTIME_GRAPH_ABI_H
