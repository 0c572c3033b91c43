//===- Search.h - Options and results of graph searches ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A result is a handle to device buffers. `DeviceGraph` prepares it, and each
// search that is given it overwrites them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_GRAPH_SEARCH_H
#define VYRE_RUNTIME_GRAPH_SEARCH_H

#include "Vyre/Runtime/Primitives.h"

namespace vyre::rt {

/// The depth and the parent of a node that was not reached.
constexpr uint32_t unreached = UINT32_MAX;

struct SearchLimits {
  /// In a graph with kinds, only arcs whose kind has one of these bits count.
  uint32_t allowMask = UINT32_MAX;
  uint32_t maxSteps = UINT32_MAX;
};

enum class BatchStrategy {
  /// Shared, until the graph turns out to be deep.
  Automatic,
  /// 64 queries share a traversal.
  Shared,
  /// Each query is a task of one workgroup.
  Tasks,
};

struct BatchOptions {
  BatchStrategy strategy = BatchStrategy::Automatic;
  /// The most queries in one launch; 0 sets no limit.
  uint32_t batchSize = 0;
};

/// Who visits a row: as many as its length asks for, one invocation, or 32.
enum class Schedule { Balanced, Thread, Team };

struct BfsSummary {
  /// Sources included.
  uint32_t reached = 0;
  uint32_t maxDepth = 0;
  uint64_t depthSum = 0;
  bool operator==(const BfsSummary &) const = default;
};

class BfsResult {
public:
  /// An element for each node.
  const Words &depths() const { return nodeDepths; }
  /// Empty unless asked for. A source is its own parent.
  const Words &parents() const { return nodeParents; }

  /// Downloads the depths.
  Result<BfsSummary> summarize() const;
  /// A shortest path from a source to `node`, both included, or nothing if it
  /// was not reached. Needs parents.
  Result<std::vector<uint32_t>> pathTo(uint32_t node) const;

private:
  friend class DeviceGraph;
  Words sources, nodeDepths, nodeParents;
};

class BfsBatchResult {
public:
  /// One for each source of the last search.
  Result<std::vector<BfsSummary>> summarize() const;
  /// An element for each node. Needs depths.
  Result<Words> depthsOf(uint32_t query) const;

private:
  friend class DeviceGraph;
  uint32_t nodes = 0, queries = 0;
  Words sources, reached, maxDepth;
  Buffer<uint64_t> depthSum;
  /// Each holds the rows of `queriesPerBlock` queries, or of the last ones.
  std::vector<Words> depthBlocks;
  uint32_t queriesPerBlock = UINT32_MAX;
};

struct ReachSummary {
  /// A step added a node.
  bool changed = false;
  /// A step ran and added nothing.
  bool converged = false;
  /// The steps that ran, a last one that added nothing included.
  uint32_t steps = 0;
  bool operator==(const ReachSummary &) const = default;
};

class ReachResult {
public:
  /// A bitset for each query, one after another.
  const Words &sets() const { return closedSets; }
  /// One for each query.
  Result<std::vector<ReachSummary>> summarize() const;

private:
  friend class DeviceGraph;
  Words closedSets, changed, converged, steps;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_SEARCH_H
