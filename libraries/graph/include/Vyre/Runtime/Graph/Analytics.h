//===- Analytics.h - Paths, components and ranks ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options and the results of `DeviceGraph`'s jobs other than searches.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_GRAPH_ANALYTICS_H
#define VYRE_RUNTIME_GRAPH_ANALYTICS_H

#include "Vyre/Runtime/Primitives.h"

#include <optional>
#include <variant>

namespace vyre::rt {

/// A number for each arc or each node.
using Lengths = std::variant<Words, Buffer<uint64_t>, Buffer<double>>;

struct PathOptions {
  /// The width of a bucket of distances, above 0. It changes only the speed.
  /// Unset, the weights and the degrees decide.
  std::optional<double> delta;
};

struct Distances {
  /// For each node: integers if the weights are, as wide as they need to be. A
  /// node that was not reached has the greatest integer, or infinity.
  Lengths values;
  /// The width of the buckets.
  double delta = 0;
};

struct PageRankOptions {
  /// From 0 to 1.
  double damping = 0.85;
  uint32_t maxIterations = 1000;
  /// The last round is the first that changes the scores by less than this in
  /// all. With 0, there are exactly `maxIterations`. What a node passes along
  /// an arc has the precision of a `float`, unless this is above 0 and below
  /// 1e-6.
  double tolerance = 1e-6;
  /// Further nodes without arcs, which the graph has no rows for.
  uint64_t extraNodes = 0;
};

struct PageRanks {
  /// One for each node. Their sum is 1.
  Buffer<double> scores;
  uint32_t iterations = 0;
  /// Whether the tolerance was met.
  bool converged = false;
  /// Of each of the `extraNodes`.
  double extraScore = 0;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_ANALYTICS_H
