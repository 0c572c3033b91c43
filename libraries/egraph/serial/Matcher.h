//===- Matcher.h - Finds matches by backtracking ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_SERIAL_MATCHER_H
#define VYRE_LIBRARIES_EGRAPH_SERIAL_MATCHER_H

#include "Vyre/Runtime/EGraph/SerialEGraph.h"
#include "libraries/egraph/host/Query.h"

namespace vyre::rt::detail {

/// A rebuilt e-graph as it is now. Nodes may be added and merged afterwards.
class Matcher {
public:
  /// Gets the class of each variable, and gives whether to go on.
  using Found = std::function<bool(const egraph::ClassId *)>;

  Matcher(const egraph::SerialEGraph &graph, const NodeTable &table);

  /// Whether the id was that of a node which may match.
  bool isVisible(uint32_t node) const {
    return classes[node] != egraph::noId && !isHidden[node];
  }
  /// Of a node, or `noId` if the e-graph did not have it.
  egraph::ClassId lookUp(uint32_t op, NodeTable::Ids children) const {
    uint32_t node = table.find(op, children);
    return node < classes.size() ? classes[node] : egraph::noId;
  }

  /// Before the first search: no node with children matches in these classes.
  void skipClasses(const std::function<bool(egraph::ClassId)> &isSkipped);

  /// With `isFresh`, a match must have a node for which that is set. `isLate`
  /// is asked now and then. Gives whether the search came to its end.
  bool search(const Query &query, const std::vector<bool> *isFresh,
              const Found &found, const std::function<bool()> &isLate);

private:
  class Search;

  void index();

  const NodeTable &table;
  /// By node; `noId` for an id that is none.
  std::vector<egraph::ClassId> classes;
  std::vector<bool> isHidden;
  /// The nodes by op, and by class and op, with the offsets of each.
  std::vector<uint32_t> byOp, opOffsets, byClass, classOffsets;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_SERIAL_MATCHER_H
