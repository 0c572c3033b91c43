//===- HostEGraph.h - A serial e-graph over your node type ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It is the reference for what devices compute, and what their results return
// to. Like a standard container, it throws `std::bad_alloc`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_HOSTEGRAPH_H
#define VYRE_RUNTIME_EGRAPH_HOSTEGRAPH_H

#include "Vyre/Runtime/EGraph/Rules.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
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
    std::equality_comparable<Node> &&
    requires(Node node, const Node fixed, std::span<const ClassId> children) {
      std::span<ClassId>(node.children());
      std::span<const ClassId>(fixed.children());
      std::string(fixed.op());
      { fixed.hash() } -> std::convertible_to<size_t>;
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
  size_t hash() const {
    size_t hash = std::hash<std::string>()(name);
    for (ClassId id : operands)
      hash = (hash ^ id) * 0x9E3779B97F4A7C15 + (hash >> 32);
    return hash;
  }
  bool operator==(const Symbol &) const = default;
};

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

/// Every id that is given to it must be one that it issued, unless a method
/// says otherwise.
template <NodeType Node = Symbol>
class HostEGraph {
public:
  /// Gives the class of the node, which is new unless an equal one is known.
  ClassId add(Node node) {
    canonicalize(node);
    auto [place, isNew] = known.try_emplace(node, idCount());
    if (!isNew)
      return find(place->second);
    for (ClassId child : node.children())
      uses[child].push_back(idCount());
    parents.push_back(idCount());
    uses.emplace_back();
    nodes.emplace_back(std::move(node));
    ++classes;
    return place->second;
  }
  /// Fails if the node type has no such node.
  Result<ClassId> add(std::string_view op, std::span<const ClassId> children) {
    return make(op, children).map([&](Node node) {
      return add(std::move(node));
    });
  }
  /// `bindings` are the classes of its variables, if it is a side of a rule.
  Result<ClassId> add(const Term &term,
                      std::span<const ClassId> bindings = {}) {
    return *addWithin(term, bindings, SIZE_MAX);
  }

  ClassId find(ClassId id) const {
    while (parents[id] != id)
      id = parents[id] = parents[parents[id]];
    return id;
  }

  /// Gives whether the classes were two. Congruence waits for `rebuild`.
  bool merge(ClassId left, ClassId right) {
    ClassId root = find(left), other = find(right);
    if (root == other)
      return false;
    if (uses[root].size() < uses[other].size())
      std::swap(root, other);
    parents[other] = root;
    --classes;
    std::vector<ClassId> moved = std::move(uses[other]);
    pending.insert(pending.end(), moved.begin(), moved.end());
    uses[root].insert(uses[root].end(), moved.begin(), moved.end());
    return true;
  }

  /// Gives the number of unions that congruence caused.
  size_t rebuild() {
    size_t unions = 0;
    while (!pending.empty())
      for (ClassId id : std::exchange(pending, {})) {
        if (!nodes[id])
          continue;
        auto entry = known.extract(*nodes[id]);
        canonicalize(*nodes[id]);
        entry.key() = *nodes[id];
        auto result = known.insert(std::move(entry));
        if (result.inserted)
          continue;
        nodes[id].reset();
        unions += merge(result.position->second, id);
      }
    return unions;
  }

  /// Skips pairs with an id that it never issued, and rebuilds once.
  ApplyReport applyEquivalences(std::span<const ClassPair> pairs) {
    ApplyReport report{pairs.size()};
    report.merged = egraph::applyEquivalences(pairs, [&](ClassId a, ClassId b) {
      bool isValid = a < idCount() && b < idCount();
      report.valid += isValid;
      return isValid && merge(a, b);
    });
    report.rebuildUnions = rebuild();
    return report;
  }

  /// The ids that it has issued are those below this.
  ClassId idCount() const { return parents.size(); }
  size_t nodeCount() const { return known.size(); }
  size_t classCount() const { return classes; }

  /// Calls `visit(id, node)` from the oldest node on, with canonical ids.
  template <typename Visit>
  void forEachNode(Visit visit) const {
    for (ClassId id = 0; id < idCount(); ++id)
      if (std::optional<Node> node = nodes[id]) {
        canonicalize(*node);
        visit(find(id), std::as_const(*node));
      }
  }

  using CostOf = std::function<double(const Node &)>;

  /// A row for each node, in the order of `forEachNode`.
  Snapshot snapshot(const CostOf &costOf = {}) const {
    Snapshot result;
    forEachNode([&](ClassId id, const Node &node) {
      result.add(id, node.op(), node.children(), costOf ? costOf(node) : 1);
    });
    return result;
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
        if (pass >= classes || std::isinf(cost))
          endless = id;
      });
      if (endless)
        return fail(ErrorKind::InvalidArgument, "the class ", *endless,
                    " reaches a cycle of negative cost");
      if (!improved)
        return best;
    }
  }

  /// Each iteration applies all matches that there were at its start.
  Result<SaturationReport> saturate(std::span<const Rule> rules,
                                    const Limits &limits = {}) {
    auto start = std::chrono::steady_clock::now();
    auto isLate = [&] {
      return limits.seconds &&
             std::chrono::steady_clock::now() - start >=
                 std::chrono::duration<double>(*limits.seconds);
    };
    SaturationReport report{.matches = std::vector<uint64_t>(rules.size())};
    rebuild();
    while (report.stop == StopReason::IterationLimit &&
           report.iterations < limits.iterations) {
      ++report.iterations;
      Matcher matcher{snapshot()};
      std::pair before(idCount(), classes);
      std::vector<ClassPair> unions;
      Status status;
      for (size_t i = 0; i < rules.size(); ++i)
        matcher.search(rules[i], [&](ClassId id, const auto &bindings) {
          if (report.stop != StopReason::IterationLimit || !status)
            return false;
          auto added = addWithin(rules[i].right(), bindings, limits.nodes);
          if (!added || isLate())
            report.stop = added ? StopReason::TimeLimit : StopReason::NodeLimit;
          else
            status = added->map([&](ClassId right) {
              unions.push_back({id, right});
              ++report.matches[i];
            });
          return true;
        });
      applyEquivalences(unions);
      VYRE_TRY(status);
      if (report.stop == StopReason::IterationLimit &&
          before == std::pair(idCount(), classes))
        report.stop = StopReason::Saturated;
    }
    report.nodes = nodeCount();
    report.classes = classes;
    return report;
  }

private:
  /// Searches by backtracking. It recurses once for each node of a pattern.
  struct Matcher {
    using Found = std::function<bool(ClassId, const std::vector<ClassId> &)>;

    /// Ends when `found` gives false.
    void search(const Rule &rule, const Found &found) const {
      std::span<const Term::Node> pattern = rule.left().nodes();
      std::vector<ClassId> wanted(pattern.size());
      std::vector<ClassId> bindings(rule.variableCount(), noId);
      // Matches the first `count` nodes, last first, so that a parent says
      // which class each of its children is in.
      std::function<bool(size_t)> match = [&](size_t count) {
        if (count == 0)
          return found(wanted.back(), bindings);
        const Term::Node &node = pattern[count - 1];
        ClassId id = wanted[count - 1];
        if (node.isVariable()) {
          ClassId old = std::exchange(bindings[node.variable], id);
          bool goesOn = (old != noId && old != id) || match(count - 1);
          bindings[node.variable] = old;
          return goesOn;
        }
        std::optional<uint32_t> op = graph.registry.find(node.name);
        return std::ranges::all_of(rowsOf(id), [&](uint32_t row) {
          std::span<const ClassId> children = *graph.childrenOf(row);
          if (graph.ops[row] != op || children.size() != node.children.size())
            return true;
          for (size_t i = 0; i < children.size(); ++i)
            wanted[node.children[i]] = children[i];
          return match(count - 1);
        });
      };
      for (ClassId id : groups.classes) {
        wanted.back() = id;
        if (!match(pattern.size()))
          return;
      }
    }

    std::span<const uint32_t> rowsOf(ClassId id) const {
      size_t i =
          std::ranges::lower_bound(groups.classes, id) - groups.classes.begin();
      return {groups.rows.data() + groups.offsets[i],
              groups.rows.data() + groups.offsets[i + 1]};
    }

    Snapshot graph;
    ClassGroups groups = graph.groupByClass();
  };

  static Result<Node> make(std::string_view op,
                           std::span<const ClassId> children) {
    if (std::optional<Node> node = Node::fromOp(op, children))
      return std::move(*node);
    return fail(ErrorKind::InvalidArgument, "the node type has no op '", op,
                "' with ", children.size(), " children");
  }

  /// Gives nothing where a new node would pass `limit`.
  std::optional<Result<ClassId>>
  addWithin(const Term &term, std::span<const ClassId> bindings, size_t limit) {
    std::vector<ClassId> ids, children;
    for (const Term::Node &each : term.nodes()) {
      if (each.isVariable()) {
        if (each.variable >= bindings.size())
          return fail(ErrorKind::InvalidArgument, each.name, " is not bound");
        ids.push_back(find(bindings[each.variable]));
        continue;
      }
      children.clear();
      for (uint32_t child : each.children)
        children.push_back(ids[child]);
      VYRE_LET(node, make(each.name, children));
      if (nodeCount() >= limit && !known.contains(node))
        return std::nullopt;
      ids.push_back(add(std::move(node)));
    }
    return ids.back();
  }

  void canonicalize(Node &node) const {
    for (ClassId &child : node.children())
      child = find(child);
  }

  struct Hash {
    size_t operator()(const Node &node) const { return node.hash(); }
  };

  /// By id: the node for which it was issued, until that meets its equal.
  std::vector<std::optional<Node>> nodes;
  mutable std::vector<ClassId> parents;
  /// For each root, the nodes that have it as a child.
  std::vector<std::vector<ClassId>> uses;
  std::unordered_map<Node, ClassId, Hash> known;
  /// Nodes with a child that is no root any more.
  std::vector<ClassId> pending;
  size_t classes = 0;
};

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_HOSTEGRAPH_H
