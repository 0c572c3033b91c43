//===- Launch.cpp - Modules and launches, from C --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/capi/Handles.h"

#include <algorithm>
#include <mutex>

using namespace vyre::rt;
using namespace vyre::rt::capi;

static Result<VyreModuleImpl> load(VyreDevice device,
                                   const Result<Artifact> &artifact) {
  if (!artifact)
    return tl::make_unexpected(artifact.error());
  VYRE_LET(owner, resolve(device));
  VYRE_LET(module, owner->load(*artifact));
  return VyreModuleImpl{owner, module};
}

static Result<Artifact> parse(const void *bytes, size_t size) {
  return Artifact::parse({static_cast<const char *>(bytes), bytes ? size : 0},
                         "the artifact");
}

VyreStatus vyreModuleLoad(VyreDevice device, const void *artifact, size_t size,
                          VyreModule *module) {
  return create(module, [&] { return load(device, parse(artifact, size)); });
}

VyreStatus vyreModuleRead(VyreDevice device, const char *path,
                          VyreModule *module) {
  return create(module,
                [&] { return load(device, Artifact::read(path ? path : "")); });
}

void vyreModuleDestroy(VyreModule module) { delete module; }

namespace {

/// Gives a launch the arrays of the host.
class HostArrays {
public:
  HostArrays(const Device &device, const Signature &program,
             CommandQueue &queue)
      : device(device), program(program), queue(queue) {}

  Result<AnyBuffer> provide(const VyreArgument &argument) {
    VYRE_LET(type, unwrap(argument.type));
    auto *first = static_cast<std::byte *>(argument.value.array);
    // Adopting checks the address, so that every device refuses the same ones.
    VYRE_LET(inPlace, device.adopt(type, reinterpret_cast<uintptr_t>(first),
                                   argument.size));
    if (device.info().kind == DeviceKind::Cpu)
      return inPlace;

    VYRE_LET(buffer, device.allocate(type, argument.size));
    Copy copy{argument.name,
              {first, argument.size * sizeOf(type)},
              buffer,
              isWritten(argument.name)};
    // The copies would not overlap, and hide the mistake that the CPU reports.
    for (const Copy &other : copies)
      if ((copy.isWritten || other.isWritten) && copy.overlaps(other))
        return fail(invalid, "it overlaps argument '", other.name, "', and '",
                    copy.isWritten ? copy.name : other.name, "' is written");
    // Even one that is only written, since the program may leave some of it.
    queue.uploadBytes(buffer, copy.host);
    copies.push_back(copy);
    return buffer;
  }

  Status copyBack() const {
    for (const Copy &copy : copies)
      if (copy.isWritten)
        queue.downloadBytes(copy.buffer, copy.host);
    return queue.wait();
  }

private:
  struct Copy {
    std::string_view name;
    std::span<std::byte> host;
    AnyBuffer buffer;
    bool isWritten;

    bool overlaps(const Copy &other) const {
      return std::max(host.data(), other.host.data()) <
             std::min(host.data() + host.size(),
                      other.host.data() + other.host.size());
    }
  };

  bool isWritten(std::string_view name) const {
    auto found = std::ranges::find(program.parameters, name, &Parameter::name);
    return found != program.parameters.end() &&
           found->access.value_or(Access::Read) != Access::Read;
  }

  const Device &device;
  const Signature &program;
  CommandQueue &queue;
  std::vector<Copy> copies;
};

} // namespace

/// Without `arrays`, it refuses an array.
static Result<Argument> convert(const VyreArgument &argument,
                                HostArrays *arrays) {
  auto named = [&](AnyBuffer buffer) {
    return Argument(argument.name, std::move(buffer));
  };
  switch (argument.kind) {
  case VyreArgumentSigned:
    return Argument(argument.name, argument.value.asSigned);
  case VyreArgumentUnsigned:
    return Argument(argument.name, argument.value.asUnsigned);
  case VyreArgumentFloat:
    return Argument(argument.name, argument.value.asFloat);
  case VyreArgumentBuffer:
    return unwrap(argument.value.buffer).map(named);
  case VyreArgumentArray:
    if (!arrays)
      return fail(invalid, "a queued launch takes no array; use a buffer");
    return arrays->provide(argument).map(named);
  }
  return fail(invalid, "expected a VyreArgumentKind, found ",
              unsigned(argument.kind));
}

static std::optional<Dim3> sizeFrom(const uint32_t (&axes)[3]) {
  if ((axes[0] | axes[1] | axes[2]) == 0)
    return std::nullopt;
  return Dim3{axes[0], axes[1], axes[2]};
}

static Status startLaunch(CommandQueue &queue, const Module &module,
                          const std::string &program, const VyreArgument *given,
                          size_t count, const VyreLaunchOptions *shape,
                          HostArrays *arrays) {
  if (!given && count != 0)
    return fail(invalid, "expected ", count, " arguments, found null");
  std::vector<Argument> arguments;
  for (const VyreArgument &each : std::span(given, count)) {
    if (!each.name)
      return fail(invalid, "program '", program, "': argument ",
                  arguments.size(), " has no name");
    VYRE_LET(argument, detail::about(convert(each, arrays), "program '",
                                     program, "': argument '", each.name, "'"));
    arguments.push_back(std::move(argument));
  }
  LaunchOptions options;
  if (shape)
    options = {sizeFrom(shape->grid), sizeFrom(shape->workgroup)};
  queue.launch(module, program, arguments, options);
  return {};
}

static Status launch(const VyreModuleImpl &loaded, const char *program,
                     const VyreArgument *given, size_t count,
                     const VyreLaunchOptions *shape) {
  VYRE_LET(signature, loaded.module.find(program ? program : ""));
  CommandQueue queue(*loaded.device);
  HostArrays arrays(*loaded.device, *signature, queue);
  VYRE_TRY(startLaunch(queue, loaded.module, signature->name, given, count,
                       shape, &arrays));
  VYRE_TRY(queue.wait());
  return arrays.copyBack();
}

static Status requireModule(VyreModule module) {
  if (!module)
    return fail(invalid, "the module is null; did loading it fail?");
  return {};
}

VyreStatus vyreLaunch(VyreModule module, const char *program,
                      const VyreArgument *arguments, size_t count,
                      const VyreLaunchOptions *options) {
  return guard([&]() -> Status {
    VYRE_TRY(requireModule(module));
    return launch(*module, program, arguments, count, options);
  });
}

void vyreQueueLaunch(VyreQueue queue, VyreModule module, const char *program,
                     const VyreArgument *arguments, size_t count,
                     const VyreLaunchOptions *options) {
  enqueue(queue, [&](CommandQueue &commands) -> Status {
    VYRE_TRY(requireModule(module));
    return startLaunch(commands, module->module, program ? program : "",
                       arguments, count, options, /*arrays=*/nullptr);
  });
}

/// Loads the artifact unless `cache` has it on the default device.
static Result<VyreModuleImpl> loadOnce(VyreModule &cache, const void *artifact,
                                       size_t size) {
  static std::mutex mutex;
  VYRE_LET(device, resolve(nullptr));
  std::lock_guard lock(mutex);
  if (!cache || cache->device != device) {
    VyreDeviceImpl owner{device};
    VYRE_LET(loaded, load(&owner, parse(artifact, size)));
    delete std::exchange(cache, new VyreModuleImpl(loaded));
  }
  return *cache;
}

VyreStatus vyreLaunchEmbedded(VyreModule *cache, const void *artifact,
                              size_t size, const char *program,
                              const VyreArgument *arguments, size_t count,
                              const VyreLaunchOptions *options) {
  return guard([&]() -> Status {
    if (!cache)
      return fail(invalid, "expected a place for the module, found null");
    VYRE_LET(loaded, loadOnce(*cache, artifact, size));
    return launch(loaded, program, arguments, count, options);
  });
}
