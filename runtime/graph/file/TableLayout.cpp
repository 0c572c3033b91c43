//===- TableLayout.cpp - How an edge list is laid out ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TableLayout.h"
#include "Cells.h"
#include "Numbers.h"
#include "Text.h"

#include <span>

namespace vyre::rt::detail {
namespace {

constexpr size_t sampleBytes = size_t{256} << 10;
constexpr size_t sampleRows = 200;
/// How far down a header may be.
constexpr size_t maxTitleRows = 16;

struct Row {
  /// The number of its first line.
  uint64_t line;
  std::string_view text;
  std::vector<Cell> cells;

  std::string_view operator[](size_t column) const {
    return column < cells.size() ? cells[column].text : std::string_view();
  }
  bool hasTwoIds() const { return !(*this)[0].empty() && !(*this)[1].empty(); }
  bool hasNumericId() const {
    return isNumber((*this)[0]) || isNumber((*this)[1]);
  }
};

using Rows = std::span<const Row>;

/// The first rows, as one separator splits them.
struct Sample {
  char separator;
  std::vector<Row> rows;
};

struct Columns {
  size_t source = 0;
  size_t target = 1;
};

/// The rows above the data.
struct Heading {
  size_t rows = 0;
  /// Which of them names the columns.
  std::optional<size_t> header;
};

} // namespace

static Sample splitSample(std::string_view text, uint64_t line,
                          char separator) {
  Sample sample{separator, {}};
  while (!text.empty() && sample.rows.size() < sampleRows) {
    Row row{++line, takeLine(text), {}};
    if (holdsNoData(row.text))
      continue;
    bool open = CellScanner::endsInQuotes(row.text, separator);
    for (; open && !text.empty(); ++line) {
      std::string_view more = takeLine(text);
      open = CellScanner::endsInQuotes(more, separator, true);
      row.text = {row.text.begin(), more.end()};
    }
    splitCells(row.text, separator, maxColumns, row.cells);
    sample.rows.push_back(std::move(row));
  }
  return sample;
}

//===----------------------------------------------------------------------===//
// Column names
//===----------------------------------------------------------------------===//

/// What is left of a heading without case, punctuation and the words that go
/// with any id: "from" of "FromNodeId".
static std::string stemOf(std::string_view heading) {
  std::string stem = lowerCase(heading.substr(0, 64));
  std::erase_if(stem, [](char c) {
    return std::string_view(" _-.:").find(c) != std::string_view::npos;
  });
  for (std::string_view word : {"node", "vertex", "name", "id"})
    if (size_t at = stem.find(word); at != std::string::npos)
      stem.erase(at, word.size());
  return stem;
}

bool isIdHeading(std::string_view text) {
  std::string stem = stemOf(text);
  // "nodes" and "ids" leave only their plural.
  if (stem.empty() || stem == "s")
    return std::ranges::count_if(text, isLetter) > 1;
  return isOneOf(stem, {"source", "sources", "src", "from", "start", "seed",
                        "seeds", "root", "roots"});
}

/// The columns that a row calls source and target. Some words count only in a
/// row that `isHeader` anyway, since nodes are often named so.
static std::optional<Columns> namedColumns(const Row &row, bool isHeader) {
  std::optional<size_t> source, target;
  for (bool weak : {false, true}) {
    if (weak && !isHeader)
      break;
    for (size_t column = 0; column < row.cells.size(); ++column) {
      std::string stem = stemOf(row[column]);
      if (!source &&
          (weak ? isOneOf(stem, {"start", "origin", "u", "1"})
                : isOneOf(stem, {"source", "src", "from", "caller"})))
        source = column;
      if (!target && (weak ? isOneOf(stem, {"end", "sink", "v", "2"})
                           : isOneOf(stem, {"target", "tgt", "dst", "dest",
                                            "destination", "to", "callee"})))
        target = column;
    }
  }
  // A header "0,1,2" only counts its columns.
  if (!source || !target || isNumber(row[*source]))
    return std::nullopt;
  return Columns{*source, *target};
}

//===----------------------------------------------------------------------===//
// The separator
//===----------------------------------------------------------------------===//

/// Whether a cell looks cut out of something larger, as "f(a" does.
static bool isFragment(const Cell &cell) {
  ptrdiff_t depth = 0;
  for (char c : cell.text)
    depth +=
        (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
  return cell.malformed || depth != 0;
}

/// How much the rows look like edges; higher is better.
static double scoreOf(const Sample &sample) {
  double total = 0;
  for (const Row &row : sample.rows) {
    if (!row.hasTwoIds())
      continue;
    // Runs of blanks would hide an empty cell between tabs.
    bool onlyTabs = sample.separator == ' ' &&
                    trim(row.text).find(' ') == std::string_view::npos;
    if (onlyTabs || isFragment(row.cells[0]) || isFragment(row.cells[1]))
      total += 1;
    else
      total += parseNumeral(row[0]) && parseNumeral(row[1]) ? 3 : 2;
  }
  return sample.rows.empty() ? 0 : total / sample.rows.size();
}

static bool isRectangular(Rows rows) {
  return std::ranges::all_of(rows, [&](const Row &row) {
    return row.cells.size() == rows.front().cells.size();
  });
}

static bool startsWithHeader(const Sample &sample) {
  return !sample.rows.empty() && namedColumns(sample.rows.front(), false);
}

static Sample chooseSeparator(LineReader &lines, std::string_view text) {
  std::optional<Sample> best;
  char rival = 0;
  double bestScore = 0;
  for (char separator : allSeparators) {
    Sample sample = splitSample(text, lines.lineNumber(), separator);
    if (separator != ' ' && startsWithHeader(sample))
      return sample;
    double score = scoreOf(sample);
    if (score > bestScore) {
      best = std::move(sample);
      bestScore = score;
      rival = 0;
    } else if (best && score == bestScore && separator != ' ' &&
               best->separator != '\t' && isRectangular(sample.rows)) {
      rival = separator;
    }
  }
  if (!best) {
    // No row is an edge, and the message should blame the likely separator.
    size_t at = text.find_first_of("\t;,");
    return splitSample(text, lines.lineNumber(),
                       at == std::string_view::npos ? ' ' : text[at]);
  }
  if (rival)
    lines.warnAt(best->rows.front().line, "columns are split at each ",
                 separatorName(best->separator), "; pass --separator ",
                 separatorName(rival), " if that is what parts them");
  return std::move(*best);
}

/// Takes the line that names the separator, if the file starts with one.
static std::optional<char> takeSeparatorLine(LineReader &lines) {
  std::string_view line;
  if (!lines.nextUnless(line, holdsNoData))
    return std::nullopt;
  if (isSeparatorLine(line))
    return line.back();
  lines.putBack(line);
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// The title and the header
//===----------------------------------------------------------------------===//

/// Blanks also split headings such as "from node", and sentences, which then
/// have more cells than the rows below. This makes those cells line up with
/// the columns, or else one cell.
static void mendHeadings(std::vector<Row> &rows) {
  for (size_t at = 0;
       at + 1 < rows.size() && at <= maxTitleRows && !rows[at].hasNumericId();
       ++at) {
    Row &row = rows[at];
    size_t width = 0;
    for (const Row &below : Rows(rows).subspan(at + 1))
      width = std::max(width, below.cells.size());
    if (row.cells.size() <= width || !namedColumns(row, false))
      continue;
    std::erase_if(row.cells,
                  [](const Cell &cell) { return stemOf(cell.text).empty(); });
    if (row.cells.size() > width)
      row.cells = {Cell{row.text}};
  }
}

static size_t countNumbers(Rows rows, size_t column) {
  return std::ranges::count_if(
      rows, [&](const Row &row) { return isNumber(row[column]); });
}

/// Whether `row` holds no number, and a word above a column of numbers.
static bool headsNumbers(const Row &row, Rows below) {
  if (below.empty() || row.hasNumericId())
    return false;
  for (size_t column = 0; column < row.cells.size(); ++column)
    if (!row[column].empty() && countNumbers(below, column) == below.size() &&
        !isNumber(row[column]))
      return true;
  return false;
}

/// The leading rows that cannot be edges like those below them.
static size_t countRowsAboveData(Rows rows) {
  size_t limit = std::min(rows.size(), maxTitleRows + 1);
  size_t words = 0;
  while (words < limit && !rows[words].hasNumericId())
    ++words;
  if (Rows below = rows.subspan(words);
      words < limit && countNumbers(below, 0) * 2 > below.size() &&
      countNumbers(below, 1) * 2 > below.size())
    return words;

  // Among names, only a row with a single cell is surely a title.
  size_t titles = 0;
  while (titles < words && rows[titles].cells.size() == 1)
    ++titles;
  if (titles == limit)
    return 0;
  return titles + headsNumbers(rows[titles], rows.subspan(titles + 1));
}

static Result<Heading> findHeading(const LineReader &lines, Rows rows,
                                   GraphFileOptions::Header choice) {
  using Header = GraphFileOptions::Header;
  if (choice == Header::No)
    return Heading();
  size_t above = countRowsAboveData(rows);
  for (size_t at = 0; at < std::min(rows.size(), maxTitleRows + 1); ++at) {
    if (!namedColumns(rows[at], false))
      continue;
    auto isEdge = [](const Row &row) { return row.hasTwoIds(); };
    if (at < above || std::ranges::none_of(rows.first(at), isEdge) ||
        choice == Header::Yes)
      return Heading{std::max(above, at + 1), at};
    return lines.errorAt(rows[at].line, quote(rows[at].text),
                         " looks like a header, but the rows above it look "
                         "like edges; pass --header to skip them and it, or "
                         "--no-header to read them all as edges");
  }
  for (size_t at = above; at-- > 0;)
    if (rows[at].cells.size() > 1)
      return Heading{above, at};
  if (rows.empty())
    return Heading();
  if (choice == Header::Yes && (above == 0 || !rows[above].hasNumericId()))
    return Heading{above + 1, above};
  return Heading{above, std::nullopt};
}

static Columns columnsOf(LineReader &lines, const Row &header, Rows below) {
  std::optional<Columns> named = namedColumns(header, true);
  Columns columns = named.value_or(Columns());
  // Data frames write row numbers under an empty heading, or under none.
  bool underEmpty = !named && header[0].empty() && header.cells.size() > 2;
  bool underNone = !below.empty() && below[0].text.starts_with("\"1\"") &&
                   below[0].cells.size() == header.cells.size() + 1 &&
                   !header[0].empty();
  if (!underEmpty && !underNone)
    return columns;
  lines.warnAt(header.line,
               "the first column has no name, and is skipped as row numbers");
  return {columns.source + 1, columns.target + 1};
}

/// Warns of rows that differ in length as those of an adjacency list do, or as
/// a title or a line of sizes does from the edges below.
static void warnIfRagged(LineReader &lines, Rows rows) {
  auto isIntegers = [](const Row &row) {
    return std::ranges::all_of(row.cells, [](const Cell &cell) {
      return parsePlainInteger(cell.text).has_value();
    });
  };
  if (isRectangular(rows))
    return;
  if (rows.size() > 2 && isRectangular(rows.subspan(1)))
    lines.warnAt(rows[0].line, quote(rows[0].text),
                 " is read as an edge, though the rows below have ",
                 rows[1].cells.size(), " columns; pass --header to skip it");
  else if (std::ranges::all_of(rows, isIntegers))
    lines.warnAt(rows[0].line,
                 "the rows differ in length, and each is read as one edge; "
                 "pass --format if this is no edge list");
}

Result<TableLayout> readTableLayout(LineReader &lines,
                                    const GraphFileOptions &options) {
  std::optional<char> separator = takeSeparatorLine(lines);
  if (options.separator)
    separator = options.separator;
  std::string_view text = lines.peek(sampleBytes);
  Sample sample = separator ? splitSample(text, lines.lineNumber(), *separator)
                            : chooseSeparator(lines, text);
  if (sample.separator == ' ')
    mendHeadings(sample.rows);
  Rows rows = sample.rows;
  VYRE_LET(heading, findHeading(lines, rows, options.header));

  TableLayout layout{sample.separator};
  for (size_t at = 0; at < heading.rows; ++at) {
    if (at != heading.header) {
      lines.warnAt(rows[at].line, "skipped ", quote(rows[at].text),
                   " as part of the heading");
      continue;
    }
    Columns columns = columnsOf(lines, rows[at], rows.subspan(heading.rows));
    layout.sourceColumn = columns.source;
    layout.targetColumn = columns.target;
    bool isAboveNumbers = heading.rows < rows.size() &&
                          rows[heading.rows].hasNumericId() &&
                          !rows[at].hasNumericId();
    if (isAboveNumbers || namedColumns(rows[at], false))
      layout.header = trim(rows[at].text);
  }
  if (heading.rows == 0) {
    warnIfRagged(lines, rows);
    return layout;
  }
  const Row &last = rows[heading.rows - 1];
  uint64_t lastLine = last.line + std::ranges::count(last.text, '\n');
  for (std::string_view line;
       lines.lineNumber() < lastLine && lines.next(line);) {
  }
  return layout;
}

} // namespace vyre::rt::detail
