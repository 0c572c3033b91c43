//===- Backend.h - What each kind of device implements ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_BACKEND_H
#define VYRE_RUNTIME_CORE_BACKEND_H

#include "Vyre/Runtime/Abi.h"
#include "Vyre/Runtime/Device.h"
#include "runtime/core/BlockCache.h"
#include "runtime/core/Shape.h"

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
  const Signature &program;
  const Kernel &kernel;
  Shape shape;
  /// The parameters, up to and including the status block.
  const Binding &binding;
  uint64_t statusAddress;
  /// Null, or the staged `Outcome` that gives `abi::SkipWord`.
  const std::byte *earlierOutcome;
};

/// An artifact as a device has loaded it. Calls hold `Backend::launchMutex`.
class Executable {
public:
  virtual ~Executable() = default;
  virtual Result<const Kernel *> kernelOf(const Signature &program) = 0;
  virtual Result<Shape> chooseShape(size_t programNumber,
                                    const ShapeRequest &request) = 0;
  /// Starts the launch, and the copy to `outcome`, which is all zero.
  virtual Result<Staged> start(const Call &call, Outcome &outcome) = 0;
  virtual bool checksOnlyThreads() const { return false; }
};

/// A scratch buffer or the status block.
struct Piece {
  size_t size;
  bool zeroed;
  uint64_t address = 0;
};

/// Any thread may call it. Sizes are in bytes, and never 0.
class Backend {
public:
  virtual ~Backend() = default;

  virtual Result<Block> allocate(size_t size) = 0;
  /// Work that has been started may still use the memory.
  virtual void free(Block block) = 0;
  /// Gives back the memory that is kept for later.
  virtual void trim() {
    std::lock_guard lock(launchMutex);
    releaseScratch();
  }
  // Work runs in the order in which it was started; `finish` waits for it.
  /// `from` is not needed afterwards.
  virtual Status startUpload(uint64_t to, std::span<const std::byte> from) = 0;
  virtual Result<Staged> startDownload(std::span<std::byte> to,
                                       uint64_t from) = 0;
  virtual Status startZeroing(uint64_t address, size_t size) = 0;
  virtual Status finish() { return {}; }
  virtual Result<std::unique_ptr<Executable>>
  load(const Artifact &artifact) = 0;

  /// Where programs find the first `size` bytes of a block. A device that
  /// checks accesses gives fresh memory instead, since blocks are larger and
  /// reused.
  virtual uint64_t expose(uint64_t address, size_t size) { return address; }
  virtual void hide(uint64_t exposed) {}
  virtual std::optional<sim::Counters> counters() const { return {}; }

  /// Sets each piece's address, which is valid until the next call. They lie in
  /// one block that is kept, so that a launch normally allocates nothing and
  /// zeroes one range. It needs `launchMutex`.
  Status provideScratch(std::span<Piece> pieces);

  DeviceInfo info;
  /// All that the device has, free or not.
  uint64_t memoryBytes = 0;
  std::mutex launchMutex;

protected:
  /// The first `zeroedSize` bytes of the scratch block hold the zeroed pieces.
  virtual Status prepareScratch(std::span<Piece> pieces, size_t zeroedSize) {
    return startZeroing(scratch.address, zeroedSize);
  }
  /// For a subclass's destructor.
  void releaseScratch();

private:
  Block scratch;
};

/// The oldest that the compiler targets.
constexpr unsigned oldestChip = 75;

Result<std::shared_ptr<Backend>> openCpu(const DeviceOptions &options);
Result<std::shared_ptr<Backend>> openCuda(const DeviceOptions &options);
/// Nothing if `Auto` can try the GPU of `options`. Otherwise the text for
/// `DeviceInfo::whyNoGpu`.
std::optional<std::string> findWhyNoGpu(const DeviceOptions &options);

DeviceInfo describeCpu();
std::vector<DeviceInfo> listGpus();

struct SimEntry {
  DeviceInfo (*describe)(const sim::Options &options);
  Result<std::shared_ptr<Backend>> (*open)(const DeviceOptions &options);
};
/// The simulator defines this. Its address is null where that is not linked.
extern "C" [[gnu::weak]] const SimEntry vyreSimEntry;

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_BACKEND_H
