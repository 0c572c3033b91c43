//===- Stock.cpp - E-graph primitives as whole programs -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/Stock.h"
#include "Vyre/Primitives/EGraph.h"
#include "Vyre/Primitives/EGraphSaturation.h"
#include "Vyre/Primitives/UnionFind.h"
#include "Vyre/Runtime/EGraph/Abi.h"

using namespace vyre;
using namespace vyre::detail;
using enum Access;

/// The columns that say what a node is.
static EGraph declareNodes(StockBuilder &b, Access access = Read) {
  EGraph graph{.ops = b.buffer("ops", Read),
               .childOffsets = b.buffer("child_offsets", Read),
               .childCounts = b.buffer("child_counts", Read),
               .children = b.buffer("children", access)};
  graph.validated = b.flag("validated", false);
  return graph;
}

static EGraph declareEGraph(StockBuilder &b, Access access) {
  EGraph graph = declareNodes(b, access);
  graph.classBound = b.number("class_bound");
  graph.classes = b.buffer("classes", access);
  graph.costs = b.buffer<double>("costs", access);
  graph.subsumed = {b.buffer("subsumed", access)};
  return graph;
}

static void buildSignatures(StockBuilder &b) {
  EGraph graph = declareNodes(b);
  graph.hashMask = b.number("hash_mask");
  computeSignatures(b, graph, b.buffer("signatures", Write));
}

static void buildEquivalences(StockBuilder &b) {
  EGraph graph = declareNodes(b);
  graph.classes = b.buffer("classes", Read);
  Waves waves{b.buffer("bucket_rows", Read), b.buffer("first_rows", Read),
              b.buffer("row_counts", Read),
              b.buffer<uint64_t>("first_pairs", Read),
              b.buffer("pair_counts", Read)};
  HashTable<uint64_t> found{.slots = b.buffer<uint64_t>("found", ReadWrite),
                            .maxProbes = 64};
  Words isComplete = b.buffer("is_complete", Write);
  Bool fits = findEquivalences(b, graph, waves, found);
  isComplete.store(0, fits.to<uint32_t>());
  b.trapIfPartial([&] { return !fits; }, "'found' is too small for the pairs");
}

static void buildUnion(StockBuilder &b) {
  Words unions = b.buffer("unions", Read);
  Words representatives = b.buffer("representatives", ReadWrite);
  UnionFind sets{b.uninitializedScratch("parents", representatives.size())};
  sets.reset();
  b.forall(unions.size() / 2,
           [&](U32 i) { sets.unite(unions[2 * i], unions[2 * i + 1]); });
  sets.findSmallest(representatives);
}

/// Replaces each value by its position in the ascending `ids`, or back.
static void buildRenumber(StockBuilder &b) {
  Words ids = b.buffer("ids", Read), values = b.buffer("values", ReadWrite);
  Bool toIds = b.number("to_ids") != 0;
  auto positionOf = [&](U32 id) {
    auto halve = [&](Span range) {
      U32 middle = range.begin + range.size() / 2;
      Bool isAbove = id >= ids[middle];
      Span half{b.select(isAbove, middle, range.begin),
                b.select(isAbove, range.end, middle)};
      return Repeat(half.size() > 1, half);
    };
    return b.doWhile(Span{b.u32(0), ids.size()}, halve).begin;
  };
  b.forall(values.size(), [&](U32 i) {
    values.store(i, b.choose(
                        toIds, [&] { return ids[values[i]]; },
                        [&] { return positionOf(values[i]); }));
  });
}

static void buildCount(StockBuilder &b) {
  Words counts = b.buffer("child_counts", Read);
  Words extra = b.buffer("extra_children", ReadWrite);
  extra.store(0, 0);
  b.forall(counts.size(), [&](U32 row) {
    extra.reduce(Combiner::Add, 0, saturatingSub(counts[row], 2));
  });
}

static void buildRebuild(StockBuilder &b) {
  EGraph graph = declareEGraph(b, ReadWrite);
  graph.hashMask = b.number("hash_mask");
  if (b.flag("counted", false))
    graph.extraChildren = b.number("extra_children");
  Words unions = b.buffer("unions", Read);
  Words representatives = b.buffer("representatives", ReadWrite);
  Queue distinct{b.buffer("distinct", Write),
                 b.buffer("distinct_len", ReadWrite)};
  Words merged = b.buffer("merged", Write);
  merged.store(0, rebuild(b, graph, unions, representatives, distinct));
  b.trapIfPartial([&] { return distinct.counter[0] > distinct.capacity(); },
                  "'distinct' is too short for the rows");
}

static void buildExtract(StockBuilder &b) {
  EGraph graph = declareEGraph(b, Read);
  auto costs = b.buffer<double>("class_costs", ReadWrite);
  Words choices = b.buffer("choices", ReadWrite);
  Words cycle = b.buffer("negative_cycle", Write);
  U32 onCycle = extract(b, graph, costs, choices);
  cycle.store(0, onCycle);
  b.trapIfPartial([&] { return onCycle != ~0u; },
                  "a cycle has a negative cost, so no term is cheapest");
}

static GrowingEGraph declareGrowing(StockBuilder &b) {
  return {b.buffer("rows", ReadWrite),    b.buffer("table", ReadWrite),
          b.buffer("parents", ReadWrite), b.buffer("ranks", ReadWrite),
          b.number("old_rows"),           b.flag("validated", false)};
}

static MatchIndex declareIndex(StockBuilder &b, Access access) {
  return {b.number("buckets"),         b.buffer("groups", access),
          b.buffer("offsets", access), b.buffer("joins", Read),
          b.number("join_shift"),      b.buffer("join_offsets", access),
          b.buffer("joined", access),  b.buffer("facts", access)};
}

static void buildIndex(StockBuilder &b) {
  GrowingEGraph graph = declareGrowing(b);
  MatchIndex index = declareIndex(b, ReadWrite);
  indexRows(b, b.buffer("closed", Read), graph, index);
}

static void buildMatch(StockBuilder &b) {
  GrowingEGraph graph = declareGrowing(b);
  MatchIndex index = declareIndex(b, Read);
  RuleMachine machine{b.buffer("program", Read),
                      b.buffer("duties", Read),
                      b.buffer<uint64_t>("matches", ReadWrite),
                      b.buffer("memory", ReadWrite),
                      b.number("stride"),
                      b.number("first_column"),
                      b.buffer("tasks", ReadWrite),
                      b.number("task_stride"),
                      b.number("chunk"),
                      b.number("batch"),
                      b.number("patience"),
                      b.number("fuel"),
                      b.number("skips_folded"),
                      b.flag("conditions", true)};
  U32 rowLimit = b.number("row_limit");
  Words status = b.buffer("status", ReadWrite);
  applyRules(b, graph, index, machine, rowLimit, status);
  b.trapIfPartial(
      [&] { return status[rt::abi::saturation::MatchIsUnfinished] != 0; },
      "the rows or the fuel ran out before all matches were applied");
}

static void buildMove(StockBuilder &b) {
  GrowingEGraph larger = declareGrowing(b);
  Words rows = b.buffer("from_rows", Read);
  moveRows(b, rows, b.buffer("from_parents", Read), larger);
}

static void buildClose(StockBuilder &b) {
  GrowingEGraph graph = declareGrowing(b);
  U32 rowCount = b.number("row_count");
  Words tracked = b.buffer("tracked", ReadWrite);
  Words status = b.buffer("status", ReadWrite);
  Words folds = b.optionalBuffer("folds", Read);
  U32 spareRows = b.number("spare_rows");
  closeRows(b, graph, rowCount, tracked, status, folds, spareRows);
  if (folds.exists())
    b.trapIfPartial(
        [&] { return status[rt::abi::saturation::CloseFolded] > spareRows; },
        "the rows ran out before all constants were folded");
}

llvm::ArrayRef<StockEntry> vyre::detail::getEGraphStock() {
  static constexpr StockEntry stock[] = {
      {"egraph_close", buildClose},
      {"egraph_count", buildCount},
      {"egraph_equivalences", buildEquivalences},
      {"egraph_extract", buildExtract},
      {"egraph_index", buildIndex},
      {"egraph_match", buildMatch},
      {"egraph_move", buildMove},
      {"egraph_rebuild", buildRebuild},
      {"egraph_renumber", buildRenumber},
      {"egraph_signatures", buildSignatures},
      {"egraph_union", buildUnion},
  };
  return stock;
}
