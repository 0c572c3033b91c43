//===- Graphs.cpp - The graphs that are searched --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Graphs.h"
#include "Parallel.h"
#include "Vyre/Runtime/Graph/GraphFile.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace vyre::bench {
namespace {

constexpr size_t edgesPerNode = 16;
/// Work is cut into as many slices on any machine, each with its own stream.
constexpr size_t slices = 64;

struct Edge {
  uint32_t from, to;
};

std::pair<size_t, size_t> sliceOf(size_t count, size_t slice) {
  return {count * slice / slices, count * (slice + 1) / slices};
}

std::vector<Edge> drawEdges(size_t count, uint64_t seed, const auto &draw) {
  std::vector<Edge> edges(count);
  parallelFor(slices, [&](size_t slice) {
    Random random(seed, slice);
    for (auto [i, end] = sliceOf(count, slice); i < end; ++i)
      edges[i] = draw(random, i);
  });
  return edges;
}

/// The rows of the nodes from `first` on, whose arcs these are.
rt::Csr buildRows(std::span<const Edge> arcs, uint32_t first, uint32_t nodes) {
  std::vector<uint32_t> ends(nodes + 1), targets(arcs.size());
  for (Edge arc : arcs)
    ++ends[arc.from - first + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (Edge arc : arcs)
    targets[ends[arc.from - first]++] = arc.to;

  rt::Csr rows;
  rows.targets.reserve(arcs.size());
  auto begin = targets.begin();
  for (uint32_t node = 0; node < nodes; ++node) {
    auto end = targets.begin() + ends[node];
    std::sort(begin, end);
    rows.targets.insert(rows.targets.end(), begin, std::unique(begin, end));
    rows.offsets.push_back(rows.arcCount());
    begin = end;
  }
  return rows;
}

/// Sorts the arcs into bands of nodes first, so that each band's rows are built
/// in one core's cache.
rt::Csr buildUndirected(uint32_t nodes, std::vector<Edge> edges) {
  unsigned shift = std::bit_width(nodes >> 9);
  size_t bands = (nodes >> shift) + 1;
  std::vector<std::vector<size_t>> places(slices, std::vector<size_t>(bands));
  auto forEachArc = [&](const auto &use) {
    parallelFor(slices, [&](size_t slice) {
      for (auto [i, end] = sliceOf(edges.size(), slice); i < end; ++i)
        if (auto [from, to] = edges[i]; from != to) {
          use(places[slice][from >> shift]++, Edge{from, to});
          use(places[slice][to >> shift]++, Edge{to, from});
        }
    });
  };
  forEachArc([](size_t, Edge) {});
  std::vector<size_t> starts(bands + 1);
  size_t total = 0;
  for (size_t band = 0; band < bands; ++band) {
    for (std::vector<size_t> &place : places)
      total += std::exchange(place[band], total);
    starts[band + 1] = total;
  }
  auto arcs = std::make_unique_for_overwrite<Edge[]>(total);
  forEachArc([&](size_t place, Edge arc) { arcs[place] = arc; });
  edges = std::vector<Edge>();

  std::vector<rt::Csr> parts(bands);
  parallelFor(bands, [&](size_t band) {
    uint32_t first = band << shift;
    parts[band] =
        buildRows({arcs.get() + starts[band], arcs.get() + starts[band + 1]},
                  first, std::min(nodes - first, 1u << shift));
  });
  arcs.reset();

  rt::Csr graph{.symmetric = true};
  graph.targets.reserve(total);
  for (const rt::Csr &part : parts) {
    for (uint32_t end : std::span(part.offsets).subspan(1))
      graph.offsets.push_back(graph.arcCount() + end);
    graph.targets.insert(graph.targets.end(), part.targets.begin(),
                         part.targets.end());
  }
  return graph;
}

} // namespace

rt::Csr makeKronecker(unsigned scale, uint64_t seed) {
  // The quadrants have the chances 0.57, 0.19, 0.19 and 0.05.
  constexpr auto a = uint16_t(0.57 * 65536), ab = uint16_t(0.76 * 65536),
                 abc = uint16_t(0.95 * 65536);
  uint32_t nodes = 1u << scale;
  std::vector<Edge> edges =
      drawEdges(nodes * edgesPerNode, seed, [&](Random &random, size_t) {
        Edge edge{};
        uint64_t bits = 0;
        for (unsigned level = 0; level < scale; ++level) {
          bits = level % 4 ? bits >> 16 : random.next();
          auto draw = uint16_t(bits);
          edge.from = edge.from * 2 + (draw >= ab);
          edge.to = edge.to * 2 + ((draw >= a) ^ (draw >= ab) ^ (draw >= abc));
        }
        return edge;
      });

  std::vector<uint32_t> ids(nodes);
  std::iota(ids.begin(), ids.end(), 0);
  Random random(seed, slices);
  for (uint32_t left = nodes; left > 1; --left)
    std::swap(ids[left - 1], ids[random.below(left)]);
  parallelFor(slices, [&](size_t slice) {
    for (auto [i, end] = sliceOf(edges.size(), slice); i < end; ++i)
      edges[i] = {ids[edges[i].from], ids[edges[i].to]};
  });
  return buildUndirected(nodes, std::move(edges));
}

rt::Csr makeUniform(uint32_t nodes, uint64_t seed) {
  auto draw = [&](Random &random, size_t) {
    return Edge{random.below(nodes), random.below(nodes)};
  };
  return buildUndirected(nodes, drawEdges(nodes * edgesPerNode, seed, draw));
}

rt::Csr makeRoads(uint32_t nodes, uint64_t seed) {
  auto side = uint32_t(std::ceil(std::sqrt(nodes)));
  struct Way {
    uint32_t right, down, percent;
  };
  static constexpr Way ways[] = {{1, 0, 67}, {0, 1, 67}, {1, 1, 5}};
  // A self-loop stands for no edge.
  auto draw = [&](Random &random, size_t i) {
    auto from = uint32_t(i / std::size(ways));
    Way way = ways[i % std::size(ways)];
    uint32_t to = from + way.down * side + way.right;
    bool fits = from % side + way.right < side && to < nodes;
    return Edge{from, fits && random.below(100) < way.percent ? to : from};
  };
  return buildUndirected(nodes, drawEdges(nodes * std::size(ways), seed, draw));
}

rt::Result<rt::Csr> readUndirected(const std::filesystem::path &path) {
  // Values that are no lengths do not keep a matrix from being searched.
  rt::Result<rt::GraphFile> weighted = rt::readGraph(path, {.weights = true});
  VYRE_LET(file, weighted ? std::move(weighted) : rt::readGraph(path));
  const rt::Csr &graph = file.csr;
  if (graph.arcCount() > rt::Csr::maxArcs / 2)
    return rt::fail(rt::ErrorKind::BadInput, path.string(), ": ",
                    graph.arcCount(), " arcs are too many to store both ways");
  std::vector<Edge> edges;
  edges.reserve(graph.arcCount());
  for (uint32_t node = 0; node < graph.nodeCount(); ++node)
    for (uint32_t target : graph.targetsOf(node))
      edges.push_back({node, target});
  rt::Csr simple = buildUndirected(graph.nodeCount(), edges);
  const auto *given = std::get_if<std::vector<uint32_t>>(&graph.weights);
  if (!given || given->empty())
    return simple;
  std::vector<uint32_t> weights(simple.arcCount(), UINT32_MAX);
  for (size_t arc = 0; arc < edges.size(); ++arc)
    for (Edge way : {edges[arc], Edge{edges[arc].to, edges[arc].from}})
      if (way.from != way.to) {
        std::span<const uint32_t> row = simple.targetsOf(way.from);
        size_t place = std::ranges::lower_bound(row, way.to) - row.begin();
        uint32_t &weight = weights[simple.offsets[way.from] + place];
        weight = std::min(weight, (*given)[arc]);
      }
  simple.weights = std::move(weights);
  return simple;
}

std::vector<uint32_t> drawWeights(const rt::Csr &graph, uint64_t seed) {
  std::vector<uint32_t> weights;
  weights.reserve(graph.arcCount());
  for (uint32_t node = 0; node < graph.nodeCount(); ++node)
    for (uint32_t target : graph.targetsOf(node)) {
      auto [low, high] = std::minmax(node, target);
      weights.push_back(1 +
                        Random(seed, uint64_t(high) << 32 | low).below(255));
    }
  return weights;
}

double weightOverDegree(const rt::Csr &weighted) {
  const auto &weights = std::get<std::vector<uint32_t>>(weighted.weights);
  double arcs = weighted.arcCount();
  return std::accumulate(weights.begin(), weights.end(), 0.0) / arcs *
         weighted.nodeCount() / arcs;
}

} // namespace vyre::bench
