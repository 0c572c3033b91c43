//===- GpuDevice.cpp - A device behind a driver table ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cuda/GpuDevice.h"

#include <bit>
#include <cstring>

namespace vyre::rt::cuda {
using namespace detail;

constexpr const char *watchdogAdvice =
    "; this GPU drives a display, whose watchdog ends kernels after a few "
    "seconds. Start the process again, and choose a GPU without a display with "
    "CUDA_VISIBLE_DEVICES, shorten the launches with vyre-compile "
    "--grid-barrier=split, or use the cpu device";

Status check(const Driver &driver, Code code, const char *symbol) {
  if (code == Success)
    return {};
  const char *text = nullptr;
  if (driver.getErrorString(code, &text) != Success || !text)
    text = "unknown error";
  return fail(code == OutOfMemory ? ErrorKind::OutOfMemory : ErrorKind::Driver,
              symbol, " failed: ", text, " (", int(code), ")",
              code == LaunchTimeout ? watchdogAdvice : "");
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
  VYRE_LET(threads, attributeOf(driver, handle, MaxThreadsPerMultiprocessor));
  residentThreads = uint64_t(threads) * info.processors;
  VYRE_TRY(check(driver.primaryContextRetain(&context, handle),
                 "cuDevicePrimaryCtxRetain"));
  ownsStream = !adopted;
  stream = adopted.value_or(nullptr);
  return inContext([&]() -> Status {
    size_t free = 0, total = 0;
    VYRE_TRY(check(driver.memoryGetInfo(&free, &total), "cuMemGetInfo"));
    memoryBytes = total;
    blocks.maxBytes = total / 16;
    if (adopted)
      return {};
    return check(driver.streamCreate(&stream, nonBlockingStream),
                 "cuStreamCreate");
  });
}

GpuDevice::~GpuDevice() {
  releaseScratch();
  if (!context)
    return;
  cleanUp([&] {
    (void)synchronize();
    // After an error nothing more will run.
    staging.noteIdleStream();
    staging.trim();
    blocks.trim();
    if (stream && ownsStream)
      driver.streamDestroy(stream);
  });
  driver.primaryContextRelease(handle);
}

void GpuDevice::popContext() const {
  Context popped = nullptr;
  driver.contextPop(&popped);
}

Result<Block> GpuDevice::allocate(size_t size) {
  // Sizes that are alike get the same block, and a large one wastes little.
  constexpr size_t least = 512, largePage = 2 << 20;
  size_t rounded = size < largePage ? std::bit_ceil(std::max(size, least))
                                    : roundUp(size, largePage);
  return inContext([&]() -> Result<Block> {
    if (Block spare = blocks.take(size, 2 * rounded); spare.size)
      return spare;
    Address address = 0;
    Code code = driver.memoryAllocate(&address, rounded);
    if (code == OutOfMemory) {
      blocks.trim();
      code = driver.memoryAllocate(&address, rounded = size);
    }
    if (code == OutOfMemory)
      return fail(ErrorKind::OutOfMemory, "out of memory: cannot allocate ",
                  size, " bytes on the ", nameOf(info.kind), " device");
    VYRE_TRY(check(code, "cuMemAlloc"));
    return Block{address, rounded};
  });
}

void GpuDevice::free(Block block) {
  cleanUp([&] { blocks.put(block); });
}

void GpuDevice::trim() {
  Backend::trim();
  cleanUp([&] {
    blocks.trim();
    staging.trim();
  });
}

Status GpuDevice::makeRoomForPrivateMemory(size_t bytesEach) {
  if (bytesEach <= privateBytes)
    return {};
  size_t reserved = 0, free = 0, total = 0;
  VYRE_TRY(
      check(driver.contextGetLimit(&reserved, StackBytes), "cuCtxGetLimit"));
  privateBytes = std::max(privateBytes, reserved);
  if (bytesEach <= privateBytes)
    return {};
  uint64_t needed = (bytesEach - privateBytes) * residentThreads;
  VYRE_TRY(check(driver.memoryGetInfo(&free, &total), "cuMemGetInfo"));
  if (needed > free) {
    blocks.trim();
    VYRE_TRY(check(driver.memoryGetInfo(&free, &total), "cuMemGetInfo"));
  }
  if (needed > free)
    return fail(ErrorKind::OutOfMemory, "it has ", bytesEach,
                " bytes of private memory, which the driver reserves for all ",
                residentThreads,
                " threads that this GPU can hold, whatever the size of the "
                "launch. That needs ",
                (needed + (1 << 20) - 1) >> 20, " MiB more, but ", free >> 20,
                " MiB are free; use smaller private buffers, or a scratch "
                "buffer in their place");
  privateBytes = bytesEach;
  return {};
}

Status GpuDevice::synchronize() {
  if (!isBusy)
    return {};
  VYRE_TRY(check(driver.streamSynchronize(stream), "cuStreamSynchronize"));
  isBusy = false;
  staging.noteIdleStream();
  return {};
}

Status GpuDevice::startUpload(uint64_t to, std::span<const std::byte> from) {
  auto copy = [&](const std::byte *source) {
    return check(driver.copyToDevice(to, source, from.size(), useStream()),
                 "cuMemcpyHtoDAsync");
  };
  return inContext([&]() -> Status {
    if (from.size() > maxStagedBytes)
      return copy(from.data()).and_then([&] { return synchronize(); });
    VYRE_LET(pinned, staging.take(from.size()));
    std::memcpy(pinned.get(), from.data(), from.size());
    return copy(pinned.get());
  });
}

Result<Staged> GpuDevice::stage(uint64_t from, size_t size) {
  VYRE_LET(pinned, staging.take(size));
  VYRE_TRY(check(driver.copyToHost(pinned.get(), from, size, useStream()),
                 "cuMemcpyDtoHAsync"));
  return pinned;
}

Result<Staged> GpuDevice::startDownload(std::span<std::byte> to,
                                        uint64_t from) {
  return inContext([&]() -> Result<Staged> {
    if (to.size() <= maxStagedBytes)
      return stage(from, to.size());
    VYRE_TRY(check(driver.copyToHost(to.data(), from, to.size(), useStream()),
                   "cuMemcpyDtoHAsync"));
    VYRE_TRY(synchronize());
    return nullptr;
  });
}

Status GpuDevice::startZeroing(uint64_t address, size_t size) {
  return inContext([&] {
    return check(driver.memorySet(address, 0, size, useStream()),
                 "cuMemsetD8Async");
  });
}

Status GpuDevice::finish() {
  return inContext([&] { return synchronize(); });
}

} // namespace vyre::rt::cuda
