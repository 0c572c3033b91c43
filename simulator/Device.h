//===- Device.h - The state of one simulated GPU ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_DEVICE_H
#define VYRE_SIMULATOR_DEVICE_H

#include "simulator/Streams.h"

#include <mutex>
#include <set>
#include <thread>

namespace vyre::rt::sim {

/// Callers hold `mutex`.
class Device {
public:
  explicit Device(const Options &options)
      : options(options), memory(options.memoryBytes, options.check) {}
  /// A launch that still waits refers to its module.
  ~Device() { streams.clear(); }

  /// Throws `LoadError`.
  cuda::Module load(std::string_view ptx);
  cuda::Code unload(cuda::Module module);
  cuda::Code findFunction(cuda::Function &function, cuda::Module module,
                          std::string_view name);

  cuda::Code findGlobal(Program::Global &global, cuda::Module module,
                        std::string_view name) const;

  cuda::Stream createStream();
  bool destroyStream(cuda::Stream stream);
  bool hasStream(cuda::Stream stream) const;
  cuda::Event createEvent();
  /// The host waits for what comes before `position`, or without one for all.
  cuda::Code wait(const std::optional<Position> &position = std::nullopt);

  /// Either side may be any memory, the host's too.
  cuda::Code copy(cuda::Address to, cuda::Address from, size_t bytes,
                  cuda::Stream stream);
  /// Repeats the low `width` bytes of `value`.
  cuda::Code fill(cuda::Address to, uint32_t value, size_t width, size_t count,
                  cuda::Stream stream);

  cuda::Code allowDynamicBytes(cuda::Function function, int bytes);
  cuda::Code findLocalBytes(int &bytes, cuda::Function function) const;
  /// How many blocks one multiprocessor holds.
  cuda::Code findOccupancy(int &blocks, cuda::Function function,
                           uint64_t threads, uint64_t dynamicSharedBytes) const;
  cuda::Code launch(cuda::Function function, LaunchShape shape,
                    void **arguments, bool isCooperative, cuda::Stream stream);

  std::mutex mutex;
  const Options options;
  Memory memory;
  Counters counters;
  /// Of each host thread whose last launch failed.
  std::map<std::thread::id, Finding> findings;
  unsigned contextUsers = 0;
  /// Otherwise all work is done by the time its call returns.
  bool overlapsStreams = false;
  bool allowsEqualStores = false;
  std::map<cuda::Event, Position> events;
  Streams streams{memory};

private:
  cuda::Code submit(cuda::Stream stream, Operation operation);
  /// Keeps the finding that `body` throws.
  template <typename Body>
  cuda::Code catchFinding(Body body);

  std::map<cuda::Module, std::unique_ptr<Program>> modules;
  std::map<cuda::Function, Entry *> functions;
  std::set<cuda::Stream> streamHandles;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_DEVICE_H
