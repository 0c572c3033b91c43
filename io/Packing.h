//===- Packing.h - Values as bytes, for another rank ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A value is plain data, a string, a vector, an optional, a tuple, or a struct
// whose `fields()` ties its members. Both ranks run the same program, so the
// bytes need no tags and no checks.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_IO_PACKING_H
#define VYRE_IO_PACKING_H

#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>

namespace vyre::rt::detail {

/// Calls `stream.copy(address, size)` on each run of bytes in `value`. A stream
/// that `fills` has them written, and any other leaves `value` as it is.
template <typename Stream, typename T>
void transfer(Stream &stream, T &value) {
  auto each = [&](auto &...fields) { (transfer(stream, fields), ...); };
  if constexpr (requires { value.fields(); }) {
    std::apply(each, value.fields());
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply(each, value);
  } else if constexpr (requires { value.has_value(); }) {
    bool exists = value.has_value();
    transfer(stream, exists);
    if (exists)
      transfer(stream, Stream::fills ? value.emplace() : *value);
  } else if constexpr (std::ranges::range<T>) {
    size_t size = value.size();
    transfer(stream, size);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
      stream.copy(value.data(), size * sizeof(value[0]));
    else
      for (auto &element : value)
        transfer(stream, element);
  } else {
    static_assert(std::is_trivially_copyable_v<T>);
    stream.copy(&value, sizeof(T));
  }
}

struct Packer {
  static constexpr bool fills = false;
  void copy(const void *from, size_t size) {
    if (size)
      bytes.append(static_cast<const char *>(from), size);
  }
  std::string bytes;
};

struct Unpacker {
  static constexpr bool fills = true;
  void copy(void *to, size_t size) {
    if (size)
      std::memcpy(to, next, size);
    next += size;
  }
  const char *next;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_PACKING_H
