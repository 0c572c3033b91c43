//===- Ifds.h - Interprocedural dataflow ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each function adds ops to a work-level program, wherever a parallel op may
// stand. docs/reference/ifds.md specifies them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_IFDS_H
#define VYRE_PRIMITIVES_IFDS_H

#include "Vyre/Primitives/Csr.h"
#include "Vyre/Runtime/Ifds/Tables.h"

namespace vyre::ifds {

using rt::ifds::EdgeKind;
using rt::ifds::noList;

/// The tables `flow`, and `call` with `ret` and `pair`, may be left out.
struct Problem {
  U32 procs;
  /// An element for each procedure, or one for all.
  Words blocks, facts;
  rt::ifds::Tables<Words> tables;
};

/// An element of each for each edge. The site of a plain edge is unspecified.
struct Labels {
  Buffer<uint8_t> kinds;
  Words sites;
};

struct ExplodeResult {
  /// From 2^32 nodes on, that number is a lower bound.
  U64 nodes, edges;
  /// The rows that had a field or a pair out of range.
  U32 skipped;
  /// The edges that are calls.
  U64 calls;

  auto fields() const { return std::tuple(nodes, edges, skipped, calls); }
};

/// Writes the exploded supergraph as CSR, and its labels unless they are left
/// out or empty. If a buffer is too short it writes nothing, and if `rowPtr` is
/// it counts only the nodes.
ExplodeResult explode(ProgramBuilder &b, const Problem &problem, Words rowPtr,
                      Words colIdx, Labels labels = {});

/// The kinds and the mask of `graph` should be left out.
struct Supergraph {
  Graph graph;
  Labels labels;
};

/// Finds a call by its target and its site.
struct CallIndex {
  /// An element for each call.
  Buffer<uint64_t> calls;
  /// A power of two of elements, at least twice as many.
  Words table;
};

/// Gives the number of calls, and fills `index` if it has exactly that many.
U32 indexCalls(ProgramBuilder &b, const Supergraph &supergraph,
               const CallIndex &index);

/// What `solve` has found so far.
struct Tabulation {
  /// `rt::ifds::Progress`. Zero it to start afresh.
  Words progress;
  /// An element of each for each path edge.
  Buffer<uint64_t> steps;
  Words contexts;
  /// An element of each for each summary.
  Buffer<uint64_t> exits, summaries;
  /// The slots of the hash set that is made of both; a power of two.
  U32 slots;
};

/// Copies what the four logs hold to longer ones.
void copyLogs(ProgramBuilder &b, const Tabulation &from, const Tabulation &to);

/// Makes `reached` the nodes that valid paths from `seeds` lead to, and gives
/// true. If `state` is too small it gives false, and `state.progress` says what
/// to grow before it runs again. A seed that is no node is skipped.
Bool solve(ProgramBuilder &b, const Supergraph &supergraph,
           const CallIndex &index, Words seeds, Bool unbalanced,
           const Tabulation &state, Bitset reached);

/// Makes `reached` the nodes that any path from `seeds` leads to, whatever its
/// labels. Unless `parents` is empty, it gets each node's predecessor on a
/// shortest path: a seed is its own, and a node that is not reached has ~0.
void search(ProgramBuilder &b, const Graph &graph, Words seeds, Bitset reached,
            Words parents);

} // namespace vyre::ifds

#endif // VYRE_PRIMITIVES_IFDS_H
