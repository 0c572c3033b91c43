//===- Stock.cpp - IFDS primitives as whole programs ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/Stock.h"
#include "Vyre/Primitives/Ifds.h"
#include "Vyre/Primitives/PointsTo.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;
using namespace vyre::detail;
using enum Access;

static ifds::Labels declareLabels(StockBuilder &b, Access access) {
  return {b.buffer<uint8_t>("edge_kinds", access),
          b.buffer("edge_sites", access)};
}

static void buildExplode(StockBuilder &b) {
  ifds::Problem problem{b.number("procs"), b.buffer("blocks", Read),
                        b.buffer("facts", Read)};
  bool hasFlow = b.flag("flow", true), hasCalls = b.flag("calls", true);
  auto declare = [&](llvm::StringRef table, const char *field, Words &column) {
    bool isOfCalls = table == "call" || table == "return" || table == "pair";
    if (isOfCalls ? hasCalls : hasFlow || table != "flow")
      column = b.buffer((table + "_" + field).str(), Read);
  };
  rt::ifds::forEachColumn(declare, problem.tables);
  Words rowPtr = b.buffer("row_ptr", Write);
  Words colIdx = b.buffer("col_idx", ReadWrite);
  ifds::Labels labels = hasCalls ? declareLabels(b, ReadWrite) : ifds::Labels();
  Buffer<uint64_t> counts = b.buffer<uint64_t>("counts", Write);

  requireLength(counts, b.u32(3), "the counts");
  ifds::ExplodeResult result = explode(b, problem, rowPtr, colIdx, labels);
  counts.store(0, result.nodes);
  counts.store(1, result.edges);
  counts.store(2, result.skipped.to<uint64_t>());
  b.when(counts.size() > 3, [&] { counts.store(3, result.calls); });

  // Empty outputs ask for the sizes.
  auto isShort = [&] {
    U32 room = colIdx.size();
    if (hasCalls)
      room = b.select(labels.kinds.size() == 0, room,
                      min(room, min(labels.kinds.size(), labels.sites.size())));
    Bool lacksRows = result.nodes >= rowPtr.size().to<uint64_t>();
    return ((rowPtr.size() != 0) & lacksRows) |
           ((colIdx.size() != 0) &
            (lacksRows | (result.edges > room.to<uint64_t>())));
  };
  b.trapIfPartial(isShort, "an output is too short for the supergraph");
  b.trapIfPartial([&] { return result.skipped != 0; },
                  "a rule or an edge is out of range");
}

static Graph declareRows(StockBuilder &b) {
  Graph graph{b.number("node_count"), b.buffer("row_ptr", Read),
              b.buffer("col_idx", Read)};
  graph.validated = b.flag("validated", false);
  return graph;
}

static ifds::Supergraph declareSupergraph(StockBuilder &b) {
  return {declareRows(b), declareLabels(b, Read)};
}

static void buildSearch(StockBuilder &b) {
  Graph graph = declareRows(b);
  Words seeds = b.buffer("seeds", Read);
  Bitset reached{b.buffer("reached", ReadWrite)};
  ifds::search(b, graph, seeds, reached, b.buffer("parents", Write));
}

static ifds::CallIndex declareIndex(StockBuilder &b, Access access) {
  return {b.buffer<uint64_t>("calls", access), b.buffer("call_table", access)};
}

static void buildIndexCalls(StockBuilder &b) {
  ifds::Supergraph supergraph = declareSupergraph(b);
  ifds::CallIndex index = declareIndex(b, ReadWrite);
  Words count = b.buffer("call_count", Write);
  requireLength(count, b.u32(1), "the count");
  U32 calls = indexCalls(b, supergraph, index), room = index.calls.size();
  count.store(0, calls);
  b.trapIfPartial([&] { return (room != 0) & (room != calls); },
                  "'calls' must be empty or have an element for each call");
}

static ifds::Tabulation declareLogs(StockBuilder &b, Words progress,
                                    const std::string &prefix, Access access) {
  return {progress, b.buffer<uint64_t>(prefix + "steps", access),
          b.buffer(prefix + "contexts", access),
          b.buffer<uint64_t>(prefix + "exits", access),
          b.buffer<uint64_t>(prefix + "summaries", access)};
}

static void buildCopyLogs(StockBuilder &b) {
  Words progress = b.buffer("progress", Read);
  ifds::Tabulation from = declareLogs(b, progress, "old_", Read);
  copyLogs(b, from, declareLogs(b, progress, "", Write));
}

static void buildSolve(StockBuilder &b) {
  ifds::Supergraph supergraph = declareSupergraph(b);
  ifds::CallIndex index = declareIndex(b, Read);
  Words seeds = b.buffer("seeds", Read);
  Bool unbalanced = b.number("unbalanced") != 0;
  ifds::Tabulation state =
      declareLogs(b, b.buffer("progress", ReadWrite), "", ReadWrite);
  state.slots = b.number("slots");
  Bool isDone = solve(b, supergraph, index, seeds, unbalanced, state,
                      {b.buffer("reached", ReadWrite)});
  b.trapIfPartial(
      [&] { return !isDone; },
      "the logs or 'slots' are too small, so 'reached' is unwritten");
}

static points_to::State declarePointsTo(StockBuilder &b) {
  points_to::State state;
  bool isValidated = b.flag("validated", false);
  state.forEachBuffer([&]<typename T>(const char *name, Buffer<T> &buffer,
                                      bool isInput) {
    buffer =
        b.buffer<T>(name, isInput ? Read : ReadWrite).unchecked(isValidated);
  });
  state.nodeCount = b.argument<uint32_t>("node_count");
  state.freshCount = b.argument<uint32_t>("fresh_count");
  state.edgeCount = b.argument<uint32_t>("edge_count");
  state.offerCount = b.argument<uint32_t>("offer_count");
  state.activeEdgeCount = b.argument<uint32_t>("active_edge_count");
  state.coreNodeCount = b.argument<uint32_t>("core_node_count");
  state.coreEdgeCount = b.argument<uint32_t>("core_edge_count");
  return state;
}

template <auto Phase>
static void buildPhase(StockBuilder &b) {
  Phase(b, declarePointsTo(b));
}

static void buildCompactSets(StockBuilder &b) {
  points_to::State state = declarePointsTo(b);
  points_to::compact(b, state, b.buffer<uint64_t>("old_arena", Read));
}

llvm::ArrayRef<StockEntry> vyre::detail::getIfdsStock() {
  static constexpr StockEntry stock[] = {
      {"ifds_copy_logs", buildCopyLogs},
      {"ifds_explode", buildExplode},
      {"ifds_index_calls", buildIndexCalls},
      {"ifds_search", buildSearch},
      {"ifds_solve", buildSolve},
      {"points_to_collapse", buildPhase<points_to::collapse>},
      {"points_to_compact", buildCompactSets},
      {"points_to_focus", buildPhase<points_to::focus>},
      {"points_to_link", buildPhase<points_to::link>},
      {"points_to_plan", buildPhase<points_to::plan>},
      {"points_to_propagate", buildPhase<points_to::propagate>},
  };
  return stock;
}
