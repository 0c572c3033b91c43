//===- SyntaxError.h - Says why a text is not JSON --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_SYNTAXERROR_H
#define VYRE_IO_SYNTAXERROR_H

#include <optional>
#include <string>

namespace vyre::rt::detail {

struct SyntaxError {
  size_t offset;
  std::string cause;
};

/// The first mistake in `text`. simdjson knows that there is one, but often
/// neither where nor which, so this parses the text again, slowly.
std::optional<SyntaxError> findSyntaxError(std::string_view text);

} // namespace vyre::rt::detail

#endif // VYRE_IO_SYNTAXERROR_H
