//===- Libcuda.cpp - The cuda device over the real driver -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cuda/GpuDevice.h"

#include <dlfcn.h>

namespace vyre::rt::detail {
using cuda::Driver;

constexpr std::string_view noDriver = "no CUDA driver: ";

/// The library is never unloaded, since it starts threads of its own.
static Result<Driver> loadLibcuda() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    // A library that is missing a dependency is reported under that one's name.
    std::string_view cause = dlerror();
    bool isAbsent = cause.starts_with("libcuda.so.1:") &&
                    cause.ends_with(describeErrno(ENOENT));
    return fail(ErrorKind::Unavailable,
                isAbsent ? noDriver : "the CUDA driver does not load: ", cause);
  }
  Driver driver;
#define VYRE_LOAD(member, symbol, parameters)                                  \
  driver.member =                                                              \
      reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));      \
  if (!driver.member)                                                          \
    return fail(ErrorKind::Unavailable,                                        \
                "the CUDA driver is too old: it lacks " #symbol);
  VYRE_CUDA_FUNCTIONS(VYRE_LOAD)
#undef VYRE_LOAD
  return driver;
}

static Result<Driver> startDriver(const Driver *injected) {
  VYRE_LET(driver, injected ? *injected : loadLibcuda());
  if (Status status = cuda::check(driver, driver.init(0), "cuInit"); !status)
    return fail(ErrorKind::Unavailable,
                "no usable GPU: ", status.error().message);
  return driver;
}

std::vector<DeviceInfo> listGpus() {
  std::vector<DeviceInfo> gpus;
  Result<Driver> driver = startDriver(nullptr);
  int count = 0;
  if (!driver || driver->deviceGetCount(&count) != cuda::Success)
    return gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal)
    if (Result<DeviceInfo> gpu = cuda::describeGpu(*driver, ordinal))
      gpus.push_back(std::move(*gpu));
  return gpus;
}

std::optional<std::string> findWhyNoGpu(const DeviceOptions &options) {
  Result<DeviceInfo> gpu =
      startDriver(options.driver).and_then([&](const Driver &driver) {
        return cuda::describeGpu(driver, int(options.ordinal));
      });
  if (gpu && gpu->chip < oldestChip)
    return gpu->name + " is sm_" + std::to_string(gpu->chip) +
           ", and Vyre needs sm_" + std::to_string(oldestChip) + " or newer";
  if (gpu || gpu.error().kind != ErrorKind::Unavailable)
    return std::nullopt;
  return gpu.error().message.starts_with(noDriver) ? "" : gpu.error().message;
}

Result<std::shared_ptr<Backend>> openCuda(const DeviceOptions &options) {
  VYRE_LET(driver, startDriver(options.driver));
  auto device = std::make_shared<cuda::GpuDevice>(driver);
  VYRE_TRY(device->open(int(options.ordinal), options.stream));
  return device;
}

} // namespace vyre::rt::detail
