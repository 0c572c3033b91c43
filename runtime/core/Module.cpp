//===- Module.cpp - Loading and launching programs ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/CommandQueue.h"
#include "runtime/core/Binding.h"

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
  std::unique_ptr<Executable> code;
  std::vector<Signature> programs;
  /// Guarded by `Backend::launchMutex`.
  Binding binding;
};

Result<Staged> LoadedModule::start(const Signature &program,
                                   std::span<const Argument> arguments,
                                   const LaunchOptions &options,
                                   const std::byte *earlierOutcome) {
  for (const std::optional<Dim3> &size : {options.grid, options.workgroup})
    if (size && volume(*size) == 0)
      return fail(invalid, "a launch size of ", describe(*size),
                  " is empty; each axis must be at least 1");

  std::lock_guard lock(backend->launchMutex);
  size_t number = &program - programs.data();
  VYRE_LET(kernel, code->kernelOf(program));
  VYRE_TRY(binding.bindArguments(program, arguments, *backend));
  VYRE_LET(shape,
           code->chooseShape(number, {program, options, binding.evaluate}));
  VYRE_LET(statusAddress, binding.bindScratch(*kernel, shape, *backend));

  Outcome outcome{};
  VYRE_LET(staged, code->start({number, program, *kernel, shape, binding,
                                statusAddress, earlierOutcome},
                               outcome));
  if (outcome[abi::FaultSiteWord] != 0)
    return fail(ErrorKind::Fault, describeFault(*kernel, outcome));
  return std::move(staged);
}

Result<Module> Device::load(const Artifact &artifact) const {
  return catchOutOfMemory([&]() -> Result<Module> {
    VYRE_TRY(artifact.verify());
    VYRE_LET(code, backend->load(artifact));
    return Module(std::make_shared<LoadedModule>(
        LoadedModule{backend, std::move(code), artifact.programs}));
  });
}

std::span<const Signature> Module::programs() const { return loaded->programs; }

bool Module::checksOnlyThreads() const {
  return loaded->code->checksOnlyThreads();
}

Result<const Signature *> Module::find(std::string_view program) const {
  auto found = std::ranges::find(loaded->programs, program, &Signature::name);
  if (found == loaded->programs.end())
    return fail(invalid, "no program is named '", program,
                "'; the artifact has ", listNames(loaded->programs));
  return &*found;
}

void CommandQueue::launch(const Module &module, std::string_view program,
                          std::span<const Argument> arguments,
                          const LaunchOptions &options) {
  note(catchOutOfMemory([&]() -> Status {
    VYRE_LET(signature, module.find(program));
    if (backend != module.loaded->backend)
      return fail(invalid, "program '", program,
                  "': its module belongs to another device");
    // If an earlier launch may yet fault, and this could not be told, find out.
    if (firstError && lastOutcome && !signature->gpu.skippable)
      drain();
    if (!firstError)
      return {};
    isBusy = true;
    VYRE_LET(outcome, about(module.loaded->start(*signature, arguments, options,
                                                 lastOutcome),
                            "program '", program, "'"));
    // The CPU has finished, and leaves nothing to remember.
    if (backend->info.kind != DeviceKind::Cpu)
      launches.push_back({{module.loaded, signature}, outcome});
    if (outcome)
      lastOutcome = outcome.get();
    return {};
  }));
}

Status Module::launch(std::string_view program,
                      std::span<const Argument> arguments,
                      const LaunchOptions &options) const {
  CommandQueue queue(loaded->backend);
  queue.launch(*this, program, arguments, options);
  return queue.wait();
}

} // namespace vyre::rt
