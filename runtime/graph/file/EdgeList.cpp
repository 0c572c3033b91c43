//===- EdgeList.cpp - Edge lists, CSV and TSV -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "EdgeCollector.h"
#include "Readers.h"
#include "TableLayout.h"
#include "Text.h"

namespace vyre::rt::detail {
namespace {

class EdgeListReader {
public:
  EdgeListReader(LineReader &lines, TableLayout layout, unsigned kindColumn)
      : lines(lines), layout(std::move(layout)), kindColumn(kindColumn),
        edges(lines) {}

  Result<EdgeCollector::Numbered> read();

private:
  bool readPlainRow(std::string_view line);
  bool readPlainNames(std::string_view line);
  Status readRow(std::string_view line);
  Result<std::string_view> joinQuotedLines(std::string_view line);
  void splitRow(std::string_view row);
  tl::unexpected<Error> explainMissingId(std::string_view row) const;

  LineReader &lines;
  TableLayout layout;
  /// Counted from 1; 0 for none.
  unsigned kindColumn;
  EdgeCollector edges;
  std::vector<Cell> cells;
  std::string sourceStorage, targetStorage;
  bool warnedOfLongCell = false;
  bool warnedOfHeader = false;
};

} // namespace

/// Scans digits that lose nothing as a number, which leading zeros would.
static bool scanPlainId(const char *&text, uint64_t &id) {
  return !(text[0] == '0' && isDigit(text[1])) && scanDigits(text, id);
}

/// Reads a row of the most common kind without splitting it: two plain numbers,
/// perhaps kinds, and no quotes. False leaves the row to `readRow`.
bool EdgeListReader::readPlainRow(std::string_view line) {
  const char *at = line.data(), *end = at + line.size();
  auto passSeparator = [&] {
    if (*at != layout.separator && !(*at == '\t' && layout.separator == ' '))
      return false;
    do
      ++at;
    while (*at == ' ');
    return true;
  };
  uint64_t source = 0, target = 0, kinds = 0;
  if (!scanPlainId(at, source) || !passSeparator() || !scanPlainId(at, target))
    return false;
  if (kindColumn &&
      !(passSeparator() && scanDigits(at, kinds) && kinds <= UINT32_MAX))
    return false;
  if (at != end && (!passSeparator() || std::memchr(at, '"', end - at)))
    return false;
  edges.add(source, target);
  if (kindColumn)
    edges.addKinds(kinds);
  return true;
}

/// As `readPlainRow`, for two ids of any kind in a row that has nothing to be
/// unquoted, trimmed or taken for a comment.
bool EdgeListReader::readPlainNames(std::string_view line) {
  // Anything below '&' may be special: blanks, quotes and comment marks.
  const char *at = line.data(), *end = at + line.size();
  auto scanName = [&] {
    const char *first = at;
    while (static_cast<signed char>(*at) >= '&' && *at != layout.separator)
      ++at;
    return std::string_view(first, at);
  };
  if (!isLetter(*at) && !isDigit(*at))
    return false;
  if (line == layout.header)
    return false;
  std::string_view source = scanName();
  if (*at++ != layout.separator)
    return false;
  std::string_view target = scanName();
  if (target.empty() || (at != end && (*at != layout.separator ||
                                       std::memchr(at, '"', end - at))))
    return false;
  edges.add(source, target);
  return true;
}

/// The row that starts with `line`, which ends inside quotes.
Result<std::string_view>
EdgeListReader::joinQuotedLines(std::string_view line) {
  uint64_t first = lines.lineNumber();
  VYRE_LET(row, lines.joinQuotedLines(line, layout.separator));
  bool swallowsRows = false;
  for (std::string_view rest = row.substr(row.find('\n')); !rest.empty();) {
    std::string_view more = takeLine(rest);
    swallowsRows |= more.find(layout.separator) < more.find('"');
  }
  if (swallowsRows && !std::exchange(warnedOfLongCell, true))
    lines.warnAt(first, "a quoted cell runs on to line ", lines.lineNumber(),
                 ", so these lines are one row");
  return row;
}

void EdgeListReader::splitRow(std::string_view row) {
  size_t needed = std::max(
      {layout.sourceColumn + 1, layout.targetColumn + 1, size_t{kindColumn}});
  splitCells(row, layout.separator, needed, cells);
  // A pair of integers is an edge whatever parts it.
  if (cells.size() == 1) {
    std::vector<Cell> others;
    for (char separator : {' ', ',', ';'}) {
      splitCells(row, separator, needed, others);
      if (others.size() > 1 && parsePlainInteger(others[0].text) &&
          parsePlainInteger(others[1].text) &&
          row.find(layout.separator) == std::string_view::npos)
        cells = others;
    }
  }
  // So is "1,2 # why", though a name may hold a '#'.
  if (!cells.empty() && layout.separator != ' ') {
    std::string_view &last = cells.back().text;
    if (size_t at = last.find('#'); at != std::string_view::npos && at > 0 &&
                                    isBlank(last[at - 1]) &&
                                    parsePlainInteger(trim(last.substr(0, at))))
      last = trim(last.substr(0, at));
  }
}

tl::unexpected<Error>
EdgeListReader::explainMissingId(std::string_view row) const {
  return lines.error("expected a source in column ", layout.sourceColumn + 1,
                     " and a target in column ", layout.targetColumn + 1,
                     ", found ", quote(row), "; columns are split at each ",
                     separatorName(layout.separator),
                     " (see --separator, --header and --format)");
}

Status EdgeListReader::readRow(std::string_view line) {
  bool isHeader = !layout.header.empty() && trim(line) == layout.header;
  if (isHeader && !std::exchange(warnedOfHeader, true))
    lines.warnAt(lines.lineNumber(), "skipped ", quote(layout.header),
                 " as a repeat of the header");
  if (isHeader || holdsNoData(line)) {
    lines.skip(line);
    return {};
  }
  if (CellScanner::endsInQuotes(line, layout.separator)) {
    VYRE_LET(row, joinQuotedLines(line));
    line = row;
  }
  splitRow(line);
  for (size_t column : {layout.sourceColumn, layout.targetColumn}) {
    if (column < cells.size() && cells[column].malformed)
      return lines.error("expected the quote in column ", column + 1,
                         " to close at the end of its cell, found ",
                         quote(line));
    if (column >= cells.size() || cells[column].text.empty())
      return explainMissingId(line);
  }
  if (kindColumn) {
    VYRE_LET(kinds, parseKinds(lines, cells, kindColumn));
    edges.addKinds(kinds);
  }
  edges.add(cells[layout.sourceColumn].unescaped(sourceStorage),
            cells[layout.targetColumn].unescaped(targetStorage));
  return {};
}

Result<EdgeCollector::Numbered> EdgeListReader::read() {
  bool mayBePlain = layout.sourceColumn == 0 && layout.targetColumn == 1 &&
                    (kindColumn == 0 || kindColumn == 3);
  for (std::string_view line; lines.next(line);) {
    if (mayBePlain &&
        (readPlainRow(line) || (!kindColumn && readPlainNames(line))))
      continue;
    VYRE_TRY(readRow(line));
  }
  VYRE_TRY(lines.status());
  return edges.finish();
}

Result<GraphFile> readEdgeList(LineReader &lines,
                               const GraphFileOptions &options) {
  VYRE_LET(layout, readTableLayout(lines, options));
  unsigned kindColumn = options.kindColumn.value_or(0);
  if (kindColumn == layout.sourceColumn + 1 ||
      kindColumn == layout.targetColumn + 1)
    return lines.errorAt(0, "--kind-column ", kindColumn,
                         " names a column of ids; sources are in column ",
                         layout.sourceColumn + 1, " and targets in column ",
                         layout.targetColumn + 1);
  bool hasHeader = !layout.header.empty();
  VYRE_LET(graph, EdgeListReader(lines, std::move(layout), kindColumn).read());
  if (graph.edges.list.empty())
    return lines.errorAt(0, "the file holds no edges",
                         hasHeader ? ", only a header (see --no-header)" : "");
  uint32_t nodes = graph.ids->size();
  return assemble(lines, std::move(graph.edges), std::move(graph.ids), nodes,
                  options.undirected);
}

} // namespace vyre::rt::detail
