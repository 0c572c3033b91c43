//===- JoinSets.h - Components of a graph of labels -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_HOST_JOINSETS_H
#define VYRE_LIBRARIES_GRAPH_HOST_JOINSETS_H

#include "Vyre/Runtime/Ranks.h"

#include <vector>

namespace vyre::rt::detail {

struct Relabelling {
  uint64_t label, least;
};

/// Collective. Each two labels of `pairs` are in one set. Gives this rank's
/// part of the labels that are not the least of their sets.
Result<std::vector<Relabelling>> joinSets(const Ranks &ranks,
                                          std::vector<uint64_t> pairs);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_HOST_JOINSETS_H
