//===- Buffer.cpp - Buffers, from C ---------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/capi/Handles.h"

using namespace vyre::rt;
using namespace vyre::rt::capi;

Result<ScalarType> capi::unwrap(VyreType type) {
  static_assert(int(ScalarType::BF16) == VyreBF16);
  if (unsigned(type) > VyreBF16)
    return fail(invalid, "expected a VyreType, found ", unsigned(type));
  return ScalarType(type);
}

Result<AnyBuffer> capi::unwrap(VyreBuffer buffer) {
  if (!buffer)
    return fail(invalid, "the buffer is null; did allocating it fail?");
  return buffer->buffer;
}

VyreStatus vyreBufferAllocate(VyreDevice device, VyreType type, size_t size,
                              VyreBuffer *buffer) {
  return create(buffer, [&]() -> Result<VyreBufferImpl> {
    VYRE_LET(owner, resolve(device));
    VYRE_LET(element, unwrap(type));
    VYRE_LET(allocated, owner->allocate(element, size));
    VYRE_TRY(allocated.zero());
    return VyreBufferImpl{std::move(allocated)};
  });
}

VyreStatus vyreBufferAdopt(VyreDevice device, VyreType type, uint64_t address,
                           size_t size, VyreBuffer *buffer) {
  return create(buffer, [&]() -> Result<VyreBufferImpl> {
    VYRE_LET(owner, resolve(device));
    VYRE_LET(element, unwrap(type));
    VYRE_LET(adopted, owner->adopt(element, address, size));
    return VyreBufferImpl{std::move(adopted)};
  });
}

size_t vyreBufferSize(VyreBuffer buffer) {
  return buffer ? buffer->buffer.size() : 0;
}

uint64_t vyreBufferAddress(VyreBuffer buffer) {
  return buffer ? buffer->buffer.address() : 0;
}

/// The part of `buffer` that a copy to or from `host` concerns.
static Result<AnyBuffer> partOf(VyreBuffer buffer, const void *host,
                                size_t count, size_t offset) {
  VYRE_LET(whole, unwrap(buffer));
  if (!host && count != 0)
    return fail(invalid, "expected host memory for ", count,
                " elements, found null");
  if (offset > whole.size() || count > whole.size() - offset)
    return fail(invalid, "cannot copy ", count, " elements at offset ", offset,
                " of a buffer of ", whole.size());
  return whole.slice(offset, count);
}

VyreStatus vyreBufferUpload(VyreBuffer buffer, const void *from, size_t count,
                            size_t offset) {
  return guard([&]() -> Status {
    VYRE_LET(part, partOf(buffer, from, count, offset));
    return part.uploadBytes(
        {static_cast<const std::byte *>(from), count * sizeOf(part.type())});
  });
}

VyreStatus vyreBufferDownload(VyreBuffer buffer, void *to, size_t count,
                              size_t offset) {
  return guard([&]() -> Status {
    VYRE_LET(part, partOf(buffer, to, count, offset));
    return part.downloadBytes(
        {static_cast<std::byte *>(to), count * sizeOf(part.type())});
  });
}

void vyreQueueZero(VyreQueue queue, VyreBuffer buffer) {
  enqueue(queue, [&](CommandQueue &commands) {
    return unwrap(buffer).map(
        [&](const AnyBuffer &whole) { commands.zero(whole); });
  });
}

void vyreQueueUpload(VyreQueue queue, VyreBuffer buffer, const void *from,
                     size_t count, size_t offset) {
  enqueue(queue, [&](CommandQueue &commands) {
    return partOf(buffer, from, count, offset).map([&](const AnyBuffer &part) {
      commands.uploadBytes(part, {static_cast<const std::byte *>(from),
                                  count * sizeOf(part.type())});
    });
  });
}

void vyreQueueDownload(VyreQueue queue, VyreBuffer buffer, void *to,
                       size_t count, size_t offset) {
  enqueue(queue, [&](CommandQueue &commands) {
    return partOf(buffer, to, count, offset).map([&](const AnyBuffer &part) {
      commands.downloadBytes(
          part, {static_cast<std::byte *>(to), count * sizeOf(part.type())});
    });
  });
}

void vyreBufferDestroy(VyreBuffer buffer) { delete buffer; }
