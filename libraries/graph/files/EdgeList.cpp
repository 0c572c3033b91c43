//===- EdgeList.cpp - Edge lists, CSV and TSV -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Text.h"
#include "libraries/graph/files/EdgeCollector.h"
#include "libraries/graph/files/Readers.h"
#include "libraries/graph/files/TableLayout.h"

namespace vyre::rt::detail {
namespace {

class EdgeListReader {
public:
  EdgeListReader(LineReader &lines, const TableLayout &layout,
                 const GraphFileOptions &options)
      : lines(lines), layout(layout), options(options),
        kindColumn(options.kindColumn.value_or(0)),
        edges(lines, options.names) {}

  Result<EdgeCollector::Numbered> read();

private:
  bool readPlainRow(std::string_view line);
  bool readPlainNames(std::string_view line);
  Status readRow(std::string_view line);
  void splitRow(std::string_view row);
  Status addEdge(size_t from, size_t to);
  bool needsReverse() const;
  tl::unexpected<Error> explainMissingId(std::string_view row) const;

  LineReader &lines;
  const TableLayout &layout;
  const GraphFileOptions &options;
  /// Counted from 1; 0 for none.
  unsigned kindColumn;
  EdgeCollector edges;
  std::vector<Cell> cells;
  std::string sourceStorage, targetStorage;
  /// Where the header first came again, or 0.
  uint64_t repeatedHeader = 0;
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

void EdgeListReader::splitRow(std::string_view row) {
  size_t needed =
      std::max({layout.columns.source + 1, layout.columns.target + 1,
                size_t{kindColumn}, layout.directionColumn.value_or(0) + 1});
  splitCells(row, layout.separator, needed, cells);
  splitIntegerPair(row, layout.separator, needed, cells);
  // A comment may follow an integer, as in "1,2 # why"; a name may hold a '#'.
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
  return lines.error("expected a source in column ", layout.columns.source + 1,
                     " and a target in column ", layout.columns.target + 1,
                     ", found ", quote(row), "; columns are split at each ",
                     separatorName(layout.separator),
                     " (see --separator, --header and --format)");
}

/// Adds an edge between the ids in two columns of `cells`.
Status EdgeListReader::addEdge(size_t from, size_t to) {
  if (kindColumn) {
    VYRE_LET(kinds, parseKinds(lines, cells, kindColumn));
    edges.addKinds(kinds);
  }
  edges.add(cells[from].unescaped(sourceStorage),
            cells[to].unescaped(targetStorage));
  return {};
}

/// Whether `cells` call their edge undirected, and nothing else will mirror it.
bool EdgeListReader::needsReverse() const {
  size_t column = layout.directionColumn.value_or(SIZE_MAX);
  return column < cells.size() && !options.undirected &&
         lowerCase(cells[column].text) == "undirected" &&
         cells[layout.columns.source].text != cells[layout.columns.target].text;
}

Status EdgeListReader::readRow(std::string_view line) {
  bool isHeader = !layout.header.empty() && trim(line) == layout.header;
  if (isHeader && repeatedHeader == 0)
    repeatedHeader = lines.lineNumber();
  if (isHeader || holdsNoData(line)) {
    lines.skip(line);
    return {};
  }
  if (CellScanner::endsInQuotes(line, layout.separator)) {
    VYRE_LET(row, lines.joinQuotedLines(line, layout.separator));
    if (!options.format)
      VYRE_TRY(lines.refuseHiddenRows(
          row, layout.separator,
          ", or pass --format edge-list if the cell is meant so"));
    line = row;
  }
  splitRow(line);
  for (size_t column : {layout.columns.source, layout.columns.target}) {
    if (column < cells.size() && cells[column].malformed)
      return lines.error("expected the quote in column ", column + 1,
                         " to close at the end of its cell, found ",
                         quote(line));
    if (column >= cells.size() || cells[column].text.empty())
      return explainMissingId(line);
  }
  auto [source, target] = layout.columns;
  VYRE_TRY(addEdge(source, target));
  return needsReverse() ? addEdge(target, source) : Status();
}

Result<EdgeCollector::Numbered> EdgeListReader::read() {
  bool mayBePlain = layout.columns.source == 0 && layout.columns.target == 1 &&
                    (kindColumn == 0 || kindColumn == 3) &&
                    !layout.directionColumn;
  for (std::string_view line; lines.next(line);) {
    if (mayBePlain &&
        (readPlainRow(line) || (!kindColumn && readPlainNames(line))))
      continue;
    VYRE_TRY(readRow(line));
  }
  VYRE_TRY(lines.status());
  Result<EdgeCollector::Numbered> graph = edges.finish();
  if (!graph || repeatedHeader == 0)
    return graph;
  splitRow(layout.header);
  for (size_t column : {layout.columns.source, layout.columns.target})
    if (column < cells.size() && graph->ids->find(cells[column].text))
      return lines.errorAt(repeatedHeader, quote(layout.header),
                           " repeats the header, but may be an edge, since ",
                           quote(cells[column].text),
                           " is a node; remove the row, or quote its ids");
  lines.warnAt(repeatedHeader, "skipped ", quote(layout.header),
               " as a repeat of the header");
  return graph;
}

Result<GraphFile> readEdgeList(LineReader &lines,
                               const GraphFileOptions &options) {
  VYRE_LET(layout, readTableLayout(lines, options));
  unsigned kindColumn = options.kindColumn.value_or(0);
  if (kindColumn == layout.columns.source + 1 ||
      kindColumn == layout.columns.target + 1)
    return lines.errorAt(0, "--kind-column ", kindColumn,
                         " names a column of ids; sources are in column ",
                         layout.columns.source + 1, " and targets in column ",
                         layout.columns.target + 1);
  VYRE_LET(graph, EdgeListReader(lines, layout, options).read());
  if (graph.edges.list.empty())
    return lines.errorAt(
        0, "the file holds no edges",
        layout.header.empty() ? "" : ", only a header (see --no-header)");
  if (layout.declaredEdges == graph.edges.list.size() - 1)
    return lines.errorAt(layout.firstLine,
                         "this row may be an edge, or give the numbers of "
                         "nodes and edges below it; pass --header to skip it, "
                         "or --no-header to read it");
  uint32_t nodes = graph.ids->size();
  return assemble(lines, std::move(graph.edges), std::move(graph.ids), nodes,
                  options.undirected);
}

} // namespace vyre::rt::detail
