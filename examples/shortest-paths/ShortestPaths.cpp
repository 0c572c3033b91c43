//===- ShortestPaths.cpp - A primitive of one's own -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Delta-stepping: nodes wait in buckets by their distance, and those of the
// nearest bucket relax their edges together.
//
//===----------------------------------------------------------------------===//

#include "ShortestPaths.h"

using namespace vyre;

/// The width of a bucket, which changes only the speed. A few times the usual
/// weight suits roads.
constexpr uint32_t delta = 1024;

void shortestPaths(ProgramBuilder &b, const Graph &graph, Words weights,
                   U32 source, Words distances) {
  b.region("shortest_paths", [&] {
    graph.requireSizes();
    distances = graph.perNode(distances, "the distances");
    b.require(source < graph.nodes, "expected a source below {}, found {}",
              {graph.nodes, source});
    b.buckets(
        graph.nodes,
        [&](U32 node) {
          U32 first = b.select(node == source, b.u32(0), b.u32(~0u));
          distances.store(node, first);
          return first;
        },
        [&](U32 node, U32) {
          return graph.edgesOf(node).carrying(distances[node]);
        },
        [&](U32 edge, U32 start) {
          graph.follow(edge, [&](U32 target) {
            U32 distance = start + min(weights[edge], ~start);
            b.when(distance <
                       distances.atomic(Combiner::MinU, target, distance),
                   [&] { b.put(target, distance / delta); });
          });
        });
  });
}
