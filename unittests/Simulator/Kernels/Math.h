//===- Math.h - The functions that Math.cu applies --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SIMULATOR_KERNELS_MATH_H
#define VYRE_UNITTESTS_SIMULATOR_KERNELS_MATH_H

/// X(name, arguments, error). The error is in units of the last place: what the
/// CUDA Programming Guide allows for either width, and 1 for the host's own.
// clang-format off
#define VYRE_MATH_FUNCTIONS(X)                                                 \
  X(acos, (a), 3) X(acosh, (a), 5) X(asin, (a), 3)                             \
  X(asinh, (a), 4) X(atan, (a), 3) X(atan2, (a, b), 4)                         \
  X(atanh, (a), 4) X(cbrt, (a), 2) X(ceil, (a), 0)                             \
  X(copysign, (a, b), 0) X(cos, (a), 3) X(cosh, (a), 3)                        \
  X(erf, (a), 3) X(erfc, (a), 6) X(exp, (a), 3)                                \
  X(exp2, (a), 3) X(expm1, (a), 2) X(fabs, (a), 0)                             \
  X(floor, (a), 0) X(fma, (a, b, a), 0) X(fmax, (a, b), 0)                     \
  X(fmin, (a, b), 0) X(fmod, (a, b), 0) X(hypot, (a, b), 4)                    \
  X(log, (a), 2) X(log10, (a), 3) X(log1p, (a), 2)                             \
  X(log2, (a), 2) X(pow, (a, b), 5) X(remainder, (a, b), 0)                    \
  X(rint, (a), 0) X(round, (a), 0) X(sin, (a), 3)                              \
  X(sinh, (a), 4) X(sqrt, (a), 0) X(tan, (a), 5)                               \
  X(tanh, (a), 3) X(trunc, (a), 0)
// clang-format on

#endif // VYRE_UNITTESTS_SIMULATOR_KERNELS_MATH_H
