//===- Gpu.cpp - The baselines' module on a device ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cuda/Gpu.h"
#include "Process.h"

#include <dlfcn.h>

namespace vyre::bench {
using namespace rt::cuda;
namespace {

/// Makes a context current for as long as it lives.
class Current {
public:
  Current(const Driver &driver, Context context) : driver(driver) {
    driver.contextPush(context);
  }
  ~Current() {
    Context popped = nullptr;
    driver.contextPop(&popped);
  }

private:
  const Driver &driver;
};

/// The runtime has opened the GPU by now, so the library and its symbols exist.
Driver findLibcuda() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  Driver driver;
#define VYRE_FIND(member, symbol, parameters)                                  \
  driver.member =                                                              \
      reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));
  VYRE_CUDA_FUNCTIONS(VYRE_FIND)
#undef VYRE_FIND
  return driver;
}

} // namespace

std::filesystem::path findPtx(const std::filesystem::path &folder,
                              uint32_t blockSize, unsigned chip) {
  const char *target = chip >= 90 ? "sm_90" : chip >= 80 ? "sm_80" : "sm_75";
  return folder /
         ("Kernels." + std::to_string(blockSize) + "." + target + ".ptx");
}

rt::Status Gpu::call(Code code) const {
  if (code == Success)
    return {};
  const char *text = nullptr;
  driver.getErrorString(code, &text);
  std::string message = text ? text : "unknown error";
  if (simulator)
    for (const rt::sim::Finding &finding : simulator->findings())
      message += "; " + finding.message;
  return rt::fail(rt::ErrorKind::Driver, "a driver call failed: ", message);
}

rt::Result<std::shared_ptr<Gpu>> Gpu::open(const rt::DeviceOptions &options,
                                           const std::filesystem::path &folder,
                                           uint32_t blockSize) {
  std::shared_ptr<Gpu> gpu(new Gpu(blockSize));
  VYRE_TRY(gpu->openDevice(options));
  int major = 0;
  VYRE_TRY(gpu->call(gpu->driver.deviceGetAttribute(
      &major, ComputeCapabilityMajor, gpu->device)));
  VYRE_TRY(gpu->loadKernels(findPtx(folder, blockSize, major * 10)));
  return gpu;
}

rt::Result<std::shared_ptr<Gpu>> Gpu::openFile(const rt::DeviceOptions &options,
                                               const std::filesystem::path &ptx,
                                               uint32_t blockSize) {
  std::shared_ptr<Gpu> gpu(new Gpu(blockSize));
  VYRE_TRY(gpu->openDevice(options));
  VYRE_TRY(gpu->loadKernels(ptx));
  return gpu;
}

Gpu::~Gpu() {
  if (!context)
    return;
  {
    Current current(driver, context);
    for (Address address : allocations)
      driver.memoryFree(address);
    if (module)
      driver.moduleUnload(module);
    if (stream)
      driver.streamDestroy(stream);
  }
  driver.primaryContextRelease(device);
}

rt::Status Gpu::openDevice(const rt::DeviceOptions &options) {
  if (options.kind == rt::DeviceKind::Sim)
    simulator.emplace(options.sim);
  driver = simulator ? rt::sim::Simulator::driver() : findLibcuda();
  VYRE_TRY(call(driver.init(0)));
  VYRE_TRY(call(driver.deviceGet(&device, simulator ? simulator->ordinal()
                                                    : int(options.ordinal))));
  return call(driver.primaryContextRetain(&context, device));
}

rt::Status Gpu::loadKernels(const std::filesystem::path &file) {
  Current current(driver, context);
  VYRE_LET(ptx, readFile(file));
  // nvcc claims its own version of PTX, which a driver older than the toolkit
  // refuses. The kernels need no more than that of CUDA 11.8.
  if (size_t line = ptx.find("\n.version "); line != ptx.npos)
    ptx.replace(line, ptx.find('\n', line + 1) - line, "\n.version 7.8");
  VYRE_TRY(call(driver.streamCreate(&stream, nonBlockingStream)));
  char log[4096] = {};
  JitOption options[] = {ErrorLogBuffer, ErrorLogBufferSize};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log - 1)};
  if (rt::Status loaded =
          call(driver.moduleLoad(&module, ptx.c_str(), 2, options, values));
      !loaded)
    return rt::fail(loaded.error().kind,
                    "cannot load the baselines: ", loaded.error().message, ". ",
                    log);
  return call(
      driver.deviceGetAttribute(&processors, MultiprocessorCount, device));
}

rt::Result<Gpu::Kernel> Gpu::find(const char *name) const {
  Current current(driver, context);
  Function function = nullptr;
  int each = 0;
  VYRE_TRY(call(driver.moduleGetFunction(&function, module, name)));
  VYRE_TRY(call(driver.maxResidentBlocks(&each, function, blockSize, 0)));
  return Kernel{function, uint32_t(each * processors)};
}

rt::Result<Address> Gpu::allocateBytes(size_t bytes, const void *content) {
  Address address = 0;
  if (bytes == 0)
    return address;
  Current current(driver, context);
  VYRE_TRY(call(driver.memoryAllocate(&address, bytes)));
  allocations.push_back(address);
  if (content) {
    VYRE_TRY(call(driver.copyToDevice(address, content, bytes, stream)));
    VYRE_TRY(wait());
  }
  return address;
}

rt::Status Gpu::download(void *to, const void *from, size_t bytes) const {
  Current current(driver, context);
  VYRE_TRY(call(
      driver.copyToHost(to, reinterpret_cast<Address>(from), bytes, stream)));
  return call(driver.streamSynchronize(stream));
}

rt::Status Gpu::zero(void *first, size_t bytes) const {
  Current current(driver, context);
  return call(
      driver.memorySet(reinterpret_cast<Address>(first), 0, bytes, stream));
}

rt::Status Gpu::launch(Kernel kernel, uint32_t grid, void *first,
                       void *second) const {
  void *parameters[] = {first, second};
  return launchWith(kernel, grid, parameters);
}

rt::Status Gpu::launchWith(Kernel kernel, uint32_t grid,
                           void **parameters) const {
  Current current(driver, context);
  return call(driver.launch(kernel.function,
                            grid ? grid : kernel.residentBlocks, 1, 1,
                            blockSize, 1, 1, 0, stream, parameters, nullptr));
}

rt::Status Gpu::cooperate(Kernel kernel, uint32_t grid, void *first,
                          void *second) const {
  Current current(driver, context);
  void *parameters[] = {first, second};
  VYRE_TRY(call(driver.launchCooperative(
      kernel.function, grid ? grid : kernel.residentBlocks, 1, 1, blockSize, 1,
      1, 0, stream, parameters)));
  return call(driver.streamSynchronize(stream));
}

rt::Status Gpu::wait() const {
  Current current(driver, context);
  return call(driver.streamSynchronize(stream));
}

} // namespace vyre::bench
