//===- Batch.cpp - Many searches of one graph -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Sets.h"
#include "libraries/graph/kernels/SharedTraversal.h"
#include "libraries/graph/kernels/Traversal.h"

using namespace vyre;
using namespace vyre::detail;
using Layer = SharedTraversal::Layer;

/// Runs groups of queries by `shared`, until it gives up on one. That group's
/// queries and all later ones are then run by `alone`, as tasks.
static void runBatch(ProgramBuilder &b, const Search &search, U32 queries,
                     U32 strategy,
                     llvm::function_ref<Bool(Span, Bool mayGiveUp)> shared,
                     llvm::function_ref<void(U32, const Search &)> alone) {
  using enum BatchStrategy;
  b.require(
      strategy <= uint32_t(Tasks),
      "expected strategy 0 (automatic), 1 (shared) or 2 (tasks), found {}",
      {strategy});
  auto group = [&](U32 first) {
    U32 end = first + min(queries - first, SharedTraversal::width);
    Bool gaveUp = b.region("shared", [&] {
      return shared({first, end}, strategy == uint32_t(Automatic));
    });
    return Repeat(!gaveUp & (end < queries), b.select(gaveUp, first, end));
  };
  U32 done = b.choose((strategy != uint32_t(Tasks)) & (queries != 0),
                      [&] { return b.doWhile(b.u32(0), group); },
                      [&] { return b.u32(0); });

  // The frontiers of a deep graph are too small for pulling.
  Search pushing{search.graph, search.maxSteps};
  b.region("tasks", [&] {
    b.tasks(queries, [&](U32 query) {
      b.when(query >= done, [&] { alone(query, pushing); });
    });
  });
}

/// Requires that `buffer` holds `rows` times `length` elements.
static void requireRows(ProgramBuilder &b, Words buffer, U32 rows, U32 length,
                        llvm::StringRef name) {
  U64 total = rows.to<uint64_t>() * length.to<uint64_t>();
  b.require(total <= UINT32_MAX,
            ("{} queries of {} elements each make {} for " + name +
             ", more than 32 bits can index; use fewer queries at a time")
                .str(),
            {rows, length, total});
  requireLength(buffer, rows * length, name);
}

static Bool hasBit(U64 searches, U32 position) {
  return ((searches >> position.to<uint64_t>()) & 1) != 0;
}

static U64 bitAt(U32 position) { return 1 << position.to<uint64_t>(); }

//===----------------------------------------------------------------------===//
// reach
//===----------------------------------------------------------------------===//

static void storeResult(const ReachOutputs &outputs, U32 query,
                        const SearchResult &result) {
  outputs.changed.store(query, result.changed().to<uint32_t>());
  outputs.converged.store(query, result.converged.to<uint32_t>());
  outputs.steps.store(query, result.steps);
}

static Bool reachShared(ProgramBuilder &b, const Search &search, Span group,
                        Words from, Words to, const ReachOutputs &outputs,
                        Bool mayGiveUp) {
  U32 nodes = search.graph.nodes, words = Bitset::wordsFor(nodes);
  SharedTraversal traversal(b, search);
  b.forall(nodes, [&](U32 node) {
    traversal.addSource(
        node, b.fold(group, 1, b.u64(0), [&](U32 query, U64 searches) {
          U32 bit = (from[query * words + node / 32] >> (node % 32)) & 1;
          return searches |
                 (bit.to<uint64_t>() << (query - group.begin).to<uint64_t>());
        }));
  });

  // Until a later layer says otherwise, a query's next step adds nothing.
  Bool gaveUp = traversal.run(mayGiveUp, [&](const Layer &layer) {
    b.forall(group, [&](U32 query) {
      b.when((layer.depth == 0) | hasBit(layer.live, query - group.begin), [&] {
        Bool hasNext = layer.depth < search.maxSteps;
        storeResult(outputs, query,
                    {layer.depth + hasNext.to<uint32_t>(), hasNext});
      });
    });
  });

  b.forall(b.select(gaveUp, b.u32(0), words), [&](U32 word) {
    Span members{word * 32, word * 32 + min(nodes - word * 32, 32)};
    b.loop(group, [&](U32 query) {
      to.store(query * words + word,
               b.fold(members, 1, b.u32(0), [&](U32 node, U32 bits) {
                 Bool has =
                     hasBit(traversal.reachedBy(node), query - group.begin);
                 return bits | (has.to<uint32_t>() << (node % 32));
               }));
    });
  });
  return gaveUp;
}

void vyre::reachBatch(ProgramBuilder &b, const Search &search, U32 queries,
                      Words from, Words to, const ReachOutputs &outputs,
                      U32 strategy) {
  b.region("graph.reach_batch", [&] {
    const Graph &graph = search.graph;
    requireSizes(search);
    U32 words = Bitset::wordsFor(graph.nodes);
    requireRows(b, from, queries, words, "the input sets");
    requireRows(b, to, queries, words, "the output sets");
    for (Words output : {outputs.changed, outputs.converged, outputs.steps})
      requireLength(output, queries, "each result of the queries");

    auto shared = [&](Span group, Bool mayGiveUp) {
      return reachShared(b, search, group, from, to, outputs, mayGiveUp);
    };
    // A set of the task's own needs no atomics beyond its workgroup.
    auto alone = [&](U32 query, const Search &pushing) {
      Bitset own{
          b.uninitializedScratch("visited", words).unchecked(graph.validated)};
      Bitset input{from.slice(query * words, words)};
      storeResult(outputs, query, closeSet(b, pushing, input, own));
      b.forall(words, [&](U32 word) {
        to.store(query * words + word, own.words[word]);
      });
    };
    runBatch(b, search, b.select(graph.nodes == 0, b.u32(0), queries), strategy,
             shared, alone);
  });
}

//===----------------------------------------------------------------------===//
// bfs
//===----------------------------------------------------------------------===//

/// Adds to `counts[i]` the nodes of `layer` that search `i` reached. Eight
/// words hold a byte for each search, so a node costs eight additions and
/// not 64.
static void countBySearch(ProgramBuilder &b, const Layer &layer, Words counts) {
  constexpr uint32_t tile = 255;
  b.forall(ceilDiv(layer.size, tile), [&](U32 i) {
    Span slots{i * tile, i * tile + min(layer.size - i * tile, tile)};
    b.loop({b.u32(0), b.u32(8)}, [&](U32 bit) {
      U64 bytes = b.fold(slots, 1, b.u64(0), [&](U32 slot, U64 sums) {
        return sums + ((layer.searches[slot] >> bit.to<uint64_t>()) &
                       0x0101010101010101);
      });
      b.loop({b.u32(0), b.u32(8)}, [&](U32 byte) {
        U32 count = ((bytes >> (byte * 8).to<uint64_t>()) & 255).to<uint32_t>();
        b.when(count != 0,
               [&] { counts.reduce(Combiner::Add, byte * 8 + bit, count); });
      });
    });
  });
}

static Bool bfsShared(ProgramBuilder &b, const Search &search, Span group,
                      Words sources, const BfsOutputs &outputs,
                      Bool wantsDepths, Bool mayGiveUp) {
  U32 nodes = search.graph.nodes;
  SharedTraversal traversal(b, search);
  Words counts = b.scratch("counts", SharedTraversal::width).unchecked();
  b.forall(group, [&](U32 query) {
    outputs.reached.store(query, 0);
    outputs.maxDepth.store(query, 0);
    outputs.depthSum.store(query, 0);
    U32 source = sources[query];
    b.when(source < nodes,
           [&] { traversal.addSource(source, bitAt(query - group.begin)); });
  });

  return traversal.run(mayGiveUp, [&](const Layer &layer) {
    countBySearch(b, layer, counts);
    b.forall(group.size(), [&](U32 i) {
      U32 query = group.begin + i, count = counts[i];
      counts.store(i, 0);
      b.when(count != 0, [&] {
        U64 depths = count.to<uint64_t>() * layer.depth.to<uint64_t>();
        outputs.reached.store(query, outputs.reached[query] + count);
        outputs.maxDepth.store(query, layer.depth);
        outputs.depthSum.store(query, outputs.depthSum[query] + depths);
      });
    });
    b.when(wantsDepths, [&] {
      b.forall(layer.size, [&](U32 slot) {
        b.doWhile(layer.searches[slot], [&](U64 searches) {
          U32 query = group.begin + trailingZeros(searches).to<uint32_t>();
          outputs.depths.store(query * nodes + layer.nodes[slot], layer.depth);
          U64 rest = searches & (searches - 1);
          return Repeat(rest != 0, rest);
        });
      });
    });
  });
}

void vyre::bfsBatch(ProgramBuilder &b, const Search &search, Words sources,
                    const BfsOutputs &given, U32 strategy) {
  b.region("graph.bfs_batch", [&] {
    const Graph &graph = search.graph;
    requireSizes(search);
    U32 queries = sources.size();
    BfsOutputs outputs{given.reached.unchecked(), given.maxDepth.unchecked(),
                       given.depthSum.unchecked(),
                       given.depths.unchecked(graph.validated)};
    for (AnyBuffer output :
         {AnyBuffer(given.reached), AnyBuffer(given.maxDepth),
          AnyBuffer(given.depthSum)})
      requireLength(output, queries, "each result of the queries");
    Bool wantsDepths = b.boolean(false);
    if (outputs.depths.exists()) {
      wantsDepths = outputs.depths.size() != 0;
      U32 rows = b.select(wantsDepths, queries, b.u32(0));
      requireRows(b, outputs.depths, rows, graph.nodes, "the depths");
      b.forall(rows * graph.nodes,
               [&](U32 i) { outputs.depths.store(i, unreached); });
    }

    auto shared = [&](Span group, Bool mayGiveUp) {
      return bfsShared(b, search, group, sources.unchecked(), outputs,
                       wantsDepths, mayGiveUp);
    };
    auto alone = [&](U32 query, const Search &pushing) {
      auto record = [&](U32 node, U32 depth) {
        b.when(wantsDepths, [&] {
          outputs.depths.store(query * graph.nodes + node, depth);
        });
      };
      Traversal traversal(b, pushing, Observer{record});
      traversal.addSource(sources[query]);
      SearchResult result = traversal.run();
      outputs.reached.store(query, result.reached);
      outputs.maxDepth.store(query, result.maxDepth());
      outputs.depthSum.store(query, result.depthSum);
    };
    runBatch(b, search, queries, strategy, shared, alone);
  });
}
