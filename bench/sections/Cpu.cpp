//===- Cpu.cpp - Vyre and its peers on the CPU ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ours.h"
#include "Sections.h"
#include "peers/Gap.h"
#include "peers/Peers.h"

#include <algorithm>

namespace vyre::bench {
namespace {

/// Times faster than GAP, for graphs of 2^20 nodes and two threads.
struct Target {
  double wide, deep;
};
constexpr Target singleTarget{2.5, 1.5}, batchTarget{8, 2.5};

/// Times GAP from the batch's sources. A round takes only its share of them,
/// and scales their time up, since GAP loads the graph again for each.
Contender repeatGap(const Contender &gap, size_t rounds) {
  auto run = [search = gap.run, rounds](size_t round) -> rt::Result<double> {
    double total = 0, searches = 0;
    for (size_t i = round % batchSize; i < batchSize; i += rounds, ++searches) {
      VYRE_LET(seconds, search(i));
      total += seconds;
    }
    return total * batchSize / searches;
  };
  return {"GAP, 64 runs", run};
}

class CpuSection {
public:
  CpuSection(const Settings &settings, Report &report)
      : settings(settings), report(report),
        graphs(report.add(
            {"cpu", "graphs", "", {"graph", "nodes", "arcs", "levels"}})),
        singles(addTimes(
            "one source",
            "Each round has another source. Vyre computes depths and parents, "
            "and GAP and igraph parents. Spread is the distance between the "
            "quartiles. `prepare` takes a graph in compressed rows to the form "
            "that is searched.")),
        batches(addTimes(
            "64 sources",
            "Vyre computes each source's nodes reached, greatest depth and sum "
            "of depths; GAP computes parents. A round of GAP searches from its "
            "share of the sources, and scales the time to all 64.")) {
    if (!settings.gap.empty())
      targets = &report.add(
          {"cpu",
           "targets",
           "They are set for 2 threads, on 2^20 nodes and on Florida's roads.",
           {"graph", "job", "times faster than GAP", "target", "met"}});
  }

  rt::Status run(const rt::Primitives &primitives, const Workload &workload) {
    uint32_t depth = 0;
    for (const Answer &answer : workload.answers)
      depth = std::max(depth, answer.summary.maxDepth);
    graphs.rows.push_back({workload.name, count(workload.graph.nodeCount()),
                           count(workload.graph.arcCount()), count(depth + 1)});

    VYRE_LET(ours, Ours::upload(primitives, workload));
    VYRE_LET(withParents, ours.enterSingle("Vyre", true));
    VYRE_LET(depthsOnly, ours.enterSingle("Vyre (depths only)", false));
    VYRE_LET(batch, ours.enterBatch("Vyre"));
    std::vector single{withParents, depthsOnly}, many{batch};
    if (!settings.gap.empty()) {
      VYRE_LET(gap, Gap::write(settings.gap, workload, workload.graph,
                               settings.threads));
      single.push_back(gap.bfs());
      many.push_back(repeatGap(gap.bfs(), settings.rounds));
    }
    for (const std::string &name : settings.peers) {
      VYRE_LET(peer, enterLinkedPeer(name, workload, settings.threads));
      single.push_back(peer);
    }
    VYRE_TRY(compare(workload, single, singles, singleTarget));
    return compare(workload, many, batches, batchTarget);
  }

private:
  Table &addTimes(std::string title, std::string note) {
    return report.add({"cpu",
                       std::move(title),
                       std::move(note),
                       {"graph", "search", "median ms", "spread",
                        "time over Vyre's", "prepare ms"}});
  }

  rt::Status compare(const Workload &workload,
                     std::vector<Contender> &contenders, Table &table,
                     Target target) {
    VYRE_TRY(interleave(contenders, settings.rounds));
    BarGroup group{table.title, workload.name};
    for (const Contender &each : contenders) {
      double faster = speedup(contenders.front(), each);
      table.rows.push_back(
          {workload.name, each.name, medianOf(each), spreadOf(each),
           ratio(faster),
           each.prepareSeconds > 0 ? figure(each.prepareSeconds * 1e3) : ""});
      group.bars.push_back(
          {each.name, *medianOf(each).number, each.name.starts_with("Vyre")});
      // A file that is not deep belongs to no family with a target.
      bool isDeep = workload.isDeep();
      if (!each.name.starts_with("GAP") ||
          (workload.family == Family::File && !isDeep))
        continue;
      double least = isDeep ? target.deep : target.wide;
      targets->rows.push_back({workload.name, table.title, ratio(faster),
                               ratio(least), verdict(faster >= least)});
    }
    report.chart.push_back(std::move(group));
    return {};
  }

  const Settings &settings;
  Report &report;
  Table &graphs, &singles, &batches;
  Table *targets = nullptr;
};

} // namespace

rt::Status runCpu(const Settings &settings, Report &report) {
  VYRE_LET(device, rt::Device::open(settings.cpuDevice()));
  rt::Primitives primitives(device, settings.substitutes);
  CpuSection section(settings, report);
  return settings.forEachWorkload(
      settings.scale, batchSize,
      [&](const Workload &each) { return section.run(primitives, each); });
}

} // namespace vyre::bench
