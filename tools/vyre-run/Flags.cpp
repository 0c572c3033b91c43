//===- Flags.cpp - Flags with values --------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Flags.h"
#include "Vyre/Runtime/Support.h"
#include "io/Array.h"

#include <cmath>

namespace vyre::run {
using namespace rt;
using detail::parseWhole;

static std::optional<uint64_t> parseInteger(std::string_view text) {
  text.remove_prefix(text.starts_with('+'));
  if (text.starts_with("0x") || text.starts_with("0X"))
    return parseWhole<uint64_t>(text.substr(2), 16);
  if (text.starts_with("0b"))
    return parseWhole<uint64_t>(text.substr(2), 2);
  // Without an exponent a point is refused, since 1.000 may mean a thousand.
  if (text.find_first_of("eE") == text.npos)
    return parseWhole<uint64_t>(text);
  double real = parseWhole<double>(text).value_or(-1);
  return real >= 0 && real < 0x1p64 && std::trunc(real) == real
             ? std::optional(uint64_t(real))
             : std::nullopt;
}

Result<uint64_t> parseNumber(std::string_view text, uint64_t least,
                             uint64_t most) {
  std::optional<uint64_t> number = parseInteger(text);
  if (number && *number >= least && *number <= most)
    return *number;
  return fail(ErrorKind::InvalidArgument, "expected a whole number from ",
              least, " to ", most, ", found '", text, "'");
}

Result<double> parseReal(std::string_view text, double least, double most,
                         std::string_view expected) {
  double real =
      parseWhole<double>(text.substr(text.starts_with('+'))).value_or(NAN);
  if (real >= least && real <= most)
    return real;
  return fail(ErrorKind::InvalidArgument, "expected ", expected, ", found '",
              text, "'");
}

CLI::Option *addAssignments(CLI::App &job, const std::string &flag,
                            std::vector<Assignment> &assignments,
                            const std::string &description) {
  auto parse = [flag, &assignments](const std::vector<std::string> &texts) {
    for (const std::string &text : texts) {
      size_t equals = text.find('=');
      if (equals == std::string::npos)
        throw CLI::ValidationError(flag,
                                   "expected NAME=VALUE, found '" + text + "'");
      assignments.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
  };
  return job
      .add_option_function<std::vector<std::string>>(flag, parse, description)
      ->allow_extra_args(false);
}

CLI::Option *addSize(CLI::App &job, const std::string &flag,
                     std::optional<Dim3> &size,
                     const std::string &description) {
  auto parse = [flag, &size](const std::string &text) {
    Array axes = parseArray(text, ScalarType::I32).value_or(Array());
    auto axis = [&](size_t i) {
      return i < axes.size() ? axes.at<uint32_t>(i) : 1;
    };
    if (axes.size() < 1 || axes.size() > 3 || text.find('-') != text.npos ||
        !axis(0) || !axis(1) || !axis(2))
      throw CLI::ValidationError(
          flag, "expected one to three sizes from 1 to 4294967295, found '" +
                    text + "'");
    size = Dim3{axis(0), axis(1), axis(2)};
  };
  return job.add_option_function<std::string>(flag, parse, description)
      ->type_name("X[,Y,Z]");
}

} // namespace vyre::run
