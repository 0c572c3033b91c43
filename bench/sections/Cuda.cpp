//===- Cuda.cpp - Vyre and hand-written CUDA on a GPU ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Sections.h"
#include "cuda/Match.h"

#include <cmath>

namespace vyre::bench {
namespace {

/// On an H100.
constexpr double leastBillionArcs = 300, mostMicrosecondsPerLevel = 3;

/// A baseline gets the launch that suits the input best: either size of block,
/// and the whole GPU or, for cheaper barriers, one block a multiprocessor.
rt::Result<Contender> enterBaseline(const Match &match, unsigned runs,
                                    size_t which,
                                    const std::vector<Baselines> &builds,
                                    uint32_t processors) {
  Contender best{builds.front()[which].name};
  double least = INFINITY;
  for (const Baselines &build : builds)
    for (uint32_t grid : {0u, processors}) {
      auto run = [baseline = build[which], grid, runs,
                  divisor = match.divisor](size_t round) -> rt::Result<double> {
        VYRE_LET(seconds,
                 timeLast(runs, [&] { return baseline.run(round, grid); }));
        VYRE_TRY(baseline.check(round));
        return seconds / divisor;
      };
      VYRE_LET(seconds, about(run(0), best.name));
      if (seconds < least) {
        least = seconds;
        best.run = run;
      }
    }
  return best;
}

/// Ours comes first.
rt::Result<std::vector<Contender>> race(const Settings &settings,
                                        const rt::DeviceOptions &options,
                                        const rt::Device &device,
                                        const Match &match) {
  unsigned runs = settings.rehearse ? 1 : trials;
  VYRE_LET(ours,
           match.enterOurs(rt::Primitives(device, settings.substitutes), runs));
  VYRE_TRY(about(ours.run(0), ours.name));
  std::vector contenders{ours};
  std::vector<Baselines> builds;
  for (uint32_t blockSize : blockSizes) {
    VYRE_LET(gpu, Gpu::open(options, settings.kernels, blockSize));
    VYRE_LET(build, match.load(gpu));
    builds.push_back(std::move(build));
  }
  for (size_t which = 0; which < builds.front().size(); ++which) {
    VYRE_LET(contender, enterBaseline(match, runs, which, builds,
                                      device.info().processors));
    contenders.push_back(contender);
  }
  VYRE_TRY(interleave(contenders, settings.rounds));
  return contenders;
}

/// The median of `rate` over the rounds.
double medianRate(const Workload &workload, const Contender &contender,
                  double (*rate)(const Answer &, double seconds)) {
  std::vector<double> rates(contender.seconds.size());
  for (size_t i = 0; i < rates.size(); ++i)
    rates[i] = rate(workload.answers[i], contender.seconds[i]);
  return median(rates);
}

double billionArcs(const Answer &answer, double seconds) {
  return double(answer.arcs) / seconds / 1e9;
}

double microsecondsPerLevel(const Answer &answer, double seconds) {
  return seconds * 1e6 / (answer.summary.maxDepth + 1);
}

void addTimes(const Match &match, const std::vector<Contender> &contenders,
              Table &times, Table &targets) {
  const Contender &ours = contenders.front();
  double lead = INFINITY;
  for (const Contender &each : contenders) {
    times.rows.push_back({match.input, match.job, each.name, medianOf(each),
                          spreadOf(each), ratio(speedup(ours, each))});
    if (&each != &ours)
      lead = std::min(lead, speedup(ours, each));
  }
  targets.rows.push_back({match.input, match.job,
                          "times faster than the best baseline", ratio(lead),
                          ratio(1), verdict(lead > 1)});
}

/// Completes the rows that `addTimes` has just added for a search.
void addRates(const Workload &workload,
              const std::vector<Contender> &contenders, Table &times,
              Table &targets) {
  const Contender &ours = contenders.front();
  auto row = times.rows.end() - std::ssize(contenders);
  for (const Contender &each : contenders) {
    row->insert(row->end(),
                {figure(medianRate(workload, each, billionArcs)),
                 figure(medianRate(workload, each, microsecondsPerLevel)),
                 &each == &ours ? figure(ours.prepareSeconds * 1e3) : ""});
    ++row;
  }
  if (workload.family == Family::Kronecker) {
    double rate = medianRate(workload, ours, billionArcs);
    targets.rows.push_back({workload.name, "bfs", "billion arcs a second",
                            figure(rate), figure(leastBillionArcs),
                            verdict(rate >= leastBillionArcs)});
  } else if (workload.isDeep()) {
    double each = medianRate(workload, ours, microsecondsPerLevel);
    targets.rows.push_back({workload.name, "bfs", "microseconds a level",
                            figure(each), figure(mostMicrosecondsPerLevel),
                            verdict(each < mostMicrosecondsPerLevel)});
  }
}

/// The simulator's times must not pass for a GPU's.
void hideMeasurements(Table &table) {
  table.title += ", rehearsed on the simulator";
  table.note = "All answers were right. Nothing was measured.";
  for (std::vector<Cell> &row : table.rows)
    std::fill(row.begin() + 3, row.end(), Cell("-"));
}

} // namespace

rt::Status runCuda(const Settings &settings, Report &report) {
  rt::DeviceOptions options = settings.rehearse
                                  ? settings.simDevice()
                                  : rt::DeviceOptions{rt::DeviceKind::Cuda};
  VYRE_LET(device, rt::Device::open(options));
  const rt::DeviceInfo &info = device.info();
  if (!settings.rehearse)
    report.facts.emplace_back(
        "gpu", info.name + ", sm_" + std::to_string(info.chip) + ", " +
                   std::to_string(info.processors) + " multiprocessors");
  Table &times = report.add(
      {"cuda",
       "times",
       "From the host's call until the device has the result. PageRank's is "
       "that of a round. A search computes depths and parents, and its arcs "
       "are those of the nodes reached, two for each edge.",
       {"input", "job", "code", "median ms", "spread", "time over Vyre's",
        "billion arcs a second", "microseconds a level", "prepare ms"}});
  Table &targets = report.add(
      {"cuda",
       "targets",
       "They are set for an H100, on 2^24 nodes and on Florida's roads.",
       {"input", "job", "measure", "Vyre", "target", "met"}});
  auto compare = [&](const Match &match,
                     const Workload *workload) -> rt::Status {
    VYRE_LET(contenders, race(settings, options, device, match));
    addTimes(match, contenders, times, targets);
    if (match.job == "bfs")
      addRates(*workload, contenders, times, targets);
    return {};
  };
  unsigned scale = settings.rehearse ? settings.simScale : settings.cudaScale;
  VYRE_TRY(settings.forEachWorkload(scale, 0, [&](const Workload &workload) {
    return forEachMatch(
        settings, workload, /*triesDeltas=*/true,
        [&](const Match &match) { return compare(match, &workload); });
  }));
  VYRE_TRY(useSortMatch(settings, scale, [&](const Match &match) {
    return compare(match, nullptr);
  }));
  if (settings.rehearse)
    for (Table *table : {&times, &targets})
      hideMeasurements(*table);
  return {};
}

} // namespace vyre::bench
