//===- Abi.h - The contract between kernels and the runtime -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A kernel's parameters are the program's arguments, then the kernel's scratch
// buffers, then the status block. A scalar is one parameter of its own width.
// A buffer is two: a 64-bit address and a 32-bit length in elements.
//
// A resumable kernel has one more, a 32-bit resume point. The runtime launches
// it with 0, and again with `ResumeWord` for as long as that is not 0 and there
// is no fault. Scratch buffers and the status block persist in between.
//
// Stored artifacts depend on everything here.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_ABI_H
#define VYRE_RUNTIME_ABI_H

#include <cstdint>

namespace vyre::rt::abi {

/// The status block is a buffer of 32-bit words, all zero when a launch starts
/// but for `SkipWord`.
enum StatusWord : uint32_t {
  /// Zero, or one more than the first fault's index in `Kernel::faults`.
  FaultSiteWord = 0,
  /// The index and the length of an access out of bounds.
  FaultIndexWord = 1,
  FaultLengthWord = 2,
  /// Where a resumable kernel goes on. Each of its launches writes this.
  ResumeWord = 3,
  /// The `FaultSiteWord` of a launch that this one was queued behind. Unless it
  /// is zero, a skippable kernel only copies it to its own `FaultSiteWord`.
  SkipWord = 4,
  /// The GPU's grid barrier, on a cache line of its own.
  GridBarrierWord = 32,
  StatusWords = 64,
};

/// What a CPU entry is told about its launch.
struct CpuContext {
  /// The entry runs its share of all invocations, one after another. A kernel
  /// with grid barriers needs exactly one thread for each invocation.
  uint32_t thread;
  uint32_t threadCount;
  uint32_t grid[3];
  uint32_t workgroup[3];
  /// Returns once all threads have called it, and orders their accesses.
  void (*barrier)(void *barrierState);
  void *barrierState;
};

/// Each parameter is in the low bytes of one slot.
using CpuEntry = void (*)(const uint64_t *slots, const CpuContext *context);

/// CPU code imports nothing. If it calls one of these, or its twin for `float`,
/// it exports a pointer `vyre$NAME`, which the loader sets to the C library's.
// clang-format off
#define VYRE_MATH_FUNCTIONS(F)                                                 \
  F(acos) F(acosh) F(asin) F(asinh) F(atan) F(atan2) F(atanh) F(cbrt) F(ceil)  \
  F(cos) F(cosh) F(erf) F(erfc) F(exp) F(exp2) F(expm1) F(floor) F(fma)        \
  F(fmod) F(log) F(log10) F(log1p) F(log2) F(pow) F(round) F(roundeven) F(sin) \
  F(sinh) F(tan) F(tanh) F(trunc)
// clang-format on

/// The most private memory that a kernel may ask for, which a CPU entry keeps
/// on its thread's stack.
constexpr uint32_t maxPrivateBytes = 256 * 1024;

} // namespace vyre::rt::abi

#endif // VYRE_RUNTIME_ABI_H
