//===- ExtractJob.cpp - Finds the cheapest terms of an e-graph ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"
#include "Vyre/Runtime/EGraph/DeviceEGraph.h"

namespace vyre::run {
using namespace rt;
using namespace rt::egraph;
namespace {

struct ExtractFlags {
  std::string file;
  std::optional<std::string> output, cost;
  bool isExact = false;
  double seconds = 10;
};

void reportJson(Json &json, const EGraphFile &file,
                const Extraction &extraction) {
  json["cost"] = file.roots.empty() ? Json() : Json(extraction.total);
  // The names are distinct, and inserting would search all for each.
  Json::object_t choices;
  choices.reserve(extraction.choices.size());
  for (const Choice &choice : extraction.choices)
    if (choice.row != noId)
      choices.emplace_back(file.classNames[choice.id],
                           file.nodeNames[choice.row]);
  json["choices"] = std::move(choices);
}

void reportText(std::ostream &text, const EGraphFile &file,
                const ExactExtraction &extraction, const ExtractFlags &flags) {
  if (file.roots.empty()) {
    auto hasTerm = [](const Choice &choice) { return choice.row != noId; };
    text << "no roots; " << std::ranges::count_if(extraction.choices, hasTerm)
         << " of " << extraction.choices.size()
         << " classes have a finite term, whose nodes --json lists\n";
    return;
  }
  Terms terms = formatTerms(file.snapshot, extraction, file.roots);
  text << "cost " << formatCost(extraction.total)
       << (!flags.isExact ? ""
           : extraction.isOptimal
               ? ", optimal"
               : ", not proved optimal within the time limit")
       << '\n';
  for (size_t i = 0; i < terms.shared.size(); ++i)
    text << "let $" << i + 1 << " = " << terms.shared[i] << '\n';
  for (size_t i = 0; i < terms.roots.size(); ++i)
    text << (flags.cost == "dag"
                 ? "root " + oneLine(file.classNames[file.roots[i]]) + ": " +
                       terms.roots[i] + '\n'
                 : describeRoot(file, extraction, file.roots[i],
                                terms.roots[i]));
}

Result<ExactExtraction> extractBy(DeviceEGraph &graph, const EGraphFile &file,
                                  const ExtractFlags &flags) {
  auto unproved = [](Extraction found) {
    return ExactExtraction{std::move(found)};
  };
  Result<Extraction> tree = graph.extract(file.roots, file.classNames);
  if (flags.cost != "dag")
    return std::move(tree).map(unproved);
  // A term that has no cost as a tree may still have one here.
  std::vector<std::vector<uint32_t>> starts;
  if (tree)
    starts.push_back(rowsOfTerms(file.snapshot, *tree, file.roots));
  else if (tree.error().kind != ErrorKind::InvalidArgument)
    return tl::unexpected(tree.error());
  VYRE_LET(found,
           extractDag(file.snapshot, file.roots, starts, file.classNames));
  if (!flags.isExact)
    return unproved(std::move(found));
  return extractExactly(file.snapshot, file.roots, found, flags.seconds);
}

Status runExtract(Session &session, const ExtractFlags &flags) {
  VYRE_LET(output, openOutput(session, flags.output, {flags.file}));
  VYRE_LET(file, session.load([&] { return readWithProgress(flags.file); }));
  if (flags.cost == "dag" && file.roots.empty())
    return fail(ErrorKind::BadInput, flags.file,
                ": --cost dag counts the nodes that the roots need, but there "
                "are no 'root_eclasses'");
  auto upload = [&] {
    return DeviceEGraph::upload(Primitives(session.device), file.snapshot);
  };
  VYRE_LET(graph, about(session.prepare(upload), flags.file));
  ExactExtraction extraction;
  auto extract = [&] {
    return rt::detail::catchOutOfMemory(
               [&] { return extractBy(graph, file, flags); })
        .map([&](ExactExtraction found) { extraction = std::move(found); });
  };
  VYRE_TRY(about(session.run(extract), flags.file));
  if (session.wantsJson)
    reportJson(session.json, file, extraction);
  else
    reportText(session.summary, file, extraction, flags);
  if (flags.isExact)
    session.json["optimal"] = extraction.isOptimal;
  if (!output)
    return {};

  std::vector<ClassId> wanted = file.roots;
  for (const Choice &choice : extraction.choices)
    if (file.roots.empty() && choice.row != noId)
      wanted.push_back(choice.id);
  file.keep(rowsOfTerms(file.snapshot, extraction, wanted));
  return save(file, *output, *flags.output);
}

} // namespace

void addExtractJob(CLI::App &egraph) {
  auto flags = std::make_shared<ExtractFlags>();
  CLI::App &job =
      addJob(egraph, "extract", "Find the cheapest term of each class",
             [flags](Session &session) { return runExtract(session, *flags); });
  addFileArgument(job, flags->file);
  job.add_option("--cost", flags->cost,
                 "tree counts a node for each use, and dag once")
      ->check(CLI::IsMember({"tree", "dag"}))
      ->default_str("tree");
  CLI::Option *exact =
      job.add_flag("--exact", flags->isExact,
                   "With --cost dag, have the solver cbc find the optimum");
  addReal(job, "--time-limit", flags->seconds, 0, 1e9,
          "seconds from 0 to 1000000000", "Stop the solver after this long")
      ->type_name("SECONDS")
      ->default_str("10")
      ->needs(exact);
  job.parse_complete_callback([flags] {
    if (flags->isExact && flags->cost != "dag")
      throw CLI::RequiresError("--exact", "--cost dag");
  });
  addOutputFlag(job, flags->output, "the chosen nodes");
}

} // namespace vyre::run
