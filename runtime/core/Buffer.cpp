//===- Buffer.cpp - Making buffers, and a buffer's own calls --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/CommandQueue.h"
#include "Vyre/Runtime/Support.h"
#include "runtime/core/Backend.h"

namespace vyre::rt {
using namespace detail;

struct detail::Allocation {
  Allocation(std::shared_ptr<Backend> backend, uint64_t address)
      : backend(std::move(backend)), address(address) {}
  Allocation(const Allocation &) = delete;
  ~Allocation() {
    if (!block.size)
      return;
    backend->hide(address);
    backend->free(block);
  }

  std::shared_ptr<Backend> backend;
  uint64_t address;
  /// Empty for memory that is not ours to free.
  Block block;
};

Result<AnyBuffer> Device::adopt(ScalarType type, uint64_t address,
                                size_t size) const {
  return catchOutOfMemory([&]() -> Result<AnyBuffer> {
    if (size > UINT32_MAX)
      return fail(invalid, "a buffer holds at most ", UINT32_MAX,
                  " elements, not ", size);
    AnyBuffer buffer(type);
    if (size == 0)
      return buffer;
    if (address == 0 || address % sizeOf(type) != 0)
      return fail(invalid, "expected the address of ", nameOf(type),
                  " elements to be a multiple of ", sizeOf(type),
                  " other than 0, found ", address);
    buffer.allocation = std::make_shared<Allocation>(backend, address);
    buffer.length = size;
    return buffer;
  });
}

Result<AnyBuffer> Device::allocate(ScalarType type, size_t size) const {
  return catchOutOfMemory([&]() -> Result<AnyBuffer> {
    // The handle comes first, so that it owns the block whatever fails later.
    VYRE_LET(buffer, adopt(type, /*address=*/sizeOf(type), size));
    if (size == 0)
      return buffer;
    size_t bytes = size * sizeOf(type);
    Result<Block> first = backend->allocate(bytes);
    bool retries = !first && first.error().kind == ErrorKind::OutOfMemory;
    VYRE_LET(block, retries ? (trim(), backend->allocate(bytes)) : first);
    buffer.allocation->block = block;
    buffer.allocation->address = backend->expose(block.address, bytes);
    return buffer;
  });
}

std::shared_ptr<Backend> AnyBuffer::backend() const {
  return empty() ? nullptr : allocation->backend;
}

uint64_t AnyBuffer::address() const {
  return allocation ? allocation->address + first * sizeOf(type()) : 0;
}

static Status checkRange(const char *action, const AnyBuffer &buffer,
                         size_t offset, size_t count) {
  if (offset > buffer.size() || count > buffer.size() - offset)
    return fail(invalid, "cannot ", action, " ", count, " elements at offset ",
                offset, " of a buffer of ", buffer.size());
  return {};
}

Result<uint64_t> AnyBuffer::locate(const char *action, size_t offset,
                                   size_t bytes) const {
  if (bytes % sizeOf(type()))
    return fail(invalid, "cannot ", action, " ", bytes, " bytes as whole ",
                nameOf(type()), " elements");
  VYRE_TRY(checkRange(action, *this, offset, bytes / sizeOf(type())));
  return address() + offset * sizeOf(type());
}

Result<AnyBuffer> AnyBuffer::slice(size_t offset, size_t size) const {
  VYRE_TRY(checkRange("slice", *this, offset, size));
  AnyBuffer part = *this;
  part.first += offset;
  part.length = size;
  return part;
}

Status AnyBuffer::zero() const {
  CommandQueue queue(backend());
  queue.zero(*this);
  return queue.wait();
}

Status AnyBuffer::uploadBytes(std::span<const std::byte> from,
                              size_t offset) const {
  CommandQueue queue(backend());
  queue.uploadBytes(*this, from, offset);
  return queue.wait();
}

Status AnyBuffer::downloadBytes(std::span<std::byte> to, size_t offset) const {
  CommandQueue queue(backend());
  queue.downloadBytes(*this, to, offset);
  return queue.wait();
}

Status AnyBuffer::startUpload(std::span<const std::byte> from) const {
  return catchOutOfMemory([&]() -> Status {
    VYRE_LET(to, locate("upload", 0, from.size()));
    return from.empty() ? Status() : backend()->startUpload(to, from);
  });
}

} // namespace vyre::rt
