//===- Sim.cpp - Vyre's GPU code and hand-written CUDA, in counts ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ours.h"
#include "Process.h"
#include "Sections.h"
#include "Vyre/Runtime/OutputFile.h"
#include "cuda/Match.h"

namespace vyre::bench {
namespace {
using rt::sim::Counters;

constexpr double mostOverBaseline = 1.1;
constexpr unsigned mostRegisters = 64;
/// The kernel of each job's first baseline that does most of the work.
constexpr std::pair<const char *, const char *> mainKernels[] = {
    {"bfs", "cooperative"},
    {"pagerank", "rankAdaptively"},
    {"sssp", "nearFar"},
    {"sort", "sweepDigit"}};

rt::Status compareCounts(const Settings &settings, const Match &match,
                         uint32_t blockSize, Table &counts, Table &targets) {
  auto addRow = [&](const std::string &name, const Counters &counted) {
    counts.rows.push_back({match.input, match.job, count(blockSize), name,
                           count(counted.warpInstructions),
                           count(counted.memorySectors), count(counted.atomics),
                           count(counted.barriers), count(counted.gridBarriers),
                           count(counted.launches)});
  };
  uint32_t grid = Settings::simThreads / blockSize;
  VYRE_LET(device, rt::Device::open(settings.simDevice()));
  VYRE_LET(
      contender,
      match.enterOurs(rt::Primitives(device, settings.substitutes)
                          .withLaunch({rt::Dim3{grid}, rt::Dim3{blockSize}}),
                      1));
  Counters before = *device.counters();
  for (size_t round = 0; round < match.distinctRounds; ++round)
    VYRE_TRY(about(contender.run(round), contender.name));
  Counters ours = *device.counters() - before;
  addRow(contender.name, ours);

  VYRE_LET(gpu, Gpu::open(settings.simDevice(), settings.kernels, blockSize));
  VYRE_LET(baselines, match.load(gpu));
  Counters best{.warpInstructions = UINT64_MAX};
  std::string bestName;
  for (const Baseline &baseline : baselines) {
    before = gpu->counters();
    for (size_t round = 0; round < match.distinctRounds; ++round) {
      VYRE_TRY(about(baseline.run(round, grid), baseline.name));
      VYRE_TRY(about(baseline.check(round), baseline.name));
    }
    Counters counted = gpu->counters() - before;
    addRow(baseline.name, counted);
    if (baseline.setsTarget &&
        counted.warpInstructions < best.warpInstructions) {
      best = counted;
      bestName = baseline.name;
    }
  }

  std::vector<Cell> row{match.input, match.job, count(blockSize), bestName};
  bool isMet = true;
  for (auto counter : {&Counters::warpInstructions, &Counters::memorySectors,
                       &Counters::atomics}) {
    double over = double(ours.*counter) / double(best.*counter);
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
  VYRE_LET(folder, makeTemporaryFolder());
  for (auto [job, entry] : mainKernels) {
    if (!settings.wants(job))
      continue;
    auto substitute = settings.substitutes.find(job);
    std::filesystem::path file =
        settings.kernels / (std::string(job) + ".vyre");
    if (std::filesystem::exists(file)) {
      VYRE_LET(artifact, substitute != settings.substitutes.end()
                             ? substitute->second
                             : rt::Artifact::read(file));
      VYRE_TRY(
          rt::writeFile(*folder / "ours.ptx", artifact.gpuImages.back().ptx));
      for (const rt::Signature &program : artifact.programs)
        VYRE_TRY(addRegisters(table, "Vyre, " + program.name,
                              *folder / "ours.ptx", program.gpu.symbol, true));
    }
    for (uint32_t blockSize : blockSizes)
      VYRE_TRY(addRegisters(table,
                            std::string("CUDA, ") + job + ", blocks of " +
                                std::to_string(blockSize),
                            findPtx(settings.kernels, blockSize, 90), entry,
                            false));
  }
  return {};
}

} // namespace

rt::Status runSim(const Settings &settings, Report &report) {
  Table &counts = report.add(
      {"sim",
       "counts",
       "Searches and shortest paths from a few sources, ten rounds of PageRank "
       "and one sort, on a grid of " +
           count(Settings::simThreads).text +
           " threads, without spinning. Counts are no measure of time.",
       {"input", "job", "block", "code", "warp instructions", "memory sectors",
        "atomics", "block barriers", "grid barriers", "launches"}});
  Table &targets = report.add(
      {"sim",
       "Vyre over the baseline",
       "The baseline is the cooperative search, or else the one with the "
       "fewest instructions. The target is at most 1.1 for each count.",
       {"input", "job", "block", "baseline", "warp instructions",
        "memory sectors", "atomics", "met"}});
  auto compare = [&](const Match &match) -> rt::Status {
    for (uint32_t blockSize : blockSizes)
      VYRE_TRY(compareCounts(settings, match, blockSize, counts, targets));
    return {};
  };
  VYRE_LET(workloads, settings.makeSimWorkloads());
  for (const Workload &workload : workloads) {
    tell("simulating " + workload.name);
    VYRE_TRY(forEachMatch(settings, workload, /*triesDeltas=*/false, compare));
  }
  VYRE_TRY(useSortMatch(settings, settings.simScale, compare));
  return compareRegisters(settings, report);
}

} // namespace vyre::bench
