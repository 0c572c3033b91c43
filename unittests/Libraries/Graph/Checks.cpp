//===- Checks.cpp - Compares searches with the references -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Checks.h"

#include <algorithm>

namespace vyre::test {
using namespace rt;

static std::string describe(const SearchLimits &limits) {
  return "mask " + std::to_string(limits.allowMask) + ", at most " +
         std::to_string(limits.maxSteps) + " steps";
}

testing::AssertionResult areParents(const Csr &graph, const Numbers &depths,
                                    const Numbers &parents,
                                    uint32_t allowMask) {
  std::vector<bool> isRight(graph.nodeCount());
  for (uint32_t node = 0; node < graph.nodeCount(); ++node) {
    if (depths[node] == unreached) {
      isRight[node] = parents[node] == unreached;
      continue;
    }
    if (depths[node] == 0)
      isRight[node] = parents[node] == node;
    for (uint32_t child : reference::neighbours(graph, node, allowMask))
      if (parents[child] == node && depths[child] == depths[node] + 1)
        isRight[child] = true;
  }
  size_t wrong =
      std::find(isRight.begin(), isRight.end(), false) - isRight.begin();
  if (wrong == isRight.size())
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "node " << wrong << " at depth " << depths[wrong]
         << " has the parent " << parents[wrong];
}

void checkBfs(const Csr &csr, const DeviceGraph &graph, BfsResult &result,
              const Numbers &sources, const SearchLimits &limits) {
  SCOPED_TRACE(describe(limits));
  unwrap(graph.bfs(sources, result, limits));
  Numbers depths = reference::depths(csr, sources, limits);
  ASSERT_TRUE(same(download(result.depths()), depths));
  BfsSummary summary = reference::summarize(depths);
  EXPECT_EQ(unwrap(result.summarize()), summary);
  if (result.parents().empty())
    return;

  Numbers parents = download(result.parents());
  ASSERT_TRUE(areParents(csr, depths, parents, limits.allowMask));
  for (uint32_t depth : {0u, summary.maxDepth, unreached}) {
    uint32_t end = std::ranges::find(depths, depth) - depths.begin();
    if (end == depths.size())
      continue;
    Numbers path;
    for (uint32_t node = end; depth != unreached && path.size() <= depth;
         node = parents[node])
      path.insert(path.begin(), node);
    EXPECT_TRUE(same(unwrap(result.pathTo(end)), path));
  }
}

void checkBfsBatch(const Csr &csr, const DeviceGraph &graph,
                   const Numbers &sources, bool withDepths,
                   const SearchLimits &limits, const BatchOptions &options) {
  SCOPED_TRACE(testing::Message()
               << sources.size() << " queries, strategy "
               << int(options.strategy) << ", " << describe(limits));
  BfsBatchResult result =
      unwrap(graph.prepareBfsBatch(sources.size(), withDepths));
  unwrap(graph.bfsBatch(sources, result, limits, options));
  std::vector<BfsSummary> summaries = unwrap(result.summarize());
  ASSERT_EQ(summaries.size(), sources.size());
  for (uint32_t query = 0; query < sources.size(); ++query) {
    Numbers depths = reference::depths(csr, {sources[query]}, limits);
    ASSERT_EQ(summaries[query], reference::summarize(depths)) << query;
    if (!withDepths)
      continue;
    ASSERT_TRUE(same(download(unwrap(result.depthsOf(query))), depths))
        << query;
  }
}

void checkClosure(const ReachResult &result,
                  const reference::Closure &expected) {
  EXPECT_TRUE(same(download(result.sets()), expected.sets));
  EXPECT_EQ(unwrap(result.summarize()), expected.summaries);
}

void checkExpansion(const Numbers &added, const Numbers &visitedBefore,
                    const Words &visited, const DeviceQueue &next) {
  Numbers after = bitsOf(added, visitedBefore.size() * 32);
  std::ranges::transform(after, visitedBefore, after.begin(), std::bit_or());
  EXPECT_TRUE(same(download(visited), after));
  ASSERT_EQ(download(next.length), Numbers{uint32_t(added.size())});

  // After an overflow, any distinct new nodes are right.
  Numbers slots = download(next.slots);
  auto end = slots.begin() + std::min(added.size(), slots.size());
  std::sort(slots.begin(), end);
  EXPECT_TRUE(std::includes(added.begin(), added.end(), slots.begin(), end));
  EXPECT_EQ(std::count(end, slots.end(), dirt), slots.end() - end);
}

Csr downloadSorted(const DeviceCsr &rows) {
  Csr graph{download(rows.offsets), download(rows.targets),
            download(rows.kinds)};
  return reference::transpose(reference::transpose(graph));
}

} // namespace vyre::test
