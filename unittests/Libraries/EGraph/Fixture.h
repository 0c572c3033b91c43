//===- Fixture.h - E-graphs for tests, and the host's answers ---*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_EGRAPH_FIXTURE_H
#define VYRE_UNITTESTS_LIBRARIES_EGRAPH_FIXTURE_H

#include "Libraries/Targets.h"
#include "Support/Files.h"
#include "Vyre/Runtime/EGraph/DeviceEGraph.h"
#include "Vyre/Runtime/EGraph/HostEGraph.h"

namespace vyre::rt::egraph {
void PrintTo(const ClassPair &pair, std::ostream *stream);
} // namespace vyre::rt::egraph

namespace vyre::test {
using namespace rt::egraph;

using Pairs = std::vector<ClassPair>;

struct Row {
  ClassId id;
  std::string op;
  Numbers children = {};
  double cost = 1;
  bool isSubsumed = false;
};

Snapshot snapshotOf(std::initializer_list<Row> rows);

/// With cycles, repeated rows, classes that have no finite term, and a few wide
/// rows. Ids are multiples of `spacing`, and costs whole and not negative.
Snapshot randomSnapshot(Random &random, uint32_t classes, uint32_t spacing = 1);
Pairs randomUnions(Random &random, const Snapshot &snapshot, size_t count);

/// Classes 0 to `depth`, each with `f` of the one before, above a leaf `foot`.
void addChain(Snapshot &snapshot, ClassId first, uint32_t depth,
              const std::string &foot);

/// A snapshot in the host e-graph. A class gets a placeholder leaf of its own,
/// since nodes can only be added above classes that exist.
struct OnHost {
  explicit OnHost(const Snapshot &snapshot);

  /// The host's class for one of the snapshot's.
  ClassId find(ClassId id) const { return graph.find(ids.at(id)); }
  /// Each class with the smallest that is equal to it after these unions.
  Pairs close(const Pairs &unions);
  size_t nodeCount() const { return graph.nodeCount() - ids.size(); }

  HostEGraph<> graph;
  std::map<ClassId, ClassId> ids;
};

DeviceEGraph upload(const Target &target, const Snapshot &snapshot,
                    uint32_t hashMask = UINT32_MAX);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_EGRAPH_FIXTURE_H
