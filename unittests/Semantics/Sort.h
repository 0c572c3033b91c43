//===- Sort.h - The types of scalars, and their bits ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_SORT_H
#define VYRE_UNITTESTS_SEMANTICS_SORT_H

#include "llvm/ADT/APFloat.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace vyre::test {

/// The bits of each element of a buffer, or of one scalar, zero-extended.
using Contents = std::vector<uint64_t>;

/// A scalar type. Its values are held as zero-extended bits.
struct Sort {
  enum Kind { Integer, Index, Float };
  Kind kind = Integer;
  unsigned width = 0;
  /// Tells bf16 from f16.
  bool isBrain = false;

  static constexpr Sort integer(unsigned width) { return {Integer, width}; }
  auto operator<=>(const Sort &) const = default;

  bool isFloat() const { return kind == Float; }
  uint64_t mask() const { return ~uint64_t(0) >> (64 - width); }
  uint64_t signBit() const { return uint64_t(1) << (width - 1); }
  int64_t asSigned(uint64_t bits) const {
    return static_cast<int64_t>((bits ^ signBit()) - signBit());
  }
  bool isHalf() const { return isFloat() && width == 16; }
  /// For a half.
  llvm::APFloat asHalf(uint64_t bits) const {
    return {isBrain ? llvm::APFloat::BFloat() : llvm::APFloat::IEEEhalf(),
            llvm::APInt(16, bits & mask())};
  }
  double asReal(uint64_t bits) const {
    if (isHalf())
      return asHalf(bits).convertToDouble();
    return width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                       : std::bit_cast<double>(bits);
  }
  /// Rounds once, whatever the type of `number`.
  template <typename T>
  uint64_t fromNumber(T number) const {
    if (isHalf())
      return toHalf(number).bitcastToAPInt().getZExtValue();
    return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                       : std::bit_cast<uint64_t>(static_cast<double>(number));
  }
  bool isNan(uint64_t bits) const {
    return isFloat() && std::isnan(asReal(bits));
  }
  /// Which NaN results is unspecified, so all count as one.
  bool isSame(uint64_t x, uint64_t y) const {
    return x == y || (isNan(x) && isNan(y));
  }
  std::string name() const {
    return kind == Index ? "index"
                         : (isBrain     ? "bf"
                            : isFloat() ? "f"
                                        : "i") +
                               std::to_string(width);
  }

private:
  template <typename T>
  llvm::APFloat toHalf(T number) const {
    constexpr auto nearest = llvm::APFloat::rmNearestTiesToEven;
    llvm::APFloat half = asHalf(0);
    if constexpr (std::is_integral_v<T>) {
      half.convertFromAPInt(llvm::APInt(64, number), std::is_signed_v<T>,
                            nearest);
      return half;
    } else {
      llvm::APFloat real(number);
      bool isInexact = false;
      real.convert(half.getSemantics(), nearest, &isInexact);
      return real;
    }
  }
};

namespace sorts {
constexpr Sort i1 = Sort::integer(1), i8 = Sort::integer(8),
               i16 = Sort::integer(16), i32 = Sort::integer(32),
               i64 = Sort::integer(64), index{Sort::Index, 64},
               f16{Sort::Float, 16}, bf16{Sort::Float, 16, true},
               f32{Sort::Float, 32}, f64{Sort::Float, 64};
} // namespace sorts

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_SORT_H
