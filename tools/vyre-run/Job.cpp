//===- Job.cpp - What all jobs of vyre-run share --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Job.h"
#include "Distributed.h"
#include "gpu-runtime/PtxDevice.h"

namespace vyre::run {
using namespace rt;

std::string describe(const DeviceInfo &device) {
  std::ostringstream text;
  text << device.name << ", ";
  if (device.chip)
    text << "sm_" << device.chip << ", ";
  text << device.processors << (device.chip ? " multiprocessor" : " thread")
       << (device.processors == 1 ? "" : "s");
  return text.str();
}

namespace {
struct CommonFlags {
  DeviceOptions device;
  unsigned repeats = 1;
  bool json = false;
};
} // namespace

static Status runJob(const CommonFlags &flags, Code code,
                     const std::function<Status(Session &)> &body,
                     const Ranks *ranks = nullptr) {
  DeviceOptions options = flags.device;
  if (ranks)
    shareMachine(*ranks, options);
  VYRE_LET(kind, code == Code::Ptx ? chooseGpu(options) : options.kind);
  options.kind = kind;
  VYRE_LET(device, Device::open(options));
  if (flags.device.kind == DeviceKind::Auto)
    tell("using the " + std::string(nameOf(device.info().kind)) + " device (" +
         describe(device.info()) + ")");
  Session session(device, options, flags.repeats, flags.json);
  session.ranks = ranks;
  VYRE_TRY(body(session));
  if (!ranks || ranks->rank() == 0)
    session.report();
  return {};
}

/// Tells of an error itself.
static bool succeeds(const CommonFlags &flags, Code code, bool isDistributed,
                     const std::function<Status(Session &)> &body) {
  auto complain = [](const Error &error) { tell("error: " + error.message); };
  if (!isDistributed)
    return runJob(flags, code, body).or_else(complain).has_value();
  Result<Ranks> ranks = startRanks().or_else(complain);
  if (!ranks)
    return false;
  Status status =
      ranks->together([&] { return runJob(flags, code, body, &*ranks); });
  if (!status)
    tellBeforeExit(*ranks, "error: " + status.error().message);
  return status.has_value();
}

Result<std::vector<OutputFile>> openOutputs(Session &session,
                                            const FileNames &outputs,
                                            const FileNames &inputs) {
  if (std::ranges::count(inputs, std::filesystem::path("-")) > 1)
    return fail(ErrorKind::InvalidArgument,
                "two inputs are '-', but standard input can be read only "
                "once; put one of them in a file");
  VYRE_TRY(checkOutputs(outputs, inputs));
  std::vector<OutputFile> files;
  for (const std::filesystem::path &path : outputs) {
    VYRE_LET(file, OutputFile::create(path));
    session.isStdoutTaken |= file.isStandardOutput();
    files.push_back(std::move(file));
  }
  return files;
}

Result<std::optional<OutputFile>>
openOutput(Session &session, const std::optional<std::string> &path,
           std::initializer_list<std::optional<std::string>> inputs) {
  FileNames named;
  for (const std::optional<std::string> &input : inputs)
    named.emplace_back(input.value_or(""));
  VYRE_LET(files,
           openOutputs(session, path ? FileNames{*path} : FileNames(), named));
  return path ? std::optional(std::move(files[0])) : std::nullopt;
}

CLI::App &addJob(CLI::App &parent, const std::string &name,
                 const std::string &description,
                 std::function<Status(Session &)> body, Code code) {
  auto flags = std::make_shared<CommonFlags>();
  CLI::App &job = *parent.add_subcommand(name, description);
  job.option_defaults()->group("Options of every job");
  job.add_option_function<std::string>(
         "--device",
         [flags](const std::string &given) {
           using enum DeviceKind;
           for (DeviceKind kind : {Cuda, Cpu, Sim})
             if (given == nameOf(kind))
               flags->device.kind = kind;
         },
         std::string(
             "Where to run; auto is a usable GPU if there is one, else ") +
             (code == Code::Ptx ? "sim" : "the CPU"))
      ->check(CLI::IsMember({"auto", "cuda", "cpu", "sim"}));
  addNumber(job, "--threads", flags->device.threads, 1, 1024,
            "Threads of the cpu device; by default one for each core");
  addNumber(job, "--repeat", flags->repeats, 1, 1'000'000,
            "Run and time it this often");
  job.add_flag("--json", flags->json, "Print one JSON object");
  CLI::Option *seed =
      addNumber(job, "--seed", flags->device.sim.seed, 0, UINT64_MAX,
                "On sim, decides the order of warps");
  CLI::Option *check = job.add_flag("--check", flags->device.sim.check,
                                    "On sim, look for races and other bugs");

  job.option_defaults()->group("Options");

  job.callback([&job, flags, seed, check, code, body = std::move(body)] {
    if (code == Code::Ptx && flags->device.kind == DeviceKind::Auto &&
        (*seed || *check))
      flags->device.kind = DeviceKind::Sim;
    for (const CLI::Option *option : {seed, check})
      if (*option && flags->device.kind != DeviceKind::Sim)
        throw CLI::RequiresError(option->get_name(), "--device sim");
    const CLI::Option *shared = job.get_option_no_throw(distributedFlag);
    if (!succeeds(*flags, code, shared && shared->as<bool>(), body))
      throw CLI::RuntimeError(1);
  });
  return job;
}

} // namespace vyre::run
