//===- Table.cpp - The rows of a table ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Table.h"
#include "io/Numbers.h"
#include "io/Text.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace vyre::rt::detail {

std::span<const Cell> valuesOf(const Row &row) {
  return {row.cells.begin(), std::ranges::find_if(row.cells, [](Cell cell) {
            return isComment(cell.text);
          })};
}

bool Table::lineUp(const Row &one, const Row &other) const {
  return valuesOf(one).size() == valuesOf(other).size() ||
         (separator != ' ' && std::ranges::count(one.text, separator) ==
                                  std::ranges::count(other.text, separator));
}

bool Table::isComplete(const Row &row) const {
  return row.cells.size() <= maxWidth &&
         std::ranges::all_of(requiredPlaces(), [&](size_t place) {
           return !row[place].empty() && !row.cells[place].malformed;
         });
}

/// Whether `row` is surely data. Of `Anything`, only integers are.
bool Table::holdsValues(const Row &row) {
  if (!isComplete(row))
    return false;
  if (takesAnything)
    return std::ranges::all_of(requiredPlaces(), [&](size_t place) {
      return parseNumeral(row[place]).has_value();
    });
  Status status = shape.parse({row, places});
  if (!status && cause)
    cause = status;
  return status.has_value();
}

static std::string_view withoutRemark(std::string_view text) {
  for (size_t at = 0; (at = text.find('#', at + 1)) != text.npos;)
    if (isBlank(text[at - 1]))
      return text.substr(0, at);
  return text;
}

/// Tries the file's separator, and then the others.
bool Table::splitText(Row &row, std::string_view text) {
  splitCells(text, separator, cellLimit, row.cells);
  if (holdsValues(row))
    return true;
  // Blanks stand in rows of any separator, so they rule out no other.
  if (!isBlank(separator) && text.find(separator) != text.npos)
    return false;
  return std::ranges::any_of(allSeparators, [&](char mark) {
    if (mark == separator || (mark != ' ' && text.find(mark) == text.npos))
      return false;
    splitCells(text, mark, cellLimit, row.cells);
    // A header's further columns are those of its own separator.
    return (takesAnything || row.cells.size() <= extent) && holdsValues(row);
  });
}

/// Splits `row` so that it holds values. A name may look like anything else,
/// so the splits that drop the least come first.
bool Table::split(Row &row) {
  if (maxWidth == 1) {
    row.cells.assign(1, Cell{trim(row.text)});
    if (holdsValues(row))
      return true;
  }
  cause = {};
  std::string_view bare = withoutRemark(row.text);
  if (splitText(row, row.text) || (bare != row.text && splitText(row, bare)))
    return true;
  splitCells(row.text, separator, cellLimit, row.cells);
  // A spreadsheet keeps a record such as "0,0,1" in one cell.
  if (std::string_view whole = row[0];
      shape.values == TableShape::Values::Numbers && row.cells.size() == 1 &&
      !row.cells[0].quoted.empty() && !row.cells[0].malformed) {
    if (splitText(row, whole))
      return true;
    splitCells(row.text, separator, cellLimit, row.cells);
  }
  return false;
}

/// As `split`, where only integers can show that a remark or another separator
/// is no part of a name.
bool Table::splitAnything(Row &row) {
  if (std::string_view text = withoutRemark(row.text);
      text.size() < row.text.size() && separator != ' ') {
    splitCells(text, separator, cellLimit, row.cells);
    if (isComplete(row) && !row.cells.back().malformed &&
        parsePlainInteger(row.cells.back().text))
      return true;
  }
  splitCells(row.text, separator, cellLimit, row.cells);
  return isComplete(row) ||
         (row.text.find(separator) == row.text.npos && split(row));
}

/// The row that starts with `line`, which ends inside quotes.
Result<std::string_view> Table::joinQuotedLines(std::string_view line) {
  uint64_t first = lines.lineNumber();
  ptrdiff_t marks = std::ranges::count(line, separator);
  std::string hidden;
  joined = line;
  do {
    if (!lines.next(line) ||
        joined.size() + line.size() > LineReader::maxLineBytes) {
      VYRE_TRY(lines.status());
      return lines.errorAt(first, "a quote opens here and is not closed");
    }
    joined.append(1, '\n').append(line);
    // Two stray quotes would hide the rows between them.
    size_t end = line.find(separator);
    if (hidden.empty() && end < line.find('"') &&
        (std::ranges::count(line, separator) == marks ||
         (end > 0 && std::ranges::all_of(line.substr(0, end), isDigit))))
      hidden = quote(line);
  } while (CellScanner::endsInQuotes(line, separator, true));
  if (hidden.empty() || flags.trustsQuotes)
    return std::string_view(joined);
  return lines.errorAt(
      first, "a quoted cell runs on to line ", lines.lineNumber(),
      " and takes in what looks like a row, ", hidden,
      "; close the quote on its own line",
      flags.quotesFlag.empty() ? "" : ", or if the cell is meant so, pass ",
      flags.quotesFlag);
}

/// Whether `line` has the letters of a heading, in any case and order.
bool Table::isLikeHeading(std::string_view line) const {
  return std::ranges::any_of(headings, [&](std::string_view heading) {
    return std::ranges::is_permutation(heading, line, {}, {}, lower);
  });
}

/// Whether `row` is a heading again, as where files were joined.
Result<bool> Table::repeatsHeading() {
  std::string_view text = trim(row.text);
  if (!isLikeHeading(text))
    return false;
  if (std::ranges::count(headings, lowerCase(text)))
    return true;
  splitCells(text, separator, maxColumns, row.cells);
  if (auto found = findColumns(row, true); found && found != places)
    return lines.error(quote(text), " may be a header with its columns in "
                                    "another order; put all rows in one order, "
                                    "or quote its cells if it is data");
  return false;
}

/// `row`, if it is laid out as data is.
std::optional<Table::Doubt> Table::doubtRow() {
  splitCells(row.text, separator, maxColumns, row.cells);
  if (!isComplete(row))
    return std::nullopt;
  Doubt doubt{row.line, quote(trim(row.text)), {}};
  for (size_t place : requiredPlaces())
    doubt.values.emplace_back(row[place]);
  return doubt;
}

/// As `doubtRow`, but a sentence with more words than a row is no data, and
/// neither is a header behind a comment's mark.
std::optional<Table::Doubt> Table::doubtComment() {
  std::optional<Doubt> doubt = doubtRow();
  auto isAsWide = [&](const Row &other) {
    return other.cells.size() >= row.cells.size();
  };
  if (!doubt || (separator == ' ' && std::ranges::none_of(sample, isAsWide)))
    return std::nullopt;
  row.cells[0].text.remove_prefix(1);
  return findColumns(row, true) ? std::nullopt : doubt;
}

tl::unexpected<Error> Table::explain() const {
  for (size_t place : requiredPlaces())
    if (place < row.cells.size() && row.cells[place].malformed)
      return lines.error("expected the quote in column ", place + 1,
                         " to close at the end of its cell, found ",
                         quote(row.text));
  std::string advice;
  if (takesAnything)
    advice = "; columns are split at each " +
             std::string(separatorName(separator)) +
             " (see --separator, --header and --format)";
  else if (row.line == possibleHeader)
    advice = "; if this is a heading, start it with '# '";
  if (!cause)
    return lines.error(cause.error().message, advice);
  return lines.error("expected ", shape.content,
                     isNamed ? " in the header's columns" : "", ", found ",
                     quote(row.text), advice);
}

/// The first `mark` from `at` on, or byte that may be special: those past
/// ASCII, and those below '&', which take in blanks, quotes and comment marks.
static const char *findCellEnd(const char *at, char mark) {
  // Eight bytes at a time, since a branch on each would often be mispredicted.
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t ones = 0x0101010101010101;
  for (uint64_t word = 0;; at += 8) {
    std::memcpy(&word, at, 8);
    uint64_t ends = word | (word - '&' * ones) | ((word ^ mark * ones) - ones);
    ends &= 0x80 * ones;
    if (ends)
      return at + std::countr_zero(ends) / 8;
  }
}

bool Table::readPlain(std::string_view line) {
  const char *at = line.data(), *end = at + line.size();
  if ((!isLetter(*at) && !isDigit(*at)) || isLikeHeading(line))
    return false;
  row.line = lines.lineNumber();
  row.text = line;
  row.cells.clear();
  size_t width = 0;
  for (;; ++at) {
    const char *first = std::exchange(at, findCellEnd(at, separator));
    if (at == first || (at != end && *at != separator))
      return false;
    row.cells.emplace_back().text = {first, at};
    if (++width == cellLimit || at == end)
      break;
  }
  return width >= minWidth && width <= maxWidth &&
         (at == end || !std::memchr(at, '"', end - at));
}

Result<bool> Table::read(std::string_view line) {
  row.line = lines.lineNumber();
  row.text = line;
  if (holdsNoData(line)) {
    // A value may start as a comment does, and a further column proves nothing.
    if (!std::ranges::count(places, 0)) {
      if (isTightComment(line) && doubtComment() &&
          (takesAnything || split(row)))
        return lines.error(
            "this line may be a comment, or a row: ", quote(line),
            "; quote its first cell, or put a space after a comment's mark");
    } else if (!takesAnything) {
      if (!trim(line).empty() && split(row))
        return true;
    } else if (!comment && isTightComment(line)) {
      comment = doubtComment();
    }
    lines.skip(line);
    return false;
  }
  VYRE_LET(isHeading, repeatsHeading());
  if (isHeading) {
    if (takesAnything && !repeat)
      repeat = doubtRow();
    lines.skip(line);
    return false;
  }
  if (CellScanner::endsInQuotes(line, separator)) {
    if (maxWidth == 1 && split(row))
      return true;
    VYRE_LET(text, joinQuotedLines(line));
    row.text = text;
  }
  if (takesAnything ? splitAnything(row) : split(row))
    return true;
  return explain();
}

} // namespace vyre::rt::detail
