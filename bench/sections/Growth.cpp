//===- Growth.cpp - Time and memory at ten times the size -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Graphs.h"
#include "Ours.h"
#include "Process.h"
#include "Sections.h"

namespace vyre::bench {
namespace {

/// How far resident memory rises while a new device takes the graph and
/// searches it once.
rt::Result<double> measurePeak(const Settings &settings,
                               const Workload &workload, bool isBatch) {
  VYRE_LET(before, resetPeakMemory());
  VYRE_LET(device, rt::Device::open(settings.cpuDevice()));
  VYRE_LET(graph,
           rt::DeviceGraph::upload(rt::Primitives(device, settings.substitutes),
                                   workload.graph));
  std::vector<uint32_t> sources = workload.batchSources();
  if (isBatch) {
    VYRE_LET(result, graph.prepareBfsBatch(batchSize));
    VYRE_TRY(graph.bfsBatch(sources, result));
  } else {
    VYRE_LET(result, graph.prepareBfs(/*withParents=*/true));
    VYRE_TRY(graph.bfs(sources[0], result));
  }
  VYRE_LET(peak, readPeakMemory());
  return peak - before;
}

rt::Status compareSizes(const Settings &settings, const Workload &small,
                        const Workload &large, bool isBatch, Table &table) {
  VYRE_LET(smallPeak, measurePeak(settings, small, isBatch));
  VYRE_LET(largePeak, measurePeak(settings, large, isBatch));
  VYRE_LET(device, rt::Device::open(settings.cpuDevice()));
  rt::Primitives primitives(device, settings.substitutes);
  std::vector<Contender> sizes;
  for (const Workload *workload : {&small, &large}) {
    VYRE_LET(ours, Ours::upload(primitives, *workload));
    VYRE_LET(size, isBatch ? ours.enterBatch(workload->name)
                           : ours.enterSingle(workload->name, true));
    sizes.push_back(size);
  }
  VYRE_TRY(interleave(sizes, settings.rounds));
  table.rows.push_back({small.name, isBatch ? "64 sources" : "one source",
                        medianOf(sizes[0]), medianOf(sizes[1]),
                        ratio(speedup(sizes[0], sizes[1])), figure(smallPeak),
                        figure(largePeak), ratio(largePeak / smallPeak)});
  return {};
}

using SuiteJob = rt::Status (*)(const rt::DeviceGraph &, uint32_t source);

rt::Status ignoreValue(auto result) {
  return result.map([](const auto &) {});
}

constexpr std::pair<const char *, SuiteJob> suiteJobs[] = {
    {"shortest paths",
     [](const rt::DeviceGraph &graph, uint32_t source) {
       return ignoreValue(graph.shortestPaths(source));
     }},
    {"PageRank",
     [](const rt::DeviceGraph &graph, uint32_t) {
       return ignoreValue(
           graph.pageRank({.maxIterations = 10, .tolerance = 0}));
     }},
    {"components", [](const rt::DeviceGraph &graph,
                      uint32_t) { return ignoreValue(graph.components()); }},
    {"strong components",
     [](const rt::DeviceGraph &graph, uint32_t) {
       return ignoreValue(graph.strongComponents());
     }},
    {"triangles", [](const rt::DeviceGraph &graph,
                     uint32_t) { return ignoreValue(graph.countTriangles()); }},
    {"betweenness", [](const rt::DeviceGraph &graph, uint32_t source) {
       return ignoreValue(graph.betweenness({&source, 1}));
     }}};

/// The peak memory of a first run of `job`, and the time of a second. The graph
/// is not declared symmetric, so that the jobs take their longer ways.
rt::Result<std::pair<double, double>>
measureJob(const Settings &settings, const Workload &workload, SuiteJob job) {
  rt::Csr csr = workload.graph;
  csr.symmetric = false;
  auto &weights = csr.weights.emplace<0>(csr.targets);
  for (uint32_t &weight : weights)
    weight = weight % 255 + 1;
  VYRE_LET(before, resetPeakMemory());
  VYRE_LET(device, rt::Device::open(settings.cpuDevice()));
  VYRE_LET(graph, rt::DeviceGraph::upload(
                      rt::Primitives(device, settings.substitutes), csr));
  uint32_t source = workload.batchSources()[0];
  VYRE_TRY(job(graph, source));
  VYRE_LET(peak, readPeakMemory());
  Stopwatch watch;
  VYRE_TRY(job(graph, source));
  return std::pair(peak - before, 1000 * watch.seconds());
}

} // namespace

rt::Status runGrowth(const Settings &settings, Report &report) {
  uint32_t nodes = (1u << settings.scale) / 10;
  Table &table = report.add(
      {"growth",
       "from " + count(nodes).text + " to " + count(nodes * 10).text + " nodes",
       "On the CPU. Memory is the peak that uploading and searching add to the "
       "process, the device's copy of the graph included. A small graph may "
       "fit a cache that the large one does not.",
       {"graph", "job", "small ms", "large ms", "time", "small MiB",
        "large MiB", "memory"}});
  for (Family family : {Family::Uniform, Family::Roads}) {
    bool isRoads = family == Family::Roads;
    std::string name = isRoads ? "road-like" : "uniform";
    tell("growing " + name);
    auto make = [&](uint32_t size) {
      return Workload::make(
          name, family,
          (isRoads ? makeRoads : makeUniform)(size, settings.seed),
          settings.seed, settings.rounds, batchSize);
    };
    VYRE_LET(small, make(nodes));
    VYRE_LET(large, make(nodes * 10));
    for (bool isBatch : {false, true})
      VYRE_TRY(compareSizes(settings, small, large, isBatch, table));
    for (auto [title, job] : suiteJobs) {
      VYRE_LET(less, measureJob(settings, small, job));
      VYRE_LET(more, measureJob(settings, large, job));
      table.rows.push_back(
          {name, title, figure(less.second), figure(more.second),
           ratio(more.second / less.second), figure(less.first),
           figure(more.first), ratio(more.first / less.first)});
    }
  }
  return {};
}

} // namespace vyre::bench
