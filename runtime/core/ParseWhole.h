//===- ParseWhole.h - A number, and nothing after it ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_PARSEWHOLE_H
#define VYRE_RUNTIME_CORE_PARSEWHOLE_H

#include <charconv>
#include <optional>
#include <string_view>

namespace vyre::rt::detail {

/// `std::from_chars` on all of `text`. An integer may be given a `base`.
template <typename T>
std::optional<T> parseWhole(std::string_view text, auto... base) {
  T value = 0;
  const char *first = text.data(), *last = first + text.size();
  auto [end, error] = std::from_chars(first, last, value, base...);
  if (error != std::errc() || end != last)
    return std::nullopt;
  return value;
}

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_PARSEWHOLE_H
