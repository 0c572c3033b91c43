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

/// A launch whose arguments have been checked.
struct Call {
  /// Its position in the artifact.
  size_t programNumber;
  const Kernel &kernel;
  Shape shape;
  /// The parameters, up to and including the status block.
  std::span<const uint64_t> slots;
  uint64_t statusAddress;
};

/// An artifact as a device has loaded it. Calls hold `Backend::launchMutex`.
class Code {
public:
  virtual ~Code() = default;
  virtual Result<const Kernel *> kernelOf(const Signature &program) = 0;
  virtual Result<Shape> chooseShape(size_t programNumber,
                                    const ShapeRequest &request) = 0;
  /// An error of kind `Check` means that the simulator has the cause;
  /// `outcome` is filled then too.
  virtual Status run(const Call &call, Outcome &outcome) = 0;
};

/// Any thread may call it. Sizes are in bytes, and never 0.
class Backend {
public:
  virtual ~Backend() = default;

  virtual Result<uint64_t> allocate(size_t size) = 0;
  virtual void free(uint64_t address, size_t size) = 0;
  /// Gives back the memory that is kept for later.
  virtual void trim() {
    std::lock_guard lock(launchMutex);
    scratch.release();
  }
  virtual Status upload(uint64_t to, std::span<const std::byte> from) = 0;
  virtual Status download(std::span<std::byte> to, uint64_t from) = 0;
  /// Ordered before the device's later work; `finish` waits for it.
  virtual Status startZeroing(uint64_t address, size_t size) = 0;
  virtual Status finish() { return {}; }
  virtual Result<std::unique_ptr<Code>> load(const Artifact &artifact) = 0;

  /// Null on all but `sim`.
  virtual sim::Simulator *simulator() { return nullptr; }

  DeviceInfo info;
  std::mutex launchMutex;
  /// Guarded by `launchMutex`. A subclass's destructor releases it.
  ScratchMemory scratch{*this};
};

/// The oldest that the compiler targets.
constexpr unsigned oldestChip = 75;

Result<std::shared_ptr<Backend>> openCpu(const DeviceOptions &options);
Result<std::shared_ptr<Backend>> openCuda(const DeviceOptions &options);
Result<std::shared_ptr<Backend>> openSim(const DeviceOptions &options);

DeviceInfo describeCpu();
std::vector<DeviceInfo> listGpus();
DeviceInfo describeSim(const sim::Options &options);

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_BACKEND_H
