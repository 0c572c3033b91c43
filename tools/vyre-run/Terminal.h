//===- Terminal.h - Text for people -----------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_TERMINAL_H
#define VYRE_TOOLS_RUN_TERMINAL_H

#include <string>
#include <string_view>

namespace vyre::run {

/// Escapes the control characters that a terminal would obey.
std::string printable(std::string_view text);
/// Also escapes line breaks, for a user's name inside a line of ours.
std::string oneLine(std::string_view text);

/// Writes a warning, an error or progress to standard error.
void tell(std::string_view message);
/// Makes `tell` do nothing.
void stopTelling();

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_TERMINAL_H
