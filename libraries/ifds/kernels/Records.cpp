//===- Records.cpp - A problem's rows, by source node ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/kernels/Records.h"

#include "llvm/ADT/StringMap.h"

using namespace vyre;
using namespace vyre::detail;
using Block = NodeLayout::Block;

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

static U32 sizeOf(Words sizes, U32 proc) {
  return sizes[min(proc, sizes.size() - 1)];
}

NodeLayout::NodeLayout(ProgramBuilder &b, const ifds::Problem &problem)
    : problem(problem) {
  b.require(problem.procs != 0, "expected at least 1 procedure, found {}",
            {problem.procs});
  for (Words sizes : {problem.blocks, problem.facts})
    b.require((sizes.size() == 1) | (sizes.size() == problem.procs),
              "expected the blocks and the facts of {} procedures, or one "
              "number for all, found {} numbers",
              {problem.procs, sizes.size()});
  bases = ownScratch(b, "bases", problem.procs);
  nodes = b.scan(
      problem.procs,
      [&](U32 proc) {
        return min(sizeOf(problem.blocks, proc).to<uint64_t>() *
                       sizeOf(problem.facts, proc).to<uint64_t>(),
                   uint64_t(1) << 32);
      },
      [&](U32 proc, U64 before, U64) { bases.store(proc, lowOf(before)); });
  firstBlocks = ownScratch(b, "first_blocks", problem.procs);
  mostFacts = b.scratch("most_facts", 1);
  blocks = b.scan(
      problem.procs,
      [&](U32 proc) {
        return b.select(factsOf(proc) == 0, b.u32(0),
                        sizeOf(problem.blocks, proc));
      },
      [&](U32 proc, U32 before, U32) {
        firstBlocks.store(proc, before);
        mostFacts.reduce(Combiner::MaxU, 0, factsOf(proc));
      });
}

void NodeLayout::forEachBlock(llvm::function_ref<void(U32, U32)> visit) const {
  ProgramBuilder &b = blocks.builder();
  b.expand(
      problem.procs,
      [&](U32 proc) {
        U32 count = b.select(factsOf(proc) == 0, b.u32(0),
                             sizeOf(problem.blocks, proc));
        return Span{b.u32(0), count}.carrying(firstBlocks[proc], bases[proc],
                                              factsOf(proc));
      },
      [&](U32 block, U32 number, U32 base, U32 facts) {
        visit(number + block, base + block * facts);
      });
}

Block NodeLayout::locate(U32 proc, U32 block) const {
  U32 safe = min(proc, problem.procs - 1), facts = sizeOf(problem.facts, safe);
  return {(proc == safe) & (block < sizeOf(problem.blocks, safe)) &
              (facts != 0),
          bases[safe] + block * facts, facts, firstBlocks[safe] + block};
}

Span NodeLayout::nodesOf(U32 proc) const {
  return {bases[proc],
          bases[proc] + sizeOf(problem.blocks, proc) * factsOf(proc)};
}

U32 NodeLayout::factsOf(U32 proc) const { return sizeOf(problem.facts, proc); }

//===----------------------------------------------------------------------===//
// Records
//===----------------------------------------------------------------------===//

constexpr uint32_t bandBits = 4, maxBands = 32 / bandBits;
/// Keeps the keys that `explode` sorts by within 32 bits.
constexpr uint64_t maxRecords = 1 << 28;

/// With fewer nodes for each edge and rule, runs are too short to pay.
constexpr uint64_t denseNodesPerRow = 32;

static U32 bandOf(U32 fact) { return (31 - leadingZeros(fact | 1)) / bandBits; }
static U32 firstFactOf(U32 band) { return (1 << (band * bandBits)) & ~1u; }
U32 Records::startOfBand(U32 fact) { return firstFactOf(bandOf(fact)); }

static void requireEqualColumns(ProgramBuilder &b,
                                const rt::ifds::Tables<Words> &tables) {
  llvm::StringMap<U32> rows;
  auto check = [&](llvm::StringRef table, llvm::StringRef field, Words column) {
    if (!column.exists())
      return;
    auto [known, isFirst] = rows.try_emplace(table, column.size());
    if (!isFirst)
      b.require(column.size() == known->second,
                ("expected {} elements for " + table + "_" + field +
                 ", as in the table's first column, found {}")
                    .str(),
                {known->second, column.size()});
  };
  rt::ifds::forEachColumn(check, tables);
}

Records::Records(ProgramBuilder &b, const ifds::Problem &problem,
                 const NodeLayout &layout, Bounded nodes)
    : b(b), tables(problem.tables), layout(layout), nodes(nodes.count) {
  requireEqualColumns(b, tables);
  auto rowsOf = [&](Words column) {
    return column.exists() ? column.size().to<uint64_t>() : b.u64(0);
  };
  U64 gens = rowsOf(tables.intra.proc), flows = gens + rowsOf(tables.gen.proc),
      others = flows + rowsOf(tables.flow.proc);
  U64 calls = rowsOf(tables.inter.srcProc),
      returns = calls + rowsOf(tables.call.srcProc),
      all = returns + rowsOf(tables.ret.srcProc);
  U64 capacity = others + all * maxBands + rowsOf(tables.pair.from);
  U64 withKills = capacity + rowsOf(tables.kill.proc);
  b.require(withKills <= maxRecords,
            "expected at most 268435456 rows and pairs, where an edge between "
            "procedures counts as 8, found {}; split the problem",
            {withKills});
  firstCall = lowOf(calls);
  firstReturn = lowOf(returns);
  crossingCount = lowOf(all);
  size.capacity = lowOf(capacity);
  maxBreaks = lowOf(withKills) * 2;
  // A GPU needs rows of neighbouring edges, which only runs give.
  isDense = b.isCpu() & (layout.getMostFacts() <= maxDenseFacts) &
            (nodes.count.to<uint64_t>() < others * denseNodesPerRow);

  sources = ownScratch(b, "record_sources", size.capacity);
  kinds = ownScratch(b, "record_kinds", size.capacity);
  targets = ownScratch(b, "record_targets", size.capacity);
  blocks = ownScratch(b, "record_blocks", size.capacity);
  crossings = ownScratch(b, "record_crossings", size.capacity);
  widths = ownScratch(b, "crossing_widths", crossingCount);
  sites = ownScratch(b, "crossing_sites", crossingCount);
  killed = {b.scratch("killed", Bitset::wordsFor(nodes.capacity)).unchecked()};
  breaks = {b.scratch("breaks", Bitset::wordsFor(nodes.capacity)).unchecked()};
  skipped = b.scratch("skipped", 1);

  addKills();
  addIntra();
  addRules(lowOf(gens), tables.gen.proc, tables.gen.block, {}, tables.gen.fact);
  if (const auto &flow = tables.flow; flow.proc.exists())
    addRules(lowOf(flows), flow.proc, flow.block, flow.from, flow.to);
  size.count = lowOf(others) + addCrossings(lowOf(others));
}

void Records::setApart(U32 first, U32 length) {
  b.when(!isDense, [&] {
    breaks.set(first);
    breaks.set(first + length);
  });
}

/// The record concerns `length` nodes.
void Records::add(U32 record, Kind kind, Bool isValid, U32 block, U32 source,
                  U32 length, U32 target) {
  sources.store(record, b.select(isValid, source, nodes));
  b.when(isDense,
         [&] { blocks.store(record, b.select(isValid, block, b.u32(~0u))); });
  kinds.store(record, kind);
  targets.store(record, target);
  b.when(
      isValid, [&] { setApart(source, length); },
      [&] { skipped.reduce(Combiner::Add, 0, 1); });
}

void Records::addKills() {
  const auto &kill = tables.kill;
  b.forall(kill.proc.size(), [&](U32 row) {
    Block block = layout.locate(kill.proc[row], kill.block[row]);
    U32 fact = kill.fact[row];
    b.when(
        block.exists & (fact < block.facts),
        [&] {
          killed.set(block.first + fact);
          setApart(block.first + fact, b.u32(1));
        },
        [&] { skipped.reduce(Combiner::Add, 0, 1); });
  });
}

void Records::addIntra() {
  const auto &intra = tables.intra;
  b.forall(intra.proc.size(), [&](U32 row) {
    Block from = layout.locate(intra.proc[row], intra.src[row]);
    Block to = layout.locate(intra.proc[row], intra.dst[row]);
    add(row, Intra, from.exists & to.exists, from.number, from.first,
        from.facts, to.first);
  });
}

/// Without `from`, the rules start at fact 0.
void Records::addRules(U32 firstRecord, Words procs, Words blocks, Words from,
                       Words to) {
  b.forall(procs.size(), [&](U32 row) {
    Block block = layout.locate(procs[row], blocks[row]);
    U32 fact = from.exists() ? from[row] : b.u32(0);
    add(firstRecord + row, Rule,
        block.exists & (max(fact, to[row]) < block.facts), block.number,
        block.first + fact, b.u32(1), to[row]);
  });
}

U8 Records::kindOfCrossing(U32 crossing) const {
  static_assert(int(ifds::EdgeKind::Call) == 1 &&
                int(ifds::EdgeKind::Return) == 2);
  return (crossing >= firstCall).to<uint8_t>() +
         (crossing >= firstReturn).to<uint8_t>();
}

Records::Crossing Records::crossingAt(U32 crossing) {
  auto read = [](const auto &table, U32 row, U32 site, U32 pairs) {
    return std::tuple(table.srcProc[row], table.srcBlock[row],
                      table.dstProc[row], table.dstBlock[row], site, pairs);
  };
  auto readInter = [&] {
    return read(tables.inter, crossing, b.u32(0), b.u32(ifds::noList));
  };
  auto readCall = [&](const auto &table, U32 row) {
    return read(table, row, table.site[row], table.pairs[row]);
  };
  auto readLabelled = [&] {
    return b.choose(
        crossing < firstReturn,
        [&] { return readCall(tables.call, crossing - firstCall); },
        [&] { return readCall(tables.ret, crossing - firstReturn); });
  };
  auto [srcProc, srcBlock, dstProc, dstBlock, site, pairs] =
      tables.call.site.exists()
          ? b.choose(crossing < firstCall, readInter, readLabelled)
          : readInter();
  return {layout.locate(srcProc, srcBlock), layout.locate(dstProc, dstBlock),
          site, pairs};
}

U32 Records::addCrossings(U32 firstRecord) {
  calls = b.scratch<uint64_t>("calls", 1);
  const auto &pair = tables.pair;
  Bitset isBad{b.scratch("bad_crossings", Bitset::wordsFor(crossingCount))};
  Words firstPairs = ownScratch(b, "first_pairs", crossingCount);
  Words firstRecords = ownScratch(b, "first_records", crossingCount);
  auto lengthOf = [&](const Crossing &crossing) {
    return b.select(crossing.pairs == ifds::noList, b.u32(0), crossing.pairs);
  };

  b.scan(
      crossingCount,
      [&](U32 i) { return lengthOf(crossingAt(i)).to<uint64_t>(); },
      [&](U32 i, U64 before, U64 length) {
        Crossing crossing = crossingAt(i);
        U32 pairs = pair.from.exists() ? pair.from.size() : b.u32(0);
        Bool hasPairs =
            (length == 0) | (before + length <= pairs.to<uint64_t>());
        b.when(!(crossing.from.exists & crossing.to.exists & hasPairs &
                 (crossing.site <= rt::ifds::maxSite)),
               [&] { isBad.set(i); });
        firstPairs.store(i, b.select(hasPairs, lowOf(before), pairs));
        widths.store(i, min(crossing.from.facts, crossing.to.facts));
        sites.store(i, crossing.site);
      });
  if (pair.from.exists())
    b.expand(
        crossingCount,
        [&](U32 i) {
          Crossing crossing = crossingAt(i);
          U32 first = firstPairs[i];
          U32 length =
              min(lengthOf(crossing), saturatingSub(pair.from.size(), first));
          return Span{first, first + length}.carrying(i, crossing.from.facts,
                                                      crossing.to.facts);
        },
        [&](U32 at, U32 i, U32 fromFacts, U32 toFacts) {
          b.when((pair.from[at] >= fromFacts) | (pair.to[at] >= toFacts),
                 [&] { isBad.set(i); });
        });

  auto countRecords = [&](U32 i) {
    U32 pairs = crossingAt(i).pairs;
    return b.select(
        isBad.contains(i), b.u32(0),
        b.select(pairs == ifds::noList, bandOf(widths[i] - 1), pairs) + 1);
  };
  U32 total =
      b.scan(crossingCount, countRecords, [&](U32 i, U32 before, U32 n) {
        firstRecords.store(i, firstRecord + before);
        skipped.reduce(Combiner::Add, 0, (n == 0).to<uint32_t>());
        b.when((n != 0) & (i >= firstCall) & (i < firstReturn), [&] {
          U32 edges =
              b.select(crossingAt(i).pairs == ifds::noList, widths[i], n);
          calls.reduce(Combiner::Add, 0, edges.to<uint64_t>());
        });
      });
  b.expand(
      crossingCount,
      [&](U32 i) {
        Crossing crossing = crossingAt(i);
        return Span{b.u32(0), countRecords(i)}.carrying(
            i, crossing.from.number, crossing.from.first, crossing.to.first,
            crossing.pairs == ifds::noList);
      },
      [&](U32 n, U32 i, U32 block, U32 from, U32 to, Bool isWide) {
        U32 record = firstRecords[i] + n;
        crossings.store(record, i);
        Bool isValid = b.boolean(true);
        auto addWide = [&] {
          U32 fact = firstFactOf(n);
          add(record, Wide, isValid, block, from + fact, widths[i] - fact, to);
        };
        // Before the listed pairs comes that of fact 0.
        auto factIn = [&](Words column) {
          return b.choose(
              n == 0, [&] { return n; },
              [&] { return column[firstPairs[i] + n - 1]; });
        };
        b.when(pair.from.exists() ? isWide : isValid, addWide, [&] {
          add(record, Pair, isValid, block, from + factIn(pair.from), b.u32(1),
              to + factIn(pair.to));
        });
      });
  return total;
}
