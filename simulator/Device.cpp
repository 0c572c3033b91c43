//===- Device.cpp - The state of one simulated GPU ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Device.h"
#include "Vyre/Runtime/Abi.h"

#include <atomic>

namespace vyre::rt::sim {

/// Those of the default streams, the highest of which is 2.
constexpr uintptr_t reservedHandles = 3;
/// A size, and the counter of `grid.sync()`.
constexpr uint64_t workspaceBytes = 8;

/// A handle is never used twice, so a stale one or another device's is refused.
template <typename Handle>
static Handle newHandle() {
  static std::atomic<uintptr_t> next = reservedHandles;
  return reinterpret_cast<Handle>(next++);
}

cuda::Module Device::load(std::string_view ptx) {
  std::unique_ptr<Program> program = loadProgram(ptx, options.chip, memory);
  return modules.emplace(newHandle<cuda::Module>(), std::move(program))
      .first->first;
}

cuda::Code Device::unload(cuda::Module module) {
  auto position = modules.find(module);
  if (position == modules.end())
    return cuda::InvalidHandle;
  if (cuda::Code code = wait())
    return code;
  std::erase_if(functions, [&](const auto &function) {
    return function.second->program == position->second.get();
  });
  modules.erase(position);
  return cuda::Success;
}

cuda::Code Device::findFunction(cuda::Function &function, cuda::Module module,
                                std::string_view name) {
  auto program = modules.find(module);
  if (program == modules.end())
    return cuda::InvalidHandle;
  auto entry = program->second->entries.find(name);
  if (entry == program->second->entries.end())
    return cuda::NotFound;
  if (!entry->second.handle)
    entry->second.handle = newHandle<cuda::Function>();
  function = entry->second.handle;
  functions.emplace(function, &entry->second);
  return cuda::Success;
}

cuda::Code Device::findGlobal(Program::Global &global, cuda::Module module,
                              std::string_view name) const {
  auto program = modules.find(module);
  if (program == modules.end())
    return cuda::InvalidHandle;
  auto found = program->second->globals.find(name);
  if (found == program->second->globals.end())
    return cuda::NotFound;
  global = found->second;
  return cuda::Success;
}

cuda::Stream Device::createStream() {
  return *streamHandles.insert(newHandle<cuda::Stream>()).first;
}

bool Device::destroyStream(cuda::Stream stream) {
  streams.forget(stream);
  return streamHandles.erase(stream);
}

bool Device::hasStream(cuda::Stream stream) const {
  return reinterpret_cast<uintptr_t>(stream) < reservedHandles ||
         streamHandles.contains(stream);
}

cuda::Event Device::createEvent() {
  return events.try_emplace(newHandle<cuda::Event>()).first->first;
}

static cuda::Code codeOf(const Finding &finding) {
  return finding.kind == Finding::Kind::OutOfBounds  ? cuda::IllegalAddress
         : finding.kind == Finding::Kind::Misaligned ? cuda::MisalignedAddress
         : finding.kind == Finding::Kind::Assertion  ? cuda::assertionFailed
                                                     : cuda::LaunchFailed;
}

template <typename Body>
cuda::Code Device::catchFinding(Body body) {
  try {
    body();
    return cuda::Success;
  } catch (Finding &finding) {
    streams.clear();
    return codeOf(findings[std::this_thread::get_id()] = std::move(finding));
  } catch (const std::bad_alloc &) {
    streams.clear();
    throw;
  }
}

cuda::Code Device::wait(const std::optional<Position> &position) {
  return catchFinding([&] { streams.wait(position); });
}

cuda::Code Device::submit(cuda::Stream stream, Operation operation) {
  return catchFinding([&] {
    streams.submit(stream, std::move(operation),
                   overlapsStreams && options.check);
    if (!overlapsStreams)
      streams.wait();
  });
}

cuda::Code Device::copy(cuda::Address to, cuda::Address from, size_t bytes,
                        cuda::Stream stream) {
  const std::byte *source = memory.forReading(from, bytes);
  std::byte *target = memory.forWriting(to, bytes);
  bool isPageable = !source || !target;
  counters.hostWaits += isPageable;
  if (!source && isHostAddress(from))
    source = reinterpret_cast<const std::byte *>(from);
  if (!target && isHostAddress(to))
    target = reinterpret_cast<std::byte *>(to);
  if (!bytes || !source || !target)
    return bytes ? cuda::InvalidValue : cuda::Success;
  cuda::Code code = submit(
      stream,
      {.action = [=] { std::memmove(target, source, bytes); },
       .name = "copy",
       .touches = {{from, from + bytes, false}, {to, to + bytes, true}}});
  return code || !isPageable ? code : wait(streams.positionOf(stream));
}

cuda::Code Device::fill(cuda::Address to, uint32_t value, size_t width,
                        size_t count, cuda::Stream stream) {
  if (!count)
    return cuda::Success;
  size_t bytes = count * width;
  std::byte *target = count <= SIZE_MAX / width && to % width == 0
                          ? memory.forWriting(to, bytes)
                          : nullptr;
  if (!target)
    return cuda::InvalidValue;
  auto repeat = [=] {
    std::memcpy(target, &value, width);
    for (size_t done = width; done < bytes; done *= 2)
      std::memcpy(target + done, target, std::min(done, bytes - done));
  };
  return submit(stream, {.action = repeat,
                         .name = "memset",
                         .touches = {{to, to + bytes, true}}});
}

cuda::Code Device::allowDynamicBytes(cuda::Function function, int bytes) {
  auto position = functions.find(function);
  if (position == functions.end())
    return cuda::InvalidHandle;
  Entry &entry = *position->second;
  uint64_t total = uint64_t(entry.shared.bytes) + unsigned(bytes);
  if (total > std::min<uint64_t>(options.sharedBytesPerMultiprocessor,
                                 variableAddress(0)))
    return cuda::InvalidValue;
  entry.allowedDynamicBytes = bytes;
  return cuda::Success;
}

cuda::Code Device::findLocalBytes(int &bytes, cuda::Function function) const {
  auto position = functions.find(function);
  if (position == functions.end())
    return cuda::InvalidHandle;
  bytes = position->second->local.bytes;
  return cuda::Success;
}

cuda::Code Device::findOccupancy(int &blocks, cuda::Function function,
                                 uint64_t threads,
                                 uint64_t dynamicSharedBytes) const {
  auto position = functions.find(function);
  if (position == functions.end())
    return cuda::InvalidHandle;
  if (threads == 0)
    return cuda::InvalidValue;
  const Entry &entry = *position->second;
  blocks = 0;
  if (threads > entry.maxThreads ||
      dynamicSharedBytes > entry.maxDynamicBytes())
    return cuda::Success;
  uint64_t warps = (threads + warpSize - 1) / warpSize;
  uint64_t shared = entry.shared.bytes + dynamicSharedBytes;
  blocks = std::min<uint64_t>(
      {options.blocksPerMultiprocessor,
       options.threadsPerMultiprocessor / warpSize / warps,
       shared ? options.sharedBytesPerMultiprocessor / shared : UINT32_MAX});
  return cuda::Success;
}

static bool fits(Dim3 shape, Dim3 limit) {
  return shape.x && shape.y && shape.z && shape.x <= limit.x &&
         shape.y <= limit.y && shape.z <= limit.z;
}

/// The word that blocks add to as they arrive at a grid barrier. A kernel of
/// Vyre's has it in the status block, which is its last buffer.
static uint64_t findBarrierWord(const Frame &frame,
                                const std::vector<std::byte> &parameters,
                                uint64_t workspace) {
  uint64_t address = 0;
  uint32_t length = 0;
  for (const Frame::Variable &parameter : frame.variables) {
    const std::byte *value = &parameters[parameter.offset];
    if (parameter.bytes == sizeof address) {
      std::memcpy(&address, value, sizeof address);
      length = 0;
    } else if (parameter.bytes == sizeof length && length == 0) {
      std::memcpy(&length, value, sizeof length);
    }
  }
  if (length == abi::StatusWords)
    return address + abi::GridBarrierWord * sizeof(uint32_t);
  return workspace + sizeof(uint32_t);
}

cuda::Code Device::launch(cuda::Function function, LaunchShape shape,
                          void **arguments, bool isCooperative,
                          cuda::Stream stream) {
  findings.erase(std::this_thread::get_id());
  int occupancy = 0;
  if (!fits(shape.grid, {INT32_MAX, 65535, 65535}) ||
      !fits(shape.block, {maxBlockThreads, maxBlockThreads, 64}))
    return cuda::InvalidValue;
  uint64_t threads = volumeOf(shape.block);
  if (cuda::Code code =
          findOccupancy(occupancy, function, threads, shape.dynamicSharedBytes))
    return code;
  const Entry &entry = *functions.at(function);
  if (threads > entry.maxThreads ||
      entry.requiredBlock.value_or(shape.block) != shape.block ||
      shape.dynamicSharedBytes > entry.maxDynamicBytes())
    return cuda::InvalidValue;
  shape.residentBlocks = uint64_t(occupancy) * options.multiprocessors;
  if (shape.residentBlocks == 0)
    return cuda::LaunchOutOfResources;
  if (isCooperative && volumeOf(shape.grid) > shape.residentBlocks)
    return cuda::CooperativeLaunchTooLarge;

  std::vector<std::byte> parameters(entry.parameters.bytes);
  for (const Frame::Variable &parameter : entry.parameters.variables) {
    if (!arguments || !*arguments)
      return cuda::InvalidValue;
    std::copy_n(static_cast<const std::byte *>(*arguments++), parameter.bytes,
                parameters.begin() + parameter.offset);
  }

  if (isCooperative) {
    shape.workspace = memory.allocateInternal(workspaceBytes);
    std::memset(memory.forWriting(shape.workspace, workspaceBytes), 0,
                workspaceBytes);
  }
  shape.barrierWord =
      findBarrierWord(entry.parameters, parameters, shape.workspace);
  auto launch = std::make_unique<Launch>(entry, shape, std::move(parameters),
                                         options, memory, counters);
  launch->allowsEqualStores = allowsEqualStores;
  return submit(stream, {std::move(launch)});
}

} // namespace vyre::rt::sim
