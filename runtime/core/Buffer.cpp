//===- Buffer.cpp - Arrays that stay on a device --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "core/Allocation.h"
#include "core/Support.h"
#include "core/Work.h"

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
  buffer.allocation->address = buffer.allocation->block = *address;
  buffer.allocation->size = size;
  if (sim::Simulator *simulator = backend->simulator())
    buffer.allocation->address = simulator->addStandIn(size);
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

Result<uint64_t> BufferAccess::locate(const char *action,
                                      const AnyBuffer &buffer, size_t offset,
                                      size_t bytes) {
  if (bytes % sizeOf(buffer.type()))
    return fail(ErrorKind::InvalidArgument, "cannot ", action, " ", bytes,
                " bytes as whole ", nameOf(buffer.type()), " elements");
  VYRE_TRY(checkRange(action, buffer, offset, bytes / sizeOf(buffer.type())));
  return buffer.address() + offset * sizeOf(buffer.type());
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
  Work work(allocation ? allocation->backend : nullptr);
  work.zero(*this);
  return work.wait();
}

Status AnyBuffer::uploadBytes(std::span<const std::byte> from,
                              size_t offset) const {
  Work work(allocation ? allocation->backend : nullptr);
  work.upload(*this, from, offset);
  return work.wait();
}

Status AnyBuffer::downloadBytes(std::span<std::byte> to, size_t offset) const {
  Work work(allocation ? allocation->backend : nullptr);
  work.download(*this, to, offset);
  return work.wait();
}

} // namespace vyre::rt
