//===- EdgeList.cpp - Edge lists, CSV and TSV -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Numbers.h"
#include "io/Table.h"
#include "io/Text.h"
#include "libraries/graph/files/EdgeChecks.h"
#include "libraries/graph/files/EdgeCollector.h"
#include "libraries/graph/files/Readers.h"
#include "libraries/graph/files/WeightColumn.h"
#include "libraries/graph/files/Weights.h"

namespace vyre::rt::detail {
namespace {

class EdgeListReader {
public:
  EdgeListReader(LineReader &lines, const GraphFileOptions &options,
                 bool isBipartite)
      : lines(lines), table(lines, shape, flagsOf(options)), options(options),
        isBipartite(isBipartite), kindColumn(options.kindColumn.value_or(0)) {}

  /// A template, so that the most common rows take no virtual call.
  template <typename Sink>
  Result<Scan> scan(Sink &edges);
  Result<GraphFile> read();

private:
  static TableFlags flagsOf(const GraphFileOptions &options);
  bool arePairs(Rows rows) const;
  Status readHeading();
  Top describeTop() const;
  Status prepareWeights();
  bool readPlainRow(std::string_view line, std::string_view &weight,
                    auto &edges);
  Status readWeight(const Row &row);
  Status readRow(std::string_view line, EdgeSink &edges);

  LineReader &lines;
  const TableShape shape{
      .content = "a source and a target",
      .values = TableShape::Values::Anything,
      .columns = {{sourceStems[0], sourceStems[1]},
                  {targetStems[0], targetStems[1]}},
      .otherHeadings = "weight count cost distance time timestamp date kind"};
  Table table;
  const GraphFileOptions &options;
  bool isBipartite;
  /// Counted from 1; 0 for none.
  unsigned kindColumn;
  char separator = ' ';
  /// Where rows call their edge "directed" or "undirected".
  std::optional<size_t> directionPlace;
  /// Set if weights are wanted, and a column may hold them.
  std::optional<WeightReader> weights;
  bool hasAttributes = false;
  /// The header's cells, if a comma in a weight would make more; else 0.
  size_t commaColumns = 0;
  /// The first rows are pairs, so a third id further down is in doubt.
  bool expectsPairs = false;
  /// What the first row, at `firstLine`, declares if it is a line of sizes.
  std::optional<uint64_t> declaredEdges;
  uint64_t firstLine = 0;
  std::string sourceStorage, targetStorage;
};

} // namespace

TableFlags EdgeListReader::flagsOf(const GraphFileOptions &options) {
  TableFlags flags{.separator = options.separator,
                   .hasNames = options.names,
                   .trustsQuotes = options.format.has_value(),
                   .quotesFlag = "--format edge-list"};
  if (options.header != GraphFileOptions::Header::Auto)
    flags.hasHeader = options.header == GraphFileOptions::Header::Yes;
  return flags;
}

bool EdgeListReader::arePairs(Rows rows) const {
  return std::ranges::all_of(rows, [&](const Row &row) {
    return row.cells.size() == 2 && !row.text.ends_with(table.separator);
  });
}

Status EdgeListReader::readHeading() {
  VYRE_TRY(table.survey());
  Rows data = table.sample;
  if (!options.format && !kindColumn && !options.weightColumn) {
    VYRE_TRY(checkIsEdgeList(lines, table, options.weights));
    expectsPairs = !table.header && arePairs(data);
  }
  VYRE_TRY(table.skipHeading());
  if (!table.header && !data.empty() &&
      options.header == GraphFileOptions::Header::Auto) {
    VYRE_TRY(checkFirstEdge(lines, table));
    declaredEdges = findDeclaredEdges(data);
    firstLine = data[0].line;
  }
  if (!options.names)
    VYRE_TRY(checkIdsAreWhole(lines, table));
  size_t source = table.places[0], target = table.places[1];
  if (kindColumn == source + 1 || kindColumn == target + 1)
    return lines.errorAt(0, "--kind-column ", kindColumn,
                         " names a column of ids; sources are in column ",
                         source + 1, " and targets in column ", target + 1);
  for (const Row &row : data)
    for (size_t place = 0; place < row.cells.size() && !directionPlace; ++place)
      if (place != source && place != target && isDirection(row[place]))
        directionPlace = place;
  // The first rows may all leave it open.
  for (size_t place = 0; table.header && place < table.header->cells.size();
       ++place)
    if (!directionPlace && hasStem((*table.header)[place], "type direction") &&
        std::ranges::all_of(data,
                            [&](const Row &row) { return row[place].empty(); }))
      directionPlace = place;
  separator = table.separator;
  table.cellLimit =
      std::max({source + 1, target + 1, size_t{kindColumn},
                directionPlace.value_or(expectsPairs ? 2 : 0) + 1});
  return options.weights ? prepareWeights() : Status();
}

Top EdgeListReader::describeTop() const {
  auto lineOf = [](const Row &row) {
    return Top::Line(row.line, trim(row.text));
  };
  Top top{.separator = separator};
  for (const Row &row : table.guessedHeading())
    top.guessedHeading.push_back(lineOf(row));
  const Row *header = table.header;
  if (header) {
    top.header = {header->line, quote(trim(header->text)), {}};
    for (size_t place : table.places)
      top.header->values.emplace_back(table.columnNames[place]);
  }
  Rows data = table.sample;
  if (data.empty())
    return top;
  top.firstRow = lineOf(data[0]);
  top.startsShort =
      data.size() > 1 && data[0].cells.size() < data[1].cells.size();
  top.isSeparatorSure =
      header || (isNumber(data[0][0]) && isNumber(data[0][1]));
  if (!header && options.header == GraphFileOptions::Header::Auto)
    top.mayDeclare = findDeclaredEdges(data, /*mayGoOn=*/true);
  if (options.format || kindColumn)
    return top;
  top.holdsPairs = arePairs(data) && (!header || header->cells.size() == 2);
  auto third = std::ranges::find_if(
      data, [](const Row &row) { return mayBeNeighbour(row, 2); });
  if (!header && third != data.end())
    top.thirdId = lineOf(*third);
  return top;
}

Status EdgeListReader::prepareWeights() {
  std::vector<size_t> taken = table.places;
  if (kindColumn)
    taken.push_back(kindColumn - 1);
  if (directionPlace)
    taken.push_back(*directionPlace);
  VYRE_LET(column, findWeightColumn(lines, table, taken, options.weightColumn));
  if (!column.number)
    return {};
  weights.emplace(lines, separator, column.number, column.isDeclared);
  hasAttributes = column.holdsAttributes;
  expectsPairs = false;
  if (separator == ',' && table.columnNames.cells.size() >= column.number)
    commaColumns = table.columnNames.cells.size();
  table.cellLimit =
      std::max({table.cellLimit, size_t{column.number}, commaColumns + 1});
  return {};
}

/// Scans digits that lose nothing as a number, which leading zeros would.
static bool scanPlainId(const char *&text, uint64_t &id) {
  return !(text[0] == '0' && isDigit(text[1])) && scanDigits(text, id);
}

/// Reads a row of the most common kind without splitting it: two plain numbers,
/// perhaps kinds or a `weight`, and no quotes. False leaves it to `readRow`.
bool EdgeListReader::readPlainRow(std::string_view line,
                                  std::string_view &weight, auto &edges) {
  const char *at = line.data(), *end = at + line.size();
  auto passSeparator = [&] {
    if (*at != separator && !(*at == '\t' && separator == ' '))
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
  if (weights) {
    if (at != end && !passSeparator())
      return false;
    weight = scanWeight(at);
    if (at != end && (weight.empty() || commaColumns))
      return false;
  }
  if (at != end && (!passSeparator() || (expectsPairs && at != end) ||
                    std::memchr(at, '"', end - at)))
    return false;
  edges.add(source, target);
  if (kindColumn)
    edges.addKinds(kinds);
  return true;
}

Status EdgeListReader::readWeight(const Row &row) {
  if (hasAttributes)
    return weights->read(findWeightAttribute(row.text));
  if (commaColumns && valuesOf(row).size() > commaColumns &&
      isNumber(row[weights->column]))
    return lines.error(quote(row.text),
                       " has more cells than the header, so a comma may have "
                       "split its weight; write decimals with a point, and "
                       "thousands without a mark");
  return weights->read(row.cells);
}

Status EdgeListReader::readRow(std::string_view line, EdgeSink &edges) {
  if (!table.readPlain(line)) {
    VYRE_LET(isData, table.read(line));
    if (!isData)
      return {};
  }
  const Row &row = table.row;
  if (expectsPairs && row.cells.size() > 2 && mayBeNeighbour(row, 2))
    return mayListNeighbours(lines, row);
  Record record = table.record();
  std::string_view source = record[0].unescaped(sourceStorage);
  std::string_view target = record[1].unescaped(targetStorage);
  if (isBipartite) {
    auto spell = [&](std::string_view id) {
      std::optional<Numeral> number =
          options.names ? std::nullopt : parseNumeral(id);
      return number ? number->text : std::string(id);
    };
    source = sourceStorage = spell(source);
    target = targetStorage = "right:" + spell(target);
  }
  bool needsReverse = directionPlace && !options.undirected &&
                      source != target &&
                      equalsLower(row[*directionPlace], "undirected");
  VYRE_LET(kinds, kindColumn ? parseKinds(lines, row.cells, kindColumn) : 0);
  for (int arc = 0; arc <= needsReverse; ++arc, std::swap(source, target)) {
    if (weights)
      VYRE_TRY(readWeight(row));
    edges.add(source, target);
    if (kindColumn)
      edges.addKinds(kinds);
  }
  return {};
}

Status checkEdgeList(FileMessages &file, const Scan &scan,
                     const WholeEdgeList &whole,
                     const GraphFileOptions &options) {
  if (const auto &comment = scan.comment;
      comment && !whole.idsAreIntegers && !scan.isBipartite) {
    bool isNode = whole.isNode(comment->values[0]);
    if (isNode || !options.format)
      return file.errorAt(
          comment->line,
          "this line may be a comment, or an edge: ", comment->text,
          "; quote its first id, or put a space after a "
          "comment's mark",
          isNode ? "" : ", or pass --format edge-list to skip such lines");
  }
  if (const auto &repeat = scan.repeat) {
    for (const std::string &id : repeat->values)
      if (whole.isNode(id))
        return file.errorAt(repeat->line, repeat->text,
                            " repeats the header, but may be an edge, since ",
                            quote(id),
                            " is a node; remove the row, or quote its ids");
    file.warnAt(repeat->line, "skipped ", repeat->text,
                " as a repeat of the header");
  }
  if (whole.edges == 0)
    return file.errorAt(0, "the file holds no edges",
                        scan.hasHeader ? ", only a header (see --no-header)"
                                       : "");
  if (scan.declaredEdges == whole.edges - 1)
    return file.errorAt(scan.firstLine,
                        "this row may be an edge, or give the numbers of "
                        "nodes and edges below it; pass --header to skip it, "
                        "or --no-header to read it");
  return {};
}

template <typename Sink>
Result<Scan> EdgeListReader::scan(Sink &edges) {
  VYRE_TRY(readHeading());
  Top top = describeTop();
  VYRE_TRY(edges.startRows(lines));
  bool movesColumns = table.places[0] != 0 || table.places[1] != 1;
  bool mayBePlain =
      !movesColumns && (kindColumn == 0 || kindColumn == 3) &&
      !directionPlace && !isBipartite &&
      (!weights || (weights->column == (kindColumn ? 4 : 3) && !hasAttributes));
  for (std::string_view line, weight; lines.next(line);)
    if (!mayBePlain || !readPlainRow(line, weight, edges))
      VYRE_TRY(readRow(line, edges));
    else if (weights)
      VYRE_TRY(weights->read(weight));
  VYRE_TRY(lines.status());
  return Scan{.undirected = options.undirected,
              .isBipartite = isBipartite,
              .hasHeader = table.header != nullptr,
              .movesColumns = movesColumns,
              .declaredEdges = declaredEdges,
              .firstLine = firstLine,
              .comment = table.comment,
              .repeat = table.repeat,
              .top = std::move(top),
              .endsInsideLine = lines.endsInsideLine};
}

Result<GraphFile> EdgeListReader::read() {
  EdgeCollector edges(lines, options.names || isBipartite);
  VYRE_LET(found, scan(edges));
  VYRE_LET(graph, edges.finish());
  auto isNode = [&](const std::string &id) {
    return graph.ids->find(id).has_value();
  };
  VYRE_TRY(checkEdgeList(
      lines, found, {graph.edges.list.size(), graph.ids->areIntegers(), isNode},
      options));
  if (weights) {
    VYRE_LET(list, weights->finish());
    graph.edges.weights = std::move(list);
  }
  uint32_t nodes = graph.ids->size();
  return assemble(lines, std::move(graph.edges), std::move(graph.ids), nodes,
                  options.undirected);
}

Result<GraphFile> readEdgeList(LineReader &lines,
                               const GraphFileOptions &options,
                               bool isBipartite) {
  return EdgeListReader(lines, options, isBipartite).read();
}

Result<Scan> scanEdgeList(LineReader &lines, const GraphFileOptions &options,
                          bool isBipartite, EdgeSink &sink) {
  return EdgeListReader(lines, options, isBipartite).scan(sink);
}

} // namespace vyre::rt::detail
