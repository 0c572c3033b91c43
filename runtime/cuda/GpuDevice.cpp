//===- GpuDevice.cpp - A device behind a driver table ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cuda/GpuDevice.h"

namespace vyre::rt::cuda {

Status check(const Driver &driver, Code code, const char *symbol) {
  if (code == Success)
    return {};
  const char *text = nullptr;
  if (driver.getErrorString(code, &text) != Success || !text)
    text = "unknown error";
  return fail(code == OutOfMemory ? ErrorKind::OutOfMemory : ErrorKind::Driver,
              symbol, " failed: ", text, " (", int(code), ")");
}

static Result<int> attributeOf(const Driver &driver, int handle,
                               DeviceAttribute attribute) {
  int value = 0;
  VYRE_TRY(check(driver, driver.deviceGetAttribute(&value, attribute, handle),
                 "cuDeviceGetAttribute"));
  return value;
}

Result<DeviceInfo> describeGpu(const Driver &driver, int ordinal) {
  int handle = 0;
  Code code = driver.deviceGet(&handle, ordinal);
  if (code == InvalidDevice)
    return fail(ErrorKind::Unavailable, "there is no GPU number ",
                unsigned(ordinal));
  VYRE_TRY(check(driver, code, "cuDeviceGet"));
  char name[256] = {};
  VYRE_TRY(check(driver, driver.deviceGetName(name, sizeof name - 1, handle),
                 "cuDeviceGetName"));
  VYRE_LET(major, attributeOf(driver, handle, ComputeCapabilityMajor));
  VYRE_LET(minor, attributeOf(driver, handle, ComputeCapabilityMinor));
  VYRE_LET(count, attributeOf(driver, handle, MultiprocessorCount));
  return DeviceInfo{DeviceKind::Cuda, unsigned(ordinal), name,
                    unsigned(major * 10 + minor), unsigned(count)};
}

Status GpuDevice::open(int ordinal, std::optional<Stream> adopted) {
  VYRE_LET(description, describeGpu(driver, ordinal));
  info = std::move(description);
  VYRE_TRY(check(driver.deviceGet(&handle, ordinal), "cuDeviceGet"));
  VYRE_LET(cooperative, attributeOf(driver, handle, CooperativeLaunch));
  launchesCooperatively = cooperative;
  VYRE_TRY(check(driver.primaryContextRetain(&context, handle),
                 "cuDevicePrimaryCtxRetain"));
  if (adopted) {
    stream = *adopted;
    ownsStream = false;
    return {};
  }
  return inContext([&] {
    return check(driver.streamCreate(&stream, nonBlockingStream),
                 "cuStreamCreate");
  });
}

GpuDevice::~GpuDevice() {
  scratch.release();
  if (stream && ownsStream)
    cleanUp([&] { driver.streamDestroy(stream); });
  if (context)
    driver.primaryContextRelease(handle);
}

void GpuDevice::popContext() const {
  Context popped = nullptr;
  driver.contextPop(&popped);
}

Result<uint64_t> GpuDevice::allocate(size_t size) {
  Address address = 0;
  VYRE_TRY(inContext([&]() -> Status {
    Code code = driver.memoryAllocate(&address, size);
    if (code == OutOfMemory)
      return fail(ErrorKind::OutOfMemory, "out of memory: cannot allocate ",
                  size, " bytes on the ", nameOf(info.kind), " device");
    return check(code, "cuMemAlloc");
  }));
  return address;
}

void GpuDevice::free(uint64_t address, size_t) {
  cleanUp([&] { driver.memoryFree(address); });
}

Status GpuDevice::synchronize() const {
  return check(driver.streamSynchronize(stream), "cuStreamSynchronize");
}

Status GpuDevice::copyToHost(std::span<std::byte> to, uint64_t from) const {
  Status copied = check(driver.copyToHost(to.data(), from, to.size(), stream),
                        "cuMemcpyDtoHAsync");
  // Even if the copy failed, earlier kernels must be over before we return.
  Status finished = synchronize();
  return copied ? finished : copied;
}

Status GpuDevice::upload(uint64_t to, std::span<const std::byte> from) {
  return inContext([&]() -> Status {
    VYRE_TRY(check(driver.copyToDevice(to, from.data(), from.size(), stream),
                   "cuMemcpyHtoDAsync"));
    return synchronize();
  });
}

Status GpuDevice::download(std::span<std::byte> to, uint64_t from) {
  return inContext([&] { return copyToHost(to, from); });
}

Status GpuDevice::startZeroing(uint64_t address, size_t size) {
  return inContext([&] {
    return check(driver.memorySet(address, 0, size, stream), "cuMemsetD8Async");
  });
}

Status GpuDevice::finish() {
  return inContext([&] { return synchronize(); });
}

} // namespace vyre::rt::cuda
