//===- Jobs.h - What the e-graph jobs share ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_EGRAPH_JOBS_H
#define VYRE_TOOLS_RUN_EGRAPH_JOBS_H

#include "../Job.h"
#include "Vyre/Runtime/EGraph/EGraphFile.h"
#include "Vyre/Runtime/EGraph/Extraction.h"

namespace vyre::run {

rt::Result<rt::egraph::EGraphFile> readWithProgress(const std::string &path);

void addFileArgument(CLI::App &job, std::string &path);
void addOutputFlag(CLI::App &job, std::optional<std::string> &path,
                   const std::string &content);

/// In the format that `path`, the name of `output`, asks for.
rt::Status save(const rt::egraph::EGraphFile &graph, rt::OutputFile &output,
                const std::string &path);

/// Makes the roots and the classes' data follow their classes. Each pair is an
/// id and its representative, by ascending id.
void renameClasses(rt::egraph::EGraphFile &file,
                   std::span<const rt::egraph::ClassPair> representatives);

/// With as many digits as it takes to read it back.
std::string formatCost(double cost);

/// The line of the summary that gives the cheapest `term` of `root`.
std::string describeRoot(const rt::egraph::EGraphFile &file,
                         const rt::egraph::Extraction &extraction,
                         rt::egraph::ClassId root, const std::string &term);

void addRebuildJob(CLI::App &egraph);
void addExtractJob(CLI::App &egraph);
void addSaturateJob(CLI::App &egraph);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_EGRAPH_JOBS_H
