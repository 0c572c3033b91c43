//===- BlockExploder.h - Explodes one block at a time -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_KERNELS_BLOCKEXPLODER_H
#define VYRE_LIBRARIES_IFDS_KERNELS_BLOCKEXPLODER_H

#include "libraries/ifds/kernels/Records.h"

namespace vyre::detail {

/// Where most blocks have rules and few facts, runs are too short to pay. Each
/// block then emits its own edges in order, with a cursor for each fact.
class BlockExploder {
public:
  BlockExploder(ProgramBuilder &b, const NodeLayout &layout,
                const Records &records, Bounded nodes);

  U64 countEdges();
  /// After `countEdges`. `label(edge, crossing)` is called for a crossing's
  /// edges.
  void fill(Words rowPtr, Words colIdx,
            llvm::function_ref<void(U32, U32)> label);

private:
  /// The facts that a record of a crossing concerns. Of the bands of a wide
  /// one, the first stands for all.
  Span factsOfCrossing(U32 record, U32 first) const;
  /// The bits of a word of kills that belong to these nodes.
  U32 killsIn(U32 word, U32 first, U32 end) const;

  ProgramBuilder &b;
  const Records &records;
  U32 blocks;
  Groups groups;
  /// For each block. Its records are intra edges, then rules, then crossings.
  Words firstNodes, intraCounts, ruleCounts, firstEdges;
  Buffer<uint64_t> edgeCounts;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_KERNELS_BLOCKEXPLODER_H
