//===- Contenders.cpp - Vyre's side of the suite --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "suite/Contenders.h"
#include "suite/Serial.h"

#include <numeric>

namespace vyre::bench {

/// Times `job(round)`, and gives its result to `check`.
static Contender enterJob(unsigned runs, const auto &job, const auto &check,
                          unsigned divisor = 1) {
  auto run = [=](size_t round) -> rt::Result<double> {
    for (unsigned i = 1; i < runs; ++i)
      VYRE_TRY(job(round));
    Stopwatch watch;
    VYRE_LET(result, job(round));
    double seconds = watch.seconds();
    VYRE_TRY(check(round, result));
    return seconds / divisor;
  };
  return {"Vyre", run};
}

template <typename T, typename Expected>
static rt::Status checkBuffer(const std::vector<Expected> &expected,
                              const rt::Buffer<T> &buffer,
                              double tolerance = 0) {
  VYRE_LET(found, buffer.download());
  return checkValues(expected, found, tolerance);
}

Contender enterUpload(const rt::Primitives &primitives, const rt::Csr &graph,
                      unsigned runs) {
  return enterJob(
      runs,
      [=, &graph](size_t) {
        return rt::DeviceGraph::upload(primitives, graph);
      },
      [](size_t, const rt::DeviceGraph &) { return rt::Status(); });
}

Contender enterPageRank(const rt::DeviceGraph &graph,
                        std::vector<double> expected, unsigned runs) {
  return enterJob(
      runs, [=](size_t) { return graph.pageRank({damping, rankRounds, 0}); },
      [expected = std::move(expected)](size_t, const rt::PageRanks &ranks) {
        return checkBuffer(expected, ranks.scores, rankTolerance);
      },
      rankRounds);
}

rt::Result<Contender> enterProgram(const rt::Device &device,
                                   const rt::DeviceGraph &graph,
                                   const std::filesystem::path &artifact,
                                   std::vector<double> expected,
                                   unsigned runs) {
  VYRE_LET(content, rt::Artifact::read(artifact));
  if (content.programs.size() != 1)
    return rt::fail(rt::ErrorKind::InvalidArgument, artifact.string(),
                    ": expected one program, found ", content.programs.size());
  VYRE_LET(module, device.load(content));
  auto job = [=](size_t) -> rt::Result<rt::Buffer<float>> {
    VYRE_LET(scores, device.allocate<float>(graph.nodeCount()));
    VYRE_TRY(module.launch(module.programs().front().name,
                           {{"offsets", graph.forward().offsets},
                            {"targets", graph.forward().targets},
                            {"max_rounds", rankRounds},
                            {"tolerance", 0.0},
                            {"scores", scores}}));
    return scores;
  };
  // It may sum a hub's row in single precision.
  auto check = [expected = std::move(expected)](size_t, const auto &scores) {
    return checkBuffer(expected, scores, 2e-3);
  };
  Contender contender = enterJob(runs, job, check, rankRounds);
  contender.name = artifact.filename();
  return contender;
}

Contender enterComponents(const rt::DeviceGraph &graph,
                          std::vector<uint32_t> expected, unsigned runs) {
  return enterJob(
      runs, [=](size_t) { return graph.components(); },
      [expected = std::move(expected)](size_t, const rt::Words &labels) {
        return checkBuffer(expected, labels);
      });
}

Contender enterPaths(const rt::DeviceGraph &graph, const rt::Csr &weighted,
                     const Workload &workload, rt::PathOptions options,
                     double &delta, unsigned runs) {
  auto job = [=, &workload](size_t round) {
    return graph.shortestPaths(workload.answers[round].source, options);
  };
  auto check = [&](size_t round, const rt::Distances &distances) {
    delta = distances.delta;
    return std::visit(
        [&](const auto &buffer) -> rt::Status {
          VYRE_LET(found, buffer.download());
          return checkDistances(weighted, workload.answers[round].source,
                                widen(found));
        },
        distances.values);
  };
  return enterJob(runs, job, check);
}

Contender enterTriangles(const rt::DeviceGraph &graph, uint64_t expected,
                         unsigned runs) {
  return enterJob(
      runs, [=](size_t) { return graph.countTriangles(); },
      [=](size_t, uint64_t found) -> rt::Status {
        if (found == expected)
          return {};
        return rt::fail(rt::ErrorKind::Check, "expected ", expected,
                        " triangles, found ", found);
      });
}

Contender enterBetweenness(const rt::DeviceGraph &graph,
                           const Workload &workload, unsigned runs) {
  auto job = [=, &workload](size_t round) {
    return graph.betweenness({&workload.answers[round].source, 1});
  };
  auto check = [&](size_t round, const rt::Buffer<double> &scores) {
    return checkBuffer(
        dependSerially(workload.graph, workload.answers[round].source), scores,
        1e-6);
  };
  return enterJob(runs, job, check);
}

rt::Result<Contender> enterSort(const rt::Primitives &primitives,
                                const std::vector<uint32_t> &keys,
                                unsigned runs) {
  const rt::Device &device = primitives.device();
  std::vector<uint32_t> positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  VYRE_LET(fromKeys, device.upload(keys));
  VYRE_LET(fromValues, device.upload(positions));
  VYRE_LET(toKeys, device.allocate<uint32_t>(keys.size()));
  VYRE_LET(toValues, device.allocate<uint32_t>(keys.size()));
  auto run = [=, &keys](size_t) -> rt::Result<double> {
    VYRE_LET(seconds, timeLast(runs, [&] {
               return primitives.sortByKey(fromKeys, fromValues, toKeys,
                                           toValues);
             }));
    VYRE_LET(sorted, toKeys.download());
    VYRE_LET(values, toValues.download());
    VYRE_TRY(checkSorted(keys, sorted, values));
    return seconds;
  };
  return Contender{"Vyre", run};
}

} // namespace vyre::bench
