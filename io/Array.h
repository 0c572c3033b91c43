//===- Array.h - Arrays on the host, and their text -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_ARRAY_H
#define VYRE_IO_ARRAY_H

#include "io/Half.h"

#include <concepts>
#include <cstring>

namespace vyre::run {

struct Array {
  size_t size() const { return bytes.size() / rt::sizeOf(type); }
  /// `T` has the size of `type`.
  template <typename T>
  T at(size_t index) const {
    T value;
    std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
    return value;
  }

  rt::ScalarType type = rt::ScalarType::I32;
  std::string bytes;
  /// How integers print; the device makes no difference.
  bool isSigned = false;
};

/// Calls `body` with a zero of the C++ type, unsigned for an integer.
template <typename Body>
auto withType(rt::ScalarType type, Body &&body) {
  switch (type) {
  case rt::ScalarType::I8:
    return body(uint8_t{0});
  case rt::ScalarType::I16:
    return body(uint16_t{0});
  case rt::ScalarType::I32:
    return body(uint32_t{0});
  case rt::ScalarType::I64:
    return body(uint64_t{0});
  case rt::ScalarType::F16:
    return body(Half<rt::ScalarType::F16>());
  case rt::ScalarType::BF16:
    return body(Half<rt::ScalarType::BF16>());
  case rt::ScalarType::F32:
    return body(0.0F);
  case rt::ScalarType::F64:
    break;
  }
  return body(0.0);
}

/// As `withType`, with a signed type for the integers of a signed `array`.
template <typename Body>
auto withTypeOf(const Array &array, Body &&body) {
  return withType(array.type, [&]<typename T>(T zero) {
    if constexpr (std::integral<T>)
      if (array.isSigned)
        return body(std::make_signed_t<T>{0});
    return body(zero);
  });
}

/// Reads literals between commas, such as "1,-2,0xff" or "0.5,inf", or none.
rt::Result<Array> parseArray(std::string_view text, rt::ScalarType type);

/// A float has the fewest digits that read back exactly.
std::string formatElement(const Array &array, size_t index);

} // namespace vyre::run

#endif // VYRE_IO_ARRAY_H
