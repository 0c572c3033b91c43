//===- Floats.cpp - Floats of 16 bits -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/instructions/Floats.h"

#include <algorithm>

namespace vyre::rt::sim {
namespace {

struct HalfFormat {
  explicit HalfFormat(Type type)
      : fractionBits(type.kind == Type::BFloat ? 7 : 10),
        leastExponent(type.kind == Type::BFloat ? -126 : -14),
        infinity(0x7fff & ~lowBits(fractionBits)) {}

  static constexpr uint64_t sign = 0x8000, nan = 0x7fff;
  /// The exponent is that of the least normal number.
  int fractionBits, leastExponent;
  uint64_t infinity;
};

} // namespace

double fromHalf(uint64_t bits, Type type, bool flushes) {
  HalfFormat format(type);
  int field = (bits & format.infinity) >> format.fractionBits;
  uint64_t fraction = bits & lowBits(format.fractionBits);
  int unit = format.leastExponent - format.fractionBits;
  double size = 0;
  if ((bits & format.infinity) == format.infinity)
    size = fraction ? NAN : INFINITY;
  else if (field)
    size = std::ldexp(fraction + (1 << format.fractionBits), unit + field - 1);
  else if (!flushes)
    size = std::ldexp(fraction, unit);
  return bits & HalfFormat::sign ? -size : size;
}

double greatestHalf(Type type) {
  return fromHalf(HalfFormat(type).infinity - 1, type);
}

uint64_t toHalf(double value, Type type, Rounding rounding, bool flushes) {
  HalfFormat format(type);
  if (std::isnan(value))
    return HalfFormat::nan;
  uint64_t sign = std::signbit(value) ? HalfFormat::sign : 0;
  if (std::isinf(value))
    return sign | format.infinity;

  int exponent = std::max(std::ilogb(value), format.leastExponent);
  double units = std::ldexp(std::abs(value), format.fractionBits - exponent);
  // The leading one, and a carry out of the fraction, add to the exponent.
  uint64_t bits =
      (uint64_t(exponent - format.leastExponent) << format.fractionBits) +
      uint64_t(units);
  double rest = units - std::floor(units);
  bool isNearest = rounding == Rounding::Nearest;
  bool isAway = rounding == (sign ? Rounding::Down : Rounding::Up);
  bits +=
      isNearest ? rest > 0.5 || (rest == 0.5 && bits % 2) : isAway && rest > 0;
  bits = std::min(bits, format.infinity - !(isNearest || isAway));
  return sign | (flushes && !(bits & format.infinity) ? 0 : bits);
}

double fuseHalves(double a, double b, double c) {
  // The product is exact, and Knuth's two-sum gives what the sum lost.
  double product = a * b, sum = product + c, part = sum - product;
  double lost = (product - (sum - part)) + (c - part);
  // An odd last bit keeps an inexact sum from looking like a tie.
  bool isOdd = std::bit_cast<uint64_t>(sum) % 2;
  return !std::isfinite(sum) || lost == 0 || isOdd
             ? sum
             : std::nextafter(sum, lost > 0 ? INFINITY : -INFINITY);
}

} // namespace vyre::rt::sim
