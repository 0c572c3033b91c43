//===- Sources.cpp - Files of one id a line -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/Cells.h"
#include "io/LineReader.h"
#include "io/Rows.h"
#include "io/Text.h"

namespace vyre::rt {

using namespace detail;

namespace {
/// Where a table with a header keeps its ids.
struct IdColumn {
  char separator;
  size_t index;
  bool isAlone;
};
} // namespace

/// The one column of ids that `line` names, if it is a header.
static std::optional<IdColumn> parseHeader(std::string_view line) {
  size_t at = line.find_first_of("\t;,");
  char separator = at == std::string_view::npos ? ',' : line[at];
  std::vector<Cell> cells;
  splitCells(line, separator, maxColumns, cells);
  auto holdsIds = [](const Cell &cell) { return isIdHeading(cell.text); };
  if (std::ranges::count_if(cells, holdsIds) != 1)
    return std::nullopt;
  size_t index = std::ranges::find_if(cells, holdsIds) - cells.begin();
  return IdColumn{separator, index, cells.size() == 1};
}

static std::string cellOf(std::string_view line, IdColumn column) {
  std::vector<Cell> cells;
  splitCells(line, column.separator, column.index + 1, cells);
  cells.resize(column.index + 1);
  std::string storage;
  return std::string(cells.back().unescaped(storage));
}

/// The id in a line that a spreadsheet or a person dressed up: with quotes,
/// trailing separators or a comment.
static std::string bareId(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('"'))
    line = line.substr(0, std::min(line.find(" #"), line.find("\t#")));
  line = line.substr(0, line.find_last_not_of(" \t,;") + 1);
  std::vector<Cell> cells;
  splitCells(line, '\t', 2, cells);
  std::string storage;
  bool isOneCell = cells.size() == 1 && !cells[0].malformed;
  return std::string(isOneCell ? cells[0].unescaped(storage) : line);
}

Result<std::vector<uint32_t>> readSources(const std::filesystem::path &path,
                                          GraphFile &graph) try {
  VYRE_LET(lines, LineReader::open(path));
  std::vector<uint32_t> nodes;
  std::optional<IdColumn> header;
  // A first line that is no id is a title if a header follows it.
  Status title;
  for (std::string_view line; lines.next(line);) {
    // A name may look like anything else, so the whole line is tried first.
    if (std::optional<uint32_t> node =
            line.empty() ? std::nullopt : graph.find(line)) {
      VYRE_TRY(title);
      nodes.push_back(*node);
      continue;
    }
    if (holdsNoData(line) || (nodes.empty() && isSeparatorLine(line))) {
      lines.skip(line);
      continue;
    }
    bool isTable = header && !header->isAlone;
    std::string id = isTable ? cellOf(line, *header) : bareId(line);
    Result<uint32_t> node = graph.resolve(id);
    if (node) {
      VYRE_TRY(title);
      nodes.push_back(*node);
      continue;
    }
    if (nodes.empty() && !header) {
      header = parseHeader(line);
      if (header) {
        title = {};
        continue;
      }
    }
    VYRE_TRY(title);
    bool isSeveral = !isTable && id.find_first_of(" \t,;") != std::string::npos;
    title = lines.error(node.error().message,
                        isSeveral ? "; the file must hold one id a line" : "");
    if (header || !nodes.empty())
      break;
  }
  VYRE_TRY(title);
  VYRE_TRY(lines.status());
  if (nodes.empty())
    return lines.errorAt(0, "the file holds no ids");
  return nodes;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt
