//===- Half.h - Floats of 16 bits on the host -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_HALF_H
#define VYRE_IO_HALF_H

#include "Vyre/Runtime/Support.h"

#include <bit>

namespace vyre::run {

/// An `F16` or a `BF16`, which converts but does not compute.
template <rt::ScalarType Type>
class Half {
public:
  static constexpr rt::ScalarType type = Type;

  Half() = default;
  explicit Half(double value) : bits(rt::detail::roundToBits(value, Type)) {}

  operator double() const {
    if (Type == rt::ScalarType::BF16)
      return std::bit_cast<float>(uint32_t(bits) << 16);
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent ? std::ldexp(1024 + fraction, exponent - 25)
                                  : std::ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
  }

  /// The number of the fewest digits that rounds to this one. A small whole
  /// number would get no shorter in print.
  double shortest() const {
    if (double exact = *this;
        std::abs(exact) < 1e5 && exact == std::trunc(exact))
      return exact;
    for (int decimals = 0; std::isfinite(double(*this)); ++decimals) {
      char text[32];
      char *end = std::to_chars(text, std::end(text), double(*this),
                                std::chars_format::scientific, decimals)
                      .ptr;
      double value = rt::detail::parseWhole<double>({text, end}).value_or(0);
      if (Half(value).bits == bits)
        return value;
    }
    return *this;
  }

private:
  uint16_t bits;
};

template <typename T>
concept IsHalf = std::same_as<T, Half<T::type>>;

} // namespace vyre::run

#endif // VYRE_IO_HALF_H
