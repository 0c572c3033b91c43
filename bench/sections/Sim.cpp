//===- Sim.cpp - Vyre's GPU code and hand-written CUDA, in counts ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ours.h"
#include "Process.h"
#include "Sections.h"
#include "Vyre/Runtime/OutputFile.h"
#include "cuda/Baselines.h"

namespace vyre::bench {
namespace {
using rt::sim::Counters;

constexpr double mostOverBaseline = 1.1;
constexpr unsigned mostRegisters = 64;

rt::Status compareCounts(const Settings &settings, const Workload &workload,
                         uint32_t blockSize, Table &counts, Table &targets) {
  auto addRow = [&](const std::string &name, const Counters &counted) {
    counts.rows.push_back({workload.name, count(blockSize), name,
                           count(counted.warpInstructions),
                           count(counted.memorySectors), count(counted.atomics),
                           count(counted.barriers), count(counted.gridBarriers),
                           count(counted.launches)});
  };
  uint32_t grid = Settings::simThreads / blockSize;
  VYRE_LET(device, rt::Device::open(settings.simDevice()));
  VYRE_LET(ours,
           countOurs(rt::Primitives(device, settings.substitutes)
                         .withLaunch({rt::Dim3{grid}, rt::Dim3{blockSize}}),
                     workload));
  addRow("Vyre", ours);

  VYRE_LET(baselines, Baselines::open(settings.simDevice(), settings.kernels,
                                      blockSize, workload));
  Counters cooperative;
  for (Baseline baseline : allBaselines) {
    Counters before = baselines->counters();
    for (size_t search = 0; search < workload.answers.size(); ++search) {
      VYRE_TRY(baselines->search(baseline, search, grid));
      VYRE_TRY(baselines->check(search));
    }
    Counters counted = baselines->counters() - before;
    addRow(nameOf(baseline), counted);
    if (baseline == Baseline::Cooperative)
      cooperative = counted;
  }

  std::vector<Cell> row{workload.name, count(blockSize)};
  bool isMet = true;
  for (auto counter : {&Counters::warpInstructions, &Counters::memorySectors,
                       &Counters::atomics}) {
    double over = double(ours.*counter) / double(cooperative.*counter);
    row.push_back(ratio(over));
    isMet &= over <= mostOverBaseline;
  }
  row.push_back(verdict(isMet));
  targets.rows.push_back(std::move(row));
  return {};
}

/// The number in the last line of `log` that reads ", NUMBER `unit`".
rt::Result<double> numberBefore(std::string_view log, std::string_view unit) {
  return numberAfter(log.substr(0, log.rfind(unit)), ",");
}

rt::Status addRegisters(Table &table, const std::string &name,
                        const std::filesystem::path &ptx,
                        const std::string &entry, bool hasTarget) {
  VYRE_LET(folder, makeTemporaryFolder());
  VYRE_LET(log, capture({"ptxas", "-v", "-arch=sm_90", "--entry", entry, ptx,
                         "-o", *folder / "cubin"}));
  VYRE_LET(registers, numberAfter(log, "Used"));
  VYRE_LET(stores, numberBefore(log, "bytes spill stores"));
  VYRE_LET(loads, numberBefore(log, "bytes spill loads"));
  bool isMet = registers <= mostRegisters && stores + loads == 0;
  table.rows.push_back({name, count(uint64_t(registers)),
                        count(uint64_t(stores)), count(uint64_t(loads)),
                        hasTarget ? verdict(isMet) : ""});
  return {};
}

rt::Status compareRegisters(const Settings &settings, Report &report) {
  if (!capture({"ptxas", "--version"})) {
    tell("no registers are reported: ptxas is not on the path");
    return {};
  }
  Table &table = report.add(
      {"sim",
       "registers",
       "From `ptxas -v` for sm_90. The target is at most 64, and no spills.",
       {"kernel", "registers", "bytes spilled", "bytes reloaded", "met"}});
  auto substitute = settings.substitutes.find("bfs");
  VYRE_LET(artifact, substitute != settings.substitutes.end()
                         ? substitute->second
                         : rt::Artifact::read(settings.kernels / "bfs.vyre"));
  VYRE_LET(folder, makeTemporaryFolder());
  VYRE_TRY(rt::writeFile(*folder / "bfs.ptx", artifact.gpuImages.back().ptx));
  VYRE_TRY(addRegisters(table, "Vyre", *folder / "bfs.ptx",
                        artifact.programs.front().gpu.symbol, true));
  for (uint32_t blockSize : blockSizes)
    VYRE_TRY(addRegisters(table,
                          nameOf(Baseline::Cooperative) + ", blocks of " +
                              std::to_string(blockSize),
                          findPtx(settings.kernels, blockSize, 90),
                          "cooperative", false));
  return {};
}

} // namespace

rt::Status runSim(const Settings &settings, Report &report) {
  Table &counts = report.add(
      {"sim",
       "counts",
       "Depths and parents from a few sources, on a grid of " +
           count(Settings::simThreads).text +
           " threads, without spinning. Counts are no measure of time.",
       {"graph", "block", "search", "warp instructions", "memory sectors",
        "atomics", "block barriers", "grid barriers", "launches"}});
  Table &targets = report.add({"sim",
                               "Vyre over the cooperative baseline",
                               "The target is at most 1.1 for each.",
                               {"graph", "block", "warp instructions",
                                "memory sectors", "atomics", "met"}});
  VYRE_LET(workloads, settings.makeSimWorkloads());
  for (const Workload &workload : workloads) {
    tell("simulating " + workload.name);
    for (uint32_t blockSize : blockSizes)
      VYRE_TRY(compareCounts(settings, workload, blockSize, counts, targets));
  }
  return compareRegisters(settings, report);
}

} // namespace vyre::bench
