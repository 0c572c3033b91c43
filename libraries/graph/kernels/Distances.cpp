//===- Distances.cpp - Shortest paths -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Delta-stepping (Meyer and Sanders, 2003). Nodes wait in buckets by distance,
// and those of the nearest bucket relax their edges together until it stays
// empty.
//
// Buckets that are too wide visit nodes again and again. So a run has a budget
// of edges. Past it, nodes are put off to another run with narrower buckets.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Analytics.h"
#include "Vyre/Primitives/Sets.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <limits>

using namespace vyre;

/// A run may visit each edge so often, and the next narrows its buckets so
/// much.
constexpr uint32_t visitsPerEdge = 8, narrowing = 64;

/// Far buckets grow with their distance, as floats do, so that all fit 32 bits.
template <typename T>
static U32 bucketOf(Scalar<T> widths) {
  ProgramBuilder &b = widths.builder();
  U32 exact = widths.template to<uint32_t>();
  if (sizeof(T) == 4)
    return exact;
  U64 bits(b, b.make<mlir::arith::BitcastOp>(b.getI64Type(),
                                             widths.template to<double>()));
  return b.select(widths < 1 << 30, exact, (bits >> 32).to<uint32_t>());
}

template <typename Weight, typename Distance>
Bool vyre::findDistances(ProgramBuilder &b, const Graph &graph,
                         Buffer<Weight> weights, U32 source,
                         Scalar<Distance> delta, Buffer<Distance> distances) {
  using Length = Scalar<Distance>;
  using Limits = std::numeric_limits<Distance>;
  constexpr Distance far =
      Limits::is_integer ? Limits::max() : Limits::infinity();
  constexpr Combiner least =
      Limits::is_integer ? Combiner::MinU : Combiner::MinF;
  return b.region("graph.sssp", [&] {
    graph.requireSizes();
    distances = graph.perNode(distances, "the distances");
    requireLength(weights, graph.targets.size(), "the weights");
    b.require(source < graph.nodes, "expected a source below {}, found {}",
              {graph.nodes, source});
    b.require(delta > 0, "expected a delta above 0");
    Words overflows = b.scratch("overflows", 2);

    Buffer<uint8_t> waits =
        b.uninitializedScratch<uint8_t>("waits", graph.nodes).unchecked();
    Buffer<Distance> nearest = b.scratch<Distance>("nearest", 1);
    Buffer<uint64_t> spent = b.scratch<uint64_t>("spent", 1);
    U64 budget =
        (graph.targets.size().to<uint64_t>() + graph.nodes.to<uint64_t>()) *
        visitsPerEdge;

    auto run = [&](Length base, Length width) {
      auto bucketAt = [&](Length distance) {
        return bucketOf((distance - base) / width);
      };
      auto take = [&](U32 node, U32) {
        Span edges = graph.edgesOf(node);
        Bool isLate = spent.atomicLoad(0) > budget;
        spent.reduce(Combiner::Add, 0, edges.size().to<uint64_t>() + 1);
        b.when(isLate, [&] {
          waits.store(node, 1);
          nearest.reduce(least, 0, distances[node]);
        });
        return Span{edges.begin, b.select(isLate, edges.begin, edges.end)}
            .carrying(distances[node]);
      };
      auto relax = [&](U32 edge, Length start) {
        graph.follow(edge, [&](U32 target) {
          Length weight = weights.unchecked(graph.validated)[edge]
                              .template to<Distance>(),
                 distance = start + weight;
          b.when(
              Limits::is_integer ? weight >= far - start : distance == far,
              [&] { overflows.atomicStore(0, 1); },
              [&] {
                b.when(distance < distances.atomic(least, target, distance),
                       [&] { b.put(target, bucketAt(distance)); });
              });
        });
      };
      nearest.store(0, far);
      spent.store(0, 0);
      b.buckets(
          graph.nodes,
          [&](U32 node) {
            return b.choose(
                waits[node] == 0, [&] { return b.u32(b.notWaiting); },
                [&] {
                  waits.store(node, 0);
                  return bucketAt(distances[node]);
                });
          },
          take, relax);
      return Repeat(nearest[0] != far, nearest[0],
                    max(width / narrowing,
                        Limits::is_integer ? 1 : Limits::denorm_min()));
    };
    Length zero = Length::constant(b, 0);
    b.forall(graph.nodes, [&](U32 node) {
      distances.store(node,
                      b.select(node == source, zero, Length::constant(b, far)));
      waits.store(node, (node == source).to<uint8_t>());
    });
    b.doWhile(std::tuple(zero, delta), run);

    // A sum that overflowed matters only if there was no shorter way.
    b.expand(
        b.select(overflows[0] != 0, graph.nodes, b.u32(0)),
        [&](U32 node) {
          Span edges = graph.edgesOf(node);
          return Span{edges.begin,
                      b.select(distances[node] != far, edges.end, edges.begin)};
        },
        [&](U32 edge) {
          overflows.reduce(
              Combiner::Or, 1, graph.atTarget(edge, [&](U32 target) {
                return (distances[target] == far).template to<uint32_t>();
              }));
        },
        Schedule::Thread);
    return overflows[1] != 0;
  });
}

template Bool vyre::findDistances(ProgramBuilder &, const Graph &,
                                  Buffer<uint32_t>, U32, U32, Buffer<uint32_t>);
template Bool vyre::findDistances(ProgramBuilder &, const Graph &,
                                  Buffer<uint32_t>, U32, U64, Buffer<uint64_t>);
template Bool vyre::findDistances(ProgramBuilder &, const Graph &,
                                  Buffer<uint64_t>, U32, U64, Buffer<uint64_t>);
template Bool vyre::findDistances(ProgramBuilder &, const Graph &,
                                  Buffer<double>, U32, F64, Buffer<double>);
