//===- PointsToSets.cpp - Passes shared sets along edges ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Equal sets are stored once, so most nodes only take over a number. The nodes
// go in topological order, which gives each one union in a wave at most.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/RankedSet.h"
#include "libraries/ifds/kernels/PointsToSupport.h"

using namespace vyre;
using namespace vyre::points_to;

/// A table that is nearly full counts as full.
constexpr uint32_t maxSetProbes = 256;
/// How many of a union's inputs are remembered, to skip their repeats.
constexpr uint32_t recentSets = 64;

/// The set with the first `length` of `entries`. If there is no room for it,
/// this raises `isFull` and gives the empty set.
static U32 intern(const State &s, Buffer<uint64_t> entries, U32 length,
                  U32 hash, Buffer<uint64_t> top, Words isFull) {
  ProgramBuilder &b = length.builder();
  HashTable<uint32_t> table{s.table, 0, /*publishes=*/true, maxSetProbes};
  U64 header = pack(hash, length);
  auto isSame = [&](U32 set) {
    return b.andThen(s.arena[set] == header, [&] {
      return b.fold({b.u32(0), length}, 1, b.u64(0), [&](U32 i, U64 differs) {
        return differs | (entries[i] ^ s.arena[set + 1 + i]);
      }) == 0;
    });
  };
  auto add = [&] {
    U64 size = (length + 1).to<uint64_t>();
    U64 place = top.atomic(Combiner::Add, 0, size);
    return b.choose(
        place + size <= s.arena.size().to<uint64_t>(),
        [&] {
          U32 set = lowOf(place);
          s.arena.store(set, header);
          b.loop({b.u32(0), length},
                 [&](U32 i) { s.arena.store(set + 1 + i, entries[i]); });
          auto result = table.insert(hash, set, isSame);
          return b.select(result.isFull, b.u32(0), result.entry);
        },
        [&] { return b.u32(0); });
  };
  auto known = table.lookUp(hash, isSame);
  U32 set = b.choose(known.found, [&] { return known.entry; }, add);
  b.when(set == 0, [&] { isFull.reduce(Combiner::Or, 0, 1); });
  return set;
}

/// In a task: writes the union of the sets in `inputs` to `entries`, and gives
/// its length. The time follows the inputs, not the number of locations.
static U32 unite(const State &s, Words sets, Span inputs, U32 keys,
                 Buffer<uint64_t> entries) {
  ProgramBuilder &b = keys.builder();
  auto forEachEntry = [&](auto body) {
    b.expand(
        inputs, [&](U32 i) { return entriesOf(s.arena, sets[i]); },
        [&](U32 place) { body(s.arena[place]); });
  };
  detail::RankedSet used{
      b.scratch("used_keys", 2 * Bitset::wordsFor(keys)).unchecked()};
  forEachEntry(
      [&](U64 entry) { used.set(highOf(entry) / 32, highOf(entry) % 32); });
  U32 length = used.count();
  b.forall(length, [&](U32 i) { entries.store(i, 0); });
  forEachEntry([&](U64 entry) {
    entries.reduce(Combiner::Or,
                   used.rankOf(highOf(entry) / 32, highOf(entry) % 32), entry);
  });
  return length;
}

void points_to::propagate(ProgramBuilder &b, const State &s) {
  b.region("points_to.propagate", [&] {
    U32 nodes = s.nodeCount, edges = s.activeEdgeCount;
    U32 actives = s.counts[Counts::ActiveNodes], all = edges + s.offerCount;
    auto edgeAt = [&](U32 i) {
      return pack(s.reps[highOf(s.activeEdges[i])],
                  s.reps[lowOf(s.activeEdges[i])]);
    };
    Graph graph = groupEdges(b, nodes, {edges, edges}, edgeAt);
    // An input is a node, or with `onceBit` a set.
    Graph inputs = groupEdges(b, nodes, {all, all}, [&](U32 i) {
      return b.choose(
          i < edges, [&] { return reversed(edgeAt(i)); },
          [&] {
            U64 offer = s.offers[i - edges];
            return pack(s.reps[lowOf(offer)],
                        offeredBy(s, highOf(offer)) | onceBit);
          });
    });

    Words next = ownScratch(b, "next_sets", nodes);
    Words waiting = ownScratch(b, "waiting", nodes);
    Queue order = makeQueue(b, "order", nodes);
    b.foldRows(
        actives, {Combiner::Add},
        [&](U32 slot) {
          U32 node = s.activeNodes[slot];
          return inputs.edgesOf(node).carrying(b.u32(0), node);
        },
        [&](U32 i, U32) {
          return (inputs.targets[i] < onceBit).to<uint32_t>();
        },
        [&](U32 count, U32 node) {
          waiting.store(node, count);
          next.store(node, 0);
          b.when((count == 0) & (s.reps[node] == node),
                 [&] { order.push(node); });
        });

    // What an input adds to `own` or 0, and whether that is known to hold
    // `own`.
    auto newsOf = [&](U32 i, U32 own) {
      U32 input = inputs.targets[i];
      auto [set, covers] = b.choose(
          input >= onceBit,
          [&] { return std::tuple(input - onceBit, b.boolean(false)); },
          [&] {
            U32 before = s.sets[input], now = next[input];
            Bool isNews = (now != before) | Bitset{s.merged}.contains(input);
            return std::tuple(b.select(isNews, now, b.u32(0)),
                              isNews & (before == own));
          });
      return std::tuple(b.select(set == own, b.u32(0), set),
                        covers & (set != own));
    };
    auto top = b.scratch<uint64_t>("top", 1);
    top.store(0, s.counts[Counts::Top].to<uint64_t>());
    Words isFull = b.scratch("is_full", 1);
    // Each row of inputs has one more place here, for the node's own set.
    Words operands = ownScratch(b, "operands", all + nodes);
    Queue unions = makeQueue(b, "unions", nodes);
    U32 keys = Bitset::wordsFor(s.locations.size() / 4);
    auto uniteInputs = [&](U32 node) {
      Span row = inputs.edgesOf(node);
      Words recent = b.scratch("recent_sets", recentSets).unchecked();
      b.forall(row, [&](U32 i) {
        U32 set = std::get<0>(newsOf(i, s.sets[node]));
        U32 last =
            recent.atomic(Combiner::Exchange, mixHash(set) % recentSets, set);
        operands.store(i + node, b.select(last == set, b.u32(0), set));
      });
      operands.store(row.end + node, s.sets[node]);
      auto entries = ownScratch<uint64_t>(b, "entries", keys);
      U32 length = unite(s, operands, {row.begin + node, row.end + node + 1},
                         keys, entries);
      Words hash = b.scratch("hash", 1);
      b.forall(length, [&](U32 i) {
        hash.reduce(Combiner::Add, 0, mixHash(entries[i]));
      });
      b.forall(b.u32(1), [&](U32) {
        next.store(node, intern(s, entries, length, hash[0], top, isFull));
      });
    };

    drain(b, order, [&](Span level) {
      unions.clear();
      b.foldRows(
          level, {Combiner::MaxU, Combiner::MinU, Combiner::Or},
          [&](U32 slot) {
            U32 node = order[slot];
            return inputs.edgesOf(node).carrying(b.u32(0), b.u32(~0u), b.u32(0),
                                                 node, s.sets[node]);
          },
          [&](U32 i, U32, U32 own) {
            auto [set, covers] = newsOf(i, own);
            return std::tuple(set, set - 1, covers.to<uint32_t>());
          },
          [&](U32 highest, U32 belowLowest, U32 covers, U32 node, U32 own) {
            next.store(node, b.select(highest == 0, own, highest));
            Bool takesOne =
                (belowLowest + 1 == highest) & ((own == 0) | (covers != 0));
            b.when((highest != 0) & !takesOne, [&] { unions.push(node); });
          });
      b.tasks(b.select(isFull[0] == 0, unions.size(), b.u32(0)),
              [&](U32 slot) { uniteInputs(unions[slot]); });
      b.expand(
          level, [&](U32 slot) { return graph.edgesOf(order[slot]); },
          [&](U32 edge) {
            U32 target = graph.targets[edge];
            b.when(waiting.atomic(Combiner::Add, target, ~0u) == 1,
                   [&] { order.push(target); });
          });
    });

    b.forall(b.select(isFull[0] == 0, actives, b.u32(0)), [&](U32 slot) {
      U32 node = s.activeNodes[slot];
      s.sets.store(node, next[node]);
    });
    s.counts.store(Counts::IsFull, isFull[0]);
    s.counts.store(Counts::Top,
                   lowOf(min(top[0], s.arena.size().to<uint64_t>())));
  });
}

void points_to::compact(ProgramBuilder &b, const State &s,
                        Buffer<uint64_t> old) {
  b.region("points_to.compact", [&] {
    U32 locations = s.locations.size() / 4, fixed = setOfOne(locations);
    s.arena.store(0, 0);
    b.forall(locations, [&](U32 location) {
      s.arena.store(setOfOne(location), 1);
      s.arena.store(setOfOne(location) + 1,
                    pack(location / 32, 1 << (location % 32)));
    });
    auto forEachHolder = [&](auto body) {
      b.forall(s.nodeCount, [&](U32 node) { body(s.sets, node); });
      b.forall(s.done.size(), [&](U32 use) { body(s.done, use); });
    };
    Bitset isUsed{b.scratch("is_used", Bitset::wordsFor(old.size()))};
    Queue used = makeQueue(b, "used", s.nodeCount + s.done.size());
    forEachHolder([&](Words holders, U32 i) {
      U32 set = holders[i];
      b.when(b.andThen(set >= fixed, [&] { return isUsed.insert(set); }),
             [&] { used.push(set); });
    });
    Words moved = ownScratch(b, "moved", old.size());
    U32 size = b.scan(
        used.size(), [&](U32 slot) { return lowOf(old[used[slot]]) + 1; },
        [&](U32 slot, U32 before, U32) {
          moved.store(used[slot], fixed + before);
        });
    b.expand(
        used.size(),
        [&](U32 slot) {
          U32 set = used[slot];
          HashTable<uint32_t>{s.table}.insert(
              highOf(old[set]), moved[set],
              [&](U32) { return b.boolean(false); });
          return Span{set, entriesOf(old, set).end}.carrying(moved[set] - set);
        },
        [&](U32 place, U32 shift) {
          s.arena.store(place + shift, old[place]);
        });
    forEachHolder([&](Words holders, U32 i) {
      b.when(holders[i] >= fixed, [&] { holders.store(i, moved[holders[i]]); });
    });
    s.counts.store(Counts::Top, fixed + size);
  });
}
