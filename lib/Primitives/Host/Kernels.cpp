//===- Kernels.cpp - Finds and launches stock programs --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "lib/Primitives/Host/Kernels.h"

#include "Vyre/Runtime/Support.h"

#include <algorithm>
#include <mutex>

namespace vyre::rt {
using namespace detail;

struct detail::LoadedKernels {
  const Device device;
  const Substitutes substitutes;
  std::mutex mutex;
  std::map<std::string, Module, std::less<>> byName;
};

Primitives::Primitives(Device device, Substitutes substitutes)
    : modules(new LoadedKernels{std::move(device), std::move(substitutes)}) {}

const Device &Primitives::device() const { return modules->device; }

static std::string_view primitiveOf(std::string_view variant) {
  return variant.substr(0, variant.find('.'));
}

Result<Module> Kernels::load(const Primitives &primitives,
                             std::string_view variant) const {
  auto &[device, substitutes, mutex, loaded] = *primitives.modules;
  auto substitute = substitutes.find(primitiveOf(variant));
  bool isEmbedded = substitute == substitutes.end();
  std::string_view key = isEmbedded ? variant : primitiveOf(variant);

  std::lock_guard lock(mutex);
  if (auto found = loaded.find(key); found != loaded.end())
    return found->second;
  VYRE_LET(artifact,
           isEmbedded
               ? std::ranges::find(variants, variant, &Variant::name)->parse()
               : substitute->second);
  VYRE_LET(module, about(device.load(artifact), "primitive '",
                         primitiveOf(variant), "'"));
  loaded.emplace(key, module);
  return module;
}

/// Whether a program can do without `argument` and lose no data: settings fix
/// scalars, and take away pulling or a buffer that may be empty.
static bool isOptional(const Argument &argument) {
  const auto *buffer = std::get_if<AnyBuffer>(&argument.value);
  return !buffer || buffer->empty() || argument.name.starts_with("reverse_");
}

void Kernels::start(CommandQueue &queue, const Primitives &primitives,
                    std::string_view variant, std::vector<Argument> arguments,
                    std::optional<Dim3> gpuWorkgroup) const {
  LaunchOptions options = primitives.launch;
  if (!options.workgroup && primitives.device().info().kind == DeviceKind::Cuda)
    options.workgroup = gpuWorkgroup;
  queue.note(catchOutOfMemory([&]() -> Status {
    VYRE_LET(module, load(primitives, variant));
    VYRE_LET(program, module.find(primitiveOf(variant)));
    std::erase_if(arguments, [&](const Argument &argument) {
      return isOptional(argument) &&
             std::ranges::find(program->parameters, argument.name,
                               &Parameter::name) == program->parameters.end();
    });
    queue.launch(module, program->name, arguments, options);
    return {};
  }));
}

Status Kernels::launch(const Primitives &primitives, std::string_view variant,
                       std::vector<Argument> arguments) const {
  CommandQueue queue(primitives.device());
  start(queue, primitives, variant, std::move(arguments));
  return queue.wait();
}

} // namespace vyre::rt
