//===- Serial.h - Plain code that checks the suite --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Graphs are those of Graphs.h: undirected, simple and with sorted rows.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BENCH_SUITE_SERIAL_H
#define VYRE_BENCH_SUITE_SERIAL_H

#include "Vyre/Runtime/Csr.h"

#include <limits>

namespace vyre::bench {

constexpr double damping = 0.85;
/// The relative error that shares in single precision leave in a rank.
constexpr double rankTolerance = 1e-5;

/// Jacobi rounds. With `sharesDangling`, a node without arcs gives its rank to
/// all nodes; GAP lets it leak.
std::vector<double> rankSerially(const rt::Csr &graph, unsigned rounds,
                                 bool sharesDangling);
/// The least node of each node's component.
std::vector<uint32_t> labelSerially(const rt::Csr &graph);
uint64_t countTrianglesByMarks(const rt::Csr &graph);
/// Brandes's dependencies of `source` on each node.
std::vector<double> dependSerially(const rt::Csr &graph, uint32_t source);

constexpr uint64_t infinite = UINT64_MAX;
/// The greatest `T`, which stands for no path, becomes `infinite`.
template <typename T>
std::vector<uint64_t> widen(const std::vector<T> &distances) {
  std::vector<uint64_t> wide(distances.size());
  for (size_t i = 0; i < wide.size(); ++i)
    wide[i] = distances[i] < std::numeric_limits<T>::max()
                  ? uint64_t(distances[i])
                  : infinite;
  return wide;
}
/// Distances are right if no arc shortens one and arcs without slack reach each
/// finite one, which is much quicker to test than to run Dijkstra's algorithm.
rt::Status checkDistances(const rt::Csr &graph, uint32_t source,
                          std::span<const uint64_t> distances);

/// `positions` says where in `keys` each of `sorted` was.
rt::Status checkSorted(std::span<const uint32_t> keys,
                       std::span<const uint32_t> sorted,
                       std::span<const uint32_t> positions);

/// Allows each value the relative error `tolerance`.
template <typename Expected, typename Found>
rt::Status checkValues(const std::vector<Expected> &expected,
                       const std::vector<Found> &found, double tolerance = 0) {
  if (found.size() != expected.size())
    return rt::fail(rt::ErrorKind::Check, "expected ", expected.size(),
                    " results, found ", found.size());
  for (size_t i = 0; i < found.size(); ++i) {
    double right = expected[i], value = found[i];
    if (!(value >= right * (1 - tolerance) && value <= right * (1 + tolerance)))
      return rt::fail(rt::ErrorKind::Check, "expected ", expected[i], " at ", i,
                      ", found ", found[i]);
  }
  return {};
}

} // namespace vyre::bench

#endif // VYRE_BENCH_SUITE_SERIAL_H
