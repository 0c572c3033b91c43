//===- Table.h - The reader of all tables -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/reference/tables.md states the rule. A kind of file gives only its
// `TableShape`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_IO_TABLE_H
#define VYRE_IO_TABLE_H

#include "io/Cells.h"
#include "io/LineReader.h"

#include <optional>
#include <span>
#include <tuple>

namespace vyre::rt::detail {

struct Row {
  /// The number of its first line.
  uint64_t line = 0;
  std::string_view text;
  std::vector<Cell> cells;

  std::string_view operator[](size_t place) const {
    return place < cells.size() ? cells[place].text : std::string_view();
  }
};

using Rows = std::span<const Row>;

/// The cells before a comment.
std::span<const Cell> valuesOf(const Row &row);

/// A row's cells in the order of `TableShape::columns`.
struct Record {
  const Row &row;
  std::span<const size_t> places;

  /// Empty if an optional column is absent.
  const Cell &operator[](size_t column) const {
    static constexpr Cell absent;
    return places[column] < row.cells.size() ? row.cells[places[column]]
                                             : absent;
  }
};

struct TableShape {
  /// What tells a row of data from a heading.
  enum class Values {
    /// `parse` does, but a row that it refuses may be misspelt data.
    Names,
    /// A row of words is no data.
    Numbers,
    /// Any text is data, and further columns need no header. Has no `parse`.
    Anything,
  };
  /// Lists of the stems that may head a column, the surest list first. Above
  /// `Anything`, only the first list makes a row a header.
  using Column = std::vector<std::string_view>;

  /// What a row holds, for messages: "an op and its cost".
  std::string_view content;
  Values values;
  std::vector<Column> columns;
  /// How many of the last columns a header and a row may leave out.
  size_t optional = 0;
  /// The stems that head none of `columns`.
  std::string_view otherHeadings = {};
  /// Whether a row of words above `Numbers` is rather data with a slip in it.
  bool (*mayBeData)(Record) = [](Record) { return true; };
  /// Set by `readTable`.
  std::function<Status(Record)> parse = {};
};

/// How a user settles the doubts about a table of `Anything`.
struct TableFlags {
  /// `--separator`.
  std::optional<char> separator;
  /// `--header` or `--no-header`.
  std::optional<bool> hasHeader;
  /// `--names`: a number is a name like any other.
  bool hasNames = false;
  /// Whether a quoted cell may hold lines that look like rows, and the flag
  /// that says so, if there is one.
  bool trustsQuotes = false;
  std::string_view quotesFlag = {};
};

/// Call `survey`, `skipHeading`, and then `read` for each line.
class Table {
public:
  Table(LineReader &lines, const TableShape &shape, TableFlags flags = {})
      : lines(lines), shape(shape), flags(flags),
        required(shape.columns.size() - shape.optional),
        takesAnything(shape.values == TableShape::Values::Anything) {}

  /// Finds the separator and the heading, and takes no line.
  Status survey();
  /// Passes the heading, unless it may be data or leaves the columns open.
  Status skipHeading();
  /// Makes `row` of the line that `lines` just gave. False if it has no data.
  Result<bool> read(std::string_view line);

  /// Makes `row` of a `line` of the most common kind, which has nothing to be
  /// unquoted, trimmed or skipped. False leaves the line to `read`.
  bool readPlain(std::string_view line);

  Record record() const { return {row, places}; }
  /// The rows above `sample`, unless a header names the columns.
  Rows guessedHeading() const {
    return Rows(top).first(isNamed ? 0 : top.size() - sample.size());
  }
  /// Whether `row` has a cell in each required column, and none too many.
  bool isComplete(const Row &row) const;
  /// Whether both rows have as many cells, counting empty ones at their ends.
  bool lineUp(const Row &one, const Row &other) const;
  /// Whether a row of `sample` that differs from `row` has `name` as a value.
  bool isNameElsewhere(std::string_view name, const Row &row) const;

  char separator = ' ';
  /// Where each column of the shape is, counted from 0.
  std::vector<size_t> places;
  /// The header, if any, and the first rows of data. Their text is valid until
  /// `lines` moves on.
  const Row *header = nullptr;
  Rows sample;
  /// After `skipHeading`, the name of each column, by its place in the data. A
  /// comment gives these too if it is no `header` only since it moves nothing.
  Row columnNames;

  Row row;
  /// `row` gets no more cells than this.
  size_t cellLimit = maxColumns;

  /// A skipped line that may be data in a table of `Anything`, which only all
  /// of the values can show.
  struct Doubt {
    uint64_t line;
    std::string text;
    std::vector<std::string> values;

    auto fields() { return std::tie(line, text, values); }
  };
  /// The first repeat of the header, and the first line like "#a,b".
  std::optional<Doubt> repeat, comment;

private:
  // Table.cpp
  bool holdsValues(const Row &row);
  bool splitText(Row &row, std::string_view text);
  bool split(Row &row);
  bool splitAnything(Row &row);
  Result<std::string_view> joinQuotedLines(std::string_view line);
  bool isLikeHeading(std::string_view line) const;
  Result<bool> repeatsHeading();
  std::optional<Doubt> doubtRow();
  std::optional<Doubt> doubtComment();
  tl::unexpected<Error> explain() const;

  // TableHeading.cpp
  std::span<const size_t> requiredPlaces() const {
    return std::span(places).first(required);
  }
  std::optional<std::vector<size_t>> findColumns(const Row &row,
                                                 bool isHeader) const;
  void setPlaces(std::vector<size_t> found, size_t headerCells);
  void splitTop(std::string_view text, uint64_t line, char mark);
  void findHeader();
  void findHeaderInComment();
  double score();
  Status chooseSeparator(std::string_view text, uint64_t line);
  size_t countWordRows() const;
  bool holdsUnits(const Row &row) const;
  Status checkSkipped(const Row &row) const;
  Status placeUnnamedColumns();

  LineReader &lines;
  const TableShape &shape;
  TableFlags flags;
  size_t required;
  bool takesAnything;
  /// The fewest cells of a row, those up to the last of `places`, and the most.
  size_t minWidth = 0, extent = 0, maxWidth = 0;
  /// The heading and `sample`.
  std::vector<Row> top;
  /// The last comment above `top`.
  Row lastComment;
  bool isNamed = false;
  /// The last line above the data, and the first of the data if it may be a
  /// header instead.
  uint64_t headingEnd = 0, possibleHeader = 0;
  /// The skipped rows that a joined file may repeat.
  std::vector<std::string> headings;
  std::string joined;
  /// Why `TableShape::parse` first refused the row.
  Status cause;
};

/// Reads a file of `Names` or `Numbers`. `Result<T> parse(Record)` is also
/// tried on rows that are not taken; `Status take(T)` gets each that is.
Status readTable(const std::filesystem::path &path, TableShape shape,
                 auto parse, auto take, Progress progress = {},
                 const std::function<void(std::string_view)> &warn = {}) try {
  typename decltype(parse(std::declval<Record>()))::value_type value{};
  auto keep = [&](Record record) {
    return parse(record).map([&](auto found) { value = std::move(found); });
  };
  shape.parse = keep;
  // A further column may hold any character.
  VYRE_LET(lines, LineReader::open(path, std::move(progress),
                                   LineReader::TextCheck::FirstLineOnly));
  Table table(lines, shape);
  VYRE_TRY(table.survey());
  VYRE_TRY(table.skipHeading());
  for (const FileWarning &warning : lines.warnings)
    if (warn)
      warn(warning.message);
  for (std::string_view line; lines.next(line);) {
    if (!table.readPlain(line) || !keep(table.record())) {
      VYRE_LET(isData, table.read(line));
      if (!isData)
        continue;
    }
    if (Status status = take(value); !status)
      return lines.error(status.error().message);
  }
  return lines.status();
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

/// A `take` for `readTable`.
template <typename T>
auto appendTo(std::vector<T> &values) {
  return [&](const T &value) {
    values.push_back(value);
    return Status();
  };
}

/// Whether `heading` has one of `stems`, between which stand spaces. A stem is
/// what is left without case, punctuation and the words that go with any id:
/// "from" of "FromNodeId". Such a word alone is its own stem.
bool hasStem(std::string_view heading, std::string_view stems);

/// The usual stems above the ends of an edge, and above a lone column of ids.
inline constexpr std::string_view sourceStems[] = {"source src from caller",
                                                   "start origin u 1"};
inline constexpr std::string_view targetStems[] = {
    "target tgt dst dest destination to callee", "end sink v 2"};
inline constexpr std::string_view idStems =
    "node vertex name id source sources src from start seed seeds root roots";

} // namespace vyre::rt::detail

#endif // VYRE_IO_TABLE_H
