//===- Query.h - A left side as a join --------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_QUERY_H
#define VYRE_LIBRARIES_EGRAPH_HOST_QUERY_H

#include "Vyre/Runtime/EGraph/Rules.h"

namespace vyre::rt::detail {

/// A node of a pattern. Its class and its children are variables.
struct Atom {
  /// `noId` for a bare variable, which any class matches.
  uint32_t op;
  uint32_t owner;
  std::vector<uint32_t> children;
};

struct Query {
  /// `opOf` numbers the op of a node.
  Query(const egraph::Rule &rule,
        const std::function<uint32_t(const egraph::Term::Node &)> &opOf);

  /// Puts each atom where few nodes will fit it, given those before.
  void order();

  /// The root of the first pattern comes first.
  std::vector<Atom> atoms;
  /// The rule's own, and then those of inner nodes.
  uint32_t variables;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_QUERY_H
