//===- Runtime.h - The runtime, from C ----------------------------*- C -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every call but those of a queue is synchronous, and any thread may make one.
// A handle keeps alive what it needs, so handles may be destroyed in any order.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_C_RUNTIME_H
#define VYRE_C_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VYRE_C_API __attribute__((visibility("default")))

// NOLINTBEGIN(modernize-use-using): this is C.

/// The kinds of `vyre::rt::ErrorKind`, after `VyreOk`.
typedef enum VyreStatus {
  VyreOk = 0,
  VyreErrorIo,
  VyreErrorBadInput,
  VyreErrorInvalidArgument,
  VyreErrorUnavailable,
  VyreErrorOutOfMemory,
  VyreErrorDriver,
  VyreErrorFault,
  VyreErrorCheck,
} VyreStatus;

/// The message of this thread's last failed call, until its next one fails.
VYRE_C_API const char *vyreLastError(void);
/// Writes that message to standard error.
VYRE_C_API void vyrePrintLastError(void);

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

typedef struct VyreDeviceImpl *VyreDevice;

/// All zeros ask for the best device.
typedef struct VyreDeviceOptions {
  /// "auto" or null, "cuda", "cpu" or "sim".
  const char *kind;
  /// On `cpu`; 0 is one for each core.
  unsigned threads;
  /// On `cuda`, which GPU.
  unsigned ordinal;
  /// On `sim`, whether to look for races, and the order of warps.
  bool check;
  uint64_t seed;
  /// On `cuda`, whether all work goes to `stream`, a `CUstream` or
  /// `cudaStream_t` of the primary context that outlives the device.
  bool adoptsStream;
  void *stream;
} VyreDeviceOptions;

/// `options` may be null.
VYRE_C_API VyreStatus vyreDeviceOpen(const VyreDeviceOptions *options,
                                     VyreDevice *device);
/// "cuda", "cpu" or "sim".
VYRE_C_API const char *vyreDeviceKind(VyreDevice device);
/// Why "auto" took the CPU although the machine has a CUDA driver, or "". It
/// lives as long as the device.
VYRE_C_API const char *vyreDeviceWhyNoGpu(VyreDevice device);
/// Like every function that destroys, it accepts null.
VYRE_C_API void vyreDeviceDestroy(VyreDevice device);

/// Chooses the device of all compiled host code from now on. With null, or
/// before the first call, the variables VYRE_DEVICE, VYRE_THREADS and
/// VYRE_CHECK choose it, and standard error is told if it passes over a GPU.
VYRE_C_API void vyreSetDefaultDevice(VyreDevice device);

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

typedef struct VyreBufferImpl *VyreBuffer;

typedef enum VyreType {
  VyreI8,
  VyreI16,
  VyreI32,
  VyreI64,
  VyreF32,
  VyreF64,
  VyreF16,
  VyreBF16,
} VyreType;

/// Zeroed. Sizes count elements. Here and below, a null `device` is the default
/// device, and a failed call leaves its handle null.
VYRE_C_API VyreStatus vyreBufferAllocate(VyreDevice device, VyreType type,
                                         size_t size, VyreBuffer *buffer);
/// Memory of the caller's on that device, which outlives the buffer.
VYRE_C_API VyreStatus vyreBufferAdopt(VyreDevice device, VyreType type,
                                      uint64_t address, size_t size,
                                      VyreBuffer *buffer);
VYRE_C_API size_t vyreBufferSize(VyreBuffer buffer);
VYRE_C_API uint64_t vyreBufferAddress(VyreBuffer buffer);
/// Copy `count` elements, starting at element `offset` of the buffer.
VYRE_C_API VyreStatus vyreBufferUpload(VyreBuffer buffer, const void *from,
                                       size_t count, size_t offset);
VYRE_C_API VyreStatus vyreBufferDownload(VyreBuffer buffer, void *to,
                                         size_t count, size_t offset);
VYRE_C_API void vyreBufferDestroy(VyreBuffer buffer);

//===----------------------------------------------------------------------===//
// Modules and launches
//===----------------------------------------------------------------------===//

typedef struct VyreModuleImpl *VyreModule;

/// From the bytes of an artifact, which need not outlive the call.
VYRE_C_API VyreStatus vyreModuleLoad(VyreDevice device, const void *artifact,
                                     size_t size, VyreModule *module);
VYRE_C_API VyreStatus vyreModuleRead(VyreDevice device, const char *path,
                                     VyreModule *module);
VYRE_C_API void vyreModuleDestroy(VyreModule module);

typedef enum VyreArgumentKind {
  VyreArgumentSigned,
  VyreArgumentUnsigned,
  VyreArgumentFloat,
  VyreArgumentBuffer,
  /// Host memory, aligned to its elements. The CPU uses it in place. A GPU gets
  /// a copy, which comes back if the program may write it and the launch
  /// succeeds.
  VyreArgumentArray,
} VyreArgumentKind;

/// Compiled host code depends on this layout.
typedef struct VyreArgument {
  const char *name;
  VyreArgumentKind kind;
  /// Of an array's elements.
  VyreType type;
  union {
    int64_t asSigned;
    uint64_t asUnsigned;
    double asFloat;
    VyreBuffer buffer;
    void *array;
  } value;
  /// Of an array.
  size_t size;
} VyreArgument;

/// The device chooses a size whose axes are all 0.
typedef struct VyreLaunchOptions {
  uint32_t grid[3];
  uint32_t workgroup[3];
} VyreLaunchOptions;

/// `options` may be null.
VYRE_C_API VyreStatus vyreLaunch(VyreModule module, const char *program,
                                 const VyreArgument *arguments, size_t count,
                                 const VyreLaunchOptions *options);

/// What `vyre.launch` becomes: a launch on the default device. `*cache` starts
/// as null, and keeps the loaded artifact.
VYRE_C_API VyreStatus vyreLaunchEmbedded(VyreModule *cache,
                                         const void *artifact, size_t size,
                                         const char *program,
                                         const VyreArgument *arguments,
                                         size_t count,
                                         const VyreLaunchOptions *options);

//===----------------------------------------------------------------------===//
// Queues
//===----------------------------------------------------------------------===//

/// Launches and copies that run in order, and share one wait for the device.
///
/// The queue keeps the first error or fault for `vyreQueueWait`. Launches after
/// that do not run, and copies do. One thread at a time may use a queue.
typedef struct VyreQueueImpl *VyreQueue;

// NOLINTEND(modernize-use-using)

VYRE_C_API VyreStatus vyreQueueCreate(VyreDevice device, VyreQueue *queue);
/// It takes no `VyreArgumentArray`; queue the copies of a buffer instead.
VYRE_C_API void vyreQueueLaunch(VyreQueue queue, VyreModule module,
                                const char *program,
                                const VyreArgument *arguments, size_t count,
                                const VyreLaunchOptions *options);
VYRE_C_API void vyreQueueZero(VyreQueue queue, VyreBuffer buffer);
/// `from` may change or go as soon as this returns.
VYRE_C_API void vyreQueueUpload(VyreQueue queue, VyreBuffer buffer,
                                const void *from, size_t count, size_t offset);
/// `to` must stay until `vyreQueueWait`, and is unspecified before.
VYRE_C_API void vyreQueueDownload(VyreQueue queue, VyreBuffer buffer, void *to,
                                  size_t count, size_t offset);
/// Finishes all that was queued, and gives its first error. The queue then
/// starts afresh.
VYRE_C_API VyreStatus vyreQueueWait(VyreQueue queue);
/// Waits, but reports nothing, and leaves downloads unfinished.
VYRE_C_API void vyreQueueDestroy(VyreQueue queue);

#ifdef __cplusplus
}
#endif

#endif // VYRE_C_RUNTIME_H
