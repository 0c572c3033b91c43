//===- QueueExpandTest.cpp - One step, from queue to queue ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Checks.h"

using namespace vyre::rt;
using namespace vyre::test;

namespace {

constexpr Schedule schedules[] = {Schedule::Balanced, Schedule::Thread,
                                  Schedule::Team};

struct Step {
  Numbers active;
  uint32_t activeLength;
  Numbers visited;
  uint32_t capacity;
  uint32_t allowMask;
};

void checkStep(const Target &target, const DeviceGraph &graph, const Step &step,
               const Numbers &added) {
  DeviceQueue active{target.upload(step.active),
                     target.upload(Numbers{step.activeLength})};
  for (Schedule schedule : schedules) {
    SCOPED_TRACE("schedule " + std::to_string(int(schedule)));
    Words visited = target.upload(step.visited);
    DeviceQueue next{target.dirty(step.capacity), target.upload(Numbers{0})};
    unwrap(graph.expandQueue(active, visited, next, step.allowMask, schedule));
    checkExpansion(added, step.visited, visited, next);
  }
}

TEST(QueueExpand, GivesTheKnownAnswers) {
  Csr masked{{0, 3, 4, 4, 4, 4}, {1, 2, 3, 4}, {1, 1, 2, 1}};
  Csr star{{0, 3, 3, 3, 3}, {1, 2, 3}, {1, 1, 1}};
  Targets().forEach([&](const Target &target) {
    checkStep(target, target.upload(masked), {{0, 1}, 2, {1}, 8, 1}, {1, 2, 4});
    checkStep(target, target.upload(star), {{0}, 1, {1}, 2, 1}, {1, 2, 3});
  });
}

/// All nodes into a queue that overflows, a part of a queue with repeats and
/// non-nodes, a length past the capacity, and nothing.
Targets::Body checkSteps(Random &random, const Csr &csr) {
  uint32_t nodes = csr.nodeCount();
  Numbers none(wordsFor(nodes));
  Numbers all = membersOf(Numbers(none.size(), UINT32_MAX), nodes);
  Numbers mixed = random.below(nodes + 2, nodes / 4 + 2);
  mixed.insert(mixed.begin(), {0, UINT32_MAX, nodes - 1});
  Numbers some = bitsOf(random.below(nodes, nodes / 2), nodes);
  std::vector<Step> steps = {
      {all, nodes, none, nodes / 3 + 1, UINT32_MAX},
      {mixed, uint32_t(mixed.size() - 2), some, nodes, 5},
      {{nodes / 2, nodes - 1}, UINT32_MAX, some, nodes, 3},
      {all, 0, none, 1, UINT32_MAX}};
  return [=](const Target &target) {
    DeviceGraph graph = target.upload(csr);
    for (const Step &step : steps) {
      Numbers active = step.active;
      active.resize(std::min<size_t>(step.activeLength, active.size()));
      checkStep(target, graph, step,
                reference::expand(csr, active, step.visited, step.allowMask));
    }
  };
}

TEST(QueueExpand, MatchesTheReference) {
  Random random(5);
  Targets targets;
  for (const GraphRecipe &recipe : smallGraphs()) {
    SCOPED_TRACE(recipe);
    targets.forEach(checkSteps(random, makeGraph(random, recipe)));
  }
  for (const GraphRecipe &recipe : largeGraphs()) {
    SCOPED_TRACE(recipe);
    targets.forSome(checkSteps(random, makeGraph(random, recipe)));
  }
}

TEST(QueueExpand, AppendsToAQueueThatHoldsNodes) {
  Targets().forEach([](const Target &target) {
    DeviceGraph graph = target.upload(Csr{{0, 1, 1}, {1}});
    DeviceQueue active{target.upload(Numbers{0}), target.upload(Numbers{1})};
    DeviceQueue next{target.dirty(4), target.upload(Numbers{2})};
    unwrap(graph.expandQueue(active, target.upload(Numbers{1}), next));
    EXPECT_EQ(download(next.slots), (Numbers{dirt, dirt, 1, dirt}));
    EXPECT_EQ(unwrap(next.length.get(0)), 3u);
  });
}

} // namespace
