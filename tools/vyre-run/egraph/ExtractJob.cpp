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
  std::optional<std::string> output;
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
                const Extraction &extraction) {
  if (file.roots.empty()) {
    auto hasTerm = [](const Choice &choice) { return choice.row != noId; };
    text << "no roots; " << std::ranges::count_if(extraction.choices, hasTerm)
         << " of " << extraction.choices.size()
         << " classes have a finite term, whose nodes --json lists\n";
    return;
  }
  Terms terms = formatTerms(file.snapshot, extraction, file.roots);
  text << "cost " << formatCost(extraction.total) << '\n';
  for (size_t i = 0; i < terms.shared.size(); ++i)
    text << "let $" << i + 1 << " = " << terms.shared[i] << '\n';
  for (size_t i = 0; i < terms.roots.size(); ++i)
    text << describeRoot(file, extraction, file.roots[i], terms.roots[i]);
}

Status runExtract(Session &session, const ExtractFlags &flags) {
  VYRE_LET(output, openOutput(session, flags.output, {flags.file}));
  VYRE_LET(file, session.load([&] { return readWithProgress(flags.file); }));
  auto upload = [&] {
    return DeviceEGraph::upload(Primitives(session.device), file.snapshot);
  };
  VYRE_LET(graph, about(session.prepare(upload), flags.file));
  Extraction extraction;
  auto extract = [&] {
    return graph.extract(file.roots, file.classNames)
        .map([&](Extraction found) { extraction = std::move(found); });
  };
  VYRE_TRY(about(session.run(extract), flags.file));
  if (session.wantsJson)
    reportJson(session.json, file, extraction);
  else
    reportText(session.summary, file, extraction);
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
  addOutputFlag(job, flags->output, "the chosen nodes");
}

} // namespace vyre::run
