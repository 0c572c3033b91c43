//===- Device.cpp - The state of one simulated GPU ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Device.h"
#include "Vyre/Runtime/Abi.h"

#include <atomic>
#include <cfenv>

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

cuda::Stream Device::createStream() {
  return *streams.insert(newHandle<cuda::Stream>()).first;
}

bool Device::hasStream(cuda::Stream stream) const {
  return reinterpret_cast<uintptr_t>(stream) < reservedHandles ||
         streams.contains(stream);
}

void *Device::allocatePinned(size_t bytes) {
  Bytes memory = allocateZeros(bytes);
  void *pointer = memory.get();
  pinned[reinterpret_cast<uintptr_t>(pointer)] = {std::move(memory), bytes};
  return pointer;
}

bool Device::freePinned(void *pointer) {
  return pinned.erase(reinterpret_cast<uintptr_t>(pointer));
}

bool Device::isPinned(const void *pointer, size_t bytes) const {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  auto after = pinned.upper_bound(address);
  if (after == pinned.begin())
    return false;
  const auto &[first, block] = *std::prev(after);
  return address + bytes <= first + block.size;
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
      dynamicSharedBytes > maxSharedBytes - entry.shared.bytes)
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

static cuda::Code codeOf(const Finding &finding) {
  return finding.kind == Finding::Kind::OutOfBounds  ? cuda::IllegalAddress
         : finding.kind == Finding::Kind::Misaligned ? cuda::MisalignedAddress
                                                     : cuda::LaunchFailed;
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

namespace {
/// What a launch borrows, and gives back however it ends.
class LaunchResources {
public:
  LaunchResources(Memory &memory, bool isCooperative) : memory(memory) {
    if (isCooperative) {
      workspace = memory.allocateInternal(workspaceBytes);
      std::memset(memory.forWriting(workspace, workspaceBytes), 0,
                  workspaceBytes);
    }
    // The host may round differently, flush subnormal numbers or trap.
    std::fegetenv(&hostEnvironment);
    std::fesetenv(FE_DFL_ENV);
  }
  LaunchResources(const LaunchResources &) = delete;
  ~LaunchResources() {
    std::fesetenv(&hostEnvironment);
    memory.free(workspace);
  }

  uint64_t workspace = 0;

private:
  Memory &memory;
  std::fenv_t hostEnvironment;
};
} // namespace

cuda::Code Device::launch(cuda::Function function, LaunchShape shape,
                          void **arguments, bool isCooperative) {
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
      shape.dynamicSharedBytes > maxSharedBytes - entry.shared.bytes)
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

  LaunchResources resources(memory, isCooperative);
  shape.workspace = resources.workspace;
  shape.barrierWord =
      findBarrierWord(entry.parameters, parameters, shape.workspace);
  std::optional<Finding> finding =
      Launch(entry, shape, std::move(parameters), options, memory, counters)
          .run();
  if (!finding)
    return cuda::Success;
  return codeOf(findings[std::this_thread::get_id()] = std::move(*finding));
}

} // namespace vyre::rt::sim
