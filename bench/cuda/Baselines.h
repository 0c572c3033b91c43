//===- Baselines.h - Hand-written CUDA, ready to run ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// In round `i`, a job that has a source takes source `i` of the workload. The
// inputs must outlive the baselines.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BENCH_CUDA_BASELINES_H
#define VYRE_BENCH_CUDA_BASELINES_H

#include "Workload.h"
#include "cuda/Gpu.h"

#include <functional>

namespace vyre::bench {

struct Baseline {
  std::string name;
  /// A `grid` of 0 is as many blocks as are resident. The results stay on the
  /// device.
  std::function<rt::Status(size_t round, uint32_t grid)> run;
  std::function<rt::Status(size_t round)> check;
  /// Whether Vyre's counts may be set against this one's.
  bool setsTarget = true;
};
/// The ways to do one job. They share their memory.
using Baselines = std::vector<Baseline>;

/// Depths and parents.
rt::Result<Baselines> loadBfs(const std::shared_ptr<Gpu> &gpu,
                              const Workload &workload);
rt::Result<Baselines> loadPageRank(const std::shared_ptr<Gpu> &gpu,
                                   const rt::Csr &graph, unsigned rounds,
                                   const std::vector<double> &expected);
/// One for each of `deltas`.
rt::Result<Baselines> loadPaths(const std::shared_ptr<Gpu> &gpu,
                                const rt::Csr &weighted,
                                const Workload &workload,
                                const std::vector<uint32_t> &deltas);
/// The value of a key is its position.
rt::Result<Baselines> loadSort(const std::shared_ptr<Gpu> &gpu,
                               const std::vector<uint32_t> &keys);

} // namespace vyre::bench

#endif // VYRE_BENCH_CUDA_BASELINES_H
