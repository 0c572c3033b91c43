//===- Explode.cpp - Builds the exploded supergraph -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Most nodes have no rule of their own, and so have the row of the node before
// them with each target one higher. A run is a stretch of such nodes. Only its
// first row is worked out from the rules; the others, which are nearly all of
// the output, are counted by a product and filled by plain loops.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/RankedSet.h"
#include "Vyre/Primitives/Sets.h"
#include "libraries/ifds/kernels/BlockExploder.h"

using namespace vyre;
using namespace vyre::detail;
using ifds::EdgeKind;

/// Longer runs are cut, so that many can share the work.
constexpr uint32_t maxRunLength = 4096;

/// In place of the targets of a run that is not simple.
constexpr uint64_t noTargets = ~uint64_t(0);

namespace {

class Exploder {
public:
  Exploder(ProgramBuilder &b, const ifds::Problem &problem,
           const NodeLayout &layout, const Records &records, Bounded nodes);

  U64 countEdges();
  /// After `countEdges`, into buffers that are long enough.
  void fill(U32 edges, Words rowPtr, Words colIdx, ifds::Labels labels,
            Bool hasLabels);

private:
  U32 runAt(U32 node);
  Span recordsAt(U32 node, Records::Kind kind);
  U32 targetAt(U32 position) {
    return records.targets[groups.itemAt(position)];
  }

  /// Each intra edge of the block gives the node itself if it survives, and
  /// then each rule.
  struct IntraPart {
    Span edges, rules;
    U32 survives;

    U32 perEdge() const { return survives + rules.size(); }
  };
  IntraPart intraPartOf(U32 run);
  U32 forEachCrossing(U32 run, llvm::function_ref<void(U32, U32, U32)> visit);
  void countRow(U32 run);

  void fillSimpleRuns(Words colIdx);
  void fillFirstRows(Words colIdx);
  void fillOtherRows(Words colIdx);
  void label(U32 edge, U8 kind, llvm::function_ref<U32()> site);

  ProgramBuilder &b;
  U32 nodes;
  const Records &records;
  Groups groups;
  /// The first nodes of the runs.
  RankedSet starts;
  /// A last, empty run follows those that are counted here.
  U32 runs;
  Words firstNodes, firstFacts, firstEdges;
  Buffer<uint64_t> degrees;
  /// Most runs are simple: their rows pass the fact along at most two intra
  /// edges. These are the first row's targets, and the runs that are not.
  Buffer<uint64_t> simpleTargets;
  Queue others;
  ifds::Labels labels;
  Bool hasLabels;
};

} // namespace

Exploder::Exploder(ProgramBuilder &b, const ifds::Problem &problem,
                   const NodeLayout &layout, const Records &records,
                   Bounded allNodes)
    : b(b), nodes(allNodes.count), records(records) {
  Bitset breaks = records.breaks;
  b.forall(nodes / maxRunLength + 2, [&](U32 i) {
    breaks.set(b.select(i > nodes / maxRunLength, nodes, i * maxRunLength));
  });
  U32 capacity = min(records.maxBreaks + allNodes.capacity / maxRunLength + 2,
                     allNodes.capacity);
  firstNodes = ownScratch(b, "first_nodes", capacity);
  firstFacts = ownScratch(b, "first_facts", capacity);
  firstEdges = ownScratch(b, "first_edges", capacity);
  degrees = ownScratch<uint64_t>(b, "degrees", capacity);
  simpleTargets = ownScratch<uint64_t>(b, "simple_targets", capacity);
  others = {ownScratch(b, "other_runs", capacity), b.scratch("other_count", 1)};
  starts = {ownScratch(b, "starts", 2 * breaks.words.size())};

  bitsetToQueue(b, breaks, allNodes.capacity,
                {firstNodes, b.scratch("run_count", 1)});
  runs = starts.assign(breaks) - 1;
  groups = Groups(b, records.size,
                  {(runs + 1) * Records::Kinds, capacity * Records::Kinds},
                  [&](U32 record) {
                    return runAt(records.sources[record]) * Records::Kinds +
                           records.kinds[record];
                  });
  b.expand(
      problem.procs,
      [&](U32 proc) {
        Span own = layout.nodesOf(proc);
        return Span{runAt(own.begin), runAt(own.end)}.carrying(
            own.begin, layout.factsOf(proc));
      },
      [&](U32 run, U32 base, U32 facts) {
        firstFacts.store(run, (firstNodes[run] - base) % facts);
      });
}

/// The first run that starts at or after `node`.
U32 Exploder::runAt(U32 node) { return starts.rankOf(node / 32, node % 32); }

Span Exploder::recordsAt(U32 node, Records::Kind kind) {
  Span all = groups.positionsOf(runAt(node) * Records::Kinds + kind);
  return {all.begin,
          b.select(starts.contains(node / 32, node % 32), all.end, all.begin)};
}

Exploder::IntraPart Exploder::intraPartOf(U32 run) {
  U32 node = firstNodes[run];
  return {recordsAt(node - firstFacts[run], Records::Intra),
          groups.positionsOf(run * Records::Kinds + Records::Rule),
          (!records.killed.contains(node)).to<uint32_t>()};
}

/// Calls `visit(number, target, crossing)` for the edges that crossings give
/// the first row, in their order, and gives how many there are.
U32 Exploder::forEachCrossing(U32 run,
                              llvm::function_ref<void(U32, U32, U32)> visit) {
  U32 node = firstNodes[run], fact = firstFacts[run];
  Span pairs = groups.positionsOf(run * Records::Kinds + Records::Pair);
  Span wide =
      recordsAt(node - fact + Records::startOfBand(fact), Records::Wide);
  auto recordAt = [&](U32 position, Span list) {
    return b.choose(
        position < list.end, [&] { return groups.itemAt(position); },
        [&] { return b.u32(~0u); });
  };
  auto mergeOne = [&](U32 step, U32 nextPair, U32 number) {
    U32 nextWide = wide.begin + step - (nextPair - pairs.begin);
    U32 pair = recordAt(nextPair, pairs);
    U32 record = min(pair, recordAt(nextWide, wide));
    U32 crossing = records.crossings[record];
    Bool isPair = record == pair;
    Bool applies = isPair | (fact < records.widths[crossing]);
    b.when(applies, [&] {
      visit(number, records.targets[record] + b.select(isPair, b.u32(0), fact),
            crossing);
    });
    return std::tuple(nextPair + isPair.to<uint32_t>(),
                      number + applies.to<uint32_t>());
  };
  return std::get<1>(b.fold({b.u32(0), pairs.size() + wide.size()}, 1,
                            std::tuple(pairs.begin, b.u32(0)), mergeOne));
}

void Exploder::countRow(U32 run) {
  IntraPart intra = intraPartOf(run);
  U32 crossings = forEachCrossing(run, [](U32, U32, U32) {});
  U64 degree =
      intra.edges.size().to<uint64_t>() * intra.perEdge().to<uint64_t>() +
      crossings.to<uint64_t>();
  degrees.store(run, degree);
  U64 targets =
      b.choose((degree - 1 < 2) & ((intra.rules.size() | crossings) == 0),
               [&] {
                 return pack(targetAt(intra.edges.begin) + firstFacts[run],
                             targetAt(intra.edges.end - 1) + firstFacts[run]);
               },
               [&] {
                 b.when(degree != 0, [&] { others.push(run); });
                 return b.u64(noTargets);
               });
  simpleTargets.store(run, targets);
}

U64 Exploder::countEdges() {
  b.forall(runs, [&](U32 run) { countRow(run); });
  return b.scan(
      runs,
      [&](U32 run) {
        U32 length = firstNodes[run + 1] - firstNodes[run];
        return degrees[run] * length.to<uint64_t>();
      },
      [&](U32 run, U64 before, U64) { firstEdges.store(run, lowOf(before)); });
}

void Exploder::label(U32 edge, U8 kind, llvm::function_ref<U32()> site) {
  b.when(kind != uint8_t(EdgeKind::Plain), [&] {
    labels.kinds.store(edge, kind);
    labels.sites.store(edge, site());
  });
}

void Exploder::fillSimpleRuns(Words colIdx) {
  b.expand(
      runs,
      [&](U32 run) {
        U64 targets = simpleTargets[run];
        U32 first = firstEdges[run];
        return Span{first,
                    b.select(targets == noTargets, first, firstEdges[run + 1])}
            .carrying(first, lowOf(degrees[run]) - 1, highOf(targets),
                      lowOf(targets));
      },
      [&](U32 edge, U32 first, U32 shift, U32 even, U32 odd) {
        U32 i = edge - first;
        colIdx.store(edge, b.select(i % 2 == 0, even, odd) + (i >> shift));
      });
}

void Exploder::fillFirstRows(Words colIdx) {
  b.expand(
      others.size(),
      [&](U32 slot) {
        U32 run = others[slot];
        IntraPart intra = intraPartOf(run);
        U32 length = intra.edges.size() * intra.perEdge();
        U32 first = firstEdges[run] + length;
        auto write = [&](U32 number, U32 target, U32 crossing) {
          colIdx.store(first + number, target);
          b.when(hasLabels, [&] {
            label(first + number, records.kindOfCrossing(crossing),
                  [&] { return records.sites[crossing]; });
          });
        };
        b.when(length != lowOf(degrees[run]),
               [&] { forEachCrossing(run, write); });
        return Span{b.u32(0), length}.carrying(run, intra.edges.begin,
                                               intra.rules.begin,
                                               intra.survives, intra.perEdge());
      },
      [&](U32 i, U32 run, U32 edges, U32 rules, U32 survives, U32 perEdge) {
        U32 which = i % perEdge;
        U32 fact = b.choose(
            which < survives, [&] { return firstFacts[run]; },
            [&] { return targetAt(rules + which - survives); });
        colIdx.store(firstEdges[run] + i, targetAt(edges + i / perEdge) + fact);
      });
}

void Exploder::fillOtherRows(Words colIdx) {
  b.expand(
      others.size(),
      [&](U32 slot) {
        U32 run = others[slot];
        U32 first = firstEdges[run], degree = lowOf(degrees[run]);
        return Span{first + degree, firstEdges[run + 1]}.carrying(first,
                                                                  degree);
      },
      [&](U32 edge, U32 first, U32 degree) {
        U32 back = (edge - first) / degree, like = edge - back * degree;
        colIdx.store(edge, colIdx[like] + back);
        b.when(hasLabels, [&] {
          label(edge, labels.kinds[like], [&] { return labels.sites[like]; });
        });
      });
}

void Exploder::fill(U32 edges, Words rowPtr, Words colIdx, ifds::Labels given,
                    Bool isLabelled) {
  labels = given;
  hasLabels = isLabelled;
  firstEdges.store(runs, edges);
  b.expand(
      runs,
      [&](U32 run) {
        U32 node = firstNodes[run], degree = lowOf(degrees[run]);
        return Span{node, firstNodes[run + 1]}.carrying(
            firstEdges[run] - node * degree, degree);
      },
      [&](U32 node, U32 origin, U32 degree) {
        rowPtr.store(node, origin + node * degree);
      });
  fillSimpleRuns(colIdx);
  fillFirstRows(colIdx);
  fillOtherRows(colIdx);
}

ifds::ExplodeResult ifds::explode(ProgramBuilder &b, const Problem &problem,
                                  Words rowPtr, Words colIdx, Labels labels) {
  return b.region("ifds.explode", [&] {
    U32 room = colIdx.size();
    if (labels.kinds.exists())
      room = b.select(labels.kinds.size() == 0, room,
                      min(room, min(labels.kinds.size(), labels.sites.size())));
    NodeLayout layout(b, problem);
    U64 nodes = layout.countNodes();
    labels = {labels.kinds.unchecked(), labels.sites.unchecked()};
    Bool hasLabels =
        labels.kinds.exists() ? labels.kinds.size() != 0 : b.boolean(false);
    // Gives `edges`, and fills the buffers if that many fit.
    auto ifRoom = [&](U64 edges, llvm::function_ref<void()> fill) {
      b.when(edges <= room.to<uint64_t>(), [&] {
        rowPtr.store(lowOf(nodes), lowOf(edges));
        b.when(hasLabels, [&] {
          b.forall(lowOf(edges), [&](U32 edge) {
            labels.kinds.store(edge, uint8_t(EdgeKind::Plain));
          });
        });
        fill();
      });
      return edges;
    };
    auto countAndFill = [&] {
      Bounded all{lowOf(nodes), rowPtr.size()};
      Records records(b, problem, layout, all);
      auto byRuns = [&] {
        Exploder exploder(b, problem, layout, records, all);
        U64 edges = exploder.countEdges();
        return ifRoom(edges, [&] {
          exploder.fill(lowOf(edges), rowPtr.unchecked(), colIdx.unchecked(),
                        labels, hasLabels);
        });
      };
      auto label = [&](U32 edge, U32 crossing) {
        b.when(hasLabels, [&] {
          labels.kinds.store(edge, records.kindOfCrossing(crossing));
          labels.sites.store(edge, records.sites[crossing]);
        });
      };
      auto byBlocks = [&] {
        BlockExploder exploder(b, layout, records, all);
        return ifRoom(exploder.countEdges(), [&] {
          exploder.fill(rowPtr.unchecked(), colIdx.unchecked(), label);
        });
      };
      U64 edges = b.choose(records.isDense, byBlocks, byRuns);
      return ExplodeResult{nodes, edges, records.countSkipped(),
                           records.countCalls()};
    };
    return b.choose(nodes < rowPtr.size().to<uint64_t>(), countAndFill, [&] {
      return ExplodeResult{nodes, b.u64(0), b.u32(0), b.u64(0)};
    });
  });
}
