//===- GpuDevice.h - A device behind a driver table -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CUDA_GPUDEVICE_H
#define VYRE_RUNTIME_CUDA_GPUDEVICE_H

#include "runtime/core/Binding.h"

namespace vyre::rt::cuda {

/// Turns the result of the driver's function `symbol` into a `Status`.
Status check(const Driver &driver, Code code, const char *symbol);
Result<DeviceInfo> describeGpu(const Driver &driver, int ordinal);

class GpuDevice;

/// The driver blocks in a copy unless the host's side of it is pinned. Calls
/// need the device's context.
class Staging {
public:
  explicit Staging(GpuDevice &device) : device(device) {}

  /// Memory for a copy that is about to start. It is not used again until the
  /// stream has been idle and the result has been dropped.
  Result<std::shared_ptr<std::byte>> take(size_t size);
  void noteIdleStream();
  /// Frees what is not in use.
  void trim();

private:
  struct Chunk {
    /// Its pieces share this, which only counts them.
    std::shared_ptr<std::byte> memory;
    size_t size, used = 0;
    bool isInFlight = false;

    bool isFree() const;
  };

  Chunk *findRoom(size_t size);

  GpuDevice &device;
  std::vector<Chunk> chunks;
};

/// The primary context of one GPU, and a stream that orders all our work on it.
class GpuDevice : public detail::Backend {
public:
  explicit GpuDevice(const Driver &driver) : driver(driver) {}
  ~GpuDevice() override;

  Status open(int ordinal, std::optional<Stream> adopted = std::nullopt);

  Result<detail::Block> allocate(size_t size) override;
  void free(detail::Block block) override;
  void trim() override;
  Status startUpload(uint64_t to, std::span<const std::byte> from) override;
  Result<detail::Staged> startDownload(std::span<std::byte> to,
                                       uint64_t from) override;
  Status startZeroing(uint64_t address, size_t size) override;
  Status finish() override;
  Result<std::unique_ptr<detail::Executable>>
  load(const Artifact &artifact) override;

  /// Calls `body` with the context current, and gives the thread its own back.
  /// Threads take turns, so that an error reaches the one that caused it.
  template <typename Body>
  auto inContext(Body &&body) -> decltype(body()) {
    std::lock_guard lock(mutex);
    VYRE_TRY(check(driver.contextPush(context), "cuCtxPushCurrent"));
    std::unique_ptr<GpuDevice, void (*)(GpuDevice *)> pop(
        this, [](GpuDevice *device) { device->popContext(); });
    return body();
  }
  /// For destructors, which have nobody to tell of a failure.
  template <typename Body>
  void cleanUp(Body &&body) {
    std::lock_guard lock(mutex);
    // The driver can find a handle's context by itself, so it is worth trying.
    bool pushed = driver.contextPush(context) == Success;
    body();
    if (pushed)
      popContext();
  }

  Status check(Code code, const char *symbol) const {
    return cuda::check(driver, code, symbol);
  }
  // These need the context.
  /// The stream, for a call that puts work on it.
  Stream useStream() {
    isBusy = true;
    return stream;
  }
  Status synchronize();
  Result<detail::Staged> stage(uint64_t from, size_t size);
  /// Fails unless a kernel with this much private memory can be launched.
  Status makeRoomForPrivateMemory(size_t bytesEach);

  const Driver driver;
  bool launchesCooperatively = false;

private:
  void popContext() const;

  std::mutex mutex;
  Stream stream = nullptr;
  bool ownsStream = true;
  /// Whether work was started since the last wait.
  bool isBusy = false;
  /// Allocating is slow, and freeing waits for the GPU. All work is on one
  /// stream, so a block can be reused while its last user is still queued.
  detail::BlockCache blocks{[this](detail::Block block) {
    // The driver does not promise to wait for work that uses the block.
    (void)synchronize();
    driver.memoryFree(block.address);
  }};
  Staging staging{*this};
  uint64_t residentThreads = 0;
  /// The driver has room for this much for each thread, and never shrinks it.
  size_t privateBytes = 0;
  int handle = 0;
  Context context = nullptr;
};

} // namespace vyre::rt::cuda

#endif // VYRE_RUNTIME_CUDA_GPUDEVICE_H
