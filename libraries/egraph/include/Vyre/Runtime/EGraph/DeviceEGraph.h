//===- DeviceEGraph.h - An e-graph on a device ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   VYRE_LET(graph, DeviceEGraph::upload(primitives, host.snapshot()));
//   VYRE_LET(closure, graph.rebuild(unions));
//   VYRE_LET(found, closure.equivalences());
//   host.applyEquivalences(found);
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_DEVICEEGRAPH_H
#define VYRE_RUNTIME_EGRAPH_DEVICEEGRAPH_H

#include "Vyre/Runtime/EGraph/BucketPlan.h"
#include "Vyre/Runtime/EGraph/Extraction.h"
#include "Vyre/Runtime/Primitives.h"

namespace vyre::rt::detail {
class ClassSet;
} // namespace vyre::rt::detail

namespace vyre::rt::egraph {

/// Those of a `Snapshot`; `subsumed` is a bitset.
struct DeviceColumns {
  Words classes, ops, childOffsets, childCounts, children;
  Buffer<double> costs;
  Words subsumed;
};

/// What a rebuild found. It stays on the device until it is asked for.
class Closure {
public:
  size_t nodeCount() const { return distinct.size(); }
  size_t classCount() const { return classes; }

  /// Each class that was uploaded, ascending, with the smallest id equal to it.
  Result<std::vector<ClassPair>> representatives() const;
  /// Those of the above that differ.
  Result<std::vector<ClassPair>> equivalences() const;
  /// The first of each set of equal rows, ascending.
  Result<std::vector<uint32_t>> distinctRows() const {
    return distinct.download();
  }

private:
  friend class DeviceEGraph;
  std::shared_ptr<const detail::ClassSet> ids;
  Words numbers, distinct;
  size_t classes = 0;
};

/// One thread at a time may use it.
class DeviceEGraph {
public:
  /// Validates the snapshot. Signatures keep only the bits of `hashMask`, so a
  /// test can force collisions; no result depends on it.
  static Result<DeviceEGraph> upload(const Primitives &primitives,
                                     const Snapshot &snapshot,
                                     uint32_t hashMask = UINT32_MAX);
  DeviceEGraph(DeviceEGraph &&) = default;
  DeviceEGraph &operator=(DeviceEGraph &&) = default;

  Counts counts() const;
  /// For programs of your own, which must keep them valid.
  const DeviceColumns &columns() const { return resident; }
  /// Replaces the columns of `image`, and leaves its registry.
  Status download(Snapshot &image) const;

  /// Computes them from the resident columns.
  Status refreshSignatures();
  /// Refreshes them first if there are none yet, or none since a rebuild.
  Result<Words> signatures();

  /// From the resident signatures alone.
  PlanResult<BucketPlan> planBuckets(const PlanOptions &options = {});
  /// The same, if `image` has the device's counts.
  PlanResult<BucketPlan> planBuckets(const Snapshot &image,
                                     const PlanOptions &options = {});
  /// The distinct pairs of classes that hold congruent rows, ascending and with
  /// the smaller id first.
  PlanResult<std::vector<ClassPair>>
  findEquivalences(const BucketPlan &plan) const;

  /// Makes the unions and all that follow by congruence, and rewrites the
  /// classes and the children. The first of equal rows gets their least cost,
  /// and is subsumed if any of them is. An id that an earlier rebuild merged
  /// away still names its class, here and in `extract`.
  Result<Closure> rebuild(std::span<const ClassPair> unions = {});

  /// Fails on a cycle of negative cost, and on a root that is no class or has
  /// no finite term. Messages call a class by `names[id]`, if there is one.
  Result<Extraction> extract(std::span<const ClassId> roots = {},
                             std::span<const std::string> names = {});

private:
  DeviceEGraph(Primitives primitives, uint32_t hashMask)
      : primitives(std::move(primitives)), hashMask(hashMask) {}
  Status launch(std::string_view program, std::vector<Argument> others) const;
  Status launchOnNumbers(std::string_view program,
                         std::vector<Argument> others);
  PlanResult<void> checkCounts(const Counts &given) const;

  Primitives primitives;
  uint32_t hashMask;
  DeviceColumns resident;
  std::shared_ptr<const detail::ClassSet> ids;
  /// All ids, if they are too sparse to index by.
  Words sparseIds;
  std::optional<Words> currentSignatures;
  std::optional<Closure> latest;
};

/// Unites each pair's ids on the device. Gives each id that changed with the
/// smallest that is equal to it, ascending.
Result<std::vector<ClassPair>> unite(const Primitives &primitives,
                                     std::span<const ClassPair> pairs);

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_DEVICEEGRAPH_H
