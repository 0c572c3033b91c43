//===- Workload.cpp - A graph, its sources and the right answers ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workload.h"
#include "Graphs.h"
#include "Parallel.h"

#include <utility>

namespace vyre::bench {
using rt::ErrorKind;

static void searchSerially(const rt::Csr &graph, Answer &answer) {
  std::vector<uint32_t> &depths = answer.depths;
  depths.assign(graph.nodeCount(), unreached);
  // It fits the cache where the depths do not.
  std::vector<bool> seen(graph.nodeCount());
  std::vector<uint32_t> queue{answer.source};
  queue.reserve(graph.nodeCount());
  seen[answer.source] = true;
  depths[answer.source] = 0;
  for (size_t head = 0; head < queue.size(); ++head) {
    if (head + 16 < queue.size()) {
      __builtin_prefetch(&graph.offsets[queue[head + 16]]);
      __builtin_prefetch(&depths[queue[head + 16]]);
      __builtin_prefetch(graph.targetsOf(queue[head + 8]).data());
    }
    uint32_t node = queue[head], depth = depths[node];
    answer.summary = {uint32_t(head + 1), depth,
                      answer.summary.depthSum + depth};
    answer.arcs += graph.targetsOf(node).size();
    for (uint32_t target : graph.targetsOf(node))
      if (!seen[target]) {
        seen[target] = true;
        depths[target] = depth + 1;
        queue.push_back(target);
      }
  }
}

rt::Result<Workload> Workload::make(std::string name, Family family,
                                    rt::Csr graph, uint64_t seed,
                                    size_t singles, size_t sources) {
  if (graph.targets.empty())
    return rt::fail(ErrorKind::BadInput, name,
                    ": the graph has no edge between two nodes");
  std::vector<Answer> answers(std::max(singles, sources));
  Random random(seed, ~0u);
  for (Answer &answer : answers)
    do
      answer.source = random.below(graph.nodeCount());
    while (graph.targetsOf(answer.source).empty());
  parallelFor(answers.size(), [&](size_t i) {
    searchSerially(graph, answers[i]);
    if (i >= singles)
      answers[i].depths = std::vector<uint32_t>();
  });
  auto weights =
      std::get<std::vector<uint32_t>>(std::exchange(graph.weights, {}));
  return Workload{std::move(name), family, std::move(graph), std::move(answers),
                  std::move(weights)};
}

rt::Csr Workload::weigh(uint64_t seed) const {
  rt::Csr weighted = graph;
  weighted.weights = weights.empty() ? drawWeights(graph, seed) : weights;
  return weighted;
}

bool Workload::isDeep() const {
  return family == Family::Roads ||
         std::ranges::any_of(answers, [](const Answer &answer) {
           return answer.summary.maxDepth >= 500;
         });
}

std::vector<uint32_t> Workload::batchSources() const {
  std::vector<uint32_t> sources(batchSize);
  for (size_t i = 0; i < batchSize; ++i)
    sources[i] = answers[i].source;
  return sources;
}

static rt::Status checkSize(size_t expected, size_t found) {
  if (expected == found)
    return {};
  return rt::fail(ErrorKind::Check, "expected ", expected, " results, found ",
                  found);
}

rt::Status Workload::checkDepths(size_t search,
                                 std::span<const uint32_t> depths) const {
  const Answer &answer = answers[search];
  VYRE_TRY(checkSize(answer.depths.size(), depths.size()));
  auto [expected, found] = std::ranges::mismatch(answer.depths, depths);
  if (found == depths.end())
    return {};
  return rt::fail(ErrorKind::Check, "from source ", answer.source,
                  ", expected depth ", *expected, " for node ",
                  found - depths.begin(), ", found ", *found);
}

rt::Status Workload::checkParents(size_t search,
                                  std::span<const uint32_t> parents) const {
  const Answer &answer = answers[search];
  const std::vector<uint32_t> &depths = answer.depths;
  VYRE_TRY(checkSize(depths.size(), parents.size()));
  auto isRight = [&](uint32_t node, uint32_t parent) {
    if (depths[node] == unreached)
      return parent == unreached;
    if (node == answer.source)
      return parent == node;
    return parent < depths.size() && depths[parent] == depths[node] - 1 &&
           std::ranges::binary_search(graph.targetsOf(node), parent);
  };
  for (uint32_t node = 0; node < parents.size(); ++node)
    if (!isRight(node, parents[node]))
      return rt::fail(ErrorKind::Check, "from source ", answer.source,
                      ", node ", node, " cannot have the parent ",
                      parents[node]);
  return {};
}

static std::ostream &print(std::ostream &out, const Summary &summary) {
  return out << summary.reached << " nodes, depth " << summary.maxDepth
             << " and depth sum " << summary.depthSum;
}

rt::Status Workload::checkBatch(std::span<const Summary> summaries) const {
  VYRE_TRY(checkSize(batchSize, summaries.size()));
  for (size_t i = 0; i < batchSize; ++i) {
    if (summaries[i] == answers[i].summary)
      continue;
    std::ostringstream both;
    print(print(both, answers[i].summary) << ", found ", summaries[i]);
    return rt::fail(ErrorKind::Check, "from source ", answers[i].source,
                    ", expected ", both.str());
  }
  return {};
}

} // namespace vyre::bench
