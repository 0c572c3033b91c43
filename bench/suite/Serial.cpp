//===- Serial.cpp - Plain code that checks the suite ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "suite/Serial.h"
#include "Parallel.h"

#include <numeric>

namespace vyre::bench {

std::vector<double> rankSerially(const rt::Csr &graph, unsigned rounds,
                                 bool sharesDangling) {
  uint32_t nodes = graph.nodeCount();
  std::vector<double> scores(nodes, 1.0 / nodes), shares(nodes);
  for (unsigned round = 0; round < rounds; ++round) {
    double dangling = 0;
    for (uint32_t node = 0; node < nodes; ++node)
      if (size_t degree = graph.targetsOf(node).size())
        shares[node] = scores[node] / double(degree);
      else if (sharesDangling)
        dangling += scores[node];
    for (uint32_t node = 0; node < nodes; ++node) {
      double sum = dangling / nodes;
      for (uint32_t other : graph.targetsOf(node))
        sum += shares[other];
      scores[node] = (1 - damping) / nodes + damping * sum;
    }
  }
  return scores;
}

std::vector<uint32_t> labelSerially(const rt::Csr &graph) {
  uint32_t nodes = graph.nodeCount();
  std::vector<uint32_t> labels(nodes, nodes), queue;
  for (uint32_t least = 0; least < nodes; ++least) {
    if (labels[least] != nodes)
      continue;
    labels[least] = least;
    queue = {least};
    for (size_t head = 0; head < queue.size(); ++head)
      for (uint32_t target : graph.targetsOf(queue[head]))
        if (labels[target] == nodes) {
          labels[target] = least;
          queue.push_back(target);
        }
  }
  return labels;
}

uint64_t countTrianglesByMarks(const rt::Csr &graph) {
  uint32_t nodes = graph.nodeCount();
  auto rankOf = [&](uint32_t node) {
    return std::pair(graph.targetsOf(node).size(), node);
  };
  rt::Csr upward;
  for (uint32_t node = 0; node < nodes; ++node) {
    for (uint32_t target : graph.targetsOf(node))
      if (rankOf(target) > rankOf(node))
        upward.targets.push_back(target);
    upward.offsets.push_back(upward.arcCount());
  }
  std::vector<uint64_t> counts(16);
  parallelFor(counts.size(), [&](size_t part) {
    std::vector<uint8_t> marks(nodes);
    uint64_t found = 0;
    for (size_t node = part; node < nodes; node += counts.size()) {
      std::span<const uint32_t> row = upward.targetsOf(node);
      for (uint32_t target : row)
        marks[target] = 1;
      for (uint32_t target : row)
        for (uint32_t third : upward.targetsOf(target))
          found += marks[third];
      for (uint32_t target : row)
        marks[target] = 0;
    }
    counts[part] = found;
  });
  return std::reduce(counts.begin(), counts.end());
}

std::vector<double> dependSerially(const rt::Csr &graph, uint32_t source) {
  uint32_t nodes = graph.nodeCount();
  std::vector<uint32_t> depths(nodes, UINT32_MAX), order{source};
  // A large grid has more shortest paths than a double can count.
  std::vector<long double> paths(nodes);
  depths[source] = 0;
  paths[source] = 1;
  for (size_t head = 0; head < order.size(); ++head) {
    uint32_t node = order[head], next = depths[node] + 1;
    for (uint32_t target : graph.targetsOf(node)) {
      if (depths[target] > next) {
        depths[target] = next;
        order.push_back(target);
      }
      if (depths[target] == next)
        paths[target] += paths[node];
    }
  }
  std::vector<double> dependencies(nodes);
  for (; order.size() > 1; order.pop_back()) {
    uint32_t node = order.back();
    for (uint32_t target : graph.targetsOf(node))
      if (depths[target] == depths[node] + 1)
        dependencies[node] +=
            double(paths[node] / paths[target]) * (1 + dependencies[target]);
  }
  return dependencies;
}

rt::Status checkDistances(const rt::Csr &graph, uint32_t source,
                          std::span<const uint64_t> distances) {
  auto refuse = [&](uint32_t node) {
    return rt::fail(rt::ErrorKind::Check, "from source ", source, ", node ",
                    node, " cannot have the distance ", distances[node]);
  };
  if (distances.size() != graph.nodeCount())
    return rt::fail(rt::ErrorKind::Check, "expected ", graph.nodeCount(),
                    " distances, found ", distances.size());
  if (distances[source] != 0)
    return refuse(source);
  const auto &weights = std::get<std::vector<uint32_t>>(graph.weights);
  std::vector<bool> isProved(graph.nodeCount());
  std::vector<uint32_t> queue{source};
  isProved[source] = true;
  for (size_t head = 0; head < queue.size(); ++head) {
    uint32_t node = queue[head];
    for (uint32_t arc = graph.offsets[node]; arc < graph.offsets[node + 1];
         ++arc) {
      uint32_t target = graph.targets[arc];
      uint64_t offer = distances[node] + weights[arc];
      if (offer < distances[target])
        return refuse(target);
      if (offer == distances[target] && !isProved[target]) {
        isProved[target] = true;
        queue.push_back(target);
      }
    }
  }
  for (uint32_t node = 0; node < graph.nodeCount(); ++node)
    if (!isProved[node] && distances[node] != infinite)
      return refuse(node);
  return {};
}

rt::Status checkSorted(std::span<const uint32_t> keys,
                       std::span<const uint32_t> sorted,
                       std::span<const uint32_t> positions) {
  auto pairAt = [&](size_t i) { return std::pair(sorted[i], positions[i]); };
  for (size_t i = 0; i < keys.size(); ++i)
    if (positions[i] >= keys.size() || keys[positions[i]] != sorted[i] ||
        (i > 0 && pairAt(i - 1) >= pairAt(i)))
      return rt::fail(rt::ErrorKind::Check,
                      "a stable sort cannot have the key ", sorted[i],
                      " with the value ", positions[i], " at ", i);
  return {};
}

} // namespace vyre::bench
