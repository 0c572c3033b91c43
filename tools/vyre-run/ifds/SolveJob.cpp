//===- SolveJob.cpp - Finds what valid paths reach ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"
#include "Vyre/Runtime/Ifds/Solver.h"
#include "io/Tsv.h"

namespace vyre::run {
using namespace rt;
using namespace rt::ifds;
namespace {

using Nodes = std::vector<uint32_t>;

struct SolveFlags {
  std::string file, format, paths = "matched";
  std::vector<std::string> sources;
  std::optional<std::string> sourcesFile, targetsFile, pathTo, output;
  bool skipsInvalid = false;
};

/// The two kinds of input differ in how they are read, and name their nodes.
struct JsonInput {
  static constexpr auto read = readProblem;
  Result<Supergraph> upload(const Device &device, bool skipsInvalid) const {
    VYRE_LET(tables, ifds::upload(device, data.tables));
    return Supergraph::explode(Primitives(device), data.layout, tables,
                               skipsInvalid);
  }
  std::string idOf(uint32_t number, char separator = ',') const {
    Node node = data.layout.nodeAt(number);
    return std::to_string(node.proc) + separator + std::to_string(node.block) +
           separator + std::to_string(node.fact);
  }
  std::vector<std::string> namesOf(uint32_t number) const {
    if (data.names.empty())
      return {};
    std::array names = data.names.of(data.layout.nodeAt(number));
    return {names.begin(), names.end()};
  }
  const char *header() const {
    return data.names.empty()
               ? "proc\tblock\tfact\n"
               : "proc\tblock\tfact\tproc_name\tblock_name\tfact_name\n";
  }

  Problem data;
};

struct LabelledInput {
  static constexpr auto read = readLabelledGraph;
  Result<Supergraph> upload(const Device &device, bool) const {
    return Supergraph::upload(Primitives(device), data.graph);
  }
  std::string idOf(uint32_t node, char = ',') const {
    return std::to_string(data.ids[node]);
  }
  std::vector<std::string> namesOf(uint32_t) const { return {}; }
  const char *header() const { return "node\n"; }

  LabelledFile data;
};

template <typename Input>
class SolveJob {
public:
  SolveJob(Session &session, const SolveFlags &flags)
      : session(session), flags(flags) {}

  Status run();

private:
  Status read();
  Status writeRows(OutputFile &output, const Solver &solver) const;
  std::string describe(uint32_t node) const;
  Status reportPath(const Witnesses &witnesses, uint32_t node, Json &json);
  Status reportWitnesses(const Solver &solver);

  Session &session;
  const SolveFlags &flags;
  Input input;
  Nodes seeds, targets;
  std::optional<uint32_t> pathTo;
};

template <typename Input>
Status SolveJob<Input>::read() {
  Progress progress;
  ReadOptions options = tellingOptions(progress, flags.skipsInvalid);
  VYRE_LET(data, Input::read(flags.file, options));
  input.data = std::move(data);
  for (const std::string &id : flags.sources) {
    VYRE_LET(node, about(findNode(input.data, id), flags.file, ": --source"));
    seeds.push_back(node);
  }
  if (flags.sourcesFile) {
    VYRE_LET(nodes, readNodes(*flags.sourcesFile, input.data, options));
    if (nodes.empty())
      return fail(ErrorKind::BadInput, *flags.sourcesFile,
                  ": the file holds no nodes");
    seeds.insert(seeds.end(), nodes.begin(), nodes.end());
  }
  if (seeds.empty())
    seeds = input.data.seeds;
  // A problem has no seeds only if it says so.
  if (seeds.empty() && std::same_as<Input, LabelledInput>)
    return fail(ErrorKind::BadInput, flags.file,
                ": the file has no seeds, so nothing could be reached; name "
                "some with --source or --sources");
  if (flags.targetsFile) {
    VYRE_LET(nodes, readNodes(*flags.targetsFile, input.data, options));
    if (nodes.empty())
      tell("warning: " + *flags.targetsFile + " holds no nodes");
    targets = std::move(nodes);
  }
  if (flags.pathTo) {
    VYRE_LET(node, about(findNode(input.data, *flags.pathTo), flags.file,
                         ": --path-to"));
    pathTo = node;
  }
  return {};
}

template <typename Input>
Status SolveJob<Input>::writeRows(OutputFile &output,
                                  const Solver &solver) const {
  VYRE_LET(nodes, solver.listReached());
  output.write(input.header());
  for (uint32_t node : nodes) {
    std::string row = input.idOf(node, '\t');
    for (std::string &name : input.namesOf(node))
      row += '\t' + tsvCell(std::move(name));
    output.write(row += '\n');
  }
  return {};
}

/// Such as "a.c:3: main: x", which editors can jump to.
template <typename Input>
std::string SolveJob<Input>::describe(uint32_t node) const {
  std::vector<std::string> names = input.namesOf(node);
  if (names.empty())
    return input.idOf(node);
  return oneLine(names[1] + ": " + names[0] + ": " + names[2]);
}

template <typename Input>
Status SolveJob<Input>::reportPath(const Witnesses &witnesses, uint32_t node,
                                   Json &json) {
  VYRE_LET(path,
           about(witnesses.pathTo(node), flags.file, ": ", input.idOf(node)));
  if (session.wantsJson) {
    Json ids, names;
    for (uint32_t step : path) {
      ids.push_back(input.idOf(step));
      if (std::vector<std::string> each = input.namesOf(step); !each.empty())
        names.push_back(each);
    }
    json["path"] = std::move(ids);
    if (!names.empty())
      json["path_names"] = std::move(names);
    return {};
  }
  session.summary << (path.empty() ? "no path to " : "path to ")
                  << input.idOf(node);
  if (!input.namesOf(node).empty())
    session.summary << " (" << describe(node) << ')';
  session.summary << '\n';
  // A line of source code is often several blocks.
  std::string last;
  for (uint32_t step : path)
    if (std::string line = describe(step); line != last)
      session.summary << "  " << (last = line) << '\n';
  return {};
}

template <typename Input>
Status SolveJob<Input>::reportWitnesses(const Solver &solver) {
  VYRE_LET(witnesses, about(solver.witnesses(), flags.file));
  if (pathTo)
    VYRE_TRY(reportPath(witnesses, *pathTo, session.json));
  if (!flags.targetsFile)
    return {};
  Json reached = Json::array();
  for (uint32_t node : targets) {
    VYRE_LET(isReached, solver.isReached(node));
    if (isReached)
      VYRE_TRY(
          reportPath(witnesses, node,
                     reached.emplace_back(Json{{"node", input.idOf(node)}})));
  }
  session.summary << "targets " << targets.size() << ", reached "
                  << reached.size() << '\n';
  session.json["targets"] = std::move(reached);
  return {};
}

template <typename Input>
Status SolveJob<Input>::run() {
  VYRE_LET(output,
           openOutput(session, flags.output,
                      {flags.file, flags.sourcesFile, flags.targetsFile}));
  VYRE_TRY(session.load([&] { return read(); }));
  VYRE_LET(graph, about(session.prepare([&] {
             return input.upload(session.device, flags.skipsInvalid);
           }),
                        flags.file));
  VYRE_LET(solver,
           about(session.prepare([&] { return Solver::prepare(graph); }),
                 flags.file));
  Paths paths = flags.paths == "any"          ? Paths::Any
                : flags.paths == "unbalanced" ? Paths::Unbalanced
                                              : Paths::Matched;
  VYRE_TRY(about(session.run([&] { return solver.solve(seeds, paths); }),
                 flags.file));

  VYRE_LET(reached, solver.countReached());
  session.json = {{"nodes", graph.nodeCount()},
                  {"edges", graph.edgeCount()},
                  {"reached", reached},
                  {"skipped", graph.skipped()}};
  session.summary << "nodes " << graph.nodeCount() << ", edges "
                  << graph.edgeCount() << ", reached " << reached;
  if (flags.skipsInvalid)
    session.summary << ", skipped " << graph.skipped();
  session.summary << '\n';
  if (pathTo || flags.targetsFile)
    VYRE_TRY(reportWitnesses(solver));
  if (!output)
    return {};
  VYRE_TRY(writeRows(*output, solver));
  return output->commit();
}

Status runSolve(Session &session, const SolveFlags &flags) {
  if (flags.format.empty() ? isLabelledGraph(flags.file)
                           : flags.format == "vfg")
    return SolveJob<LabelledInput>(session, flags).run();
  return SolveJob<JsonInput>(session, flags).run();
}

} // namespace

void addSolveJob(CLI::App &ifds) {
  auto flags = std::make_shared<SolveFlags>();
  CLI::App &job =
      addJob(ifds, "solve", "Find the nodes that valid paths reach",
             [flags](Session &session) { return runSolve(session, *flags); });
  job.add_option("FILE", flags->file,
                 "A JSON problem or a .vfg graph, perhaps compressed; - is "
                 "standard input")
      ->required();
  job.add_option("--format", flags->format,
                 "The kind of file, if its name does not tell")
      ->transform(CLI::IsMember({"json", "vfg"}, CLI::ignore_case));
  job.add_option("--paths", flags->paths,
                 "Which paths are valid; by default matched")
      ->transform(
          CLI::IsMember({"matched", "unbalanced", "any"}, CLI::ignore_case));
  job.add_option("--source", flags->sources,
                 "A seed in place of the file's: proc,block,fact or an id; may "
                 "be repeated")
      ->type_name("NODE")
      ->allow_extra_args(false);
  job.add_option("--sources", flags->sourcesFile, "A file of one seed a line")
      ->type_name("FILE");
  job.add_option("--path-to", flags->pathTo, "Print a valid path to this node")
      ->type_name("NODE");
  job.add_option("--targets", flags->targetsFile,
                 "A file of one node a line; print a path to each that is "
                 "reached")
      ->type_name("FILE");
  job.add_option("--output", flags->output, "Write the reached nodes")
      ->type_name("FILE.tsv");
  addSkipFlag(job, flags->skipsInvalid);
}

} // namespace vyre::run
