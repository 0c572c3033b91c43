//===- Checks.cpp - Compares jobs on ranks with the references ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ranks/Checks.h"
#include "Libraries/Graph/Checks.h"
#include "Libraries/Graph/SerialAnalytics.h"
#include "io/Dealing.h"

namespace vyre::test {
using namespace rt;

Status onPartition(const Target &target, const Csr &csr, unsigned count,
                   const OnPartition &body) {
  return onRanks(count, [&](const Ranks &ranks) -> Status {
    std::vector<std::pair<uint64_t, uint64_t>> edges;
    Numbers kinds;
    for (uint32_t node = 0; node < csr.nodeCount(); ++node)
      for (uint32_t arc = csr.offsets[node]; arc < csr.offsets[node + 1]; ++arc)
        if (arc % count == ranks.rank() &&
            (!csr.symmetric || node <= csr.targets[arc])) {
          edges.emplace_back(node, csr.targets[arc]);
          if (!csr.kinds.empty())
            kinds.push_back(csr.kinds[arc]);
        }
    EdgeShare share = EdgeShare::of(csr.nodeCount(), edges);
    share.undirected = csr.symmetric;
    share.kinds = kinds;
    VYRE_LET(graph, PartitionedGraph::build(target.primitives, ranks, share));
    EXPECT_EQ(graph.arcCount(), csr.arcCount());
    return body(graph);
  });
}

/// The own elements of all ranks.
template <typename T>
static Result<std::vector<T>> collect(const PartitionedGraph &graph,
                                      const Buffer<T> &buffer) {
  VYRE_LET(own, buffer.download());
  own.resize(graph.partition().ownCount());
  return rt::detail::join(graph.exchange().ranks(), own);
}

static Numbers narrow(const std::vector<uint64_t> &values) {
  return {values.begin(), values.end()};
}

Status checkSharedBfs(const Csr &csr, const PartitionedGraph &graph,
                      const Numbers &sources, const SearchLimits &limits) {
  Numbers expected = reference::depths(csr, sources, limits);
  BfsSummary summary = reference::summarize(expected);
  for (bool withParents : {false, true}) {
    VYRE_LET(result, graph.prepareBfs(withParents));
    // An earlier search leaves nothing behind.
    if (withParents && csr.nodeCount())
      VYRE_TRY(graph.bfs(std::vector<uint64_t>{0}, result, {.maxSteps = 2}));
    VYRE_TRY(graph.bfs(std::vector<uint64_t>(sources.begin(), sources.end()),
                       result, limits));
    EXPECT_EQ(std::tuple(result.reached, result.maxDepth, result.depthSum),
              std::tuple(summary.reached, summary.maxDepth, summary.depthSum));
    VYRE_LET(depths, collect(graph, result.depths()));
    EXPECT_TRUE(same(depths, expected));
    if (!withParents || csr.nodeCount() == 0)
      continue;
    VYRE_LET(own, graph.parents(result));
    VYRE_LET(parents, rt::detail::join(graph.exchange().ranks(), own));
    EXPECT_TRUE(areParents(csr, expected, narrow(parents), limits.allowMask));

    uint32_t last = csr.nodeCount() - 1;
    VYRE_LET(path, graph.pathTo(result, last));
    EXPECT_EQ(path.size(), uint32_t(expected[last] + 1));
    for (size_t i = 0; i < path.size(); ++i)
      EXPECT_EQ(path[i], i + 1 < path.size() ? parents[path[i + 1]] : last);
  }
  return {};
}

Status checkSharedComponents(const Csr &csr, const PartitionedGraph &graph) {
  VYRE_LET(own, graph.components());
  VYRE_LET(labels, collect(graph, own));
  EXPECT_TRUE(same(narrow(labels), reference::components(csr)));
  return {};
}

Status checkSharedPageRank(const Csr &csr, const PartitionedGraph &graph,
                           const PageRankOptions &options) {
  VYRE_LET(ranks, graph.pageRank(options));
  VYRE_LET(scores, collect(graph, ranks.scores));
  // As on one device, a graph without nodes takes no round.
  reference::Ranks expected = csr.nodeCount()
                                  ? reference::pageRank(csr, options)
                                  : reference::Ranks{{}, 0, true};
  EXPECT_EQ(ranks.iterations, expected.iterations);
  EXPECT_EQ(ranks.converged, expected.converged);
  EXPECT_TRUE(near(Reals(scores.begin(), scores.end()), expected.scores,
                   options.tolerance > 0 ? 1e-9 : 1e-5));
  return {};
}

template <typename T>
static Status checkUpdates(const Csr &csr, const PartitionedGraph &graph,
                           Combine how) {
  const Partition &partition = graph.partition();
  const Exchange &exchange = graph.exchange();
  const Device &device = exchange.primitives().device();
  // Large enough to need 64 bits, where the type has them.
  auto amountOf = [](uint64_t node) {
    return T((node * 7 % 11) << (sizeof(T) == 8 ? 36 : 0));
  };
  T start = how == Combine::Add ? 0 : amountOf(7);
  std::vector<T> expected(csr.nodeCount(), start);

  VYRE_LET(offsets, graph.forward().offsets.download());
  std::vector<T> amounts;
  for (uint32_t slot = 0; slot < partition.ownCount(); ++slot)
    amounts.resize(offsets[slot + 1], amountOf(partition.nodeOf(slot)));
  VYRE_LET(sent, device.upload(amounts));
  VYRE_LET(length, device.upload(Numbers{uint32_t(amounts.size())}));
  VYRE_LET(values, device.upload(std::vector<T>(partition.slotCount(), start)));
  VYRE_LET(slots, device.allocate<uint32_t>(partition.ownCount()));
  VYRE_LET(count, device.allocate<uint32_t>(1));
  // Sums grow again in the second round, and the others change no more.
  for (int round = 0; round < 2; ++round) {
    std::vector<T> before = expected;
    for (uint32_t node = 0; node < csr.nodeCount(); ++node)
      for (uint32_t target : csr.targetsOf(node)) {
        T &value = expected[target], amount = amountOf(node);
        value = how == Combine::Add   ? value + amount
                : how == Combine::Min ? std::min(value, amount)
                                      : std::max(value, amount);
      }
    VYRE_LET(total, exchange.toOwners<T>(
                        how, {{graph.forward().targets, length}, sent}, values,
                        {slots, count}));
    VYRE_LET(found, collect(graph, values));
    EXPECT_EQ(found, expected);
    Numbers changed = download(slots), wanted;
    changed.resize(unwrap(count.get(0)));
    std::ranges::sort(changed);
    for (uint32_t node = 0; node < csr.nodeCount(); ++node)
      if (before[node] != expected[node]) {
        --total;
        if (std::optional<uint32_t> slot = partition.slotOf(node))
          wanted.push_back(*slot);
      }
    EXPECT_TRUE(same(changed, wanted));
    EXPECT_EQ(total, 0U);
  }

  VYRE_TRY(exchange.toGhosts(values));
  VYRE_LET(all, values.download());
  for (uint32_t slot : download(graph.forward().targets))
    EXPECT_EQ(all[slot], expected[partition.nodeOf(slot)]);
  return {};
}

static Status checkBits(const Csr &csr, const PartitionedGraph &graph) {
  const Partition &partition = graph.partition();
  const Device &device = graph.exchange().primitives().device();
  Numbers targets = download(graph.forward().targets);
  std::vector<bool> isTarget(csr.nodeCount());
  for (uint32_t target : csr.targets)
    isTarget[target] = true;
  for (bool isSparse : {false, true}) {
    Numbers own = bitsOf(targets, partition.slotCount());
    Numbers members = membersOf(own, partition.slotCount());
    VYRE_LET(bits, device.upload(own));
    VYRE_LET(length, device.upload(Numbers{uint32_t(members.size())}));
    members.resize(partition.slotCount());
    VYRE_LET(slots, device.upload(members));
    VYRE_TRY(isSparse ? graph.exchange().membersToOwners(bits, {slots, length})
                      : graph.exchange().bitsToOwners(bits));
    if (isSparse) {
      members = download(slots);
      members.resize(unwrap(length.get(0)));
      std::ranges::sort(members);
      EXPECT_TRUE(
          same(members, membersOf(download(bits), partition.slotCount())));
    }
    VYRE_TRY(graph.exchange().bitsToGhosts(bits));
    own = download(bits);
    for (uint32_t slot = 0; slot < partition.slotCount(); ++slot) {
      uint32_t ghost = slot - partition.ghostStarts[0];
      bool isNode =
          slot < partition.ownCount() || (ghost < partition.ghosts.size() &&
                                          partition.ghosts[ghost] != noSlot);
      EXPECT_EQ(own[slot / 32] >> slot % 32 & 1,
                isNode && isTarget[partition.nodeOf(slot)]);
    }
  }
  return {};
}

Status checkExchange(const Csr &csr, const PartitionedGraph &graph) {
  for (Combine how : {Combine::Min, Combine::Max, Combine::Add}) {
    VYRE_TRY(checkUpdates<uint32_t>(csr, graph, how));
    VYRE_TRY(checkUpdates<uint64_t>(csr, graph, how));
    VYRE_TRY(checkUpdates<double>(csr, graph, how));
  }
  return checkBits(csr, graph);
}

void smokeRanks(const Target &target) {
  Random random(1);
  for (bool hasKinds : {false, true}) {
    Csr csr = makeGraph(random, {Shape::Dense, 40, hasKinds});
    unwrap(onPartition(target, csr, 2, [&](PartitionedGraph &graph) -> Status {
      VYRE_TRY(checkSharedBfs(csr, graph, {1}));
      if (hasKinds)
        return {};
      VYRE_TRY(checkUpdates<uint32_t>(csr, graph, Combine::Min));
      VYRE_TRY(checkUpdates<uint64_t>(csr, graph, Combine::Max));
      VYRE_TRY(checkUpdates<double>(csr, graph, Combine::Add));
      VYRE_TRY(checkBits(csr, graph));
      VYRE_TRY(checkSharedComponents(csr, graph));
      VYRE_TRY(checkSharedPageRank(csr, graph, {0.85, 2, 0}));
      return checkSharedPageRank(csr, graph, {0.85, 2, 1e-9});
    }));
  }
}

} // namespace vyre::test
