//===- Jobs.cpp - vyre-run ifds -------------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Jobs.h"

namespace vyre::run {

rt::ifds::ReadOptions tellingOptions(Progress &progress, bool skipsInvalid) {
  return {[](std::string_view text) { tell("warning: " + std::string(text)); },
          std::bind_front(&Progress::update, &progress), skipsInvalid};
}

void addSkipFlag(CLI::App &job, bool &skipsInvalid) {
  job.add_flag("--skip-invalid", skipsInvalid,
               "Leave out and count the rules and edges with a field out of "
               "range, which are otherwise errors");
}

void addIfdsJobs(CLI::App &app) {
  CLI::App &ifds = *app.add_subcommand("ifds", "Interprocedural dataflow");
  addExplodeJob(ifds);
  addSolveJob(ifds);
  ifds.require_subcommand(1);
}

} // namespace vyre::run
