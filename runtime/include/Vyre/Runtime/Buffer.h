//===- Buffer.h - Arrays that stay on a device ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_BUFFER_H
#define VYRE_RUNTIME_BUFFER_H

#include "Vyre/Runtime/Error.h"
#include "Vyre/Runtime/Signature.h"

#include <memory>
#include <span>
#include <string_view>

namespace vyre::rt {
namespace detail {
struct Allocation;
class Backend;
class Binding;
} // namespace detail

/// A buffer whose element type is known only at run time.
///
/// It is a handle: copies and slices refer to the same memory, which lives, and
/// keeps its device alive, until the last of them goes. Offsets and sizes count
/// elements.
class AnyBuffer {
public:
  /// An empty buffer, which is valid on every device.
  explicit AnyBuffer(ScalarType type) : elementType(type) {}

  ScalarType type() const { return elementType; }
  size_t size() const { return allocation ? length : 0; }
  bool empty() const { return size() == 0; }
  /// Of the first element, on its device.
  uint64_t address() const;

  Result<AnyBuffer> slice(size_t offset, size_t size) const;
  Status zero() const;
  /// Copy whole elements, starting at element `offset`.
  Status uploadBytes(std::span<const std::byte> from, size_t offset = 0) const;
  Status downloadBytes(std::span<std::byte> to, size_t offset = 0) const;
  /// Uploads without waiting: the device's later work follows the copy.
  Status startUpload(std::span<const std::byte> from) const;

private:
  friend class CommandQueue;
  friend class Device;
  friend class detail::Binding;
  /// Null for an empty buffer.
  std::shared_ptr<detail::Backend> backend() const;
  /// The address of element `offset`, if a copy of `bytes` fits there.
  Result<uint64_t> locate(const char *action, size_t offset,
                          size_t bytes) const;

  std::shared_ptr<detail::Allocation> allocation;
  size_t first = 0;
  size_t length = 0;
  ScalarType elementType;
};

template <Element T>
class Buffer : public AnyBuffer {
public:
  Buffer() : AnyBuffer(scalarTypeOf<T>) {}

  Result<Buffer> slice(size_t offset, size_t size) const {
    VYRE_LET(part, AnyBuffer::slice(offset, size));
    return Buffer(std::move(part));
  }
  Status upload(std::span<const T> from, size_t offset = 0) const {
    return uploadBytes(std::as_bytes(from), offset);
  }
  Status download(std::span<T> to, size_t offset = 0) const {
    return downloadBytes(std::as_writable_bytes(to), offset);
  }
  Result<std::vector<T>> download() const {
    std::vector<T> values;
    try {
      values.resize(size());
    } catch (const std::bad_alloc &) {
      return fail(ErrorKind::OutOfMemory, "out of host memory for ", size(),
                  " elements");
    }
    VYRE_TRY(download(values));
    return values;
  }
  Result<T> get(size_t index) const {
    T value{};
    VYRE_TRY(download({&value, 1}, index));
    return value;
  }
  Status set(size_t index, T value) const { return upload({&value, 1}, index); }

private:
  friend class Device;
  explicit Buffer(AnyBuffer buffer) : AnyBuffer(std::move(buffer)) {}
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_BUFFER_H
