//===- PointsToSupport.h - What the phases of points-to share ---*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_KERNELS_POINTSTOSUPPORT_H
#define VYRE_LIBRARIES_IFDS_KERNELS_POINTSTOSUPPORT_H

#include "Vyre/Primitives/PointsTo.h"
#include "libraries/ifds/kernels/Support.h"

namespace vyre::points_to {
using detail::highOf;
using detail::lowOf;
using detail::ownScratch;
using detail::pack;
using rt::points_to::Counts;
using rt::points_to::onceBit;
using rt::points_to::setOfOne;
using rt::points_to::Use;

/// The fields of a row of one of the tables.
inline std::array<U32, 4> rowOf(Words table, U32 row) {
  return {table[4 * row], table[4 * row + 1], table[4 * row + 2],
          table[4 * row + 3]};
}

inline Span entriesOf(Buffer<uint64_t> arena, U32 set) {
  return {set + 1, set + 1 + lowOf(arena[set])};
}

/// Between a hub and what a use of this kind reads or writes through it.
inline U64 edgeOfUse(U32 kind, U32 hub, U32 value) {
  return kind.builder().select(kind == Use::Store, pack(value, hub),
                               pack(hub, value));
}

/// The set that `source`, the high half of an offer, gives.
inline U32 offeredBy(const State &state, U32 source) {
  return source.builder().choose(
      source >= onceBit, [&] { return setOfOne(source - onceBit); },
      [&] { return state.sets[source]; });
}

/// Groups edges by their high halves. `edgeAt` gives an item's edge, and one
/// from a node to itself is left out.
inline Graph groupEdges(ProgramBuilder &b, U32 nodes, detail::Bounded items,
                        llvm::function_ref<U64(U32)> edgeAt) {
  Graph graph{nodes, ownScratch(b, "offsets", nodes + 1),
              ownScratch(b, "targets", items.capacity)};
  graph.validated = true;
  b.sort(
      items.count, {nodes, graph.offsets, items.capacity},
      [&](U32 item) {
        U64 edge = edgeAt(item);
        return std::tuple(
            b.select(highOf(edge) == lowOf(edge), nodes, highOf(edge)),
            lowOf(edge));
      },
      [&](U32 place, U32, U32 target) { graph.targets.store(place, target); });
  return graph;
}

inline U64 reversed(U64 edge) { return (edge << 32) | (edge >> 32); }

/// Calls `visit` with each stretch of slots that is new, until it pushes none.
inline void drain(ProgramBuilder &b, Queue queue,
                  llvm::function_ref<void(Span)> visit) {
  b.fixpoint(std::tuple(b.u32(0), queue.size()), [&](U32 head, U32 tail) {
    visit({head, tail});
    U32 next = queue.size();
    return Repeat(next != tail, tail, next);
  });
}

inline Queue makeQueue(ProgramBuilder &b, llvm::StringRef name, U32 capacity) {
  return {ownScratch(b, name, capacity), b.scratch((name + "_count").str(), 1)};
}

} // namespace vyre::points_to

#endif // VYRE_LIBRARIES_IFDS_KERNELS_POINTSTOSUPPORT_H
