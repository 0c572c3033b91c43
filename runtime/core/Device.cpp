//===- Device.cpp - Opening and listing devices ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "core/Allocation.h"
#include "core/Support.h"

namespace vyre::rt {
using namespace detail;

std::string_view nameOf(DeviceKind kind) {
  constexpr std::string_view names[] = {"auto", "cuda", "cpu", "sim"};
  return names[size_t(kind)];
}

static Result<std::shared_ptr<Backend>>
openBackend(const DeviceOptions &options) {
  if (options.stream && options.kind != DeviceKind::Cuda)
    return fail(ErrorKind::InvalidArgument,
                "only cuda can adopt a stream, not ", nameOf(options.kind));
  if (options.kind == DeviceKind::Cpu)
    return openCpu(options);
  if (options.kind == DeviceKind::Sim)
    return openSim(options);
  std::optional<std::string> whyNoGpu;
  if (options.kind == DeviceKind::Auto)
    whyNoGpu = findWhyNoGpu(options);
  // Once the driver has shown a GPU that can run Vyre's code, a failure is an
  // error, never a slow run.
  if (!whyNoGpu)
    return openCuda(options);
  VYRE_LET(cpu, openCpu(options));
  cpu->info.whyNoGpu = std::move(*whyNoGpu);
  return cpu;
}

Result<Device> Device::open(const DeviceOptions &options) {
  return catchOutOfMemory([&]() -> Result<Device> {
    VYRE_LET(backend, openBackend(options));
    return Device(std::move(backend));
  });
}

std::vector<DeviceInfo> Device::list() {
  std::vector<DeviceInfo> devices = listGpus();
  devices.push_back(describeCpu());
  devices.back().whyNoGpu = findWhyNoGpu({}).value_or("");
  devices.push_back(describeSim({}));
  return devices;
}

const DeviceInfo &Device::info() const { return backend->info; }

std::optional<sim::Counters> Device::counters() const {
  const sim::Simulator *simulator = backend->simulator();
  return simulator ? std::optional(simulator->counters()) : std::nullopt;
}

Result<AnyBuffer> Device::allocate(ScalarType type, size_t size) const {
  return catchOutOfMemory(
      [&] { return BufferAccess::allocate(backend, type, size); });
}

Result<AnyBuffer> Device::adopt(ScalarType type, uint64_t address,
                                size_t size) const {
  return catchOutOfMemory(
      [&] { return BufferAccess::adopt(backend, type, address, size); });
}

void Device::trim() const { backend->trim(); }

} // namespace vyre::rt
