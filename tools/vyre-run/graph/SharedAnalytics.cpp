//===- SharedAnalytics.cpp - Components and PageRank ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports.h"
#include "SharedJob.h"
#include "io/Dealing.h"

namespace vyre::run {
using namespace rt;

/// For each own node, the members of the component that it is the first of.
static Result<std::vector<uint64_t>>
countMembers(const Ranks &ranks, const Partition &partition,
             std::vector<uint64_t> labels) {
  struct Run {
    uint64_t label, length;
  };
  std::ranges::sort(labels);
  std::vector<uint64_t> sizes(labels.size());
  uint64_t length = 0;
  VYRE_TRY(detail::scatter<Run>(
      ranks, labels.size(),
      [&](size_t i, auto send) {
        ++length;
        if (i + 1 == labels.size() || labels[i + 1] != labels[i])
          send(partition.ownerOf(labels[i]),
               {labels[i], std::exchange(length, 0)});
      },
      [&](std::span<const Run> runs) {
        for (Run run : runs)
          sizes[run.label - partition.firstNode()] += run.length;
      }));
  return sizes;
}

Status runSharedComponents(SharedJob &job) {
  VYRE_LET(graph, job.partition());
  Result<Buffer<uint64_t>> found;
  VYRE_TRY(job.run(
      [&] { return (found = graph.components()).map([](const auto &) {}); },
      [&] { found = {}; }));
  VYRE_LET(labels, found->download());
  VYRE_LET(sizes, countMembers(job.ranks, graph.partition(), labels));
  Ranks::Tally own = {};
  for (uint64_t size : sizes)
    own = {own[0] + (size != 0), std::max(own[1], size)};
  VYRE_LET(notices, job.ranks.announce({}, own));
  uint64_t count = job.omittedNodes(), largest = count > 0;
  for (const Ranks::Notice &notice : notices) {
    count += notice.tally[0];
    largest = std::max(largest, notice.tally[1]);
  }
  reportComponents(job.session, count, largest);

  VYRE_TRY(job.writeValues(
      [&](std::span<const uint64_t> nodes) -> SharedJob::Texts {
        VYRE_LET(leaders, detail::lookUp(job.ranks, graph.partition().starts,
                                         labels, nodes));
        return job.idsOf(leaders);
      },
      [](const std::string &id) { return id; }));
  return job.finish(graph);
}

Status runSharedPageRank(SharedJob &job, PageRankOptions options) {
  VYRE_TRY(addIsolatedRows(job));
  options.extraNodes = job.omittedNodes();
  VYRE_LET(graph, job.partition());
  Result<PageRanks> found;
  VYRE_TRY(job.run(
      [&] {
        return (found = graph.pageRank(options)).map([](const auto &) {});
      },
      [&] { found = {}; }));
  reportIterations(job.session, options, *found);

  VYRE_LET(scores, found->scores.download());
  VYRE_LET(top, detail::join(job.ranks,
                             findTop(scores, graph.partition().firstNode())));
  keepTop(top);
  std::vector<uint64_t> best(top.size());
  std::ranges::transform(top, best.begin(), &Scored::node);
  VYRE_LET(ids, job.file.idsOf(best));
  reportTop(job.session, top, ids);

  VYRE_TRY(job.writeValues(
      [&](std::span<const uint64_t> nodes) -> SharedJob::Texts {
        VYRE_LET(values, detail::lookUp(job.ranks, graph.partition().starts,
                                        scores, nodes));
        std::vector<std::string> texts(values.size());
        std::ranges::transform(values, texts.begin(), formatReal);
        return texts;
      },
      [&](const std::string &) { return formatReal(found->extraScore); }));
  return job.finish(graph);
}

} // namespace vyre::run
