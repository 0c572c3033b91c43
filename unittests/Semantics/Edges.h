//===- Edges.h - Values on which ops go wrong -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_EDGES_H
#define VYRE_UNITTESTS_SEMANTICS_EDGES_H

#include "Semantics/Random.h"
#include "Semantics/Sort.h"

namespace vyre::test {

/// Limits, widths, ties of rounding and the like. The first few matter most.
const Contents &getEdges(Sort sort);
constexpr size_t chiefEdges = 6;

/// An edge, a power of two or its neighbour, a mask, or any bits.
uint64_t pickBits(Random &random, Sort sort);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_EDGES_H
