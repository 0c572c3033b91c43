//===- Cases.h - Graphs that break analytics --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_GRAPH_CASES_H
#define VYRE_UNITTESTS_LIBRARIES_GRAPH_CASES_H

#include "Libraries/Graphs.h"
#include "Vyre/Runtime/Graph/Analytics.h"

#include <gtest/gtest.h>

namespace vyre::test {

using Arcs = std::vector<std::pair<uint32_t, uint32_t>>;

/// A row keeps the order of `arcs`.
rt::Csr graphOf(uint32_t nodes, const Arcs &arcs, bool symmetric = false);

/// `count` diamonds in a row, with 2^count shortest paths from 0 to the last.
rt::Csr makeLadder(uint32_t count);

struct GraphCase {
  std::string name;
  rt::Csr graph;
  /// Where to start, unless the graph is empty.
  uint32_t source = 0;
};

/// Without nodes, without arcs, of loops, of duplicates, and a clique.
std::vector<GraphCase> tinyCases();
/// Into the centre, out of it, and both with a rim.
std::vector<GraphCase> starCases(uint32_t nodes);
/// A chain, a cycle, and a chain of 2-cycles; with the ids rising, falling and
/// shuffled.
std::vector<GraphCase> chainCases(Random &random, uint32_t nodes);
/// Directed and symmetric, with loops, duplicates and isolated nodes.
std::vector<GraphCase> randomCases(Random &random, uint32_t nodes);

enum class Weighting {
  None,
  /// From 0 to 7.
  Small,
  Zero,
  /// Of 32 bits, so that sums need more.
  Large,
  /// Of up to 44 bits.
  Wide,
  /// Fractions of many sizes, and zeros.
  Real,
};
inline constexpr Weighting allWeightings[] = {Weighting::None, Weighting::Small,
                                              Weighting::Zero, Weighting::Large,
                                              Weighting::Wide, Weighting::Real};

/// In a symmetric graph, an arc and its reverse weigh the same.
rt::Csr withWeights(Random &random, rt::Csr graph, Weighting weighting);

/// Each holds any weight or distance exactly.
using Reals = std::vector<long double>;

/// One for each arc, though the graph has none.
Reals weightsOf(const rt::Csr &graph);
/// With infinity for the nodes that were not reached.
Reals realsOf(const rt::Lengths &lengths);

/// The first pair whose relative difference is past `tolerance`.
testing::AssertionResult near(const Reals &found, const Reals &expected,
                              double tolerance = 1e-9);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_GRAPH_CASES_H
