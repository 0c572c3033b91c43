//===- HugePages.cpp - Memory for large buffers ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cpu/HugePages.h"
#include "core/Support.h"

#include <algorithm>
#include <cstdint>
#include <sys/mman.h>

namespace vyre::rt::cpu {

constexpr size_t page = HugePages::pageBytes;

static void *mapAligned(size_t size) {
  void *mapping = mmap(nullptr, size + page, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return nullptr;
  size_t head = -reinterpret_cast<uintptr_t>(mapping) % page;
  char *start = static_cast<char *>(mapping) + head;
  if (head)
    munmap(mapping, head);
  munmap(start + size, page - head);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

void HugePages::keepAtMost(size_t bytes) {
  for (; spareBytes > bytes; spare.erase(spare.begin())) {
    munmap(spare.front().start, spare.front().size);
    spareBytes -= spare.front().size;
  }
}

void *HugePages::allocate(size_t size) {
  size = detail::roundUp(size, page);
  std::lock_guard lock(mutex);
  auto found = std::ranges::find(spare, size, &Block::size);
  if (found == spare.end()) {
    keepAtMost(0);
    return mapAligned(size);
  }
  void *start = found->start;
  spare.erase(found);
  spareBytes -= size;
  return start;
}

void HugePages::free(void *start, size_t size) {
  size = detail::roundUp(size, page);
  if (size > maxSpareBytes) {
    munmap(start, size);
    return;
  }
  std::lock_guard lock(mutex);
  keepAtMost(maxSpareBytes - size);
  spare.push_back({start, size});
  spareBytes += size;
}

void HugePages::trim() {
  std::lock_guard lock(mutex);
  keepAtMost(0);
}

} // namespace vyre::rt::cpu
