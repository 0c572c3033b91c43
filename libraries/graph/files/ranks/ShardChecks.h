//===- ShardChecks.h - Shards that may mean something else ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each shard is read by its own first rows. These refuse a folder whose shards,
// joined in one file, might be read in another way.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_GRAPH_FILES_RANKS_SHARDCHECKS_H
#define VYRE_LIBRARIES_GRAPH_FILES_RANKS_SHARDCHECKS_H

#include "libraries/graph/files/ranks/Pieces.h"

namespace vyre::rt::detail {

Status checkShardsAgree(std::span<const SharedInput::File> shards);

/// Among names, a header that the first shard lacks may be an edge. Refuses one
/// that has the name of a node, and warns of the others.
Status checkOwnHeaders(std::span<SharedInput::File> shards,
                       const WholeEdgeList &whole);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_RANKS_SHARDCHECKS_H
