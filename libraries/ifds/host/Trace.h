//===- Trace.h - What witnesses are made from -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_HOST_TRACE_H
#define VYRE_LIBRARIES_IFDS_HOST_TRACE_H

#include "Vyre/Runtime/Ifds/Solver.h"

namespace vyre::rt::ifds {

/// The logs of a tabulation, or the parents of a search.
struct Witnesses::Trace {
  static Trace ofLogs(uint32_t nodes, std::vector<uint64_t> steps,
                      std::span<const uint64_t> summaries,
                      std::span<const uint64_t> exits);

  /// These give the path backwards.
  std::vector<uint32_t> followParents(uint32_t node) const;
  Result<std::vector<uint32_t>> followSteps(uint32_t target) const;

  /// For each node its earliest step, or without steps its parent; `noStep` if
  /// it was not reached.
  std::vector<uint32_t> origins;
  std::vector<uint64_t> steps;
  /// Each summary with the step that returned along it, sorted.
  std::vector<std::pair<uint64_t, uint32_t>> exits;
};

} // namespace vyre::rt::ifds

#endif // VYRE_LIBRARIES_IFDS_HOST_TRACE_H
