//===- Math.cu - libdevice and halves, for nvcc and for Clang -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Math.h"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define KERNEL extern "C" __global__
#define DEVICE __device__
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define LIBRARY(name) name
using F16 = __half;
using F16x2 = __half2;
using BF16 = __nv_bfloat16;
using BF16x2 = __nv_bfloat162;
#else
#define KERNEL extern "C" __attribute__((nvptx_kernel))
#define DEVICE
#define THREAD                                                                 \
  (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() +            \
   __nvvm_read_ptx_sreg_tid_x())
#define LIBRARY(name) __nv_##name
using F16 = _Float16;
using F16x2 = F16 __attribute__((ext_vector_type(2)));
using BF16 = __bf16;
using BF16x2 = BF16 __attribute__((ext_vector_type(2)));

// A list of arguments doubles as one of parameters, where `a` and `b` are
// types.
#define DECLARE(name, arguments, error)                                        \
  namespace narrow {                                                           \
  extern "C" float __nv_##name##f arguments;                                   \
  }                                                                            \
  namespace wide {                                                             \
  extern "C" double __nv_##name arguments;                                     \
  }                                                                            \
  using narrow::__nv_##name##f, wide::__nv_##name;
namespace narrow {
using a = float;
using b = float;
} // namespace narrow
namespace wide {
using a = double;
using b = double;
} // namespace wide
VYRE_MATH_FUNCTIONS(DECLARE)
#endif

/// These fill a row of `results` for each function.
KERNEL void applyF32(const float *inputs, float *results, unsigned count) {
  float a = inputs[2 * THREAD], b = inputs[2 * THREAD + 1];
#define APPLY(name, arguments, error)                                          \
  results[THREAD] = LIBRARY(name##f) arguments;                                \
  results += count;
  VYRE_MATH_FUNCTIONS(APPLY)
#undef APPLY
}

KERNEL void applyF64(const double *inputs, double *results, unsigned count) {
  double a = inputs[2 * THREAD], b = inputs[2 * THREAD + 1];
#define APPLY(name, arguments, error)                                          \
  results[THREAD] = LIBRARY(name) arguments;                                   \
  results += count;
  VYRE_MATH_FUNCTIONS(APPLY)
}

/// Gives ten halves for each pair of inputs.
template <typename Half, typename Pair>
DEVICE void combine(const Pair *inputs, Pair *results) {
  Pair x = inputs[THREAD], y{x.y, x.x};
  Half a = x.x, b = x.y;
  results += 5 * THREAD;
  results[0] = x - y;
  results[1] = x * y;
  results[2] = Pair{Half(a + b), Half(-a)};
  results[3] = Pair{a < b ? a : b, Half(float(a) / 3)};
  results[4] = Pair{Half(int(THREAD * 37)), Half(double(b) * 1.1)};
}

KERNEL void combineF16(const F16x2 *inputs, F16x2 *results) {
  combine<F16>(inputs, results);
}

KERNEL void combineBF16(const BF16x2 *inputs, BF16x2 *results) {
  combine<BF16>(inputs, results);
}
