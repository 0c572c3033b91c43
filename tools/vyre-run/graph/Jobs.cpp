//===- Jobs.cpp - What the jobs on graphs share ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Distributed.h"
#include "SharedJob.h"

namespace vyre::run {
using namespace rt;

Result<GraphJob> GraphJob::load(Session &session, const GraphFlags &flags) {
  VYRE_LET(output, openOutput(session, flags.output,
                              {flags.file.path, flags.file.nodesPath,
                               flags.sourcesFile}));
  VYRE_LET(file, readGraphFile(flags.file));
  reportSize(session, file.nodeCount(), file.csr.arcCount());

  GraphJob job{session,
               flags.file.path.value_or(""),
               std::move(file),
               {},
               std::move(output)};
  for (const std::string &id : flags.sources) {
    VYRE_LET(node, job.resolve("--source", id));
    job.sources.push_back(node);
  }
  if (flags.sourcesFile) {
    VYRE_LET(nodes, readSources(*flags.sourcesFile, job.file));
    job.sources.insert(job.sources.end(), nodes.begin(), nodes.end());
  }
  return job;
}

Result<uint32_t> GraphJob::resolve(std::string_view flag,
                                   const std::string &id) {
  return about(file.resolve(id), path, ": ", flag);
}

Result<DeviceGraph> GraphJob::upload() {
  Csr &csr = file.csr;
  VYRE_LET(graph, session.prepare([&] {
    return about(DeviceGraph::upload(Primitives(session.device), csr), path);
  }));
  csr = {.offsets = std::move(csr.offsets)};
  return std::move(graph);
}

Status GraphJob::finish(const NodeValue &valueOf) {
  if (!output)
    return {};
  writeNodeValues(*output, file, valueOf);
  return output->commit();
}

CLI::App &addGraphJob(CLI::App &app, const std::string &name,
                      const std::string &description, GraphFlags &flags,
                      std::function<Status(GraphJob &)> body, bool hasWeights) {
  auto start = [&flags, body = std::move(body)](Session &session) -> Status {
    if (session.ranks) {
      VYRE_LET(job,
               session.load([&] { return SharedJob::load(session, flags); }));
      return flags.sharedBody(job);
    }
    VYRE_LET(job, session.load([&] { return GraphJob::load(session, flags); }));
    return body(job);
  };
  CLI::App &job = addJob(app, name, description, start);
  job.add_option("GRAPH", flags.file.path,
                 "A graph file, perhaps compressed; - is standard input")
      ->required();
  addReadingFlags(job, flags.file, hasWeights);
  return job;
}

void addSourceFlags(CLI::App &job, GraphFlags &flags) {
  CLI::App &sources = *job.add_option_group("Sources")->require_option();
  sources.add_option("--source", flags.sources, "A node; may be repeated")
      ->type_name("ID")
      ->allow_extra_args(false);
  sources.add_option("--sources", flags.sourcesFile, "A file of one id a line")
      ->type_name("FILE");
}

CLI::Option *addRankFlags(CLI::App &job, GraphFlags &flags,
                          std::function<Status(SharedJob &)> body) {
  flags.sharedBody = std::move(body);
  CLI::Option *shared =
      job.add_flag(distributedFlag)
          ->description("Share the graph among the ranks of mpirun; GRAPH may "
                        "then be a folder of edge lists");
  job.add_flag("--traffic", flags.wantsTraffic,
               "Print each rank's share, and what each round sends")
      ->needs(shared);
  return shared;
}

void addValuesFlag(CLI::App &job, GraphFlags &flags, const std::string &value) {
  job.add_option("--output", flags.output, "Write each node and " + value)
      ->type_name("FILE.tsv");
}

void addGraphJobs(CLI::App &app) {
  addBfsJob(app);
  addSsspJob(app);
  addComponentsJob(app);
  addPageRankJob(app);
  addTrianglesJob(app);
  addBetweennessJob(app);
}

} // namespace vyre::run
