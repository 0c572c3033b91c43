//===- SerialEGraph.h - An e-graph on the host ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It is the reference for what devices compute, and what their results return
// to. `HostEGraph` gives it a node type. Like a standard container, it throws
// `std::bad_alloc`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_SERIALEGRAPH_H
#define VYRE_RUNTIME_EGRAPH_SERIALEGRAPH_H

#include "Vyre/Runtime/EGraph/Proofs.h"
#include "Vyre/Runtime/EGraph/Rules.h"

namespace vyre::rt::detail {
class SerialSaturation;
} // namespace vyre::rt::detail

namespace vyre::rt::egraph {

struct ApplyReport {
  size_t requested = 0;
  /// Pairs of ids that the e-graph issued, and those that changed something.
  size_t valid = 0, merged = 0;
  size_t rebuildUnions = 0;

  bool operator==(const ApplyReport &) const = default;
};

/// Counts the pairs for which `merge(left, right)` says that it changed
/// something.
template <typename Merge>
size_t applyEquivalences(std::span<const ClassPair> pairs, Merge merge) {
  size_t merged = 0;
  for (ClassPair pair : pairs)
    merged += static_cast<bool>(merge(pair.left, pair.right));
  return merged;
}

/// Each node has an id, which also names the class that it is in. Every id that
/// is given to the e-graph must be one that it issued, unless a method says
/// otherwise.
class SerialEGraph {
public:
  using Ids = std::span<const ClassId>;

  SerialEGraph() = default;
  SerialEGraph(const SerialEGraph &) = default;
  SerialEGraph(SerialEGraph &&) = default;
  SerialEGraph &operator=(const SerialEGraph &) = default;
  SerialEGraph &operator=(SerialEGraph &&) = default;
  virtual ~SerialEGraph() = default;

  /// Gives the class of the node, which is new unless an equal one is known.
  /// `op` is of `registry`.
  ClassId addNode(uint32_t op, Ids children);
  /// Fails if the node type has no such node.
  Result<ClassId> add(std::string_view op, Ids children);
  /// `bindings` are the classes of its variables, if it is a side of a rule.
  Result<ClassId> add(const Term &term, Ids bindings = {});
  /// Adds each row, and gives each class of the snapshot, ascending, with its
  /// id here. Fails if a class has no finite term.
  Result<std::vector<ClassPair>> add(const Snapshot &snapshot);

  ClassId find(ClassId id) const {
    while (parents[id] != id)
      id = parents[id] = parents[parents[id]];
    return id;
  }
  /// The id of a node, or `noId`.
  ClassId findNode(uint32_t op, Ids children) const;

  /// Gives whether the classes were two. Congruence waits for `rebuild`.
  bool merge(ClassId left, ClassId right, std::string_view reason = "merge");
  /// Gives the number of unions that congruence caused.
  size_t rebuild();
  /// Skips pairs with an id that it never issued, and rebuilds once.
  ApplyReport applyEquivalences(std::span<const ClassPair> pairs);

  /// The ids that it has issued are those below this.
  ClassId idCount() const { return parents.size(); }
  size_t nodeCount() const { return liveNodes; }
  size_t classCount() const { return classes; }
  /// False once the node of this id has met its equal.
  bool isNode(ClassId id) const { return isLive[id]; }
  uint32_t opOf(ClassId id) const { return table.opOf(id); }
  /// Canonical after a rebuild. They last until a node is added.
  Ids childrenOf(ClassId id) const { return table.childrenOf(id); }

  /// Calls `visit(node)` for each node with a child in the class.
  template <typename Visit>
  void forEachUse(ClassId id, Visit visit) const {
    for (uint32_t at = uses[find(id)].first; at != noId; at = links[at].next)
      if (isLive[links[at].user])
        visit(links[at].user);
  }

  /// A row for each node, from the oldest on. `costOf` gets its id.
  Snapshot toSnapshot(const std::function<double(ClassId)> &costOf = {}) const;

  /// Each iteration applies all matches that there were at its start.
  Result<SaturationReport> saturate(std::span<const Rule> rules,
                                    const Limits &limits = {});
  Result<SaturationReport> saturateWith(std::span<const Rule> rules,
                                        const SaturationOptions &options);
  /// The classes of the variables in each match of a rule's left side. Its
  /// conditions are not asked.
  std::vector<std::vector<ClassId>> search(const Rule &rule);

  /// Call this before the first node is added.
  void enableExplanations() { proofs.emplace(); }
  /// The rewrites that lead from one term to the other. It rebuilds, and fails
  /// unless both are in one class.
  Result<Explanation> explain(const Term &from, const Term &to);

  /// Whether its unions must be made here, one by one, and not on a device.
  bool followsUnions() const { return proofs || hasAnalysis(); }

  OpRegistry registry;

protected:
  using TermId = detail::Proofs::TermId;

  /// Whether the node type has such a node.
  virtual bool accepts(uint32_t /*op*/, Ids) const { return true; }

  // An analysis keeps a fact for each class.

  virtual bool hasAnalysis() const { return false; }
  /// Joins what a node implies into its class's fact, which is the first if the
  /// node is new. Gives whether that changed.
  virtual bool makeFact(ClassId /*node*/, bool /*isNew*/) { return false; }
  /// Joins the fact of a class that has lost into that of `root`, likewise.
  virtual bool mergeFacts(ClassId /*root*/, ClassId /*loser*/) { return false; }
  /// A rebuild calls this for a class that is new, or has grown or changed.
  virtual void modify(ClassId) {}

  /// The term of a node with these terms as children. Explanations must be on.
  TermId nameNode(ClassId node, Ids childTerms);
  /// The smallest term of the class, or the one that `add` has just given it.
  TermId termOf(ClassId id) const;

  std::optional<detail::Proofs> proofs;

private:
  friend class detail::SerialSaturation;

  /// The places where a class is a child, as a list in `links`.
  struct Uses {
    uint32_t first = noId, last = noId, count = 0;
  };
  struct Link {
    ClassId user;
    uint32_t next;
  };
  /// By id: the term of its node, and those of its class.
  struct Terms {
    TermId own, smallest, latest = noId;
  };

  /// Takes canonical children, and gives the node.
  ClassId insert(uint32_t op, Ids children);
  Status check(uint32_t op, Ids children) const;
  bool unite(ClassId left, ClassId right);
  size_t repair(ClassId node);
  void noteChange(ClassId root);
  void forgetLatestTerms();

  detail::NodeTable table;
  mutable std::vector<ClassId> parents;
  std::vector<bool> isLive;
  std::vector<Uses> uses;
  std::vector<Link> links;
  size_t liveNodes = 0, classes = 0;
  /// Nodes with a child that has lost or changed, and classes for `modify`.
  std::vector<ClassId> pending, unmodified;

  std::vector<Terms> terms;
  /// The classes with a `latest` term.
  std::vector<ClassId> named;
};

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_SERIALEGRAPH_H
