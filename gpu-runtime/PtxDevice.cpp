//===- PtxDevice.cpp - A GPU for others' PTX ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gpu-runtime/PtxDevice.h"
#include "gpu-runtime/Wording.h"

#include <algorithm>
#include <dlfcn.h>

namespace vyre::rt {
using cuda::FullDriver;

/// The most that any chip gives a workgroup.
constexpr unsigned simulatedSharedBytes = 227 * 1024;

Result<DeviceKind> chooseGpu(const DeviceOptions &options) {
  if (options.kind == DeviceKind::Cpu)
    return fail(ErrorKind::InvalidArgument,
                "PTX runs on cuda or sim, and not on cpu");
  if (options.kind != DeviceKind::Auto)
    return options.kind;
  return !options.sim.check && Device::list().front().kind == DeviceKind::Cuda
             ? DeviceKind::Cuda
             : DeviceKind::Sim;
}

/// The library is never unloaded, since it starts threads of its own.
static Result<FullDriver> loadFullDriver() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return fail(ErrorKind::Unavailable, "no CUDA driver: ", dlerror());
  FullDriver driver;
#define VYRE_LOAD(member, symbol, parameters)                                  \
  driver.member =                                                              \
      reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));      \
  if (!driver.member)                                                          \
    return fail(ErrorKind::Unavailable,                                        \
                "the CUDA driver is too old: it lacks " #symbol);
  VYRE_CUDA_FUNCTIONS(VYRE_LOAD)
  VYRE_MORE_CUDA_FUNCTIONS(VYRE_LOAD)
#undef VYRE_LOAD
  return driver;
}

Result<std::unique_ptr<PtxDevice>> PtxDevice::open(DeviceOptions options) {
  VYRE_LET(kind, chooseGpu(options));
  VYRE_LET(driver, kind == DeviceKind::Sim ? sim::Simulator::fullDriver()
                                           : loadFullDriver());
  std::unique_ptr<PtxDevice> device(new PtxDevice);
  device->driver = driver;
  if (kind == DeviceKind::Sim) {
    if (options.ordinal)
      return fail(ErrorKind::Unavailable, "there is no GPU number ",
                  options.ordinal, ": sim is one GPU");
    options.sim.sharedBytesPerMultiprocessor = simulatedSharedBytes;
    device->simulator = std::make_unique<sim::Simulator>(options.sim);
    device->simulator->overlapStreams();
    device->simulator->allowEqualStores();
    options.ordinal = device->simulator->ordinal();
  }
  std::string what = "opening GPU number " + std::to_string(options.ordinal);
  VYRE_TRY(device->check(driver.init(0), what));
  VYRE_TRY(
      device->check(driver.deviceGet(&device->handle, options.ordinal), what));
  VYRE_TRY(device->check(
      driver.primaryContextRetain(&device->context, device->handle), what));
  return device;
}

PtxDevice::~PtxDevice() {
  if (context)
    driver.primaryContextRelease(handle);
}

Status PtxDevice::check(cuda::Code code, std::string_view what) const {
  if (code == cuda::Success)
    return {};
  bool isFault = code == cuda::IllegalAddress || code == cuda::LaunchFailed ||
                 code == cuda::MisalignedAddress ||
                 code == cuda::assertionFailed;
  if (simulator && isFault)
    for (const sim::Finding &finding : simulator->findings())
      return fail(ErrorKind::Check, describeFinding(finding, ptxFile));
  const char *text = nullptr;
  if (driver.getErrorString(code, &text) != cuda::Success || !text)
    text = "unknown error";
  return fail(code == cuda::OutOfMemory ? ErrorKind::OutOfMemory
                                        : ErrorKind::Driver,
              what, " failed: ", text, " (", int(code), ")");
}

Result<cuda::Module> PtxDevice::load(const char *image) const {
  std::array<char, 4096> log{};
  std::array options{cuda::ErrorLogBuffer, cuda::ErrorLogBufferSize};
  std::array<void *, 2> values{log.data(),
                               reinterpret_cast<void *>(log.size() - 1)};
  cuda::Module module = nullptr;
  cuda::Code code = attempt(&FullDriver::moduleLoad, &module, image,
                            options.size(), options.data(), values.data());
  if (code && log[0])
    return fail(ErrorKind::BadInput,
                simulator ? "the simulator cannot run the PTX: "
                          : "the driver refuses the code: ",
                forPeople(log.data()));
  VYRE_TRY(check(code, "loading the code"));
  return module;
}

Result<cuda::Function> PtxDevice::find(cuda::Module module,
                                       const char *name) const {
  cuda::Function function = nullptr;
  VYRE_TRY(call("finding kernel '" + std::string(name) + "'",
                &FullDriver::moduleGetFunction, &function, module, name));
  return function;
}

static std::string describeSize(Dim3 size) {
  return std::to_string(size.x) + "," + std::to_string(size.y) + "," +
         std::to_string(size.z);
}

Status PtxDevice::launch(cuda::Function function, const PtxLaunch &shape,
                         cuda::Stream stream, void **arguments) const {
  constexpr ErrorKind invalid = ErrorKind::InvalidArgument;
  auto [grid, block, shared, isCooperative] = shape;
  // The driver says only "invalid argument" of each of these.
  if (grid.x > INT32_MAX || std::max(grid.y, grid.z) > 65535)
    return fail(invalid,
                "expected a grid of at most 2147483647,65535,65535, found ",
                describeSize(grid));
  if (block.z > 64 || double(block.x) * block.y * block.z > 1024)
    return fail(
        invalid,
        "expected a workgroup of at most 1024 threads, and 64 on z, found ",
        describeSize(block));
  if (shared && attempt(&FullDriver::functionSetAttribute, function,
                        cuda::maxDynamicSharedBytes, int(shared)))
    return fail(invalid, "the device has no room for ", shared,
                " bytes of dynamic shared memory");
  cuda::Code code = isCooperative
                        ? attempt(&FullDriver::launchCooperative, function,
                                  grid.x, grid.y, grid.z, block.x, block.y,
                                  block.z, shared, stream, arguments)
                        : attempt(&FullDriver::launch, function, grid.x, grid.y,
                                  grid.z, block.x, block.y, block.z, shared,
                                  stream, arguments, nullptr);
  if (code == cuda::InvalidValue)
    return fail(
        invalid, "the kernel does not take a workgroup of ",
        describeSize(block),
        "; see its launch bounds, which are .maxntid or .reqntid in PTX");
  return check(code, "the launch");
}

} // namespace vyre::rt
