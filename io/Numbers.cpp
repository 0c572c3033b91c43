//===- Numbers.cpp - Integers, as files write them ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Numbers.h"
#include "Vyre/Runtime/Support.h"
#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::detail {

static bool consume(std::string_view &text, std::string_view anyOf) {
  if (text.empty() || anyOf.find(text.front()) == std::string_view::npos)
    return false;
  text.remove_prefix(1);
  return true;
}

static std::string_view takeDigits(std::string_view &text) {
  size_t size = std::ranges::find_if_not(text, isDigit) - text.begin();
  std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

static std::string_view withoutLeadingZeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::string Integer::toString() const {
  return negative ? std::to_string(static_cast<int64_t>(bits))
                  : std::to_string(bits);
}

std::optional<Integer> parsePlainInteger(std::string_view text) {
  if (text.starts_with("-0") || (text.starts_with('0') && text.size() > 1))
    return std::nullopt;
  if (text.starts_with('-')) {
    if (std::optional<int64_t> value = parseWhole<int64_t>(text))
      return Integer{static_cast<uint64_t>(*value), true};
  } else if (std::optional<uint64_t> value = parseWhole<uint64_t>(text)) {
    return Integer{*value};
  }
  return std::nullopt;
}

/// The digits of `whole`.`fraction` times 10^`exponent`, if that is whole.
static std::optional<Numeral>
scale(std::string_view whole, std::string_view fraction, size_t exponent) {
  size_t moved = std::min(exponent, fraction.size());
  if (!withoutLeadingZeros(fraction.substr(moved)).empty())
    return std::nullopt;
  size_t zeros = exponent - moved;
  std::string digits(whole);
  digits.append(fraction.substr(0, moved)).append(zeros, '0');
  if (exponent == 0)
    return Numeral{digits};
  // printf's %g keeps six digits, spreadsheets round from the twelfth on, and
  // a double holds fifteen. R's 1e+05 is exact.
  size_t size = withoutLeadingZeros(digits).size();
  bool rounded = size > 15 || (zeros > 0 && (size >= 12 || size - zeros >= 6));
  return Numeral{digits.substr(digits.size() - std::max<size_t>(size, 1)),
                 rounded};
}

std::optional<Numeral> parseNumeral(std::string_view text) {
  bool negative = text.starts_with('-');
  consume(text, "+-");
  std::string_view whole = takeDigits(text), fraction;
  if (whole.empty())
    return std::nullopt;
  if (consume(text, "."))
    fraction = takeDigits(text);
  size_t exponent = 0;
  bool hasExponent = consume(text, "eE");
  if (hasExponent) {
    // Without its sign, 12e4 is more likely a hexadecimal name.
    if (!consume(text, "+"))
      return std::nullopt;
    std::optional<uint8_t> written = parseWhole<uint8_t>(takeDigits(text));
    if (!written)
      return std::nullopt;
    exponent = *written;
  }
  if (!text.empty())
    return std::nullopt;
  std::optional<Numeral> numeral = scale(whole, fraction, exponent);
  if (!numeral)
    return std::nullopt;
  numeral->grouped = !hasExponent && fraction.size() == 3 &&
                     whole.size() <= 3 && whole[0] != '0';
  if (negative && !withoutLeadingZeros(numeral->text).empty())
    numeral->text.insert(numeral->text.begin(), '-');
  return numeral;
}

int compareValues(std::string_view left, std::string_view right) {
  bool leftNegative = consume(left, "-"), rightNegative = consume(right, "-");
  if (leftNegative != rightNegative)
    return leftNegative ? -1 : 1;
  left = withoutLeadingZeros(left);
  right = withoutLeadingZeros(right);
  if (leftNegative)
    std::swap(left, right);
  if (left.size() != right.size())
    return left.size() < right.size() ? -1 : 1;
  return left.compare(right);
}

template <typename T>
static std::optional<T> parseExact(std::string_view text) {
  if (std::optional<T> value = parseWhole<T>(text))
    return value;
  std::optional<Numeral> numeral = parseNumeral(text);
  if (!numeral || numeral->rounded || numeral->grouped)
    return std::nullopt;
  return parseWhole<T>(numeral->text);
}

std::optional<uint64_t> parseCount(std::string_view text) {
  return parseExact<uint64_t>(text);
}

std::optional<int64_t> parseInteger(std::string_view text) {
  return parseExact<int64_t>(text);
}

bool isNumber(std::string_view text) {
  consume(text, "+-");
  size_t digits = takeDigits(text).size();
  if (consume(text, ".,"))
    digits += takeDigits(text).size();
  if (consume(text, "eE") &&
      !(consume(text, "+-") && !takeDigits(text).empty()))
    return false;
  return digits > 0 && text.empty();
}

} // namespace vyre::rt::detail
