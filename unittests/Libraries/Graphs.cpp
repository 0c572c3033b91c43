//===- Graphs.cpp - Seeded inputs -----------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graphs.h"

#include <algorithm>
#include <gtest/gtest.h>

namespace vyre::test {
using namespace rt;

uint32_t seedFrom(uint32_t base) {
  return base + 1000 * uint32_t(GTEST_FLAG_GET(random_seed));
}

Numbers Random::words(size_t count) {
  Numbers numbers(count);
  std::ranges::generate(numbers, [&] { return word(); });
  return numbers;
}

Numbers Random::below(uint32_t bound, size_t count) {
  Numbers numbers(count);
  std::ranges::generate(numbers, [&] { return below(bound); });
  return numbers;
}

SearchLimits Random::limits() {
  return {among({0, 1, 3, 5, 6, 0x80000006}),
          among({0, 1, 2, 3, 5, 32, 33, UINT32_MAX})};
}

Numbers Random::sets(uint32_t size, uint32_t count) {
  Numbers all;
  for (uint32_t i = 0; size && i < count; ++i) {
    Numbers set = bitsOf(below(size, among({0, 1, 1, 1, 3, size})), size);
    if (size % 32)
      set.back() |= UINT32_MAX << (size % 32);
    all.insert(all.end(), set.begin(), set.end());
  }
  return all;
}

std::ostream &operator<<(std::ostream &stream, const GraphRecipe &recipe) {
  constexpr const char *names[] = {"sparse",    "dense", "hubs",
                                   "giant hub", "chain", "dumbbell"};
  return stream << names[size_t(recipe.shape)] << " of " << recipe.nodes
                << (recipe.hasKinds ? ", with kinds" : "")
                << (recipe.symmetric ? ", symmetric" : "");
}

namespace {
class GraphMaker {
public:
  GraphMaker(Random &random, const GraphRecipe &recipe)
      : random(random), recipe(recipe), rows(recipe.nodes) {}

  /// One node in sixteen gets no arcs.
  void scatter(uint32_t first, uint32_t end, uint32_t arcsPerNode) {
    for (uint32_t i = 0; i < (end - first) * arcsPerNode; ++i) {
      uint32_t from = pick(first, end), to = pick(first, end);
      add(from, i % 16 == 3 ? from : to, randomKind());
      if (i % 16 == 7)
        add(from, to, randomKind());
    }
  }
  /// The last arcs of its rows matter: the earlier ones repeat few nodes.
  void hub(uint32_t node, uint32_t degree) {
    for (uint32_t i = 0; i < degree; ++i) {
      uint32_t end = i + 16 < degree ? recipe.nodes / 2 + 1 : recipe.nodes;
      add(node, pick(0, end), randomKind());
      add(pick(0, end), node, randomKind());
    }
  }
  void chain(uint32_t first, uint32_t end) {
    for (uint32_t node = first; node + 1 < end; ++node)
      add(node, node + 1, 7);
  }

  Csr finish() const {
    Csr graph{.symmetric = recipe.symmetric};
    for (const auto &row : rows) {
      for (auto [target, kind] : row) {
        graph.targets.push_back(target);
        if (recipe.hasKinds)
          graph.kinds.push_back(kind);
      }
      graph.offsets.push_back(graph.arcCount());
    }
    return graph;
  }

private:
  uint32_t randomKind() { return random.below(8); }
  uint32_t pick(uint32_t first, uint32_t end) {
    uint32_t node = first + random.below(end - first);
    return (node - first) % 16 == 13 ? node - 1 : node;
  }
  void add(uint32_t from, uint32_t to, uint32_t kind) {
    rows[from].emplace_back(to, kind);
    if (recipe.symmetric && from != to)
      rows[to].emplace_back(from, kind);
  }

  Random &random;
  GraphRecipe recipe;
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> rows;
};
} // namespace

Csr makeGraph(Random &random, const GraphRecipe &recipe) {
  GraphMaker maker(random, recipe);
  uint32_t nodes = recipe.nodes;
  switch (recipe.shape) {
  case Shape::Sparse:
    maker.scatter(0, nodes, 2);
    break;
  case Shape::Dense:
    maker.scatter(0, nodes, 12);
    break;
  case Shape::Hubs:
    maker.scatter(0, nodes, 1);
    maker.hub(0, 300);
    maker.hub(nodes / 2, 40);
    maker.hub(nodes - 1, 600);
    break;
  case Shape::GiantHub:
    maker.scatter(0, nodes, 1);
    maker.hub(0, 8300);
    maker.hub(nodes - 1, 300);
    break;
  case Shape::Chain:
    maker.chain(0, nodes);
    break;
  case Shape::Dumbbell:
    maker.scatter(0, nodes / 2 - 20, 10);
    maker.chain(nodes / 2 - 24, nodes / 2 + 24);
    maker.scatter(nodes / 2 + 20, nodes, 10);
    break;
  }
  return maker.finish();
}

std::vector<GraphRecipe> smallGraphs() {
  using enum Shape;
  return {{Chain, 1},
          {Sparse, 1, true},
          {Sparse, 31, true},
          {Dense, 32},
          {Dense, 33, true, true},
          {Chain, 45},
          {Sparse, 257, false, true},
          {Hubs, 130, true},
          {Dumbbell, 150, true}};
}

std::vector<GraphRecipe> largeGraphs() {
  using enum Shape;
  return {{Dense, 2500, true}, {Dense, 1025, false, true},
          {GiantHub, 3000},    {GiantHub, 700, true, true},
          {Dumbbell, 3000},    {Chain, 400, true, true}};
}

Csr makeHostileGraph(Random &random, uint32_t nodes) {
  Csr graph = makeGraph(random, {Shape::Hubs, nodes, true});
  uint32_t arcs = graph.arcCount();
  for (uint32_t &target : graph.targets)
    if (random.below(8) == 0)
      target = random.among({nodes, nodes + 31, 1u << 31, UINT32_MAX});
  for (uint32_t &offset : graph.offsets)
    if (random.below(12) == 0)
      offset = random.among({0, arcs - 40, arcs, arcs + 1, 1u << 31,
                             UINT32_MAX - 16, UINT32_MAX});
  return graph;
}

} // namespace vyre::test
