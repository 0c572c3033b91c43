//===- Files.h - The files of jobs on graphs --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_GRAPH_FILES_H
#define VYRE_TOOLS_RUN_GRAPH_FILES_H

#include "../Job.h"
#include "Vyre/Runtime/Graph/GraphFile.h"

namespace vyre::run {

struct GraphFileFlags {
  std::optional<std::string> path, nodesPath;
  rt::GraphFileOptions options;
};

/// Adds the flags that say how to read the graph, and returns them. If the job
/// `hasWeights`, they are read unless a flag says otherwise.
std::vector<CLI::Option *> addReadingFlags(CLI::App &job, GraphFileFlags &flags,
                                           bool hasWeights);

/// Tells standard error of warnings, and of how far a long read has come.
rt::Result<rt::GraphFile> readGraphFile(const GraphFileFlags &flags);

/// The value of the node with this id. A declared node may have no row.
using NodeValue =
    std::function<std::string(const std::string &, std::optional<uint32_t>)>;

inline constexpr std::string_view valueHeader = "node\tvalue\n";
std::string valueRow(const std::string &id, const std::string &value);

/// Writes a header, and then each node with its value.
void writeNodeValues(rt::OutputFile &output, const rt::GraphFile &file,
                     const NodeValue &valueOf);

/// The fewest digits that read back exactly, or "Infinity".
std::string formatReal(double number);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_GRAPH_FILES_H
