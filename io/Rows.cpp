//===- Rows.cpp - The first rows of a table -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Rows.h"
#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::detail {

bool isRectangular(Rows rows) {
  return std::ranges::all_of(rows, [&](const Row &row) {
    return row.cells.size() == rows.front().cells.size();
  });
}

bool isUnbalanced(std::string_view text) {
  ptrdiff_t depth = 0;
  for (char c : text)
    depth +=
        (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
  return depth != 0;
}

std::string stemOf(std::string_view heading) {
  std::string stem = lowerCase(heading.substr(0, 64));
  std::erase_if(stem, [](char c) {
    return std::string_view(" _-.:").find(c) != std::string_view::npos;
  });
  for (std::string_view word : {"node", "vertex", "name", "id"})
    if (size_t at = stem.find(word); at != std::string::npos)
      stem.erase(at, word.size());
  return stem;
}

bool isSourceStem(std::string_view stem) {
  return isOneOf(stem, {"source", "src", "from", "caller"});
}

bool isTargetStem(std::string_view stem) {
  return isOneOf(
      stem, {"target", "tgt", "dst", "dest", "destination", "to", "callee"});
}

bool isIdHeading(std::string_view text) {
  std::string stem = stemOf(text);
  // "nodes" and "ids" leave only their plural.
  if (stem.empty() || stem == "s")
    return std::ranges::count_if(text, isLetter) > 1;
  return isOneOf(stem, {"source", "sources", "src", "from", "start", "seed",
                        "seeds", "root", "roots"});
}

std::optional<Columns> namedColumns(const Row &row, bool isHeader) {
  std::optional<size_t> source, target;
  for (bool weak : {false, true}) {
    if (weak && !isHeader)
      break;
    for (size_t column = 0; column < row.cells.size(); ++column) {
      std::string stem = stemOf(row[column]);
      if (!source && (weak ? isOneOf(stem, {"start", "origin", "u", "1"})
                           : isSourceStem(stem)))
        source = column;
      if (!target && (weak ? isOneOf(stem, {"end", "sink", "v", "2"})
                           : isTargetStem(stem)))
        target = column;
    }
  }
  // A header "0,1,2" only counts its columns.
  if (!source || !target || isNumber(row[*source]))
    return std::nullopt;
  return Columns{*source, *target};
}

bool holdsUnits(const Row &row) {
  auto isUnit = [](std::string_view cell) {
    return cell.starts_with('(') || cell.starts_with('[') ||
           stemOf(cell).empty();
  };
  return row[0] == row[1] || (isUnit(row[0]) && isUnit(row[1]));
}

} // namespace vyre::rt::detail
