//===- Job.h - What all jobs of vyre-run share ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_JOB_H
#define VYRE_TOOLS_RUN_JOB_H

#include "Flags.h"
#include "Session.h"
#include "Terminal.h"
#include "Vyre/Runtime/OutputFile.h"
#include "Vyre/Runtime/Support.h"

namespace vyre::run {

using rt::detail::about;

/// What a job runs. PTX has the simulator in place of the CPU.
enum class Code { Vyre, Ptx };

/// Adds a subcommand with the common flags, and returns it for the job's own.
/// `body` runs once all are parsed, and its error gives status 1.
CLI::App &addJob(CLI::App &parent, const std::string &name,
                 const std::string &description,
                 std::function<rt::Status(Session &)> body,
                 Code code = Code::Vyre);

using FileNames = std::vector<std::filesystem::path>;

/// Opens a job's `outputs`, unless one would replace another or one of the
/// `inputs`. Call this first, so that a bad path is refused before the work.
rt::Result<std::vector<rt::OutputFile>> openOutputs(Session &session,
                                                    const FileNames &outputs,
                                                    const FileNames &inputs);

/// The same for an output and inputs that may not have been named.
rt::Result<std::optional<rt::OutputFile>>
openOutput(Session &session, const std::optional<std::string> &path,
           std::initializer_list<std::optional<std::string>> inputs);

/// Such as "AMD EPYC, 2 threads".
std::string describe(const rt::DeviceInfo &device);

void addProgramJob(CLI::App &app);
void addKernelJob(CLI::App &app);
void addGraphJobs(CLI::App &app);
void addIfdsJobs(CLI::App &app);
void addEGraphJobs(CLI::App &app);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_JOB_H
