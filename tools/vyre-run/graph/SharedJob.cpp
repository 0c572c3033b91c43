//===- SharedJob.cpp - Jobs on a graph that ranks share -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SharedJob.h"
#include "../Progress.h"
#include "Reports.h"
#include "io/Dealing.h"
#include "io/Numbers.h"

namespace vyre::run {
using namespace rt;

/// It could replace a shard, and the next run would take it for one.
static Status refuseOutputAmongShards(const std::string &output,
                                      const std::string &graph) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::path file = fs::weakly_canonical(fs::absolute(output, error), error);
  if (output != "-" && fs::equivalent(file.parent_path(), graph, error))
    return fail(ErrorKind::InvalidArgument, output,
                ": the output would be among the shards; write it elsewhere");
  return {};
}

Result<SharedJob> SharedJob::load(Session &session, const GraphFlags &flags) {
  const Ranks &ranks = *session.ranks;
  std::string path = flags.file.path.value_or("");
  std::optional<OutputFile> output;
  if (ranks.rank() == 0) {
    if (flags.output)
      VYRE_TRY(refuseOutputAmongShards(*flags.output, path));
    VYRE_LET(opened,
             openOutput(session, flags.output,
                        {path, flags.file.nodesPath, flags.sourcesFile}));
    output = std::move(opened);
  }
  VYRE_LET(file, [&] {
    Progress progress;
    GraphFileOptions options = flags.file.options;
    if (ranks.rank() == 0)
      options.progress = std::bind_front(&Progress::update, &progress);
    return SharedGraphFile::read(ranks, path, options);
  }());
  for (const GraphFileWarning &warning : file.warnings)
    tell("warning: " + warning.message);
  if (flags.file.nodesPath)
    VYRE_TRY(file.readNodes(*flags.file.nodesPath));

  SharedJob job{session, ranks,           flags,
                path,    std::move(file), std::move(output)};
  for (const std::string &id : flags.sources) {
    VYRE_LET(node, job.resolve("--source", id));
    job.sources.push_back(node);
  }
  if (flags.sourcesFile) {
    VYRE_LET(nodes, job.file.readSources(*flags.sourcesFile));
    job.sources.insert(job.sources.end(), nodes.begin(), nodes.end());
  }
  return job;
}

Result<uint64_t> SharedJob::resolve(std::string_view flag,
                                    const std::string &id) {
  return about(file.resolve(id), path, ": ", flag);
}

Result<PartitionedGraph> SharedJob::partition() {
  EdgeShare share = std::exchange(file.share, {file.share.nodeCount});
  VYRE_LET(graph, session.prepare([&] {
    return about(PartitionedGraph::build(Primitives(session.device), ranks,
                                         std::move(share)),
                 path);
  }));
  reportSize(session, file.nodeCount(), graph.arcCount());
  session.json["ranks"] = ranks.count();
  if (flags.wantsTraffic)
    graph.observe([this](const Round &round) { rounds.push_back(round); });
  return std::move(graph);
}

Status SharedJob::run(const std::function<Status()> &step,
                      const std::function<void()> &discard) {
  // No rank's clock starts before the last one is ready.
  auto restart = [&]() -> Status {
    discard();
    rounds.clear();
    VYRE_TRY(ranks.announce());
    return {};
  };
  VYRE_TRY(restart());
  return about(session.run(step, restart), path);
}

SharedJob::Texts SharedJob::idsOf(std::span<const uint64_t> nodes) {
  return file.idsOf(nodes.first(ranks.rank() == 0 ? nodes.size() : 0));
}

Status SharedJob::forEachWindow(
    uint64_t end,
    const std::function<Status(std::span<const uint64_t>)> &visit) {
  return detail::inBatches(ranks, ranks.rank() == 0 ? end : 0,
                           [&](uint64_t first, uint64_t last) {
                             std::vector<uint64_t> nodes(last - first);
                             std::iota(nodes.begin(), nodes.end(), first);
                             return visit(nodes);
                           });
}

Status SharedJob::writeValues(
    const std::function<Texts(std::span<const uint64_t>)> &valuesOf,
    const std::function<std::string(const std::string &)> &isolated) {
  if (!flags.output)
    return {};
  std::optional<uint64_t> sparseRows = file.sparseRows();
  // The last of the declared ids that is written.
  uint64_t last = 0;
  auto writeOmitted = [&](uint64_t end) {
    while (++last < end) {
      std::string id = std::to_string(last);
      output->write(valueRow(id, isolated(id)));
    }
  };
  if (output)
    output->write(valueHeader);
  VYRE_TRY(forEachWindow(sparseRows.value_or(file.share.nodeCount),
                         [&](std::span<const uint64_t> nodes) -> Status {
                           VYRE_LET(ids, idsOf(nodes));
                           VYRE_LET(values, valuesOf(nodes));
                           for (size_t i = 0; i < nodes.size(); ++i) {
                             if (sparseRows)
                               writeOmitted(*detail::parseCount(ids[i]));
                             output->write(valueRow(ids[i], values[i]));
                           }
                           return {};
                         }));
  if (sparseRows && output)
    writeOmitted(file.nodeCount() + 1);
  return {};
}

static Status reportTraffic(SharedJob &job, const PartitionedGraph &graph) {
  const Partition &partition = graph.partition();
  uint64_t padding = std::ranges::count(partition.ghosts, noSlot);
  VYRE_LET(shares, job.ranks.announce({}, {partition.ownCount(),
                                           graph.forward().targets.size(),
                                           partition.ghosts.size() - padding}));
  std::ostream &text = job.session.summary;
  for (size_t rank = 0; rank < shares.size(); ++rank) {
    auto [nodes, arcs, ghosts] = shares[rank].tally;
    job.session.json["shares"].push_back(
        {{"nodes", nodes}, {"edges", arcs}, {"ghosts", ghosts}});
    text << "rank " << rank << ": nodes " << nodes << ", edges " << arcs
         << ", ghosts " << ghosts << '\n';
  }
  Json &list = job.session.json["rounds"] = Json::array();
  for (auto [name, own] : job.rounds) {
    VYRE_LET(sums, job.ranks.sum({own.bytes, own.messages}));
    list.push_back({{"round", name},
                    {"bytes", sums[0]},
                    {"messages", sums[1]},
                    {"notices", own.notices}});
    text << name << ": bytes " << sums[0] << ", messages " << sums[1]
         << ", notices " << own.notices << '\n';
  }
  return {};
}

Status SharedJob::finish(const PartitionedGraph &graph) {
  if (flags.wantsTraffic)
    VYRE_TRY(reportTraffic(*this, graph));
  // No rank has failed.
  VYRE_TRY(ranks.announce());
  return output ? output->commit() : Status();
}

} // namespace vyre::run
