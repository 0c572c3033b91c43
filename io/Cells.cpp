//===- Cells.cpp - Splitting a row into cells -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Cells.h"
#include "io/Text.h"

#include <algorithm>
#include <cstddef>

namespace vyre::rt::detail {

std::string_view Cell::withSingleQuotes(std::string &storage) const {
  storage.clear();
  for (size_t at = 0; at < text.size(); at += text[at] == '"' ? 2 : 1)
    storage += text[at];
  return storage;
}

void CellScanner::takeQuoted(Cell &cell) {
  size_t close = rest.find('"');
  while (close != std::string_view::npos &&
         rest.substr(close + 1).starts_with('"')) {
    cell.escaped = true;
    close = rest.find('"', close + 2);
  }
  inQuotes = close == std::string_view::npos;
  cell.quoted = rest.substr(0, close);
  cell.text = trim(cell.quoted);
  rest.remove_prefix(inQuotes ? rest.size() : close + 1);
  cell.malformed = !trim(takeUnquoted()).empty() || inQuotes;
}

std::string_view CellScanner::takeUnquoted() {
  size_t size = separator == ' '
                    ? std::ranges::find_if(rest, isBlank) - rest.begin()
                    : std::min(rest.find(separator), rest.size());
  std::string_view text = rest.substr(0, size);
  ended = size == rest.size();
  rest.remove_prefix(ended ? size : size + 1);
  return text;
}

bool CellScanner::next(Cell &cell) {
  while (!rest.empty() && isBlank(rest.front()) &&
         (separator != '\t' || rest.front() == ' '))
    rest.remove_prefix(1);
  if (ended || (separator == ' ' && rest.empty()))
    return false;
  cell = {};
  if (rest.starts_with('"')) {
    rest.remove_prefix(1);
    takeQuoted(cell);
  } else {
    cell.text = trim(takeUnquoted());
  }
  return true;
}

bool CellScanner::endsInQuotes(std::string_view line, char separator,
                               bool startsInQuotes) {
  // Only CSV writers break a cell over lines, and they do not use spaces.
  if (separator == ' ' || line.find('"') == std::string_view::npos)
    return startsInQuotes;
  CellScanner scanner(line, separator);
  Cell cell;
  if (startsInQuotes)
    scanner.takeQuoted(cell);
  while (scanner.next(cell)) {
  }
  return scanner.inQuotes;
}

void splitCells(std::string_view row, char separator, size_t limit,
                std::vector<Cell> &cells) {
  cells.clear();
  CellScanner scanner(row, separator);
  while (cells.size() < limit && scanner.next(cells.emplace_back())) {
  }
  while (!cells.empty() && cells.back().text.empty() && !cells.back().malformed)
    cells.pop_back();
}

std::vector<std::string_view> splitWords(std::string_view text) {
  constexpr std::string_view marks = "\t ,;|\"'()[]";
  std::vector<std::string_view> words;
  for (size_t end = 0; words.size() < maxColumns;) {
    size_t start = text.find_first_not_of(marks, end);
    if (start == text.npos)
      break;
    end = text.find_first_of(marks, start);
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

bool isUnbalanced(std::string_view text) {
  std::ptrdiff_t depth = 0;
  for (char c : text)
    depth +=
        (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
  return depth != 0;
}

std::string_view separatorName(char separator) {
  switch (separator) {
  case ' ':
    return "space";
  case '\t':
    return "tab";
  case ',':
    return "comma";
  case ';':
    return "semicolon";
  case '|':
    return "pipe";
  default:
    return "";
  }
}

bool isSeparatorLine(std::string_view line) {
  return line.size() == 5 && lowerCase(line).starts_with("sep=") &&
         !separatorName(line.back()).empty();
}

} // namespace vyre::rt::detail
