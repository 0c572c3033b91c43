//===- HostEGraph.h - A serial e-graph over your node type ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Like a standard container, it throws `std::bad_alloc`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_HOSTEGRAPH_H
#define VYRE_RUNTIME_EGRAPH_HOSTEGRAPH_H

#include "Vyre/Runtime/EGraph/SerialEGraph.h"

#include <cmath>
#include <deque>
#include <utility>

namespace vyre::rt::detail {
/// At least `own` plus the `costs` of `children`, however each was rounded.
double boundCost(double own, std::span<const egraph::ClassId> children,
                 std::span<const double> costs);
} // namespace vyre::rt::detail

namespace vyre::rt::egraph {

/// `op` names all of a node but its children, a literal's value included.
/// `fromOp` is its inverse, and gives nothing for what the type cannot hold.
template <typename Node>
concept NodeType =
    requires(Node node, const Node fixed, std::span<const ClassId> children) {
      std::span<ClassId>(node.children());
      std::span<const ClassId>(fixed.children());
      std::string(fixed.op());
      { Node::fromOp("", children) } -> std::same_as<std::optional<Node>>;
    };

/// A node of any name and arity.
struct Symbol {
  std::string name;
  std::vector<ClassId> operands = {};

  std::span<ClassId> children() { return operands; }
  std::span<const ClassId> children() const { return operands; }
  const std::string &op() const { return name; }
  static std::optional<Symbol> fromOp(std::string_view op,
                                      std::span<const ClassId> children) {
    return Symbol{std::string(op), {children.begin(), children.end()}};
  }
  bool operator==(const Symbol &) const = default;
};

/// The analysis of an e-graph that has none. Another one has:
///
///   using Data = ...;
///   /// What a node implies, given `graph.data(child)`.
///   Data make(const Graph &graph, const Node &node);
///   /// Joins two facts, and gives whether `into` changed.
///   bool merge(Data &into, const Data &from);
///   /// Optional. It may add nodes and merge classes.
///   void modify(Graph &graph, ClassId id);
struct NoAnalysis {
  struct Data {};
};

template <NodeType Node = Symbol, typename Analysis = NoAnalysis>
class HostEGraph : public SerialEGraph {
public:
  HostEGraph() = default;
  explicit HostEGraph(Analysis analysis) : analysis(std::move(analysis)) {}

  using SerialEGraph::add;
  /// Gives the class of the node, which is new unless an equal one is known.
  ClassId add(const Node &node) {
    return addNode(registry.intern(node.op()), node.children());
  }

  /// The fact of a class. A rebuild brings it up to date.
  const typename Analysis::Data &data(ClassId id) const {
    return facts[find(id)].data;
  }

  /// Calls `visit(id, node)` from the oldest node on, with canonical ids.
  template <typename Visit>
  void forEachNode(Visit visit) const {
    for (ClassId id = 0; id < idCount(); ++id)
      if (isNode(id)) {
        const Node node = nodeOf(id);
        visit(find(id), node);
      }
  }

  using CostOf = std::function<double(const Node &)>;

  /// A row for each node, in the order of `forEachNode`.
  Snapshot snapshot(const CostOf &costOf = {}) const {
    if (!costOf)
      return toSnapshot();
    return toSnapshot([&](ClassId id) { return costOf(nodeOf(id)); });
  }

  struct Best {
    /// Of the whole term; infinite if there is no node.
    double cost = INFINITY;
    std::optional<Node> node;
  };

  /// The cheapest term of each class, by canonical id. `costOf` gives a node's
  /// own cost, by default 1. Fails on a cycle of negative cost.
  Result<std::vector<Best>> extract(const CostOf &costOf = {}) const {
    auto ownCost = [&](const Node &node) { return costOf ? costOf(node) : 1; };
    bool hasNegative = false;
    forEachNode(
        [&](ClassId, const Node &node) { hasNegative |= ownCost(node) < 0; });
    std::vector<Best> best(idCount());
    // Rounding down could make a cycle that costs nothing look negative.
    std::vector<double> bounds(idCount(), INFINITY);
    for (size_t pass = 0;; ++pass) {
      std::optional<ClassId> improved, endless;
      forEachNode([&](ClassId id, const Node &node) {
        double own = ownCost(node), cost = own;
        for (ClassId child : node.children())
          cost += best[child].cost;
        double bound = hasNegative
                           ? rt::detail::boundCost(own, node.children(), bounds)
                           : cost;
        if (!(bound < bounds[id]))
          return;
        bounds[id] = bound;
        best[id] = {cost, node};
        improved = id;
        if (pass >= classCount() || std::isinf(cost))
          endless = id;
      });
      if (endless)
        return fail(ErrorKind::InvalidArgument, "the class ", *endless,
                    " reaches a cycle of negative cost");
      if (!improved)
        return best;
    }
  }

  Analysis analysis;

private:
  static constexpr bool analyses = !std::same_as<Analysis, NoAnalysis>;

  Node nodeOf(ClassId id) const {
    Node node =
        Node::fromOp(*registry.nameOf(opOf(id)), childrenOf(id)).value();
    for (ClassId &child : node.children())
      child = find(child);
    return node;
  }

  bool accepts(uint32_t op, Ids children) const override {
    return std::same_as<Node, Symbol> ||
           Node::fromOp(*registry.nameOf(op), children);
  }

  bool hasAnalysis() const override { return analyses; }
  bool makeFact([[maybe_unused]] ClassId node,
                [[maybe_unused]] bool isNew) override {
    if constexpr (analyses) {
      typename Analysis::Data made =
          analysis.make(std::as_const(*this), nodeOf(node));
      if (!isNew)
        return analysis.merge(facts[find(node)].data, made);
      facts.push_back({std::move(made)});
    }
    return true;
  }
  bool mergeFacts([[maybe_unused]] ClassId root,
                  [[maybe_unused]] ClassId loser) override {
    if constexpr (analyses)
      return analysis.merge(facts[root].data, facts[loser].data);
    return false;
  }
  void modify([[maybe_unused]] ClassId id) override {
    if constexpr (requires { analysis.modify(*this, id); })
      analysis.modify(*this, id);
  }

  /// A vector of `bool` would give no references.
  struct Fact {
    typename Analysis::Data data;
  };
  /// By id. Adding a node does not move them.
  std::deque<Fact> facts;
};

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_HOSTEGRAPH_H
