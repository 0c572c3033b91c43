//===- Values.cpp - A kernel's arguments, from their text -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Values.h"
#include "Vyre/Runtime/Support.h"
#include "io/Npy.h"

namespace vyre::run {
using namespace rt;

/// An empty array of the type that `name` stands for.
static std::optional<Array> arrayOfType(std::string_view name) {
  using enum ScalarType;
  for (ScalarType type : {I8, I16, I32, I64, F32, F64}) {
    std::string_view known = nameOf(type);
    if (name == known)
      return Array{type, "", true};
    if (known[0] == 'i' && name.starts_with('u') &&
        name.substr(1) == known.substr(1))
      return Array{type};
  }
  return std::nullopt;
}

Result<KernelValue> readValue(std::string name, std::string_view text) {
  if (text == "null")
    return KernelValue{std::move(name), KernelValue::Null};
  if (text.starts_with('@')) {
    std::string file(text.substr(1));
    VYRE_LET(array, readNpy(file));
    size_t size = array.size();
    return KernelValue{std::move(name), KernelValue::Buffer, std::move(array),
                       size, std::move(file)};
  }
  size_t colon = text.find(':');
  std::optional<Array> empty = arrayOfType(text.substr(0, colon));
  if (!empty || colon == text.npos || colon + 1 == text.size())
    return fail(detail::invalid,
                "expected TYPE:7, TYPE:1,2,3, TYPE:zeros:N, @FILE.npy or null, "
                "with a type from i8 to i64, u8 to u64, f32 or f64; found '",
                text, "'");
  text.remove_prefix(colon + 1);
  if (constexpr std::string_view zeros = "zeros:"; text.starts_with(zeros)) {
    text.remove_prefix(zeros.size());
    // The limit keeps the number of bytes from wrapping.
    std::optional<uint64_t> size = detail::parseWhole<uint64_t>(text);
    if (!size || *size >> 48)
      return fail(detail::invalid,
                  "expected a length below 2^48 after 'zeros:', found '", text,
                  "'");
    return KernelValue{std::move(name), KernelValue::Buffer, *empty, *size};
  }
  bool isList = text.find(',') != text.npos;
  text.remove_suffix(text.size() > 1 && text.ends_with(','));
  VYRE_LET(array, parseArray(text, empty->type));
  array.isSigned = empty->isSigned;
  size_t size = array.size();
  return KernelValue{std::move(name),
                     isList ? KernelValue::Buffer : KernelValue::Scalar,
                     std::move(array), size};
}

Result<KernelArgument> readArgument(size_t position, const std::string &text) {
  KernelArgument argument{text, text.starts_with('{') && text.ends_with('}')};
  std::string name = std::to_string(position);
  if (!argument.isStruct) {
    VYRE_LET(value, readValue(name, text));
    argument.values.push_back(std::move(value));
    return argument;
  }
  for (size_t begin = 1, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(';', begin), text.size() - 1);
    VYRE_LET(field,
             readValue(name + "." + std::to_string(argument.values.size()),
                       std::string_view(text).substr(begin, end - begin)));
    argument.values.push_back(std::move(field));
  }
  return argument;
}

std::string KernelArgument::bytes() const {
  std::string all;
  size_t alignment = 1;
  for (const KernelValue &value : values) {
    std::string_view field(reinterpret_cast<const char *>(&value.address),
                           sizeof value.address);
    if (value.kind == KernelValue::Scalar)
      field = value.array.bytes;
    all.resize(detail::roundUp(all.size(), field.size()));
    all += field;
    alignment = std::max(alignment, field.size());
  }
  all.resize(detail::roundUp(all.size(), alignment));
  return all;
}

} // namespace vyre::run
