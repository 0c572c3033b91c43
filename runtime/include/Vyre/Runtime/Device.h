//===- Device.h - Where programs run ----------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_DEVICE_H
#define VYRE_RUNTIME_DEVICE_H

#include "Vyre/Runtime/Artifact.h"
#include "Vyre/Runtime/Cuda/Driver.h"
#include "Vyre/Runtime/Module.h"
#include "Vyre/Runtime/Sim/Options.h"

#include <functional>

namespace vyre::rt {

/// `Auto` is a usable GPU if there is one, else the CPU.
enum class DeviceKind { Auto, Cuda, Cpu, Sim };

/// "auto", "cuda", "cpu" or "sim".
std::string_view nameOf(DeviceKind kind);

struct DeviceOptions {
  DeviceKind kind = DeviceKind::Auto;
  /// On `cpu`; 0 is one for each core that the process may use.
  unsigned threads = 0;
  /// On `cuda`, which GPU.
  unsigned ordinal = 0;
  sim::Options sim;
  /// Used in place of libcuda's or the simulator's table. It is copied.
  const cuda::Driver *driver = nullptr;
  /// On `cuda`, a stream of the GPU's primary context that outlives the device.
  /// All work goes to it, after what the caller has put there.
  std::optional<cuda::Stream> stream;
  /// On `cpu`, calls each thread's share of a launch. It may jump out of all
  /// shares, which hold no locks, and return false. The launch then fails.
  std::function<bool(const std::function<void()> &share)> supervisor;
};

struct DeviceInfo {
  /// Never `Auto`.
  DeviceKind kind = DeviceKind::Cpu;
  unsigned ordinal = 0;
  std::string name;
  /// 90 for sm_90; 0 on the CPU.
  unsigned chip = 0;
  /// A GPU's multiprocessors, or the CPU's threads.
  unsigned processors = 0;
  /// Why `Auto` takes this CPU although the machine has a CUDA driver. Tell the
  /// user. It is empty where there is no driver.
  std::string whyNoGpu;
};

/// A handle. Every call is synchronous, and any thread may make one at any
/// time; the launches of one device run one after another. `CommandQueue` has
/// launches and copies that do not wait.
class Device {
public:
  static Result<Device> open(const DeviceOptions &options = {});
  /// The GPUs, then the CPU, then the simulator if that is linked.
  static std::vector<DeviceInfo> list();

  const DeviceInfo &info() const;
  /// Absent unless this is the simulator.
  std::optional<sim::Counters> counters() const;

  Result<Module> load(const Artifact &artifact) const;

  /// The content is unspecified. A buffer has fewer than 2^32 elements.
  Result<AnyBuffer> allocate(ScalarType type, size_t size) const;
  template <Element T>
  Result<Buffer<T>> allocate(size_t size) const {
    VYRE_LET(buffer, allocate(scalarTypeOf<T>, size));
    return Buffer<T>(std::move(buffer));
  }
  template <Element T>
  Result<Buffer<T>> zeros(size_t size) const {
    VYRE_LET(buffer, allocate<T>(size));
    VYRE_TRY(buffer.zero());
    return std::move(buffer);
  }
  /// A new buffer with a copy of a vector, an array or a span.
  template <typename Range, Element T = typename Range::value_type>
  Result<Buffer<T>> upload(const Range &values) const {
    VYRE_LET(buffer, allocate<T>(values.size()));
    VYRE_TRY(buffer.upload(values));
    return std::move(buffer);
  }

  /// Wraps memory of the caller's, without a copy: a device pointer on `cuda`,
  /// and an ordinary one on `cpu`. It must outlive the buffer.
  Result<AnyBuffer> adopt(ScalarType type, uint64_t address, size_t size) const;
  template <Element T>
  Result<Buffer<T>> adopt(T *first, size_t size) const {
    VYRE_LET(buffer,
             adopt(scalarTypeOf<T>, reinterpret_cast<uintptr_t>(first), size));
    return Buffer<T>(std::move(buffer));
  }

  /// Frees the memory that is kept for later launches and buffers.
  void trim() const;

private:
  friend class CommandQueue;
  explicit Device(std::shared_ptr<detail::Backend> backend)
      : backend(std::move(backend)) {}
  std::shared_ptr<detail::Backend> backend;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_DEVICE_H
