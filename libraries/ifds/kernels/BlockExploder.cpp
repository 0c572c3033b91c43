//===- BlockExploder.cpp - Explodes one block at a time -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/kernels/BlockExploder.h"

using namespace vyre;
using namespace vyre::detail;

BlockExploder::BlockExploder(ProgramBuilder &b, const NodeLayout &layout,
                             const Records &records, Bounded nodes)
    : b(b), records(records), blocks(layout.countBlocks()),
      groups(b, records.size, {blocks, nodes.capacity},
             [&](U32 record) { return records.blocks[record]; }),
      firstNodes(ownScratch(b, "block_nodes", nodes.capacity)),
      intraCounts(ownScratch(b, "intra_counts", nodes.capacity)),
      ruleCounts(ownScratch(b, "rule_counts", nodes.capacity)),
      firstEdges(ownScratch(b, "block_edges", nodes.capacity)),
      edgeCounts(ownScratch<uint64_t>(b, "edge_counts", nodes.capacity)) {
  layout.forEachBlock(
      [&](U32 block, U32 first) { firstNodes.store(block, first); });
  firstNodes.store(blocks, nodes.count);
}

Span BlockExploder::factsOfCrossing(U32 record, U32 first) const {
  U32 fact = records.sources[record] - first;
  U32 width =
      b.select(fact == 0, records.widths[records.crossings[record]], fact);
  return {fact,
          b.select(records.kinds[record] == Records::Pair, fact + 1, width)};
}

U64 BlockExploder::countEdges() {
  b.forall(blocks, [&](U32 block) {
    U32 first = firstNodes[block], end = firstNodes[block + 1];
    Span all = groups.positionsOf(block);
    auto [intra, rules] = b.fold(
        all, 1, std::tuple(b.u32(0), b.u32(0)),
        [&](U32 position, U32 edges, U32 others) {
          U32 kind = records.kinds[groups.itemAt(position)];
          return std::tuple(edges + (kind == Records::Intra).to<uint32_t>(),
                            others + (kind == Records::Rule).to<uint32_t>());
        });
    U64 crossings =
        b.fold({all.begin + intra + rules, all.end}, 1, b.u64(0),
               [&](U32 position, U64 sum) {
                 return sum + factsOfCrossing(groups.itemAt(position), first)
                                  .size()
                                  .to<uint64_t>();
               });
    U32 kills =
        b.fold({first / 32, Bitset::wordsFor(end)}, 1, b.u32(0),
               [&](U32 word, U32 sum) {
                 U32 own = bitsBelow(end, word) &
                           (~0u << saturatingSub(first, word * 32));
                 return sum + popCount(records.killed.words[word] & own);
               });
    intraCounts.store(block, intra);
    ruleCounts.store(block, rules);
    edgeCounts.store(block,
                     intra.to<uint64_t>() *
                             (end - first - kills + rules).to<uint64_t>() +
                         crossings);
  });
  return b.scan(
      blocks, [&](U32 block) { return edgeCounts[block]; },
      [&](U32 block, U64 before, U64) {
        firstEdges.store(block, lowOf(before));
      });
}

void BlockExploder::fill(Words rowPtr, Words colIdx,
                         llvm::function_ref<void(U32, U32)> label) {
  b.forall(blocks, [&](U32 block) {
    Words cursors = b.alloc(Space::Private, Records::maxDenseFacts).unchecked();
    U32 first = firstNodes[block], degree = intraCounts[block];
    Span facts{b.u32(0), firstNodes[block + 1] - first};
    Span all = groups.positionsOf(block);
    Span intra{all.begin, all.begin + degree};
    Span rules{intra.end, intra.end + ruleCounts[block]};
    auto advance = [&](U32 fact, U32 by) {
      U32 edge = cursors[fact];
      cursors.store(fact, edge + by);
      return edge;
    };
    auto forEachRule = [&](auto body) {
      b.loop(rules, [&](U32 position) {
        U32 record = groups.itemAt(position);
        body(records.sources[record] - first, records.targets[record]);
      });
    };
    auto forEachCrossing = [&](auto body) {
      b.loop({rules.end, all.end}, [&](U32 position) {
        U32 record = groups.itemAt(position);
        Span own = factsOfCrossing(record, first);
        b.loop(own, [&](U32 fact) {
          body(fact, records.targets[record] + fact - own.begin, record);
        });
      });
    };
    auto survives = [&](U32 fact) {
      return !records.killed.contains(first + fact);
    };

    b.loop(facts, [&](U32 fact) { cursors.store(fact, 0); });
    forEachRule([&](U32 fact, U32) { advance(fact, degree); });
    forEachCrossing([&](U32 fact, U32, U32) { advance(fact, b.u32(1)); });
    // Most blocks have one intra edge, which goes with the rows' starts.
    auto targetAt = [&](U32 position) { return records.targets[groups.itemAt(position)]; };
    U32 firstTarget = b.choose(degree != 0, [&] { return targetAt(intra.begin); }, [&] { return degree; });
    b.fold(facts, 1, firstEdges[block], [&](U32 fact, U32 edge) {
      U32 end = edge + cursors[fact];
      rowPtr.store(first + fact, edge);
      auto [cursor, next] = b.choose(
          survives(fact) & (degree != 0),
          [&] {
            colIdx.store(edge, firstTarget + fact);
            return std::tuple(edge + 1, end + degree);
          },
          [&] { return std::tuple(edge, end); });
      cursors.store(fact, cursor);
      return next;
    });
    b.loop(intra, [&](U32 position) {
      U32 target = targetAt(position);
      auto emit = [&](U32 from, U32 to) {
        colIdx.store(advance(from, b.u32(1)), target + to);
      };
      b.when(position != intra.begin, [&] {
        b.loop(facts, [&](U32 fact) { b.when(survives(fact), [&] { emit(fact, fact); }); });
      });
      forEachRule(emit);
    });
    forEachCrossing([&](U32 fact, U32 target, U32 record) {
      U32 edge = advance(fact, b.u32(1));
      colIdx.store(edge, target);
      label(edge, records.crossings[record]);
    });
  });
}
