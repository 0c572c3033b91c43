//===- Registrations.h - Host memory that kernels may reach -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_GPU_RUNTIME_REGISTRATIONS_H
#define VYRE_GPU_RUNTIME_REGISTRATIONS_H

#include "gpu-runtime/PtxDevice.h"

#include <map>
#include <mutex>

namespace vyre::rt {

/// The driver refuses ranges that overlap, which programs register all the
/// time: a view of a buffer, or a new buffer where an old one was freed without
/// being unregistered. Such ranges are registered as one.
class Registrations {
public:
  Status add(const PtxDevice &device, uintptr_t first, size_t bytes);
  Status remove(const PtxDevice &device, uintptr_t first);

private:
  struct Range {
    uintptr_t end;
    size_t users;
  };
  using Ranges = std::map<uintptr_t, Range>;
  /// The first that ends after `address`.
  Ranges::iterator rangeFrom(uintptr_t address);

  std::mutex mutex;
  Ranges ranges;
};

} // namespace vyre::rt

#endif // VYRE_GPU_RUNTIME_REGISTRATIONS_H
