//===- EdgeChecks.h - Tables that are no edge lists -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// These look at the first rows. They only refuse, and never change what is
// read.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_GRAPH_FILES_EDGECHECKS_H
#define VYRE_LIBRARIES_GRAPH_FILES_EDGECHECKS_H

#include "io/Table.h"

namespace vyre::rt::detail {

/// Refuses an adjacency matrix and an adjacency list. Rows of up to three cells
/// are left to the checks of their weights, if it `readsWeights`.
Status checkIsEdgeList(const LineReader &lines, const Table &table,
                       bool readsWeights);

/// Whether the cell at `place` is of the same kind as the second of `row`.
bool mayBeNeighbour(const Row &row, size_t place);

/// Whether `cell` calls an edge directed or undirected, as Gephi does.
bool isDirection(std::string_view cell);

/// The error for a `row` that may list several neighbours of a node.
tl::unexpected<Error> mayListNeighbours(const FileMessages &lines,
                                        const Row &row);

/// Refuses a first edge that may be a title or a header.
Status checkFirstEdge(const LineReader &lines, const Table &table);

/// Refuses ids that the separator has cut inside their brackets.
Status checkIdsAreWhole(const LineReader &lines, const Table &table);

/// The number of edges that the first row declares, if it can be a line of
/// sizes, "NODES EDGES" or "ROWS COLUMNS ENTRIES", for the rows below. If those
/// `mayGoOn` in another file, any number of them will do.
std::optional<uint64_t> findDeclaredEdges(Rows data, bool mayGoOn = false);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_EDGECHECKS_H
