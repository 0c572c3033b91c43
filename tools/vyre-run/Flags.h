//===- Flags.h - Flags with values ------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_FLAGS_H
#define VYRE_TOOLS_RUN_FLAGS_H

#include "Vyre/Runtime/Error.h"
#include "Vyre/Runtime/Signature.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace vyre::run {

/// Adds a flag whose text `parse` turns into a `Result` for `value`.
template <typename Value, typename Parse>
CLI::Option *addParsed(CLI::App &job, const std::string &flag, Value &value,
                       Parse parse, const std::string &description) {
  auto assign = [flag, &value, parse](const std::string &text) {
    auto parsed = parse(text);
    if (!parsed)
      throw CLI::ValidationError(flag, parsed.error().message);
    value = *parsed;
  };
  return job.add_option_function<std::string>(flag, assign, description);
}

/// A whole number such as 1000, 1e3, 0x10 or 0b101. CLI11's own parser reads a
/// leading zero as octal, and has neither exponents nor binary.
rt::Result<uint64_t> parseNumber(std::string_view text, uint64_t least,
                                 uint64_t most);
/// CLI11's own parser takes "nan" for a number in any range.
rt::Result<double> parseReal(std::string_view text, double least, double most,
                             std::string_view expected);

template <typename Value>
CLI::Option *addNumber(CLI::App &job, const std::string &flag, Value &value,
                       uint64_t least, uint64_t most,
                       const std::string &description) {
  auto parse = [=](std::string_view text) {
    return parseNumber(text, least, most);
  };
  return addParsed(job, flag, value, parse, description)->type_name("N");
}

/// `expected` words the range, as in "a number above 0".
template <typename Value>
CLI::Option *addReal(CLI::App &job, const std::string &flag, Value &value,
                     double least, double most, const char *expected,
                     const std::string &description) {
  auto parse = [=](std::string_view text) {
    return parseReal(text, least, most, expected);
  };
  return addParsed(job, flag, value, parse, description)->type_name("X");
}

struct Assignment {
  std::string name;
  std::string value;
};

/// A flag that takes NAME=VALUE, and may be repeated.
CLI::Option *addAssignments(CLI::App &job, const std::string &flag,
                            std::vector<Assignment> &assignments,
                            const std::string &description);
CLI::Option *addSize(CLI::App &job, const std::string &flag,
                     std::optional<rt::Dim3> &size,
                     const std::string &description);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_FLAGS_H
