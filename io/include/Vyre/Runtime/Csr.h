//===- Csr.h - A graph in compressed sparse rows ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CSR_H
#define VYRE_RUNTIME_CSR_H

#include "Vyre/Runtime/Error.h"

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

namespace vyre::rt {

/// A directed graph on the host. The arcs that leave node `v` are those from
/// `offsets[v]` up to `offsets[v + 1]`.
struct Csr {
  /// `nodes + 1` must fit 32 bits.
  static constexpr uint32_t maxNodes = 0xFFFFFFFE;
  static constexpr uint32_t maxArcs = 0xFFFFFFFF;

  /// One more than there are nodes.
  std::vector<uint32_t> offsets = {0};
  std::vector<uint32_t> targets;
  /// A bit mask per arc, or empty if every arc is allowed.
  std::vector<uint32_t> kinds;
  /// The graph is known to be its own reverse, kinds included.
  bool symmetric = false;
  /// A length per arc, finite and not negative, or none if all are 1.
  std::variant<std::vector<uint32_t>, std::vector<uint64_t>,
               std::vector<double>>
      weights;

  uint32_t nodeCount() const {
    return offsets.empty() ? 0 : static_cast<uint32_t>(offsets.size() - 1);
  }
  uint32_t arcCount() const { return static_cast<uint32_t>(targets.size()); }

  std::span<const uint32_t> targetsOf(uint32_t node) const {
    return {targets.data() + offsets[node], targets.data() + offsets[node + 1]};
  }

  bool operator==(const Csr &) const = default;
};

/// Checks that the offsets ascend from 0 to the number of targets, that all
/// targets are nodes, and that each arc has a kind or none has, and likewise a
/// valid weight. A claim of symmetry is checked by a 64-bit fingerprint.
Status validate(const Csr &graph);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_CSR_H
