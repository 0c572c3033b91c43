//===- BlockCache.cpp - Device memory that is kept for reuse --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "core/Support.h"
#include "cuda/GpuDevice.h"

#include <bit>

namespace vyre::rt::cuda {

/// Sizes that are alike get the same block, and a large one wastes little.
static size_t sizeOfBlock(size_t size) {
  constexpr size_t least = 512, largePage = 2 << 20;
  return size < largePage ? std::bit_ceil(std::max(size, least))
                          : detail::roundUp(size, largePage);
}

Code BlockCache::allocate(Address &address, size_t size) {
  size_t blockSize = sizeOfBlock(size);
  auto found = spare.lower_bound(size);
  if (found != spare.end() && found->first <= 2 * blockSize) {
    auto node = spare.extract(found);
    spareBytes -= node.key();
    std::swap(node.key(), node.mapped());
    address = used.insert(std::move(node)).position->first;
    return Success;
  }
  Code code = device.driver.memoryAllocate(&address, blockSize);
  if (code == OutOfMemory) {
    trim();
    code = device.driver.memoryAllocate(&address, blockSize = size);
  }
  if (code == Success)
    used.emplace(address, blockSize);
  return code;
}

void BlockCache::release(Address address) {
  // The driver does not promise to wait for work that uses the block.
  (void)device.synchronize();
  device.driver.memoryFree(address);
}

void BlockCache::free(Address address) {
  auto node = used.extract(address);
  size_t size = node.mapped();
  if (size > maxSpareBytes)
    return release(address);
  if (spareBytes + size > maxSpareBytes)
    trim();
  spareBytes += size;
  std::swap(node.key(), node.mapped());
  spare.insert(std::move(node));
}

void BlockCache::trim() {
  for (auto [size, address] : spare)
    release(address);
  spare.clear();
  spareBytes = 0;
}

} // namespace vyre::rt::cuda
