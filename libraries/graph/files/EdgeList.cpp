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
  EdgeListReader(LineReader &lines, Table &table,
                 const GraphFileOptions &options, bool isBipartite)
      : lines(lines), table(table), options(options), isBipartite(isBipartite),
        kindColumn(options.kindColumn.value_or(0)),
        edges(lines, options.names || isBipartite) {}

  Result<GraphFile> read();

private:
  Status readHeading();
  Status prepareWeights();
  bool readPlainRow(std::string_view line, std::string_view &weight);
  Status readWeight(const Row &row);
  Status readRow(std::string_view line);
  Status checkSkippedLines(const NodeIds &ids);

  LineReader &lines;
  Table &table;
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
  EdgeCollector edges;
  std::string sourceStorage, targetStorage;
};

} // namespace

Status EdgeListReader::readHeading() {
  VYRE_TRY(table.survey());
  Rows data = table.sample;
  if (!options.format && !kindColumn && !options.weightColumn) {
    VYRE_TRY(checkIsEdgeList(lines, table, options.weights));
    expectsPairs =
        !table.header && std::ranges::all_of(data, [&](const Row &row) {
          return row.cells.size() == 2 && !row.text.ends_with(table.separator);
        });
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
                                  std::string_view &weight) {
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

Status EdgeListReader::readRow(std::string_view line) {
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
  if (kindColumn) {
    VYRE_LET(kinds, parseKinds(lines, row.cells, kindColumn));
    for (int arc = 0; arc <= needsReverse; ++arc)
      edges.addKinds(kinds);
  }
  for (int arc = 0; weights && arc <= needsReverse; ++arc)
    VYRE_TRY(readWeight(row));
  edges.add(source, target);
  if (needsReverse)
    edges.add(target, source);
  return {};
}

/// Refuses a line that was skipped, if the `ids` show that it may be an edge.
Status EdgeListReader::checkSkippedLines(const NodeIds &ids) {
  if (const auto &comment = table.comment;
      comment && !ids.areIntegers() && !isBipartite) {
    bool isNode = ids.find(comment->values[0]).has_value();
    if (isNode || !options.format)
      return lines.errorAt(
          comment->line,
          "this line may be a comment, or an edge: ", comment->text,
          "; quote its first id, or put a space after a "
          "comment's mark",
          isNode ? "" : ", or pass --format edge-list to skip such lines");
  }
  if (const auto &repeat = table.repeat) {
    for (const std::string &id : repeat->values)
      if (ids.find(id))
        return lines.errorAt(repeat->line, repeat->text,
                             " repeats the header, but may be an edge, since ",
                             quote(id),
                             " is a node; remove the row, or quote its ids");
    lines.warnAt(repeat->line, "skipped ", repeat->text,
                 " as a repeat of the header");
  }
  return {};
}

Result<GraphFile> EdgeListReader::read() {
  VYRE_TRY(readHeading());
  bool mayBePlain =
      table.places[0] == 0 && table.places[1] == 1 &&
      (kindColumn == 0 || kindColumn == 3) && !directionPlace && !isBipartite &&
      (!weights || (weights->column == (kindColumn ? 4 : 3) && !hasAttributes));
  for (std::string_view line, weight; lines.next(line);)
    if (!mayBePlain || !readPlainRow(line, weight))
      VYRE_TRY(readRow(line));
    else if (weights)
      VYRE_TRY(weights->read(weight));
  VYRE_TRY(lines.status());
  VYRE_LET(graph, edges.finish());
  VYRE_TRY(checkSkippedLines(*graph.ids));
  if (graph.edges.list.empty())
    return lines.errorAt(0, "the file holds no edges",
                         table.header ? ", only a header (see --no-header)"
                                      : "");
  if (declaredEdges == graph.edges.list.size() - 1)
    return lines.errorAt(firstLine,
                         "this row may be an edge, or give the numbers of "
                         "nodes and edges below it; pass --header to skip it, "
                         "or --no-header to read it");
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
  TableShape shape{.content = "a source and a target",
                   .values = TableShape::Values::Anything,
                   .columns = {{sourceStems[0], sourceStems[1]},
                               {targetStems[0], targetStems[1]}},
                   .otherHeadings =
                       "weight count cost distance time timestamp date kind"};
  TableFlags flags{.separator = options.separator,
                   .hasNames = options.names,
                   .trustsQuotes = options.format.has_value(),
                   .quotesFlag = "--format edge-list"};
  if (options.header != GraphFileOptions::Header::Auto)
    flags.hasHeader = options.header == GraphFileOptions::Header::Yes;
  Table table(lines, shape, flags);
  return EdgeListReader(lines, table, options, isBipartite).read();
}

} // namespace vyre::rt::detail
