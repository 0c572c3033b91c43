//===- IndexCalls.cpp - Finds a call by its target and site ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/kernels/Support.h"

using namespace vyre;
using namespace vyre::detail;

U32 ifds::indexCalls(ProgramBuilder &b, const Supergraph &supergraph,
                     const CallIndex &index) {
  return b.region("ifds.index_calls", [&] {
    const auto &[graph, labels] = supergraph;
    requireSizes(supergraph);
    HashTable<uint32_t> table = tableOf(index);
    table.requireSize();
    b.require(index.calls.size() <= index.table.size() / 2,
              "{} calls need twice as many slots, but there are {}",
              {index.calls.size(), index.table.size()});
    // Calls are rare, so most tiles are only counted, which is fast.
    constexpr uint32_t tileSize = 64;
    U32 edges = graph.targets.size();
    auto forEachCall = [&](U32 tile, U32 start, auto visit) {
      U32 first = tile * tileSize;
      return b.fold({first, first + min(edges - first, tileSize)}, 1, start,
                    [&](U32 edge, U32 number) {
                      Bool isCall = labels.kinds.unchecked()[edge] ==
                                    uint8_t(EdgeKind::Call);
                      b.when(isCall, [&] { visit(edge, number); });
                      return number + isCall.to<uint32_t>();
                    });
    };
    U32 calls = b.scan(
        ceilDiv(edges, tileSize),
        [&](U32 tile) { return forEachCall(tile, b.u32(0), [](U32, U32) {}); },
        [&](U32 tile, U32 before, U32 count) {
          b.when((count != 0) & (before + count <= index.calls.size()), [&] {
            forEachCall(tile, before, [&](U32 edge, U32 number) {
              index.calls.store(number,
                                pack(graph.targets[edge], labels.sites[edge]));
            });
          });
        });
    table.clear();
    b.forall(b.select(calls == index.calls.size(), calls, b.u32(0)),
             [&](U32 link) {
               U64 call = index.calls[link];
               table.insert(mixHash(call), link + 1, [&](U32 entry) {
                 return index.calls[entry - 1] == call;
               });
             });
    return calls;
  });
}
