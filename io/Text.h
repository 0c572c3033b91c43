//===- Text.h - Lines, words and their display ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_TEXT_H
#define VYRE_IO_TEXT_H

#include <algorithm>
#include <string>
#include <string_view>

namespace vyre::rt::detail {

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
inline constexpr std::string_view noBreakSpace = "\xC2\xA0";

inline bool isBlank(char c) { return c == ' ' || c == '\t'; }
inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isLetter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
/// Whether `c` is a control character that text does not hold.
inline bool isBinary(char c) {
  return static_cast<unsigned char>(c) < ' ' && (c < '\t' || c > '\r');
}

inline char lower(char c) {
  return isLetter(c) ? static_cast<char>(c | 32) : c;
}

std::string_view trimSlowly(std::string_view text);

/// `text` without blanks, no-break spaces and byte order marks at its ends.
inline std::string_view trim(std::string_view text) {
  auto isInk = [](char c) { return static_cast<signed char>(c) > ' '; };
  bool clean = text.empty() || (isInk(text.front()) && isInk(text.back()));
  return clean ? text : trimSlowly(text);
}

/// Removes the first line of `text` and returns it without its end.
std::string_view takeLine(std::string_view &text);

/// Whether a line is a `#` or `%` comment, a code fence, or a rule of dashes.
bool isComment(std::string_view line);

/// Whether a line starts like "#word", as a row of names may too.
bool isTightComment(std::string_view line);

/// Whether a line is blank, only separators, or a comment.
bool holdsNoData(std::string_view line);

/// Whether `cell` is how a table says that it has no value, such as "NA".
bool isMissingValue(std::string_view cell);

bool isOneOf(std::string_view word,
             std::initializer_list<std::string_view> words);

/// With the ASCII letters in lower case.
std::string lowerCase(std::string_view text);

/// Whether `lowerCase(text)` would be `word`.
inline bool equalsLower(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, lower);
}

/// With control characters escaped, so that a terminal shows them.
std::string printable(std::string_view text);

/// Printable, shortened and in quotes, for a message.
std::string quote(std::string_view text);

} // namespace vyre::rt::detail

#endif // VYRE_IO_TEXT_H
