//===- SerialAnalytics.cpp - Serial versions of the graph suite -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/SerialAnalytics.h"

#include <cmath>
#include <numeric>
#include <set>

using namespace vyre::rt;

namespace vyre::test::reference {

// Dijkstra's algorithm.
Reals shortestPaths(const Csr &graph, uint32_t source) {
  bool isReal = std::holds_alternative<std::vector<double>>(graph.weights);
  Reals weights = weightsOf(graph), distances(graph.nodeCount(), HUGE_VALL);
  std::set<std::pair<long double, uint32_t>> queue = {{0, source}};
  while (!queue.empty()) {
    auto [distance, node] = queue.extract(queue.begin()).value();
    if (distance >= distances[node])
      continue;
    distances[node] = distance;
    for (uint32_t arc = graph.offsets[node]; arc < graph.offsets[node + 1];
         ++arc)
      queue.emplace(isReal ? double(distance) + double(weights[arc])
                           : distance + weights[arc],
                    graph.targets[arc]);
  }
  return distances;
}

/// Labels what each of `roots` in turn is the first to reach with its least
/// node.
static Numbers flood(const Csr &graph, const Numbers &roots) {
  Numbers labels(graph.nodeCount());
  std::vector<bool> seen(graph.nodeCount());
  for (uint32_t root : roots) {
    Numbers members;
    auto visit = [&](uint32_t node) {
      if (!seen[node])
        members.push_back(node);
      seen[node] = true;
    };
    visit(root);
    uint32_t least = root;
    for (size_t next = 0; next < members.size();) {
      least = std::min(least, members[next]);
      std::ranges::for_each(graph.targetsOf(members[next++]), visit);
    }
    for (uint32_t member : members)
      labels[member] = least;
  }
  return labels;
}

/// Without directions, duplicates and loops, and with each row ascending.
static Csr simplify(const Csr &graph) {
  std::set<Arcs::value_type> edges;
  for (uint32_t from = 0; from < graph.nodeCount(); ++from)
    for (uint32_t to : graph.targetsOf(from))
      if (from != to)
        edges.insert(std::minmax(from, to));
  return graphOf(graph.nodeCount(), {edges.begin(), edges.end()}, true);
}

Numbers components(const Csr &graph) {
  Numbers nodes(graph.nodeCount());
  std::iota(nodes.begin(), nodes.end(), 0);
  return flood(simplify(graph), nodes);
}

// Kosaraju's algorithm.
Numbers strongComponents(const Csr &graph) {
  Numbers finished, stack, cursors = graph.offsets;
  std::vector<bool> seen(graph.nodeCount());
  auto visit = [&](uint32_t node) {
    if (!seen[node])
      stack.push_back(node);
    seen[node] = true;
  };
  for (uint32_t root = 0; root < graph.nodeCount(); ++root)
    for (visit(root); !stack.empty();) {
      uint32_t node = stack.back();
      if (cursors[node] < graph.offsets[node + 1]) {
        visit(graph.targets[cursors[node]++]);
      } else {
        finished.push_back(node);
        stack.pop_back();
      }
    }
  return flood(transpose(graph), {finished.rbegin(), finished.rend()});
}

Ranks pageRank(const Csr &graph, const PageRankOptions &options) {
  uint32_t nodes = graph.nodeCount();
  Ranks ranks{Reals(nodes, 1.0L / nodes)};
  for (; ranks.iterations < options.maxIterations && !ranks.converged;
       ++ranks.iterations) {
    Reals next(nodes);
    long double dangling = 0, change = 0;
    for (uint32_t node = 0; node < nodes; ++node) {
      std::span targets = graph.targetsOf(node);
      dangling += targets.empty() ? ranks.scores[node] : 0;
      for (uint32_t target : targets)
        next[target] += ranks.scores[node] / targets.size();
    }
    for (uint32_t node = 0; node < nodes; ++node) {
      next[node] = (1.0L - options.damping) / nodes +
                   options.damping * (next[node] + dangling / nodes);
      change += std::abs(next[node] - ranks.scores[node]);
    }
    ranks.scores = next;
    ranks.converged = change < options.tolerance;
  }
  return ranks;
}

uint64_t countTriangles(const Csr &graph) {
  Csr simple = simplify(graph);
  uint64_t corners = 0;
  for (uint32_t from = 0; from < simple.nodeCount(); ++from)
    for (uint32_t to : simple.targetsOf(from)) {
      std::span fewer = simple.targetsOf(from), more = simple.targetsOf(to);
      if (std::pair(fewer.size(), from) < std::pair(more.size(), to))
        for (uint32_t third : fewer)
          corners += std::ranges::binary_search(more, third);
    }
  return corners / 3;
}

// Brandes's algorithm. A long double counts up to 2^16383 paths.
Reals betweenness(const Csr &graph, const Numbers &sources) {
  uint32_t nodes = graph.nodeCount();
  Reals scores(nodes);
  for (uint32_t source : sources) {
    Numbers order = {source}, depth(nodes, unreached);
    Reals paths(nodes), dependency(nodes);
    depth[source] = 0;
    paths[source] = 1;
    for (size_t next = 0; next < order.size(); ++next) {
      uint32_t node = order[next];
      for (uint32_t target : graph.targetsOf(node)) {
        if (depth[target] == unreached) {
          depth[target] = depth[node] + 1;
          order.push_back(target);
        }
        if (depth[target] == depth[node] + 1)
          paths[target] += paths[node];
      }
    }
    for (; order.size() > 1; order.pop_back()) {
      uint32_t node = order.back();
      for (uint32_t target : graph.targetsOf(node))
        if (depth[target] == depth[node] + 1)
          dependency[node] +=
              paths[node] / paths[target] * (1 + dependency[target]);
      scores[node] += dependency[node];
    }
  }
  return scores;
}

} // namespace vyre::test::reference
