//===- Reference.cpp - Serial versions of the primitives ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Reference.h"

#include <algorithm>
#include <set>

using namespace vyre;
using namespace vyre::rt;
using namespace vyre::test;

static bool contains(std::span<const uint32_t> bits, uint32_t member) {
  return bits[member / 32] >> (member % 32) & 1;
}

Numbers test::membersOf(std::span<const uint32_t> bits, uint32_t size) {
  Numbers members;
  for (uint32_t i = 0; i < size; ++i)
    if (contains(bits, i))
      members.push_back(i);
  return members;
}

Numbers test::bitsOf(const Numbers &members, uint32_t size) {
  Numbers bits((size + 31) / 32);
  for (uint32_t member : members)
    if (member < size)
      bits[member / 32] |= 1u << (member % 32);
  return bits;
}

/// Calls `visit` with the position of each arc that leaves `node`.
static void forEachArc(const Csr &graph, uint32_t node, auto visit) {
  if (node >= graph.nodeCount())
    return;
  uint32_t end = std::min(graph.offsets[node + 1], graph.arcCount());
  for (uint32_t arc = graph.offsets[node]; arc < end; ++arc)
    if (graph.targets[arc] < graph.nodeCount())
      visit(arc);
}

static void forEachNeighbour(const Csr &graph, uint32_t node,
                             uint32_t allowMask, auto visit) {
  forEachArc(graph, node, [&](uint32_t arc) {
    if (graph.kinds.empty() || (graph.kinds[arc] & allowMask))
      visit(graph.targets[arc]);
  });
}

Numbers reference::neighbours(const Csr &graph, uint32_t node,
                              uint32_t allowMask) {
  Numbers found;
  forEachNeighbour(graph, node, allowMask,
                   [&](uint32_t target) { found.push_back(target); });
  return found;
}

Csr reference::transpose(const Csr &graph) {
  std::vector<std::multiset<std::pair<uint32_t, uint32_t>>> rows(
      graph.nodeCount());
  for (uint32_t node = 0; node < graph.nodeCount(); ++node)
    forEachArc(graph, node, [&](uint32_t arc) {
      rows[graph.targets[arc]].emplace(
          node, graph.kinds.empty() ? 0 : graph.kinds[arc]);
    });
  Csr reversed;
  for (const auto &row : rows) {
    for (auto [target, kind] : row) {
      reversed.targets.push_back(target);
      if (!graph.kinds.empty())
        reversed.kinds.push_back(kind);
    }
    reversed.offsets.push_back(reversed.arcCount());
  }
  return reversed;
}

Numbers reference::expand(const Csr &graph, const Numbers &active,
                          const Numbers &visited, uint32_t allowMask) {
  std::set<uint32_t> found;
  for (uint32_t node : active)
    forEachNeighbour(graph, node, allowMask, [&](uint32_t target) {
      if (!contains(visited, target))
        found.insert(target);
    });
  return {found.begin(), found.end()};
}

Numbers reference::depths(const Csr &graph, const Numbers &sources,
                          const SearchLimits &limits) {
  Numbers depths(graph.nodeCount(), unreached), queue;
  auto visit = [&](uint32_t node, uint32_t depth) {
    if (node >= depths.size() || depths[node] != unreached)
      return;
    depths[node] = depth;
    queue.push_back(node);
  };
  for (uint32_t source : sources)
    visit(source, 0);
  for (size_t head = 0; head < queue.size(); ++head)
    if (uint32_t depth = depths[queue[head]]; depth < limits.maxSteps)
      forEachNeighbour(graph, queue[head], limits.allowMask,
                       [&](uint32_t target) { visit(target, depth + 1); });
  return depths;
}

BfsSummary reference::summarize(const Numbers &depths) {
  BfsSummary summary;
  for (uint32_t depth : depths)
    if (depth != unreached)
      summary = {summary.reached + 1, std::max(summary.maxDepth, depth),
                 summary.depthSum + depth};
  return summary;
}

reference::Closure reference::reach(const Csr &graph, const Numbers &from,
                                    uint32_t queries,
                                    const SearchLimits &limits) {
  uint32_t nodes = graph.nodeCount(), words = (nodes + 31) / 32;
  Closure closure;
  for (uint32_t query = 0; query < queries; ++query) {
    Numbers added =
        membersOf(std::span(from).subspan(query * words, words), nodes);
    Numbers set = bitsOf(added, nodes);
    ReachSummary summary;
    while (nodes && summary.steps < limits.maxSteps && !summary.converged) {
      added = expand(graph, added, set, limits.allowMask);
      for (uint32_t node : added)
        set[node / 32] |= 1u << (node % 32);
      ++summary.steps;
      (added.empty() ? summary.converged : summary.changed) = true;
    }
    closure.sets.insert(closure.sets.end(), set.begin(), set.end());
    closure.summaries.push_back(summary);
  }
  return closure;
}
