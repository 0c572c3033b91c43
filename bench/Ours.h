//===- Ours.h - Vyre's searches, through the typed host API -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_OURS_H
#define VYRE_BENCH_OURS_H

#include "Timing.h"
#include "Workload.h"

namespace vyre::bench {

/// A workload on a device. In round `i`, a contender of one source searches
/// from source `i`. Results stay on the device while the clock runs.
class Ours {
public:
  static rt::Result<Ours> upload(const rt::Primitives &primitives,
                                 const Workload &workload);
  /// The same buffers, searched by other programs.
  Ours with(const rt::Primitives &others) const;

  rt::Result<Contender> enterSingle(std::string name, bool withParents,
                                    unsigned runs = trials) const;
  /// Computes each source's nodes reached, greatest depth and sum of depths.
  rt::Result<Contender> enterBatch(std::string name) const;

private:
  Ours(const Workload &workload, rt::DeviceGraph graph, double uploadSeconds)
      : workload(&workload), graph(std::move(graph)),
        uploadSeconds(uploadSeconds) {}

  const Workload *workload;
  rt::DeviceGraph graph;
  double uploadSeconds;
};

/// Leaves out the counts of spinning.
inline rt::sim::Counters operator-(const rt::sim::Counters &after,
                                   const rt::sim::Counters &before) {
  return {.launches = after.launches - before.launches,
          .warpInstructions = after.warpInstructions - before.warpInstructions,
          .memorySectors = after.memorySectors - before.memorySectors,
          .atomics = after.atomics - before.atomics,
          .barriers = after.barriers - before.barriers,
          .gridBarriers = after.gridBarriers - before.gridBarriers};
}

/// The simulator's counts for one search with parents from each source.
rt::Result<rt::sim::Counters> countOurs(const rt::Primitives &primitives,
                                        const Workload &workload);

} // namespace vyre::bench

#endif // VYRE_BENCH_OURS_H
