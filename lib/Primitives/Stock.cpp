//===- Stock.cpp - Primitives as whole programs ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Primitives/StockBuilder.h"
#include "Vyre/Primitives/Sets.h"

#include "llvm/ADT/StringExtras.h"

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

static void storeOne(ProgramBuilder &b, Words result, llvm::StringRef name,
                     U32 value) {
  requireLength(result, b.u32(1), name);
  result.store(0, value);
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
    storeOne(b, outputs.changed, "changed", result.changed().to<uint32_t>());
    storeOne(b, outputs.converged, "converged",
             result.converged.to<uint32_t>());
    storeOne(b, outputs.steps, "steps", result.steps);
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

static void buildScan(StockBuilder &b) {
  Words values = b.buffer("values", Read), sums = b.buffer("sums", Write);
  Words total = b.buffer("total", Write);
  storeOne(b, total, "the total", exclusiveScan(b, values, sums));
}

static void buildBitsetCombine(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset lhs{b.buffer("lhs", Read)}, rhs{b.buffer("rhs", Read)};
  Bitset result{b.buffer("result", Write)};
  // In the order of `SetOperation`.
  auto operation = static_cast<SetOperation>(
      b.choice("operation",
               {"union", "intersection", "difference", "symmetric_difference"})
          .value_or(0));
  combineBits(b, operation, lhs, rhs, result, size);
}

static void buildBitsetComplement(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset bits{b.buffer("bits", Read)};
  complementBits(b, bits, {b.buffer("result", Write)}, size);
}

static void buildBitsetCount(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset bits{b.buffer("bits", Read)};
  Words count = b.buffer("count", Write);
  storeOne(b, count, "the count", countBits(b, bits, size));
}

static void buildBitsetToQueue(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset bits{b.buffer("bits", Read)};
  Queue queue{b.buffer("queue", Write), b.buffer("queue_len", ReadWrite)};
  bitsetToQueue(b, bits, size, queue);
  b.trapIfPartial([&] { return queue.counter[0] > queue.capacity(); },
                  "'queue' is too short for the members");
}

static void buildQueueToBitset(StockBuilder &b) {
  U32 size = b.number("size");
  Queue queue{b.buffer("queue", Read), b.buffer("queue_len", Read)};
  queueToBitset(b, queue, {b.buffer("bits", ReadWrite)}, size);
}

constexpr StockEntry graphStock[] = {
    {"bfs", buildBfs},
    {"bfs_batch", buildBfsBatch},
    {"bitset_combine", buildBitsetCombine},
    {"bitset_complement", buildBitsetComplement},
    {"bitset_count", buildBitsetCount},
    {"bitset_to_queue", buildBitsetToQueue},
    {"likely_parents", buildLikelyParents},
    {"nonempty_rows", buildNonEmptyRows},
    {"queue_expand", buildQueueExpand},
    {"queue_to_bitset", buildQueueToBitset},
    {"reach", buildReach},
    {"reach_batch", buildReachBatch},
    {"scan", buildScan},
    {"transpose", buildTranspose},
};

static auto getStock() {
  return llvm::concat<const StockEntry>(graphStock, getEGraphStock(),
                                        getIfdsStock());
}

llvm::SmallVector<llvm::StringRef> vyre::getStockPrimitives() {
  llvm::SmallVector<llvm::StringRef> names;
  for (const StockEntry &entry : getStock())
    names.push_back(entry.first);
  llvm::sort(names);
  return names;
}

mlir::FailureOr<ProgramOp> vyre::buildStockPrimitive(mlir::ModuleOp module,
                                                     llvm::StringRef name,
                                                     const Settings &settings) {
  for (auto [known, build] : getStock()) {
    if (known != name)
      continue;
    StockBuilder b(module, name, settings);
    build(b);
    mlir::FailureOr<ProgramOp> program = b.finishStock();
    if (failed(program))
      b.getProgram().erase();
    return program;
  }
  return emitError(module.getLoc(), "expected a primitive among ")
         << llvm::join(getStockPrimitives(), ", ") << ", found '" << name
         << "'";
}
