//===- Support.h - What the IFDS primitives share ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_KERNELS_SUPPORT_H
#define VYRE_LIBRARIES_IFDS_KERNELS_SUPPORT_H

#include "Vyre/Primitives/HashTable.h"
#include "Vyre/Primitives/Ifds.h"
#include "Vyre/Primitives/Sets.h"

namespace vyre::detail {

inline U64 pack(U32 high, U32 low) {
  return (high.to<uint64_t>() << 32) | low.to<uint64_t>();
}
inline U32 highOf(U64 pair) { return (pair >> 32).to<uint32_t>(); }
inline U32 lowOf(U64 pair) { return pair.to<uint32_t>(); }

/// Uninitialised, and for indexes that are in bounds whatever the input.
template <typename T = uint32_t>
Buffer<T> ownScratch(ProgramBuilder &b, llvm::StringRef name, U32 length) {
  return b.uninitializedScratch<T>(name, length).unchecked();
}

/// A number, and a bound on it that is known before the launch.
struct Bounded {
  U32 count, capacity;
};

inline void requireSizes(const ifds::Supergraph &supergraph) {
  const auto &[graph, labels] = supergraph;
  graph.requireSizes();
  requireLength(labels.kinds, graph.targets.size(), "the edges' kinds");
  requireLength(labels.sites, graph.targets.size(), "the edges' sites");
}

/// An entry is one more than a link, which is the position of one of its calls.
inline HashTable<uint32_t> tableOf(const ifds::CallIndex &index) {
  return {index.table.unchecked()};
}

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_KERNELS_SUPPORT_H
