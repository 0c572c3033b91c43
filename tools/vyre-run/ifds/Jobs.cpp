//===- Jobs.cpp - vyre-run ifds -------------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"

namespace vyre::run {

rt::ifds::ReadOptions tellingOptions(Progress &progress) {
  return {[](std::string_view text) { tell("warning: " + std::string(text)); },
          std::bind_front(&Progress::update, &progress)};
}

void warnOfSkipped(const std::string &file, uint32_t skipped) {
  if (skipped != 0)
    tell("warning: " + file + ": skipped " + std::to_string(skipped) +
         (skipped == 1 ? " rule or edge" : " rules or edges") +
         " with a field out of range");
}

void addIfdsJobs(CLI::App &app) {
  CLI::App &ifds = *app.add_subcommand("ifds", "Interprocedural dataflow");
  addExplodeJob(ifds);
  addSolveJob(ifds);
  ifds.require_subcommand(1);
}

} // namespace vyre::run
