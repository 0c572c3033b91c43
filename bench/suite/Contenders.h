//===- Contenders.h - Vyre's side of the suite ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A turn is `runs` calls, of which the last is timed and checked. Each call
// allocates its result, as GAP's do. In round `i`, a job that has a source
// takes source `i` of the workload.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BENCH_SUITE_CONTENDERS_H
#define VYRE_BENCH_SUITE_CONTENDERS_H

#include "Timing.h"
#include "Workload.h"

#include <filesystem>

namespace vyre::bench {

/// Every PageRank does exactly so many, and its time is that of one.
constexpr unsigned rankRounds = 10;

Contender enterUpload(const rt::Primitives &primitives, const rt::Csr &graph,
                      unsigned runs);
Contender enterPageRank(const rt::DeviceGraph &graph,
                        std::vector<double> expected, unsigned runs);
/// A user's PageRank, with GAP's definition and the parameters `offsets`,
/// `targets`, `max_rounds`, `tolerance` and `scores`.
rt::Result<Contender> enterProgram(const rt::Device &device,
                                   const rt::DeviceGraph &graph,
                                   const std::filesystem::path &artifact,
                                   std::vector<double> expected, unsigned runs);
Contender enterComponents(const rt::DeviceGraph &graph,
                          std::vector<uint32_t> expected, unsigned runs);
/// `graph` is `weighted` on the device. A round leaves its width in `delta`.
Contender enterPaths(const rt::DeviceGraph &graph, const rt::Csr &weighted,
                     const Workload &workload, rt::PathOptions options,
                     double &delta, unsigned runs);
Contender enterTriangles(const rt::DeviceGraph &graph, uint64_t expected,
                         unsigned runs);
Contender enterBetweenness(const rt::DeviceGraph &graph,
                           const Workload &workload, unsigned runs);
/// The value of a key is its position. The buffers are allocated before.
rt::Result<Contender> enterSort(const rt::Primitives &primitives,
                                const std::vector<uint32_t> &keys,
                                unsigned runs);

} // namespace vyre::bench

#endif // VYRE_BENCH_SUITE_CONTENDERS_H
