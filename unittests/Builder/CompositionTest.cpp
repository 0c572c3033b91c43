//===- CompositionTest.cpp - Stock primitives in a user's program ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder/Fixture.h"
#include "Vyre/Primitives/Frontier.h"
#include "Vyre/Primitives/Sets.h"

#include <numeric>
#include <random>

using namespace vyre;
using namespace vyre::test;

namespace {

using Numbers = std::vector<uint32_t>;

constexpr uint32_t towns = 500, townWords = (towns + 31) / 32;

/// A sparse directed graph with one long row.
class Composition : public CompilerTest {
protected:
  Composition() : b(*module, "user") {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): tests must repeat.
    std::mt19937 random(7);
    for (uint32_t town = 0; town < towns; ++town) {
      for (uint32_t left = town == 9 ? 300 : random() % 3; left; --left)
        ends.push_back(random() % towns);
      starts.push_back(ends.size());
    }
    roads.nodes = b.argument<uint32_t>("towns");
    roads.offsets = b.buffer("road_starts", Access::Read);
    roads.targets = b.buffer("road_ends", Access::Read);
  }

  /// The depth of each town, by a plain search.
  Numbers search(const Numbers &sources) const {
    Numbers depths(towns, unreached), queue = sources;
    for (uint32_t source : sources)
      depths[source] = 0;
    for (size_t head = 0; head < queue.size(); ++head) {
      uint32_t town = queue[head];
      for (uint32_t road = starts[town]; road < starts[town + 1]; ++road) {
        if (depths[ends[road]] != unreached)
          continue;
        depths[ends[road]] = depths[town] + 1;
        queue.push_back(ends[road]);
      }
    }
    return depths;
  }

  /// The towns within `steps` of `source`, ascending.
  Numbers near(uint32_t source, uint32_t steps) const {
    Numbers depths = search({source}), found;
    for (uint32_t town = 0; town < towns; ++town)
      if (depths[town] <= steps)
        found.push_back(town);
    return found;
  }

  /// An argument that starts as zeros, and must end as `expected`.
  Words output(const std::string &name, Numbers expected) {
    outputs.emplace_back(name, std::move(expected));
    return b.buffer(name, Access::ReadWrite);
  }

  Words single(U32 value) {
    Words cell = b.scratch("single", 1);
    cell.store(0, value);
    return cell;
  }
  Bitset newSet() { return {b.scratch("set", Bitset::wordsFor(roads.nodes))}; }
  Queue newQueue() {
    return {b.uninitializedScratch("slots", roads.nodes), b.scratch("used", 1)};
  }

  void check() {
    rt::Artifact artifact = compileProgram(b);
    EXPECT_EQ(diagnostics, "");
    for (rt::DeviceKind kind : {rt::DeviceKind::Cpu, rt::DeviceKind::Sim}) {
      rt::Device device = open(kind);
      std::vector<rt::Argument> arguments{
          {"towns", towns},
          {"road_starts", unwrap(device.upload(starts))},
          {"road_ends", unwrap(device.upload(ends))}};
      std::vector<rt::Buffer<uint32_t>> buffers;
      for (const auto &[name, expected] : outputs) {
        buffers.push_back(unwrap(device.zeros<uint32_t>(expected.size())));
        arguments.emplace_back(name, buffers.back());
      }
      unwrap(unwrap(device.load(artifact)).launch("user", arguments));
      for (auto [buffer, output] : llvm::zip(buffers, outputs))
        EXPECT_EQ(unwrap(buffer.download()), output.second)
            << output.first << " on " << rt::nameOf(kind);
    }
  }

  Numbers starts{0}, ends;
  ProgramBuilder b;
  Graph roads;

private:
  std::vector<std::pair<std::string, Numbers>> outputs;
};

/// A search, then a histogram of its depths, then a scan of that.
TEST_F(Composition, PrimitivesFollowOneAnother) {
  constexpr uint32_t levels = 12;
  Numbers depths = search({9}), closer(levels);
  for (uint32_t level = 0; level < levels; ++level)
    closer[level] = llvm::count_if(depths, [&](auto d) { return d < level; });

  Words hops = output("hops", depths);
  Words sums = output("closer", closer);
  bfs(b, {roads, b.u32(~0u)}, single(b.u32(9)), hops);
  b.forall(roads.nodes, [&](U32 town) {
    U32 depth = hops[town];
    b.when(depth < levels, [&] { sums.reduce(Combiner::Add, depth, 1); });
  });
  exclusiveScan(b, sums, sums);
  check();
}

TEST_F(Composition, CompactionsCarryASetThroughAQueue) {
  Numbers members = near(9, 2), words(townWords);
  for (uint32_t town : members)
    words[town / 32] |= 1u << (town % 32);

  Queue list{output("list", members),
             output("length", {static_cast<uint32_t>(members.size())})};
  Bitset again{output("again", words)};
  Bitset from = newSet(), to = newSet();
  from.set(9);
  reach(b, {roads, b.u32(2)}, from, to);
  bitsetToQueue(b, to, roads.nodes, list);
  queueToBitset(b, list, again, roads.nodes);
  check();
}

/// The user's own search, whose two queues change places.
TEST_F(Composition, AStepRunsInAUsersFixpoint) {
  Words hops = output("hops", search({9}));
  b.forall(roads.nodes, [&](U32 town) { hops.store(town, unreached); });
  Bitset seen = newSet();
  Queue first = newQueue(), second = newQueue();
  seen.set(9);
  first.push(9);
  b.fixpoint(
      std::tuple(b.u32(0), first.slots, first.counter, second.slots,
                 second.counter),
      [&](U32 depth, Words slots, Words used, Words nextSlots, Words nextUsed) {
        Queue active{slots, used}, next{nextSlots, nextUsed};
        b.forall(active.size(),
                 [&](U32 slot) { hops.store(active[slot], depth); });
        next.clear();
        expandQueue(b, roads, active, seen, next);
        return Repeat(next.size() != 0, depth + 1, nextSlots, nextUsed, slots,
                      used);
      });
  check();
}

/// Each round searches from the last town that the round before reached.
TEST_F(Composition, AWholeSearchRunsInAUsersFixpoint) {
  constexpr uint32_t rounds = 4;
  Numbers counts, lasts;
  for (uint32_t source = 9; counts.size() < rounds; source = lasts.back()) {
    Numbers found = near(source, 3);
    counts.push_back(found.size());
    lasts.push_back(found.back());
  }

  Words reached = output("reached", counts), last = output("last", lasts);
  b.fixpoint(std::tuple(b.u32(0), b.u32(9)), [&](U32 round, U32 source) {
    Bitset from = newSet(), to = newSet();
    Queue list = newQueue();
    from.set(source);
    reached.store(round, reach(b, {roads, b.u32(3)}, from, to).reached);
    bitsetToQueue(b, to, roads.nodes, list);
    U32 next = list[list.size() - 1];
    last.store(round, next);
    return Repeat(round + 1 < rounds, round + 1, next);
  });
  check();
}

TEST_F(Composition, PrimitivesRunInTasks) {
  constexpr uint32_t queries = 12;
  Numbers allDepths, sizes, checksums;
  for (uint32_t query = 0; query < queries; ++query) {
    llvm::append_range(allDepths, search({query}));
    Numbers found = near(query, 2);
    sizes.push_back(found.size());
    checksums.push_back(std::accumulate(found.begin(), found.end(), 0u));
  }

  Words hops = output("hops", allDepths), size = output("size", sizes);
  Words checksum = output("checksum", checksums);
  b.tasks(b.u32(queries), [&](U32 query) {
    bfs(b, {roads, b.u32(~0u)}, single(query),
        hops.slice(query * roads.nodes, roads.nodes));
    Bitset from = newSet(), to = newSet();
    from.set(query);
    reach(b, {roads, b.u32(2)}, from, to);
    size.store(query, countBits(b, to, roads.nodes));
    Queue list = newQueue();
    bitsetToQueue(b, to, roads.nodes, list);
    Words members = list.slots.slice(0, list.size());
    checksum.store(query, exclusiveScan(b, members, members));
  });
  check();
}

} // namespace
