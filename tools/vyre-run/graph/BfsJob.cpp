//===- BfsJob.cpp - Searches a graph from a file --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"
#include "io/Tsv.h"

namespace vyre::run {
using namespace rt;
namespace {

struct BfsFlags : GraphFlags {
  bool joint = false;
  BatchOptions batch;
  std::optional<uint32_t> maxDepth, kinds;
  std::optional<std::string> pathTo;
};

/// The graph, and the nodes that the flags name.
struct BfsInput {
  const GraphFile &file;
  std::span<const uint32_t> sources;
  std::optional<uint32_t> target;
};

struct Answer {
  std::string source;
  BfsSummary summary;
  /// Empty if there is none.
  std::vector<uint32_t> path;
};

Status writeRows(OutputFile &output, const GraphFile &file,
                 const std::string &source, const BfsResult &result) {
  VYRE_LET(depths, result.depths().download());
  VYRE_LET(parents, result.parents().download());
  std::string start = tsvCell(source) + '\t', row;
  for (uint32_t node = 0; node < depths.size(); ++node) {
    if (depths[node] == unreached)
      continue;
    row = start;
    row.append(tsvCell(file.idOf(node))) += '\t';
    row.append(std::to_string(depths[node])) += '\t';
    row.append(tsvCell(file.idOf(parents[node]))) += '\n';
    output.write(row);
  }
  return {};
}

/// One search after another, into one result.
Result<std::vector<Answer>> searchSingly(Session &session,
                                         const DeviceGraph &graph,
                                         const BfsInput &input, bool joint,
                                         const SearchLimits &limits,
                                         std::optional<OutputFile> &output) {
  VYRE_LET(result, session.prepare([&] {
    return graph.prepareBfs(output || input.target);
  }));
  std::vector<Answer> answers;
  auto record = [&](uint32_t source) -> Status {
    VYRE_LET(summary, result.summarize());
    Answer answer{joint ? "*" : input.file.idOf(source), summary};
    if (input.target) {
      VYRE_LET(path, result.pathTo(*input.target));
      answer.path = std::move(path);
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

Result<std::vector<Answer>> searchInBatches(Session &session,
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
  std::vector<Answer> answers;
  answers.reserve(summaries.size());
  for (size_t i = 0; i < summaries.size(); ++i)
    answers.push_back({input.file.idOf(input.sources[i]), summaries[i]});
  return answers;
}

void reportJson(Json &json, const BfsInput &input,
                const std::vector<Answer> &answers) {
  auto pathOf = [&](const Answer &answer) {
    Json path;
    for (uint32_t node : answer.path)
      path.push_back(input.file.idOf(node));
    return path;
  };
  for (const Answer &answer : answers) {
    Json query = {{"source", answer.source},
                  {"reached", answer.summary.reached},
                  {"max_depth", answer.summary.maxDepth},
                  {"depth_sum", answer.summary.depthSum}};
    if (input.target)
      query["path"] = pathOf(answer);
    json["queries"].push_back(std::move(query));
  }
  // No path counts as the longest.
  auto hops = [](const Answer &answer) { return answer.path.size() - 1; };
  if (input.target)
    json["path"] = pathOf(*std::ranges::min_element(answers, {}, hops));
}

void reportText(std::ostream &text, const BfsInput &input,
                const std::vector<Answer> &answers) {
  const GraphFile &file = input.file;
  for (const auto &[source, summary, path] : answers) {
    text << "source " << oneLine(source) << ": reached " << summary.reached
         << ", max depth " << summary.maxDepth << ", depth sum "
         << summary.depthSum << '\n';
    if (!input.target)
      continue;
    if (path.empty())
      text << "  no path to " << oneLine(file.idOf(*input.target));
    for (size_t i = 0; i < path.size(); ++i)
      text << (i ? " -> " : "  path ") << oneLine(file.idOf(path[i]));
    text << '\n';
  }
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
    output->write("source\tnode\tdepth\tparent\n");
  SearchLimits limits{flags.kinds.value_or(UINT32_MAX),
                      flags.maxDepth.value_or(UINT32_MAX)};
  // A batch keeps no parents.
  bool isBatch = input.sources.size() > 1 && !flags.joint &&
                 flags.batch.batchSize != 1 && !output && !input.target;
  VYRE_LET(answers, about(isBatch ? searchInBatches(session, graph, input,
                                                    limits, flags.batch)
                                  : searchSingly(session, graph, input,
                                                 flags.joint, limits, output),
                          job.path));
  if (session.wantsJson)
    reportJson(session.json, input, answers);
  else
    reportText(session.summary, input, answers);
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
}

} // namespace vyre::run
