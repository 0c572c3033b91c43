//===- SharedGraphFile.h - Reading among ranks ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_GRAPH_SHAREDGRAPHFILE_H
#define VYRE_RUNTIME_GRAPH_SHAREDGRAPHFILE_H

#include "Vyre/Runtime/Graph/EdgeShare.h"
#include "Vyre/Runtime/Graph/GraphFile.h"
#include "Vyre/Runtime/Ranks.h"

namespace vyre::rt {

namespace detail {
class SpreadIds;
} // namespace detail

/// A `GraphFile` of which each rank holds some edges and some ids. Nodes have
/// the same numbers. Functions that can fail are collective.
class SharedGraphFile {
public:
  /// `path` is what `readGraph` reads, or a folder of edge lists. Only rank 0
  /// needs a pipe or a compressed file. Weights are not read.
  static Result<SharedGraphFile> read(const Ranks &ranks,
                                      const std::filesystem::path &path,
                                      const GraphFileOptions &options = {});

  /// For `PartitionedGraph::build`. Its `nodeCount` is below the one here if
  /// declared nodes have no row. Take it after `resolve` and `readNodes`, which
  /// may add rows.
  EdgeShare share;
  GraphFormat format = GraphFormat::EdgeList;
  /// The same on all ranks.
  std::vector<GraphFileWarning> warnings;

  uint64_t nodeCount() const { return totalNodes; }
  /// If the file declares nodes that got no row, the rows that it did get,
  /// whose ids ascend. Any later row is an isolated node.
  std::optional<uint64_t> sparseRows() const;

  /// Each rank asks for the nodes that it wants.
  Result<std::vector<std::string>> idsOf(std::span<const uint64_t> nodes) const;
  /// As `GraphFile::resolve`, with the same `id` on all ranks.
  Result<uint64_t> resolve(std::string_view id);

  /// As the functions of these names for a `GraphFile`. Rank 0 reads the file,
  /// and all ranks get the sources.
  Result<std::vector<uint64_t>> readSources(const std::filesystem::path &path);
  Status readNodes(const std::filesystem::path &path);

private:
  explicit SharedGraphFile(Ranks ranks) : ranks(std::move(ranks)) {}
  /// The node, or why there is none.
  Result<Result<uint64_t>> lookUp(std::string_view id);

  Ranks ranks;
  std::shared_ptr<detail::SpreadIds> ids;
  uint64_t totalNodes = 0;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_SHAREDGRAPHFILE_H
