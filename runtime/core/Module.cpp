//===- Module.cpp - Loading and launching programs ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "check/SerialCheck.h"
#include "core/Report.h"
#include "core/Support.h"
#include "core/Work.h"

#include <algorithm>

namespace vyre::rt {
using namespace detail;

struct detail::LoadedModule {
  /// Every launch begins here. Gives the staged outcome of one that may yet
  /// fault, and otherwise null.
  Result<Staged> start(const Signature &program,
                       std::span<const Argument> arguments,
                       const LaunchOptions &options,
                       const std::byte *earlierOutcome);

  std::shared_ptr<Backend> backend;
  std::unique_ptr<Code> code;
  std::vector<Signature> programs;
  /// Guarded by `Backend::launchMutex`, as is `binding`. Null unless the device
  /// checks.
  std::unique_ptr<check::SerialCheck> serial;
  Binding binding;
};

Result<Staged> LoadedModule::start(const Signature &program,
                                   std::span<const Argument> arguments,
                                   const LaunchOptions &options,
                                   const std::byte *earlierOutcome) {
  for (const std::optional<Dim3> &size : {options.grid, options.workgroup})
    if (size && volume(*size) == 0)
      return fail(ErrorKind::InvalidArgument, "a launch size of ",
                  describe(*size), " is empty; each axis must be at least 1");

  std::lock_guard lock(backend->launchMutex);
  size_t number = &program - programs.data();
  VYRE_LET(kernel, code->kernelOf(program));
  VYRE_TRY(binding.bindArguments(program, arguments, *backend));
  bool checksItems = serial && !program.serial.empty();
  if (checksItems)
    serial->keepArguments(binding, *backend->simulator());
  VYRE_LET(shape,
           code->chooseShape(number, {program, options, binding.evaluate}));
  VYRE_LET(statusAddress, binding.bindScratch(*kernel, shape, *backend));

  Outcome outcome{};
  Result<Staged> staged = code->start(
      {number, *kernel, shape, binding.slots, statusAddress, earlierOutcome},
      outcome);
  bool faulted = outcome[abi::FaultSiteWord] != 0;
  if (staged && faulted)
    return fail(ErrorKind::Fault, describeFault(*kernel, outcome));
  if (staged && checksItems) {
    // The simulator has finished, though a fault is reported only by `wait`.
    backend->simulator()->peek(statusAddress,
                               std::as_writable_bytes(std::span(outcome)));
    if (outcome[abi::FaultSiteWord] == 0)
      VYRE_TRY(serial->run(program));
  }
  if (staged || staged.error().kind != ErrorKind::Check)
    return staged;
  // Either one may have caused the other.
  return fail(ErrorKind::Check,
              describeFindings(backend->simulator()->findings(), *kernel,
                               binding.buffers),
              faulted ? "\nit also faulted: " + describeFault(*kernel, outcome)
                      : "");
}

static bool isChecking(Backend &backend) {
  return backend.simulator() && backend.simulator()->options().check;
}

Result<Module> Device::load(const Artifact &artifact) const {
  return catchOutOfMemory([&]() -> Result<Module> {
    VYRE_TRY(artifact.verify());
    VYRE_LET(code, backend->load(artifact));
    VYRE_LET(serial, isChecking(*backend) ? check::SerialCheck::load(artifact)
                                          : nullptr);
    return Module(std::make_shared<LoadedModule>(LoadedModule{
        backend, std::move(code), artifact.programs, std::move(serial)}));
  });
}

std::span<const Signature> Module::programs() const { return loaded->programs; }

bool Module::checksOnlyThreads() const {
  return isChecking(*loaded->backend) && !loaded->serial;
}

Result<const Signature *> Module::find(std::string_view program) const {
  auto found = std::ranges::find(loaded->programs, program, &Signature::name);
  if (found == loaded->programs.end())
    return fail(ErrorKind::InvalidArgument, "no program is named '", program,
                "'; the artifact has ", listNames(loaded->programs));
  return &*found;
}

void Module::start(Work &work, std::string_view program,
                   std::span<const Argument> arguments,
                   const LaunchOptions &options) const {
  work.note(catchOutOfMemory([&]() -> Status {
    VYRE_LET(signature, find(program));
    if (work.backend != loaded->backend)
      return fail(ErrorKind::InvalidArgument, "program '", program,
                  "': its module belongs to another device");
    if (!work.admit(signature->gpu))
      return {};
    VYRE_LET(outcome, about(loaded->start(*signature, arguments, options,
                                          work.earlierOutcome()),
                            "program '", program, "'"));
    // The CPU has finished, and leaves nothing to remember.
    if (loaded->backend->info.kind != DeviceKind::Cpu)
      work.add({{loaded, signature}, std::move(outcome)});
    return {};
  }));
}

Status Module::launch(std::string_view program,
                      std::span<const Argument> arguments,
                      const LaunchOptions &options) const {
  Work work(loaded->backend);
  start(work, program, arguments, options);
  return work.wait();
}

} // namespace vyre::rt
