//===- NodeFile.cpp - Nodes, as users write them --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Cells.h"
#include "io/Numbers.h"
#include "io/Rows.h"
#include "io/Text.h"
#include "libraries/ifds/files/Fields.h"

#include <algorithm>
#include <functional>
#include <span>

namespace vyre::rt::ifds {
using namespace rt::detail;
using namespace ifds::detail;

/// `text` is for messages.
static Result<uint32_t> resolve(const Problem &problem, const Fields &fields,
                                std::string_view text) {
  uint32_t numbers[3];
  for (size_t i = 0; i < 3; ++i) {
    std::optional<int64_t> number =
        fields.size() == 3 ? parseInteger(fields[i]) : std::nullopt;
    if (!number || *number < 0 || *number > UINT32_MAX)
      return fail(ErrorKind::InvalidArgument,
                  "expected a node as the numbers proc,block,fact, ", "found ",
                  quote(text));
    numbers[i] = *number;
  }
  return problem.layout.numberOf({numbers[0], numbers[1], numbers[2]});
}

static Result<uint32_t> resolve(const LabelledFile &file, const Fields &fields,
                                std::string_view text) {
  std::optional<int64_t> id =
      fields.size() == 1 ? parseInteger(fields[0]) : std::nullopt;
  if (!id)
    return fail(ErrorKind::InvalidArgument, "expected one integer id, found ",
                quote(text));
  auto found = std::ranges::lower_bound(file.ids, *id);
  if (found == file.ids.end() || *found != *id)
    return fail(ErrorKind::InvalidArgument, "the graph has no node ", *id);
  return found - file.ids.begin();
}

static Fields fieldsOf(std::string_view text) {
  Fields fields;
  splitFields(text, fields);
  return fields;
}

Result<uint32_t> findNode(const Problem &problem, std::string_view text) {
  return resolve(problem, fieldsOf(text), text);
}

Result<uint32_t> findNode(const LabelledFile &file, std::string_view text) {
  return resolve(file, fieldsOf(text), text);
}

/// Whether `below` has a cell for each of `heading`, as a row of units does.
/// Spaces do not count, since a title has those too.
static bool linesUp(const Heading &heading, const Heading &below) {
  return std::ranges::any_of(allSeparators, [&](char separator) {
    auto count = std::ranges::count(heading.line, separator);
    return separator != ' ' && count != 0 &&
           count == std::ranges::count(below.line, separator);
  });
}

/// The heading that names all `columns`, or an empty one.
static Heading findHeader(std::span<const Heading> headings,
                          const Fields &columns) {
  Heading header;
  for (const Heading &heading : headings)
    if (std::ranges::all_of(columns,
                            std::bind_front(&Heading::names, heading)) &&
        (&heading == &headings.back() || linesUp(heading, headings.back())))
      header = heading;
  return header;
}

/// The fields of `row` in `columns`, if it has them all.
static Fields pick(const Fields &row, const Heading &header,
                   const Fields &columns) {
  Fields picked;
  for (std::string_view column : columns) {
    size_t at = std::ranges::find(header.words, column) - header.words.begin();
    if (at >= std::min(header.words.size(), row.size()))
      return row;
    picked.push_back(row[at]);
  }
  return picked;
}

namespace {
/// A file with more columns than those of a node. The others may be empty or
/// hold any text, so its rows are split as CSV.
struct Table {
  char separator;
  std::vector<size_t> places;
};
} // namespace

static std::optional<Table> findTable(std::string_view header,
                                      const Fields &columns) {
  std::vector<Cell> cells;
  auto headingOf = [](const Cell &cell) { return lowerCase(cell.text); };
  for (char separator : allSeparators) {
    splitCells(header, separator, maxColumns, cells);
    Table table{separator};
    for (std::string_view column : columns)
      table.places.push_back(std::ranges::find(cells, column, headingOf) -
                             cells.begin());
    if (cells.size() > columns.size() &&
        std::ranges::max(table.places) < cells.size())
      return table;
  }
  return std::nullopt;
}

static Result<Fields> pick(RowReader &reader, const Table &table) {
  if (CellScanner::endsInQuotes(reader.line, table.separator)) {
    VYRE_LET(row, reader.lines.joinQuotedLines(reader.line, table.separator));
    VYRE_TRY(reader.lines.refuseHiddenRows(row, table.separator));
    reader.line = row;
  }
  std::vector<Cell> cells;
  splitCells(reader.line, table.separator, maxColumns, cells);
  // A node that was added by hand need not follow the table.
  if (cells.size() == 1)
    return fieldsOf(reader.line);
  Fields picked;
  for (size_t place : table.places)
    if (place < cells.size())
      if (Fields fields = fieldsOf(cells[place].text); fields.size() == 1)
        picked.push_back(fields[0]);
  return picked;
}

/// Whether `heading`, which no header follows, may be a node that is written in
/// names or with a slip. `row` is the first of the data.
static bool mayBeNode(const Heading &heading, const Fields &columns,
                      std::string_view row) {
  const std::vector<std::string> &words = heading.words;
  if (words.size() != columns.size())
    return false;
  if (words.size() == 1)
    return !isIdHeading(words[0]) &&
           !isOneOf(words[0], {"target", "targets", "sink", "sinks"});
  auto isAbout = [](std::string_view word, std::string_view column) {
    return word.starts_with(column);
  };
  // Spaces alone part the words of a title.
  auto hasSeparator = [](std::string_view line) {
    return line.find_first_of("\t,;|") != line.npos;
  };
  return !std::ranges::equal(words, columns, isAbout) &&
         (hasSeparator(heading.line) || !hasSeparator(row));
}

static Result<std::vector<uint32_t>>
readColumns(const std::filesystem::path &path, const auto &input,
            const Fields &columns, const ReadOptions &options) try {
  VYRE_LET(reader, RowReader::open(path, options));
  std::vector<uint32_t> nodes;
  bool hasRow = reader.next();
  Heading header = findHeader(reader.headings, columns);
  std::optional<Table> table = findTable(header.line, columns);
  for (const Heading &heading : reader.headings)
    if (hasRow && header.words.empty() &&
        mayBeNode(heading, columns, reader.line))
      return reader.refuse(heading, "a node in numbers");
  for (; hasRow; hasRow = reader.next()) {
    VYRE_LET(fields, table ? pick(reader, *table)
                           : pick(reader.fields, header, columns));
    Result<uint32_t> node = resolve(input, fields, reader.line);
    if (!node)
      return reader.lines.error(node.error().message);
    nodes.push_back(*node);
  }
  VYRE_TRY(reader.lines.status());
  if (nodes.empty() && header.words.empty() && !reader.headings.empty() &&
      !reader.headings.back().names(columns[0]))
    return reader.lines.errorAt(0, "expected a node in numbers on each line, "
                                   "found only words");
  return nodes;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

Result<std::vector<uint32_t>> readNodes(const std::filesystem::path &path,
                                        const Problem &problem,
                                        const ReadOptions &options) {
  return readColumns(path, problem, {"proc", "block", "fact"}, options);
}

Result<std::vector<uint32_t>> readNodes(const std::filesystem::path &path,
                                        const LabelledFile &file,
                                        const ReadOptions &options) {
  return readColumns(path, file, {"node"}, options);
}

} // namespace vyre::rt::ifds
