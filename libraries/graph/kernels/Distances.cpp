//===- Distances.cpp - Shortest paths -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Delta-stepping (Meyer and Sanders, 2003). Nodes wait in buckets by distance, and
// those of the nearest bucket relax their edges together until it stays empty.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Analytics.h"
#include "Vyre/Primitives/Sets.h"

#include <limits>

using namespace vyre;

template <typename Weight, typename Distance>
Bool vyre::findDistances(ProgramBuilder &b, const Graph &graph, Buffer<Weight> weights, U32 source, Scalar<Distance> delta, Buffer<Distance> distances) {
  using Length = Scalar<Distance>;
  using Limits = std::numeric_limits<Distance>;
  constexpr Distance far = Limits::is_integer ? Limits::max() : Limits::infinity();
  constexpr Combiner least = Limits::is_integer ? Combiner::MinU : Combiner::MinF;
  return b.region("graph.sssp", [&] {
    graph.requireSizes();
    distances = graph.perNode(distances, "the distances");
    requireLength(weights, graph.targets.size(), "the weights");
    b.require(source < graph.nodes, "expected a source below {}, found {}", {graph.nodes, source});
    b.require(delta > 0, "expected a delta above 0");
    Words overflows = b.scratch("overflows", 2);

    b.buckets(
        graph.nodes,
        [&](U32 node) {
          distances.store(node, b.select(node == source, Length::constant(b, 0), Length::constant(b, far)));
          return b.select(node == source, b.u32(0), b.u32(b.notWaiting));
        },
        [&](U32 node, U32) { return graph.edgesOf(node).carrying(distances[node]); },
        [&](U32 edge, Length start) {
          graph.follow(edge, [&](U32 target) {
            Length weight = weights.unchecked(graph.validated)[edge].template to<Distance>(), distance = start + weight;
            b.when(Limits::is_integer ? weight >= far - start : distance == far,
                   [&] { overflows.atomicStore(0, 1); }, [&] {
              b.when(distance < distances.atomic(least, target, distance), [&] {
                b.put(target, min(distance / delta, b.notWaiting - 1).template to<uint32_t>());
              });
            });
          });
        });

    // A sum that overflowed matters only if there was no shorter way.
    b.expand(b.select(overflows[0] != 0, graph.nodes, b.u32(0)),
        [&](U32 node) {
          Span edges = graph.edgesOf(node);
          return Span{edges.begin, b.select(distances[node] != far, edges.end, edges.begin)};
        },
        [&](U32 edge) {
          overflows.reduce(Combiner::Or, 1, graph.atTarget(edge, [&](U32 target) {
            return (distances[target] == far).template to<uint32_t>();
          }));
        }, Schedule::Thread);
    return overflows[1] != 0;
  });
}

template Bool vyre::findDistances(ProgramBuilder &, const Graph &, Buffer<uint32_t>, U32, U32, Buffer<uint32_t>);
template Bool vyre::findDistances(ProgramBuilder &, const Graph &, Buffer<uint32_t>, U32, U64, Buffer<uint64_t>);
template Bool vyre::findDistances(ProgramBuilder &, const Graph &, Buffer<uint64_t>, U32, U64, Buffer<uint64_t>);
template Bool vyre::findDistances(ProgramBuilder &, const Graph &, Buffer<double>, U32, F64, Buffer<double>);
