//===- BlockCache.h - Device memory that is kept for reuse ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CUDA_BLOCKCACHE_H
#define VYRE_RUNTIME_CUDA_BLOCKCACHE_H

#include "Vyre/Runtime/Cuda/Driver.h"

#include <cstdint>
#include <map>

namespace vyre::rt::cuda {
class GpuDevice;

/// Allocating is slow, and freeing waits for the GPU, so freed blocks are kept.
/// All work is on one stream, so a block can be reused while its last user is
/// still queued. Calls need the device's context.
class BlockCache {
public:
  explicit BlockCache(GpuDevice &device) : device(device) {}

  Code allocate(Address &address, size_t size);
  void free(Address address);
  /// Gives the spare blocks back to the driver.
  void trim();

  size_t maxSpareBytes = 0;

private:
  void release(Address address);

  GpuDevice &device;
  /// Sizes by address, and addresses by size. Nodes move between the two, so
  /// that freeing cannot fail.
  std::map<uint64_t, uint64_t> used;
  std::multimap<uint64_t, uint64_t> spare;
  size_t spareBytes = 0;
};

} // namespace vyre::rt::cuda

#endif // VYRE_RUNTIME_CUDA_BLOCKCACHE_H
