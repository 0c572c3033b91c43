//===- Stock.cpp - Primitives as whole programs ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/Stock.h"
#include "Vyre/Primitives/Frontier.h"
#include "libraries/graph/kernels/PartitionStock.h"

using namespace vyre;
using namespace vyre::detail;
using enum Access;

// Arguments are declared one statement at a time, or in braces, since C++
// leaves the order of a call's arguments open.

static Graph declareGraph(StockBuilder &b, bool withMask = true) {
  Graph graph{b.number("node_count"), b.buffer("offsets", Read),
              b.buffer("targets", Read), b.optionalBuffer("kinds", Read)};
  if (graph.kinds.exists() && withMask)
    graph.allowMask = b.number("allow_mask");
  graph.validated = b.flag("validated", false);
  return graph;
}

static Search declareSearch(StockBuilder &b, bool pullsByDefault) {
  Search search{declareGraph(b), b.number("max_steps")};
  if (!b.flag("pull", pullsByDefault))
    return search;
  Graph reversed = search.graph;
  reversed.offsets = b.buffer("reverse_offsets", Read);
  reversed.targets = b.buffer("reverse_targets", Read);
  if (reversed.kinds.exists())
    reversed.kinds = b.buffer("reverse_kinds", Read);
  search.reversed = {reversed, {b.buffer("reverse_nonempty", Read)}};
  return search;
}

static Search declareSingleSearch(StockBuilder &b, bool pullsByDefault) {
  Search search = declareSearch(b, pullsByDefault);
  if (search.reversed && b.flag("likely", false))
    search.reversed->likely = b.buffer("reverse_likely", Read);
  return search;
}

static U32 declareStrategy(StockBuilder &b) {
  std::optional<unsigned> fixed =
      b.choice("strategy", {"automatic", "shared", "tasks", "argument"});
  return fixed == 3u ? b.argument<uint32_t>("strategy")
                     : b.u32(fixed.value_or(0));
}

static ReachOutputs declareReachOutputs(StockBuilder &b) {
  return {b.buffer("changed", Write), b.buffer("converged", Write),
          b.buffer("steps", Write)};
}

static void buildBfs(StockBuilder &b) {
  Search search = declareSingleSearch(b, /*pullsByDefault=*/true);
  Words sources = b.buffer("sources", Read), depths = b.buffer("depths", Write);
  bfs(b, search, sources, depths, b.optionalBuffer("parents", Write));
}

static void buildBfsBatch(StockBuilder &b) {
  Search search = declareSearch(b, /*pullsByDefault=*/true);
  Words sources = b.buffer("sources", Read);
  BfsOutputs outputs{b.buffer("reached", ReadWrite),
                     b.buffer("max_depth", Write),
                     b.buffer<uint64_t>("depth_sum", ReadWrite),
                     b.optionalBuffer("depths", Write)};
  bfsBatch(b, search, sources, outputs, declareStrategy(b));
}

static void buildReach(StockBuilder &b) {
  Search search = declareSingleSearch(b, /*pullsByDefault=*/false);
  Bitset from{b.buffer("frontier_in", Read)};
  Bitset to{b.buffer("frontier_out", ReadWrite)};
  ReachOutputs outputs = declareReachOutputs(b);
  b.when(search.graph.nodes != 0, [&] {
    SearchResult result = reach(b, search, from, to);
    b.storeOne(outputs.changed, "changed", result.changed().to<uint32_t>());
    b.storeOne(outputs.converged, "converged", result.converged.to<uint32_t>());
    b.storeOne(outputs.steps, "steps", result.steps);
  });
}

static void buildReachBatch(StockBuilder &b) {
  Search search = declareSearch(b, /*pullsByDefault=*/false);
  U32 queries = b.number("queries");
  Words from = b.buffer("frontier_in", Read),
        to = b.buffer("frontier_out", Write);
  ReachOutputs outputs = declareReachOutputs(b);
  reachBatch(b, search, queries, from, to, outputs, declareStrategy(b));
}

static void buildQueueExpand(StockBuilder &b) {
  Queue active{b.sizedBuffer("active_queue", Read, "active_capacity"),
               b.buffer("active_len", Read)};
  Graph graph = declareGraph(b);
  Bitset visited{b.buffer("visited", ReadWrite)};
  Queue next{b.sizedBuffer("next_queue", ReadWrite, "next_capacity"),
             b.buffer("next_len", ReadWrite)};
  // In the order of `Schedule`.
  auto schedule = static_cast<Schedule>(
      b.choice("schedule", {"balanced", "thread", "team"}).value_or(0));
  if (schedule == Schedule::Team) {
    // Workgroups of 256 hold eight teams.
    constexpr uint32_t maxTeams = 65536;
    b.make<DefaultGridOp>(
        mlir::ValueRange{ceilDiv(min(active.capacity(), maxTeams), 8)});
  }
  expandQueue(b, graph, active, visited, next, schedule);
}

static void buildTranspose(StockBuilder &b) {
  Graph graph = declareGraph(b, /*withMask=*/false);
  Words offsets = b.buffer("reverse_offsets", Write);
  Words targets = b.buffer("reverse_targets", Write);
  transpose(b, graph, offsets, targets,
            graph.kinds.exists() ? b.buffer("reverse_kinds", Write) : Words());
}

static void buildNonEmptyRows(StockBuilder &b) {
  U32 nodes = b.number("node_count");
  Words offsets = b.buffer("offsets", Read);
  findNonEmptyRows(b, nodes, offsets, {b.buffer("nonempty", ReadWrite)});
}

static void buildLikelyParents(StockBuilder &b) {
  Graph reversed{b.number("node_count"), b.buffer("reverse_offsets", Read),
                 b.buffer("reverse_targets", Read)};
  reversed.validated = b.flag("validated", false);
  findLikelyParents(b, reversed, b.buffer("reverse_likely", Write));
}

llvm::ArrayRef<StockEntry> vyre::detail::getGraphStock() {
  static constexpr StockEntry stock[] = {
      {"bfs", buildBfs},
      {"bfs_batch", buildBfsBatch},
      {"exchange_gather", buildExchangeGather},
      {"exchange_merge", buildExchangeMerge},
      {"exchange_pack", buildExchangePack},
      {"likely_parents", buildLikelyParents},
      {"nonempty_rows", buildNonEmptyRows},
      {"partition_bfs", buildPartitionBfs},
      {"partition_components", buildPartitionComponents},
      {"partition_pagerank", buildPartitionPageRank},
      {"queue_expand", buildQueueExpand},
      {"reach", buildReach},
      {"reach_batch", buildReachBatch},
      {"transpose", buildTranspose},
  };
  return stock;
}
