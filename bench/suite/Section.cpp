//===- Section.cpp - GAP's kernels other than BFS -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Graphs.h"
#include "Sections.h"
#include "peers/Gap.h"
#include "suite/Contenders.h"
#include "suite/Serial.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace vyre::bench {
namespace {

/// These jobs outlast any cache, so one call before the timed one is enough.
constexpr unsigned suiteRuns = 2;
/// GAP takes about half a minute for the triangles of a Kronecker graph.
constexpr unsigned mostTriangleRounds = 3;

/// Times faster than GAP.
constexpr double rankTarget = 1.1, programTarget = 1, componentsTarget = 1.1,
                 pathsTarget = 1.15, wideTrianglesTarget = 4,
                 deepTrianglesTarget = 0.9, betweennessTarget = 1.3;

/// The power of two at which GAP is fastest from the first source. The sweep
/// goes each way from a guess, until the time is half again the least.
rt::Result<uint32_t> sweepDeltas(const Gap &gap, const rt::Csr &graph) {
  uint32_t guess =
      std::bit_floor(uint32_t(std::clamp(weightOverDegree(graph), 1.0, 1e9)));
  uint32_t best = guess;
  double least = INFINITY;
  for (bool isUp : {true, false})
    for (uint32_t delta = isUp ? guess : guess / 2;
         delta && delta <= 1u << 30 && delta >> 12 <= guess;
         delta = isUp ? delta * 2 : delta / 2) {
      VYRE_LET(seconds, gap.paths(delta, suiteRuns).run(0));
      if (seconds > 1.5 * least)
        break;
      if (seconds < least) {
        least = seconds;
        best = delta;
      }
    }
  return best;
}

class SuiteSection {
public:
  SuiteSection(const Settings &settings, const rt::Device &device,
               Report &report)
      : settings(settings), primitives(device, settings.substitutes),
        table(report.add(
            {"suite",
             "against GAP",
             "The targets are set for 2 threads, on 2^20 nodes and on "
             "Florida's roads. Spread is the distance between the quartiles of "
             "Vyre's times.",
             {"graph", "job", "Vyre ms", "spread", "GAP ms", "times faster",
              "target", "met", "note"}})) {}

  rt::Status run(const Workload &workload) {
    if (settings.wants("prepare"))
      VYRE_TRY(compare(workload, "prepare",
                       {enterUpload(primitives, workload.graph, 1)}));
    if (settings.wants("sssp"))
      VYRE_TRY(comparePaths(workload));
    if (!settings.programs.empty() || settings.wants("pagerank") ||
        settings.wants("components") || settings.wants("triangles") ||
        settings.wants("betweenness"))
      VYRE_TRY(compareUnweighted(workload));
    return {};
  }

  void addMean() {
    if (componentsLogs.empty())
      return;
    double mean =
        std::exp(std::reduce(componentsLogs.begin(), componentsLogs.end()) /
                 double(componentsLogs.size()));
    table.rows.push_back({"geometric mean", "components", "", "", "",
                          ratio(mean), ratio(componentsTarget),
                          verdict(mean >= componentsTarget)});
  }

private:
  rt::Result<std::optional<Gap>> writeForGap(const Workload &workload,
                                             const rt::Csr &graph) const {
    if (settings.gap.empty())
      return std::optional<Gap>();
    VYRE_LET(gap, Gap::write(settings.gap, workload, graph, settings.threads));
    return std::optional(std::move(gap));
  }

  rt::Status comparePaths(const Workload &workload) {
    rt::Csr weighted = workload.weigh(settings.seed);
    VYRE_LET(graph, rt::DeviceGraph::upload(primitives, weighted));
    VYRE_LET(gap, writeForGap(workload, weighted));
    double delta = 0;
    std::vector pair{enterPaths(graph, weighted, workload, {settings.delta},
                                delta, suiteRuns)};
    std::string note = workload.weights.empty() ? "" : "; the file's weights";
    if (gap) {
      VYRE_LET(best, settings.delta ? rt::Result<uint32_t>(*settings.delta)
                                    : sweepDeltas(*gap, weighted));
      pair.push_back(gap->paths(best, suiteRuns));
      note = ", GAP's " + std::to_string(best) + note;
    }
    VYRE_TRY(compare(workload, "shortest paths", pair, pathsTarget));
    table.rows.back().emplace_back("delta " + figure(delta).text + note);
    return {};
  }

  rt::Status compareUnweighted(const Workload &workload) {
    const rt::Csr &csr = workload.graph;
    VYRE_LET(graph, rt::DeviceGraph::upload(primitives, csr));
    VYRE_LET(gap, writeForGap(workload, csr));
    auto against = [&](Contender ours, auto theirs, auto... arguments) {
      std::vector pair{std::move(ours)};
      if (gap)
        pair.push_back(std::invoke(theirs, *gap, arguments...));
      return pair;
    };

    if (settings.wants("pagerank"))
      VYRE_TRY(compare(
          workload, "PageRank, a round",
          against(enterPageRank(graph, rankSerially(csr, rankRounds, true),
                                suiteRuns),
                  &Gap::pageRank, "pr_spmv", rankRounds, suiteRuns),
          rankTarget));
    std::vector<double> leaked;
    if (!settings.programs.empty())
      leaked = rankSerially(csr, rankRounds, false);
    for (const std::filesystem::path &path : settings.programs) {
      VYRE_LET(ours, enterProgram(primitives.device(), graph, path, leaked,
                                  suiteRuns));
      VYRE_TRY(
          compare(workload, ours.name + ", a round",
                  against(ours, &Gap::pageRank, "pr", rankRounds, suiteRuns),
                  programTarget));
    }
    if (settings.wants("components")) {
      std::vector<uint32_t> labels = labelSerially(csr);
      uint64_t roots = 0;
      for (uint32_t node = 0; node < labels.size(); ++node)
        roots += labels[node] == node;
      VYRE_LET(faster, compare(workload, "components",
                               against(enterComponents(graph, labels, trials),
                                       &Gap::components, roots, trials)));
      if (gap)
        componentsLogs.push_back(std::log(faster));
    }
    if (settings.wants("triangles")) {
      uint64_t triangles = countTrianglesByMarks(csr);
      bool isDeep = workload.isDeep();
      unsigned runs = isDeep ? trials : 1;
      VYRE_TRY(compare(workload, "triangles",
                       against(enterTriangles(graph, triangles, runs),
                               &Gap::triangles, triangles, runs),
                       isDeep ? deepTrianglesTarget : wideTrianglesTarget,
                       isDeep ? batchSize : mostTriangleRounds));
    }
    if (settings.wants("betweenness"))
      VYRE_TRY(compare(workload, "betweenness, a source",
                       against(enterBetweenness(graph, workload, suiteRuns),
                               &Gap::betweenness, suiteRuns),
                       betweennessTarget));
    return {};
  }

  /// Adds a row for ours and, if it follows, GAP. Gives their ratio, or 0.
  rt::Result<double> compare(const Workload &workload, const std::string &job,
                             std::vector<Contender> pair, double target = 0,
                             unsigned mostRounds = batchSize) {
    VYRE_TRY(
        about(interleave(pair, std::min(settings.rounds, mostRounds)), job));
    std::vector<Cell> &row = table.rows.emplace_back(std::vector<Cell>{
        workload.name, job, medianOf(pair[0]), spreadOf(pair[0])});
    double faster = 0;
    if (pair.size() > 1) {
      faster = speedup(pair[0], pair[1]);
      row.insert(row.end(), {medianOf(pair[1]), ratio(faster)});
      if (target > 0)
        row.insert(row.end(), {ratio(target), verdict(faster >= target)});
    }
    row.resize(table.columns.size() - 1);
    return faster;
  }

  const Settings &settings;
  rt::Primitives primitives;
  Table &table;
  std::vector<double> componentsLogs;
};

} // namespace

rt::Status runSuite(const Settings &settings, Report &report) {
  VYRE_LET(device, rt::Device::open(settings.cpuDevice()));
  SuiteSection section(settings, device, report);
  VYRE_TRY(
      settings.forEachWorkload(settings.scale, 0, [&](const Workload &each) {
        return section.run(each);
      }));
  section.addMean();
  return {};
}

} // namespace vyre::bench
