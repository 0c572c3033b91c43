//===- SyntaxError.cpp - Says why a text is not JSON ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/SyntaxError.h"

#include "io/Text.h"

#include <nlohmann/json.hpp>

namespace vyre::rt::detail {
namespace {
// NOLINTBEGIN(readability-identifier-naming): the library's names.
struct Listener : nlohmann::detail::json_sax_acceptor<nlohmann::json> {
  bool parse_error(size_t read, const std::string &,
                   const std::exception &exception) {
    // The library's own place comes before the dash, and the token, which may
    // be of any length, after the cause.
    std::string_view cause = exception.what();
    size_t dash = cause.find(" - ");
    cause = dash == std::string_view::npos || cause.find('\'') < dash
                ? "the number is out of range"
                : cause.substr(dash + 3);
    error = {read - 1, printable(cause.substr(0, cause.find("; last read")))};
    return false;
  }

  std::optional<SyntaxError> error;
};
// NOLINTEND(readability-identifier-naming)
} // namespace

std::optional<SyntaxError> findSyntaxError(std::string_view text) {
  Listener listener;
  nlohmann::json::sax_parse(text, &listener);
  // Python writes these.
  if (std::optional<SyntaxError> &error = listener.error)
    for (std::string_view word : {"Infinity", "NaN"})
      if (text.substr(std::min(error->offset, text.size())).starts_with(word))
        error->cause = "JSON has neither Infinity nor NaN";
  return listener.error;
}

} // namespace vyre::rt::detail
