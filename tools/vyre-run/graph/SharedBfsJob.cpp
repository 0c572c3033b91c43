//===- SharedBfsJob.cpp - Searches a graph that ranks share ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports.h"
#include "SharedJob.h"
#include "io/Dealing.h"

namespace vyre::run {
using namespace rt;

static Status writeReached(SharedJob &job, const PartitionedGraph &graph,
                           const std::string &source,
                           const PartitionedBfs &result) {
  VYRE_LET(ownDepths, result.depths().download());
  VYRE_LET(ownParents, graph.parents(result));
  const detail::Starts &starts = graph.partition().starts;
  auto write = [&](std::span<const uint64_t> window) -> Status {
    VYRE_LET(depths, detail::lookUp(job.ranks, starts, ownDepths, window));
    std::vector<uint64_t> nodes;
    for (size_t i = 0; i < window.size(); ++i)
      if (depths[i] != unreached)
        nodes.push_back(window[i]);
    std::erase(depths, unreached);
    VYRE_LET(parents, detail::lookUp(job.ranks, starts, ownParents, nodes));
    VYRE_LET(ids, job.idsOf(nodes));
    VYRE_LET(parentIds, job.idsOf(parents));
    for (size_t i = 0; i < nodes.size(); ++i)
      job.output->write(searchRow(source, ids[i], depths[i], parentIds[i]));
    return {};
  };
  return job.forEachWindow(graph.nodeCount(), write);
}

Status runSharedBfs(SharedJob &job, const BfsFlags &flags) {
  Session &session = job.session;
  std::optional<uint64_t> target;
  std::optional<std::string> targetId;
  if (flags.pathTo) {
    VYRE_LET(node, job.resolve("--path-to", *flags.pathTo));
    VYRE_LET(ids, job.file.idsOf({&node, 1}));
    target = node;
    targetId = ids[0];
  }
  VYRE_LET(graph, job.partition());
  VYRE_LET(result, session.prepare([&] {
    return about(graph.prepareBfs(flags.output || target), job.path);
  }));
  if (job.output)
    job.output->write(searchHeader);

  std::vector<SearchAnswer> answers;
  auto record = [&](uint64_t source) -> Status {
    VYRE_LET(ids, job.file.idsOf({&source, 1}));
    SearchAnswer answer{flags.joint ? "*" : ids[0], result.reached,
                        result.maxDepth, result.depthSum};
    if (target) {
      VYRE_LET(nodes, graph.pathTo(result, *target));
      VYRE_LET(path, job.idsOf(nodes));
      answer.path = std::move(path);
    }
    if (flags.output)
      VYRE_TRY(writeReached(job, graph, answer.source, result));
    answers.push_back(std::move(answer));
    return {};
  };
  std::span sources = job.sources;
  size_t each = flags.joint ? sources.size() : 1;
  VYRE_TRY(job.run([&]() -> Status {
    bool isFirstRepeat = answers.empty();
    for (size_t i = 0; i < sources.size(); i += each) {
      VYRE_TRY(graph.bfs(sources.subspan(i, each), result, flags.limits()));
      if (isFirstRepeat)
        VYRE_TRY(session.untimed([&] { return record(sources[i]); }));
    }
    return {};
  }));
  reportSearches(session, answers, targetId);
  return job.finish(graph);
}

} // namespace vyre::run
