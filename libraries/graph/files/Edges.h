//===- Edges.h - Edges in the order of their file ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_FILES_EDGES_H
#define VYRE_LIBRARIES_GRAPH_FILES_EDGES_H

#include "Vyre/Runtime/Csr.h"
#include "io/PagedArray.h"
#include "io/Worker.h"

#include <optional>

namespace vyre::rt::detail {

struct Edge {
  uint32_t source;
  uint32_t target;
};

/// As `Csr::weights`.
using WeightList = std::variant<PagedArray<uint32_t>, PagedArray<uint64_t>,
                                PagedArray<double>>;

struct Edges {
  PagedArray<Edge> list;
  /// Each is empty, or has one per edge.
  PagedArray<uint32_t> kinds;
  WeightList weights;

  /// Replaces both ends of each edge. Two threads may call `map` at once.
  template <typename Map>
  void renumber(Map map) {
    auto renumberRange = [map](Edge *first, Edge *last) {
      for (Edge &edge : std::span(first, last))
        edge = {map(edge.source), map(edge.target)};
    };
    if (list.size() < (1 << 16))
      return renumberRange(list.begin(), list.end());
    Edge *middle = list.begin() + list.size() / 2;
    Worker worker;
    worker.start([&] { renumberRange(middle, list.end()); });
    renumberRange(list.begin(), middle);
    worker.wait();
  }
};

/// Sorts edges between `nodes` nodes into rows, keeping their order. `mirror`
/// adds the reverse of each, self-loops aside. None if the arcs are too many.
std::optional<Csr> buildCsr(Edges edges, uint32_t nodes, bool mirror);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_EDGES_H
