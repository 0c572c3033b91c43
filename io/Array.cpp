//===- Array.cpp - Arrays on the host, and their text ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Array.h"

#include <charconv>
#include <limits>

namespace vyre::run {
using namespace rt;

template <typename T>
static Result<T> parseLiteral(std::string_view text, ScalarType type) {
  std::string_view digits = text;
  bool negative = digits.starts_with('-');
  digits.remove_prefix(negative || digits.starts_with('+'));
  bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  digits.remove_prefix(hex ? 2 : 0);

  std::conditional_t<IsHalf<T>, double, T> magnitude{};
  const char *end = digits.data() + digits.size();
  std::from_chars_result read{};
  bool fits = true;
  if constexpr (!std::integral<T>) {
    read = std::from_chars(digits.begin(), end, magnitude,
                           hex ? std::chars_format::hex
                               : std::chars_format::general);
    // As `from_chars` does, this refuses what rounds to zero or infinity.
    double rounded = T(magnitude);
    fits = (rounded == 0) == (magnitude == 0) &&
           std::isinf(rounded) == std::isinf(magnitude);
  } else {
    read = std::from_chars(digits.begin(), end, magnitude, hex ? 16 : 10);
    fits = !negative || magnitude <= std::numeric_limits<T>::max() / 2 + 1;
  }
  if (read.ec == std::errc::invalid_argument || read.ptr != end ||
      digits.starts_with('-'))
    return fail(ErrorKind::InvalidArgument, "expected an ", nameOf(type),
                ", found '", text, "'");
  if (read.ec != std::errc() || !fits)
    return fail(ErrorKind::InvalidArgument, text, " does not fit in an ",
                nameOf(type));
  return T(negative ? -magnitude : magnitude);
}

static std::string_view trim(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

Result<Array> parseArray(std::string_view text, ScalarType type) {
  Array array{type};
  for (size_t begin = 0; !text.empty() && begin <= text.size();) {
    size_t end = std::min(text.find(',', begin), text.size());
    VYRE_TRY(withType(type, [&]<typename T>(T) -> Status {
      VYRE_LET(value,
               parseLiteral<T>(trim(text.substr(begin, end - begin)), type));
      array.bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
      return {};
    }));
    begin = end + 1;
  }
  return array;
}

std::string formatElement(const Array &array, size_t index) {
  return withTypeOf(array, [&]<typename T>(T) {
    char text[32];
    auto format = [&](auto value) {
      return std::string(text, std::to_chars(text, std::end(text), value).ptr);
    };
    if constexpr (IsHalf<T>)
      return format(array.at<T>(index).shortest());
    else
      return format(array.at<T>(index));
  });
}

} // namespace vyre::run
