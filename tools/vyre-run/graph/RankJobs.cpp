//===- RankJobs.cpp - PageRank and betweenness ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace vyre::run {
using namespace rt;
namespace {

constexpr uint32_t topSize = 10;

struct PageRankFlags : GraphFlags {
  PageRankOptions ranking;
  std::optional<uint32_t> iterations;
  std::optional<double> tolerance;
};

struct BetweennessFlags : GraphFlags {
  std::vector<std::string> furtherSources;
};

/// Gives rows to as many omitted nodes as can be in the top. The last row then
/// stands for those that are still omitted.
Status addIsolatedRows(GraphJob &job) {
  uint32_t left = job.omittedNodes() - std::min(job.omittedNodes(), topSize);
  for (uint32_t id = 1; job.omittedNodes() > left; ++id)
    VYRE_TRY(job.file.resolve(std::to_string(id)));
  return {};
}

Status reportScores(GraphJob &job, const Buffer<double> &buffer) {
  VYRE_LET(scores, buffer.download());
  std::vector<uint32_t> top(scores.size());
  std::iota(top.begin(), top.end(), 0);
  auto end = top.begin() + std::min<ptrdiff_t>(std::ssize(top), topSize);
  std::ranges::partial_sort(top, end, {}, [&](uint32_t node) {
    return std::pair(-scores[node], node);
  });
  Json &list = job.session.json["top"] = Json::array();
  for (uint32_t node : std::span(top.begin(), end)) {
    std::string id = job.file.idOf(node);
    list.push_back({{"node", id}, {"score", toJson(scores[node])}});
    job.session.summary << "  " << oneLine(id) << ' ' << scores[node] << '\n';
  }
  return job.finish([&](const std::string &, std::optional<uint32_t> row) {
    return formatReal(row ? scores[*row] : scores.back());
  });
}

Status runPageRank(GraphJob &job, const PageRankFlags &flags) {
  PageRankOptions options = flags.ranking;
  options.maxIterations = flags.iterations.value_or(options.maxIterations);
  options.tolerance =
      flags.tolerance.value_or(flags.iterations ? 0 : options.tolerance);
  VYRE_TRY(addIsolatedRows(job));
  options.extraNodes = job.omittedNodes();
  VYRE_LET(ranks, job.run([&](const DeviceGraph &graph) {
    return graph.pageRank(options);
  }));
  job.session.json["iterations"] = ranks.iterations;
  job.session.summary << "iterations " << ranks.iterations << '\n';
  if (options.tolerance > 0) {
    job.session.json["converged"] = ranks.converged;
    if (!ranks.converged)
      tell("warning: the tolerance " + formatReal(options.tolerance) +
           " was not met in " + std::to_string(ranks.iterations) +
           " iterations; raise --iterations or --tolerance");
  }
  return reportScores(job, ranks.scores);
}

Status runBetweenness(GraphJob &job, const BetweennessFlags &flags) {
  for (const std::string &id : flags.furtherSources) {
    VYRE_LET(node, job.resolve("--source", id));
    job.sources.push_back(node);
  }
  VYRE_TRY(addIsolatedRows(job));
  VYRE_LET(scores, job.run([&](const DeviceGraph &graph) {
    return graph.betweenness(job.sources);
  }));
  return reportScores(job, scores);
}

} // namespace

void addPageRankJob(CLI::App &app) {
  auto flags = std::make_shared<PageRankFlags>();
  CLI::App &job =
      addGraphJob(app, "pagerank", "Rank a graph's nodes by PageRank", *flags,
                  [flags](GraphJob &job) { return runPageRank(job, *flags); });
  addReal(job, "--damping", flags->ranking.damping, 0, 1,
          "a number from 0 to 1",
          "The share of a rank that follows the arcs; by default 0.85");
  addNumber(job, "--iterations", flags->iterations, 0, UINT32_MAX,
            "Exactly this many; with --tolerance, at most this many");
  addReal(job, "--tolerance", flags->tolerance, 0,
          std::numeric_limits<double>::max(), "a number from 0 up",
          "Stop once the scores change by less in all; by default 1e-6");
  addValuesFlag(job, *flags, "its score");
}

void addBetweennessJob(CLI::App &app) {
  auto flags = std::make_shared<BetweennessFlags>();
  CLI::App &job = addGraphJob(
      app, "betweenness", "Rank nodes by the shortest paths through them",
      *flags, [flags](GraphJob &job) { return runBetweenness(job, *flags); });
  addSourceFlags(job, *flags);
  // A --source that took several ids itself would also take GRAPH.
  job.add_option("ID", flags->furtherSources,
                 "Further sources, as in --source 1 2 3");
  addValuesFlag(job, *flags, "its score");
}

} // namespace vyre::run
