//===- HugePages.h - Memory for large buffers -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CPU_HUGEPAGES_H
#define VYRE_RUNTIME_CPU_HUGEPAGES_H

#include <cstddef>
#include <mutex>
#include <vector>

namespace vyre::rt::cpu {

/// Graph programs jump through memory, so that small pages would miss the TLB.
/// The kernel's clearing of a fresh page costs as much as a pass over it, so
/// the blocks that were freed last wait for a request of their size. One of
/// another size unmaps them first.
class HugePages {
public:
  static constexpr size_t pageBytes = 2 << 20;

  HugePages() { spare.reserve(maxSpareBytes / pageBytes); }
  ~HugePages() { trim(); }

  /// Null if there is no memory.
  void *allocate(size_t size);
  void free(void *start, size_t size);
  void trim();

private:
  static constexpr size_t maxSpareBytes = 128 << 20;

  struct Block {
    void *start;
    size_t size;
  };
  /// Needs the mutex.
  void keepAtMost(size_t bytes);

  std::mutex mutex;
  /// The oldest first.
  std::vector<Block> spare;
  size_t spareBytes = 0;
};

} // namespace vyre::rt::cpu

#endif // VYRE_RUNTIME_CPU_HUGEPAGES_H
