//===- Arguments.cpp - A graph as a program's arguments -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Arguments.h"
#include "Files.h"

#include <limits>

namespace vyre::run {
using namespace rt;

bool takesGraph(const Parameter &parameter) {
  return parameter.access &&
         (parameter.name == "offsets" || parameter.name == "targets" ||
          parameter.name == "weights");
}

/// Whether `To` holds `value`, which is not negative.
template <typename To, typename From>
static bool holds(From value) {
  static_assert(std::numeric_limits<long double>::digits >= 64);
  long double exact = value;
  if constexpr (IsHalf<To>) {
    return double(To(value)) == exact ||
           (std::floating_point<From> && From(To(value).shortest()) == value);
  } else {
    if (exact > static_cast<long double>(std::numeric_limits<To>::max()))
      return false;
    if (static_cast<long double>(To(value)) == exact)
      return true;
    // No float is exactly 0.3, but an f32 keeps all the digits that were
    // written.
    char text[32];
    return std::floating_point<To> && std::floating_point<From> &&
           detail::parseWhole<From>(
               {text, std::to_chars(text, std::end(text), To(value)).ptr}) ==
               value;
  }
}

template <typename From>
static Result<Array> convertExactly(const std::vector<From> &values,
                                    ScalarType type) {
  return withType(type, [&]<typename To>(To) -> Result<Array> {
    Array array{type, std::string(values.size() * sizeof(To), '\0')};
    for (size_t i = 0; i < values.size(); ++i) {
      if (!std::same_as<To, From> && !holds<To>(values[i]))
        return fail(ErrorKind::InvalidArgument, "an ", nameOf(type),
                    " cannot hold the graph's ",
                    std::integral<From> ? std::to_string(values[i])
                                        : formatReal(double(values[i])),
                    " exactly");
      To element = To(values[i]);
      std::memcpy(&array.bytes[i * sizeof(To)], &element, sizeof(To));
    }
    return array;
  });
}

Result<Array> arrayOf(const GraphFile &file, const Parameter &parameter) {
  const Csr &csr = file.csr;
  if (parameter.name != "weights")
    return convertExactly(parameter.name == "offsets" ? csr.offsets
                                                      : csr.targets,
                          parameter.type);
  return std::visit(
      [&](const auto &weights) {
        return weights.empty()
                   ? convertExactly(std::vector<uint32_t>(csr.arcCount(), 1),
                                    parameter.type)
                   : convertExactly(weights, parameter.type);
      },
      csr.weights);
}

std::string withSizesOf(const GraphFile &file, const std::string &value) {
  for (std::string prefix : {"", "zeros:"}) {
    if (value == prefix + "nodes")
      return prefix + std::to_string(file.nodeCount());
    if (value == prefix + "edges")
      return prefix + std::to_string(file.csr.arcCount());
  }
  return value;
}

} // namespace vyre::run
