//===- Jobs.cpp - vyre-run egraph -----------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"

#include "../Progress.h"

#include <charconv>

namespace vyre::run {
using namespace rt;
using namespace rt::egraph;

Result<EGraphFile> readWithProgress(const std::string &path) {
  Progress progress;
  return readEGraph(path, std::bind_front(&Progress::update, &progress));
}

void addFileArgument(CLI::App &job, std::string &path) {
  job.add_option("FILE", path,
                 "JSON of egraph-serialize, perhaps compressed; - is standard "
                 "input")
      ->required();
}

void addOutputFlag(CLI::App &job, std::optional<std::string> &path,
                   const std::string &content) {
  job.add_option("--output", path,
                 "Write " + content + " as JSON, or for Graphviz if .dot")
      ->type_name("FILE");
}

Status save(const EGraphFile &graph, OutputFile &output,
            const std::string &path) {
  VYRE_TRY(writeEGraph(output, graph, formatOf(path)));
  return output.commit();
}

void renameClasses(EGraphFile &file,
                   std::span<const ClassPair> representatives) {
  for (ClassId &root : file.roots) {
    auto found =
        std::ranges::lower_bound(representatives, root, {}, &ClassPair::left);
    if (found != representatives.end() && found->left == root)
      root = found->right;
  }
  for (auto [id, smallest] : representatives)
    if (id < file.classData.size() && file.classData[smallest].empty())
      file.classData[smallest] = file.classData[id];
}

std::string formatCost(double cost) {
  char text[32];
  auto style = std::abs(cost) < 1e15 && std::abs(cost) > 1e-5
                   ? std::chars_format::fixed
                   : std::chars_format::general;
  return {text, std::to_chars(text, std::end(text), cost, style).ptr};
}

std::string describeRoot(const EGraphFile &file, const Extraction &extraction,
                         ClassId root, const std::string &term) {
  return "root " + oneLine(file.classNames[root]) + ", cost " +
         formatCost(extraction.find(root)->cost) + ": " + term + '\n';
}

void addEGraphJobs(CLI::App &app) {
  CLI::App &egraph = *app.add_subcommand("egraph", "Work on an e-graph");
  addRebuildJob(egraph);
  addExtractJob(egraph);
  addSaturateJob(egraph);
  egraph.require_subcommand(1);
}

} // namespace vyre::run
