//===- FullDriver.h - The driver for others' host code ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CUDA_FULLDRIVER_H
#define VYRE_RUNTIME_CUDA_FULLDRIVER_H

#include "Vyre/Runtime/Cuda/Driver.h"

namespace vyre::rt::cuda {

/// More values of `CUresult`.
constexpr auto deinitialized = Code(4), assertionFailed = Code(710),
               alreadyRegistered = Code(712), notRegistered = Code(713);

/// `CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES`.
constexpr auto maxDynamicSharedBytes = FunctionAttribute(8);
/// `CU_MEM_ATTACH_GLOBAL`, `CU_MEMHOSTREGISTER_PORTABLE` and
/// `CU_EVENT_DISABLE_TIMING`.
constexpr unsigned forAllStreams = 1, forAllContexts = 1, untimedEvent = 2;

using Event = struct OpaqueEvent *;

/// As `VYRE_CUDA_FUNCTIONS`.
#define VYRE_MORE_CUDA_FUNCTIONS(X)                                            \
  X(moduleGetGlobal, cuModuleGetGlobal_v2,                                     \
    (Address * address, size_t *bytes, Module module, const char *name))       \
  X(functionSetAttribute, cuFuncSetAttribute,                                  \
    (Function function, FunctionAttribute attribute, int value))               \
  X(managedAllocate, cuMemAllocManaged,                                        \
    (Address * address, size_t bytes, unsigned flags))                         \
  X(hostRegister, cuMemHostRegister_v2,                                        \
    (void *pointer, size_t bytes, unsigned flags))                             \
  X(hostUnregister, cuMemHostUnregister, (void *pointer))                      \
  X(copy, cuMemcpyAsync,                                                       \
    (Address to, Address from, size_t bytes, Stream stream))                   \
  X(memorySet16, cuMemsetD16Async,                                             \
    (Address to, unsigned short value, size_t count, Stream stream))           \
  X(memorySet32, cuMemsetD32Async,                                             \
    (Address to, unsigned value, size_t count, Stream stream))                 \
  X(eventCreate, cuEventCreate, (Event * event, unsigned flags))               \
  X(eventDestroy, cuEventDestroy_v2, (Event event))                            \
  X(eventRecord, cuEventRecord, (Event event, Stream stream))                  \
  X(eventSynchronize, cuEventSynchronize, (Event event))                       \
  X(streamWaitEvent, cuStreamWaitEvent,                                        \
    (Stream stream, Event event, unsigned flags))

/// Adds the functions that Vyre's own launcher has no use for.
struct FullDriver : Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are declarators.
#define VYRE_MEMBER(member, symbol, parameters) Code(*member) parameters = {};
  VYRE_MORE_CUDA_FUNCTIONS(VYRE_MEMBER)
#undef VYRE_MEMBER
};

} // namespace vyre::rt::cuda

#endif // VYRE_RUNTIME_CUDA_FULLDRIVER_H
