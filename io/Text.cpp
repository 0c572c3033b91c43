//===- Text.cpp - Lines, words and their display --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::detail {

std::string_view trimSlowly(std::string_view text) {
  constexpr std::string_view spaces[] = {" ", "\t", "\f", noBreakSpace,
                                         byteOrderMark};
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (std::string_view space : spaces) {
      if (text.starts_with(space))
        text.remove_prefix(space.size());
      if (text.ends_with(space))
        text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string_view takeLine(std::string_view &text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

/// Whether a line starts with a cell in which a formula failed.
static bool startsWithErrorCell(std::string_view line) {
  constexpr std::string_view errors[] = {"#N/A",    "#DIV/0!", "#REF!", "#NUM!",
                                         "#VALUE!", "#NAME?",  "#NULL!"};
  return std::ranges::any_of(
      errors, [&](std::string_view cell) { return line.starts_with(cell); });
}

bool isComment(std::string_view line) {
  line = trim(line);
  if (line.starts_with('#'))
    return !startsWithErrorCell(line);
  return line.starts_with('%') || line.starts_with("```") ||
         (line.find_first_not_of("-=+|:,; \t") == line.npos &&
          (line.find("---") != line.npos || line.find("===") != line.npos));
}

bool isTightComment(std::string_view line) {
  line = trim(line);
  size_t marks = line.find_first_not_of("#%");
  return marks > 0 && marks < line.size() && !isBlank(line[marks]);
}

bool holdsNoData(std::string_view line) {
  std::string_view rest = trim(line);
  while (!rest.empty()) {
    if (rest.starts_with("\"\""))
      rest.remove_prefix(2);
    else if (isBlank(rest[0]) || rest[0] == ',' || rest[0] == ';')
      rest.remove_prefix(1);
    else
      return isComment(line);
  }
  return true;
}

bool isMissingValue(std::string_view cell) {
  return startsWithErrorCell(cell) ||
         isOneOf(lowerCase(cell), {"na", "n/a", "nan", "null", "none", "nil",
                                   "unknown", "inf", "\\n", "-", "?", "."});
}

bool isOneOf(std::string_view word,
             std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  std::ranges::transform(text, result.begin(), lower);
  return result;
}

std::string printable(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string shown;
  for (unsigned char c : text) {
    if (c < ' ' || c == 0x7F)
      shown += {'\\', 'x', hex[c >> 4], hex[c & 15]};
    else
      shown += static_cast<char>(c);
  }
  return shown;
}

std::string quote(std::string_view text) {
  size_t size = std::min<size_t>(text.size(), 80);
  // Never cut inside a UTF-8 character.
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80)
    --size;
  std::string shown = printable(text.substr(0, size));
  return "'" + shown + (size < text.size() ? "...'" : "'");
}

} // namespace vyre::rt::detail
