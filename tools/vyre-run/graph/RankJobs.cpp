//===- RankJobs.cpp - PageRank and betweenness ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SharedJob.h"

#include <cmath>
#include <limits>

namespace vyre::run {
using namespace rt;
namespace {

struct PageRankFlags : GraphFlags {
  PageRankOptions options() const {
    return {ranking.damping, iterations.value_or(ranking.maxIterations),
            tolerance.value_or(iterations ? 0 : ranking.tolerance)};
  }

  PageRankOptions ranking;
  std::optional<uint32_t> iterations;
  std::optional<double> tolerance;
};

struct BetweennessFlags : GraphFlags {
  std::vector<std::string> furtherSources;
};

/// The last row stands for the nodes that are omitted.
Status reportScores(GraphJob &job, const Buffer<double> &buffer) {
  VYRE_LET(scores, buffer.download());
  std::vector<Scored> top = findTop(scores, 0);
  std::vector<std::string> ids(top.size());
  std::ranges::transform(top, ids.begin(),
                         [&](Scored each) { return job.file.idOf(each.node); });
  reportTop(job.session, top, ids);
  return job.finish([&](const std::string &, std::optional<uint32_t> row) {
    return formatReal(row ? scores[*row] : scores.back());
  });
}

Status runPageRank(GraphJob &job, const PageRankFlags &flags) {
  PageRankOptions options = flags.options();
  VYRE_TRY(addIsolatedRows(job));
  options.extraNodes = job.omittedNodes();
  VYRE_LET(ranks, job.run([&](const DeviceGraph &graph) {
    return graph.pageRank(options);
  }));
  reportIterations(job.session, options, ranks);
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
  addRankFlags(job, *flags, [&flags = *flags](SharedJob &job) {
    return runSharedPageRank(job, flags.options());
  });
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
