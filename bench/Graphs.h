//===- Graphs.h - The graphs that are searched ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All are undirected, with sorted rows and without self-loops or duplicates, as
// GAP stores them. A seed gives the same graph on any machine.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BENCH_GRAPHS_H
#define VYRE_BENCH_GRAPHS_H

#include "Vyre/Runtime/Csr.h"
#include "Vyre/Runtime/Error.h"

#include <filesystem>

namespace vyre::bench {

/// SplitMix64. The standard's distributions differ between libraries.
class Random {
public:
  /// Each `stream` of a seed is independent of the others.
  Random(uint64_t seed, uint64_t stream) : state(mix(mix(seed) + stream)) {}
  uint64_t next() { return mix(state += 0x9E3779B97F4A7C15); }
  uint32_t below(uint32_t limit) { return (next() >> 32) * limit >> 32; }

private:
  static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }
  uint64_t state;
};

/// Graph500's generator, with 16 edges a node and permuted ids.
rt::Csr makeKronecker(unsigned scale, uint64_t seed);
/// 16 edges a node, between random nodes.
rt::Csr makeUniform(uint32_t nodes, uint64_t seed);
/// A square grid that lacks a third of its edges and has a few diagonals: about
/// 2.8 arcs a node, and as many levels as a side has nodes.
rt::Csr makeRoads(uint32_t nodes, uint64_t seed);
/// It keeps weights of 32 bits: an edge gets the least of its arcs'.
rt::Result<rt::Csr> readUndirected(const std::filesystem::path &path);
/// From 1 to 255, as GAP draws them, and the same both ways.
std::vector<uint32_t> drawWeights(const rt::Csr &graph, uint64_t seed);
/// The mean weight over the mean degree, which good bucket widths follow.
double weightOverDegree(const rt::Csr &weighted);

} // namespace vyre::bench

#endif // VYRE_BENCH_GRAPHS_H
