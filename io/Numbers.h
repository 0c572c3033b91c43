//===- Numbers.h - Integers, as files write them ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_NUMBERS_H
#define VYRE_IO_NUMBERS_H

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace vyre::rt::detail {

/// Reads up to 19 digits at `text` and moves past them; false if there are
/// none, or more. Eight bytes after the digits must be readable.
inline bool scanDigits(const char *&text, uint64_t &value) {
  static_assert(std::endian::native == std::endian::little);
  static constexpr uint32_t powersOfTen[] = {
      1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  // Eight digits at a time, since a branch on each would often be mispredicted.
  const char *first = text;
  value = 0;
  for (unsigned count = 8; count == 8; text += count) {
    uint64_t word = 0;
    std::memcpy(&word, text, 8);
    word ^= 0x3030303030303030;
    uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    count = std::countr_zero(others) / 8;
    if (count == 0)
      break;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    word = (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
    value = value * powersOfTen[count] + word;
  }
  return text != first && text - first <= 19;
}

/// An integer from -2^63 to 2^64 - 1.
struct Integer {
  /// Two's complement.
  uint64_t bits;
  bool negative = false;

  std::string toString() const;
};

/// The integer whose `toString` is exactly `text`.
std::optional<Integer> parsePlainInteger(std::string_view text);

/// An integer of any size in any spelling: 12, +12, 012, 12.0 or 1.2E+01.
struct Numeral {
  /// An optional '-' and digits. Leading zeros are kept.
  std::string text;
  /// Written with an exponent that may hide digits, as in 1.23457E+11.
  bool rounded = false;
  /// Written as 12.000, which may mean twelve thousand.
  bool grouped = false;
};

std::optional<Numeral> parseNumeral(std::string_view text);

/// Orders two `Numeral::text`s by value: below, at or above zero.
int compareValues(std::string_view left, std::string_view right);

/// The value of a numeral from 0 to 2^64 - 1 that leaves no doubt.
std::optional<uint64_t> parseCount(std::string_view text);
/// The same from -2^63 to 2^63 - 1.
std::optional<int64_t> parseInteger(std::string_view text);

/// Whether `text` is a decimal number of any kind, such as a weight.
bool isNumber(std::string_view text);

} // namespace vyre::rt::detail

#endif // VYRE_IO_NUMBERS_H
