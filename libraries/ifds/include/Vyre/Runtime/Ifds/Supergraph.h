//===- Supergraph.h - An exploded supergraph on a device --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_IFDS_SUPERGRAPH_H
#define VYRE_RUNTIME_IFDS_SUPERGRAPH_H

#include "Vyre/Runtime/Ifds/Problem.h"
#include "Vyre/Runtime/Primitives.h"

namespace vyre::rt::ifds {

/// The columns of a table that has no rows may be left as they are made.
using DeviceTables = Tables<Words>;

/// The device's later work follows the copies, so this does not wait for them.
Result<DeviceTables> upload(const Device &device,
                            const Tables<std::vector<uint32_t>> &tables);

struct SupergraphBuffers {
  Words rowPtr, colIdx;
  /// An `EdgeKind` and a site for each edge, or both empty. The site of a plain
  /// edge is unspecified.
  Buffer<uint8_t> kinds;
  Words sites;
};

struct ExplodeCounts {
  uint32_t edges;
  /// The rows that had a field or a pair out of range.
  uint32_t skipped;
};

/// Explodes a problem into the caller's buffers, which may be longer than
/// needed. If one is too short, the error gives the size, and none is written.
/// A row with a field or a pair out of range is an error unless `skipsInvalid`.
Result<ExplodeCounts> explode(const Primitives &primitives,
                              const Layout &layout, const DeviceTables &tables,
                              const SupergraphBuffers &buffers,
                              bool skipsInvalid = false);

/// A handle to a graph that is known to be well formed.
class Supergraph {
public:
  /// Counts, allocates and fills. There are labels if there are calls or
  /// returns. `skipsInvalid` is as for `ifds::explode`.
  static Result<Supergraph> explode(Primitives primitives, const Layout &layout,
                                    const DeviceTables &tables,
                                    bool skipsInvalid = false);
  static Result<Supergraph> upload(Primitives primitives,
                                   const LabelledGraph &graph);

  const Primitives &primitives() const { return programs; }
  /// Each has exactly its size. They must not be changed.
  const SupergraphBuffers &buffers() const { return arrays; }
  uint32_t nodeCount() const { return arrays.rowPtr.size() - 1; }
  uint32_t edgeCount() const { return arrays.colIdx.size(); }
  uint32_t skipped() const { return skippedRows; }
  /// The edges that are calls, if exploding has counted them.
  std::optional<uint32_t> callCount() const { return calls; }

  /// Plain edges get the site 0.
  Result<LabelledGraph> download() const;

private:
  Supergraph(Primitives programs, SupergraphBuffers arrays, uint32_t skipped)
      : programs(std::move(programs)), arrays(std::move(arrays)),
        skippedRows(skipped) {}

  Primitives programs;
  SupergraphBuffers arrays;
  uint32_t skippedRows;
  std::optional<uint32_t> calls;
};

} // namespace vyre::rt::ifds

#endif // VYRE_RUNTIME_IFDS_SUPERGRAPH_H
