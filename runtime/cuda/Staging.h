//===- Staging.h - Pinned host memory for copies ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CUDA_STAGING_H
#define VYRE_RUNTIME_CUDA_STAGING_H

#include "Vyre/Runtime/Error.h"

#include <memory>
#include <vector>

namespace vyre::rt::cuda {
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

} // namespace vyre::rt::cuda

#endif // VYRE_RUNTIME_CUDA_STAGING_H
