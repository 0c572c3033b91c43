//===- DriverTableTest.cpp - Driver.h against NVIDIA's cuda.h -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Cuda/FullDriver.h"

#include <gtest/gtest.h>

#ifndef VYRE_HAVE_CUDA_H
TEST(DriverTable, MatchesCudaH) { GTEST_SKIP() << "cuda.h was not found"; }
#else
#include <cuda.h>

namespace {
using namespace vyre::rt::cuda;

/// Our spelling of one of NVIDIA's types.
template <typename T>
struct Ours {
  using Type = T;
};
template <typename T>
struct Ours<T *> {
  using Type = typename Ours<T>::Type *;
};
template <typename Return, typename... Parameters>
struct Ours<Return(Parameters...)> {
  using Type = typename Ours<Return>::Type(typename Ours<Parameters>::Type...);
};
#define VYRE_SPELL(theirs, ours)                                               \
  template <>                                                                  \
  struct Ours<theirs> {                                                        \
    static_assert(sizeof(theirs) == sizeof(ours));                             \
    using Type = ours;                                                         \
  }
VYRE_SPELL(CUresult, Code);
VYRE_SPELL(CUdevice_attribute, DeviceAttribute);
VYRE_SPELL(CUfunction_attribute, FunctionAttribute);
VYRE_SPELL(CUlimit, Limit);
VYRE_SPELL(CUjit_option, JitOption);
VYRE_SPELL(CUcontext, Context);
VYRE_SPELL(CUmodule, Module);
VYRE_SPELL(CUfunction, Function);
VYRE_SPELL(CUstream, Stream);
VYRE_SPELL(CUevent, Event);

#define VYRE_QUOTE(name) #name

TEST(DriverTable, DeclaresTheCurrentVersionOfEachFunction) {
  // cuda.h defines an old version's name as a macro for the current one.
#define VYRE_COMPARE(member, symbol, parameters)                               \
  EXPECT_TRUE((std::is_same_v<Ours<decltype(&(symbol))>::Type,                 \
                              decltype(FullDriver::member)>))                  \
      << #symbol;                                                              \
  EXPECT_STREQ(#symbol, VYRE_QUOTE(symbol));
  VYRE_CUDA_FUNCTIONS(VYRE_COMPARE)
  VYRE_MORE_CUDA_FUNCTIONS(VYRE_COMPARE)
}

TEST(DriverTable, HasTheSameConstants) {
  std::pair<int, int> pairs[] = {
      {Success, CUDA_SUCCESS},
      {InvalidValue, CUDA_ERROR_INVALID_VALUE},
      {OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY},
      {NoDevice, CUDA_ERROR_NO_DEVICE},
      {InvalidDevice, CUDA_ERROR_INVALID_DEVICE},
      {InvalidImage, CUDA_ERROR_INVALID_IMAGE},
      {InvalidContext, CUDA_ERROR_INVALID_CONTEXT},
      {NoBinaryForGpu, CUDA_ERROR_NO_BINARY_FOR_GPU},
      {InvalidPtx, CUDA_ERROR_INVALID_PTX},
      {UnsupportedPtxVersion, CUDA_ERROR_UNSUPPORTED_PTX_VERSION},
      {InvalidHandle, CUDA_ERROR_INVALID_HANDLE},
      {NotFound, CUDA_ERROR_NOT_FOUND},
      {IllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS},
      {LaunchOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES},
      {LaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT},
      {MisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS},
      {LaunchFailed, CUDA_ERROR_LAUNCH_FAILED},
      {CooperativeLaunchTooLarge, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE},
      {MultiprocessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
      {ComputeCapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
      {ComputeCapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
      {CooperativeLaunch, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH},
      {MaxThreadsPerMultiprocessor,
       CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
      {LocalBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES},
      {StackBytes, CU_LIMIT_STACK_SIZE},
      {ErrorLogBuffer, CU_JIT_ERROR_LOG_BUFFER},
      {ErrorLogBufferSize, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES},
      {deinitialized, CUDA_ERROR_DEINITIALIZED},
      {assertionFailed, CUDA_ERROR_ASSERT},
      {alreadyRegistered, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED},
      {notRegistered, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED},
      {maxDynamicSharedBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES},
      {forAllStreams, CU_MEM_ATTACH_GLOBAL},
      {forAllContexts, CU_MEMHOSTREGISTER_PORTABLE},
      {untimedEvent, CU_EVENT_DISABLE_TIMING},
      {nonBlockingStream, CU_STREAM_NON_BLOCKING}};
  for (auto [ours, theirs] : pairs)
    EXPECT_EQ(ours, theirs);
}

} // namespace
#endif
