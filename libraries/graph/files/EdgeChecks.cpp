//===- EdgeChecks.cpp - Tables that are no edge lists ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/EdgeChecks.h"
#include "io/Numbers.h"
#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::detail {

static bool holdsIntegers(const Row &row) {
  return std::ranges::all_of(valuesOf(row), [](const Cell &cell) {
    return parsePlainInteger(cell.text).has_value();
  });
}

static bool isRectangular(Rows rows) {
  return std::ranges::all_of(rows, [&](const Row &row) {
    return row.cells.size() == rows.front().cells.size();
  });
}

/// Three weighted edges are a square of numbers too, so a matrix must also be
/// of zeros and ones, or have zeros on its diagonal.
static bool isMatrix(Rows rows) {
  // The sample holds only the top of a larger square.
  constexpr size_t manyColumns = 100;
  size_t width = rows[0].cells.size();
  if (width < 3 || !isRectangular(rows) ||
      (rows.size() != width && (rows.size() > width || width < manyColumns)))
    return false;
  bool isBinary = true, hasNoLoops = true;
  for (size_t row = 0; row < rows.size(); ++row)
    for (size_t column = 0; column < width; ++column) {
      if (!isNumber(rows[row][column]))
        return false;
      uint64_t value = parseCount(rows[row][column]).value_or(2);
      isBinary &= value < 2;
      hasNoLoops &= row != column || value == 0;
    }
  return isBinary || hasNoLoops;
}

/// Whether the rows start with the labels that `top` gives the columns.
static bool isLabelledMatrix(const Row &top, Rows rows) {
  if (rows.size() < 2 || isNumber(top[0]))
    return false;
  size_t corner = top.cells.size() == rows[0].cells.size();
  for (size_t row = 0; row < rows.size() && row + corner < maxColumns; ++row)
    if (rows[row][0] != top[row + corner] || !isNumber(rows[row][1]))
      return false;
  return true;
}

bool mayBeNeighbour(const Row &row, size_t place) {
  std::string_view cell = row[place];
  if (isNumber(row[1]))
    return parsePlainInteger(row[1]) && parsePlainInteger(cell);
  return !cell.empty() && !isNumber(cell) && !isComment(cell) &&
         !isMissingValue(cell) && !cell.starts_with('{') && !isDirection(cell);
}

bool isDirection(std::string_view cell) {
  return equalsLower(cell, "directed") || equalsLower(cell, "undirected");
}

/// Whether `row` starts with words that no other row has as ids.
static bool sharesNoName(const Table &table, const Row &row) {
  return !(isNumber(row[0]) && isNumber(row[1])) &&
         !table.isNameElsewhere(row[0], row) &&
         !table.isNameElsewhere(row[1], row);
}

/// The first row whose target is like "b,c", where "b" is a source.
static const Row *findListOfTargets(const Table &table) {
  size_t source = table.places[0], target = table.places[1];
  auto anySource = [&](auto test) {
    return std::ranges::any_of(
        table.sample, [&](const Row &row) { return test(row[source]); });
  };
  auto mayBeList = [](std::string_view id) {
    return id.find_first_of(",;|") != id.npos;
  };
  if (anySource(mayBeList))
    return nullptr;
  for (const Row &row : table.sample)
    if (mayBeList(row[target]) && row[target].find('(', 1) == row.text.npos)
      for (std::string_view part : splitWords(row[target]))
        if (anySource([&](std::string_view id) { return id == part; }))
          return &row;
  return nullptr;
}

/// The first row that lists several neighbours of a node, if it seems to.
static const Row *findAdjacencyRow(const Table &table) {
  Rows rows = table.sample;
  auto endsInColon = [](const Row &row) { return row[0].ends_with(':'); };
  if (std::ranges::all_of(rows, endsInColon))
    return rows.data();
  auto width = [](const Row &row) { return valuesOf(row).size(); };
  for (const Row &row : rows)
    if (width(row) > 2 && table.isNameElsewhere(row[2], row))
      return &row;
  for (const Row &row : rows)
    for (size_t place = 2; place < width(row); ++place)
      if (!mayBeNeighbour(row, place))
        return nullptr;
  const Row &longest = *std::ranges::max_element(rows, {}, width);
  // A title has its own message, and so has a row without its ids.
  if (!table.isComplete(longest) ||
      (&longest == rows.data() && isRectangular(rows.subspan(1)) &&
       sharesNoName(table, longest)))
    return nullptr;
  // An empty third cell is a missing weight.
  auto isLikeLongest = [&](const Row &row) {
    return width(row) == width(longest) ||
           (width(longest) == 3 && isNumber(longest[2]) &&
            table.lineUp(row, longest));
  };
  return width(longest) > 2 && !std::ranges::all_of(rows, isLikeLongest)
             ? &longest
             : nullptr;
}

tl::unexpected<Error> mayListNeighbours(const FileMessages &lines,
                                        const Row &row) {
  return lines.errorAt(
      row.line, quote(row.text),
      " may be a row of an adjacency list or a line of sizes; "
      "write an edge a row, or pass --format edge-list to read "
      "only the first two cells of each");
}

Status checkIsEdgeList(const LineReader &lines, const Table &table,
                       bool readsWeights) {
  Rows data = table.sample;
  const Row *header = table.header;
  if (data.empty())
    return {};
  if (isMatrix(data) || isLabelledMatrix(data[0], data.subspan(1)) ||
      (header && isLabelledMatrix(*header, data)))
    return lines.errorAt(data[0].line,
                         "the file looks like an adjacency matrix, which is "
                         "not read; write an edge a row, or pass --format "
                         "edge-list if it has that already");
  if (const Row *row = findListOfTargets(table))
    return mayListNeighbours(lines, *row);
  size_t width = header ? header->cells.size() : readsWeights ? 3 : 0;
  auto fits = [&](const Row &row) { return valuesOf(row).size() <= width; };
  if (std::ranges::all_of(data, fits))
    return {};
  if (const Row *row = findAdjacencyRow(table))
    return mayListNeighbours(lines, *row);
  return {};
}

/// Whether `row` is like "person,friend" or "gene1,gene2", and no id below is.
static bool readsAsHeader(const Row &row, Rows below) {
  std::string first = lowerCase(row[0]), second = lowerCase(row[1]);
  std::string prefix = first.substr(0, first.size() - 1);
  bool isNumbered = prefix.size() > 1 &&
                    std::ranges::none_of(prefix, isDigit) &&
                    ((first == prefix + '1' && second == prefix + '2') ||
                     (first == prefix + 'a' && second == prefix + 'b'));
  auto isSuchAWord = [&](std::string_view id) {
    if (isNumbered)
      return lowerCase(id).starts_with(prefix);
    return hasStem(id, idStems) ||
           hasStem(id, "target to end origin sink u v parent child head tail "
                       "person friend user item left right follower followee "
                       "subject object neighbor neighbour");
  };
  return isSuchAWord(row[0]) && isSuchAWord(row[1]) &&
         std::ranges::none_of(below, [&](const Row &other) {
           return isSuchAWord(other[0]) || isSuchAWord(other[1]);
         });
}

Status checkFirstEdge(const LineReader &lines, const Table &table) {
  Rows data = table.sample;
  if (data.size() < 2 || !table.isComplete(data[0]) ||
      !table.isComplete(data[1]))
    return {};
  const Row &first = data[0];
  Rows below = data.subspan(1);
  bool standsOut = isRectangular(below) && !table.lineUp(first, below[0]) &&
                   sharesNoName(table, first);
  if (!standsOut && !readsAsHeader(first, below))
    return {};
  return lines.errorAt(first.line, quote(first.text),
                       " may be a heading or an edge; pass --header to skip "
                       "it, or --no-header to read it");
}

Status checkIdsAreWhole(const LineReader &lines, const Table &table) {
  for (const Row &row : table.sample)
    for (size_t column : table.places)
      if (isUnbalanced(row[column]) && !isUnbalanced(row.text) &&
          row.cells[column].quoted.empty())
        return lines.errorAt(row.line, "the id ", quote(row[column]),
                             " is cut off inside the brackets of ",
                             quote(row.text),
                             "; quote each id or put a tab between them, or "
                             "pass --names if it is whole");
  return {};
}

std::optional<uint64_t> findDeclaredEdges(Rows data, bool mayGoOn) {
  const Row &sizes = data[0];
  size_t width = sizes.cells.size();
  // Too many short lists of edges would fit by chance.
  size_t fewestRows = width == 3 && sizes[0] == sizes[1] ? 2 : 4;
  auto exceeds = [&](const Row &row) {
    return compareValues(row[0], sizes[0]) > 0 ||
           compareValues(row[1], sizes[width - 2]) > 0;
  };
  if ((data.size() < fewestRows && !mayGoOn) || (width != 2 && width != 3) ||
      !holdsIntegers(sizes) || std::ranges::any_of(data.subspan(1), exceeds))
    return std::nullopt;
  return parseCount(sizes[width - 1]);
}

} // namespace vyre::rt::detail
