//===- Element.h - The types of arrays' elements ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PYTHON_NATIVE_ELEMENT_H
#define VYRE_PYTHON_NATIVE_ELEMENT_H

#include "Vyre/Runtime/Signature.h"

#include <algorithm>
#include <dlpack/dlpack.h>

namespace vyre::python {

/// DLPack 0.8 added it.
constexpr uint8_t dlBool = 6;

/// A `ScalarType` with a sign.
struct Element {
  std::string_view name;
  rt::ScalarType type;
  uint8_t dlCode;
  /// Of the buffer protocol; empty if that has none.
  const char *format;

  size_t size() const { return rt::sizeOf(type); }
};

inline constexpr Element elements[] = {
    {"bool", rt::ScalarType::I8, dlBool, "?"},
    {"i8", rt::ScalarType::I8, kDLInt, "b"},
    {"i16", rt::ScalarType::I16, kDLInt, "h"},
    {"i32", rt::ScalarType::I32, kDLInt, "i"},
    {"i64", rt::ScalarType::I64, kDLInt, "l"},
    {"u8", rt::ScalarType::I8, kDLUInt, "B"},
    {"u16", rt::ScalarType::I16, kDLUInt, "H"},
    {"u32", rt::ScalarType::I32, kDLUInt, "I"},
    {"u64", rt::ScalarType::I64, kDLUInt, "L"},
    {"f16", rt::ScalarType::F16, kDLFloat, "e"},
    {"bf16", rt::ScalarType::BF16, kDLBfloat, ""},
    {"f32", rt::ScalarType::F32, kDLFloat, "f"},
    {"f64", rt::ScalarType::F64, kDLFloat, "d"}};

// These give null for a type that Vyre lacks.

inline const Element *findElement(std::string_view name) {
  const Element *found = std::ranges::find(elements, name, &Element::name);
  return found == std::end(elements) ? nullptr : found;
}

inline const Element *findElement(uint8_t dlCode, size_t bits) {
  for (const Element &element : elements)
    if (element.dlCode == dlCode && element.size() * 8 == bits)
      return &element;
  return nullptr;
}

} // namespace vyre::python

#endif // VYRE_PYTHON_NATIVE_ELEMENT_H
