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

static Span wordsOf(U32 first, U32 end) {
  return {first / 32, Bitset::wordsFor(end)};
}

U32 BlockExploder::killsIn(U32 word, U32 first, U32 end) const {
  return records.killed.words[word] & bitsBelow(end, word) &
         (~0u << saturatingSub(first, word * 32));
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
        b.fold(wordsOf(first, end), 1, b.u32(0), [&](U32 word, U32 sum) {
          return sum + popCount(killsIn(word, first, end));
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
    auto survives =
        b.alloc<uint8_t>(Space::Private, Records::maxDenseFacts).unchecked();
    U32 first = firstNodes[block], end = firstNodes[block + 1],
        degree = intraCounts[block];
    Span facts{b.u32(0), end - first};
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

    b.loop(facts, [&](U32 fact) {
      cursors.store(fact, degree);
      survives.store(fact, (degree != 0).to<uint8_t>());
    });
    b.loop(wordsOf(first, end), [&](U32 word) {
      U32 kills = killsIn(word, first, end);
      b.fold({b.u32(0), popCount(kills)}, 1, kills, [&](U32, U32 bits) {
        U32 fact = word * 32 + trailingZeros(bits) - first;
        cursors.store(fact, 0);
        survives.store(fact, 0);
        return bits & (bits - 1);
      });
    });
    forEachRule([&](U32 fact, U32) { advance(fact, degree); });
    forEachCrossing([&](U32 fact, U32, U32) { advance(fact, b.u32(1)); });
    // Most blocks have one intra edge, which goes with the rows' starts.
    auto targetAt = [&](U32 position) {
      return records.targets[groups.itemAt(position)];
    };
    U32 firstTarget = b.choose(
        degree != 0, [&] { return targetAt(intra.begin); },
        [&] { return degree; });
    U32 lastEdge = firstEdges[block] + lowOf(edgeCounts[block]);
    b.fold(facts, 1, firstEdges[block], [&](U32 fact, U32 edge) {
      U32 next = edge + cursors[fact];
      rowPtr.store(first + fact, edge);
      // For a fact that is killed, a later edge of the block overwrites this.
      b.when(edge < lastEdge, [&] { colIdx.store(edge, firstTarget + fact); });
      cursors.store(fact, edge + survives[fact].to<uint32_t>());
      return next;
    });
    b.loop(intra, [&](U32 position) {
      U32 target = targetAt(position);
      auto emit = [&](U32 from, U32 to) {
        colIdx.store(advance(from, b.u32(1)), target + to);
      };
      b.when(position != intra.begin, [&] {
        b.loop(facts, [&](U32 fact) {
          b.when(survives[fact] != 0, [&] { emit(fact, fact); });
        });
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
