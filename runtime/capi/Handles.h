//===- Handles.h - What the C API's handles hold ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CAPI_HANDLES_H
#define VYRE_RUNTIME_CAPI_HANDLES_H

#include "Vyre-c/Runtime.h"
#include "Vyre/Runtime/CommandQueue.h"
#include "Vyre/Runtime/Support.h"

#include <utility>

struct VyreDeviceImpl {
  std::shared_ptr<const vyre::rt::Device> device;
};

struct VyreBufferImpl {
  vyre::rt::AnyBuffer buffer;
};

struct VyreModuleImpl {
  std::shared_ptr<const vyre::rt::Device> device;
  vyre::rt::Module module;
};

struct VyreQueueImpl {
  vyre::rt::CommandQueue queue;
};

namespace vyre::rt::capi {
using detail::invalid;

/// Keeps the message for `vyreLastError`.
VyreStatus report(Status status);

template <typename Body>
VyreStatus guard(Body body) {
  return report(detail::catchOutOfMemory([&]() -> Status { return body(); }));
}

/// Gives the queue the error of `body`. `vyreQueueWait` reports a null queue.
template <typename Body>
void enqueue(VyreQueue queue, Body body) {
  if (queue)
    queue->queue.note(detail::catchOutOfMemory(
        [&]() -> Status { return body(queue->queue); }));
}

/// Sets `*handle` to what `make` gives, or to null.
template <typename Impl, typename Make>
VyreStatus create(Impl **handle, Make make) {
  return guard([&]() -> Status {
    if (!handle)
      return fail(invalid, "expected a place for the handle, found null");
    *handle = nullptr;
    VYRE_LET(made, Result<Impl>(make()));
    *handle = new Impl(std::move(made));
    return {};
  });
}

/// `device`, or for null the default device.
Result<std::shared_ptr<const Device>> resolve(VyreDevice device);
Result<ScalarType> unwrap(VyreType type);
/// Null is an error.
Result<AnyBuffer> unwrap(VyreBuffer buffer);

} // namespace vyre::rt::capi

#endif // VYRE_RUNTIME_CAPI_HANDLES_H
