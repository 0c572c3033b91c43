//===- Allocation.h - The memory behind a buffer ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_ALLOCATION_H
#define VYRE_RUNTIME_CORE_ALLOCATION_H

#include "core/Backend.h"

namespace vyre::rt::detail {

struct Allocation {
  explicit Allocation(std::shared_ptr<Backend> backend)
      : backend(std::move(backend)) {}
  Allocation(const Allocation &) = delete;
  ~Allocation() {
    if (!size)
      return;
    if (address != block)
      backend->simulator()->removeStandIn(address);
    backend->free(block, size);
  }

  std::shared_ptr<Backend> backend;
  /// They differ on `sim`, which checks accesses against a fresh stand-in,
  /// since the block may be larger and used before.
  uint64_t address = 0, block = 0;
  /// 0 for memory that is not ours to free.
  size_t size = 0;
};

struct BufferAccess {
  static Result<AnyBuffer> allocate(const std::shared_ptr<Backend> &backend,
                                    ScalarType type, size_t length);
  static Result<AnyBuffer> adopt(const std::shared_ptr<Backend> &backend,
                                 ScalarType type, uint64_t address,
                                 size_t length);
  /// The address of element `offset`, if a copy of `bytes` fits there.
  static Result<uint64_t> locate(const char *action, const AnyBuffer &buffer,
                                 size_t offset, size_t bytes);
  /// Null for an empty buffer.
  static Backend *backendOf(const AnyBuffer &buffer) {
    return buffer.empty() ? nullptr : buffer.allocation->backend.get();
  }
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_ALLOCATION_H
