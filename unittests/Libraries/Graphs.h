//===- Graphs.h - Seeded inputs ---------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_GRAPHS_H
#define VYRE_UNITTESTS_LIBRARIES_GRAPHS_H

#include "Libraries/Reference.h"

#include <random>

namespace vyre::test {

/// `base`, unless --gtest_random_seed asks for other inputs and orders of
/// warps.
uint32_t seedFrom(uint32_t base);

/// The same numbers with every standard library.
class Random {
public:
  explicit Random(uint32_t seed) : engine(seedFrom(seed)) {}

  uint32_t word() { return engine(); }
  uint32_t below(uint32_t bound) { return word() % bound; }
  uint32_t among(std::initializer_list<uint32_t> choices) {
    return choices.begin()[below(choices.size())];
  }
  Numbers words(size_t count);
  Numbers below(uint32_t bound, size_t count);

  /// A mask for kinds of three bits, and a limit that often binds.
  rt::SearchLimits limits();
  /// Bitsets one after another, from empty to dense, with the bits past `size`
  /// set.
  Numbers sets(uint32_t size, uint32_t count);

private:
  std::mt19937 engine;
};

/// All but a chain have self-loops, duplicate arcs and isolated nodes.
enum class Shape {
  /// Two arcs a node.
  Sparse,
  /// Twelve arcs a node, so that a search pulls.
  Dense,
  /// Rows of over 32 and over 256 arcs, in both directions.
  Hubs,
  /// A row of over 8192 arcs in both directions, which the whole grid shares.
  GiantHub,
  /// From each node to the next.
  Chain,
  /// Dense, then a chain, then dense again: a search changes direction thrice.
  Dumbbell,
};

struct GraphRecipe {
  Shape shape;
  uint32_t nodes;
  /// Of three bits; some are 0.
  bool hasKinds = false;
  bool symmetric = false;
};
std::ostream &operator<<(std::ostream &stream, const GraphRecipe &recipe);

rt::Csr makeGraph(Random &random, const GraphRecipe &recipe);

/// Each shape but the giant hub, at sizes around a word and a workgroup.
std::vector<GraphRecipe> smallGraphs();
/// With frontiers of over 8192 arcs, or hundreds of levels.
std::vector<GraphRecipe> largeGraphs();

/// Has targets that are no nodes, and rows that end before their start, lie
/// past the arcs or overlap.
rt::Csr makeHostileGraph(Random &random, uint32_t nodes);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_GRAPHS_H
