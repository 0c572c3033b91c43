//===- Device.cpp - Opening and listing devices ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Support.h"
#include "runtime/core/Backend.h"

namespace vyre::rt {
using namespace detail;

std::string_view nameOf(DeviceKind kind) {
  constexpr std::string_view names[] = {"auto", "cuda", "cpu", "sim"};
  return names[size_t(kind)];
}

static Result<std::shared_ptr<Backend>>
openBackend(const DeviceOptions &options) {
  if (options.stream && options.kind != DeviceKind::Cuda)
    return fail(invalid, "only cuda can adopt a stream, not ",
                nameOf(options.kind));
  if (options.kind == DeviceKind::Cpu)
    return openCpu(options);
  if (options.kind == DeviceKind::Sim)
    return &vyreSimEntry ? vyreSimEntry.open(options)
                         : fail(ErrorKind::Unavailable,
                                "this program is linked without the simulator; "
                                "link Vyre::Runtime to get it");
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
  if (&vyreSimEntry)
    devices.push_back(vyreSimEntry.describe({}));
  return devices;
}

const DeviceInfo &Device::info() const { return backend->info; }

std::optional<sim::Counters> Device::counters() const {
  return backend->counters();
}

void Device::trim() const { backend->trim(); }

void Backend::releaseScratch() {
  if (scratch.size)
    free(std::exchange(scratch, {}));
}

Status Backend::provideScratch(std::span<Piece> pieces) {
  // Pieces share no cache line, on any device.
  constexpr size_t alignment = 256;
  size_t size = 0, zeroedSize = 0;
  for (bool zeroed : {true, false}) {
    zeroedSize = size;
    for (Piece &piece : pieces)
      if (piece.zeroed == zeroed)
        piece.address =
            std::exchange(size, size + roundUp(piece.size, alignment));
  }
  if (size > scratch.size) {
    // Once it has had to grow, it is likely to grow again.
    size_t more = scratch.size ? size / 4 : 0;
    releaseScratch();
    Result<Block> roomy = allocate(size + more);
    bool retries =
        !roomy && more && roomy.error().kind == ErrorKind::OutOfMemory;
    VYRE_LET(block, retries ? allocate(size) : roomy);
    scratch = block;
  }
  for (Piece &piece : pieces)
    piece.address += scratch.address;
  return prepareScratch(pieces, zeroedSize);
}

} // namespace vyre::rt
