//===- BfsJob.cpp - Searches a graph from a file --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SharedJob.h"

namespace vyre::run {
using namespace rt;
namespace {

/// The graph, and the nodes that the flags name.
struct BfsInput {
  const GraphFile &file;
  std::span<const uint32_t> sources;
  std::optional<uint32_t> target;
};

SearchAnswer answerOf(std::string source, const BfsSummary &summary) {
  return {std::move(source), summary.reached, summary.maxDepth,
          summary.depthSum};
}

Status writeRows(OutputFile &output, const GraphFile &file,
                 const std::string &source, const BfsResult &result) {
  VYRE_LET(depths, result.depths().download());
  VYRE_LET(parents, result.parents().download());
  for (uint32_t node = 0; node < depths.size(); ++node)
    if (depths[node] != unreached)
      output.write(searchRow(source, file.idOf(node), depths[node],
                             file.idOf(parents[node])));
  return {};
}

/// One search after another, into one result.
Result<std::vector<SearchAnswer>>
searchSingly(Session &session, const DeviceGraph &graph, const BfsInput &input,
             bool joint, const SearchLimits &limits,
             std::optional<OutputFile> &output) {
  VYRE_LET(result, session.prepare([&] {
    return graph.prepareBfs(output || input.target);
  }));
  std::vector<SearchAnswer> answers;
  auto record = [&](uint32_t source) -> Status {
    VYRE_LET(summary, result.summarize());
    SearchAnswer answer =
        answerOf(joint ? "*" : input.file.idOf(source), summary);
    if (input.target) {
      VYRE_LET(path, result.pathTo(*input.target));
      for (uint32_t node : path)
        answer.path.push_back(input.file.idOf(node));
    }
    if (output)
      VYRE_TRY(writeRows(*output, input.file, answer.source, result));
    answers.push_back(std::move(answer));
    return {};
  };

  std::span sources = input.sources;
  size_t each = joint ? sources.size() : 1;
  VYRE_TRY(session.run([&]() -> Status {
    bool isFirstRepeat = answers.empty();
    for (size_t i = 0; i < sources.size(); i += each) {
      VYRE_TRY(graph.bfs(sources.subspan(i, each), result, limits));
      if (isFirstRepeat)
        VYRE_TRY(session.untimed([&] { return record(sources[i]); }));
    }
    return {};
  }));
  return answers;
}

Result<std::vector<SearchAnswer>> searchInBatches(Session &session,
                                                  const DeviceGraph &graph,
                                                  const BfsInput &input,
                                                  const SearchLimits &limits,
                                                  const BatchOptions &options) {
  VYRE_LET(result, session.prepare([&] {
    return graph.prepareBfsBatch(input.sources.size());
  }));
  VYRE_TRY(session.run(
      [&] { return graph.bfsBatch(input.sources, result, limits, options); }));
  VYRE_LET(summaries, result.summarize());
  std::vector<SearchAnswer> answers;
  answers.reserve(summaries.size());
  for (size_t i = 0; i < summaries.size(); ++i)
    answers.push_back(
        answerOf(input.file.idOf(input.sources[i]), summaries[i]));
  return answers;
}

Status runBfs(GraphJob &job, const BfsFlags &flags) {
  Session &session = job.session;
  std::optional<OutputFile> &output = job.output;
  BfsInput input{job.file, job.sources};
  if (flags.pathTo) {
    VYRE_LET(node, job.resolve("--path-to", *flags.pathTo));
    input.target = node;
  }
  VYRE_LET(graph, job.upload());

  if (output)
    output->write(searchHeader);
  SearchLimits limits = flags.limits();
  // A batch keeps no parents.
  bool isBatch = input.sources.size() > 1 && !flags.joint &&
                 flags.batch.batchSize != 1 && !output && !input.target;
  VYRE_LET(answers, about(isBatch ? searchInBatches(session, graph, input,
                                                    limits, flags.batch)
                                  : searchSingly(session, graph, input,
                                                 flags.joint, limits, output),
                          job.path));
  reportSearches(session, answers,
                 input.target ? std::optional(job.file.idOf(*input.target))
                              : std::nullopt);
  return output ? output->commit() : Status();
}

} // namespace

void addBfsJob(CLI::App &app) {
  auto flags = std::make_shared<BfsFlags>();
  CLI::App &job =
      addGraphJob(app, "bfs", "Search a graph breadth first", *flags,
                  [flags](GraphJob &job) { return runBfs(job, *flags); });
  addSourceFlags(job, *flags);
  job.add_flag("--joint", flags->joint, "One search from all sources together");
  addNumber(job, "--batch-size", flags->batch.batchSize, 1, UINT32_MAX,
            "The most sources in one launch; 1 runs single searches");
  addNumber(job, "--max-depth", flags->maxDepth, 0, UINT32_MAX,
            "Go at most this many hops");
  addNumber(job, "--kinds", flags->kinds, 0, UINT32_MAX,
            "Follow only edges with one of these bits: 5, 0x5 or 0b101")
      ->type_name("MASK")
      ->needs("--kind-column");
  job.add_option("--path-to", flags->pathTo,
                 "Print a shortest path to this node from each source")
      ->type_name("ID");
  job.add_option("--output", flags->output,
                 "Write source, node, depth and parent of each reached node")
      ->type_name("FILE.tsv");
  addRankFlags(job, *flags, [&flags = *flags](SharedJob &job) {
    return runSharedBfs(job, flags);
  });
}

} // namespace vyre::run
