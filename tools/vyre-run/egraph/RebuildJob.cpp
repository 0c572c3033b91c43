//===- RebuildJob.cpp - Closes an e-graph under congruence ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"
#include "Vyre/Runtime/EGraph/DeviceEGraph.h"

namespace vyre::run {
using namespace rt;
using namespace rt::egraph;
namespace {

struct RebuildFlags {
  std::string file;
  std::optional<std::string> unions, output;
};

Status runRebuild(Session &session, const RebuildFlags &flags) {
  VYRE_LET(output,
           openOutput(session, flags.output, {flags.file, flags.unions}));
  VYRE_LET(file, session.load([&] { return readWithProgress(flags.file); }));
  VYRE_LET(unions, session.load([&] {
    return flags.unions ? readUnions(*flags.unions, file)
                        : std::vector<ClassPair>();
  }));
  if (flags.unions && unions.empty())
    tell("warning: " + *flags.unions + " holds no unions");

  file.separateNamesakes();
  Primitives primitives(session.device);
  std::optional<DeviceEGraph> graph;
  auto upload = [&] {
    graph.reset();
    return DeviceEGraph::upload(primitives, file.snapshot)
        .map([&](DeviceEGraph fresh) { graph = std::move(fresh); });
  };
  VYRE_TRY(about(session.prepare(upload), flags.file));
  Counts before = graph->counts();
  Closure closure;
  auto rebuild = [&] {
    return graph->rebuild(unions).map(
        [&](Closure found) { closure = std::move(found); });
  };
  VYRE_TRY(about(session.run(rebuild, upload), flags.file));

  VYRE_LET(changed, output || !file.classTypes.empty()
                        ? closure.equivalences()
                        : std::vector<ClassPair>());
  VYRE_TRY(about(file.checkTypes(changed), flags.unions.value_or(flags.file)));
  session.json = {{"nodes", closure.nodeCount()},
                  {"classes", closure.classCount()}};
  session.summary << "nodes " << closure.nodeCount() << ", classes "
                  << closure.classCount() << " (before: " << before.rows
                  << " and " << before.classes << ")\n";
  if (!output)
    return {};
  VYRE_LET(rows, closure.distinctRows());
  VYRE_TRY(graph->download(file.snapshot));
  file.keep(rows);
  renameClasses(file, changed);
  return save(file, *output, *flags.output);
}

} // namespace

void addRebuildJob(CLI::App &egraph) {
  auto flags = std::make_shared<RebuildFlags>();
  CLI::App &job =
      addJob(egraph, "rebuild", "Close an e-graph under congruence",
             [flags](Session &session) { return runRebuild(session, *flags); });
  addFileArgument(job, flags->file);
  job.add_option("--unions", flags->unions,
                 "Classes to unite first, a tab-separated pair a line")
      ->type_name("FILE");
  addOutputFlag(job, flags->output, "the closed e-graph");
}

} // namespace vyre::run
