//===- Search.cpp - Reads the results of searches -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/Search.h"

#include "Vyre/Runtime/Support.h"

#include <algorithm>

namespace vyre::rt {
using detail::catchOutOfMemory;
using detail::invalid;

Result<BfsSummary> BfsResult::summarize() const {
  return catchOutOfMemory([&]() -> Result<BfsSummary> {
    constexpr size_t pieceSize = 1 << 18;
    BfsSummary summary;
    std::vector<uint32_t> piece;
    for (size_t first = 0; first < nodeDepths.size(); first += pieceSize) {
      piece.resize(std::min(pieceSize, nodeDepths.size() - first));
      VYRE_TRY(nodeDepths.download(piece, first));
      for (uint32_t depth : piece) {
        uint32_t counted = depth == unreached ? 0 : depth;
        summary.reached += depth != unreached;
        summary.maxDepth = std::max(summary.maxDepth, counted);
        summary.depthSum += counted;
      }
    }
    return summary;
  });
}

Result<std::vector<uint32_t>> BfsResult::pathTo(uint32_t node) const {
  if (node >= nodeDepths.size())
    return fail(invalid, "expected a node below ", nodeDepths.size(),
                " as the path's end, found ", node);
  if (nodeParents.empty())
    return fail(invalid, "a path needs parents; ask prepareBfs for them");
  return catchOutOfMemory([&]() -> Result<std::vector<uint32_t>> {
    VYRE_LET(depth, nodeDepths.get(node));
    if (depth == unreached)
      return std::vector<uint32_t>();
    if (depth >= nodeDepths.size())
      return fail(invalid, "the result holds no finished search");

    // Fetching one word from a GPU takes as long as fetching thousands.
    constexpr uint64_t wordsPerFetch = 4096;
    std::vector<uint32_t> all;
    if (depth * wordsPerFetch > nodeParents.size()) {
      all.resize(nodeParents.size());
      VYRE_TRY(nodeParents.download(all));
    }
    std::vector<uint32_t> path(depth + 1, node);
    for (uint32_t i = depth; i > 0; --i) {
      VYRE_LET(parent, path[i] < all.size() ? Result<uint32_t>(all[path[i]])
                                            : nodeParents.get(path[i]));
      path[i - 1] = parent;
    }
    return path;
  });
}

Result<std::vector<BfsSummary>> BfsBatchResult::summarize() const {
  return catchOutOfMemory([&]() -> Result<std::vector<BfsSummary>> {
    std::vector<uint32_t> counts(queries), depths(queries);
    std::vector<uint64_t> sums(queries);
    VYRE_TRY(reached.download(counts));
    VYRE_TRY(maxDepth.download(depths));
    VYRE_TRY(depthSum.download(sums));
    std::vector<BfsSummary> summaries(queries);
    for (uint32_t i = 0; i < queries; ++i)
      summaries[i] = {counts[i], depths[i], sums[i]};
    return summaries;
  });
}

Result<Words> BfsBatchResult::depthsOf(uint32_t query) const {
  if (query >= queries)
    return fail(invalid, "expected a query below ", queries, ", found ", query);
  if (depthBlocks.empty())
    return fail(invalid, "no depths were kept; ask prepareBfsBatch for them");
  return depthBlocks[query / queriesPerBlock].slice(
      size_t(query % queriesPerBlock) * nodes, nodes);
}

Result<std::vector<ReachSummary>> ReachResult::summarize() const {
  return catchOutOfMemory([&]() -> Result<std::vector<ReachSummary>> {
    VYRE_LET(hasChanged, changed.download());
    VYRE_LET(hasConverged, converged.download());
    VYRE_LET(counts, steps.download());
    std::vector<ReachSummary> summaries(counts.size());
    for (size_t i = 0; i < counts.size(); ++i)
      summaries[i] = {hasChanged[i] != 0, hasConverged[i] != 0, counts[i]};
    return summaries;
  });
}

} // namespace vyre::rt
