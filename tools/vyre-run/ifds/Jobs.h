//===- Jobs.h - What the IFDS jobs share ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_IFDS_JOBS_H
#define VYRE_TOOLS_RUN_IFDS_JOBS_H

#include "../Job.h"
#include "../Progress.h"
#include "Vyre/Runtime/Ifds/Files.h"

namespace vyre::run {

/// Tells standard error of warnings, and of how far a long read has come.
rt::ifds::ReadOptions tellingOptions(Progress &progress, bool skipsInvalid);

void addSkipFlag(CLI::App &job, bool &skipsInvalid);

void addExplodeJob(CLI::App &ifds);
void addSolveJob(CLI::App &ifds);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_IFDS_JOBS_H
