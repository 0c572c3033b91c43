//===- HostileTest.cpp - Primitives on data that is not validated ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Checks.h"

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;

namespace {

constexpr uint32_t nodes = 100, allowMask = 5;

/// The arguments of a search that pulls from `reversed`, and then `others`.
std::vector<Argument> searchOf(const Target &target, const Csr &graph,
                               const Csr &reversed,
                               std::initializer_list<Argument> others) {
  std::vector<Argument> arguments = target.argumentsOf(
      graph,
      {{"allow_mask", allowMask},
       {"max_steps", UINT32_MAX},
       {"reverse_offsets", target.upload(reversed.offsets)},
       {"reverse_targets", target.upload(reversed.targets)},
       {"reverse_kinds", target.upload(reversed.kinds)},
       {"reverse_nonempty",
        target.upload(Numbers(wordsFor(graph.nodeCount()), UINT32_MAX))}});
  arguments.insert(arguments.end(), others);
  return arguments;
}

TEST(HostileData, IsSkippedByQueueExpand) {
  Random random(19);
  Targets targets;
  for (std::string schedule : {"balanced", "thread", "team"}) {
    SCOPED_TRACE(schedule);
    Artifact program = readArtifact("queue_expand_" + schedule);
    for (int round = 0; round < 6; ++round) {
      Csr csr = makeHostileGraph(random, nodes);
      Numbers active = random.below(nodes + 9, round * 30);
      active.insert(active.end(), {nodes, UINT32_MAX, nodes - 1});
      Numbers before = bitsOf(random.below(nodes, 20), nodes);
      Numbers added = reference::expand(csr, active, before, allowMask);
      targets.forSome([&](const Target &target) {
        Words visited = target.upload(before);
        DeviceQueue next{target.dirty(round % 2 ? nodes : 7),
                         target.upload(Numbers{0})};
        unwrap(target.launch(
            program,
            target.argumentsOf(
                csr, {{"allow_mask", allowMask},
                      {"active_queue", target.upload(active)},
                      {"active_len", target.upload(Numbers{UINT32_MAX})},
                      {"visited", visited},
                      {"next_queue", next.slots},
                      {"next_len", next.length}})));
        checkExpansion(added, before, visited, next);
      });
    }
  }
}

TEST(HostileData, IsSkippedByBfs) {
  Random random(20);
  Targets targets;
  Artifact single = readArtifact("bfs"), batch = readArtifact("bfs_batch");
  for (uint32_t round = 0; round < 6; ++round) {
    Csr csr = makeHostileGraph(random, nodes);
    Csr reversed = reference::transpose(csr);
    Numbers sources = {random.below(nodes), nodes, UINT32_MAX, nodes / 2};
    Numbers joint = reference::depths(csr, sources, {allowMask}), each;
    for (uint32_t source : sources)
      for (uint32_t depth : reference::depths(csr, {source}, {allowMask}))
        each.push_back(depth);

    targets.forSome([&](const Target &target) {
      Words depths = target.dirty(nodes), parents = target.dirty(nodes);
      auto search = [&](const Csr &pulled) {
        return target.launch(single,
                             searchOf(target, csr, pulled,
                                      {{"sources", target.upload(sources)},
                                       {"depths", depths},
                                       {"parents", parents}}));
      };
      // A false reverse leaves the answer open, but must not cause a fault.
      EXPECT_EQ(messageOf(search(csr)), "no error");
      unwrap(search(reversed));
      ASSERT_TRUE(same(download(depths), joint));
      EXPECT_TRUE(areParents(csr, joint, download(parents), allowMask));

      Words rows = target.dirty(each.size());
      const Device &device = target.primitives.device();
      unwrap(target.launch(
          batch, searchOf(target, csr, reversed,
                          {{"sources", target.upload(sources)},
                           {"reached", target.dirty(4)},
                           {"max_depth", target.dirty(4)},
                           {"depth_sum", unwrap(device.allocate<uint64_t>(4))},
                           {"depths", rows},
                           {"strategy", round % 3}})));
      EXPECT_TRUE(same(download(rows), each));
    });
  }
}

TEST(HostileData, IsSkippedByReach) {
  Random random(21);
  Targets targets;
  Artifact single = readArtifact("reach"), batch = readArtifact("reach_batch");
  for (uint32_t round = 0; round < 9; ++round) {
    Csr csr = makeHostileGraph(random, nodes);
    uint32_t queries = round % 3 == 0 ? 1 : 4;
    Numbers from = random.sets(nodes, queries), steps;
    reference::Closure expected =
        reference::reach(csr, from, queries, {allowMask, 4});
    for (const ReachSummary &summary : expected.summaries)
      steps.push_back(summary.steps);

    targets.forSome([&](const Target &target) {
      Words to = target.dirty(from.size()), counts = target.dirty(queries);
      std::vector<Argument> arguments =
          target.argumentsOf(csr, {{"allow_mask", allowMask},
                                   {"max_steps", 4},
                                   {"frontier_in", target.upload(from)},
                                   {"frontier_out", to},
                                   {"changed", target.dirty(queries)},
                                   {"converged", target.dirty(queries)},
                                   {"steps", counts}});
      if (queries > 1)
        arguments.insert(arguments.end(),
                         {{"queries", queries}, {"strategy", round % 3}});
      unwrap(target.launch(queries > 1 ? batch : single, arguments));
      EXPECT_TRUE(same(download(to), expected.sets));
      EXPECT_EQ(download(counts), steps);
    });
  }
}

TEST(HostileData, IsSkippedByTranspose) {
  Artifact program = readArtifact("transpose");
  Targets().forEach([&](const Target &target) {
    auto transpose = [&](const Csr &csr, const DeviceCsr &to) {
      return target.launch(
          program, target.argumentsOf(csr, {{"reverse_offsets", to.offsets},
                                            {"reverse_targets", to.targets},
                                            {"reverse_kinds", to.kinds}}));
    };
    DeviceCsr to{target.dirty(4), target.dirty(4), target.dirty(4)};
    Csr csr{{0, 2, UINT32_MAX, 3}, {2, 3, UINT32_MAX, 2}, {1, 2, 4, 8}};
    unwrap(transpose(csr, to));
    EXPECT_TRUE(downloadSorted(to) == reference::transpose(csr));

    // Rows that overlap have more arcs than there are targets.
    Status status = transpose({{0, 4, 0, 4}, {0, 1, 2, 0}, {1, 1, 1, 1}}, to);
    ASSERT_FALSE(status);
    EXPECT_EQ(status.error().kind, ErrorKind::Fault);
  });
}

TEST(HostileData, HasSizesThatAreRefused) {
  Artifact reachBatch = readArtifact("reach_batch");
  Artifact bfsBatch = readArtifact("bfs_batch");
  Targets().forEachDevice([&](const Target &target) {
    Csr csr{Numbers(70'001), {0, 0}};
    auto complaint = [&](const Argument &changed) {
      std::vector<Argument> arguments = target.argumentsOf(
          csr, {{"allow_mask", 1},
                {"max_steps", 1},
                {"queries", 1},
                {"frontier_in", target.dirty(wordsFor(70'000))},
                {"frontier_out", target.dirty(wordsFor(70'000))},
                {"changed", target.dirty(1)},
                {"converged", target.dirty(1)},
                {"steps", target.dirty(1)},
                {"strategy", 0}});
      *std::ranges::find(arguments, changed.name, &Argument::name) = changed;
      return messageOf(target.launch(reachBatch, arguments));
    };
    EXPECT_THAT(complaint({"node_count", UINT32_MAX}),
                HasSubstr("4294967295 nodes need one more offset than 32 bits "
                          "can count; split the graph"));
    EXPECT_THAT(complaint({"node_count", 70'001}),
                HasSubstr("but there are 70001; give more offsets"));
    EXPECT_THAT(complaint({"kinds", target.dirty(1)}),
                HasSubstr("2 edges need as many kinds, but there are 1"));
    EXPECT_THAT(
        complaint({"queries", 2'000'000}),
        HasSubstr("2000000 queries of 2188 elements each make "
                  "4376000000 for the input sets, more than 32 bits can "
                  "index; use fewer queries at a time"));
    EXPECT_THAT(complaint({"queries", 2}),
                HasSubstr("expected 4376 elements for the input sets"));
    EXPECT_THAT(complaint({"strategy", 3}), HasSubstr("(tasks), found 3"));

    Buffer<uint64_t> sums =
        unwrap(target.primitives.device().allocate<uint64_t>(70'000));
    EXPECT_THAT(messageOf(target.launch(
                    bfsBatch, searchOf(target, csr, csr,
                                       {{"sources", target.dirty(70'000)},
                                        {"reached", target.dirty(70'000)},
                                        {"max_depth", target.dirty(70'000)},
                                        {"depth_sum", sums},
                                        {"depths", target.dirty(1)},
                                        {"strategy", 0}}))),
                HasSubstr("make 4900000000 for the depths"));
  });
}

} // namespace
