//===- Proofs.h - Why terms are equal ---------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_PROOFS_H
#define VYRE_RUNTIME_EGRAPH_PROOFS_H

#include "Vyre/Runtime/EGraph/NodeTable.h"
#include "Vyre/Runtime/EGraph/Term.h"

namespace vyre::rt::egraph {

/// One rewrite, somewhere in a term.
struct Step {
  /// The name of a rule, "fold", or the reason that `merge` was given.
  std::string rule;
  /// The rule's right side became its left one.
  bool isBackward;
  /// The whole term afterwards. A subterm that is used twice has its nodes
  /// once.
  Term term;
};

using Explanation = std::vector<Step>;

} // namespace vyre::rt::egraph

namespace vyre::rt::detail {

/// A forest over terms, in which two are connected if they are equal. An edge
/// is a rewrite of a whole term, or joins two whose children were connected.
class Proofs {
public:
  using TermId = uint32_t;
  struct Edge {
    TermId from, to;
    /// Of `reasons`, or `noId` if the children are equal.
    uint32_t reason;
    bool isBackward;
  };

  /// Ops are those of the e-graph's registry.
  const NodeTable &terms() const { return all; }
  TermId makeTerm(uint32_t op, NodeTable::Ids children);
  /// Counted as a tree.
  float sizeOf(TermId term) const { return vertices[term].size; }
  void connect(TermId from, TermId to, uint32_t reason);

  // These take two terms that are connected.

  Result<egraph::Explanation> explain(TermId from, TermId to,
                                      const egraph::OpRegistry &ops);
  /// The rewrites of subterms that lead there, but for the edges that `seen`
  /// has. Each comes once, however often its subterm occurs.
  std::vector<Edge> rewritesBetween(TermId from, TermId to,
                                    std::vector<bool> &seen) const;

  egraph::OpRegistry reasons;

private:
  struct Vertex {
    /// The edge toward its tree's root.
    TermId next = egraph::noId;
    uint32_t reason = egraph::noId;
    bool isBackward = false;
    float size;
    /// A union-find of the trees.
    TermId set;
    uint32_t members = 1;
  };

  TermId findSet(TermId term);
  std::vector<Edge> pathBetween(TermId from, TermId to) const;
  TermId withChild(TermId term, size_t position, TermId child);
  egraph::Term toTerm(TermId root, const egraph::OpRegistry &ops) const;

  NodeTable all;
  std::vector<Vertex> vertices;
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_EGRAPH_PROOFS_H
