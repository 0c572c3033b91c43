//===- CpuDevice.cpp - Native code on the host's cores --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/core/Binding.h"
#include "runtime/cpu/Host.h"
#include "runtime/cpu/ThreadPool.h"

#include <algorithm>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace vyre::rt::cpu {
using namespace detail;
namespace {

constexpr unsigned maxThreads = 1024;
/// Graph programs jump through memory, so that small pages would miss the TLB.
constexpr size_t hugePage = 2 << 20;
/// From here on a buffer is worth a huge page, and zeroing it a second thread.
constexpr size_t largeBytes = hugePage / 2;

char *pointerTo(uint64_t address) { return reinterpret_cast<char *>(address); }

/// Null if there is no memory.
char *mapHugePages(size_t size) {
  void *mapping = mmap(nullptr, size + hugePage, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return nullptr;
  size_t head = -reinterpret_cast<uintptr_t>(mapping) % hugePage;
  char *start = static_cast<char *>(mapping) + head;
  if (head)
    munmap(mapping, head);
  munmap(start + size, hugePage - head);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

class CpuDevice final : public Backend {
public:
  ~CpuDevice() override { trim(); }

  Result<Block> allocate(size_t size) override {
    size_t rounded = roundUp(size, cacheLine);
    void *memory = nullptr;
    if (rounded < largeBytes) {
      memory = std::aligned_alloc(cacheLine, rounded);
    } else {
      rounded = roundUp(size, hugePage);
      std::lock_guard lock(spareMutex);
      if (Block block = spare.take(rounded, rounded); block.size)
        return block;
      // Blocks of other sizes would only raise the peak.
      spare.trim();
      memory = mapHugePages(rounded);
    }
    if (!memory)
      return fail(ErrorKind::OutOfMemory, "out of memory: cannot allocate ",
                  size, " bytes on the cpu device");
    return Block{reinterpret_cast<uintptr_t>(memory), rounded};
  }
  void free(Block block) override {
    if (block.size < largeBytes)
      return std::free(pointerTo(block.address));
    std::lock_guard lock(spareMutex);
    spare.put(block);
  }
  void trim() override {
    Backend::trim();
    std::lock_guard lock(spareMutex);
    spare.trim();
  }
  Status startUpload(uint64_t to, std::span<const std::byte> from) override {
    std::memcpy(pointerTo(to), from.data(), from.size());
    return {};
  }
  Result<Staged> startDownload(std::span<std::byte> to,
                               uint64_t from) override {
    std::memcpy(to.data(), pointerTo(from), to.size());
    return {};
  }
  Status startZeroing(uint64_t address, size_t size) override {
    if (size < largeBytes) {
      std::memset(pointerTo(address), 0, size);
      return {};
    }
    unsigned count = std::min<size_t>(info.processors, 2 * size / largeBytes);
    std::lock_guard lock(poolMutex);
    pool.run(count, [&](unsigned thread) {
      size_t begin = size * thread / count, end = size * (thread + 1) / count;
      std::memset(pointerTo(address + begin), 0, end - begin);
    });
    return {};
  }
  Result<std::unique_ptr<Executable>> load(const Artifact &artifact) override;

  decltype(DeviceOptions::supervisor) supervisor;
  std::mutex poolMutex;
  ThreadPool pool{availableCores()};

private:
  std::mutex spareMutex;
  /// The kernel's clearing of a fresh page costs as much as a pass over it.
  BlockCache spare{
      [](Block block) { munmap(pointerTo(block.address), block.size); }};
};

class CpuCode final : public Executable {
public:
  explicit CpuCode(CpuDevice &device) : device(device) {}

  Status load(const Artifact &artifact);
  Result<const Kernel *> kernelOf(const Signature &program) override;
  Result<Shape> chooseShape(size_t, const ShapeRequest &request) override;
  Result<Staged> start(const Call &call, Outcome &outcome) override;

private:
  CpuDevice &device;
  SharedObject library;
  /// One for each program; empty when the artifact has no CPU code.
  std::vector<abi::CpuEntry> entries;
};

Result<std::unique_ptr<Executable>> CpuDevice::load(const Artifact &artifact) {
  auto code = std::make_unique<CpuCode>(*this);
  VYRE_TRY(code->load(artifact));
  return code;
}

Status CpuCode::load(const Artifact &artifact) {
  if (!artifact.cpuImage)
    return {};
  VYRE_TRY(checkRunnable(*artifact.cpuImage));
  VYRE_TRY(library.load(artifact.cpuImage->sharedObject));
  for (const Signature &program : artifact.programs) {
    VYRE_LET(entry, program.cpu ? library.find(program.cpu->symbol) : nullptr);
    entries.push_back(reinterpret_cast<abi::CpuEntry>(entry));
  }
  return {};
}

Result<const Kernel *> CpuCode::kernelOf(const Signature &program) {
  if (!program.cpu || entries.empty())
    return fail(ErrorKind::Unavailable, "it has no CPU code",
                program.whyNoCpu.empty() ? "" : ", because ", program.whyNoCpu,
                "; run it on a GPU or with --device sim");
  return &*program.cpu;
}

Result<Shape> CpuCode::chooseShape(size_t, const ShapeRequest &request) {
  const Signature &program = request.program;
  std::optional<Dim3> grid = request.options.grid;
  uint32_t threads = device.info.processors;
  if (program.workLevel) {
    if (grid)
      threads = std::min<uint64_t>(threads, volume(*grid));
    return Shape{{threads}, {}};
  }

  VYRE_LET(workgroup, request.workgroup(1));
  if (volume(workgroup) > maxWorkgroup)
    return fail(invalid, "a workgroup of ", describe(workgroup),
                " is too large; the limit is ", maxWorkgroup);
  if (program.cpu->hasWorkgroupBarriers && volume(workgroup) > 1)
    return fail(ErrorKind::Unavailable,
                "it has workgroup barriers, so on the CPU a workgroup must be "
                "1 invocation, not ",
                describe(workgroup), "; run it on a GPU or with --device sim");

  bool resident = program.cpu->hasGridBarriers;
  uint32_t fitting = std::max<uint64_t>(1, threads / volume(workgroup));
  if (!grid && !program.defaultGrid.empty()) {
    VYRE_LET(own,
             request.defaultGrid(workgroup, resident ? std::optional(fitting)
                                                     : std::nullopt));
    grid = own;
  }
  Shape shape{grid.value_or(Dim3{fitting}), workgroup};
  VYRE_TRY(shape.check());
  if (resident && shape.invocations() > maxThreads)
    return fail(invalid, "it has grid barriers, so on the CPU each of its ",
                shape.invocations(),
                " invocations needs a thread; the limit is ", maxThreads);
  return shape;
}

Result<Staged> CpuCode::start(const Call &call, Outcome &outcome) {
  uint32_t count = call.shape.invocations();
  if (!call.kernel.hasGridBarriers)
    count = std::min(count, device.info.processors);
  const Dim3 &grid = call.shape.grid, &group = call.shape.workgroup;

  abi::CpuContext common{
      .threadCount = count,
      .grid = {grid.x, grid.y, grid.z},
      .workgroup = {group.x, group.y, group.z},
      .barrier = [](void *at) { static_cast<Barrier *>(at)->arriveAndWait(); },
      .barrierState = &device.pool.barrier};
  abi::CpuEntry entry = entries[call.programNumber];
  std::atomic<bool> isAbandoned = false;
  std::lock_guard lock(device.poolMutex);
  VYRE_TRY(device.pool.reserve(count));
  device.pool.run(count, [&](unsigned thread) {
    abi::CpuContext context = common;
    context.thread = thread;
    auto share = [&] { entry(call.binding.slots.data(), &context); };
    if (!device.supervisor)
      share();
    else if (!device.supervisor(std::cref(share)))
      isAbandoned = true;
  });
  if (isAbandoned)
    return fail(ErrorKind::Fault, "it was interrupted");
  std::memcpy(outcome.data(), pointerTo(call.statusAddress), sizeof outcome);
  return {};
}

} // namespace
} // namespace vyre::rt::cpu

namespace vyre::rt::detail {

DeviceInfo describeCpu() {
  return {.kind = DeviceKind::Cpu,
          .name = cpu::processorName(),
          .processors = std::min(cpu::availableCores(), cpu::maxThreads)};
}

Result<std::shared_ptr<Backend>> openCpu(const DeviceOptions &options) {
  if (options.threads > cpu::maxThreads)
    return fail(invalid, "the cpu device has at most ", cpu::maxThreads,
                " threads, not ", options.threads);
  auto device = std::make_shared<cpu::CpuDevice>();
  device->info = describeCpu();
  device->supervisor = options.supervisor;
  device->memoryBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (options.threads)
    device->info.processors = options.threads;
  VYRE_TRY(device->pool.reserve(device->info.processors));
  return device;
}

} // namespace vyre::rt::detail
