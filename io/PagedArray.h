//===- PagedArray.h - An array that pays only for pages in use --*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_PAGEDARRAY_H
#define VYRE_IO_PAGEDARRAY_H

#include <algorithm>
#include <cstddef>
#include <new>
#include <sys/mman.h>
#include <type_traits>
#include <utility>

namespace vyre::rt::detail {

/// A vector that grows without copying and gives memory back while it is read,
/// which is what keeps a load's peak near twice the size of the graph. Like a
/// vector, it throws `std::bad_alloc`.
template <typename T>
class PagedArray {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  PagedArray() = default;
  /// `size` zeroed elements.
  explicit PagedArray(size_t size) {
    remap(size, true);
    count = size;
  }
  PagedArray(PagedArray &&other) noexcept { swap(other); }
  PagedArray &operator=(PagedArray &&other) noexcept {
    PagedArray(std::move(other)).swap(*this);
    return *this;
  }
  ~PagedArray() {
    if (items)
      munmap(items, capacity * sizeof(T));
  }

  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  T *begin() const { return items; }
  T *end() const { return items + count; }
  T &operator[](size_t index) const { return items[index]; }

  void push(T item) {
    if (count == capacity)
      grow(1);
    items[count++] = item;
  }

  void append(const T *first, size_t size) {
    if (capacity - count < size)
      grow(size);
    std::copy_n(first, size, end());
    count += size;
  }

  /// Lengthens the array to at least `size` elements, of unspecified value.
  void extendTo(size_t size) {
    if (size > capacity)
      grow(size - count);
    count = std::max(count, size);
  }

  /// Keeps the pages, for the next elements.
  void clear() { count = 0; }

  /// Takes addresses for `size` elements, but no memory until they are written.
  void reserve(size_t size) { remap(size, false); }

  /// Calls `visit(index)` for each element in order, freeing the pages that it
  /// has passed, and leaves the array empty.
  template <typename Visit>
  void drain(Visit visit) {
    // A whole number of pages, whatever the sizes of T and of a page.
    constexpr size_t step = size_t{1} << 18;
    for (size_t first = 0; first < count; first += step) {
      size_t last = std::min(count, first + step);
      for (size_t index = first; index < last; ++index)
        visit(index);
      madvise(items + first, (last - first) * sizeof(T), MADV_DONTNEED);
    }
    *this = {};
  }

private:
  [[gnu::noinline]] void grow(size_t extra) {
    remap(std::max({count + extra, capacity + capacity / 2, size_t{4096}}),
          false);
  }

  /// Huge pages spare faults and TLB misses, but each is paid for whole.
  void remap(size_t size, bool wantsHugePages) {
    if (size <= capacity)
      return;
    constexpr size_t hugePage = size_t{2} << 20;
    size_t bytes = size * sizeof(T);
    bool isHuge = wantsHugePages && bytes >= hugePage;
    if (isHuge)
      bytes = (bytes + hugePage - 1) / hugePage * hugePage;
    void *pages =
        items ? mremap(items, capacity * sizeof(T), bytes, MREMAP_MAYMOVE)
              : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
      throw std::bad_alloc();
    if (isHuge)
      madvise(pages, bytes, MADV_HUGEPAGE);
    items = static_cast<T *>(pages);
    capacity = bytes / sizeof(T);
  }

  void swap(PagedArray &other) noexcept {
    std::swap(items, other.items);
    std::swap(count, other.count);
    std::swap(capacity, other.capacity);
  }

  T *items = nullptr;
  size_t count = 0;
  size_t capacity = 0;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_PAGEDARRAY_H
