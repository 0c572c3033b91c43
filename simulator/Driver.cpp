//===- Driver.cpp - The simulator as a CUDA driver ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Device.h"

#include <cstdio>
#include <span>

namespace vyre::rt::sim {
namespace {

using cuda::Code;

/// The live simulators by ordinal. Ordinals are not reused, so that a stale
/// context never reaches another device.
struct Registry {
  std::mutex mutex;
  std::map<int, std::shared_ptr<Device>> devices;
  int count = 0;
};

/// Never destroyed, since a simulator may be a static object too.
Registry &registry() {
  static auto *instance = new Registry;
  return *instance;
}

/// This host thread's contexts, as ordinals. Plain data, so that it outlives
/// the destructors that may still need a context.
struct ContextStack {
  std::array<int, 64> ordinals;
  unsigned depth;
};
thread_local ContextStack contexts;

cuda::Context contextOf(int ordinal) {
  return reinterpret_cast<cuda::Context>(intptr_t(ordinal) + 1);
}

/// Runs `action` on a locked device, or returns `ifAbsent`.
template <typename Action>
Code withDevice(int ordinal, Code ifAbsent, Action action) {
  std::shared_ptr<Device> device;
  {
    std::lock_guard lock(registry().mutex);
    auto position = registry().devices.find(ordinal);
    if (position == registry().devices.end())
      return ifAbsent;
    device = position->second;
  }
  std::lock_guard lock(device->mutex);
  try {
    return action(*device);
  } catch (const std::bad_alloc &) {
    return cuda::OutOfMemory;
  }
}

template <typename Action>
Code inContext(Action action) {
  if (!contexts.depth)
    return cuda::InvalidContext;
  return withDevice(contexts.ordinals[contexts.depth - 1], cuda::InvalidContext,
                    [&](Device &device) {
                      return device.contextUsers ? action(device)
                                                 : cuda::InvalidContext;
                    });
}

template <typename Action>
Code inStream(cuda::Stream stream, Action action) {
  return inContext([&](Device &device) {
    return device.hasStream(stream) ? action(device) : cuda::InvalidHandle;
  });
}

template <typename T>
Code give(T *result, std::type_identity_t<T> value) {
  if (!result)
    return cuda::InvalidValue;
  *result = value;
  return cuda::Success;
}

Code init(unsigned flags) { return flags ? cuda::InvalidValue : cuda::Success; }

Code getErrorString(Code code, const char **text) {
  static constexpr std::pair<Code, const char *> texts[] = {
      {cuda::Success, "no error"},
      {cuda::InvalidValue, "invalid argument"},
      {cuda::OutOfMemory, "out of memory"},
      {cuda::NoDevice, "there is no device"},
      {cuda::InvalidDevice, "invalid device ordinal"},
      {cuda::InvalidImage, "the kernel image is invalid"},
      {cuda::InvalidContext, "invalid context"},
      {cuda::NoBinaryForGpu, "no kernel image suits the device"},
      {cuda::InvalidPtx, "the PTX was refused"},
      {cuda::UnsupportedPtxVersion, "the PTX version is too new"},
      {cuda::InvalidHandle, "invalid handle"},
      {cuda::NotFound, "the symbol was not found"},
      {cuda::IllegalAddress, "illegal memory access"},
      {cuda::LaunchOutOfResources, "the launch needs too many resources"},
      {cuda::LaunchTimeout, "the launch timed out and was terminated"},
      {cuda::assertionFailed, "an assertion failed on the device"},
      {cuda::alreadyRegistered, "the host memory is already registered"},
      {cuda::notRegistered, "the host memory is not registered"},
      {cuda::MisalignedAddress, "misaligned address"},
      {cuda::LaunchFailed, "the launch failed"},
      {cuda::CooperativeLaunchTooLarge,
       "too many blocks for a cooperative launch"}};
  for (auto [known, description] : texts)
    if (known == code)
      return give(text, description);
  give(text, nullptr);
  return cuda::InvalidValue;
}

Code deviceGetCount(int *count) {
  std::lock_guard lock(registry().mutex);
  return give(count, registry().count);
}

Code deviceGet(int *device, int ordinal) {
  return withDevice(ordinal, cuda::InvalidDevice,
                    [&](Device &) { return give(device, ordinal); });
}

Code deviceGetName(char *name, int size, int ordinal) {
  return withDevice(ordinal, cuda::InvalidDevice, [&](Device &) {
    if (!name || size <= 0)
      return cuda::InvalidValue;
    std::snprintf(name, size, "Vyre PTX simulator");
    return cuda::Success;
  });
}

Code deviceGetAttribute(int *value, cuda::DeviceAttribute attribute,
                        int ordinal) {
  return withDevice(ordinal, cuda::InvalidDevice, [&](Device &device) {
    switch (attribute) {
    case cuda::MultiprocessorCount:
      return give(value, device.options.multiprocessors);
    case cuda::MaxThreadsPerMultiprocessor:
      return give(value, device.options.threadsPerMultiprocessor);
    case cuda::ComputeCapabilityMajor:
      return give(value, device.options.chip / 10);
    case cuda::ComputeCapabilityMinor:
      return give(value, device.options.chip % 10);
    case cuda::CooperativeLaunch:
      return give(value, 1);
    default:
      return cuda::InvalidValue;
    }
  });
}

Code primaryContextRetain(cuda::Context *context, int ordinal) {
  return withDevice(ordinal, cuda::InvalidDevice, [&](Device &device) {
    device.contextUsers += context != nullptr;
    return give(context, contextOf(ordinal));
  });
}

Code primaryContextRelease(int ordinal) {
  return withDevice(ordinal, cuda::InvalidDevice, [&](Device &device) {
    if (!device.contextUsers)
      return cuda::InvalidContext;
    --device.contextUsers;
    return cuda::Success;
  });
}

Code contextPush(cuda::Context context) {
  int ordinal = reinterpret_cast<intptr_t>(context) - 1;
  return withDevice(ordinal, cuda::InvalidContext, [&](Device &) {
    if (contexts.depth == contexts.ordinals.size())
      return cuda::OutOfMemory;
    contexts.ordinals[contexts.depth++] = ordinal;
    return cuda::Success;
  });
}

Code contextPop(cuda::Context *context) {
  if (!contexts.depth)
    return cuda::InvalidContext;
  give(context, contextOf(contexts.ordinals[--contexts.depth]));
  return cuda::Success;
}

/// Fills the caller's error log, and replaces its size by the length used.
void writeLog(const std::string &text, std::span<const cuda::JitOption> options,
              void **values) {
  auto valueOf = [&](cuda::JitOption option) {
    auto position = std::ranges::find(options, option);
    return position == options.end() ? nullptr
                                     : values + (position - options.begin());
  };
  void **buffer = valueOf(cuda::ErrorLogBuffer);
  void **size = valueOf(cuda::ErrorLogBufferSize);
  if (!buffer || !*buffer || !size || !*size)
    return;
  size_t capacity = unsigned(reinterpret_cast<uintptr_t>(*size));
  std::snprintf(static_cast<char *>(*buffer), capacity, "%s", text.c_str());
  *size = reinterpret_cast<void *>(std::min(text.size(), capacity - 1));
}

Code moduleLoad(cuda::Module *module, const void *image, unsigned optionCount,
                cuda::JitOption *options, void **values) {
  return inContext([&](Device &device) {
    if (!module || !image || (optionCount && (!options || !values)))
      return cuda::InvalidValue;
    std::string_view text = static_cast<const char *>(image);
    if (text.starts_with("\177ELF"))
      return cuda::NoBinaryForGpu;
    try {
      *module = device.load(text);
    } catch (const LoadError &error) {
      writeLog("line " + std::to_string(error.line) + ": " + error.message,
               {options, optionCount}, values);
      return error.code;
    }
    writeLog("", {options, optionCount}, values);
    return cuda::Success;
  });
}

Code moduleUnload(cuda::Module module) {
  return inContext([&](Device &device) { return device.unload(module); });
}

Code moduleGetFunction(cuda::Function *function, cuda::Module module,
                       const char *name) {
  return inContext([&](Device &device) {
    return function && name ? device.findFunction(*function, module, name)
                            : cuda::InvalidValue;
  });
}

Code moduleGetGlobal(cuda::Address *address, size_t *bytes, cuda::Module module,
                     const char *name) {
  return inContext([&](Device &device) {
    Program::Global global;
    if (Code code =
            name ? device.findGlobal(global, module, name) : cuda::InvalidValue)
      return code;
    give(address, global.address);
    give(bytes, global.bytes);
    return cuda::Success;
  });
}

Code memoryAllocate(cuda::Address *address, size_t bytes) {
  return inContext([&](Device &device) {
    if (!address || !bytes)
      return cuda::InvalidValue;
    *address = device.memory.allocate(bytes);
    device.counters.allocations += *address != 0;
    return *address ? cuda::Success : cuda::OutOfMemory;
  });
}

Code memoryFree(cuda::Address address) {
  return inContext([&](Device &device) {
    if (!address)
      return cuda::Success;
    ++device.counters.hostWaits;
    if (Code code = device.wait())
      return code;
    return device.memory.free(address) ||
                   device.memory.freeOnHost(address, Allocation::Managed)
               ? cuda::Success
               : cuda::InvalidValue;
  });
}

cuda::Address addressOf(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

template <typename T>
Code allocateOnHost(T *result, size_t bytes, Allocation::Kind kind) {
  return inContext([&](Device &device) {
    if (!result || !bytes)
      return cuda::InvalidValue;
    *result = reinterpret_cast<T>(device.memory.allocateOnHost(bytes, kind));
    ++device.counters.allocations;
    return cuda::Success;
  });
}

Code freeOnHost(void *pointer, Allocation::Kind kind, Code ifAbsent) {
  return inContext([&](Device &device) {
    ++device.counters.hostWaits;
    if (Code code = device.wait())
      return code;
    return device.memory.freeOnHost(addressOf(pointer), kind) ? cuda::Success
                                                              : ifAbsent;
  });
}

Code managedAllocate(cuda::Address *address, size_t bytes, unsigned) {
  return allocateOnHost(address, bytes, Allocation::Managed);
}

Code hostAllocate(void **pointer, size_t bytes) {
  return allocateOnHost(pointer, bytes, Allocation::Pinned);
}

Code hostFree(void *pointer) {
  return freeOnHost(pointer, Allocation::Pinned, cuda::InvalidValue);
}

Code hostRegister(void *pointer, size_t bytes, unsigned) {
  return inContext([&](Device &device) {
    cuda::Address first = addressOf(pointer), last = first + bytes - 1;
    if (last < first || !isHostAddress(first) || !isHostAddress(last))
      return cuda::InvalidValue;
    return device.memory.registerHost(static_cast<std::byte *>(pointer), bytes)
               ? cuda::Success
               : cuda::alreadyRegistered;
  });
}

Code hostUnregister(void *pointer) {
  return freeOnHost(pointer, Allocation::Registered, cuda::notRegistered);
}

Code memoryGetInfo(size_t *free, size_t *total) {
  return inContext([&](Device &device) {
    give(free, device.memory.availableBytes());
    return give(total, device.options.memoryBytes);
  });
}

/// Local memory is outside the capacity here, so none is ever set aside.
Code contextGetLimit(size_t *value, cuda::Limit limit) {
  return inContext([&](Device &) {
    return limit == cuda::StackBytes ? give(value, 0) : cuda::InvalidValue;
  });
}

Code functionGetAttribute(int *value, cuda::FunctionAttribute attribute,
                          cuda::Function function) {
  return inContext([&](Device &device) {
    return value && attribute == cuda::LocalBytes
               ? device.findLocalBytes(*value, function)
               : cuda::InvalidValue;
  });
}

Code functionSetAttribute(cuda::Function function,
                          cuda::FunctionAttribute attribute, int value) {
  return inContext([&](Device &device) {
    return attribute == cuda::maxDynamicSharedBytes
               ? device.allowDynamicBytes(function, value)
               : cuda::InvalidValue;
  });
}

Code copy(cuda::Address to, cuda::Address from, size_t bytes,
          cuda::Stream stream) {
  return inStream(stream, [&](Device &device) {
    return device.copy(to, from, bytes, stream);
  });
}

/// A copy in which `onDevice`, one of its sides, must not be pageable memory.
Code copyAcross(cuda::Address to, cuda::Address from, size_t bytes,
                cuda::Stream stream, cuda::Address onDevice) {
  return inStream(stream, [&](Device &device) {
    return !bytes || device.memory.forReading(onDevice, bytes)
               ? device.copy(to, from, bytes, stream)
               : cuda::InvalidValue;
  });
}

Code copyToDevice(cuda::Address to, const void *from, size_t bytes,
                  cuda::Stream stream) {
  return copyAcross(to, addressOf(from), bytes, stream, to);
}

Code copyToHost(void *to, cuda::Address from, size_t bytes,
                cuda::Stream stream) {
  return copyAcross(addressOf(to), from, bytes, stream, from);
}

template <typename T>
Code fill(cuda::Address to, T value, size_t count, cuda::Stream stream) {
  return inStream(stream, [&](Device &device) {
    return device.fill(to, value, sizeof value, count, stream);
  });
}
constexpr auto memorySet = fill<unsigned char>;
constexpr auto memorySet16 = fill<unsigned short>;
constexpr auto memorySet32 = fill<unsigned>;

Code streamCreate(cuda::Stream *stream, unsigned) {
  return inContext([&](Device &device) {
    return stream ? give(stream, device.createStream()) : cuda::InvalidValue;
  });
}

Code streamDestroy(cuda::Stream stream) {
  return inContext([&](Device &device) {
    return device.destroyStream(stream) ? cuda::Success : cuda::InvalidHandle;
  });
}

Code streamSynchronize(cuda::Stream stream) {
  return inStream(stream, [&](Device &device) {
    ++device.counters.hostWaits;
    return device.wait(device.streams.positionOf(stream));
  });
}

Code eventCreate(cuda::Event *event, unsigned) {
  return inContext([&](Device &device) {
    return event ? give(event, device.createEvent()) : cuda::InvalidValue;
  });
}

Code eventDestroy(cuda::Event event) {
  return inContext([&](Device &device) {
    return device.events.erase(event) ? cuda::Success : cuda::InvalidHandle;
  });
}

template <typename Action>
Code withEvent(cuda::Event event, cuda::Stream stream, Action action) {
  return inStream(stream, [&](Device &device) {
    auto found = device.events.find(event);
    return found == device.events.end() ? cuda::InvalidHandle
                                        : action(device, found->second);
  });
}

Code eventRecord(cuda::Event event, cuda::Stream stream) {
  return withEvent(event, stream, [&](Device &device, Position &position) {
    position = device.streams.positionOf(stream);
    return cuda::Success;
  });
}

Code eventSynchronize(cuda::Event event) {
  return withEvent(event, nullptr, [](Device &device, Position &position) {
    ++device.counters.hostWaits;
    return device.wait(position);
  });
}

Code streamWaitEvent(cuda::Stream stream, cuda::Event event, unsigned) {
  return withEvent(event, stream, [&](Device &device, Position &position) {
    device.streams.orderAfter(stream, position);
    return cuda::Success;
  });
}

Code maxResidentBlocks(int *blocks, cuda::Function function, int blockSize,
                       size_t sharedBytes) {
  return inContext([&](Device &device) {
    return blocks && blockSize > 0
               ? device.findOccupancy(*blocks, function, blockSize, sharedBytes)
               : cuda::InvalidValue;
  });
}

Code launch(cuda::Function function, unsigned gridX, unsigned gridY,
            unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
            unsigned sharedBytes, cuda::Stream stream, void **parameters,
            void **extra) {
  LaunchShape shape{
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes};
  return inStream(stream, [&](Device &device) {
    return extra ? cuda::InvalidValue
                 : device.launch(function, shape, parameters, false, stream);
  });
}

Code launchCooperative(cuda::Function function, unsigned gridX, unsigned gridY,
                       unsigned gridZ, unsigned blockX, unsigned blockY,
                       unsigned blockZ, unsigned sharedBytes,
                       cuda::Stream stream, void **parameters) {
  LaunchShape shape{
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes};
  return inStream(stream, [&](Device &device) {
    return device.launch(function, shape, parameters, true, stream);
  });
}

} // namespace

struct Simulator::Impl {
  std::shared_ptr<Device> device;
  int ordinal;
};

Simulator::Simulator(const Options &options)
    : impl(new Impl{std::make_shared<Device>(options)}) {
  std::lock_guard lock(registry().mutex);
  registry().devices.emplace(registry().count, impl->device);
  impl->ordinal = registry().count++;
}

Simulator::~Simulator() {
  std::lock_guard lock(registry().mutex);
  registry().devices.erase(impl->ordinal);
}

int Simulator::ordinal() const { return impl->ordinal; }

const Options &Simulator::options() const { return impl->device->options; }

Counters Simulator::counters() const {
  std::lock_guard lock(impl->device->mutex);
  return impl->device->counters;
}

std::vector<Finding> Simulator::findings() const {
  std::lock_guard lock(impl->device->mutex);
  auto position = impl->device->findings.find(std::this_thread::get_id());
  if (position == impl->device->findings.end())
    return {};
  return {position->second};
}

cuda::Address Simulator::addStandIn(uint64_t bytes) {
  std::lock_guard lock(impl->device->mutex);
  // An update of a narrow element takes the rest of its word.
  return impl->device->memory.allocateInternal((bytes + 3) & ~uint64_t(3));
}

void Simulator::removeStandIn(cuda::Address address) {
  std::lock_guard lock(impl->device->mutex);
  impl->device->memory.free(address);
}

void Simulator::peek(cuda::Address address, std::span<std::byte> to) const {
  std::lock_guard lock(impl->device->mutex);
  if (auto *from = impl->device->memory.forReading(address, to.size()))
    std::copy_n(from, to.size(), to.data());
}

void Simulator::setName(cuda::Address address, std::string name) {
  std::lock_guard lock(impl->device->mutex);
  impl->device->memory.setName(address, std::move(name));
}

void Simulator::overlapStreams() {
  std::lock_guard lock(impl->device->mutex);
  impl->device->overlapsStreams = true;
}

void Simulator::allowEqualStores() {
  std::lock_guard lock(impl->device->mutex);
  impl->device->allowsEqualStores = true;
}

const cuda::Driver &Simulator::driver() { return fullDriver(); }

const cuda::FullDriver &Simulator::fullDriver() {
#define VYRE_ENTRY(member, symbol, parameters) member,
  static constexpr cuda::FullDriver table{{VYRE_CUDA_FUNCTIONS(VYRE_ENTRY)},
                                          VYRE_MORE_CUDA_FUNCTIONS(VYRE_ENTRY)};
#undef VYRE_ENTRY
  return table;
}

} // namespace vyre::rt::sim
