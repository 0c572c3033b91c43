//===- TableLayout.h - How an edge list is laid out -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_TABLELAYOUT_H
#define VYRE_LIBRARIES_GRAPH_FILES_TABLELAYOUT_H

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/LineReader.h"
#include "io/Rows.h"

namespace vyre::rt::detail {

struct TableLayout {
  char separator = ' ';
  Columns columns;
  /// The header row, if no edge can look like it. Joined files repeat it.
  std::string header;
  /// The column that calls each edge "directed" or "undirected".
  std::optional<size_t> directionColumn;
  /// What the first row, at `firstLine`, declares if it is a line of sizes.
  std::optional<uint64_t> declaredEdges;
  uint64_t firstLine = 0;
};

/// Works the layout out from the first rows, and moves `lines` past the title
/// and the header.
Result<TableLayout> readTableLayout(LineReader &lines,
                                    const GraphFileOptions &options);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_TABLELAYOUT_H
