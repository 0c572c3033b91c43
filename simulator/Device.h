//===- Device.h - The state of one simulated GPU ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_DEVICE_H
#define VYRE_SIMULATOR_DEVICE_H

#include "simulator/Launch.h"

#include <mutex>
#include <set>
#include <thread>

namespace vyre::rt::sim {

/// All work is done by the time its call returns, so streams order nothing.
/// Callers hold `mutex`.
class Device {
public:
  explicit Device(const Options &options)
      : options(options), memory(options.memoryBytes, options.check) {}

  /// Throws `LoadError`.
  cuda::Module load(std::string_view ptx);
  cuda::Code unload(cuda::Module module);
  cuda::Code findFunction(cuda::Function &function, cuda::Module module,
                          std::string_view name);

  cuda::Stream createStream();
  bool destroyStream(cuda::Stream stream) { return streams.erase(stream); }
  bool hasStream(cuda::Stream stream) const;

  void *allocatePinned(size_t bytes);
  bool freePinned(void *pointer);
  bool isPinned(const void *pointer, size_t bytes) const;

  cuda::Code findLocalBytes(int &bytes, cuda::Function function) const;
  /// How many blocks one multiprocessor holds.
  cuda::Code findOccupancy(int &blocks, cuda::Function function,
                           uint64_t threads, uint64_t dynamicSharedBytes) const;
  cuda::Code launch(cuda::Function function, LaunchShape shape,
                    void **arguments, bool isCooperative);

  std::mutex mutex;
  const Options options;
  Memory memory;
  Counters counters;
  /// Of each host thread whose last launch failed.
  std::map<std::thread::id, Finding> findings;
  unsigned contextUsers = 0;

private:
  std::map<cuda::Module, std::unique_ptr<Program>> modules;
  std::map<cuda::Function, const Entry *> functions;
  std::set<cuda::Stream> streams;
  struct Pinned {
    Bytes memory;
    size_t size;
  };
  /// By address.
  std::map<uintptr_t, Pinned> pinned;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_DEVICE_H
