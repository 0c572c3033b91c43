//===- Sections.h - The parts of the benchmark ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_SECTIONS_H
#define VYRE_BENCH_SECTIONS_H

#include "Report.h"
#include "Workload.h"

namespace vyre::bench {

struct Settings {
  uint64_t seed = 1;
  /// Generated graphs have 2 to the power of these as nodes.
  unsigned scale = 20, simScale = 16, cudaScale = 24;
  unsigned threads = 2;
  unsigned rounds = 8;
  /// The generated families, and then files.
  std::vector<std::string> families{"kronecker", "uniform", "roads"};
  std::vector<std::filesystem::path> files;
  std::vector<std::string> peers;
  /// The folder of GAP's programs.
  std::filesystem::path gap;
  /// What the sections measure, each as far as it has the job.
  std::vector<std::string> jobs{
      "rebuild", "terms",       "saturate",   "bfs",       "prepare",
      "sssp",    "pagerank",    "components", "triangles", "betweenness",
      "sort",    "spmv",        "spmv_wide",  "spmm",      "sddmm",
      "solve",   "elementwise", "row_sums"};
  /// Users' PageRanks.
  std::vector<std::filesystem::path> programs;
  /// The width of a bucket of distances, for all contenders.
  std::optional<uint32_t> delta;
  /// A Python that has the module `egglog`.
  std::filesystem::path egglog;
  /// IFDS problems and labelled graphs, and rule sets.
  std::vector<std::filesystem::path> problems, rules;
  /// Where the ifds and egraph sections run.
  rt::DeviceKind device = rt::DeviceKind::Cpu;
  /// Empty means all that the compiler has.
  std::vector<std::string> optimizations;
  std::filesystem::path compiler;
  /// Holds the PTX of the baselines, and Vyre's programs for `ptxas`.
  std::filesystem::path kernels;
  rt::Substitutes substitutes;
  /// The cuda section runs on the simulator, and reports no times.
  bool rehearse = false;
  /// The simulator looks for races.
  bool check = false;

  bool wants(std::string_view job) const;

  rt::DeviceOptions cpuDevice() const;
  /// It holds `simThreads` at once.
  rt::DeviceOptions simDevice() const;
  static constexpr unsigned simThreads = 4096;
  /// That of `device`, or the simulator in a rehearsal.
  rt::DeviceOptions chosenDevice() const;

  /// Makes the chosen graphs one at a time, with `sources` answers or one for
  /// each round.
  using Use = std::function<rt::Status(const Workload &)>;
  rt::Status forEachWorkload(unsigned graphScale, size_t sources,
                             const Use &use) const;
  /// A power-law and a road-like graph that the simulator can search quickly.
  rt::Result<std::vector<Workload>> makeSimWorkloads() const;
};

/// Tells standard error what is going on.
void tell(std::string_view message);

rt::Status runCpu(const Settings &settings, Report &report);
rt::Status runSuite(const Settings &settings, Report &report);
rt::Status runPasses(const Settings &settings, Report &report);
rt::Status runGrowth(const Settings &settings, Report &report);
rt::Status runSim(const Settings &settings, Report &report);
rt::Status runCuda(const Settings &settings, Report &report);
rt::Status runSparse(const Settings &settings, Report &report);
/// Counts on the simulator, or times on a GPU.
rt::Status runSparseGpu(const Settings &settings, Report &report);
rt::Status runIfds(const Settings &settings, Report &report);
rt::Status runEGraph(const Settings &settings, Report &report);

} // namespace vyre::bench

#endif // VYRE_BENCH_SECTIONS_H
