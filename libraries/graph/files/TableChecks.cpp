//===- TableChecks.cpp - Tables that would be misread ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/TableChecks.h"
#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::detail {

using Header = GraphFileOptions::Header;

/// The cells before a comment.
static std::span<const Cell> valuesOf(const Row &row) {
  return {row.cells.begin(), std::ranges::find_if(row.cells, [](Cell cell) {
            return isComment(cell.text);
          })};
}

static bool holdsIntegers(const Row &row) {
  return std::ranges::all_of(valuesOf(row), [](const Cell &cell) {
    return parsePlainInteger(cell.text).has_value();
  });
}

/// Whether a row that is no repeat of `row` has `name` as an id.
static bool isNameElsewhere(std::string_view name, const Row &row, Rows rows) {
  return !name.empty() && !isNumber(name) &&
         std::ranges::any_of(rows, [&](const Row &other) {
           return trim(other.text) != trim(row.text) &&
                  (other[0] == name || other[1] == name);
         });
}

/// Whether both rows have as many cells, counting empty ones at their ends.
static bool lineUp(const Row &one, const Row &other, char separator) {
  return valuesOf(one).size() == valuesOf(other).size() ||
         (separator != ' ' && std::ranges::count(one.text, separator) ==
                                  std::ranges::count(other.text, separator));
}

//===----------------------------------------------------------------------===//
// Other ways to write a graph
//===----------------------------------------------------------------------===//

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

/// The first row that lists several neighbours of a node, if it seems to.
static const Row *findAdjacencyRow(Rows rows, char separator) {
  auto endsInColon = [](const Row &row) { return row[0].ends_with(':'); };
  if (std::ranges::all_of(rows, endsInColon))
    return rows.data();
  auto width = [](const Row &row) { return valuesOf(row).size(); };
  const Row &longest = *std::ranges::max_element(rows, {}, width);
  // An empty third cell is a missing weight.
  auto isLikeLongest = [&](const Row &row) {
    return width(row) == width(longest) ||
           (width(longest) == 3 && lineUp(row, longest, separator));
  };
  if (width(longest) < 3 || std::ranges::all_of(rows, isLikeLongest))
    return nullptr;
  if (std::ranges::all_of(rows, holdsIntegers))
    return &longest;
  auto found = std::ranges::find_if(rows, [&](const Row &row) {
    return width(row) > 2 && isNameElsewhere(row[2], row, rows);
  });
  return found == rows.end() ? nullptr : &*found;
}

Status checkIsEdgeList(const LineReader &lines, Rows rows, Heading heading,
                       char separator) {
  Rows data = rows.subspan(heading.rows);
  if (data.empty())
    return {};
  const Row *header = heading.header ? &rows[*heading.header] : nullptr;
  if (isMatrix(data) || isLabelledMatrix(data[0], data.subspan(1)) ||
      (header && isLabelledMatrix(*header, data)))
    return lines.errorAt(data[0].line,
                         "the file looks like an adjacency matrix, which is "
                         "not read; write an edge a row, or pass --format "
                         "edge-list if it has that already");
  auto fitsHeader = [&](const Row &row) {
    return header && valuesOf(row).size() <= header->cells.size();
  };
  if (std::ranges::all_of(data, fitsHeader))
    return {};
  if (const Row *row = findAdjacencyRow(data, separator))
    return lines.errorAt(
        row->line, quote(row->text),
        " may be a row of an adjacency list or a line of sizes, since the rows "
        "differ; write an edge a row, or pass --format edge-list to read only "
        "the first two cells of each");
  return {};
}

Status checkIdsAreWhole(const LineReader &lines, Rows data, Columns columns) {
  for (const Row &row : data)
    for (size_t column : {columns.source, columns.target})
      if (isUnbalanced(row[column]) && !isUnbalanced(row.text) &&
          row.cells[column].quoted.empty())
        return lines.errorAt(row.line, "the id ", quote(row[column]),
                             " is cut off inside the brackets of ",
                             quote(row.text),
                             "; quote each id or put a tab between them, or "
                             "pass --names if it is whole");
  return {};
}

std::optional<uint64_t> findDeclaredEdges(Rows data) {
  // Too many short lists of edges would fit by chance.
  if (data.size() < 4 || !holdsIntegers(data[0]))
    return std::nullopt;
  const Row &sizes = data[0];
  size_t width = sizes.cells.size();
  auto exceeds = [&](const Row &row) {
    return compareValues(row[0], sizes[0]) > 0 ||
           compareValues(row[1], sizes[0]) > 0;
  };
  if ((width != 2 && (width != 3 || sizes[0] != sizes[1])) ||
      std::ranges::any_of(data.subspan(1), exceeds))
    return std::nullopt;
  return parseCount(sizes[width - 1]);
}

//===----------------------------------------------------------------------===//
// Where the heading ends
//===----------------------------------------------------------------------===//

/// Whether `row` is like "person,friend" or "gene1,gene2", and no id below is.
static bool readsAsHeader(const Row &row, Rows below) {
  if (!row.hasTwoIds())
    return false;
  std::string first = lowerCase(row[0]), second = lowerCase(row[1]);
  std::string prefix = first.substr(0, first.size() - 1);
  bool isNumbered = prefix.size() > 1 &&
                    std::ranges::none_of(prefix, isDigit) &&
                    ((first == prefix + '1' && second == prefix + '2') ||
                     (first == prefix + 'a' && second == prefix + 'b'));
  auto isSuchAWord = [&](std::string_view id) {
    if (isNumbered)
      return lowerCase(id).starts_with(prefix);
    return isIdHeading(id) ||
           isOneOf(stemOf(id),
                   {"target", "to",       "end",      "origin",   "sink",
                    "u",      "v",        "parent",   "child",    "head",
                    "tail",   "person",   "friend",   "user",     "item",
                    "left",   "right",    "follower", "followee", "subject",
                    "object", "neighbor", "neighbour"});
  };
  return isSuchAWord(row[0]) && isSuchAWord(row[1]) &&
         std::ranges::none_of(below, [&](const Row &other) {
           return isSuchAWord(other[0]) || isSuchAWord(other[1]);
         });
}

/// Whether `row` starts with a name that is also an id in `rows`.
static bool sharesAName(const Row &row, Rows rows) {
  std::vector<Cell> cells = row.cells;
  // An edge that was added by hand may have another separator.
  for (char separator : allSeparators)
    if (row.cells.size() == 1 && cells.size() != 2)
      splitCells(row.text, separator, maxColumns, cells);
  return cells.size() > 1 && (isNameElsewhere(cells[0].text, row, rows) ||
                              isNameElsewhere(cells[1].text, row, rows));
}

/// Whether a row that `heading` skips may be an edge.
static bool mayBeEdge(Rows rows, Heading heading, size_t at, Header choice) {
  const Row &row = rows[at];
  Rows data = rows.subspan(heading.rows);
  if (!heading.header)
    return sharesAName(row, data);
  const Row &header = rows[*heading.header];
  if (at > *heading.header)
    return row.hasTwoIds() && (!holdsUnits(row) || sharesAName(row, data));
  if (namedColumns(header, false) || readsAsHeader(header, data))
    return false;
  if (at == *heading.header)
    return choice == Header::Auto && sharesAName(row, data);
  return sharesAName(row, data) ||
         (row.hasTwoIds() && row.cells.size() == header.cells.size());
}

/// Whether the first row of `data` may be a title or a header.
static bool mayBeHeading(Rows data, char separator) {
  if (data.size() < 2 || !data[0].hasTwoIds() || !data[1].hasTwoIds())
    return false;
  const Row &first = data[0];
  Rows below = data.subspan(1);
  bool standsOut = isRectangular(below) && !lineUp(first, below[0], separator);
  return readsAsHeader(first, below) ||
         (standsOut && !(isNumber(first[0]) && isNumber(first[1])) &&
          !sharesAName(first, below));
}

Status checkHeading(const LineReader &lines, Rows rows, Heading heading,
                    char separator, const GraphFileOptions &options) {
  constexpr std::string_view byFlags =
      "a heading or an edge; pass --header to skip it, or --no-header to read "
      "it";
  constexpr std::string_view byEditing =
      "part of the heading or an edge; start it with '# ' to skip it, or pass ";
  for (size_t at = 0; at < heading.rows; ++at) {
    if (!mayBeEdge(rows, heading, at, options.header))
      continue;
    if (at == heading.header)
      return lines.errorAt(rows[at].line, quote(rows[at].text), " may be ",
                           byFlags);
    return lines.errorAt(
        rows[at].line, quote(rows[at].text), " may be ", byEditing,
        heading.header && at > *heading.header ? "--names" : "--no-header",
        " to read it");
  }
  Rows data = rows.subspan(heading.rows);
  if (!heading.header && options.header == Header::Auto &&
      mayBeHeading(data, separator))
    return lines.errorAt(data[0].line, quote(data[0].text), " may be ",
                         byFlags);
  return {};
}

} // namespace vyre::rt::detail
