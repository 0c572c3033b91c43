//===- Rows.h - The first rows of a table -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_ROWS_H
#define VYRE_IO_ROWS_H

#include "io/Cells.h"
#include "io/Numbers.h"

#include <span>

namespace vyre::rt::detail {

struct Row {
  /// The number of its first line.
  uint64_t line;
  std::string_view text;
  std::vector<Cell> cells;

  std::string_view operator[](size_t column) const {
    return column < cells.size() ? cells[column].text : std::string_view();
  }
  bool hasTwoIds() const { return !(*this)[0].empty() && !(*this)[1].empty(); }
  bool hasNumericId() const {
    return isNumber((*this)[0]) || isNumber((*this)[1]);
  }
};

using Rows = std::span<const Row>;

/// Counted from 0.
struct Columns {
  size_t source = 0;
  size_t target = 1;
};

/// The rows above the data.
struct Heading {
  size_t rows = 0;
  /// Which of them names the columns.
  std::optional<size_t> header;
};

bool isRectangular(Rows rows);

/// Whether the brackets of `text` do not pair up, as in "f(a".
bool isUnbalanced(std::string_view text);

/// What is left of a heading without case, punctuation and the words that go
/// with any id: "from" of "FromNodeId".
std::string stemOf(std::string_view heading);

/// Whether a heading with this stem surely means that end of an edge.
bool isSourceStem(std::string_view stem);
bool isTargetStem(std::string_view stem);

/// Whether `text` is a usual heading of a column of ids, such as "Source ID".
bool isIdHeading(std::string_view text);

/// The columns that a row calls source and target. Some words count only in a
/// row that `isHeader` anyway, since nodes are often named so.
std::optional<Columns> namedColumns(const Row &row, bool isHeader);

/// Whether `row` starts like a row of units: "int,int" or "(from),(to)".
bool holdsUnits(const Row &row);

} // namespace vyre::rt::detail

#endif // VYRE_IO_ROWS_H
