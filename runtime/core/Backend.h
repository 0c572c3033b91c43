//===- Backend.h - What each kind of device implements ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_BACKEND_H
#define VYRE_RUNTIME_CORE_BACKEND_H

#include "Vyre/Runtime/Abi.h"
#include "Vyre/Runtime/Device.h"
#include "core/ScratchMemory.h"
#include "core/Shape.h"

#include <mutex>

namespace vyre::rt::detail {

/// The words of the status block that the host reads.
using Outcome = std::array<uint32_t, abi::ResumeWord + 1>;

/// Host memory that a copy from the device has filled once `Backend::finish`
/// returns. Null means that the bytes are at their destination already.
using Staged = std::shared_ptr<const std::byte>;

/// A larger copy is done by the time that its call returns.
constexpr size_t maxStagedBytes = 16 << 20;

/// A launch whose arguments have been checked.
struct Call {
  /// Its position in the artifact.
  size_t programNumber;
  const Kernel &kernel;
  Shape shape;
  /// The parameters, up to and including the status block.
  std::span<const uint64_t> slots;
  uint64_t statusAddress;
  /// Null, or the staged `Outcome` that gives `abi::SkipWord`.
  const std::byte *earlierOutcome;
};

/// An artifact as a device has loaded it. Calls hold `Backend::launchMutex`.
class Code {
public:
  virtual ~Code() = default;
  virtual Result<const Kernel *> kernelOf(const Signature &program) = 0;
  virtual Result<Shape> chooseShape(size_t programNumber,
                                    const ShapeRequest &request) = 0;
  /// Starts the launch, and the copy to `outcome`, which is all zero.
  /// An error of kind `Check` means that the simulator has the cause;
  /// `outcome` is filled then too.
  virtual Result<Staged> start(const Call &call, Outcome &outcome) = 0;
};

/// Any thread may call it. Sizes are in bytes, and never 0.
class Backend {
public:
  virtual ~Backend() = default;

  virtual Result<uint64_t> allocate(size_t size) = 0;
  /// Work that has been started may still use the memory.
  virtual void free(uint64_t address, size_t size) = 0;
  /// Gives back the memory that is kept for later.
  virtual void trim() {
    std::lock_guard lock(launchMutex);
    scratch.release();
  }
  // Work runs in the order in which it was started; `finish` waits for it.
  /// `from` is not needed afterwards.
  virtual Status startUpload(uint64_t to, std::span<const std::byte> from) = 0;
  virtual Result<Staged> startDownload(std::span<std::byte> to,
                                       uint64_t from) = 0;
  virtual Status startZeroing(uint64_t address, size_t size) = 0;
  virtual Status finish() { return {}; }
  virtual Result<std::unique_ptr<Code>> load(const Artifact &artifact) = 0;

  /// Null on all but `sim`.
  virtual sim::Simulator *simulator() { return nullptr; }

  DeviceInfo info;
  /// All that the device has, free or not.
  uint64_t memoryBytes = 0;
  std::mutex launchMutex;
  /// Guarded by `launchMutex`. A subclass's destructor releases it.
  ScratchMemory scratch{*this};
};

/// The oldest that the compiler targets.
constexpr unsigned oldestChip = 75;

Result<std::shared_ptr<Backend>> openCpu(const DeviceOptions &options);
Result<std::shared_ptr<Backend>> openCuda(const DeviceOptions &options);
/// Nothing if `Auto` can try the GPU of `options`. Otherwise the text for
/// `DeviceInfo::whyNoGpu`.
std::optional<std::string> findWhyNoGpu(const DeviceOptions &options);
Result<std::shared_ptr<Backend>> openSim(const DeviceOptions &options);

DeviceInfo describeCpu();
std::vector<DeviceInfo> listGpus();
DeviceInfo describeSim(const sim::Options &options);

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_BACKEND_H
