//===- Driver.h - The CUDA driver API as a table ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The real driver and the simulator fill the same table, so that one launch
// path serves both, and nothing needs the CUDA Toolkit to build.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_CUDA_DRIVER_H
#define VYRE_RUNTIME_CUDA_DRIVER_H

#include <cstddef>

namespace vyre::rt::cuda {

/// `CUresult`.
enum Code : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NoDevice = 100,
  InvalidDevice = 101,
  InvalidImage = 200,
  InvalidContext = 201,
  NoBinaryForGpu = 209,
  InvalidPtx = 218,
  UnsupportedPtxVersion = 222,
  InvalidHandle = 400,
  NotFound = 500,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  LaunchTimeout = 702,
  MisalignedAddress = 716,
  LaunchFailed = 719,
  CooperativeLaunchTooLarge = 720,
};

/// `CUdevice_attribute`.
enum DeviceAttribute : int {
  MultiprocessorCount = 16,
  MaxThreadsPerMultiprocessor = 39,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  CooperativeLaunch = 95,
};

/// `CUfunction_attribute`.
enum FunctionAttribute : int { LocalBytes = 3 };

/// `CUlimit`.
enum Limit : int { StackBytes = 0 };

/// `CUjit_option`.
enum JitOption : int { ErrorLogBuffer = 5, ErrorLogBufferSize = 6 };

/// `CU_STREAM_NON_BLOCKING`: it does not wait for others' default stream.
constexpr unsigned nonBlockingStream = 1;

using Address = unsigned long long;
using Context = struct OpaqueContext *;
using Module = struct OpaqueModule *;
using Function = struct OpaqueFunction *;
using Stream = struct OpaqueStream *;

/// X(member, exported symbol, parameters). Many symbols are versioned.
#define VYRE_CUDA_FUNCTIONS(X)                                                 \
  X(init, cuInit, (unsigned flags))                                            \
  X(getErrorString, cuGetErrorString, (Code code, const char **text))          \
  X(deviceGetCount, cuDeviceGetCount, (int *count))                            \
  X(deviceGet, cuDeviceGet, (int *device, int ordinal))                        \
  X(deviceGetName, cuDeviceGetName, (char *name, int size, int device))        \
  X(deviceGetAttribute, cuDeviceGetAttribute,                                  \
    (int *value, DeviceAttribute attribute, int device))                       \
  X(primaryContextRetain, cuDevicePrimaryCtxRetain,                            \
    (Context * context, int device))                                           \
  X(primaryContextRelease, cuDevicePrimaryCtxRelease_v2, (int device))         \
  X(contextPush, cuCtxPushCurrent_v2, (Context context))                       \
  X(contextPop, cuCtxPopCurrent_v2, (Context * context))                       \
  X(moduleLoad, cuModuleLoadDataEx,                                            \
    (Module * module, const void *image, unsigned optionCount,                 \
     JitOption *options, void **values))                                       \
  X(moduleUnload, cuModuleUnload, (Module module))                             \
  X(moduleGetFunction, cuModuleGetFunction,                                    \
    (Function * function, Module module, const char *name))                    \
  X(memoryAllocate, cuMemAlloc_v2, (Address * address, size_t bytes))          \
  X(memoryFree, cuMemFree_v2, (Address address))                               \
  X(copyToDevice, cuMemcpyHtoDAsync_v2,                                        \
    (Address to, const void *from, size_t bytes, Stream stream))               \
  X(copyToHost, cuMemcpyDtoHAsync_v2,                                          \
    (void *to, Address from, size_t bytes, Stream stream))                     \
  X(memorySet, cuMemsetD8Async,                                                \
    (Address to, unsigned char value, size_t bytes, Stream stream))            \
  X(streamCreate, cuStreamCreate, (Stream * stream, unsigned flags))           \
  X(streamDestroy, cuStreamDestroy_v2, (Stream stream))                        \
  X(streamSynchronize, cuStreamSynchronize, (Stream stream))                   \
  X(maxResidentBlocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,            \
    (int *blocks, Function function, int blockSize, size_t sharedBytes))       \
  X(launch, cuLaunchKernel,                                                    \
    (Function function, unsigned gridX, unsigned gridY, unsigned gridZ,        \
     unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,  \
     Stream stream, void **parameters, void **extra))                          \
  X(launchCooperative, cuLaunchCooperativeKernel,                              \
    (Function function, unsigned gridX, unsigned gridY, unsigned gridZ,        \
     unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,  \
     Stream stream, void **parameters))                                        \
  X(hostAllocate, cuMemAllocHost_v2, (void **pointer, size_t bytes))           \
  X(hostFree, cuMemFreeHost, (void *pointer))                                  \
  X(memoryGetInfo, cuMemGetInfo_v2, (size_t *free, size_t *total))             \
  X(contextGetLimit, cuCtxGetLimit, (size_t *value, Limit limit))              \
  X(functionGetAttribute, cuFuncGetAttribute,                                  \
    (int *value, FunctionAttribute attribute, Function function))

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are declarators.
#define VYRE_MEMBER(member, symbol, parameters) Code(*member) parameters = {};
  VYRE_CUDA_FUNCTIONS(VYRE_MEMBER)
#undef VYRE_MEMBER
};

} // namespace vyre::rt::cuda

#endif // VYRE_RUNTIME_CUDA_DRIVER_H
