//===- Staging.cpp - Pinned host memory for copies ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cuda/GpuDevice.h"

#include <atomic>

namespace vyre::rt::cuda {

constexpr size_t firstChunkBytes = 1 << 20;
/// Past this it waits for uploads to end, rather than pin more memory.
constexpr size_t budgetBytes = 4 * detail::maxStagedBytes;

bool Staging::Chunk::isFree() const {
  if (isInFlight || memory.use_count() > 1)
    return false;
  // Another thread may have read the last piece.
  std::atomic_thread_fence(std::memory_order_acquire);
  return true;
}

Staging::Chunk *Staging::findRoom(size_t size) {
  for (Chunk &chunk : chunks) {
    if (chunk.isFree())
      chunk.used = 0;
    if (size <= chunk.size - chunk.used)
      return &chunk;
  }
  return nullptr;
}

Result<std::shared_ptr<std::byte>> Staging::take(size_t size) {
  size = detail::roundUp(size, alignof(std::max_align_t));
  size_t total = 0;
  for (const Chunk &chunk : chunks)
    total += chunk.size;
  Chunk *chunk = findRoom(size);
  if (!chunk && total >= budgetBytes) {
    VYRE_TRY(device.synchronize());
    chunk = findRoom(size);
  }
  if (!chunk) {
    size_t bytes = std::max(
        size, std::clamp(2 * total, firstChunkBytes, detail::maxStagedBytes));
    void *memory = nullptr;
    VYRE_TRY(device.check(device.driver.hostAllocate(&memory, bytes),
                          "cuMemAllocHost"));
    chunks.push_back(
        {{static_cast<std::byte *>(memory), [](std::byte *) {}}, bytes});
    chunk = &chunks.back();
  }
  std::byte *piece = chunk->memory.get() + chunk->used;
  chunk->used += size;
  chunk->isInFlight = true;
  return std::shared_ptr<std::byte>(chunk->memory, piece);
}

void Staging::noteIdleStream() {
  for (Chunk &chunk : chunks)
    chunk.isInFlight = false;
}

void Staging::trim() {
  std::erase_if(chunks, [&](const Chunk &chunk) {
    if (!chunk.isFree())
      return false;
    device.driver.hostFree(chunk.memory.get());
    return true;
  });
}

} // namespace vyre::rt::cuda
