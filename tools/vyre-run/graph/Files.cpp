//===- Files.cpp - The files of jobs on graphs ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Files.h"
#include "../Progress.h"
#include "io/Tsv.h"

#include <cmath>

namespace vyre::run {
using namespace rt;

std::vector<CLI::Option *> addReadingFlags(CLI::App &job, GraphFileFlags &flags,
                                           bool hasWeights) {
  using enum GraphFileOptions::Header;
  static constexpr const char *group = "Reading the graph";
  GraphFileOptions &options = flags.options;
  job.option_defaults()->group(group);
  job.add_flag("--undirected", options.undirected,
               "Store each edge in both directions");
  addParsed(job, "--format", options.format, parseGraphFormat,
            "matrix-market, dimacs, pace, metis or edge-list")
      ->type_name("NAME");
  addParsed(job, "--separator", options.separator, parseSeparator,
            "Of an edge list: comma, semicolon, tab, space or pipe")
      ->type_name("NAME");
  CLI::Option *header = job.add_flag_callback(
      "--header", [&options] { options.header = Yes; },
      "The first row names the columns");
  job.add_flag_callback(
         "--no-header", [&options] { options.header = No; },
         "The first row is an edge")
      ->excludes(header);
  job.add_flag("--names", options.names,
               "Every id is a name, though it looks like a number or a slip");
  addNumber(job, "--kind-column", options.kindColumn, 1, UINT32_MAX,
            "The column of each edge's kinds, counted from 1");
  job.add_option("--nodes", flags.nodesPath,
                 "Adds an edge list's isolated nodes, from one id a line")
      ->type_name("FILE");
  options.weights = hasWeights;
  if (hasWeights) {
    CLI::Option *column =
        addNumber(job, "--weight-column", options.weightColumn, 1, UINT32_MAX,
                  "The column of each edge's weight, counted from 1");
    job.add_flag_callback(
           "--unweighted", [&options] { options.weights = false; },
           "Every edge has the weight 1")
        ->excludes(column);
  }
  job.option_defaults()->group("Options");
  return job.get_options(
      [](CLI::Option *option) { return option->get_group() == group; });
}

Result<GraphFile> readGraphFile(const GraphFileFlags &flags) {
  VYRE_LET(file, [&] {
    Progress progress;
    GraphFileOptions options = flags.options;
    options.progress = std::bind_front(&Progress::update, &progress);
    return readGraph(flags.path.value_or(""), options);
  }());
  for (const GraphFileWarning &warning : file.warnings)
    tell("warning: " + warning.message);
  if (flags.nodesPath)
    VYRE_TRY(readNodes(*flags.nodesPath, file));
  return std::move(file);
}

std::string valueRow(const std::string &id, const std::string &value) {
  return tsvCell(id) + '\t' + tsvCell(value) + '\n';
}

void writeNodeValues(OutputFile &output, const GraphFile &file,
                     const NodeValue &valueOf) {
  output.write(valueHeader);
  file.forEachNode([&](const std::string &id, std::optional<uint32_t> row) {
    output.write(valueRow(id, valueOf(id, row)));
  });
}

std::string formatReal(double number) {
  if (std::isinf(number))
    return "Infinity";
  char text[32];
  return {text, std::to_chars(text, std::end(text), number).ptr};
}

} // namespace vyre::run
