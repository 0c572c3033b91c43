//===- Csr.h - A graph in compressed rows -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PRIMITIVES_CSR_H
#define VYRE_PRIMITIVES_CSR_H

#include "Vyre/Primitives/Sets.h"

namespace vyre {

/// A graph in CSR form. Any of its sizes and masks may be a constant, for which
/// the primitives specialise.
struct Graph {
  U32 nodes;
  Words offsets, targets;
  /// If this exists and is not empty, only edges whose kind has a bit of
  /// `allowMask` count.
  Words kinds = {};
  U32 allowMask = {};
  /// The caller vouches that the offsets ascend to at most the number of
  /// targets, and that all targets are nodes. Otherwise the primitives skip
  /// whatever is not so.
  bool validated = false;

  /// Requires buffers that are long enough. Every primitive starts with this.
  void requireSizes() const;
  /// Requires that `buffer` has an element, or a bit, for each node. Gives it
  /// without checks if the graph is validated.
  template <typename T>
  Buffer<T> perNode(Buffer<T> buffer, llvm::StringRef name) const {
    requireLength(buffer, nodes, name);
    return buffer.unchecked(validated);
  }
  Bitset perNode(Bitset bits, llvm::StringRef name) const;

  /// For a `node` below `nodes`.
  Span edgesOf(U32 node) const;
  /// The target of `edge`, and whether the edge counts.
  std::pair<U32, Bool> inspect(U32 edge) const;

  /// Calls `visit` with the target of `edge`, if the edge counts.
  void follow(U32 edge, llvm::function_ref<void(U32)> visit) const;
  /// `valueOf` the target of `edge`, or zero if the edge does not count.
  template <typename ValueOf>
  auto atTarget(U32 edge, ValueOf valueOf) const {
    ProgramBuilder &b = edge.builder();
    auto [target, counts] = inspect(edge);
    return b.choose(
        counts, [&] { return valueOf(target); },
        [&] { return decltype(valueOf(target))::constant(b, {}); });
  }
};

/// Requires one offset more than there are nodes.
void requireOffsets(ProgramBuilder &b, U32 nodes, Words offsets);

} // namespace vyre

#endif // VYRE_PRIMITIVES_CSR_H
