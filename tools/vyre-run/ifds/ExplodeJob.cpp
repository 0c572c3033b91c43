//===- ExplodeJob.cpp - Builds a problem's supergraph ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"
#include "Vyre/Runtime/Ifds/Supergraph.h"
#include "io/Npy.h"

namespace vyre::run {
using namespace rt;
using namespace rt::ifds;
namespace fs = std::filesystem;
namespace {

struct ExplodeFlags {
  std::string file;
  std::optional<fs::path> output;
  bool skipsInvalid = false;
};

/// The last two are the labels, which only a problem with calls has.
FileNames filesIn(const fs::path &folder) {
  return {folder / "row_ptr.npy", folder / "col_idx.npy",
          folder / "edge_kinds.npy", folder / "edge_sites.npy"};
}

/// No file gets its name before all are whole.
Status save(const Supergraph &graph, const fs::path &folder) {
  VYRE_LET(host, graph.download());
  std::error_code error;
  if (fs::create_directories(folder, error); error)
    return fail(ErrorKind::Io, "cannot make the folder '", folder.string(),
                "': ", error.message());
  FileNames paths = filesIn(folder);
  std::vector<OutputFile> files;
  auto writeNext = [&]<typename T>(const std::vector<T> &values) -> Status {
    VYRE_LET(file, OutputFile::create(paths[files.size()]));
    writeNpy(file, sizeof(T) == 1 ? ScalarType::I8 : ScalarType::I32,
             std::as_bytes(std::span(values)));
    files.push_back(std::move(file));
    return {};
  };
  VYRE_TRY(writeNext(host.csr.offsets));
  VYRE_TRY(writeNext(host.csr.targets));
  if (!host.kinds.empty()) {
    VYRE_TRY(writeNext(host.kinds));
    VYRE_TRY(writeNext(host.sites));
  }
  VYRE_TRY(commitAll(files));
  for (const fs::path &stale : std::span(paths).subspan(files.size()))
    if (fs::remove(stale, error); error)
      return fail(ErrorKind::Io, stale.string(),
                  ": cannot remove these labels of an earlier graph: ",
                  error.message());
  return {};
}

Status runExplode(Session &session, const ExplodeFlags &flags) {
  if (fs::path(flags.file).extension() == ".vfg")
    return fail(ErrorKind::BadInput, flags.file,
                ": a labelled graph is exploded already; use 'ifds solve'");
  if (flags.output == "-")
    return fail(ErrorKind::InvalidArgument,
                "--output: the arrays cannot go to standard output; name a "
                "folder");
  if (flags.output)
    VYRE_TRY(checkOutputs(filesIn(*flags.output), FileNames{flags.file}));
  VYRE_LET(problem, session.load([&] {
    Progress progress;
    return readProblem(flags.file,
                       tellingOptions(progress, flags.skipsInvalid));
  }));
  Primitives primitives(session.device);
  VYRE_LET(tables, session.prepare(
                       [&] { return upload(session.device, problem.tables); }));
  // Later repeats do all phases again, into the memory of the first.
  std::optional<Supergraph> graph;
  auto step = [&]() -> Status {
    if (graph) {
      VYRE_TRY(explode(primitives, problem.layout, tables, graph->buffers(),
                       flags.skipsInvalid));
      return {};
    }
    VYRE_LET(made, Supergraph::explode(primitives, problem.layout, tables,
                                       flags.skipsInvalid));
    graph = made;
    return {};
  };
  VYRE_TRY(about(session.run(step), flags.file));

  session.json = {{"nodes", graph->nodeCount()},
                  {"edges", graph->edgeCount()},
                  {"skipped", graph->skipped()}};
  session.summary << "nodes " << graph->nodeCount() << ", edges "
                  << graph->edgeCount() << ", skipped " << graph->skipped()
                  << '\n';
  return flags.output ? save(*graph, *flags.output) : Status();
}

} // namespace

void addExplodeJob(CLI::App &ifds) {
  auto flags = std::make_shared<ExplodeFlags>();
  CLI::App &job =
      addJob(ifds, "explode", "Build the exploded supergraph of a problem",
             [flags](Session &session) { return runExplode(session, *flags); });
  job.add_option("PROBLEM", flags->file,
                 "A JSON file, perhaps compressed; - is standard input")
      ->required();
  job.add_option("--output", flags->output,
                 "Write row_ptr.npy and col_idx.npy, and with calls "
                 "edge_kinds.npy and edge_sites.npy")
      ->type_name("DIR");
  addSkipFlag(job, flags->skipsInvalid);
}

} // namespace vyre::run
