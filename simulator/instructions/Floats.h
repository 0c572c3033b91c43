//===- Floats.h - Floating-point values as bits -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_INSTRUCTIONS_FLOATS_H
#define VYRE_SIMULATOR_INSTRUCTIONS_FLOATS_H

#include "simulator/Program.h"

#include <cmath>

namespace vyre::rt::sim {

template <typename T>
T flushSubnormal(T value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(T(0), value)
                                                : value;
}

/// `flushes` is `.ftz`, which concerns only 32 bits.
template <typename T>
T fromBits(uint64_t bits, bool flushes = false) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<double>(bits);
  } else {
    auto value = std::bit_cast<float>(uint32_t(bits));
    return flushes ? flushSubnormal(value) : value;
  }
}

/// A result's bits. Every NaN of 32 bits becomes the canonical one.
inline uint64_t toBits(float value, bool flushes = false) {
  return std::isnan(value)
             ? 0x7fffffff
             : std::bit_cast<uint32_t>(flushes ? flushSubnormal(value) : value);
}
inline uint64_t toBits(double value, bool = false) {
  return std::bit_cast<uint64_t>(value);
}

/// `type` is `.f16` or `.bf16`.
double fromHalf(uint64_t bits, Type type, bool flushes = false);
/// Rounds once, whatever the host's mode.
uint64_t toHalf(double value, Type type, Rounding rounding = Rounding::Nearest,
                bool flushes = false);
/// The greatest finite value.
double greatestHalf(Type type);
/// `a * b + c` of halves, such that rounding it to a half is as if it were
/// exact.
double fuseHalves(double a, double b, double c);

inline double toDouble(uint64_t bits, Type type, bool flushes = false) {
  return type.bytes == 2   ? fromHalf(bits, type, flushes)
         : type.bytes == 4 ? fromBits<float>(bits, flushes)
                           : fromBits<double>(bits);
}

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_INSTRUCTIONS_FLOATS_H
