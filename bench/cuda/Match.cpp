//===- Match.cpp - Vyre and the baselines on one job ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cuda/Match.h"
#include "Graphs.h"
#include "Ours.h"
#include "suite/Contenders.h"
#include "suite/Serial.h"

#include <algorithm>

namespace vyre::bench {
using Entered = rt::Result<Contender>;

static rt::Status play(const Match &match, const UseMatch &use) {
  return about(use(match), match.job);
}

static rt::Status playBfs(const Workload &workload, const UseMatch &use) {
  auto enter = [&](const rt::Primitives &primitives, unsigned runs) -> Entered {
    VYRE_LET(ours, Ours::upload(primitives, workload));
    return ours.enterSingle("Vyre", /*withParents=*/true, runs);
  };
  auto load = [&](const auto &gpu) { return loadBfs(gpu, workload); };
  return play({workload.name, "bfs", workload.answers.size(), 1, enter, load},
              use);
}

static rt::Status playPageRank(const Workload &workload, const UseMatch &use) {
  std::vector<double> expected = rankSerially(workload.graph, rankRounds, true);
  auto enter = [&](const rt::Primitives &primitives, unsigned runs) -> Entered {
    VYRE_LET(graph, rt::DeviceGraph::upload(primitives, workload.graph));
    return enterPageRank(graph, expected, runs);
  };
  auto load = [&](const auto &gpu) {
    return loadPageRank(gpu, workload.graph, rankRounds, expected);
  };
  return play({workload.name, "pagerank", 1, rankRounds, enter, load}, use);
}

static rt::Status playPaths(const Settings &settings, const Workload &workload,
                            bool triesDeltas, const UseMatch &use) {
  rt::Csr weighted = workload.weigh(settings.seed);
  double delta = 0;
  auto enter = [&](const rt::Primitives &primitives, unsigned runs) -> Entered {
    VYRE_LET(graph, rt::DeviceGraph::upload(primitives, weighted));
    return enterPaths(graph, weighted, workload, {settings.delta}, delta, runs);
  };
  auto load = [&](const auto &gpu) {
    std::vector<uint32_t> deltas;
    auto add = [&](double width) {
      auto whole = uint32_t(std::clamp(width, 1.0, 1e9));
      if (!std::ranges::count(deltas, whole))
        deltas.push_back(whole);
    };
    add(delta);
    if (triesDeltas && !settings.delta)
      for (double factor : {4, 32})
        add(factor * weightOverDegree(weighted));
    return loadPaths(gpu, weighted, workload, deltas);
  };
  return play({workload.name, "sssp", workload.answers.size(), 1, enter, load},
              use);
}

rt::Status forEachMatch(const Settings &settings, const Workload &workload,
                        bool triesDeltas, const UseMatch &use) {
  if (settings.wants("bfs"))
    VYRE_TRY(playBfs(workload, use));
  if (settings.wants("pagerank"))
    VYRE_TRY(playPageRank(workload, use));
  if (settings.wants("sssp"))
    VYRE_TRY(playPaths(settings, workload, triesDeltas, use));
  return {};
}

rt::Status useSortMatch(const Settings &settings, unsigned scale,
                        const UseMatch &use) {
  if (!settings.wants("sort"))
    return {};
  // The last tile is not full, and most keys recur, so that stability shows.
  std::vector<uint32_t> keys((4u << scale) - 3);
  Random random(settings.seed, 0);
  for (uint32_t &key : keys)
    key = uint32_t(Random(settings.seed, random.below(2u << scale)).next());
  tell("sorting");
  auto enter = [&](const rt::Primitives &primitives, unsigned runs) {
    return enterSort(primitives, keys, runs);
  };
  auto load = [&](const auto &gpu) { return loadSort(gpu, keys); };
  return play({count(keys.size()).text + " pairs", "sort", 1, 1, enter, load},
              use);
}

} // namespace vyre::bench
