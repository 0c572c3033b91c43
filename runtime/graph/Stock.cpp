//===- Stock.cpp - Finds and launches stock programs ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "graph/Stock.h"

#include "core/Support.h"

#include <algorithm>

namespace vyre::rt::detail {

static std::string_view primitiveOf(std::string_view variant) {
  return variant.substr(0, variant.find('.'));
}

Result<Module> StockModules::load(std::string_view variant) {
  auto substitute = substitutes.find(primitiveOf(variant));
  bool isEmbedded = substitute == substitutes.end();
  std::string_view key = isEmbedded ? variant : primitiveOf(variant);

  std::lock_guard lock(mutex);
  if (auto found = loaded.find(key); found != loaded.end())
    return found->second;
  auto loadEmbedded = [&]() -> Result<Module> {
    VYRE_LET(artifact, Artifact::parse(embeddedArtifact(variant), variant));
    return device.load(artifact);
  };
  VYRE_LET(module,
           about(isEmbedded ? loadEmbedded() : device.load(substitute->second),
                 "primitive '", primitiveOf(variant), "'"));
  loaded.emplace(key, module);
  return module;
}

Status StockAccess::load(const Primitives &primitives,
                         std::string_view variant) {
  VYRE_TRY(primitives.modules->load(variant));
  return {};
}

/// Whether a program can do without `argument` and lose no data: settings fix
/// scalars, and take away pulling or a buffer that may be empty.
static bool isOptional(const Argument &argument) {
  const auto *buffer = std::get_if<AnyBuffer>(&argument.value);
  return !buffer || buffer->empty() || argument.name.starts_with("reverse_");
}

void StockAccess::start(CommandQueue &queue, const Primitives &primitives,
                        std::string_view variant,
                        std::vector<Argument> arguments,
                        std::optional<Dim3> gpuWorkgroup) {
  LaunchOptions options = primitives.launch;
  if (!options.workgroup && primitives.device().info().kind == DeviceKind::Cuda)
    options.workgroup = gpuWorkgroup;
  queue.note(catchOutOfMemory([&]() -> Status {
    VYRE_LET(module, primitives.modules->load(variant));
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

Status StockAccess::launch(const Primitives &primitives,
                           std::string_view variant,
                           std::vector<Argument> arguments) {
  CommandQueue queue(primitives.device());
  start(queue, primitives, variant, std::move(arguments));
  return queue.wait();
}

} // namespace vyre::rt::detail
