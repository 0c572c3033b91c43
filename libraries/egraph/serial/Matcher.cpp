//===- Matcher.cpp - Finds matches by backtracking ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/serial/Matcher.h"

#include "libraries/egraph/serial/SmallIds.h"

#include <numeric>

namespace vyre::rt::detail {
using namespace egraph;

Matcher::Matcher(const SerialEGraph &graph, const NodeTable &table)
    : table(table), classes(graph.idCount()), isHidden(graph.idCount()) {
  for (ClassId node = 0; node < graph.idCount(); ++node)
    classes[node] = graph.isNode(node) ? graph.find(node) : noId;
}

void Matcher::skipClasses(const std::function<bool(ClassId)> &isSkipped) {
  for (uint32_t node = 0; node < classes.size(); ++node)
    isHidden[node] = classes[node] != noId && !table.childrenOf(node).empty() &&
                     isSkipped(classes[node]);
}

/// A stable counting sort. Gives the offsets.
static std::vector<uint32_t> groupBy(std::span<const uint32_t> nodes,
                                     std::vector<uint32_t> &sorted,
                                     size_t bound, auto keyOf) {
  std::vector<uint32_t> offsets(bound + 2);
  for (uint32_t node : nodes)
    ++offsets[keyOf(node) + 2];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  sorted.resize(nodes.size());
  for (uint32_t node : nodes)
    sorted[offsets[keyOf(node) + 1]++] = node;
  offsets.pop_back();
  return offsets;
}

void Matcher::index() {
  std::vector<uint32_t> nodes;
  nodes.reserve(classes.size());
  uint32_t ops = 0;
  for (uint32_t node = 0; node < classes.size(); ++node)
    if (isVisible(node)) {
      nodes.push_back(node);
      ops = std::max(ops, table.opOf(node) + 1);
    }
  opOffsets = groupBy(nodes, byOp, ops,
                      [&](uint32_t node) { return table.opOf(node); });
  classOffsets = groupBy(byOp, byClass, classes.size(),
                         [&](uint32_t node) { return classes[node]; });
}

/// It recurses once for each atom.
class Matcher::Search {
public:
  Search(const Matcher &matcher, const Query &query,
         const std::vector<bool> *isFresh, const Found &found,
         const std::function<bool()> &isLate)
      : m(matcher), atoms(query.atoms), isFresh(isFresh), found(found),
        isLate(isLate), bindings(query.variables, noId) {}

  bool from(size_t position, bool hasFresh) {
    if (position == atoms.size())
      return !hasFresh || found(bindings.data());
    const Atom &atom = atoms[position];
    if (atom.op == noId)
      return tryClasses(position);
    auto isBound = [&](uint32_t child) { return bindings[child] != noId; };
    if (std::ranges::all_of(atom.children, isBound)) {
      uint32_t node = m.table.find(
          atom.op,
          SmallIds(atom.children, [&](uint32_t at) { return bindings[at]; }));
      return node >= m.classes.size() || m.isHidden[node] ||
             tryNode(position, node, hasFresh);
    }
    for (uint32_t node : candidatesFor(atom))
      if (!tryNode(position, node, hasFresh))
        return false;
    return true;
  }

private:
  std::span<const uint32_t> candidatesFor(const Atom &atom) const {
    if (ClassId id = bindings[atom.owner]; id != noId)
      return std::ranges::equal_range(
          m.byClass.data() + m.classOffsets[id],
          m.byClass.data() + m.classOffsets[id + 1], atom.op, {},
          [&](uint32_t node) { return m.table.opOf(node); });
    return {m.byOp.data() + m.opOffsets[atom.op],
            m.byOp.data() + m.opOffsets[atom.op + 1]};
  }

  bool tryClasses(size_t position) {
    ClassId &id = bindings[atoms[position].owner];
    for (id = 0; id < m.classes.size(); ++id)
      if (m.classOffsets[id] != m.classOffsets[id + 1] &&
          !from(position + 1, /*hasFresh=*/true))
        return false;
    id = noId;
    return true;
  }

  bool bind(uint32_t variable, ClassId id) {
    if (bindings[variable] != noId)
      return bindings[variable] == id;
    bindings[variable] = id;
    trail.push_back(variable);
    return true;
  }

  bool tryNode(size_t position, uint32_t node, bool hasFresh) {
    if (++steps % 4096 == 0 && isLate())
      return false;
    const Atom &atom = atoms[position];
    NodeTable::Ids children = m.table.childrenOf(node);
    size_t mark = trail.size();
    bool fits = children.size() == atom.children.size() &&
                bind(atom.owner, m.classes[node]);
    for (size_t i = 0; fits && i < children.size(); ++i)
      fits = bind(atom.children[i], children[i]);
    bool goesOn = !fits || from(position + 1, hasFresh || (*isFresh)[node]);
    for (; trail.size() > mark; trail.pop_back())
      bindings[trail.back()] = noId;
    return goesOn;
  }

  const Matcher &m;
  std::span<const Atom> atoms;
  const std::vector<bool> *isFresh;
  const Found &found;
  const std::function<bool()> &isLate;
  std::vector<ClassId> bindings;
  /// The variables in the order in which they were bound.
  std::vector<uint32_t> trail;
  uint32_t steps = 0;
};

bool Matcher::search(const Query &query, const std::vector<bool> *isFresh,
                     const Found &found, const std::function<bool()> &isLate) {
  if (classOffsets.empty())
    index();
  auto isPresent = [&](const Atom &atom) {
    return atom.op == noId || (atom.op + 1 < opOffsets.size() &&
                               opOffsets[atom.op] != opOffsets[atom.op + 1]);
  };
  return !std::ranges::all_of(query.atoms, isPresent) ||
         Search(*this, query, isFresh, found, isLate).from(0, !isFresh);
}

} // namespace vyre::rt::detail
