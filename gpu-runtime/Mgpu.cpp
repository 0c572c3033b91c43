//===- Mgpu.cpp - What upstream's gpu-to-llvm calls -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// libVyreGpuRuntime.so stands where libmlir_cuda_runtime.so would. These
// functions cannot return an error, so any error ends the process.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/Support.h"
#include "gpu-runtime/Registrations.h"

#include <cstdio>
#include <set>

using namespace vyre::rt;
using cuda::FullDriver;

namespace {

[[noreturn]] void stop(const std::string &message, std::string_view note = "") {
  std::fflush(nullptr);
  std::string text = "vyre: error: " + message + "\n";
  if (!note.empty())
    text.append("vyre: note: ").append(note).append("\n");
  std::fputs(text.c_str(), stderr);
  // Other threads may be running, so no destructor may.
  std::_Exit(1);
}

/// What a user of MLIR can do about an error.
std::string_view adviceFor(std::string_view message) {
  constexpr std::pair<std::string_view, std::string_view> notes[] = {
      {"in host memory that is not registered",
       "a kernel reaches only memory from gpu.alloc or gpu.host_register"},
      {"defines, found '__nv_",
       "mlir-opt did not link libdevice; set CUDA_ROOT to the CUDA Toolkit's "
       "folder when you lower"},
      {" of the PTX: ",
       "for source lines, lower with --ensure-debug-info-scope-on-llvm-func, "
       "as in the manual's guides/gpu-dialect.md"}};
  for (auto [symptom, note] : notes)
    if (message.find(symptom) != message.npos)
      return note;
  return "";
}

template <typename T>
T require(Result<T> result) {
  if (!result)
    stop(result.error().message, adviceFor(result.error().message));
  if constexpr (!std::is_void_v<T>)
    return std::move(*result);
}

uint64_t numberIn(const char *variable) {
  const char *given = std::getenv(variable);
  std::string text = given && *given ? given : "0";
  if (auto number = detail::parseWhole<uint64_t>(text))
    return *number;
  stop("expected a number in " + std::string(variable) + ", found '" + text +
       "'");
}

DeviceOptions readEnvironment() {
  DeviceOptions options{.sim = {.seed = numberIn("VYRE_SEED"),
                                .check = numberIn("VYRE_CHECK") != 0}};
  const char *given = std::getenv("VYRE_DEVICE");
  std::string name = given && *given ? given : "auto";
  if (name != "auto" && name != "cuda" && name != "sim")
    stop("expected auto, cuda or sim in VYRE_DEVICE, found '" + name + "'");
  if (name != "auto")
    options.kind = name == "sim" ? DeviceKind::Sim : DeviceKind::Cuda;
  // A run that was not checked must not look as if it had been.
  if (options.sim.check && options.kind == DeviceKind::Cuda)
    stop("VYRE_CHECK needs VYRE_DEVICE=sim");
  return options;
}

/// Never destroyed: a module's destructor may call after ours have run.
struct State {
  std::mutex mutex;
  std::map<int32_t, std::unique_ptr<PtxDevice>> devices;
  std::set<void *> streams;
  Registrations registrations;
} &state = *new State;

thread_local int32_t defaultOrdinal = 0;

const PtxDevice &gpu() {
  std::lock_guard lock(state.mutex);
  std::unique_ptr<PtxDevice> &device = state.devices[defaultOrdinal];
  if (!device) {
    DeviceOptions options = readEnvironment();
    options.ordinal = defaultOrdinal;
    device = require(PtxDevice::open(options));
  }
  return *device;
}

template <typename... Arguments>
void call(std::string_view what, Arguments... arguments) {
  require(gpu().call(what, arguments...));
}

/// Where a token leaves an `async.execute`, MLIR 22 records no event, and
/// passes the token's stream in the event's place. Returns null for a true
/// event.
cuda::Stream asStream(cuda::Event event) {
  std::lock_guard lock(state.mutex);
  return state.streams.contains(event) ? reinterpret_cast<cuda::Stream>(event)
                                       : nullptr;
}

cuda::Address addressOf(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

/// The start of a ranked memref's descriptor, which its sizes and then its
/// strides follow.
struct MemRef {
  /// The first byte and the number of bytes that hold all elements.
  std::pair<uintptr_t, size_t> extent(int64_t rank,
                                      int64_t elementBytes) const {
    const int64_t *sizes = &offset + 1, *strides = sizes + rank;
    int64_t least = offset, greatest = offset;
    for (int64_t axis = 0; axis < rank; ++axis) {
      if (sizes[axis] == 0)
        return {};
      (strides[axis] < 0 ? least : greatest) +=
          (sizes[axis] - 1) * strides[axis];
    }
    return {addressOf(aligned) + least * elementBytes,
            (greatest - least + 1) * elementBytes};
  }

  void *allocated, *aligned;
  int64_t offset;
};

Dim3 toSize(const char *what, intptr_t x, intptr_t y, intptr_t z) {
  for (intptr_t size : {x, y, z})
    if (size < 0 || size > UINT32_MAX)
      stop("a launch has a " + std::string(what) + " of size " +
           std::to_string(size));
  return {uint32_t(x), uint32_t(y), uint32_t(z)};
}

} // namespace

extern "C" {

void mgpuSetDefaultDevice(int32_t ordinal) { defaultOrdinal = ordinal; }

cuda::Module mgpuModuleLoad(const char *binary, size_t) {
  if (gpu().simulator)
    stop("the module holds a cubin or a fatbin, and the simulator runs only "
         "PTX; lower with --gpu-lower-to-nvvm-pipeline=cubin-format=isa, or "
         "--gpu-module-to-binary=format=isa");
  return require(gpu().load(binary));
}

cuda::Module mgpuModuleLoadJIT(const char *ptx, int /*optimizationLevel*/) {
  return require(gpu().load(ptx));
}

void mgpuModuleUnload(cuda::Module module) {
  cuda::Code code = gpu().attempt(&FullDriver::moduleUnload, module);
  // At exit, the driver may have gone first.
  if (code != cuda::deinitialized)
    require(gpu().check(code, "unloading a module"));
}

cuda::Function mgpuModuleGetFunction(cuda::Module module, const char *name) {
  return require(gpu().find(module, name));
}

void mgpuLaunchKernel(cuda::Function function, intptr_t gridX, intptr_t gridY,
                      intptr_t gridZ, intptr_t blockX, intptr_t blockY,
                      intptr_t blockZ, int32_t sharedBytes, cuda::Stream stream,
                      void **arguments, void ** /*extra*/, size_t /*count*/) {
  PtxLaunch shape{toSize("grid", gridX, gridY, gridZ),
                  toSize("block", blockX, blockY, blockZ),
                  uint32_t(sharedBytes)};
  // The driver refuses to do nothing, as for an empty memref.
  if (gridX && gridY && gridZ && blockX && blockY && blockZ)
    require(gpu().launch(function, shape, stream, arguments));
}

cuda::Stream mgpuStreamCreate() {
  cuda::Stream stream = nullptr;
  call("creating a stream", &FullDriver::streamCreate, &stream,
       cuda::nonBlockingStream);
  std::lock_guard lock(state.mutex);
  state.streams.insert(stream);
  return stream;
}

void mgpuStreamDestroy(cuda::Stream stream) {
  {
    std::lock_guard lock(state.mutex);
    state.streams.erase(stream);
  }
  call("destroying a stream", &FullDriver::streamDestroy, stream);
}

void mgpuStreamSynchronize(cuda::Stream stream) {
  call("waiting for a stream", &FullDriver::streamSynchronize, stream);
}

cuda::Event mgpuEventCreate() {
  cuda::Event event = nullptr;
  call("creating an event", &FullDriver::eventCreate, &event,
       cuda::untimedEvent);
  return event;
}

void mgpuEventDestroy(cuda::Event event) {
  // A stream that stands for an event may have other users.
  if (!asStream(event))
    call("destroying an event", &FullDriver::eventDestroy, event);
}

void mgpuEventSynchronize(cuda::Event event) {
  if (cuda::Stream stream = asStream(event))
    return mgpuStreamSynchronize(stream);
  call("waiting for an event", &FullDriver::eventSynchronize, event);
}

void mgpuEventRecord(cuda::Event event, cuda::Stream stream) {
  call("recording an event", &FullDriver::eventRecord, event, stream);
}

void mgpuStreamWaitEvent(cuda::Stream stream, cuda::Event event) {
  cuda::Stream other = asStream(event);
  if (other)
    mgpuEventRecord(event = mgpuEventCreate(), other);
  call("making a stream wait", &FullDriver::streamWaitEvent, stream, event, 0U);
  if (other)
    mgpuEventDestroy(event);
}

void *mgpuMemAlloc(uint64_t bytes, cuda::Stream, uint8_t isHostShared) {
  cuda::Address address = 0;
  std::string what = "gpu.alloc of " + std::to_string(bytes) + " bytes";
  if (bytes && isHostShared)
    call(what, &FullDriver::managedAllocate, &address, bytes,
         cuda::forAllStreams);
  else if (bytes)
    call(what, &FullDriver::memoryAllocate, &address, bytes);
  return reinterpret_cast<void *>(address);
}

void mgpuMemFree(void *pointer, cuda::Stream) {
  cuda::Code code = gpu().attempt(&FullDriver::memoryFree, addressOf(pointer));
  if (code == cuda::InvalidValue)
    stop("gpu.dealloc of memory that gpu.alloc did not give, or that is "
         "already freed");
  require(gpu().check(code, "gpu.dealloc"));
}

/// Ends the process unless `code` is that of an operation that started.
static void requireInBounds(cuda::Code code, const char *op, size_t bytes) {
  if (code == cuda::InvalidValue)
    stop(op + (" of " + std::to_string(bytes)) +
         " bytes is not within live memory that the GPU reaches");
  require(gpu().check(code, op));
}

void mgpuMemcpy(void *to, void *from, size_t bytes, cuda::Stream stream) {
  if (bytes)
    requireInBounds(gpu().attempt(&FullDriver::copy, addressOf(to),
                                  addressOf(from), bytes, stream),
                    "gpu.memcpy", bytes);
}

void mgpuMemset16(void *to, uint16_t value, size_t count, cuda::Stream stream) {
  if (count)
    requireInBounds(gpu().attempt(&FullDriver::memorySet16, addressOf(to),
                                  value, count, stream),
                    "gpu.memset", count * sizeof value);
}

void mgpuMemset32(void *to, uint32_t value, size_t count, cuda::Stream stream) {
  if (count)
    requireInBounds(gpu().attempt(&FullDriver::memorySet32, addressOf(to),
                                  value, count, stream),
                    "gpu.memset", count * sizeof value);
}

void mgpuMemHostRegister(void *pointer, uint64_t bytes) {
  if (bytes)
    require(state.registrations.add(gpu(), addressOf(pointer), bytes));
}

void mgpuMemHostUnregister(void *pointer) {
  require(state.registrations.remove(gpu(), addressOf(pointer)));
}

void mgpuMemHostRegisterMemRef(int64_t rank, const void *memref,
                               int64_t elementBytes) {
  auto [first, bytes] =
      static_cast<const MemRef *>(memref)->extent(rank, elementBytes);
  mgpuMemHostRegister(reinterpret_cast<void *>(first), bytes);
}

void mgpuMemHostUnregisterMemRef(int64_t rank, const void *memref,
                                 int64_t elementBytes) {
  if (auto [first, bytes] =
          static_cast<const MemRef *>(memref)->extent(rank, elementBytes);
      bytes)
    mgpuMemHostUnregister(reinterpret_cast<void *>(first));
}

} // extern "C"
