//===- TableChecks.h - Tables that would be misread -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each check looks at the first rows, and refuses a file whose layout is in
// doubt, unless an option has settled that doubt.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_GRAPH_FILES_TABLECHECKS_H
#define VYRE_LIBRARIES_GRAPH_FILES_TABLECHECKS_H

#include "Vyre/Runtime/Graph/GraphFile.h"
#include "io/LineReader.h"
#include "io/Rows.h"

namespace vyre::rt::detail {

/// Refuses an adjacency matrix and an adjacency list.
Status checkIsEdgeList(const LineReader &lines, Rows rows, Heading heading,
                       char separator);

/// Refuses a row of `heading` that may be an edge, and a first edge that may be
/// a heading.
Status checkHeading(const LineReader &lines, Rows rows, Heading heading,
                    char separator, const GraphFileOptions &options);

/// Refuses ids that the separator has cut inside their brackets.
Status checkIdsAreWhole(const LineReader &lines, Rows data, Columns columns);

/// The number of edges that the first row declares, if it can be a line of
/// sizes, "NODES EDGES" or "NODES NODES EDGES", for the rows below.
std::optional<uint64_t> findDeclaredEdges(Rows data);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_TABLECHECKS_H
