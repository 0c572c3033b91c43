//===- Numbers.h - Integers, as files write them ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_NUMBERS_H
#define VYRE_IO_NUMBERS_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vyre::rt::detail {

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
