//===- Table.cpp - The rows of a table ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Table.h"
#include "io/Numbers.h"
#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::detail {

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

bool Table::splitAt(Row &row, std::string_view text, char mark) {
  // Blanks stand in rows of any separator, so they prove nothing.
  if (mark != separator && !isBlank(separator) &&
      text.find(separator) != text.npos)
    return false;
  splitCells(text, mark, cellLimit, row.cells);
  // A header's further columns are those of its own separator.
  return (mark == separator || takesAnything || row.cells.size() <= extent) &&
         holdsValues(row);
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
  if (splitAt(row, row.text, separator))
    return true;
  for (std::string_view text : {row.text, withoutRemark(row.text)})
    for (char mark : allSeparators)
      if (splitAt(row, text, mark))
        return true;
  splitCells(row.text, separator, cellLimit, row.cells);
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
      takesAnything ? ", or pass --format edge-list if the cell is meant so"
                    : "");
}

/// Keeps `row` as the first `doubt` of its kind, if it could be data.
void Table::noteDoubt(std::optional<Doubt> &doubt) {
  if (doubt || !takesAnything)
    return;
  splitCells(row.text, separator, maxColumns, row.cells);
  if (!isComplete(row))
    return;
  Doubt found{row.line, quote(trim(row.text)), {}};
  for (size_t place : requiredPlaces())
    found.values.emplace_back(row[place]);
  if (&doubt == &comment) {
    // A sentence has more words than a row, and a header may be a comment.
    row.cells[0].text.remove_prefix(1);
    auto isAsWide = [&](const Row &other) {
      return other.cells.size() >= row.cells.size();
    };
    if ((separator == ' ' && std::ranges::none_of(sample, isAsWide)) ||
        findColumns(row, true))
      return;
  }
  doubt = std::move(found);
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

Result<bool> Table::read(std::string_view line) {
  row.line = lines.lineNumber();
  row.text = line;
  if (holdsNoData(line)) {
    // A value may start as a comment does, and a further column proves nothing.
    if (!takesAnything && std::ranges::count(places, 0) && split(row))
      return true;
    if (isTightComment(line))
      noteDoubt(comment);
    lines.skip(line);
    return false;
  }
  if (repeatsHeading(trim(line))) {
    noteDoubt(repeat);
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
