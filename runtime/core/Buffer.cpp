//===- Buffer.cpp - Arrays that stay on a device --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "core/Allocation.h"
#include "core/Support.h"

namespace vyre::rt {
using namespace detail;

size_t sizeOf(ScalarType type) {
  constexpr size_t sizes[] = {1, 2, 4, 8, 4, 8};
  return sizes[size_t(type)];
}

std::string_view nameOf(ScalarType type) {
  constexpr std::string_view names[] = {"i8",  "i16", "i32",
                                        "i64", "f32", "f64"};
  return names[size_t(type)];
}

static Status checkLength(size_t length) {
  if (length > UINT32_MAX)
    return fail(ErrorKind::InvalidArgument, "a buffer holds at most ",
                UINT32_MAX, " elements, not ", length);
  return {};
}

Result<AnyBuffer> BufferAccess::adopt(const std::shared_ptr<Backend> &backend,
                                      ScalarType type, uint64_t address,
                                      size_t length) {
  VYRE_TRY(checkLength(length));
  AnyBuffer buffer(type);
  if (length == 0)
    return buffer;
  if (address == 0 || address % sizeOf(type) != 0)
    return fail(ErrorKind::InvalidArgument, "expected the address of ",
                nameOf(type), " elements to be a multiple of ", sizeOf(type),
                " other than 0, found ", address);
  buffer.allocation = std::make_shared<Allocation>(backend);
  buffer.allocation->address = address;
  buffer.length = length;
  return buffer;
}

Result<AnyBuffer>
BufferAccess::allocate(const std::shared_ptr<Backend> &backend, ScalarType type,
                       size_t length) {
  VYRE_TRY(checkLength(length));
  AnyBuffer buffer(type);
  if (length == 0)
    return buffer;
  buffer.allocation = std::make_shared<Allocation>(backend);
  size_t size = length * sizeOf(type);
  Result<uint64_t> address = backend->allocate(size);
  if (!address && address.error().kind == ErrorKind::OutOfMemory) {
    backend->trim();
    address = backend->allocate(size);
  }
  if (!address)
    return tl::make_unexpected(std::move(address.error()));
  buffer.allocation->address = *address;
  buffer.allocation->size = size;
  buffer.length = length;
  return buffer;
}

static Status checkRange(const char *action, const AnyBuffer &buffer,
                         size_t offset, size_t count) {
  if (offset > buffer.size() || count > buffer.size() - offset)
    return fail(ErrorKind::InvalidArgument, "cannot ", action, " ", count,
                " elements at offset ", offset, " of a buffer of ",
                buffer.size());
  return {};
}

static Status checkCopy(const char *action, const AnyBuffer &buffer,
                        size_t offset, size_t bytes) {
  if (bytes % sizeOf(buffer.type()))
    return fail(ErrorKind::InvalidArgument, "cannot ", action, " ", bytes,
                " bytes as whole ", nameOf(buffer.type()), " elements");
  return checkRange(action, buffer, offset, bytes / sizeOf(buffer.type()));
}

uint64_t AnyBuffer::address() const {
  return allocation ? allocation->address + first * sizeOf(type()) : 0;
}

Result<AnyBuffer> AnyBuffer::slice(size_t offset, size_t size) const {
  VYRE_TRY(checkRange("slice", *this, offset, size));
  AnyBuffer part = *this;
  part.first += offset;
  part.length = size;
  return part;
}

Status AnyBuffer::zero() const {
  if (empty())
    return {};
  Backend &backend = *allocation->backend;
  VYRE_TRY(backend.startZeroing(address(), length * sizeOf(type())));
  return backend.finish();
}

Status AnyBuffer::uploadBytes(std::span<const std::byte> from,
                              size_t offset) const {
  VYRE_TRY(checkCopy("upload", *this, offset, from.size()));
  if (from.empty())
    return {};
  return allocation->backend->upload(address() + offset * sizeOf(type()), from);
}

Status AnyBuffer::downloadBytes(std::span<std::byte> to, size_t offset) const {
  VYRE_TRY(checkCopy("download", *this, offset, to.size()));
  if (to.empty())
    return {};
  return allocation->backend->download(to, address() + offset * sizeOf(type()));
}

} // namespace vyre::rt
