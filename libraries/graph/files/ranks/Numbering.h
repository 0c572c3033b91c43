//===- Numbering.h - Numbers the ids that the ranks hold --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each function is collective. It writes to `nodes` the node of each id in the
// rank's table, which it empties. Nodes get the numbers that one reader gives.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_GRAPH_FILES_RANKS_NUMBERING_H
#define VYRE_LIBRARIES_GRAPH_FILES_RANKS_NUMBERING_H

#include "libraries/graph/files/ranks/Pieces.h"
#include "libraries/graph/files/ranks/SpreadIds.h"

namespace vyre::rt::detail {

Result<SpreadIds> numberHeldIntegers(const Ranks &ranks, HeldEdges &held,
                                     std::vector<uint64_t> &nodes);

/// For ids of any kind. `whole` takes the warnings that are about no line.
Result<SpreadIds> numberHeldText(const Ranks &ranks, SharedInput &input,
                                 bool hasNames, FileMessages &whole,
                                 std::vector<uint64_t> &nodes);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_RANKS_NUMBERING_H
