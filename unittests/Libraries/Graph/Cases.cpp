//===- Cases.cpp - Graphs that break analytics ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Cases.h"
#include "Support/Testing.h"

#include <cmath>
#include <numeric>

using namespace vyre::rt;

namespace vyre::test {

Csr graphOf(uint32_t nodes, const Arcs &arcs, bool symmetric) {
  std::vector<Numbers> rows(nodes);
  for (auto [from, to] : arcs) {
    rows[from].push_back(to);
    if (symmetric && from != to)
      rows[to].push_back(from);
  }
  Csr graph{.symmetric = symmetric};
  for (const Numbers &row : rows) {
    graph.targets.insert(graph.targets.end(), row.begin(), row.end());
    graph.offsets.push_back(graph.arcCount());
  }
  return graph;
}

Csr makeLadder(uint32_t count) {
  Arcs arcs;
  for (uint32_t top = 0; top < 3 * count; top += 3)
    for (uint32_t side : {top + 1, top + 2})
      arcs.insert(arcs.end(), {{top, side}, {side, top + 3}});
  return graphOf(3 * count + 1, arcs);
}

std::vector<GraphCase> tinyCases() {
  Arcs clique, twice = {{0, 1}, {0, 2}, {0, 1}, {1, 3}, {2, 3},
                        {3, 0}, {1, 0}, {3, 3}, {1, 3}, {3, 4}};
  for (uint32_t from = 0; from < 12; ++from)
    for (uint32_t to = 0; to < from; ++to)
      clique.emplace_back(from, to);
  return {{"no nodes", {}},
          {"no nodes, symmetric", {.symmetric = true}},
          {"one node", graphOf(1, {})},
          {"no arcs", graphOf(33, {}), 32},
          {"loops", graphOf(3, {{0, 0}, {1, 1}, {1, 1}}), 1},
          {"duplicates", graphOf(6, twice)},
          {"duplicates, symmetric", graphOf(6, twice, true)},
          {"acyclic clique", graphOf(12, clique), 11},
          {"clique", graphOf(12, clique, true)}};
}

std::vector<GraphCase> starCases(uint32_t nodes) {
  uint32_t centre = nodes - 1;
  Arcs in, out, wheel;
  for (uint32_t leaf = 0; leaf < centre; ++leaf) {
    in.emplace_back(leaf, centre);
    out.emplace_back(centre, leaf);
    wheel.insert(wheel.end(), {{centre, leaf}, {leaf, (leaf + 1) % centre}});
  }
  return {{"inward star", graphOf(nodes, in)},
          {"outward star", graphOf(nodes, out), centre},
          {"wheel", graphOf(nodes, wheel, true)}};
}

std::vector<GraphCase> chainCases(Random &random, uint32_t nodes) {
  Numbers rising(nodes);
  std::iota(rising.begin(), rising.end(), 0);
  Numbers falling(rising.rbegin(), rising.rend()), shuffled = rising;
  for (uint32_t i = 1; i < nodes; ++i)
    std::swap(shuffled[i], shuffled[random.below(i + 1)]);

  std::vector<GraphCase> cases;
  auto add = [&](const std::string &order, const Numbers &ids) {
    Arcs chain, pairs;
    for (uint32_t i = 0; i + 1 < nodes; ++i) {
      chain.emplace_back(ids[i], ids[i + 1]);
      pairs.push_back(chain.back());
      if (i % 2 == 0)
        pairs.emplace_back(ids[i + 1], ids[i]);
    }
    cases.push_back({order + " chain", graphOf(nodes, chain), ids[0]});
    cases.push_back({order + " 2-cycles", graphOf(nodes, pairs), ids[0]});
    chain.emplace_back(ids.back(), ids[0]);
    cases.push_back({order + " cycle", graphOf(nodes, chain), ids[0]});
  };
  add("rising", rising);
  add("falling", falling);
  add("shuffled", shuffled);
  return cases;
}

std::vector<GraphCase> randomCases(Random &random, uint32_t nodes) {
  std::vector<GraphCase> cases;
  for (Shape shape : {Shape::Sparse, Shape::Dense, Shape::Hubs})
    for (bool symmetric : {false, true}) {
      // Kinds must make no difference.
      GraphRecipe recipe{shape, nodes, shape == Shape::Sparse, symmetric};
      Csr graph = makeGraph(random, recipe);
      uint32_t source = graph.targets[random.below(graph.arcCount())];
      cases.push_back({testing::PrintToString(recipe), graph, source});
    }
  return cases;
}

Csr withWeights(Random &random, Csr graph, Weighting weighting) {
  Numbers salts = random.words(graph.nodeCount());
  auto fill = [&](auto weigh) {
    std::vector<decltype(weigh(0))> weights;
    for (uint32_t from = 0; from < graph.nodeCount(); ++from)
      for (uint32_t to : graph.targetsOf(from))
        weights.push_back(
            weigh(graph.symmetric ? salts[from] + salts[to] : random.word()));
    graph.weights = std::move(weights);
  };
  if (weighting == Weighting::Small)
    fill([](uint32_t bits) { return bits % 8; });
  if (weighting == Weighting::Zero)
    fill([](uint32_t) { return 0U; });
  if (weighting == Weighting::Large)
    fill([](uint32_t bits) { return bits | 0x80000000; });
  if (weighting == Weighting::Wide)
    fill([](uint32_t bits) { return uint64_t{bits} << bits % 13; });
  if (weighting == Weighting::Real)
    fill([](uint32_t bits) {
      return bits % 7 ? std::ldexp(bits / 3.0, -int(24 + bits % 16)) : 0.0;
    });
  return graph;
}

Reals weightsOf(const Csr &graph) {
  return std::visit(
      [&](const auto &weights) {
        return weights.empty() ? Reals(graph.arcCount(), 1)
                               : Reals(weights.begin(), weights.end());
      },
      graph.weights);
}

Reals realsOf(const Lengths &lengths) {
  auto convert = []<typename T>(const Buffer<T> &buffer) {
    Reals reals;
    for (T value : unwrap(buffer.download()))
      reals.push_back(std::integral<T> && value == std::numeric_limits<T>::max()
                          ? HUGE_VALL
                          : value);
    return reals;
  };
  return std::visit(convert, lengths);
}

testing::AssertionResult near(const Reals &found, const Reals &expected,
                              double tolerance) {
  if (found.size() != expected.size())
    return testing::AssertionFailure() << "expected " << expected.size()
                                       << " elements, found " << found.size();
  for (size_t i = 0; i < found.size(); ++i) {
    bool isNear = std::abs(found[i] - expected[i]) <=
                  tolerance * std::min(found[i], expected[i]);
    if (!isNear && found[i] != expected[i])
      return testing::AssertionFailure() << "expected " << expected[i] << " at "
                                         << i << ", found " << found[i];
  }
  return testing::AssertionSuccess();
}

} // namespace vyre::test
