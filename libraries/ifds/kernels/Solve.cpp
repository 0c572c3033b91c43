//===- Solve.cpp - Finds what valid paths reach ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tabulation (Reps, Horwitz and Sagiv, 1995), a frontier at a time. A path edge
// (context, node) says that a balanced path leads to the node from the context,
// which is the entry of a callee or else the root, which stands for the seeds.
//
// All calls with one target and one site return to the same nodes, so they
// share a link, which is numbered as one more node. A summary (link, node) says
// where a link returns to, and a path edge (context, link) waits for those.
// Each link has a list of both, and whichever comes later walks the other list.
//
// Path edges and summaries are appended to logs. All else is made from those at
// the start, so a round that runs out of room is simply forgotten.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/HashSet.h"
#include "libraries/ifds/kernels/Support.h"

using namespace vyre;
using namespace vyre::detail;
using namespace vyre::ifds;
using rt::ifds::Progress;
using rt::ifds::detail::entersBit;
using rt::ifds::detail::noStep;

namespace {

class Tabulator {
public:
  Tabulator(ProgramBuilder &b, const Supergraph &supergraph,
            const CallIndex &index, Bool unbalanced, const Tabulation &logs);

  Bool run(Words seeds);
  void collectNodes(Bitset reached);

private:
  struct State {
    /// The frontier's first step, and its size.
    U32 head, size;
    U32 summaries;
    Bool fits;

    auto fields() const { return std::tuple(head, size, summaries, fits); }
    static constexpr unsigned positionOfSize = 1;
    U32 tail() const { return head + size; }
  };
  struct PathEdge {
    U32 context, node;
  };

  template <typename T>
  Buffer<T> trusted(Buffer<T> buffer) const {
    return buffer.unchecked(graph.validated);
  }
  std::pair<U32, Bool> findLink(U32 entry, U32 site);
  U64 keyOf(U32 first, U32 second) const {
    return (first.to<uint64_t>() << nodeBits.to<uint64_t>()) |
           second.to<uint64_t>();
  }
  void ifNew(U32 first, U32 second, llvm::function_ref<void()> then);
  void append(Buffer<uint64_t> log, Words length, U64 element);
  void reach(U32 context, U32 node, U32 before);
  PathEdge pathEdgeAt(U32 step);

  Bool addWaiter(U32 link, U32 step);
  void addSummary(U32 link, U32 node, U32 summary);
  void walk(U32 head, llvm::function_ref<U32(U32)> visit);

  State restore();
  void enter(U32 link, U32 context, U32 step);
  void follow(U32 edge, U32 context, U32 step);
  void applySummary(U32 summary);
  State advance(const State &state);

  ProgramBuilder &b;
  const Graph &graph;
  Labels labels;
  CallIndex index;
  Bool unbalanced;
  Tabulation logs;
  /// It follows the nodes and the links.
  U32 root;
  U32 nodeBits;
  /// Has each path edge and each summary.
  HashSet known;
  Words stepCount, summaryCount, isFull;
  /// Of both; unlike those two, it cannot wrap.
  Buffer<uint64_t> newCount;
  /// Lists hold one more than a position in a log, and end with 0.
  Words firstWaiter, nextWaiter, firstSummary;
  /// The next in the list, and the summary's node.
  Buffer<uint64_t> summaryCells;
};

} // namespace

Tabulator::Tabulator(ProgramBuilder &b, const Supergraph &supergraph,
                     const CallIndex &index, Bool unbalanced,
                     const Tabulation &logs)
    : b(b), graph(supergraph.graph), labels{trusted(supergraph.labels.kinds),
                                            trusted(supergraph.labels.sites)},
      index{trusted(index.calls), index.table}, unbalanced(unbalanced),
      logs{logs.progress, trusted(logs.steps), trusted(logs.contexts),
           trusted(logs.exits), trusted(logs.summaries)},
      root(graph.nodes + index.calls.size()),
      nodeBits(32 - leadingZeros(root | 31)),
      known(b.scratch<uint64_t>("known", logs.slots), min(nodeBits, 31) * 2),
      stepCount(b.scratch("step_count", 1)),
      summaryCount(b.scratch("summary_count", 1)),
      isFull(b.scratch("is_full", 1)),
      newCount(b.scratch<uint64_t>("new_count", 1)),
      firstWaiter(trusted(b.scratch("first_waiter", index.calls.size()))),
      nextWaiter(
          trusted(b.uninitializedScratch("next_waiter", logs.steps.size()))),
      firstSummary(trusted(b.scratch("first_summary", index.calls.size()))),
      summaryCells(trusted(b.uninitializedScratch<uint64_t>(
          "summary_cells", logs.exits.size()))) {}

std::pair<U32, Bool> Tabulator::findLink(U32 entry, U32 site) {
  U64 call = pack(entry, site);
  auto result = tableOf(index).lookUp(
      mixHash(call), [&](U32 other) { return index.calls[other - 1] == call; });
  return {result.entry - 1, result.found};
}

void Tabulator::ifNew(U32 first, U32 second, llvm::function_ref<void()> then) {
  HashSet::Insertion result = known.insert(keyOf(first, second));
  b.when(result.isFull, [&] { Bitset{isFull}.set(0); });
  b.when(result.isNew, then);
}

void Tabulator::append(Buffer<uint64_t> log, Words length, U64 element) {
  b.make<PushOp>(element, log, length);
  newCount.reduce(Combiner::Add, 0, 1);
}

void Tabulator::reach(U32 context, U32 node, U32 before) {
  b.when(!known.surelyContains(keyOf(context, node)), [&] {
    ifNew(context, node,
          [&] { append(logs.steps, stepCount, pack(node, before)); });
  });
}

/// A step leaves out its context, which is that of the step before it. So one
/// push records both a path edge and its witness.
Tabulator::PathEdge Tabulator::pathEdgeAt(U32 step) {
  U64 both = logs.steps[step];
  U32 node = highOf(both) & ~entersBit, before = lowOf(both);
  U32 inherited = b.choose(
      before == noStep, [&] { return root; },
      [&] { return logs.contexts[before]; });
  return {b.select(node == highOf(both), inherited, node), node};
}

/// Gives whether it is the link's first.
Bool Tabulator::addWaiter(U32 link, U32 step) {
  U32 next = firstWaiter.atomic(Combiner::Exchange, link, step + 1);
  nextWaiter.store(step, next);
  return next == 0;
}

void Tabulator::addSummary(U32 link, U32 node, U32 summary) {
  U32 next = firstSummary.atomic(Combiner::Exchange, link, summary + 1);
  summaryCells.store(summary, pack(next, node));
}

/// `visit` takes a position, and gives the rest of the list.
void Tabulator::walk(U32 head, llvm::function_ref<U32(U32)> visit) {
  b.when(head != 0, [&] {
    b.doWhile(head, [&](U32 list) {
      U32 rest = visit(list - 1);
      return Repeat(rest != 0, rest);
    });
  });
}

Tabulator::State Tabulator::restore() {
  U32 head = logs.progress[Progress::Followed],
      tail = logs.progress[Progress::Steps],
      summaries = logs.progress[Progress::Summaries];
  stepCount.store(0, tail);
  summaryCount.store(0, summaries);
  b.forall(tail, [&](U32 step) {
    PathEdge edge = pathEdgeAt(step);
    ifNew(edge.context, edge.node, [] {});
    b.when((step < head) & (edge.node >= graph.nodes),
           [&] { addWaiter(edge.node - graph.nodes, step); });
  });
  b.forall(summaries, [&](U32 summary) {
    U64 both = logs.summaries[summary];
    ifNew(highOf(both), lowOf(both), [] {});
    addSummary(highOf(both) - graph.nodes, lowOf(both), summary);
  });
  return {head, tail - head, summaries, isFull[0] == 0};
}

/// Follows the path edge from `context` to `link`.
void Tabulator::enter(U32 link, U32 context, U32 step) {
  b.when(addWaiter(link, step), [&] {
    U32 entry = highOf(index.calls[link]);
    ifNew(entry, entry, [&] {
      append(logs.steps, stepCount, pack(entry | entersBit, step));
    });
  });
  walk(firstSummary[link], [&](U32 summary) {
    U64 cell = summaryCells[summary];
    reach(context, lowOf(cell), step);
    return highOf(cell);
  });
}

void Tabulator::follow(U32 edge, U32 context, U32 step) {
  auto [target, counts] = graph.inspect(edge);
  U8 kind = labels.kinds[edge];
  // A test without branches, whose cache misses can overlap, ends most repeats
  // here. It also cuts short a round that will be done again.
  Bool isKnown = (kind == uint8_t(EdgeKind::Plain)) &
                 known.surelyContains(keyOf(context, target));
  b.when(counts & !(isKnown | Bitset{isFull}.contains(0)), [&] {
    Bool isCall = kind == uint8_t(EdgeKind::Call);
    Bool isReturn = kind == uint8_t(EdgeKind::Return);
    // The root has no call to return to.
    Bool isExit = isReturn & (context != root);
    auto [link, leadsOn] = b.choose(
        isCall | isExit,
        [&] {
          auto [link, found] =
              findLink(b.select(isCall, target, context), labels.sites[edge]);
          return std::tuple(graph.nodes + link, found);
        },
        [&] { return std::tuple(target, unbalanced | !isReturn); });
    b.when(leadsOn, [&] {
      U32 node = b.select(isCall, link, target);
      ifNew(b.select(isExit, link, context), node, [&] {
        b.when(
            isExit, [&] { append(logs.exits, summaryCount, pack(edge, step)); },
            [&] { append(logs.steps, stepCount, pack(node, step)); });
      });
    });
  });
}

void Tabulator::applySummary(U32 summary) {
  U64 exit = logs.exits[summary];
  U32 edge = highOf(exit), node = trusted(graph.targets)[edge];
  U32 link = findLink(logs.contexts[lowOf(exit)], labels.sites[edge]).first;
  logs.summaries.store(summary, pack(graph.nodes + link, node));
  addSummary(link, node, summary);
  walk(firstWaiter[link], [&](U32 step) {
    reach(logs.contexts[step], node, step);
    return nextWaiter[step];
  });
}

/// After the frontier of `state` has been followed.
Tabulator::State Tabulator::advance(const State &state) {
  U32 steps = stepCount[0], summaries = summaryCount[0];
  Bool fits = (isFull[0] == 0) & (steps <= logs.steps.size()) &
              (summaries <= logs.exits.size()) & (newCount[0] <= entersBit);
  return {b.select(fits, state.tail(), state.head),
          b.select(fits, steps - state.tail(), state.size),
          b.select(fits, summaries, state.summaries), fits};
}

Bool Tabulator::run(Words seeds) {
  auto round = [&](const State &state) {
    b.expand(
        Span{state.head, state.tail()},
        [&](U32 step) {
          PathEdge edge = pathEdgeAt(step);
          logs.contexts.store(step, edge.context);
          return b
              .choose(
                  edge.node < graph.nodes,
                  [&] { return graph.edgesOf(edge.node); },
                  [&] {
                    enter(edge.node - graph.nodes, edge.context, step);
                    return Span{step, step};
                  })
              .carrying(edge.context, step);
        },
        [&](U32 edge, U32 context, U32 step) { follow(edge, context, step); });
    b.forall(Span{state.summaries, min(summaryCount[0], logs.exits.size())},
             [&](U32 summary) { applySummary(summary); });
    State next = advance(state);
    return Repeat(next.fits & (next.size != 0), next);
  };
  auto plant = [&](const State &empty) {
    b.forall(seeds.size(), [&](U32 i) {
      b.when(seeds[i] < graph.nodes,
             [&] { reach(root, seeds[i], b.u32(noStep)); });
    });
    return advance(empty);
  };

  State saved = restore();
  State start = b.choose(
      saved.tail() == 0, [&] { return plant(saved); }, [&] { return saved; });
  State last = b.choose(
      start.fits,
      [&] { return b.fixpoint(start, round, State::positionOfSize); },
      [&] { return start; });

  logs.progress.store(Progress::Followed, last.head);
  logs.progress.store(Progress::Steps, last.tail());
  logs.progress.store(Progress::Summaries, last.summaries);
  logs.progress.store(
      Progress::WantedSteps,
      b.select(newCount[0] <= entersBit, stepCount[0], b.u32(~0u)));
  logs.progress.store(Progress::WantedSummaries, summaryCount[0]);
  logs.progress.store(Progress::WantsSlots, isFull[0]);
  logs.progress.store(Progress::IsDone, last.fits.to<uint32_t>());
  return last.fits;
}

void Tabulator::collectNodes(Bitset reached) {
  clearBits(b, reached, graph.nodes);
  U64 shift = nodeBits.to<uint64_t>();
  // The node of a summary counts only once a path edge has waited for it.
  known.forEachGroup([&](U64 key, U32 members) {
    U32 context = lowOf(key >> shift), node = lowOf(key & ((1 << shift) - 1));
    b.when(((context < graph.nodes) | (context == root)) & (node < graph.nodes),
           [&] {
             U32 word = node / 32;
             reached.words.reduce(Combiner::Or, word,
                                  (members << (node % 32)) &
                                      bitsBelow(graph.nodes, word));
           });
  });
}

void ifds::copyLogs(ProgramBuilder &b, const Tabulation &from,
                    const Tabulation &to) {
  auto copy = [&](Progress::Word count, auto source, auto target) {
    b.forall(from.progress[count], [&](U32 i) { target.store(i, source[i]); });
  };
  b.region("ifds.copy_logs", [&] {
    copy(Progress::Steps, from.steps, to.steps);
    copy(Progress::Followed, from.contexts, to.contexts);
    copy(Progress::Summaries, from.exits, to.exits);
    copy(Progress::Summaries, from.summaries, to.summaries);
  });
}

Bool ifds::solve(ProgramBuilder &b, const Supergraph &supergraph,
                 const CallIndex &index, Words seeds, Bool unbalanced,
                 const Tabulation &state, Bitset reached) {
  return b.region("ifds.solve", [&] {
    const Graph &graph = supergraph.graph;
    requireSizes(supergraph);
    tableOf(index).requireSize();
    b.require(graph.nodes.to<uint64_t>() + index.calls.size().to<uint64_t>() <
                  entersBit,
              "expected fewer than 2147483648 nodes and calls together, found "
              "{} and {}; split the problem",
              {graph.nodes, index.calls.size()});
    b.require(max(state.steps.size(), state.exits.size()) < entersBit,
              "expected room for fewer than 2147483648 path edges and "
              "summaries each, found {} and {}",
              {state.steps.size(), state.exits.size()});
    requireLength(state.progress, b.u32(Progress::Size), "the progress");
    requireLength(state.contexts, state.steps.size(), "the contexts");
    requireLength(state.summaries, state.exits.size(), "the summaries");
    reached = graph.perNode(reached, "the reached nodes");

    Tabulator tabulator(b, supergraph, index, unbalanced, state);
    Bool isDone = tabulator.run(seeds);
    b.when(isDone, [&] { tabulator.collectNodes(reached); });
    return isDone;
  });
}
