//===- Arithmetic.cu - Arithmetic, for nvcc and for Clang -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Arithmetic.h"

using arithmetic::U64;

#ifdef __CUDACC__
#define KERNEL __global__
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#else
#define KERNEL __attribute__((nvptx_kernel))
#define THREAD                                                                 \
  (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() +            \
   __nvvm_read_ptx_sreg_tid_x())
#endif

extern "C" KERNEL void compute(const U64 *__restrict inputs, U64 *results) {
  unsigned thread = THREAD;
  arithmetic::compute(results + thread * arithmetic::resultCount,
                      inputs[2 * thread], inputs[2 * thread + 1]);
}
