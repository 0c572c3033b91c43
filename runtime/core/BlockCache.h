//===- BlockCache.h - Freed memory that waits for reuse ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_BLOCKCACHE_H
#define VYRE_RUNTIME_CORE_BLOCKCACHE_H

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace vyre::rt::detail {

struct Block {
  uint64_t address = 0;
  size_t size = 0;
};

/// The blocks that were freed last. Its owner does the locking.
class BlockCache {
public:
  explicit BlockCache(std::function<void(Block)> release)
      : release(std::move(release)) {
    // Freeing must not fail.
    spare.reserve(maxBlocks);
  }

  /// The smallest block with a size in these limits, or an empty one.
  Block take(size_t least, size_t most) {
    auto best = std::ranges::min_element(spare, {}, [&](Block block) {
      return block.size < least ? SIZE_MAX : block.size;
    });
    if (best == spare.end() || best->size < least || best->size > most)
      return {};
    Block block = *best;
    spare.erase(best);
    bytes -= block.size;
    return block;
  }
  void put(Block block) {
    if (block.size > maxBytes)
      return release(block);
    trim(maxBytes - block.size);
    spare.push_back(block);
    bytes += block.size;
  }
  /// Releases the oldest blocks until `kept` bytes are left at most.
  void trim(size_t kept = 0) {
    while (bytes > kept || spare.size() == maxBlocks) {
      release(spare.front());
      bytes -= spare.front().size;
      spare.erase(spare.begin());
    }
  }

  size_t maxBytes = 128 << 20;

private:
  static constexpr size_t maxBlocks = 1024;
  std::function<void(Block)> release;
  std::vector<Block> spare;
  size_t bytes = 0;
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_BLOCKCACHE_H
