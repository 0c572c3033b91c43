//===- Workload.h - A graph, its sources and the right answers --*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_WORKLOAD_H
#define VYRE_BENCH_WORKLOAD_H

#include "Vyre/Runtime/Graph/DeviceGraph.h"

namespace vyre::bench {

using rt::unreached;
using Summary = rt::BfsSummary;
constexpr size_t batchSize = 64;

/// What a serial search finds.
struct Answer {
  uint32_t source = 0;
  Summary summary;
  /// Of the nodes reached.
  uint64_t arcs = 0;
  /// Empty if only batches search from this source.
  std::vector<uint32_t> depths;
};

/// Decides which targets apply.
enum class Family { Kronecker, Uniform, Roads, File };

struct Workload {
  std::string name;
  Family family;
  /// Without weights, so that only the jobs that need them upload them.
  rt::Csr graph;
  std::vector<Answer> answers;
  /// A file's own, or empty.
  std::vector<uint32_t> weights;

  /// Draws `sources` nodes that have arcs, and searches from each. The first
  /// `singles` keep their depths.
  static rt::Result<Workload> make(std::string name, Family family,
                                   rt::Csr graph, uint64_t seed, size_t singles,
                                   size_t sources);

  /// The graph with its own weights, or else with drawn ones.
  rt::Csr weigh(uint64_t seed) const;

  /// Thousands of small levels, as on roads, rather than a few large ones.
  bool isDeep() const;

  /// The first `batchSize`.
  std::vector<uint32_t> batchSources() const;

  rt::Status checkDepths(size_t search, std::span<const uint32_t> depths) const;
  /// A source is its own parent; any other is a neighbour one level up.
  rt::Status checkParents(size_t search,
                          std::span<const uint32_t> parents) const;
  rt::Status checkBatch(std::span<const Summary> summaries) const;
};

} // namespace vyre::bench

#endif // VYRE_BENCH_WORKLOAD_H
