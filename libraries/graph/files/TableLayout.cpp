//===- TableLayout.cpp - How an edge list is laid out ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/TableLayout.h"
#include "io/Text.h"
#include "libraries/graph/files/TableChecks.h"

#include <set>

namespace vyre::rt::detail {
namespace {

constexpr size_t sampleBytes = size_t{256} << 10;
constexpr size_t sampleRows = 200;
/// How far down a header may be.
constexpr size_t maxTitleRows = 16;

/// The first rows, as one separator splits them.
struct Sample {
  char separator;
  std::vector<Row> rows;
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
// The separator
//===----------------------------------------------------------------------===//

static bool isFragment(const Cell &cell) {
  return cell.malformed || isUnbalanced(cell.text);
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

static bool startsWithHeader(const Sample &sample) {
  return !sample.rows.empty() && namedColumns(sample.rows.front(), false);
}

/// Whether `sample` has `mark` only in numbers, as in "a;b;0,5".
static bool isDecimalMark(const Sample &sample, char mark) {
  return std::ranges::all_of(sample.rows, [&](const Row &row) {
    return std::ranges::all_of(row.cells, [&](const Cell &cell) {
      return cell.text.find(mark) == cell.text.npos || isNumber(cell.text);
    });
  });
}

static Result<Sample> chooseSeparator(const LineReader &lines,
                                      std::string_view text) {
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
               best->separator != '\t' && isRectangular(sample.rows) &&
               !isDecimalMark(*best, separator)) {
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
    return lines.errorAt(best->rows.front().line, "both a ",
                         separatorName(best->separator), " and a ",
                         separatorName(rival), " may part the columns of ",
                         quote(best->rows.front().text), "; pass --separator ",
                         separatorName(best->separator), " or --separator ",
                         separatorName(rival));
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
        !isNumber(row[column]) && !isMissingValue(row[column]))
      return true;
  return false;
}

/// The leading rows that cannot be edges like those below them.
static size_t countRowsAboveData(Rows rows, bool areNames) {
  size_t limit = std::min(rows.size(), maxTitleRows + 1);
  size_t words = 0;
  while (words < limit && !rows[words].hasNumericId())
    ++words;
  if (Rows below = rows.subspan(words);
      !areNames && words < limit && countNumbers(below, 0) * 2 > below.size() &&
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
                                   const GraphFileOptions &options) {
  using Header = GraphFileOptions::Header;
  Header choice = options.header;
  if (choice == Header::No)
    return Heading();
  size_t above = countRowsAboveData(rows, options.names);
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
  for (bool mayBeUnits : {false, true})
    for (size_t at = above; at-- > 0;)
      if (rows[at].cells.size() > 1 && (mayBeUnits || !holdsUnits(rows[at])))
        return Heading{above, at};
  if (rows.empty())
    return Heading();
  if (choice == Header::Yes && (above == 0 || !rows[above].hasNumericId()))
    return Heading{above + 1, above};
  return Heading{above, std::nullopt};
}

/// Whether each row starts with an integer of its own.
static bool areNumbered(Rows rows) {
  std::set<std::string_view> seen;
  return std::ranges::all_of(rows, [&](const Row &row) {
    return parsePlainInteger(row[0]) && seen.insert(row[0]).second;
  });
}

/// Whether `header` says that its first two columns are not source and target.
static bool deniesDefaultColumns(const Row &header) {
  std::string first = stemOf(header[0]), second = stemOf(header[1]);
  auto holdsValues = [](std::string_view stem) {
    return isOneOf(stem, {"weight", "count", "cost", "distance", "time",
                          "timestamp", "date", "kind"});
  };
  return holdsValues(first) || holdsValues(second) || isTargetStem(first) ||
         isSourceStem(second);
}

static Result<Columns> columnsOf(LineReader &lines, const Row &header,
                                 Rows below) {
  std::optional<Columns> named = namedColumns(header, true);
  Columns columns = named.value_or(Columns());
  // Data frames write row numbers under an empty heading, or under none.
  bool underEmpty = !named && header[0].empty() && header.cells.size() > 2;
  bool underNone = !below.empty() && below[0].text.starts_with("\"1\"") &&
                   below[0].cells.size() == header.cells.size() + 1 &&
                   !header[0].empty();
  if (!named && !underEmpty && deniesDefaultColumns(header))
    return lines.errorAt(header.line, "the header ", quote(header.text),
                         " does not say which columns hold the ids; name them "
                         "'source' and 'target'");
  if (!underEmpty && !underNone)
    return columns;
  // The unnamed column may instead hold the sources.
  if (underEmpty && (!areNumbered(below) || isTargetStem(stemOf(header[1]))))
    return lines.errorAt(header.line,
                         "the first column has no name, and may hold ids or "
                         "row numbers; name the columns 'source' and 'target'");
  lines.warnAt(header.line,
               "the first column has no name, and is skipped as row numbers");
  return Columns{columns.source + 1, columns.target + 1};
}

static std::optional<size_t> findDirectionColumn(Rows data, Columns ids) {
  for (const Row &row : data)
    for (size_t column = 0; column < row.cells.size(); ++column)
      if (column != ids.source && column != ids.target &&
          isOneOf(lowerCase(row[column]), {"directed", "undirected"}))
        return column;
  return std::nullopt;
}

Result<TableLayout> readTableLayout(LineReader &lines,
                                    const GraphFileOptions &options) {
  std::optional<char> separator = takeSeparatorLine(lines);
  if (options.separator)
    separator = options.separator;
  std::string_view text = lines.peek(sampleBytes);
  VYRE_LET(sample, separator ? splitSample(text, lines.lineNumber(), *separator)
                             : chooseSeparator(lines, text));
  for (Row &row : sample.rows)
    splitIntegerPair(row.text, sample.separator, maxColumns, row.cells);
  if (sample.separator == ' ')
    mendHeadings(sample.rows);
  Rows rows = sample.rows;
  VYRE_LET(heading, findHeading(lines, rows, options));
  if (!options.format && !options.kindColumn)
    VYRE_TRY(checkIsEdgeList(lines, rows, heading, sample.separator));
  VYRE_TRY(checkHeading(lines, rows, heading, sample.separator, options));

  TableLayout layout{sample.separator};
  Rows data = rows.subspan(heading.rows);
  for (size_t at = 0; at < heading.rows; ++at) {
    if (at != heading.header) {
      lines.warnAt(rows[at].line, "skipped ", quote(rows[at].text),
                   " as part of the heading");
      continue;
    }
    VYRE_LET(columns, columnsOf(lines, rows[at], data));
    layout.columns = columns;
    bool isAboveNumbers =
        !data.empty() && data[0].hasNumericId() && !rows[at].hasNumericId();
    if (isAboveNumbers || namedColumns(rows[at], false))
      layout.header = trim(rows[at].text);
  }
  if (!options.names)
    VYRE_TRY(checkIdsAreWhole(lines, data, layout.columns));
  layout.directionColumn = findDirectionColumn(data, layout.columns);
  if (!data.empty() && options.header == GraphFileOptions::Header::Auto &&
      !heading.header) {
    layout.declaredEdges = findDeclaredEdges(data);
    layout.firstLine = data[0].line;
  }
  if (heading.rows == 0)
    return layout;
  const Row &last = rows[heading.rows - 1];
  uint64_t lastLine = last.line + std::ranges::count(last.text, '\n');
  for (std::string_view line;
       lines.lineNumber() < lastLine && lines.next(line);) {
  }
  return layout;
}

} // namespace vyre::rt::detail
