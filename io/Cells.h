//===- Cells.h - Splitting a row into cells ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_CELLS_H
#define VYRE_IO_CELLS_H

#include <string>
#include <string_view>
#include <vector>

namespace vyre::rt::detail {

/// The separators of a table, those that names rarely hold first.
inline constexpr char allSeparators[] = {'\t', ';', ',', ' ', '|'};

/// Columns past this one are never looked at.
inline constexpr unsigned maxColumns = 1024;

struct Cell {
  /// Without the blanks and quotes around it.
  std::string_view text;
  /// Each quote in `text` is doubled.
  bool escaped = false;
  /// Its quote is not closed, or text follows the closing one.
  bool malformed = false;
  /// All that stands between its quotes, if it has any.
  std::string_view quoted = {};

  Cell verbatim() const { return {quoted.empty() ? text : quoted, escaped}; }
  /// `text` without the brackets and quotes of a list such as "(1, 2, 'a')".
  std::string_view bare() const {
    auto isMark = [](char c) {
      return (c >= '\'' && c <= ')') || c == '[' || c == ']' || c == ' ';
    };
    std::string_view rest = text;
    while (!rest.empty() && isMark(rest.front()))
      rest.remove_prefix(1);
    while (!rest.empty() && isMark(rest.back()))
      rest.remove_suffix(1);
    return rest;
  }
  /// `text` with doubled quotes made single, in `storage` if need be.
  std::string_view unescaped(std::string &storage) const {
    return escaped ? withSingleQuotes(storage) : text;
  }
  std::string_view withSingleQuotes(std::string &storage) const;
};

/// The cells of a row with CSV quoting, one by one. The separator ' ' stands
/// for any run of spaces and tabs.
class CellScanner {
public:
  CellScanner(std::string_view row, char separator)
      : rest(row), separator(separator) {}

  bool next(Cell &cell);

  /// Whether `line` ends inside quotes, so that the row goes on in the next.
  static bool endsInQuotes(std::string_view line, char separator,
                           bool startsInQuotes = false);

private:
  /// Takes a cell's text up to its closing quote, which it passes.
  void takeQuoted(Cell &cell);
  /// Takes the text up to the next separator, which it passes.
  std::string_view takeUnquoted();

  std::string_view rest;
  char separator;
  bool ended = false;
  bool inQuotes = false;
};

/// Replaces `cells` with the first `limit` cells of `row`, less the empty ones
/// at their end.
void splitCells(std::string_view row, char separator, size_t limit,
                std::vector<Cell> &cells);

/// The first runs of `text` that hold no separator, quote or bracket.
std::vector<std::string_view> splitWords(std::string_view text);

/// Whether the brackets of `text` do not pair up, as in "f(a".
bool isUnbalanced(std::string_view text);

/// How messages and `--separator` call a separator.
std::string_view separatorName(char separator);

/// Whether `line` is like "sep=;", by which a file tells spreadsheets its
/// separator.
bool isSeparatorLine(std::string_view line);

} // namespace vyre::rt::detail

#endif // VYRE_IO_CELLS_H
